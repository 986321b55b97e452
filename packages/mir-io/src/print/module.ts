import type { Module } from '@gisel/core';
import { checkOptions, formatString, hasMethod, wrongArgument } from '@gisel/core/target';
import { syncScopesHeading } from '../sync-scopes.js';
import { formatFunction } from './function.js';
import { irOf } from './globals.js';

export interface PrintOptions {
  /** Leaves out the fields that have their default, and the successors that a reader would guess. */
  readonly simplify?: boolean;
}

/** The module as a .mir file: its IR, then a document for each function. */
export function printMIR(module: Module, options: PrintOptions = {}): string {
  if (!hasMethod(module, 'external')) throw wrongArgument('the module', 'what runPasses or parseMIR gives', module);
  checkOptions(options, { simplify: 'boolean' });
  const { simplify = false } = options;
  const ir = syncScopesHeading(module) + withTarget(module, irOf(module));
  const functions = module.functions.map((fn) => formatFunction(fn, simplify));
  return `--- |\n  ${ir.replaceAll('\n', '\n  ')}\n...\n${functions.join('')}`;
}

/** A string, a comment, a line that names the target, or a blank that YAML does not allow. */
const NOTABLE =
  /"[^"]*"|;[^\r\n]*|\/\*[^]*?\*\/|\b(?<![-$.%@!])(?:target[^!-~]+(?:triple|datalayout)|(source_filename))[^!-~]*=[^!-~]*"[^"]*"(?:[^!-~]*?\n)?|\r\n?|[\f\v]|[\x80-\xff]+/g;
const UNPRINTABLE = /[^\t -~]/g;

/**
 * The IR, made to name the target that it was compiled for, and safe to indent. Its comments are left out: the CHECK
 * lines of a test would match themselves.
 */
function withTarget({ machine, sourceName }: Module, ir: string): string {
  let heading = `source_filename = ${formatString(sourceName)}\n`;
  const escape = (character: string): string => formatString(character).slice(1, -1);
  const rest = ir.replace(NOTABLE, (found: string, isHeading: string | undefined) => {
    if (isHeading)
      heading = `source_filename = ${found.slice(found.indexOf('"')).trim().replace(UNPRINTABLE, escape)}\n`;
    if (found.startsWith('"')) return found.replace(UNPRINTABLE, escape);
    if (found.startsWith('\r')) return '\n';
    return /^[;\w]/.test(found) ? '' : ' ';
  });
  const target = `target datalayout = "${machine.dataLayout.text}"\ntarget triple = "${machine.triple.toString()}"\n`;
  return `${heading}${target}\n${rest.trim()}`.trimEnd();
}
