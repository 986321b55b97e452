import { setFlagsFromString } from 'node:v8';
import { runCommand } from './commands.js';
import { processIO } from './process-io.js';

export { runCommand } from './commands.js';

/** Runs `gisel` in this process, and sets its exit status. */
export async function main(args: readonly string[]): Promise<void> {
  // A command is over before V8 has finished optimising it. Inlining less gets each function optimised sooner.
  setFlagsFromString('--max-inlined-bytecode-size=60 --max-inlined-bytecode-size-cumulative=100');
  process.exitCode = await runCommand(args, processIO());
}
