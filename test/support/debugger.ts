// Runs a program under gdb.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { mustRun } from './tools.js';

/** `file:line`, of the line that ends in `mark`. */
export function lineOf(file: string, mark: string) {
  const index = readFileSync(file, 'utf8')
    .split(/\r?\n/)
    .findIndex((line) => line.endsWith(mark));
  if (index < 0) throw new Error(`no line of ${file} ends in '${mark}'`);
  return `${basename(file)}:${index + 1}`;
}

/** Gives the lines that the commands for each stop print, without what differs from one run to the next. */
export function debug(program: string, breakpoints: string[], stops: string[][]) {
  const commands = [
    'set filename-display basename',
    ...breakpoints,
    ...stops.flatMap((own, i) => [i === 0 ? 'run' : 'continue', 'echo <<\\n', ...own, 'echo >>\\n']),
  ];
  const output = mustRun(['gdb', '-nx', '-batch', ...commands.flatMap((command) => ['-ex', command]), program]);
  const tidy = output.replace(/^(#\d+) +(0x\w+ in )?/gm, '$1 ').replace(/^\$\d+ = /gm, '');
  return Array.from(tidy.replace(/0x\w{5,}/g, 'ADDRESS').matchAll(/^<<\n([^]*?)^>>$/gm), (match) =>
    match[1].trimEnd().split('\n'),
  );
}
