// What takes no instruction, or more than one. The rest is in the patterns of the instruction tables.
import { G, type Instr, Pseudo, s32, s64 } from '@gisel/core';
import {
  type Match,
  P,
  type SelectionRule,
  type SelectionRules,
  bitLength,
  derivedComparisons,
  out,
  rule,
} from '@gisel/core/target';
import { addressRules } from './addresses.js';
import { DOUBLE, SINGLE } from './instructions/float.js';
import { ADDIW, ANDI, LI, SLLI, SRLI } from './instructions/integer.js';
import { gprBank } from './registers.js';

export const selection: SelectionRules = {
  rules: () => [...widthRules(), ...floatConstants(), ...addressRules(), ...derivedComparisons()],
};

/** A 32-bit value is held sign-extended: extending it so is free, and making one is not. */
function widthRules(): SelectionRule[] {
  const [x, word] = [P.reg('x'), P.reg('x', { type: s64 })];
  const small = P.int('small', { min: 0, max: 2047 });
  const mask = P.int('mask', { min: 2048, test: (value) => (value & (value + 1n)) === 0n });
  const above = (m: Match): number => 64 - bitLength(m.big(mask));
  const inInteger = { type: s32, bank: gprBank };
  return [
    rule(P.sext(x), out(Pseudo.COPY, x)),
    rule(P.zext(x), out(SRLI, out(SLLI, x, 32), 32)),
    rule(P.zext(P.op(G.ICMP, [], { as: x })), out(Pseudo.COPY, x)),
    rule(P.trunc(x), out(ADDIW, x, 0)),
    rule(P.trunc(P.op(G.ASSERT_SEXT, [x, P.int('bits', { max: 32 })])), out(Pseudo.COPY, x)),
    rule(P.trunc(P.op(G.ASSERT_ZEXT, [x, P.int('bits', { max: 31 })])), out(Pseudo.COPY, x)),
    rule(P.ashr(P.shl(word, 32), 32), out(ADDIW, x, 0)),
    rule(P.and(x, 0xff), out(Pseudo.COPY, x), (m) => isLoaded(m.instr(x), 8)),
    rule(P.and(x, 0xffff), out(Pseudo.COPY, x), (m) => isLoaded(m.instr(x), 16)),
    rule(P.and(P.trunc(x), small), out(ANDI, x, small)),
    rule(P.and(x, mask), out(SRLI, out(SLLI, x, above), above)),
    // Whatever happened to be in a register might not be extended.
    rule(P.undef(inInteger), out(LI, 0)),
  ];
}

/** A short load that may leave anything in the upper bits is selected as one that leaves zeros. */
const isLoaded = (mi: Instr, bits: number): boolean => mi.opcode === G.LOAD && mi.mem.bits === bits;

function floatConstants(): SelectionRule[] {
  const value = P.float('value');
  return [SINGLE, DOUBLE].map(({ regClass: { bits }, fromInteger }) =>
    rule(
      P.op(G.FCONSTANT, [value], { type: (type) => type.bits === bits }),
      out(
        fromInteger,
        out(LI, (m) => BigInt.asIntN(bits, m.float(value).bits)),
      ),
    ),
  );
}
