// Which triples mean Windows, and with whose tools.
import type { Machine, Triple } from '@gisel/core';

/** `gnullvm` is mingw with LLVM's runtime in place of libgcc. */
export type Environment = 'gnu' | 'gnullvm' | 'msvc';

export function windowsEnvironment({ system, environment }: Triple): Environment | undefined {
  if (system === 'mingw32' && environment === '') return 'gnu';
  if (system !== 'windows' && system !== 'win32') return undefined;
  if (environment === 'gnu' || environment === 'gnullvm') return environment;
  return /^(msvc[\d.]*)?$/.test(environment) ? 'msvc' : undefined;
}

const environmentIn = ({ triple }: Machine): Environment | 'other' => windowsEnvironment(triple) ?? 'other';

export const environmentOf = (machine: Machine): Environment | 'other' => machine.get(environmentIn);

/** No other system has a format of its own here. */
export const isWindows = ({ target }: Machine): boolean => target.objectFormat !== undefined;

/** Whether a function or a call follows Microsoft's convention, and not System V's. */
export const isWin64 = (machine: Machine, callingConvention: string): boolean =>
  isWindows(machine) ? callingConvention !== 'x86_64_sysvcc' : callingConvention === 'win64cc';
