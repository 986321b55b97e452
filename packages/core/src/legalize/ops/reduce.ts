// Reductions of a vector to one value.
import type { Expansion } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Opcode } from '../../ir/opcode.js';
import { lanesOf } from '../parts.js';
import { type Family, recipes } from '../recipe.js';

/** From the start value, if there is one, through the lanes in order. */
function lowerInOrder(opcode: Opcode): Expansion {
  return (b, mi) => {
    const terms = mi.regs(1).flatMap((source) => lanesOf(b, source));
    const total = terms.reduce((sofar, term) => b.binary(opcode, b.typeOf(term), sofar, term, mi.flags));
    b.resize(G.ANYEXT, mi.reg(0), total);
  };
}

const STEPS: readonly (readonly [reduction: Opcode, step: Opcode])[] = [
  [G.VECREDUCE_ADD, G.ADD],
  [G.VECREDUCE_MUL, G.MUL],
  [G.VECREDUCE_AND, G.AND],
  [G.VECREDUCE_OR, G.OR],
  [G.VECREDUCE_XOR, G.XOR],
  [G.VECREDUCE_SMAX, G.SMAX],
  [G.VECREDUCE_SMIN, G.SMIN],
  [G.VECREDUCE_UMAX, G.UMAX],
  [G.VECREDUCE_UMIN, G.UMIN],
  [G.VECREDUCE_FADD, G.FADD],
  [G.VECREDUCE_FMUL, G.FMUL],
  [G.VECREDUCE_FMAX, G.FMAXNUM],
  [G.VECREDUCE_FMIN, G.FMINNUM],
  [G.VECREDUCE_FMAXIMUM, G.FMAXIMUM],
  [G.VECREDUCE_FMINIMUM, G.FMINIMUM],
  [G.VECREDUCE_SEQ_FADD, G.FADD],
  [G.VECREDUCE_SEQ_FMUL, G.FMUL],
];

export const reductions: Family = STEPS.map(([reduction, step]) => recipes([reduction], { lower: lowerInOrder(step) }));
