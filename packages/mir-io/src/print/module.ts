import type { Module } from '@gisel/core';
import { formatString } from '@gisel/core/target';
import { textToBytes } from '../bytes.js';
import { formatFunction } from './function.js';
import { describeGlobals } from './globals.js';

export interface PrintOptions {
  /** Leaves out the fields that have their default, and the successors that a reader would guess. */
  readonly simplify?: boolean;
}

/** The module as a .mir file: its IR, then a document for each function. */
export function printMIR(module: Module, { simplify = false }: PrintOptions = {}): string {
  const ir = withTarget(module, module.irText ?? describeGlobals(module));
  const functions = module.functions.map((fn) => formatFunction(fn, simplify));
  return `--- |\n  ${ir.replaceAll('\n', '\n  ')}\n...\n${functions.join('')}`;
}

/** A string, a comment, a line that names the target, or a character that YAML does not allow. */
const NOTABLE =
  /"[^"]*"|;.*|^[ \t]*(?:target\s+(?:triple|datalayout)|(source_filename))\s*=\s*"[^"]*"\s*?\n|[\r\ufeff]/gm;
const UNPRINTABLE = /[^\t -~\u00a0-\udbff\udc00-\ufffd]|(?<![\ud800-\udbff])[\udc80-\udcff]/g;

/**
 * The IR, made to name the target that it was compiled for, and safe to indent. Its comments are left out: the CHECK
 * lines of a test would match themselves.
 */
function withTarget({ machine, sourceName }: Module, ir: string): string {
  let heading = `source_filename = ${formatString(textToBytes(sourceName))}\n`;
  const escape = (character: string): string => formatString(textToBytes(character)).slice(1, -1);
  const rest = ir.replace(NOTABLE, (found: string, isHeading: string | undefined) => {
    if (isHeading) heading = `${found.trim()}\n`;
    return found.startsWith('"') ? found.replace(UNPRINTABLE, escape) : '';
  });
  const target = `target datalayout = "${machine.dataLayout.text}"\ntarget triple = "${machine.triple.toString()}"\n`;
  return `${heading}${target}\n${rest.trim()}`.trimEnd();
}
