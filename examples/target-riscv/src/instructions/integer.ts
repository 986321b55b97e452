// The base integer instructions and the M extension.
import { G, IntPredicate, type Opcode, s32, s64 } from '@gisel/core';
import { P, type RowPattern, computes, orZero } from '@gisel/core/target';
import { ZERO } from '../registers.js';
import { define, loads, stores } from './operands.js';

const withRegister = (mnemonic: string, pattern: RowPattern): Opcode =>
  define(`${mnemonic} {rd}, {rs1}, {rs2}`, pattern);
const withImmediate = (mnemonic: string, pattern: RowPattern): Opcode =>
  define(`${mnemonic} {rd}, {rs1}, {imm}`, pattern);

/** Defines the form for 32 bits too, and returns that for 64. */
function inBothWidths(mnemonic: string, opcode: Opcode): Opcode {
  withRegister(`${mnemonic}w`, computes(opcode, { type: s32 }));
  return withRegister(mnemonic, computes(opcode, { type: s64 }));
}

/** Returns the form that shifts 64 bits by a constant. */
function shift(mnemonic: string, opcode: Opcode): Opcode {
  inBothWidths(mnemonic, opcode);
  define(`${mnemonic}iw {rd}, {rs1}, {shamtw}`, computes(opcode, { type: s32 }));
  return define(`${mnemonic}i {rd}, {rs1}, {shamt}`, computes(opcode, { type: s64 }));
}

// Of two patterns that are as large the earlier wins, so the forms for 32 bits come first.
withRegister('addw', computes(G.ADD, { type: s32 }));
export const ADDIW = withImmediate('addiw', computes(G.ADD, { type: s32 }));
export const ADD = withRegister('add', computes([G.ADD, G.PTR_ADD]));
export const ADDI = withImmediate('addi', computes([G.ADD, G.PTR_ADD]));
export const SUB = inBothWidths('sub', G.SUB);
define('negw {rd}, {rs1}', (o) => P.neg(o.rs1, { type: s32 }));
define('neg {rd}, {rs1}', (o) => P.neg(o.rs1));

export const AND = withRegister('and', computes(G.AND));
export const ANDI = withImmediate('andi', computes(G.AND));
withRegister('or', computes(G.OR));
withImmediate('ori', computes(G.OR));
withRegister('xor', computes(G.XOR));
withImmediate('xori', computes(G.XOR));
export const SLLI = shift('sll', G.SHL);
export const SRLI = shift('srl', G.LSHR);
shift('sra', G.ASHR);

withRegister('slt', (o) => P.icmp(IntPredicate.slt, orZero(o.rs1, ZERO), o.rs2));
withImmediate('slti', (o) => P.icmp(IntPredicate.slt, o.rs1, o.imm));
withRegister('sltu', (o) => P.icmp(IntPredicate.ult, orZero(o.rs1, ZERO), o.rs2));
withImmediate('sltiu', (o) => P.icmp(IntPredicate.ult, o.rs1, o.imm));

inBothWidths('mul', G.MUL);
withRegister('mulh', computes(G.SMULH, { type: s64 }));
withRegister('mulhu', computes(G.UMULH, { type: s64 }));
inBothWidths('div', G.SDIV);
inBothWidths('divu', G.UDIV);
inBothWidths('rem', G.SREM);
inBothWidths('remu', G.UREM);

const load = (mnemonic: string, bits: number, ...opcodes: Opcode[]): Opcode =>
  define(`${mnemonic} {rd}, {imm}({rs1})`, loads(bits, ...opcodes), { traits: ['load'] });

const store = (mnemonic: string, bits: number): Opcode =>
  define(`${mnemonic} {value}, {offset}({rs1})`, stores(bits), { traits: ['store'] });

load('lb', 8, G.SEXTLOAD);
load('lbu', 8, G.LOAD, G.ZEXTLOAD);
load('lh', 16, G.SEXTLOAD);
load('lhu', 16, G.LOAD, G.ZEXTLOAD);
load('lw', 32, G.LOAD, G.SEXTLOAD);
load('lwu', 32, G.ZEXTLOAD);
export const LD = load('ld', 64, G.LOAD);
store('sb', 8);
store('sh', 16);
store('sw', 32);
export const SD = store('sd', 64);

define('lui {rd}, {upper}');
export const MV = define('mv {rd}, {rs1}');
/** It takes up to eight instructions. */
export const LI = define('li {rd}, {constant}', (o) => P.op(G.CONSTANT, [P.int(o.constant.name)]));
