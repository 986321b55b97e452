// The selections that only optimised code gets.
import { type Subtarget, s32 } from '@gisel/core';
import { P, type SelectionRule, out, rule } from '@gisel/core/target';
import { MIPS } from '../instructions/index.js';
import { bitFieldRules } from './bit-fields.js';
import { fusedConditionRules } from './conditions.js';
import { floatAccessRules } from './floats.js';

export function optimisingRules(subtarget: Subtarget): SelectionRule[] {
  const a = P.reg('a');
  const [added, taken] = [P.int('value', { min: -0x8000, max: 0x7fff }), P.int('value', { min: -0x7fff, max: 0x8000 })];
  return [
    rule(P.ptrAdd(a, added), out(MIPS.ADDiu, a, added)),
    rule(
      P.sub(a, taken, { type: s32 }),
      out(MIPS.ADDiu, a, (m) => 0 - m.int(taken)),
    ),
    ...bitFieldRules(subtarget),
    ...floatAccessRules(subtarget),
    ...fusedConditionRules(subtarget),
  ];
}
