// One line for each instruction: its syntax, and a pattern that says what it computes.
/** @import { Opcode } from '@gisel/core' */
import { G, IntPredicate as Is } from '@gisel/core';
import {
  InstructionSet,
  P,
  computes,
  defineBySyntax,
  frameOrBaseAndOffset,
  immediate,
  orZero,
  result,
  source,
  tlsModelOf,
} from '@gisel/core/target';
import { RA, ZERO, gpr } from './registers.js';

export const instructions = new InstructionSet();

/** The operands that a syntax may name. An instruction has them in this order. */
const define = defineBySyntax(instructions, {
  rd: result(gpr),
  value: source(gpr),
  rs1: source(gpr),
  rs2: source(gpr),
  imm: immediate(-2048, 2047),
  shamt: immediate(0, 31),
  constant: immediate(),
  symbol: immediate(),
  target: immediate(),
});

// Arithmetic. Of two patterns that match the larger wins, so a constant that fits becomes an immediate.
export const ADD = define('add {rd}, {rs1}, {rs2}', computes([G.ADD, G.PTR_ADD]));
export const ADDI = define('addi {rd}, {rs1}, {imm}', computes([G.ADD, G.PTR_ADD]));
export const SUB = define('sub {rd}, {rs1}, {rs2}', computes(G.SUB));
define('mul {rd}, {rs1}, {rs2}', computes(G.MUL));
define('mulhu {rd}, {rs1}, {rs2}', computes(G.UMULH));
define('div {rd}, {rs1}, {rs2}', computes(G.SDIV));
define('divu {rd}, {rs1}, {rs2}', computes(G.UDIV));
define('rem {rd}, {rs1}, {rs2}', computes(G.SREM));
define('remu {rd}, {rs1}, {rs2}', computes(G.UREM));

// Bits
export const AND = define('and {rd}, {rs1}, {rs2}', computes(G.AND));
define('andi {rd}, {rs1}, {imm}', computes(G.AND));
define('or {rd}, {rs1}, {rs2}', computes(G.OR));
define('ori {rd}, {rs1}, {imm}', computes(G.OR));
define('xor {rd}, {rs1}, {rs2}', computes(G.XOR));
define('xori {rd}, {rs1}, {imm}', computes(G.XOR));
define('sll {rd}, {rs1}, {rs2}', computes(G.SHL));
define('slli {rd}, {rs1}, {shamt}', computes(G.SHL));
define('srl {rd}, {rs1}, {rs2}', computes(G.LSHR));
define('srli {rd}, {rs1}, {shamt}', computes(G.LSHR));
define('sra {rd}, {rs1}, {rs2}', computes(G.ASHR));
define('srai {rd}, {rs1}, {shamt}', computes(G.ASHR));

// Core derives the other comparisons from "less than".
define('slt {rd}, {rs1}, {rs2}', (o) => P.icmp(Is.slt, orZero(o.rs1, ZERO), o.rs2));
define('sltu {rd}, {rs1}, {rs2}', (o) => P.icmp(Is.ult, orZero(o.rs1, ZERO), o.rs2));
define('sltiu {rd}, {rs1}, {imm}', (o) => P.icmp(Is.ult, o.rs1, o.imm));

// The assembler makes one or two instructions of each of these.
export const MV = define('mv {rd}, {rs1}');
export const LI = define('li {rd}, {constant}', (o) => P.op(G.CONSTANT, [P.int(o.constant.name)]));
define('la {rd}, {symbol}', (o) =>
  [G.GLOBAL_VALUE, G.BLOCK_ADDR, G.CONSTANT_POOL, G.JUMP_TABLE].map((opcode) =>
    // A thread-local variable has no fixed address.
    P.op(opcode, [o.symbol], { test: (mi) => !tlsModelOf(mi.fn, mi.object(1, 'symbol').symbol) }),
  ),
);

/** @type {(mnemonic: string, bits: number, ...opcodes: Opcode[]) => Opcode} */
const load = (mnemonic, bits, ...opcodes) =>
  define(
    `${mnemonic} {rd}, {imm}({rs1})`,
    (o) => opcodes.map((opcode) => P.op(opcode, [frameOrBaseAndOffset(o.rs1, o.imm)], { memory: { bits } })),
    { traits: ['load'] },
  );

/** @type {(mnemonic: string, bits: number) => Opcode} */
const store = (mnemonic, bits) =>
  define(
    `${mnemonic} {value}, {imm}({rs1})`,
    (o) => P.store(orZero(o.value, ZERO), frameOrBaseAndOffset(o.rs1, o.imm), { memory: { bits } }),
    { traits: ['store'] },
  );

load('lb', 8, G.SEXTLOAD);
load('lbu', 8, G.LOAD, G.ZEXTLOAD);
load('lh', 16, G.SEXTLOAD);
load('lhu', 16, G.LOAD, G.ZEXTLOAD);
export const LW = load('lw', 32, G.LOAD);
store('sb', 8);
store('sh', 16);
export const SW = store('sw', 32);
define('fence', () => P.op(G.FENCE), { traits: ['side-effects'] });

// Control flow. The assembler lengthens a conditional branch that does not reach.
export const BNEZ = define('bnez {rs1}, {target}', computes(G.BRCOND), { traits: ['branch'] });
export const BEQZ = define('beqz {rs1}, {target}', undefined, { traits: ['branch'] });
export const J = define('j {target}', computes(G.BR), { traits: ['branch', 'barrier'] });
define('jr {rs1}', computes(G.BRINDIRECT), { traits: ['branch', 'barrier'] });
export const CALL = define('call {symbol}', undefined, { traits: ['call', 'variadic'], writes: [RA] });
export const JALR = define('jalr {rs1}', undefined, { traits: ['call', 'variadic'], writes: [RA] });
export const RET = define('ret', undefined, { traits: ['return'] });
define('unimp', () => P.op(G.TRAP), { traits: ['side-effects'] });
