import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { GiselError, createPipeline } from '@gisel/core';
import { parseMIR, printMIR } from '@gisel/mir-io';
import { mips } from '@gisel/target-mips';

export const input = (name: string) => readFileSync(join(import.meta.dirname, 'inputs', name), 'utf8');

export const onMips = createPipeline({ target: mips, optLevel: 0 });

/** Reads, verifies and prints. */
export const reprint = (text: string, pipeline = onMips, simplify = false) =>
  printMIR(pipeline.runPasses(parseMIR(text, pipeline, { file: 'in.mir' }), []), { simplify });

/** A function with one block that holds `lines`. The first of them is on line 4, or as much later as `fields` is long. */
export const withBody = (lines: string, fields = '') =>
  `name: f\n${fields}body: |\n  bb.0:\n${lines.replace(/^/gm, '    ')}\n`;

/** The lines of the last function's body. */
export const bodyOf = (text: string) =>
  text
    .slice(text.lastIndexOf('\nbody:'))
    .split('\n')
    .slice(2)
    .map((line) => line.trim())
    .filter((line) => line !== '' && line !== '...');

export const functionsOf = (text: string) => text.slice(text.indexOf('\nname:'));

export function diagnosticsOf(action: () => unknown) {
  try {
    action();
  } catch (error) {
    if (error instanceof GiselError) return error.diagnostics;
    throw error;
  }
  throw new Error('nothing was thrown');
}
