// The small tools that every test may use, in their plain forms.
import { readFileSync } from 'node:fs';
import { pathFrom } from './paths.js';
import { ScriptError } from './shell.js';
import type { Tool, ToolIO } from './tool.js';

const read = (name: string, io: ToolIO): Buffer =>
  name === '-' ? Buffer.from(io.stdin()) : readFileSync(pathFrom(io.cwd, name));

/** The tool succeeds unless `body` returns a complaint. */
function builtin(name: string, body: (args: readonly string[], io: ToolIO) => string | undefined): [string, Tool] {
  const run = (args: readonly string[], io: ToolIO): number => {
    if (/^-./.test(args.at(0) ?? '')) throw new ScriptError(`needs ${name} ${args[0]}`, 'unsupported');
    const complaint = body(args, io);
    if (complaint !== undefined) io.stderr(`${name}: ${complaint}\n`);
    return complaint === undefined ? 0 : 1;
  };
  return [name, { command: [name], run }];
}

export const BUILTINS: ReadonlyMap<string, Tool> = new Map([
  builtin('echo', (args, io) => {
    io.stdout(`${args.join(' ')}\n`);
    return undefined;
  }),
  builtin('cat', (args, io) => {
    for (const name of args.length > 0 ? args : ['-']) io.stdout(read(name, io));
    return undefined;
  }),
  builtin('count', ([wanted], io) => {
    const lines = io.stdin().filter((byte) => byte === 10).length;
    return lines === Number(wanted) ? undefined : `expected ${wanted} lines, but there are ${lines}`;
  }),
  builtin('diff', (args, io) => {
    if (args.length !== 2) throw new ScriptError('diff compares two files');
    const [left, right] = args.map((name) =>
      read(name, io)
        .toString('latin1')
        .split(/(?<=\n)/),
    );
    const line = (left.length > right.length ? left : right).findIndex((_, i) => left[i] !== right[i]);
    const show = (lines: string[]): string => lines.at(line)?.trimEnd() ?? '(the end of the file)';
    return line < 0 ? undefined : `the first difference is on line ${line + 1}\n< ${show(left)}\n> ${show(right)}`;
  }),
]);
