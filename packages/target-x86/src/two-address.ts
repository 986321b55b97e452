// Other forms of two-address instructions, which spare a copy.
import { type Instr, NO_REG, type Reg } from '@gisel/core';
import type { InstrForm, TwoAddressRules } from '@gisel/core/target';
import { Segment } from './instructions/row.js';
import { leaOf } from './select/arithmetic.js';

/** `lea` for an addition, a subtraction of a constant, or a short shift. */
export function asLea(mi: Instr): InstrForm | undefined {
  const lea = (base: Reg, scale: number, index: Reg, offset: number): InstrForm => [
    leaOf(mi.opcode.operands[0].regClass?.bits ?? 0),
    mi.reg(0),
    base,
    scale,
    index,
    offset,
    Segment.None,
  ];
  switch (mi.opcode.name) {
    case 'ADDL_rr':
    case 'ADDQ_rr':
      return lea(mi.reg(1), 1, mi.reg(2), 0);
    case 'ADDL_ri':
    case 'ADDQ_ri':
      return mi.isImm(2) ? lea(mi.reg(1), 1, NO_REG, mi.imm(2)) : undefined;
    case 'SUBL_ri':
    case 'SUBQ_ri':
      return mi.isImm(2) && mi.imm(2) > -(2 ** 31) ? lea(mi.reg(1), 1, NO_REG, 0 - mi.imm(2)) : undefined;
    case 'SHLL_ri':
    case 'SHLQ_ri':
      return mi.imm(2) <= 3 ? lea(NO_REG, 2 ** mi.imm(2), mi.reg(1), 0) : undefined;
    default:
      return undefined;
  }
}

export const twoAddress: TwoAddressRules = {
  commuted: (mi) =>
    /^CMOV._rr$/.test(mi.opcode.name) ? [mi.opcode, mi.reg(0), mi.reg(2), mi.reg(1), mi.imm(3) ^ 1] : undefined,
  threeAddress: asLea,
};
