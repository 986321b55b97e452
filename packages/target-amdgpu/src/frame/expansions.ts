// The pseudo-instructions that last until the frame is built, and what they stand for.
import { type Builder, type Instr, type Opcode, type Operand, type Reg, RegFlag, SymbolRef } from '@gisel/core';
import { type PseudoExpansion, type PseudoExpansions, lazy } from '@gisel/core/target';
import { gpuOf } from '../gpu.js';
import { isInlineConstant } from '../inline-constants.js';
import { Op, opcodeNamed } from '../instructions/index.js';
import { PSEUDOS } from '../instructions/pseudos.js';
import { RETURN_ADDRESS, numberedSubRegs, registers } from '../registers.js';
import { budgetOf } from './budget.js';
import { copy, copyWord } from './copies.js';
import { addToProgramCounter, readProgramCounter } from './program-counter.js';
import { isAgprWord, wordsOf } from './words.js';

/** Which operands S_SET_GPR_IDX_ON makes relative. */
const INDEXES_SOURCE = 1;
const INDEXES_RESULT = 8;

function moveHalves(b: Builder, move: Opcode, to: Reg, value: bigint): void {
  wordsOf(to).forEach((half, i) => b.insert(move, [half, BigInt.asIntN(32, value >> BigInt(32 * i))]));
}

/** A literal is zero-extended by some processors and sign-extended by others, so only those that agree are used. */
const moveScalarPair: PseudoExpansion = (b, mi) => {
  const value = BigInt.asIntN(64, mi.bigImm(1));
  const isShort = isInlineConstant(value, 'i64', gpuOf(b.fn.subtarget)) || (value >= 0n && value < 1n << 31n);
  if (isShort) b.insert(Op.S_MOV_B64, [mi.reg(0), value]);
  else moveHalves(b, Op.S_MOV_B32, mi.reg(0), value);
};

const copySource: PseudoExpansion = (b, mi) => {
  if (mi.reg(0) !== mi.reg(1)) copy(b, mi.reg(0), mi.reg(1));
};

const moveVectorPair: PseudoExpansion = (b, mi) => {
  if (mi.isReg(1)) copySource(b, mi);
  else moveHalves(b, Op.V_MOV_B32_e32, mi.reg(0), mi.bigImm(1));
};

const moveEitherVector: PseudoExpansion = (b, mi) => {
  const first = isAgprWord(mi.reg(0)) ? budgetOf(b.fn).spareVgpr : mi.reg(0);
  b.insert(Op.V_MOV_B32_e32, [first, mi.operand(1)]);
  if (first !== mi.reg(0)) copyWord(b, mi.reg(0), first);
};

const addressFromPc: PseudoExpansion = (b, mi) => {
  addToProgramCounter(b, mi.reg(0), (index, bytes) => {
    const reference = mi.objectIf(1 + index, 'symbol');
    return reference ? new SymbolRef(reference.symbol, reference.offset + bytes, reference.flag) : mi.bigImm(1 + index);
  });
};

/** The part of operand 1 that an index of 0 stands for. */
function firstElement(mi: Instr): Reg {
  const part = numberedSubRegs().at(mi.imm(mi.numExplicit - 1));
  return part && part.bits < registers.info(mi.reg(1)).bits ? registers.subRegister(mi.reg(1), part) : mi.reg(1);
}

/** The instruction names one element, and may write any. */
function writeElement(b: Builder, mi: Instr, move: Opcode): void {
  const vector = mi.reg(0);
  const write = b
    .insert(move, [firstElement(mi), mi.operand(2)])
    .addReg(vector, RegFlag.Implicit | RegFlag.Def)
    .addReg(vector, RegFlag.Implicit);
  write.tie(write.numOperands - 2, write.numOperands - 1);
}

const relativeWrite =
  (move: string): PseudoExpansion =>
  (b, mi) => {
    writeElement(b, mi, opcodeNamed(move));
  };

const INDEXED: Readonly<Record<string, PseudoExpansion>> = {
  S_INDIRECT_REG_WRITE_MOVREL_B32: relativeWrite('S_MOVRELD_B32'),
  S_INDIRECT_REG_WRITE_MOVREL_B64: relativeWrite('S_MOVRELD_B64'),
  V_INDIRECT_REG_WRITE_MOVREL_B32: relativeWrite('V_MOVRELD_B32_e32'),
  V_INDIRECT_REG_WRITE_GPR_IDX_B32(b, mi) {
    b.insert(Op.S_SET_GPR_IDX_ON, [mi.operand(3), INDEXES_RESULT]);
    writeElement(b, mi, Op.V_MOV_B32_e32);
    b.insert(Op.S_SET_GPR_IDX_OFF, []);
  },
  V_INDIRECT_REG_READ_GPR_IDX_B32(b, mi) {
    b.insert(Op.S_SET_GPR_IDX_ON, [mi.operand(2), INDEXES_SOURCE]);
    b.insert(Op.V_MOV_B32_e32, [mi.reg(0), firstElement(mi)]).addReg(mi.reg(1), RegFlag.Implicit);
    b.insert(Op.S_SET_GPR_IDX_OFF, []);
  },
};

/** Keeps the registers that a call or a return reads and writes. */
function transferControl(b: Builder, mi: Instr, opcode: Opcode, operands: Operand[]): void {
  const real = b.insert(opcode, operands, mi.flags);
  for (let i = mi.numExplicit; i < mi.numOperands; i++) real.addOperandOf(mi, i);
}

const call: PseudoExpansion = (b, mi) => {
  transferControl(b, mi, Op.S_SWAPPC_B64, mi.regs(0, 2));
};

const tailCall: PseudoExpansion = (b, mi) => {
  transferControl(b, mi, Op.S_SETPC_B64_return, [mi.reg(0)]);
};

const chainCall: PseudoExpansion = (b, mi) => {
  b.insert(Op.S_MOV_B32, [gpuOf(b.fn.subtarget).exec, mi.operand(3)]);
  tailCall(b, mi);
};

const returnToCaller: PseudoExpansion = (b, mi) => {
  transferControl(b, mi, Op.S_SETPC_B64_return, [RETURN_ADDRESS]);
  mi.prev?.setRegFlag(0, RegFlag.Undef);
};

const refuse: PseudoExpansion = (b, mi) => {
  throw b.fn.error(mi, 'strict whole-quad mode is not supported');
};

const onlyInPixelShaders: PseudoExpansion = (b, mi) => {
  throw b.fn.error(mi, 'only a pixel shader has helper lanes');
};

export const expansions = lazy((): PseudoExpansions => {
  const table: [Opcode, PseudoExpansion][] = [
    [Op.S_MOV_B64_IMM_PSEUDO, moveScalarPair],
    [Op.V_MOV_B64_PSEUDO, moveVectorPair],
    [Op.AV_MOV_B32_IMM_PSEUDO, moveEitherVector],
    [Op.S_GETPC_B64_pseudo, (b, mi) => readProgramCounter(b, mi.reg(0))],
    [Op.SI_PC_ADD_REL_OFFSET, addressFromPc],
    [Op.WQM, copySource],
    [Op.SOFT_WQM, copySource],

    [Op.STRICT_WQM, refuse],
    [Op.SI_DEMOTE_I1, onlyInPixelShaders],
    [Op.SI_LIVE_MASK, onlyInPixelShaders],
    [Op.SI_CALL, call],
    [Op.SI_TCRETURN, tailCall],
    [Op.SI_CS_CHAIN_TC_W32, chainCall],
    [Op.SI_RETURN, returnToCaller],
  ];
  for (const [base, { format }] of Object.entries(PSEUDOS)) {
    if (base in INDEXED) for (const suffix in format) table.push([opcodeNamed(base + suffix), INDEXED[base]]);
  }
  return table;
});
