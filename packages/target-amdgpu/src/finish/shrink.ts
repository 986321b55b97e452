// Chooses the shortest encoding that each instruction's registers and constants allow. Requires physical registers.
import { Builder, type Instr, NO_REG, type Opcode, type Pass, type Reg } from '@gisel/core';
import { fitsSigned, fitsUnsigned } from '@gisel/core/target';
import { isVgprWord, wordsOf } from '../frame/words.js';
import { Gen, type Gpu, gpuOf } from '../gpu.js';
import { Op, formOf, isAvailable, opcodeNamed } from '../instructions/index.js';
import { commuted, isLiteral, operandsOf } from '../operand-legality.js';
import { R } from '../registers.js';
import { isPlain, reencode, shortForm } from './short-forms.js';

const isVgpr = (mi: Instr, i: number): boolean => mi.isReg(i) && isVgprWord(wordsOf(mi.reg(i))[0]);

/** A multiply-add whose result is its addend has a short form too. */
function accumulatingForm(mi: Instr, gpu: Gpu): Opcode | undefined {
  const tied = mi.opcode === Op.V_MAD_F32_e64 ? Op.V_MAC_F32_e32 : mi.opcode === Op.V_FMA_F32_e64 && Op.V_FMAC_F32_e32;
  return tied && isAvailable(tied, gpu) && mi.reg(0) === mi.reg(mi.opcode.operandIndex('src2')) ? tied : undefined;
}

function shrinkVector(b: Builder, mi: Instr, gpu: Gpu): void {
  let short = shortForm(mi.opcode, gpu) ?? accumulatingForm(mi, gpu);
  if (!short || !isPlain(mi)) return;
  const specs = operandsOf(mi.opcode);
  const kept: number[] = [];
  for (let i = 0; i < specs.length; i++) {
    if (specs[i].value === 'mask') {
      if (mi.reg(i) !== gpu.vcc) return;
    } else if (specs[i].kind !== 'imm') kept.push(i);
  }
  const second = short.numDefs + 1;
  if (second < kept.length && !isVgpr(mi, kept[second])) {
    short = isVgpr(mi, kept[second - 1]) ? commuted(short, gpu) : undefined;
    [kept[second - 1], kept[second]] = [kept[second], kept[second - 1]];
  }
  if (short) reencode(b, mi, short, kept);
}

/** The value of source `i` if it is a literal, and else one that fits nowhere. */
const literalAt = (mi: Instr, i: number, gpu: Gpu): number =>
  mi.isImm(i) && isLiteral(mi, i, gpu) ? Number(BigInt.asIntN(32, mi.bigImm(i))) : Infinity;

/** The SOPK forms have room for a constant of 16 bits. */
function shrinkScalar(b: Builder, mi: Instr, gpu: Gpu): void {
  const { opcode } = mi;
  if (opcode === Op.S_MOV_B32) {
    const value = literalAt(mi, 1, gpu);
    if (fitsSigned(value, 16)) reencode(b, mi, Op.S_MOVK_I32, [0, BigInt(value)]);
  } else if (opcode === Op.S_ADD_I32) {
    const own = mi.reg(1) === mi.reg(0) ? 1 : 2;
    const value = mi.reg(own) === mi.reg(0) ? literalAt(mi, 3 - own, gpu) : Infinity;
    if (fitsSigned(value, 16)) reencode(b, mi, Op.S_ADDK_I32, [0, own, BigInt(value)]);
  }
}

function shrinkComparison(b: Builder, mi: Instr, gpu: Gpu): void {
  const parts = /^S_CMP_(..)_([IU])32$/.exec(mi.opcode.name);
  if (!parts || !mi.isReg(0) || !isAvailable(Op.S_CMPK_EQ_I32, gpu)) return;
  const value = literalAt(mi, 1, gpu);
  const [, condition, type] = parts;
  const fitting = condition === 'EQ' || condition === 'LG' ? (value < 0 ? 'I' : 'U') : type;
  if (!(fitting === 'I' ? fitsSigned : fitsUnsigned)(value, 16)) return;
  reencode(b, mi, opcodeNamed(`S_CMPK_${condition}_${fitting}32`), [0, BigInt(value)]);
}

/** llc reads an implicit VCC only under its whole name, and the field of S_SETREG only as a signed number. */
function canonicalizeOperands(mi: Instr): void {
  const { opcode } = mi;
  if (opcode === Op.S_SETREG_B32 || opcode === Op.S_SETREG_IMM32_B32) mi.setImm(1, (mi.imm(1) << 16) >> 16);
  if (!opcode.reads.includes(R.vcc) && !opcode.writes.includes(R.vcc)) return;
  for (let i = opcode.operands.length; i < mi.numOperands; i++) if (mi.reg(i) === R.vcc_lo) mi.setReg(i, R.vcc);
}

/** GFX12 has no constant for a buffer's uniform offset. Of those, selection and folding leave only 0. */
function nullForZero(mi: Instr): void {
  const i = mi.opcode.operandIndex('soffset');
  if (i >= 0 && mi.isImm(i) && mi.imm(i) === 0) mi.setReg(i, R.sgpr_null);
}

export const shrink: Pass = {
  name: 'amdgpu-shrink',
  run(fn) {
    const gpu = gpuOf(fn.subtarget);
    const b = new Builder(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        const encoding = formOf(mi.opcode)?.encoding;
        canonicalizeOperands(mi);
        if (encoding === 'vop3') shrinkVector(b, mi, gpu);
        else if (encoding === 'sop1' || encoding === 'sop2') shrinkScalar(b, mi, gpu);
        else if (encoding === 'sopc') shrinkComparison(b, mi, gpu);
        else if (gpu.gen >= Gen.GFX12) nullForZero(mi);
      }
    }
  },
};

/** A lane mask in VCC lets the instruction that writes it, and those that read it, be short. */
export function preferredRegister(mi: Instr, i: number): Reg {
  return operandsOf(mi.opcode).at(i)?.value === 'mask' ? gpuOf(mi.fn.subtarget).vcc : NO_REG;
}
