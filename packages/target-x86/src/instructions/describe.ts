// Makes the rows that a line of the tables stands for.
//
// A row's operands are its result `d`; the source `a` that is tied to it; and then the others in Intel's order, named
// `a`, `b` and `c` if they are registers, `imm`, `cc` or `target`, or `base`, `scale`, `index`, `disp` and `segment`.
import type { MachineOperandSpec, RegClass, Trait } from '@gisel/core/target';
import { encoderFor } from '../emit/encoder.js';
import { CONDITION_WORDS, addressSyntax, byteSyntax, lowHalfSyntax, targetSyntax } from '../emit/operand-syntax.js';
import { EFLAGS, gr16, gr32, gr64, gr8, vr128, x87, x87Top } from '../registers.js';
import type { Columns, Line, Operand, X86Row } from './row.js';

const CLASSES: Readonly<Record<string, RegClass | undefined>> = {
  r8: gr8,
  r16: gr16,
  r32: gr32,
  r64: gr64,
  x: vr128,
  st: x87,
  top: x87Top,
};

const ADDRESS: readonly MachineOperandSpec[] = [
  { name: 'base', kind: 'use', regClass: gr64, syntax: addressSyntax },
  { name: 'scale', kind: 'imm' },
  { name: 'index', kind: 'use', regClass: gr64 },
  { name: 'disp', kind: 'imm', range: { min: -(2 ** 31), max: 2 ** 31 - 1 } },
  { name: 'segment', kind: 'imm' },
];

/** Only the low halves of the registers bear on a 32-bit result. */
const SUM32 = ADDRESS.map((spec) => (spec.regClass ? { ...spec, regClass: gr32 } : spec));

export const isMemory = (kind: string): boolean => kind.startsWith('m');
const isImmediate = (kind: string): boolean => /^[is]\d/.test(kind);

export function letterOf(kind: string): string {
  if (isImmediate(kind)) return 'i';
  return kind === 'cc' || kind === 'rel' ? '' : kind.startsWith('%') ? kind[1] : kind[0];
}

/** The lists of operands that a line stands for. In the one with a register, that is as wide as the memory. */
export function formsOf([operands]: Line): string[][] {
  const either = /\b([rx])m(\d+)/;
  const forms = either.test(operands)
    ? [
        operands.replace(either, (_, file: string, bits: string) => (file === 'x' ? 'x' : `r${bits}`)),
        operands.replace(either, 'm$2'),
      ]
    : [operands];
  return forms.map((form) => form.split(' ').filter(Boolean));
}

export const kindOf = (word: string): string => word.replace(/^[=+*]/, '');

function immediate(kind: string): MachineOperandSpec {
  const half = 2 ** (Number(kind.slice(1)) - 1);
  if (kind === 'i64') return { name: 'imm', kind: 'imm', fixup: {} };
  return { name: 'imm', kind: 'imm', range: { min: -half, max: half - 1 }, wraps: kind.startsWith('i'), fixup: {} };
}

export function describe(stem: string, words: readonly string[], [, encoding, columns = {}]: Line): X86Row {
  const specs: MachineOperandSpec[] = [];
  const sourceNames = ['a', 'b', 'c'];
  const source = (regClass: RegClass, tiedTo?: string): MachineOperandSpec => ({
    name: sourceNames.shift() ?? '',
    kind: 'use',
    regClass,
    tiedTo,
    syntax: syntaxOf(regClass),
  });
  const texts: string[] = [];
  const operands = words.map((word): Operand => {
    const kind = kindOf(word);
    const [isRead, isWritten] = [!word.startsWith('='), /^[=+]/.test(word)];
    const regClass = CLASSES[kind];
    const index = kind.startsWith('%') ? -1 : specs.length;
    if (regClass && isWritten && index === 0) {
      specs.push({ name: 'd', kind: 'def', regClass, syntax: syntaxOf(regClass) });
      if (isRead) specs.push(source(regClass, 'd'));
    } else if (regClass) specs.push(source(regClass));
    else if (isMemory(kind)) specs.push(...(kind === 'ml' ? SUM32 : ADDRESS));
    else if (isImmediate(kind)) specs.push(immediate(kind));
    else if (kind === 'cc')
      specs.push({ name: 'cc', kind: 'imm', range: { min: 0, max: 15 }, keywords: CONDITION_WORDS });
    else if (kind === 'rel') specs.push({ name: 'target', kind: 'imm', syntax: targetSyntax });
    const sigil = isImmediate(kind) ? '$' : word.startsWith('*') ? '*' : '';
    if (kind !== 'cc') texts.unshift(index < 0 ? kind : `${sigil}{${specs[index].name}}`);
    return { kind, isRead, isWritten, index };
  });

  if (columns.isReversed) texts.reverse();
  const { flags, feature, short, mnemonic = stem, reads = [], writes = [], raisesFloatExceptions } = columns;
  return {
    operands: specs,
    traits: traitsOf(operands, columns),
    reads: flags === 'reads' || flags === 'both' ? [...reads, EFLAGS] : reads,
    writes: flags === 'writes' || flags === 'both' ? [...writes, EFLAGS] : writes,
    raisesFloatExceptions,
    requires: feature === undefined ? undefined : (subtarget) => subtarget.has(feature),
    syntax: `${mnemonic} ${texts.join(', ')}`.trimEnd(),
    encoding: encoderFor(encoding, operands),
    shortForms: short === undefined ? undefined : [{ encoding: encoderFor(short, operands) }],
    line: { stem, operands, columns },
  };
}

export function withWideResult(row: X86Row): X86Row {
  const widen = (spec: MachineOperandSpec): MachineOperandSpec =>
    spec.kind === 'def' || spec.tiedTo ? { ...spec, regClass: gr64, syntax: lowHalfSyntax } : spec;
  return { ...row, operands: row.operands.map(widen) };
}

const syntaxOf = (regClass: RegClass): MachineOperandSpec['syntax'] => (regClass === gr8 ? byteSyntax : undefined);

function traitsOf(operands: readonly Operand[], { traits = [] }: Columns): Trait[] {
  const memory = operands.find(({ kind }) => /^m\d/.test(kind));
  // Only two registers can change places.
  const own = traits.filter(
    (trait) => trait !== 'commutative' || !operands.some(({ kind }) => isMemory(kind) || isImmediate(kind)),
  );
  if (memory?.isRead) own.push('load');
  if (memory?.isWritten) own.push('store');
  return own;
}
