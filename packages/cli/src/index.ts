import { runCommand } from './commands.js';
import { inputTally } from './files.js';
import { processIO } from './process-io.js';

export { runCommand } from './commands.js';

/** @internal Runs `gisel` in this process, and sets its exit status. */
export async function main(args: readonly string[]): Promise<{ inputBytes: number }> {
  const startupArgs = args.filter((arg) => arg !== '--persistent_worker');
  const run = startupArgs.length < args.length ? (await import('./serve/bazel-worker.js')).workForBazel : runCommand;
  process.exitCode = await run(startupArgs, processIO());
  return { inputBytes: inputTally.bytes };
}
