// The assembly language, as GNU's and LLVM's assemblers share it.
import type { Subtarget } from '@gisel/core';
import type { AssemblerHooks, AssemblyDialect, AssemblyParser, Streamer } from '@gisel/core/target';
import { CONDITIONS } from '../instructions/operands.js';
import { Flag } from '../operand-flags.js';
import { DESCRIPTOR_MARK } from '../select/thread-local.js';

/** The features that inline assembly is likely to use, by the names that assemblers have for them. */
// prettier-ignore
const EXTENSIONS = { crc: 'crc', lse: 'lse', aes: 'aes', sha2: 'sha2', sha3: 'sha3', rcpc: 'rcpc', rdm: 'rdm', dotprod: 'dotprod', fullfp16: 'fp16' };

function fileHeader(subtargets: readonly Subtarget[]): string[] {
  const used = Object.entries(EXTENSIONS).filter(([feature]) => subtargets.some((each) => each.has(feature)));
  return used.map(([, name]) => `.arch_extension\t${name}`);
}

/** An offset that does not suit a load or store may suit the one that does not scale it. */
function mnemonicsFor(word: string): string[] {
  if (word[0] === 'b' && CONDITIONS.flat().includes(word.slice(1))) return [`b.${word.slice(1)}`];
  return /^(ldr|str|prfm)/.test(word) ? [word.replace(/r(?!f)|m/, 'u$&')] : [];
}

const ALIASES = new Map(Object.entries({ fp: 'x29', lr: 'x30', ip0: 'x16', ip1: 'x17' }));

export const registerAlias = (name: string): string => ALIASES.get(name.toLowerCase()) ?? name.toLowerCase();

const assemblerHooks = (out: Streamer): AssemblerHooks => {
  // Every row is there whatever the processor.
  const anyProcessor = (parser: AssemblyParser): boolean => parser.rest() !== '';
  const markCall = (parser: AssemblyParser): boolean => {
    out.instruction(parser.instruction(DESCRIPTOR_MARK, [parser.expression() ?? 0]));
    return true;
  };
  return {
    directives: {
      '.tlsdesccall': markCall,
      '.arch': anyProcessor,
      '.arch_extension': anyProcessor,
      '.cpu': anyProcessor,
    },
  };
};

export const assembly: AssemblyDialect = {
  comment: '//',
  symbolForms: Object.fromEntries(Object.values(Flag).map((name) => [name, `:${name}:{}`])),
  // A program tests for a feature as it runs, and then uses it in inline assembly.
  ignoresFeatures: true,
  fileHeader,
  mnemonicsFor,
  registerAlias,
  assemblerHooks,
};
