import { setFlagsFromString } from 'node:v8';
import { runCommand } from './commands.js';
import { processIO } from './process-io.js';

export { runCommand } from './commands.js';

/**
 * A command is over before V8, as it is tuned by default, has finished optimising it. With these it starts sooner and
 * spends less on each function: it inlines accessors and little else, and compiles no loop twice.
 */
const SHORT_RUN_FLAGS = [
  '--interrupt-budget=25000',
  '--max-inlined-bytecode-size=45',
  '--max-inlined-bytecode-size-small=45',
  '--max-inlined-bytecode-size-cumulative=100',
  '--no-turbo-loop-peeling',
  '--no-use-osr',
];

/** The V8 of Node 20, on which they were measured. Later ones have a quick middle tier, and other flags. */
const TUNED_V8 = '11.';

/** Runs `gisel` in this process, and sets its exit status. */
export async function main(args: readonly string[]): Promise<void> {
  if (process.versions.v8.startsWith(TUNED_V8)) setFlagsFromString(SHORT_RUN_FLAGS.join(' '));
  process.exitCode = await runCommand(args, processIO());
}
