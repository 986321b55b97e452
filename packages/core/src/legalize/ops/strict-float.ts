// Strict floating-point operations, for a target that has only the ordinary ones.
import type { Expansion } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Opcode } from '../../ir/opcode.js';
import type { Reg } from '../../ir/register.js';

// prettier-ignore
const ORDINARY = new Map<Opcode, Opcode>([
  [G.STRICT_FADD, G.FADD], [G.STRICT_FSUB, G.FSUB], [G.STRICT_FMUL, G.FMUL], [G.STRICT_FDIV, G.FDIV],
  [G.STRICT_FREM, G.FREM], [G.STRICT_FMA, G.FMA], [G.STRICT_FSQRT, G.FSQRT], [G.STRICT_FLDEXP, G.FLDEXP],
]);

export const STRICT_OPERATIONS = [...ORDINARY.keys()];

export const strictFormsOf = (ordinary: Opcode): Opcode[] =>
  STRICT_OPERATIONS.filter((strict) => ORDINARY.get(strict) === ordinary);

/** Between fences, the ordinary operation stays where it is, and knows nothing of its sources or its readers. */
export const betweenFences: Expansion = (b, mi) => {
  const sources = mi.regs(1).map((source): Reg => b.unary(G.ARITH_FENCE, b.typeOf(source), source));
  const result = b.insert(ORDINARY.get(mi.opcode) ?? mi.opcode, [mi.type(0), ...sources], mi.flags).reg(0);
  b.unary(G.ARITH_FENCE, mi.reg(0), result);
};
