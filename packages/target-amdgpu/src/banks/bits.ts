// Logic, bit counts and bit fields. The scalar unit does them on 64 bits; the vector unit takes a word at a time.
import { type Builder, G, type Instr, type Opcode, type Reg, s16, s32, s64 } from '@gisel/core';
import { type BankRowsFor, constrainOperands } from '@gisel/core/target';
import { gpuOf } from '../gpu.js';
import { AG } from '../instructions/generic.js';
import { Op } from '../instructions/index.js';
import {
  constantOf,
  hasScalarSource,
  into,
  is64Bit,
  isScalar,
  replaceWithParts,
  sgpr,
  vgpr,
  widenResult,
  widenSource,
  wordOf,
  wordsOf,
} from './common.js';

/** All ones stay all ones, so that a complement is still seen to be one. */
function widenLogic(b: Builder, mi: Instr): void {
  const isComplement = mi.opcode === G.XOR && constantOf(b, mi.reg(2)) === -1;
  widenSource(into(b, sgpr), mi, 1, G.ANYEXT);
  widenSource(b, mi, 2, isComplement ? G.SEXT : G.ANYEXT);
  widenResult(b, mi, 0);
}

function wordByWord(b: Builder, mi: Instr): void {
  const [left, right] = [wordsOf(b, mi.reg(1)), wordsOf(b, mi.reg(2))];
  const word = wordOf(mi.type(0));
  into(b, vgpr);
  replaceWithParts(
    b,
    mi,
    left.map((each, i) => b.binary(mi.opcode, word, each, right[i], mi.flags)),
  );
}

function reverseWords(b: Builder, mi: Instr): void {
  const words = wordsOf(into(b, vgpr), mi.reg(1)).reverse();
  replaceWithParts(
    b,
    mi,
    words.map((word) => b.unary(G.BITREVERSE, s32, word)),
  );
}

function countOnes(b: Builder, mi: Instr): void {
  const [low, high] = wordsOf(into(b, vgpr), mi.reg(1)).map((word) => b.unary(G.CTPOP, s32, word));
  b.replace(mi, G.ADD, [mi.reg(0), high, low]);
}

/** A search of one word gives -1 if it finds nothing, and so loses to any count from the other. */
function findFirstBit(b: Builder, mi: Instr): void {
  const fromTop = mi.opcode === G.CTLZ_ZERO_UNDEF || mi.opcode === AG.FFBH_U32;
  const search = fromTop ? AG.FFBH_U32 : AG.FFBL_B32;
  const words = wordsOf(into(b, vgpr), mi.reg(1));
  const [near, far] = (fromTop ? words.reverse() : words).map((word) => b.unary(search, s32, word));
  // Where 0 has a result, that -1 must stay -1.
  const keepsFailure = gpuOf(b.fn.subtarget).hasIntClamp ? G.UADDSAT : G.OR;
  const beyond = b.binary(mi.opcode === search ? keepsFailure : G.ADD, s32, far, b.constant(s32, 32));
  b.replace(mi, G.UMIN, [mi.reg(0), near, beyond]);
}

/** One source of S_BFE holds both the start, in its lowest 6 bits, and the width, from bit 16 on. */
function scalarField(b: Builder, mi: Instr, isSigned: boolean): void {
  const [value, start, width] = mi.regs(mi.numOperands - 3);
  into(b, sgpr);
  const field = b.or(s32, b.and(s32, start, b.constant(s32, 63)), b.shl(s32, width, b.constant(s32, 16)));
  b.replace(mi, Op[`S_BFE_${isSigned ? 'I' : 'U'}${is64Bit(mi) ? 64 : 32}`], [mi.reg(0), value, field]);
  constrainOperands(b, mi);
}

/** V_BFE reads the width modulo 32, so a whole word is left as it is. */
function lowBits(b: Builder, opcode: Opcode, word: Reg, zero: Reg, width: number, widthReg?: Reg): Reg {
  return width === 32 ? word : b.ternary(opcode, s32, word, zero, widthReg ?? b.constant(s32, width));
}

function fieldOf64Bits(b: Builder, mi: Instr, isSigned: boolean): void {
  const [value, start, width] = mi.regs(mi.numOperands - 3);
  const [extract, shift] = isSigned ? [G.SBFX, G.ASHR] : [G.UBFX, G.LSHR];
  const shifted = into(b, vgpr).binary(shift, s64, value, start);
  const bits = constantOf(b, width);
  if (bits === undefined) {
    // The intrinsics' widths run from 0 to 63, and those of the generic opcodes from 1 to 64. No shift may be by 64.
    const steps = [b.sub(s32, b.constant(s32, mi.intrinsic ? 63 : 64), width)];
    if (mi.intrinsic) steps.push(b.constant(s32, 1));
    const atTop = steps.reduce((field, step) => b.shl(s64, field, step), shifted);
    const lowered = steps.slice(1).reduce((field, step) => b.binary(shift, s64, field, step), atTop);
    b.replace(mi, shift, [mi.reg(0), lowered, steps[0]]);
    return;
  }
  const [low, high] = wordsOf(b, shifted);
  const zero = b.constant(s32, 0);
  if (bits > 32) {
    replaceWithParts(b, mi, [low, lowBits(b, extract, high, zero, bits - 32)]);
    return;
  }
  const field = lowBits(b, extract, low, zero, bits, width);
  replaceWithParts(b, mi, [field, isSigned ? b.ashr(s32, field, b.constant(s32, 31)) : zero]);
}

const SEARCHES = [G.CTLZ_ZERO_UNDEF, G.CTTZ_ZERO_UNDEF, AG.FFBH_U32, AG.FFBL_B32];

export function bitRows(on: BankRowsFor): void {
  on(G.AND, G.OR, G.XOR)
    .map([sgpr], { types: { value: s16 }, if: isScalar, rewrite: widenLogic })
    .map([sgpr], { if: isScalar })
    .map([vgpr, undefined], { if: is64Bit, rewrite: wordByWord })
    .map([vgpr]);

  const from64Bits = { source: s64 };
  on(G.BITREVERSE, G.CTPOP, ...SEARCHES).map([sgpr], { if: hasScalarSource });
  on(G.BITREVERSE).map([vgpr], { if: is64Bit, rewrite: reverseWords });
  on(G.CTPOP).map([vgpr], { types: from64Bits, rewrite: countOnes });
  on(...SEARCHES).map([vgpr], { types: from64Bits, rewrite: findFirstBit });
  on(G.BITREVERSE, G.CTPOP, ...SEARCHES).map([vgpr]);

  for (const isSigned of [true, false]) {
    on(isSigned ? G.SBFX : G.UBFX, `llvm.amdgcn.${isSigned ? 's' : 'u'}bfe`)
      .map([sgpr], { if: isScalar, rewrite: (b, mi) => scalarField(b, mi, isSigned) })
      .map([vgpr], { if: is64Bit, rewrite: (b, mi) => fieldOf64Bits(b, mi, isSigned) })
      .map([vgpr]);
  }
}
