import type { ModuleSource, Pipeline } from '@gisel/core';
import type { CodeFlags } from './flags.js';

export const isMIR = ({ x }: CodeFlags, name: string): boolean => (x ? x === 'mir' : name.endsWith('.mir'));

/** Loads only the reader that it needs. */
export async function readSource(
  file: string,
  bytes: Uint8Array,
  flags: CodeFlags,
  pipeline: Pipeline,
): Promise<ModuleSource> {
  return isMIR(flags, file)
    ? (await import('@gisel/mir-io')).parseMIR(bytes, pipeline, { file })
    : (await import('@gisel/llvm-ir')).parseIR(bytes, { file, lazy: true });
}
