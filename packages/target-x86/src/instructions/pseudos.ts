// Instructions that stand for others until registers are allocated.
import { type Opcode, RegFlag } from '@gisel/core';
import type { PseudoExpansion, PseudoExpansions, RegClass } from '@gisel/core/target';
import { EFLAGS, gr32, gr64, partOf } from '../registers.js';
import { instructions, op } from './index.js';

const zero = (regClass: RegClass): Opcode =>
  instructions.addRow(`ZERO${regClass.bits}`, { operands: [{ name: 'd', kind: 'def', regClass }], writes: [EFLAGS] });

export const [ZERO32, ZERO64] = [zero(gr32), zero(gr64)];

const expandZero: PseudoExpansion = (b, mi) => {
  const reg = partOf(mi.reg(0), 32);
  const xor = b.insert(op('XORL_rr'), [reg, reg, reg]);
  xor.setRegFlag(1, RegFlag.Undef).setRegFlag(2, RegFlag.Undef).setRegFlag(3, RegFlag.Dead);
};

export const integerExpansions: PseudoExpansions = [
  [ZERO32, expandZero],
  [ZERO64, expandZero],
];
