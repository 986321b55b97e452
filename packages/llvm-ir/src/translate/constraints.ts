/** Reads the constraints of inline assembly, such as `=&r,=*m,rI,0,~{memory}`. */
import type { AssemblyOperand } from '@gisel/core/target';
import type { InlineAssembly } from '../model/values.js';
import type { Translator } from './translator.js';

/** Each operand is compared with the others. */
const MOST_CONSTRAINTS = 1024;

export interface Constraint extends Pick<AssemblyOperand, 'role' | 'codes' | 'isEarly'> {
  readonly text: string;
  /** Its argument is the address of the operand. */
  readonly isIndirect: boolean;
  /** It stands for a block that the statement may jump to. */
  readonly isLabel: boolean;
}

const SHAPE = /^([=~!]?)([*&%]*)(.+)$/;
/** `^` starts a code of two letters. */
const CODE = /\{[^}]*\}|\d+|\^..|[^|]/g;
/** Codes that stand for several. */
const SHORTHANDS: Readonly<Record<string, readonly string[] | undefined>> = {
  g: ['i', 'r', 'm'],
  X: ['i', 'r', 'm', 'X'],
  p: ['r'],
};

export function readConstraints(t: Translator, { constraints: list, template }: InlineAssembly): Constraint[] {
  const texts = list === '' ? [] : list.split(',');
  if (texts.length > MOST_CONSTRAINTS) throw t.error(`inline assembly has at most ${MOST_CONSTRAINTS} constraints`);
  return texts.map((text) => {
    const [, prefix = '', marks = '', alternatives = ''] = SHAPE.exec(text) ?? [];
    // Alternatives hold for all operands together, so each takes its first. An empty template is content with any.
    const chosen = template.trim() === '' ? alternatives : alternatives.split('|')[0];
    const codes = (chosen.match(CODE) ?? []).map((code) => code.replace(/^\^/, ''));
    if (codes.length === 0) throw t.error('this inline assembly has an empty constraint');
    return {
      text,
      role: prefix === '=' ? 'output' : prefix === '~' ? 'clobber' : 'input',
      isIndirect: marks.includes('*'),
      isLabel: prefix === '!',
      isEarly: marks.includes('&'),
      codes: codes.flatMap((code) => SHORTHANDS[code] ?? code),
    };
  });
}
