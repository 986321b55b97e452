// Shifts, and the rotations and bit fields that pairs of them spell.
import { G } from '../../ir/generic-opcodes.js';
import { InstrFlag } from '../../ir/instr.js';
import { s32 } from '../../ir/llt.js';
import type { Opcode } from '../../ir/opcode.js';
import * as E from '../../pattern/expression.js';
import {
  type Guard,
  type RewriteSpec,
  type TermRewrite,
  combine,
  combineGroup,
} from '../../contracts/combine-rules.js';
import { hintsOf } from '../../contracts/optimize-hints.js';
import type { Node } from '../../pattern/term.js';
import {
  and,
  ashr,
  computed,
  lshr,
  op,
  or,
  sextInReg,
  shl,
  sub,
  trunc,
  undef,
  where,
  zext,
} from '../../pattern/terms.js';
import { EXTENSIONS, SHIFTS, c, d, isScalar, once, r, scalarC, scalarD, x, y, z } from './slots.js';

/** Where an access can scale its index, the shift is better left outside the extension. */
const isNoScale: Guard = (site) =>
  2 ** site.int(c) > (hintsOf(site.fn).largestIndexScale ?? 0) ||
  !site.fn.regs.hasOneUse(site.result) ||
  site.fn.regs.users(site.result)[0].opcode !== G.PTR_ADD;

export const shifts = combineGroup('shift_combines', () => {
  const width = E.bits(x);
  const first = E.unsigned(c);
  const total = first.plus(E.unsigned(d));
  const byTotal = (opcode: Opcode, amount = total): Node => op(opcode, [x, computed(amount, { like: d })]);
  const twice = (opcode: Opcode): Node => op(opcode, [op(opcode, [x, scalarC]), scalarD]);
  const clearBits = E.bitLength(E.knownOnes(x).xor(E.mask(width)));
  return [
    combine(
      'shift_too_far',
      SHIFTS.map((opcode) => ({ match: op(opcode, [x, c]), when: [first.ge(width)], build: undef() })),
    ),
    /** Only bits that are known remain. */
    combine(
      'shift_out_all',
      { match: shl(x, c), when: [first.lt(width), E.knownMax(x).shl(first).and(E.mask(width)).eq(0)], build: 0 },
      { match: lshr(x, c), when: [E.activeBits(x).le(first)], build: 0 },
      { match: ashr(x, c), when: [E.activeBits(x).le(first)], build: 0 },
      { match: ashr(x, c), when: [clearBits.le(first)], build: -1 },
    ),
    combine(
      'merge_shifts',
      [G.SHL, G.LSHR, G.USHLSAT].map((opcode) => ({
        match: twice(opcode),
        when: [total.lt(width)],
        build: byTotal(opcode),
      })),
      [G.SHL, G.LSHR].map((opcode) => ({ match: twice(opcode), when: [total.ge(width)], build: 0 })),
      [G.ASHR, G.SSHLSAT].map((opcode) => ({
        match: twice(opcode),
        build: byTotal(opcode, total.min(width.minus(1))),
      })),
    ),
    /** A shift distributes over logic, and meets the shift below. A saturating one distributes only over or. */
    combine(
      'merge_shifts_across_logic',
      [...SHIFTS.flatMap((shift) => [G.AND, G.OR, G.XOR].map((logic) => [shift, logic])), [G.USHLSAT, G.OR]].map(
        ([shift, logic]) => ({
          match: op(shift, [op(logic, [op(shift, [x, scalarC], once), y], once), scalarD]),
          when: [total.lt(width)],
          build: op(logic, [byTotal(shift), op(shift, [y, d])]),
        }),
      ),
    ),
    combine('shifts_to_sext_inreg', {
      match: ashr(shl(x, c), c),
      when: [first.gt(0), first.lt(width)],
      build: sextInReg(x, width.minus(first)),
    }),
    /** Nothing is shifted out of the narrow value, so it can be extended afterwards. */
    combine(
      'narrow_shl_of_extension',
      EXTENSIONS.map((extension) => ({
        match: shl(op(extension, [x]), c),
        when: [first.gt(0), first.lt(width), E.activeBits(x).plus(first).le(width), isNoScale],
        build: zext(shl(x, computed(first, { like: x }), { keep: InstrFlag.NoUnsignedWrap })),
      })),
    ),
    combine(
      'narrow_truncated_shift',
      {
        match: trunc(shl(x, y, once), { as: r }),
        when: [E.knownMax(y).lt(E.bits(r))],
        build: shl(trunc(x, { like: r }), y),
      },
      // Most processors shift 32 bits at once. A store of a part of the wide value is better left to be recognised.
      [G.LSHR, G.ASHR].map((opcode): RewriteSpec => ({
        match: trunc(op(opcode, [where(x, { type: isScalar }), y], once), { as: r }),
        when: [
          width.gt(32),
          E.bits(r).lt(32),
          E.knownMax(y).plus(E.bits(r)).le(32),
          ({ fn, result }) => !fn.regs.users(result).some((user) => user.opcode === G.STORE),
        ],
        build: trunc(op(opcode, [trunc(x, { type: s32 }), y])),
      })),
    ),
  ];
});

export const funnelShifts = combineGroup('funnel_shift_combines', () => {
  const isWidth = E.unsigned(c).eq(E.bits(x));
  return [
    combine(
      'form_funnel_shift',
      {
        match: or(shl(x, c), lshr(y, d)),
        when: [E.unsigned(c).plus(E.unsigned(d)).eq(E.bits(x))],
        build: op(G.FSHR, [x, y, d]),
      },
      { match: or(shl(x, z), lshr(y, sub(c, z))), when: [isWidth], build: op(G.FSHL, [x, y, z]) },
      { match: or(shl(x, sub(c, z)), lshr(y, z)), when: [isWidth], build: op(G.FSHR, [x, y, z]) },
    ),
    combine(
      'funnel_shift_to_rotate',
      { match: op(G.FSHL, [x, x, z]), build: op(G.ROTL, [x, z]) },
      { match: op(G.FSHR, [x, x, z]), build: op(G.ROTR, [x, z]) },
    ),
    combine(
      'funnel_shift_by_zero',
      { match: op(G.FSHL, [x, y, 0]), build: x },
      { match: op(G.FSHR, [x, y, 0]), build: y },
    ),
  ];
});

/** The legalizer would only take a bit field apart again, so one is made only where the processor has it. */
function bitField(opcode: Opcode, offset: E.Expr, size: E.Expr, ...guards: Guard[]): Omit<TermRewrite, 'match'> {
  const isNative: Guard = (site) => site.isLegal(opcode, [site.resultType, site.amountType(site.resultType)]);
  const sizeTerm = computed(size);
  return { when: [...guards, isNative], first: [sizeTerm], build: op(opcode, [x, offset, sizeTerm]) };
}

export const bitFields = combineGroup('bit_field_combines', () => {
  const width = E.bits(x);
  const shift = E.unsigned(c);
  const other = E.unsigned(d);
  /** The mask, if the bits that the shift drops are taken to be in it. */
  const filled = other.or(E.mask(shift));
  const top = E.bitLength(filled);
  return [
    combine(
      'bit_field_of_sext_inreg',
      [G.LSHR, G.ASHR].map((opcode) => ({
        match: sextInReg(op(opcode, [x, scalarC], once), d),
        ...bitField(G.SBFX, shift, other, shift.plus(other).le(width)),
        first: [],
      })),
    ),
    combine('bit_field_of_mask', {
      match: and(lshr(x, scalarC, once), scalarD),
      ...bitField(
        G.UBFX,
        shift,
        E.bitLength(other),
        other.gt(0),
        E.isMask(other),
        shift.plus(E.bitLength(other)).le(width),
      ),
    }),
    combine(
      'bit_field_of_shifts',
      {
        match: lshr(shl(x, scalarD, once), scalarC),
        ...bitField(G.UBFX, shift.minus(other), width.minus(shift), other.le(shift), shift.lt(width)),
      },
      {
        match: ashr(shl(x, scalarD, once), scalarC),
        ...bitField(G.SBFX, shift.minus(other), width.minus(shift), other.lt(shift), shift.lt(width)),
      },
    ),
    combine(
      'bit_field_of_masked_shift',
      [G.LSHR, G.ASHR].map((opcode) => ({
        match: op(opcode, [and(x, scalarD, once), scalarC]),
        ...bitField(
          G.UBFX,
          shift,
          top.minus(shift),
          shift.lt(width),
          E.isMask(filled),
          top.gt(shift),
          opcode === G.ASHR ? top.lt(width) : top.le(width),
        ),
      })),
    ),
  ];
});
