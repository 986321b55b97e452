import type { OptLevel, PipelineOptions } from '@gisel/core';
import { CommandExit } from '../errors.js';
import { type CodeFlags, settingsOf } from './flags.js';

/** The options that decide what code is made. They are plain data, so that other threads can be given the same. */
export type Choices = Pick<
  PipelineOptions,
  'triple' | 'cpu' | 'features' | 'optLevel' | 'relocationModel' | 'matchLLVM' | 'verify' | 'settings'
>;

/** The target has to be known before MIR can be read, so the triple is looked for in the text. */
export function chooseTriple({ mtriple, march }: CodeFlags, bytes: Uint8Array, fallback?: string): string | undefined {
  const stated = mtriple || /^[^\S\r\n]*target\s+triple\s*=\s*"([^"\n]+)"/m.exec(new TextDecoder().decode(bytes))?.[1];
  const triple = stated ?? fallback;
  return march ? march + (triple?.replace(/^[^-]*/, '') ?? '') : triple;
}

export function choicesOf(flags: CodeFlags, triple: string | undefined, namesPasses = false): Choices {
  if (flags['global-isel'] === false) throw new CommandExit('-global-isel cannot be turned off');
  return {
    triple,
    cpu: flags.mcpu,
    features: flags.mattr.join(','),
    optLevel: flags.O === undefined ? undefined : (Number(flags.O) as OptLevel),
    relocationModel: flags['relocation-model'],
    matchLLVM: flags['global-isel'] === true || namesPasses,
    verify: flags['verify-machineinstrs'],
    settings: settingsOf(flags),
  };
}
