// Runs a compile without plugins in this process: the packages as scripts, from V8's code cache.
import { join } from 'node:path';
import type * as Cli from '../index.js';
import { CodeCache } from './code-cache.js';
import { ScriptLoader } from './script-loader.js';
import { putOtherThreadsLast } from './thread-priority.js';
import { tuneV8 } from './v8-flags.js';

/** Runs that agree in this use much the same parts of the compiler. */
function describeWorkload(args: readonly string[], inputBytes: number): string {
  const modes = args.flatMap((arg) => /(?<=^--?)(?:O.*|filetype.*|run-pass.*|stop|verify)/.exec(arg) ?? []);
  const digits = inputBytes.toString(4).length;
  return `${modes.sort().join(' ')} 4^${digits}`;
}

export async function compileHere(args: readonly string[], root: string): Promise<void> {
  putOtherThreadsLast();
  tuneV8({ optimises: !args.includes('-O0') });
  const loader = new ScriptLoader(CodeCache.open(root, process.env));
  const { main } = loader.load(join(root, 'dist', 'index.cjs'), '@gisel/cli') as typeof Cli;
  const { inputBytes } = await main(args);
  if (process.exitCode === 0) loader.updateCache(describeWorkload(args, inputBytes));
}
