import { runCommand } from './commands.js';
import { inputTally } from './files.js';
import { largeFunctions } from './llc/large-functions.js';
import { processIO } from './process-io.js';

export { runCommand } from './commands.js';

/** @internal Runs `gisel` in this process, and sets its exit status. */
export async function main(args: readonly string[], onLargeFunction?: () => void): Promise<{ inputBytes: number }> {
  largeFunctions.onFirst = onLargeFunction;
  process.exitCode = await runCommand(args, processIO());
  return { inputBytes: inputTally.bytes };
}
