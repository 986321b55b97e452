// Selects every comparison in terms of a few, and selects by arithmetic. These rules are as small as can be, so any
// pattern of the target's own wins.
import type { Builder } from '../ir/builder.js';
import { G } from '../ir/generic-opcodes.js';
import type { Dst } from '../ir/instr-builder.js';
import { FloatPredicate, IntPredicate, Outcome, type Predicate } from '../ir/predicate.js';
import type { Reg } from '../ir/register.js';
import type { Match } from '../pattern/match.js';
import type { CustomTerm, Slot } from '../pattern/term.js';
import * as P from '../pattern/terms.js';
import { type Emitter, type SelectionRule, rule } from '../contracts/selection-rules.js';

const { eq, slt, ult } = IntPredicate;
const { oeq, olt, ole, ogt } = FloatPredicate;
const BASIC: readonly Predicate[] = [slt, ult, oeq, olt, ole];

/** The target must select `slt` and `ult` and, if it has floats, `oeq`, `olt` and `ole`. */
export function derivedComparisons(): SelectionRule[] {
  const isDerived = ({ root }: Match): boolean => !BASIC.includes(root.object(1, 'predicate'));
  return [G.ICMP, G.FCMP].map((opcode) => ({ ...rule(P.op(opcode), derive, isDerived), isDefault: true }));
}

const derive: Emitter = (b, { root }) => {
  const predicate = root.object(1, 'predicate');
  const [result, , x, y] = root.regs(0);
  const flag = root.type(0);
  const test = (other: Predicate, left = x, right = y, dst: Dst = flag): Reg => b.compare(other, dst, left, right);
  const isFloat = predicate.domain === 'float';
  if (BASIC.includes(predicate.swapped)) test(predicate.swapped, y, x, result);
  else if (!isFloat && predicate.isEquality) {
    const difference = differenceOf(b, x, y);
    if (predicate === eq) test(ult, difference, b.constant(root.type(2), 1), result);
    else test(ult, b.constant(root.type(2), 0), difference, result);
  } else if (!isFloat || predicate.outcomes & Outcome.Unordered) {
    b.xor(result, test(predicate.inverse), b.constant(flag, 1));
  } else if (predicate === FloatPredicate.one) b.or(result, test(olt), test(ogt));
  else if (predicate === FloatPredicate.ord) b.and(result, test(oeq, x, x), test(oeq, y, y));
  else b.constant(result, 0);
};

function differenceOf(b: Builder, x: Reg, y: Reg): Reg {
  return b.fn.regs.constant(y) === 0n ? x : b.xor(b.typeOf(x), x, y);
}

/** For a processor that has no conditional move, and keeps floats among its integers: a mask chooses the bits. */
export const selectByMask = (): SelectionRule => rule(P.op(G.SELECT), maskedSelect);

const maskedSelect: Emitter = (b, { root }) => {
  const [result, condition, ifTrue, ifFalse] = root.regs(0);
  const type = root.type(0);
  const holds = b.compare(ult, type, b.constant(root.type(1), 0), condition);
  const mask = b.sub(type, b.constant(type, 0), holds);
  b.xor(result, ifFalse, b.and(type, b.xor(type, ifTrue, ifFalse), mask));
};

/** What `slot` matches, with the register `zero` in place of the constant 0. */
export function orZero(slot: Slot, zero: Reg): CustomTerm {
  const bind: CustomTerm['match'] = (reg, m) => {
    m.bindReg(slot, m.fn.regs.constant(reg) === 0n ? zero : reg);
    return true;
  };
  return P.custom('register or zero', [slot], bind, { size: 0, type: slot.type, bank: slot.bank });
}

/** Any condition, for an instruction that compares two registers: `left` is the condition, and `right` is `zero`. */
export function againstZero(left: Slot, right: Slot, zero: Reg): CustomTerm {
  const bind: CustomTerm['match'] = (reg, m) => {
    m.bindReg(left, reg);
    m.bindReg(right, zero);
    return true;
  };
  return P.custom('condition', [left, right], bind, { size: 0 });
}
