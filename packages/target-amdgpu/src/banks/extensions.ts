// Extensions. On the vector unit, one to 64 bits is a low word and a high one.
import { type Builder, G, type Instr, type Opcode, type Reg, s32 } from '@gisel/core';
import type { BankRowsFor } from '@gisel/core/target';
import {
  bankAt,
  extendToWord,
  hasScalarSource,
  into,
  is64Bit,
  isScalar,
  replaceWithParts,
  sgpr,
  vcc,
  vgpr,
  wordsOf,
} from './common.js';

function highWord(b: Builder, extension: Opcode, low: Reg): Reg {
  if (extension === G.SEXT) return b.ashr(s32, low, b.constant(s32, 31));
  return extension === G.ZEXT ? b.constant(s32, 0) : b.undef(s32);
}

const extendsMask = (mi: Instr): boolean => bankAt(mi, 1) === vcc;

function extendTo64Bits(b: Builder, mi: Instr): void {
  const low = extendToWord(into(b, vgpr), mi.opcode, mi.reg(1));
  const isAllSign = mi.opcode === G.SEXT && extendsMask(mi);
  replaceWithParts(b, mi, [low, isAllSign ? b.copy(s32, low) : highWord(b, mi.opcode, low)]);
}

function extendMask(b: Builder, mi: Instr): void {
  into(b, vgpr);
  if (mi.type(0) === s32) extendToWord(b, mi.opcode, mi.reg(1), mi.reg(0));
  else b.trunc(mi.reg(0), extendToWord(b, mi.opcode, mi.reg(1)));
  mi.erase();
}

function extendWithin64Bits(b: Builder, mi: Instr): void {
  const [low, high] = wordsOf(into(b, vgpr), mi.reg(1));
  const bits = mi.imm(2);
  if (bits > 32) {
    replaceWithParts(b, mi, [b.copy(s32, low), b.sextInReg(s32, high, bits - 32)]);
    return;
  }
  // Both words of the result must see the same value, even if it is undefined.
  const frozen = b.unary(G.FREEZE, s32, low);
  const extended = bits === 32 ? frozen : b.sextInReg(s32, frozen, bits);
  replaceWithParts(b, mi, [extended, highWord(b, G.SEXT, extended)]);
}

export function extensionRows(on: BankRowsFor): void {
  on(G.ANYEXT, G.ZEXT, G.SEXT)
    .map([sgpr], { if: hasScalarSource })
    .map([vgpr, undefined], { if: is64Bit, rewrite: extendTo64Bits })
    .map([vgpr, vcc], { if: extendsMask, rewrite: extendMask })
    .map([vgpr]);
  on(G.SEXT_INREG).map([sgpr], { if: isScalar }).map([vgpr], { if: is64Bit, rewrite: extendWithin64Bits }).map([vgpr]);
}
