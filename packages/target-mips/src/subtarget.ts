import { GiselError, type Subtarget } from '@gisel/core';

export const cpus = {
  mips32: ['mips32'],
  mips32r2: ['mips32r2'],
  mips32r3: ['mips32r3'],
  mips32r5: ['mips32r5'],
  mips32r6: ['mips32r6'],
  p5600: ['mips32r5'],
};

const implyingNothing = (names: readonly string[]): Record<string, string[]> =>
  Object.fromEntries(names.map((name) => [name, []]));

/** Instructions that need not be used, and choices between instructions that do the same. */
// prettier-ignore
const UNUSED = [
  'crc', 'dsp', 'dspr2', 'dspr3', 'eva', 'ginv', 'mips3d', 'mt', 'vfpu', 'virt',
  'sym32', 'use-compact-branches', 'use-tcc-in-div',
];

// prettier-ignore
const MIPS64 = [
  'gp64', 'ptr64', 'mips3', 'mips4', 'mips5', 'mips64', 'mips64r2', 'mips64r3', 'mips64r5', 'mips64r6',
  'cnmips', 'cnmipsp', 'i6400', 'i6500',
];

/** What cannot be turned on, with what to do instead. */
const REFUSED: Readonly<Record<string, string>> = {
  ...Object.fromEntries(MIPS64.map((name) => [name, 'compile for a 32-bit processor, such as mips32r2'])),
  mips16: 'compile without -mips16',
  micromips: 'compile without -mmicromips',
  'single-float': 'compile with -mdouble-float or -msoft-float',
  'use-indirect-jump-hazard': 'compile without -mindirect-jump=hazard',
};

export const features: Record<string, string[]> = {
  ...implyingNothing(['mips1', 'mips3_32', 'mips3_32r2', 'mips4_32', 'mips4_32r2', 'mips5_32r2']),
  mips2: ['mips1'],
  mips32: ['mips2', 'mips3_32', 'mips4_32'],
  mips32r2: ['mips32', 'mips3_32r2', 'mips4_32r2', 'mips5_32r2'],
  mips32r3: ['mips32r2'],
  mips32r5: ['mips32r3'],
  mips32r6: ['mips32r5', 'fp64', 'nan2008', 'abs2008'],
  p5600: ['mips32r5'],
  ...implyingNothing(['fp64', 'fpxx', 'nooddspreg', 'nan2008', 'abs2008', 'nomadd4', 'msa', 'soft-float']),
  ...implyingNothing(['long-calls', 'noabicalls', 'strict-align', 'xgot']),
  ...implyingNothing([...UNUSED, ...Object.keys(REFUSED)]),
};

/** How wide the FPU's registers are. Code for fpxx runs with either width. */
export type FpuMode = 'fp32' | 'fpxx' | 'fp64';

export function fpuMode(subtarget: Subtarget): FpuMode {
  return subtarget.has('fp64') ? 'fp64' : subtarget.has('fpxx') ? 'fpxx' : 'fp32';
}

export const isR2 = (subtarget: Subtarget): boolean => subtarget.has('mips32r2');
export const isR6 = (subtarget: Subtarget): boolean => subtarget.has('mips32r6');
export const beforeR6 = (subtarget: Subtarget): boolean => !isR6(subtarget);
export const isFp64 = (subtarget: Subtarget): boolean => subtarget.has('fp64');
export const hasMsa = (subtarget: Subtarget): boolean => subtarget.has('msa');
export const hasFpu = (subtarget: Subtarget): boolean => !subtarget.has('soft-float');
export const isPic = (subtarget: Subtarget): boolean => subtarget.machine.options.relocationModel === 'pic';

export function checkSubtarget(subtarget: Subtarget): void {
  const abi = subtarget.machine.options.settings['target-abi'] ?? 'o32';
  if (abi !== 'o32') throw new GiselError(`the only MIPS ABI that is supported is o32, not '${abi}'`);
  const refused = Object.keys(REFUSED).find((name) => subtarget.has(name));
  if (refused) throw new GiselError(`the MIPS feature '${refused}' is not supported: ${REFUSED[refused]}`);
  if (!subtarget.has('mips32')) throw new GiselError('processors before MIPS32 are not supported: leave mips32 on');
  // Earlier releases never make an unaligned access.
  if (isR6(subtarget) && subtarget.has('strict-align')) {
    throw new GiselError("the MIPS feature 'strict-align' is not supported on r6: compile without -mstrict-align");
  }
  if (isPic(subtarget) && subtarget.has('xgot')) {
    throw new GiselError("the MIPS feature 'xgot' is not supported: compile without -mxgot, or as static code");
  }
  if (isFp64(subtarget) && !isR2(subtarget)) throw new GiselError('fp64 needs mips32r2 or later: add -mcpu=mips32r2');
  if (hasMsa(subtarget) && !isFp64(subtarget)) throw new GiselError('MSA needs a 64-bit FPU: add -mattr=+fp64');
  if (hasMsa(subtarget) && !hasFpu(subtarget)) throw new GiselError('MSA cannot be combined with soft floating point');
  if (isPic(subtarget) && subtarget.has('noabicalls')) {
    throw new GiselError('position-independent code cannot be combined with +noabicalls');
  }
}
