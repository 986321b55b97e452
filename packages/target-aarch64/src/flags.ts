// Which comparisons the flags of an earlier instruction can stand for.
import { Pseudo, type Reg } from '@gisel/core';
import type { FlagRules, FlagsReuse } from '@gisel/core/target';
import { Condition, invert } from './instructions/operands.js';
import { NZCV, WZR } from './registers.js';

const { EQ, NE, HS } = Condition;

/** The condition that `reg` holds as 0 or 1, if one of `readers` put it there. */
function conditionIn(reg: Reg, { compare, readers }: FlagsReuse): Condition | undefined {
  const { regs } = compare.fn;
  let def = regs.def(reg);
  if (def?.opcode === Pseudo.EXTRACT_SUBREG) def = regs.def(def.reg(1));
  // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- the operand is a condition
  return def && /^CSET[WX]$/.test(def.opcode.name) && readers.includes(def) ? def.imm(1) : undefined;
}

/** The register that the comparison tests, and whether `condition` says that it is 0, if it is 0 or 1. */
function testOfBit(condition: Condition, { compare }: FlagsReuse): readonly [Reg, boolean] | undefined {
  const { name } = compare.opcode;
  const isEquality = condition === EQ || condition === NE;
  const constant = /^(CMP|TST)[WX]ri$/.test(name) && compare.isImm(1) ? compare.imm(1) : NaN;
  if (isEquality && constant === Number(name.startsWith('TST'))) return [compare.reg(0), condition === EQ];
  if (condition !== HS) return undefined;
  if (name === 'CMPWri' && constant === 1) return [compare.reg(0), false];
  return name === 'CMPWrs' && compare.reg(0) === WZR && compare.imm(2) === 0 ? [compare.reg(1), true] : undefined;
}

export const flags: FlagRules = {
  register: NZCV,
  carry: HS,
  equivalent(condition: Condition, reuse) {
    const test = testOfBit(condition, reuse);
    const held = test && conditionIn(test[0], reuse);
    return held === undefined ? undefined : invert(held, test?.[1]);
  },
};
