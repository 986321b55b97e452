// Runs a compile without plugins in this process: the packages as scripts, from V8's code cache.
import { join } from 'node:path';
import { sizeOf } from '../files.js';
import type * as Cli from '../index.js';
import { CodeCache } from './code-cache.js';
import { ScriptLoader } from './script-loader.js';
import { putOtherThreadsLast } from './thread-priority.js';
import { tuneV8 } from './v8-flags.js';

const SMALL_INPUT_BYTES = 512 * 1024;

/** A guess, made before the options are read. */
function hasSmallInput(args: readonly string[]): boolean {
  const inputs = args.filter((arg, i) => /^[^-].*\.(ll|mir)$/.test(arg) && args[i - 1] !== '-o');
  const bytes = inputs.reduce((sum, input) => sum + (sizeOf(input, { cwd: '.' }) ?? Infinity), 0);
  return inputs.length > 0 && bytes < SMALL_INPUT_BYTES;
}

/** Runs that agree in this use much the same parts of the compiler. */
function describeWorkload(args: readonly string[], inputBytes: number): string {
  const modes = args.flatMap((arg) => /(?<=^--?)(?:O.*|filetype.*|run-pass.*|stop|verify)/.exec(arg) ?? []);
  const digits = inputBytes.toString(4).length;
  return `${modes.sort().join(' ')} 4^${digits}`;
}

export async function compileHere(args: readonly string[], root: string): Promise<void> {
  const isSmall = hasSmallInput(args);
  if (!isSmall) putOtherThreadsLast();
  const optimises = !args.includes('-O0');
  tuneV8(isSmall ? 'small' : optimises ? 'large, optimising' : 'large');
  // All that a cache holds is read at every start, so -O0 has one without the optimiser.
  const loader = new ScriptLoader(CodeCache.open(root, process.env, optimises ? 'O2' : 'O0'));
  const { main } = loader.load(join(root, 'dist', 'index.cjs'), '@gisel/cli') as typeof Cli;
  const { inputBytes } = await main(args);
  if (process.exitCode === 0) loader.updateCache(describeWorkload(args, inputBytes));
}
