// The selections that only optimised code gets.
import { type Subtarget, s32 } from '@gisel/core';
import { type Output, P, type SelectionRule, isPowerOf2, log2, out, rule } from '@gisel/core/target';
import { MIPS } from '../instructions/index.js';
import { bitFieldRules, word } from './bit-fields.js';
import { fusedConditionRules } from './conditions.js';
import { floatAccessRules } from './floats.js';

export function optimizingRules(subtarget: Subtarget): SelectionRule[] {
  const a = P.reg('a');
  const [added, taken] = [P.int('value', { min: -0x8000, max: 0x7fff }), P.int('value', { min: -0x7fff, max: 0x8000 })];
  return [
    rule(P.ptrAdd(a, added), out(MIPS.ADDiu, a, added)),
    rule(
      P.sub(a, taken, { type: s32 }),
      out(MIPS.ADDiu, a, (m) => 0 - m.int(taken)),
    ),
    ...productRules(),
    ...bitFieldRules(subtarget),
    ...floatAccessRules(subtarget),
    ...fusedConditionRules(subtarget),
  ];
}

/** A factor next to a power of two takes a shift and a sum: no more than loading it and multiplying, and quicker. */
function productRules(): SelectionRule[] {
  const a = P.reg('a');
  const by = (power: (factor: number) => number, finish: (shifted: Output) => Output): SelectionRule => {
    const factor = word('factor', (value) => power(value) < 2 ** 31 && isPowerOf2(power(value)));
    return rule(P.mul(a, factor, { type: s32 }), finish(out(MIPS.SLL, a, (m) => log2(power(m.int(factor))))));
  };
  // prettier-ignore
  return [
    by((factor) => factor - 1, (shifted) => out(MIPS.ADDu, shifted, a)),
    by((factor) => factor + 1, (shifted) => out(MIPS.SUBu, shifted, a)),
    by((factor) => 1 - factor, (shifted) => out(MIPS.SUBu, a, shifted)),
  ];
}
