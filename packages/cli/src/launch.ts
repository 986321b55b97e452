// Starts the `gisel` command. A plain compile runs the packages as scripts, from V8's code cache. Whatever may load a
// plugin runs them as the ES modules that the plugin will import. No process does both, so it has one copy of core.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type * as Cli from './index.js';
import { CodeCache } from './launch/code-cache.js';
import { ScriptLoader } from './launch/script-loader.js';
import { putOtherThreadsLast } from './launch/thread-priority.js';
import { restoreCompilers, tuneV8 } from './launch/v8-flags.js';

const isPlainCompile = (args: readonly string[]): boolean =>
  (args[0] === 'llc' || args[0] === 'build') && !args.some((arg) => /^--?load\b/.test(arg));

const SMALL_INPUT_BYTES = 8192;

/** A guess, made before the options are read. */
function hasSmallInput(args: readonly string[]): boolean {
  const inputs = args.filter((arg, i) => /^[^-].*\.(ll|mir)$/.test(arg) && args[i - 1] !== '-o');
  if (inputs.length === 0 || !inputs.every((input) => existsSync(input))) return false;
  const sizes = inputs.map((input) => statSync(input)).map((stats) => (stats.isFile() ? stats.size : Infinity));
  return sizes.reduce((sum, size) => sum + size) < SMALL_INPUT_BYTES;
}

/** Runs that agree in this use much the same parts of the compiler. */
function describeWorkload(args: readonly string[], inputBytes: number): string {
  const modes = args.flatMap((arg) => /(?<=^--?)(?:O.*|filetype.*|run-pass.*|stop|verify)/.exec(arg) ?? []);
  const digits = inputBytes.toString(4).length;
  return `${modes.sort().join(' ')} 4^${digits}`;
}

/** `root` is the folder of this package. */
export async function launch(args: readonly string[], root: string): Promise<void> {
  if (!isPlainCompile(args)) {
    const { main } = await import('@gisel/cli');
    tuneV8();
    await main(args);
    return;
  }
  const isSmall = hasSmallInput(args);
  if (!isSmall) putOtherThreadsLast();
  tuneV8({ optimises: !args.includes('-O0'), isSmall });
  const loader = new ScriptLoader(CodeCache.open(root, process.env));
  const { main } = loader.load(join(root, 'dist', 'index.cjs'), '@gisel/cli') as typeof Cli;
  const run = { isRetuned: false };
  const { inputBytes } = await main(args, () => (run.isRetuned = isSmall && restoreCompilers()));
  // Cached code is good only under the flags that it was made with.
  if (process.exitCode === 0 && !run.isRetuned) loader.updateCache(describeWorkload(args, inputBytes));
  // All is written. Left to end by itself, Node would first finish collecting garbage and optimising.
  process.exit();
}
