import { GiselError, type Subtarget } from '@gisel/core';

export const cpus = {
  mips32: ['mips32'],
  mips32r2: ['mips32r2'],
  mips32r3: ['mips32r3'],
  mips32r5: ['mips32r5'],
  mips32r6: ['mips32r6'],
  p5600: ['mips32r5'],
};

export const features = {
  mips32: [],
  mips32r2: ['mips32'],
  mips32r3: ['mips32r2'],
  mips32r5: ['mips32r3'],
  mips32r6: ['mips32r5', 'fp64', 'nan2008', 'abs2008'],
  p5600: ['mips32r5'],
  fp64: [],
  fpxx: [],
  nooddspreg: [],
  nan2008: [],
  abs2008: [],
  nomadd4: [],
  msa: [],
  noabicalls: [],
  'soft-float': [],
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
  if (isFp64(subtarget) && !isR2(subtarget)) throw new GiselError('fp64 needs mips32r2 or later: add -mcpu=mips32r2');
  if (hasMsa(subtarget) && !isFp64(subtarget)) throw new GiselError('MSA needs a 64-bit FPU: add -mattr=+fp64');
  if (hasMsa(subtarget) && !hasFpu(subtarget)) throw new GiselError('MSA cannot be combined with soft floating point');
  if (isPic(subtarget) && subtarget.has('noabicalls')) {
    throw new GiselError('position-independent code cannot be combined with +noabicalls');
  }
}
