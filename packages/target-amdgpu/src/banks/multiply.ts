// Products of more than 32 bits. Only the vector unit multiplies and adds in one, so scalar factors are multiplied word
// by word, and the sum is formed on the unit where the addend is.
import { type Builder, G, type Instr, IntPredicate, type Reg, s1, s32, s64 } from '@gisel/core';
import type { BankRowsFor, RegBank } from '@gisel/core/target';
import { type Gpu, gpuOf } from '../gpu.js';
import { AG } from '../instructions/generic.js';
import {
  constantOf,
  into,
  is64Bit,
  isScalar,
  isScalarAt,
  replaceWithParts,
  sgpr,
  vcc,
  vgpr,
  wordsOf,
} from './common.js';
import { readFirstLane } from './uniform.js';

function multiplyWords(b: Builder, mi: Instr): void {
  const [[a, aHigh], [c, cHigh]] = [wordsOf(b, mi.reg(1)), wordsOf(b, mi.reg(2))];
  const carried = into(b, vgpr).binary(G.UMULH, s32, a, c);
  const high = b.add(s32, b.add(s32, carried, b.mul(s32, a, cHigh)), b.mul(s32, aHigh, c));
  replaceWithParts(b, mi, [b.mul(s32, a, c), high]);
}

function multiplyLowWords(b: Builder, mi: Instr): void {
  const factors = mi.regs(1).map((factor) => into(b, vgpr).trunc(s32, factor));
  const opcode = mi.opcode === AG.S_MUL_U64_U32 ? AG.MAD_U64_U32 : AG.MAD_I64_I32;
  b.replace(mi, opcode, [mi.reg(0), b.fn.regs.create(s1, vcc), ...factors, b.constant(s64, 0)]);
}

/** A new boolean, as the unit that computes in `bank` writes it. */
const flagFor = (b: Builder, bank: RegBank): Reg =>
  bank === sgpr ? b.fn.regs.create(s32, sgpr) : b.fn.regs.create(s1, vcc);

/** The high word of the product of the scalar factors, and its bank: `wanted`, or else the SGPRs. */
function highProduct(b: Builder, mi: Instr, wanted: RegBank): [Reg, RegBank] {
  const opcode = mi.opcode === AG.MAD_U64_U32 ? G.UMULH : G.SMULH;
  if (gpuOf(b.fn.subtarget).hasScalarMulHi) return [into(b, sgpr).binary(opcode, s32, mi.reg(2), mi.reg(3)), sgpr];
  const high = into(b, vgpr).binary(opcode, s32, b.copy(s32, mi.reg(2)), b.copy(s32, mi.reg(3)));
  if (wanted === vgpr) return [high, vgpr];
  const uniform = b.fn.regs.create(s32, sgpr);
  readFirstLane(b, uniform, high);
  return [uniform, sgpr];
}

/** The carry is bit 64 of the exact result. If that is signed, the signs of both terms count in it. */
function multiplyScalars(b: Builder, mi: Instr): void {
  const bank = isScalarAt(mi, 0) ? sgpr : vgpr;
  const low = into(b, sgpr).mul(s32, mi.reg(2), mi.reg(3));
  const [high, highBank] = highProduct(b, mi, bank);
  const zero = mi.opcode === AG.MAD_I64_I32 ? into(b, highBank).constant(s32, 0) : undefined;
  const signOf = (word: Reg, where: RegBank): Reg | undefined =>
    zero === undefined ? undefined : b.compare(IntPredicate.slt, flagFor(b, where), word, zero);
  const xor = (a: Reg | undefined, c: Reg | undefined): Reg | undefined =>
    a === undefined || c === undefined ? c : b.xor(flagFor(b, bank), a, c);

  let words = [low, high];
  let carry = signOf(high, highBank);
  if (carry !== undefined && highBank !== bank) carry = b.trunc(flagFor(b, bank), carry);
  into(b, bank);
  if (bank === vgpr) words = words.map((word) => b.copy(s32, word));
  if (bank === vgpr || constantOf(b, mi.reg(4)) !== 0) {
    const addend = wordsOf(b, mi.reg(4));
    carry = xor(carry, signOf(addend[1], bank));
    const lowSum = b.insert(G.UADDO, [s32, flagFor(b, bank), words[0], addend[0]]);
    const highSum = b.insert(G.UADDE, [s32, flagFor(b, bank), words[1], addend[1], lowSum.reg(1)]);
    words = [lowSum.reg(0), highSum.reg(0)];
    carry = xor(carry, highSum.reg(1));
  }
  carry ??= b.constant(s32, 0);
  replaceWithParts(b, mi, words);
  b.resize(G.ZEXT, mi.reg(1), carry);
}

export function multiplyRows(on: BankRowsFor, gpu: Gpu): void {
  on(G.MUL).map([vgpr, undefined], { if: is64Bit, rewrite: multiplyWords }).map([vgpr]);
  on(G.UMULH, G.SMULH)
    .map([sgpr], { if: (mi) => gpu.hasScalarMulHi && isScalar(mi) })
    .map([vgpr]);
  on(AG.S_MUL_U64_U32, AG.S_MUL_I64_I32).map([vgpr], { rewrite: multiplyLowWords });

  const hasScalarFactors = (mi: Instr): boolean => isScalarAt(mi, 2) && isScalarAt(mi, 3);
  on(AG.MAD_U64_U32, AG.MAD_I64_I32)
    .map([sgpr], { if: isScalar, rewrite: multiplyScalars })
    .map([vgpr, vcc, sgpr, sgpr, vgpr], { if: hasScalarFactors, rewrite: multiplyScalars })
    .map([vgpr, vcc, vgpr]);
}
