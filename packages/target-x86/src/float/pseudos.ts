// Instructions that start from a cleared XMM register, so as not to wait for what was there.
import { type Builder, type Opcode, type Reg, RegFlag } from '@gisel/core';
import type { PseudoExpansions, RegClass } from '@gisel/core/target';
import { instructions, op } from '../instructions/index.js';
import { gr32, gr64, vr128 } from '../registers.js';

const RESULT = { name: 'd', kind: 'def', regClass: vr128 } as const;

export const ZERO128 = instructions.addRow('ZERO128', { operands: [RESULT] });

const conversion = (name: string, regClass: RegClass): Opcode =>
  instructions.addRow(`CLEARING_${name}`, {
    operands: [RESULT, { name: 'a', kind: 'use', regClass }],
    raisesFloatExceptions: true,
  });

const CONVERSIONS = ['CVTSI2SSL', 'CVTSI2SSQ', 'CVTSI2SDL', 'CVTSI2SDQ'];
const FROM_INTEGER = CONVERSIONS.map((name) => conversion(name, name.endsWith('Q') ? gr64 : gr32));

export const fromInteger = (floatBits: number, integerBits: number): Opcode =>
  FROM_INTEGER[2 * (floatBits >> 6) + (integerBits >> 6)];

function clear(b: Builder, reg: Reg): void {
  b.insert(op('XORPS_xx'), [reg, reg, reg]).setRegFlag(1, RegFlag.Undef).setRegFlag(2, RegFlag.Undef);
}

export const floatExpansions: PseudoExpansions = [
  [ZERO128, (b, mi) => clear(b, mi.reg(0))],
  ...FROM_INTEGER.map((opcode, n): PseudoExpansions[number] => [
    opcode,
    (b, mi) => {
      clear(b, mi.reg(0));
      b.insert(op(`${CONVERSIONS[n]}_xr`), [mi.reg(0), mi.reg(0), mi.reg(1)]);
    },
  ]),
];
