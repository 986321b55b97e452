import { GiselError, type Subtarget } from '@gisel/core';
import { type FpuMode, fpuMode, hasFpu, hasMsa, isPic } from '../subtarget.js';

/** What a whole file asks of the processor and of the code that it is linked with. */
export interface FileAbi {
  readonly revision: number;
  readonly fpu: FpuMode;
  readonly softFloat: boolean;
  readonly oddSingles: boolean;
  readonly nan2008: boolean;
  readonly msa: boolean;
  readonly abiCalls: boolean;
  readonly pic: boolean;
}

/** The most that any of the file's functions asks for. */
export function fileAbi(subtargets: readonly Subtarget[]): FileAbi {
  const any = (feature: string): boolean => subtargets.some((subtarget) => subtarget.has(feature));
  const modes = new Set(subtargets.map(fpuMode));
  if (modes.has('fp32') && modes.has('fp64')) throw new GiselError('one file cannot hold both fp32 and fp64 functions');
  if (any('soft-float') && subtargets.some(hasFpu))
    throw new GiselError('one file cannot hold both soft-float and hard-float functions');
  return {
    softFloat: any('soft-float'),
    revision: [6, 5, 3, 2].find((revision) => any(`mips32r${revision}`)) ?? 1,
    fpu: modes.has('fp64') ? 'fp64' : modes.has('fp32') ? 'fp32' : 'fpxx',
    oddSingles: subtargets.some((subtarget) => !subtarget.has('nooddspreg')),
    nan2008: any('nan2008'),
    msa: subtargets.some(hasMsa),
    abiCalls: !any('noabicalls'),
    pic: isPic(subtargets[0]),
  };
}
