import type { OptLevel, PassRange, PipelineOptions } from '@gisel/core';
import { CommandExit } from '../errors.js';
import { type CodeFlags, type Flags, settingsOf } from './flags.js';

/** The options that decide what code is made. They are plain data, so that other threads can be given the same. */
export type Choices = Pick<
  PipelineOptions,
  'triple' | 'cpu' | 'features' | 'optLevel' | 'relocationModel' | 'matchLLVM' | 'verify' | 'explainRules' | 'settings'
>;

const TRIPLE_LINE = /^\s*target\s+triple\s*=\s*"([^"\n]+)"/;
const LONGEST_TRIPLE_LINE = 1024;

/** Of a no-break space or a byte-order mark, this takes each byte. */
const mayBeBlank = (byte: number): boolean => byte === 0x20 || byte === 0x09 || byte >= 0x80;

/** The target has to be known before MIR can be read, so the triple is looked for first. Only its line is decoded. */
function statedTriple(input: Uint8Array): string | undefined {
  const bytes = Buffer.from(input.buffer, input.byteOffset, input.length);
  for (let at = -1; (at = bytes.indexOf('target', at + 1)) >= 0;) {
    let start = at;
    while (start > 0 && mayBeBlank(bytes[start - 1])) start--;
    if (start > 0 && bytes[start - 1] !== 0x0a && bytes[start - 1] !== 0x0d) continue;
    const match = TRIPLE_LINE.exec(bytes.toString('utf8', start, at + LONGEST_TRIPLE_LINE));
    if (match) return match[1];
  }
  return undefined;
}

export function chooseTriple({ mtriple, march }: CodeFlags, bytes: Uint8Array, fallback?: string): string | undefined {
  const triple = (mtriple || statedTriple(bytes)) ?? fallback;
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
    explainRules: flags['explain-rules'] ?? flags.load.length > 0,
    settings: settingsOf(flags),
  };
}

/** The passes to run, and whether they end in MIR. */
export function choosePasses(flags: Flags): { named: string[]; range: PassRange; writesMIR: boolean } {
  const named = [...flags['run-pass'], ...flags.passes];
  const range = {
    startBefore: flags['start-before'],
    startAfter: flags['start-after'],
    stopBefore: flags['stop-before'],
    stopAfter: flags['stop-after'],
  };
  if (named.length > 0 && Object.values(range).some((end) => end !== undefined)) {
    throw new CommandExit('-run-pass cannot be used with -start-before, -start-after, -stop-before or -stop-after');
  }
  return { named, range, writesMIR: named.length > 0 || (range.stopBefore ?? range.stopAfter) !== undefined };
}
