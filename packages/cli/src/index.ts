import { runCommand } from './commands.js';
import { processIO } from './process-io.js';

export { runCommand } from './commands.js';

/** Runs `gisel` in this process, and sets its exit status. */
export async function main(args: readonly string[]): Promise<void> {
  process.exitCode = await runCommand(args, processIO());
}
