import type { OptLevel, PipelineOptions } from '@gisel/core';
import { type Flags, settingsOf } from './flags.js';

/** The options that decide what code is made. They are plain data, so that other threads can be given the same. */
export type Choices = Pick<
  PipelineOptions,
  'triple' | 'cpu' | 'features' | 'optLevel' | 'relocationModel' | 'matchLLVM' | 'verify' | 'settings'
>;

export function choicesOf(flags: Flags, triple: string | undefined): Choices {
  return {
    triple,
    cpu: flags.mcpu,
    features: flags.mattr.join(','),
    optLevel: flags.O === undefined ? undefined : (Number(flags.O) as OptLevel),
    relocationModel: flags['relocation-model'],
    matchLLVM: flags['global-isel'] === true || flags['run-pass'].length + flags.passes.length > 0,
    verify: flags['verify-machineinstrs'],
    settings: settingsOf(flags),
  };
}
