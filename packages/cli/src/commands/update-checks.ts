import { updateChecks, type ToolIO } from '@gisel/filecheck/runner';
import { parseCommandLine } from '../command-line.js';
import { readInput, writeOutput } from '../files.js';
import { allowInterrupts } from '../interrupts.js';
import { toolbox } from '../toolbox.js';

export const SYNTAX = {
  name: 'update-checks',
  description: 'Rewrites the CHECK lines of .ll and .mir tests from what their RUN lines print now.',
  operands: '<files...>',
  flags: {},
};

export async function run(args: readonly string[], io: ToolIO): Promise<number> {
  let status = 0;
  for (const file of parseCommandLine(SYNTAX, args, io).operands) {
    const original = readInput(file, io);
    const update = await updateChecks(file, original, { cwd: io.cwd, env: io.env, toolbox });
    if ('error' in update) {
      io.stderr(`${file}${update.line ? `:${update.line}:1` : ''}: error: ${update.error}\n`);
      status = 1;
      continue;
    }
    for (const warning of update.warnings) io.stderr(`${file}: warning: ${warning}\n`);
    if (Buffer.compare(update.contents, original) === 0) continue;
    writeOutput(file, update.contents, io);
    io.stdout(`updated ${file}\n`);
    await allowInterrupts();
  }
  return status;
}
