// The constraints and modifiers of inline assembly, as GCC's manual has them for AArch64.
import type { Reg } from '@gisel/core';
import type { AssemblyStatement, InlineAssemblyRules, RegClass, TemplateOperand } from '@gisel/core/target';
import { registerAlias } from './emit/assembly.js';
import { fitsArithmetic, fitsLogical, moveImmediate } from './instructions/immediates.js';
import {
  IP0,
  NZCV,
  floatClassOf,
  fpr128Low,
  generalClassOf,
  isGeneral,
  numberOf,
  registers,
  resize,
} from './registers.js';

/** A narrower value is in a 32-bit register, of which the template names a part. */
const widthFor = (bits: number): number => (bits > 64 ? 128 : bits > 32 ? 64 : 32);
const floating = (bits: number): RegClass | undefined => (bits <= 128 ? floatClassOf(widthFor(bits)) : undefined);

/** Any part of a register names all of it: the value's size chooses the part. */
function named(spelling: string, bits: number): readonly Reg[] | undefined {
  const name = registerAlias(spelling)
    .replace(/^r(?=\d)/, 'x')
    .replace(/^[vz](?=\d)/, 'q');
  if (name === 'cc' || name === 'nzcv') return bits === 0 ? [NZCV] : undefined;
  // Compiled code keeps nothing in these.
  if (bits === 0 && /^(fp[cs]r|ffr|p\d+)$/.test(name)) return [];
  const reg = registers.named(name);
  if (!reg || bits > (isGeneral(reg) ? 64 : 128)) return undefined;
  return [resize(reg, bits === 0 ? 128 : widthFor(bits))];
}

/** An output in the flags is one in a register, which the end of the template sets. */
function rewrite(statement: AssemblyStatement): void {
  statement.operands.forEach((operand, n) => {
    const condition = /^\{@cc(\w\w)\}$/.exec(operand.codes[0])?.[1];
    if (condition !== undefined) statement.template += `\ncset \${${n}:w}, ${condition}`;
    operand.codes = condition === undefined ? operand.codes.map((code) => (code === 'S' ? 'i' : code)) : ['r'];
  });
}

const part =
  (bits: number, wantsGeneral: boolean) =>
  ({ regs, value, text, isMemory }: TemplateOperand): string | undefined => {
    if (regs.length === 0) return wantsGeneral && value === 0n ? `${bits === 64 ? 'x' : 'w'}zr` : text;
    return !isMemory && isGeneral(regs[0]) === wantsGeneral ? registers.info(resize(regs[0], bits)).name : undefined;
  };

const whenInteger =
  (test: (value: bigint) => boolean) =>
  (value: number): boolean =>
    Number.isSafeInteger(value) && test(BigInt(value));

export const inlineAssembly: InlineAssemblyRules = {
  rewrite,
  classes: { r: generalClassOf, w: floating, x: (bits) => (bits === 128 ? fpr128Low : undefined) },
  immediates: {
    I: fitsArithmetic,
    J: (value) => fitsArithmetic(-value),
    K: whenInteger((value) => fitsLogical(value, 32)),
    L: whenInteger((value) => fitsLogical(value, 64)),
    M: whenInteger((value) => moveImmediate(value, 32) !== undefined),
    N: whenInteger((value) => moveImmediate(value, 64) !== undefined),
    Z: (value) => value === 0,
    z: (value) => value === 0,
  },
  memory: ['Q'],
  address: (base, offset) => `[${base}${offset === 0 ? '' : `, #${offset}`}]`,
  named,
  plain: ({ regs: [reg], text, isMemory }) =>
    isMemory ? text : isGeneral(reg) ? registers.info(resize(reg, 64)).name : `v${numberOf(reg)}`,
  scratch: [IP0],
  modifiers: {
    w: part(32, true),
    x: part(64, true),
    b: part(8, false),
    h: part(16, false),
    s: part(32, false),
    d: part(64, false),
    q: part(128, false),
  },
  longestStatement: 4,
};
