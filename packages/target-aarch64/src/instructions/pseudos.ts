// What stays one instruction until registers are allocated, so that it can be hoisted, shared and rematerialized.
import type { Builder, Instr, Opcode, Reg } from '@gisel/core';
import {
  type OperandShape,
  type PseudoExpansions,
  type RegClass,
  type Trait,
  immediate,
  result,
} from '@gisel/core/target';
import { Flag } from '../operand-flags.js';
import { IP0, fpr128, fpr64, gpr32, gpr64, registers } from '../registers.js';
import { movePlan } from './immediates.js';
import { instructions, op, sized } from './index.js';

const pseudo = (name: string, regClass: RegClass, source: OperandShape, ...traits: Trait[]): Opcode =>
  instructions.addRow(name, {
    traits,
    operands: [
      { name: 'Rd', ...result(regClass) },
      { name: 'value', ...source },
    ],
  });

/** Any constant. The range only tells `-O0` that it need not try each. */
const CONSTANTS = [gpr32, gpr64].map((regClass) =>
  pseudo(`CONSTANT${regClass.bits}`, regClass, immediate(-(2 ** 31), 2 ** 31 - 1)),
);
export const constantOpcode = (bits: number): Opcode => CONSTANTS[bits >> 6];

/** Of a symbol within 4 GiB. */
export const ADDRESS = pseudo('ADDRESS', gpr64, immediate());
/** Of any symbol, from the global offset table. */
export const GOT_ADDRESS = pseudo('GOT_ADDRESS', gpr64, immediate());

/** An entry of the constant pool, in a D and in a Q register. */
export const LOAD_CONSTANT = [fpr64, fpr128].map((regClass) =>
  pseudo(`LOAD_CONSTANT${regClass.bits}`, regClass, immediate(), 'load'),
);

const [MOV, MOVK] = [sized('MOV?i'), sized('MOVK?')];

export function moveConstant(b: Builder, reg: Reg, value: bigint): void {
  const { bits } = registers.info(reg);
  const [start, patches] = movePlan(value, bits);
  b.insert(MOV(bits), [reg, start]);
  for (const [halfword, shift] of patches) b.insert(MOVK(bits), [reg, reg, halfword, shift]);
}

function pageAndOffset(b: Builder, mi: Instr, second: string, pageFlag: string | undefined, offsetFlag: string): void {
  const [reg, ref] = [mi.reg(0), mi.object(1, 'symbol')];
  b.insert(op('ADRP'), [reg, ref.withFlag(pageFlag)]);
  b.insert(op(second), [reg, reg, ref.withFlag(offsetFlag)]);
}

function loadConstant(b: Builder, mi: Instr): void {
  const ref = mi.object(1, 'symbol');
  b.insert(op('ADRP'), [IP0, ref]);
  b.insert(op(`LDR${mi.mem.bits === 64 ? 'D' : 'Q'}ui`), [mi.reg(0), IP0, ref.withFlag(Flag.low)]).setMemory(mi.mem);
}

export const expansions: PseudoExpansions = [
  ...CONSTANTS.map((opcode) => [opcode, (b: Builder, mi: Instr) => moveConstant(b, mi.reg(0), mi.bigImm(1))] as const),
  ...LOAD_CONSTANT.map((opcode) => [opcode, loadConstant] as const),
  [ADDRESS, (b, mi) => pageAndOffset(b, mi, 'ADDXri', undefined, Flag.low)],
  [GOT_ADDRESS, (b, mi) => pageAndOffset(b, mi, 'LDRXui', Flag.gotPage, Flag.gotLow)],
];
