// Integer arithmetic. The scalar unit has none on 16 bits, so there halves are widened to words.
import { type Builder, G, type Instr, type Opcode, type Reg, s16, s32 } from '@gisel/core';
import type { BankRewrite, BankRowsFor } from '@gisel/core/target';
import { AG } from '../instructions/generic.js';
import { into, isScalar, sgpr, vgpr, widenResult, widenSource, widenedFlags } from './common.js';

/** Each row: some operations, and how their first and second sources must be extended. */
const WIDENINGS: readonly (readonly [readonly Opcode[], Opcode, Opcode])[] = [
  [[G.ADD, G.SUB, G.MUL], G.ANYEXT, G.ANYEXT],
  [[G.SMIN, G.SMAX, G.ABS], G.SEXT, G.SEXT],
  [[G.UMIN, G.UMAX, G.LSHR], G.ZEXT, G.ZEXT],
  [[G.SHL], G.ANYEXT, G.ZEXT],
  [[G.ASHR], G.SEXT, G.ZEXT],
];

const widenHalf =
  (extensions: readonly Opcode[]): BankRewrite =>
  (b, mi) => {
    for (let i = 1; i < mi.numOperands; i++) widenSource(into(b, sgpr), mi, i, extensions[i - 1]);
    widenResult(b, mi, 0);
  };

/** Both halves of a pair, as words. */
function unpack(b: Builder, pair: Reg, extension: Opcode): Reg[] {
  const word = b.bitcast(s32, pair);
  if (extension === G.SEXT) return [b.sextInReg(s32, word, 16), b.ashr(s32, word, b.constant(s32, 16))];
  const high = b.lshr(s32, word, b.constant(s32, 16));
  return [extension === G.ZEXT ? b.and(s32, word, b.constant(s32, 0xffff)) : word, high];
}

/** A valid amount of a shift is small, so either extension gives it. */
const widenPair =
  ([first, second]: readonly Opcode[]): BankRewrite =>
  (b, mi) => {
    const extensions = [first, first === G.SEXT ? first : second];
    const sources = mi.regs(1).map((pair, i) => unpack(into(b, sgpr), pair, extensions[i]));
    const halves = [0, 1].map((i) =>
      b.insert(mi.opcode, [s32, ...sources.map((words) => words[i])], widenedFlags(mi)).reg(0),
    );
    b.insert(G.BUILD_VECTOR_TRUNC, [mi.reg(0), ...halves]);
    mi.erase();
  };

/** |x| is max(x, 0 - x). */
function absoluteByMaximum(b: Builder, mi: Instr): void {
  const type = mi.type(0);
  const negated = into(b, vgpr).sub(type, b.constant(type, 0), mi.reg(1));
  b.replace(mi, G.SMAX, [mi.reg(0), mi.reg(1), negated]);
}

export function integerRows(on: BankRowsFor): void {
  for (const [opcodes, ...extensions] of WIDENINGS) {
    on(...opcodes)
      .map([sgpr], { types: { value: s16 }, if: isScalar, rewrite: widenHalf(extensions) })
      .map([sgpr], { types: { value: s16.withLanes(2) }, if: isScalar, rewrite: widenPair(extensions) })
      .map([sgpr], { if: isScalar });
  }
  on(G.PTR_ADD, G.PTRMASK).map([sgpr], { if: isScalar });

  on(G.ABS).map([vgpr], { rewrite: absoluteByMaximum });
  on(G.ADD, G.SUB, G.SMIN, G.SMAX, G.UMIN, G.UMAX, G.SHL, G.LSHR, G.ASHR, G.PTR_ADD, G.PTRMASK).map([vgpr]);
  on(G.UADDSAT, G.SADDSAT, G.USUBSAT, G.SSUBSAT, G.FSHR, G.BSWAP).map([vgpr]);
  on(AG.SMED3, AG.UMED3, AG.CVT_PK_I16_I32).map([vgpr]);
}
