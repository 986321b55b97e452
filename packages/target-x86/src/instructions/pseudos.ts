// Instructions that stand for others until registers are allocated.
import { type Builder, type Instr, type Opcode, type Reg, RegFlag } from '@gisel/core';
import type { PseudoExpansion, PseudoExpansions, RegClass } from '@gisel/core/target';
import { EFLAGS, gr32, gr64, partOf } from '../registers.js';
import { instructions, op } from './index.js';

const zero = (regClass: RegClass): Opcode =>
  instructions.addRow(`ZERO${regClass.bits}`, { operands: [{ name: 'd', kind: 'def', regClass }], writes: [EFLAGS] });

export const [ZERO32, ZERO64] = [zero(gr32), zero(gr64)];

/** Zeroes all of the general register that `part` lies in, and writes the flags. */
export function clear(b: Builder, part: Reg): Instr {
  const reg = partOf(part, 32);
  const xor = b.insert(op('XORL_rr'), [reg, reg, reg]);
  return xor.setRegFlag(1, RegFlag.Undef).setRegFlag(2, RegFlag.Undef).setRegFlag(3, RegFlag.Dead);
}

const expandZero: PseudoExpansion = (b, mi) => void clear(b, mi.reg(0));

export const integerExpansions: PseudoExpansions = [
  [ZERO32, expandZero],
  [ZERO64, expandZero],
];
