import { G, IntPredicate, type Predicate } from '@gisel/core';
import { type Field, type MachineOperandSpec, type McInst, P, type RowPattern } from '@gisel/core/target';
import { AC0, HI0, LO0, ZERO, acc64, gpr32, hwregs } from '../registers.js';
import { beforeR6, isR2, isR6 } from '../subtarget.js';
import {
  type Extra,
  type MipsRow,
  SPECIAL,
  SPECIAL2,
  SPECIAL3,
  def,
  iWord,
  instructions,
  load,
  loads,
  previous,
  rWord,
  signed,
  store,
  stores,
  unsigned,
  use,
} from './formats.js';

const commutative: Extra = { traits: ['commutative'] };

const threeRegisters = (mnemonic: string, funct: number, extra?: Extra, major = SPECIAL, minor = 0): MipsRow => ({
  operands: [def('rd'), use('rs'), use('rt')],
  syntax: `${mnemonic} {rd}, {rs}, {rt}`,
  encoding: rWord(major, 'rs', 'rt', 'rd', minor, funct),
  ...extra,
});

const withImmediate = (mnemonic: string, major: number, immediate: MachineOperandSpec, extra?: Extra): MipsRow => ({
  operands: [def('rt'), use('rs'), immediate],
  syntax: `${mnemonic} {rt}, {rs}, {imm}`,
  encoding: iWord(major, 'rs', 'rt', 'imm'),
  ...extra,
});

const shiftBy = (mnemonic: string, funct: number, rotate: 0 | 1, extra?: Extra): MipsRow => ({
  operands: [def('rd'), use('rt'), unsigned('amount', 5)],
  syntax: `${mnemonic} {rd}, {rt}, {amount}`,
  encoding: rWord(SPECIAL, rotate, 'rt', 'rd', 'amount', funct),
  ...extra,
});

const shiftByRegister = (mnemonic: string, funct: number, rotate: 0 | 1, extra?: Extra): MipsRow => ({
  operands: [def('rd'), use('rt'), use('rs')],
  syntax: `${mnemonic} {rd}, {rt}, {rs}`,
  encoding: rWord(SPECIAL, 'rs', 'rt', 'rd', rotate, funct),
  ...extra,
});

const unary = (mnemonic: string, encoding: Field[], extra?: Extra): MipsRow => ({
  operands: [def('rd'), use('rs')],
  syntax: `${mnemonic} {rd}, {rs}`,
  encoding,
  ...extra,
});

const byteShuffle = (mnemonic: string, minor: number): MipsRow =>
  unary(mnemonic, rWord(SPECIAL3, 0, 'rs', 'rd', minor, 0x20), { requires: isR2 });

const conditionalMove = (mnemonic: string, funct: number, extra?: Extra): MipsRow =>
  threeRegisters(mnemonic, funct, {
    operands: [def('rd'), use('rs'), use('rt'), previous('rd')],
    requires: beforeR6,
    ...extra,
  });

/** Leaves its two results in hi and lo. */
const intoAccumulator = (syntax: string, funct: number): MipsRow => ({
  operands: [def('ac', acc64), use('rs'), use('rt')],
  syntax: `${syntax} {rs}, {rt}`,
  encoding: rWord(SPECIAL, 'rs', 'rt', 0, 0, funct),
  requires: beforeR6,
});

const ontoAccumulator = (mnemonic: string, funct: number): MipsRow => ({
  ...intoAccumulator(mnemonic, funct),
  operands: [def('ac', acc64), use('rs'), use('rt'), previous('ac', acc64)],
  encoding: rWord(SPECIAL2, 'rs', 'rt', 0, 0, funct),
});

const fromAccumulator = (mnemonic: string, funct: number): MipsRow => ({
  operands: [def('rd')],
  reads: [AC0],
  syntax: `${mnemonic} {rd}`,
  encoding: rWord(SPECIAL, 0, 0, 'rd', 0, funct),
  requires: beforeR6,
});

const toAccumulator = (mnemonic: string, funct: number, half: number): MipsRow => ({
  operands: [use('rs')],
  writes: [half],
  syntax: `${mnemonic} {rs}`,
  encoding: rWord(SPECIAL, 'rs', 0, 0, 0, funct),
  requires: beforeR6,
});

const r6 = (mnemonic: string, funct: number, minor: number, extra?: Extra): MipsRow =>
  threeRegisters(mnemonic, funct, { requires: isR6, ...extra }, SPECIAL, minor);

const simm16 = signed('imm', 16);
const uimm16 = unsigned('imm', 16);
const bitField = [
  def('rt'),
  use('rs'),
  unsigned('position', 5),
  { name: 'size', kind: 'imm', range: { min: 1, max: 32 } } as const,
];

function fieldEnd(inst: McInst): number {
  const end = inst.imm(2) + inst.imm(3);
  if (end > 32) throw inst.error('this bit field goes past bit 31');
  return end;
}

const partialLoad: Extra = {
  operands: [def('rt'), use('base'), signed('offset', 16), previous('rt')],
  requires: beforeR6,
};

/** Stores `value`, and puts in its register whether that worked. */
const storeConditional = (offsetBits: number): Extra => ({
  operands: [def('rt'), previous('rt'), use('base'), signed('offset', offsetBits)],
  traits: ['store', 'side-effects'],
});
// prettier-ignore
const linkedR6 = (funct: number): Field[] => [[6, SPECIAL3], [5, 'base'], [5, 'rt'], [9, 'offset'], [7, funct]];
const move = [{ when: { rt: ZERO }, syntax: 'move {rd}, {rs}' }];

const leadingZeros: RowPattern = (o) => P.op(G.CTLZ, [o.rs]);
const leadingOnes: RowPattern = (o) => P.op(G.CTLZ, [P.not(o.rs)]);

function lessThan(less: Predicate): RowPattern {
  return (o) => [P.icmp(less, o.rs, o.rt), P.icmp(less.swapped, o.rt, o.rs)];
}

/** A whole ll/sc loop, which writes its result, and an implicit scratch register, while it still needs its sources. */
const atomicLoop = (...sources: string[]): MipsRow => ({
  operands: [{ ...def('old'), earlyClobber: true }, ...['address', ...sources].map((name) => use(name))],
  traits: ['load', 'store', 'side-effects'],
});

export const integer = instructions.add({
  ADDu: threeRegisters('addu', 0x21, { ...commutative, pattern: (o) => P.add(o.rs, o.rt) }),
  SUBu: threeRegisters('subu', 0x23, {
    aliases: [{ when: { rs: ZERO }, syntax: 'negu {rd}, {rt}' }],
    pattern: (o) => P.sub(o.rs, o.rt),
  }),
  AND: threeRegisters('and', 0x24, { ...commutative, pattern: (o) => P.and(o.rs, o.rt) }),
  OR: threeRegisters('or', 0x25, { ...commutative, aliases: move, pattern: (o) => P.or(o.rs, o.rt) }),
  XOR: threeRegisters('xor', 0x26, { ...commutative, pattern: (o) => P.xor(o.rs, o.rt) }),
  NOR: threeRegisters('nor', 0x27, {
    ...commutative,
    aliases: [{ when: { rt: ZERO }, syntax: 'not {rd}, {rs}' }],
    pattern: (o) => P.not(P.or(o.rs, o.rt)),
  }),
  SLT: threeRegisters('slt', 0x2a, { pattern: lessThan(IntPredicate.slt) }),
  SLTu: threeRegisters('sltu', 0x2b, { pattern: lessThan(IntPredicate.ult) }),

  ADDiu: withImmediate('addiu', 0x09, { ...simm16, wraps: true }, { pattern: (o) => P.add(o.rs, o.imm) }),
  LEA_ADDiu: withImmediate('addiu', 0x09, simm16),
  SLTi: withImmediate('slti', 0x0a, simm16),
  SLTiu: withImmediate('sltiu', 0x0b, simm16),
  ANDi: withImmediate('andi', 0x0c, uimm16, { pattern: (o) => P.and(o.rs, o.imm) }),
  ORi: withImmediate('ori', 0x0d, uimm16, { pattern: (o) => P.or(o.rs, o.imm) }),
  XORi: withImmediate('xori', 0x0e, uimm16, { pattern: (o) => P.xor(o.rs, o.imm) }),
  LUi: { operands: [def('rt'), uimm16], syntax: 'lui {rt}, {imm}', encoding: iWord(0x0f, 0, 'rt', 'imm') },

  SLL: shiftBy('sll', 0x00, 0, {
    aliases: [{ when: { rd: ZERO, rt: ZERO, amount: 0 }, syntax: 'nop' }],
    pattern: (o) => P.shl(o.rt, o.amount),
  }),
  SRL: shiftBy('srl', 0x02, 0, { pattern: (o) => P.lshr(o.rt, o.amount) }),
  SRA: shiftBy('sra', 0x03, 0, { pattern: (o) => P.ashr(o.rt, o.amount) }),
  ROTR: shiftBy('rotr', 0x02, 1, { requires: isR2, pattern: (o) => P.op(G.ROTR, [o.rt, o.amount]) }),
  SLLV: shiftByRegister('sllv', 0x04, 0, { pattern: (o) => P.shl(o.rt, o.rs) }),
  SRLV: shiftByRegister('srlv', 0x06, 0, { pattern: (o) => P.lshr(o.rt, o.rs) }),
  SRAV: shiftByRegister('srav', 0x07, 0, { pattern: (o) => P.ashr(o.rt, o.rs) }),
  ROTRV: shiftByRegister('rotrv', 0x06, 1, { requires: isR2, pattern: (o) => P.op(G.ROTR, [o.rt, o.rs]) }),

  CLZ: unary('clz', rWord(SPECIAL2, 'rs', 'rd', 'rd', 0, 0x20), { requires: beforeR6, pattern: leadingZeros }),
  CLO: unary('clo', rWord(SPECIAL2, 'rs', 'rd', 'rd', 0, 0x21), { requires: beforeR6, pattern: leadingOnes }),
  CLZ_R6: unary('clz', rWord(SPECIAL, 'rs', 0, 'rd', 1, 0x10), { requires: isR6, pattern: leadingZeros }),
  CLO_R6: unary('clo', rWord(SPECIAL, 'rs', 0, 'rd', 1, 0x11), { requires: isR6, pattern: leadingOnes }),
  WSBH: byteShuffle('wsbh', 0x02),
  SEB: byteShuffle('seb', 0x10),
  SEH: byteShuffle('seh', 0x18),
  EXT: {
    operands: bitField,
    syntax: 'ext {rt}, {rs}, {position}, {size}',
    encoding: rWord(SPECIAL3, 'rs', 'rt', (inst) => fieldEnd(inst) - inst.imm(2) - 1, 'position', 0x00),
    requires: isR2,
  },
  INS: {
    operands: [...bitField, previous('rt')],
    syntax: 'ins {rt}, {rs}, {position}, {size}',
    encoding: rWord(SPECIAL3, 'rs', 'rt', (inst) => fieldEnd(inst) - 1, 'position', 0x04),
    requires: isR2,
  },

  MOVZ_I_I: conditionalMove('movz', 0x0a),
  MOVN_I_I: conditionalMove('movn', 0x0b, { pattern: (o) => P.select(o.rt, o.rs, o.previous) }),
  SELEQZ: r6('seleqz', 0x35, 0),
  SELNEZ: r6('selnez', 0x37, 0),

  MUL: threeRegisters('mul', 0x02, { ...commutative, writes: [HI0, LO0], requires: beforeR6 }, SPECIAL2),
  PseudoMULT: intoAccumulator('mult', 0x18),
  PseudoMULTu: intoAccumulator('multu', 0x19),
  PseudoMADD: ontoAccumulator('madd', 0x00),
  PseudoMADDU: ontoAccumulator('maddu', 0x01),
  PseudoMSUB: ontoAccumulator('msub', 0x04),
  PseudoMSUBU: ontoAccumulator('msubu', 0x05),
  // With no destination, assemblers would take these two for macros.
  PseudoSDIV: intoAccumulator('div $zero,', 0x1a),
  PseudoUDIV: intoAccumulator('divu $zero,', 0x1b),
  PseudoMFHI: { operands: [def('rd'), use('ac', acc64)], requires: beforeR6 },
  PseudoMFLO: { operands: [def('rd'), use('ac', acc64)], requires: beforeR6 },
  PseudoMTLOHI: { operands: [def('ac', acc64), use('low'), use('high')], requires: beforeR6 },
  LOAD_ACC64: { operands: [def('ac', acc64), use('base'), simm16], traits: ['load'], requires: beforeR6 },
  STORE_ACC64: { operands: [use('ac', acc64), use('base'), simm16], traits: ['store'], requires: beforeR6 },
  MFHI: fromAccumulator('mfhi', 0x10),
  MFLO: fromAccumulator('mflo', 0x12),
  MTHI: toAccumulator('mthi', 0x11, HI0),
  MTLO: toAccumulator('mtlo', 0x13, LO0),
  MUL_R6: r6('mul', 0x18, 2, { ...commutative, pattern: (o) => P.mul(o.rs, o.rt) }),
  MUH: r6('muh', 0x18, 3, { ...commutative, pattern: (o) => P.op(G.SMULH, [o.rs, o.rt]) }),
  MUHU: r6('muhu', 0x19, 3, { ...commutative, pattern: (o) => P.op(G.UMULH, [o.rs, o.rt]) }),
  DIV: r6('div', 0x1a, 2, { pattern: (o) => P.op(G.SDIV, [o.rs, o.rt]) }),
  MOD: r6('mod', 0x1a, 3, { pattern: (o) => P.op(G.SREM, [o.rs, o.rt]) }),
  DIVU: r6('divu', 0x1b, 2, { pattern: (o) => P.op(G.UDIV, [o.rs, o.rt]) }),
  MODU: r6('modu', 0x1b, 3, { pattern: (o) => P.op(G.UREM, [o.rs, o.rt]) }),

  LB: load('lb', 0x20, gpr32, { pattern: loads(8, G.SEXTLOAD) }),
  LH: load('lh', 0x21, gpr32, { pattern: loads(16, G.SEXTLOAD) }),
  LW: load('lw', 0x23, gpr32, { pattern: loads(32, G.LOAD) }),
  LBu: load('lbu', 0x24, gpr32, { pattern: loads(8, G.LOAD, G.ZEXTLOAD) }),
  LHu: load('lhu', 0x25, gpr32, { pattern: loads(16, G.LOAD, G.ZEXTLOAD) }),
  LWL: load('lwl', 0x22, gpr32, partialLoad),
  LWR: load('lwr', 0x26, gpr32, partialLoad),
  SB: store('sb', 0x28, gpr32, { pattern: stores(8) }),
  SH: store('sh', 0x29, gpr32, { pattern: stores(16) }),
  SW: store('sw', 0x2b, gpr32, { pattern: stores(32) }),
  SWL: store('swl', 0x2a, gpr32, { requires: beforeR6 }),
  SWR: store('swr', 0x2e, gpr32, { requires: beforeR6 }),

  LL: load('ll', 0x30, gpr32, { traits: ['load', 'side-effects'], requires: beforeR6 }),
  SC: store('sc', 0x38, gpr32, { ...storeConditional(16), requires: beforeR6 }),
  LL_R6: {
    operands: [def('rt'), use('base'), signed('offset', 9)],
    traits: ['load', 'side-effects'],
    syntax: 'll {rt}, {offset}({base})',
    encoding: linkedR6(0x36),
    requires: isR6,
  },
  SC_R6: store('sc', SPECIAL3, gpr32, { ...storeConditional(9), encoding: linkedR6(0x26), requires: isR6 }),
  ATOMIC_SWAP_I32_POSTRA: atomicLoop('operand'),
  ATOMIC_LOAD_ADD_I32_POSTRA: atomicLoop('operand'),
  ATOMIC_LOAD_SUB_I32_POSTRA: atomicLoop('operand'),
  ATOMIC_LOAD_AND_I32_POSTRA: atomicLoop('operand'),
  ATOMIC_LOAD_NAND_I32_POSTRA: atomicLoop('operand'),
  ATOMIC_LOAD_OR_I32_POSTRA: atomicLoop('operand'),
  ATOMIC_LOAD_XOR_I32_POSTRA: atomicLoop('operand'),
  ATOMIC_CMP_SWAP_I32_POSTRA: atomicLoop('expected', 'operand'),
  SYNC: {
    operands: [unsigned('kind', 5)],
    traits: ['side-effects'],
    syntax: 'sync {kind}',
    aliases: [{ when: { kind: 0 }, syntax: 'sync' }],
    encoding: rWord(SPECIAL, 0, 0, 0, 'kind', 0x0f),
  },
  /** Linux emulates it on processors before r2. */
  RDHWR: {
    operands: [def('rt'), use('rd', hwregs), unsigned('select', 3)],
    syntax: '.set push\n.set mips32r2\nrdhwr {rt}, {rd}\n.set pop',
    encoding: rWord(SPECIAL3, 0, 'rt', 'rd', 0, 0x3b),
  },
});
