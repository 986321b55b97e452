// Extensions, truncations and conversions. A truncation may stand for an instruction that computes in more bits.
import { FloatConstant, FloatFormats, G, type Instr, type Opcode, type Reg } from '@gisel/core';
import { allOnes, partCount, times } from '@gisel/core/target';
import { multiplyHigh } from './integers.js';
import { permute } from './lanes.js';
import { type Packed, extend, halved, saturate, truncate } from './resize.js';
import { signBit } from './sse.js';
import type { Lowering, Lowerings, Vectors } from './values.js';

/** The vector with lanes of `bits` of which `reg` is the extension, if that takes no truncation. */
export function narrowed(v: Vectors, reg: Reg, bits: number, isSigned: boolean): Packed | undefined {
  const [def, constants, type] = [v.defOf(reg), v.constantLanes(reg), v.b.typeOf(reg)];
  if (constants) {
    const fits = (lane = 0n): boolean => (isSigned ? BigInt.asIntN(bits, lane) : BigInt.asUintN(bits, lane)) === lane;
    return constants.every(fits) ? v.fromLanes(bits, constants) : undefined;
  }
  if (def?.opcode !== G.ZEXT && def?.opcode !== G.SEXT) return undefined;
  const [from, bySign] = [def.type(1).elementBits, def.opcode === G.SEXT];
  const fits = bySign === isSigned ? from <= bits : isSigned && from < bits;
  if (!fits || ![8, 16, 32].includes(from)) return undefined;
  return extend(v, v.packed(def.reg(1)), type.lanes, bits, bySign ? 'sign' : 'zero');
}

/** The other source, if `reg` is `opcode` of that and this constant. */
function otherSource(v: Vectors, reg: Reg | undefined, opcode: Opcode, constant: bigint): Reg | undefined {
  const def = reg === undefined ? undefined : v.defOf(reg);
  return def?.opcode === opcode && v.splatConstant(def.reg(2)) === constant ? def.reg(1) : undefined;
}

/** Packs clamp by themselves. */
function clamped(v: Vectors, source: Reg, bits: number): Packed | undefined {
  if (v.b.typeOf(source).elementBits > 32) return undefined;
  for (const isSigned of bits === 8 || v.hasSse41 ? [true, false] : [true]) {
    const [least, most] = isSigned ? [-signBit(bits), signBit(bits) - 1n] : [0n, allOnes(bits)];
    const raised =
      otherSource(v, source, G.SMIN, most) ?? (isSigned ? undefined : otherSource(v, source, G.UMIN, most));
    const inner =
      otherSource(v, raised, G.SMAX, least) ?? otherSource(v, otherSource(v, source, G.SMAX, least), G.SMIN, most);
    const unclamped = inner ?? (raised !== undefined && v.rangeOf(raised).leadingZeros > 0 ? raised : undefined);
    if (unclamped !== undefined) return saturate(v, v.packed(unclamped), bits, isSigned);
  }
  return undefined;
}

function onNarrowed(
  v: Vectors,
  terms: readonly Reg[],
  bits: number,
  isSigned: boolean,
  compute: (x: Reg, y: Reg) => Reg,
): Packed | undefined {
  const [x, y] = terms.map((term) => narrowed(v, term, bits, isSigned));
  return x && y && { bits, parts: x.parts.map((part, i) => compute(part, y.parts[i])) };
}

/** `x * y >> 16` */
function highHalf(v: Vectors, source: Reg, bits: number): Packed | undefined {
  const shifted =
    bits === 16 ? (otherSource(v, source, G.LSHR, 16n) ?? otherSource(v, source, G.ASHR, 16n)) : undefined;
  const product = shifted === undefined ? undefined : v.defOf(shifted);
  if (product?.opcode !== G.MUL) return undefined;
  const as = (isSigned: boolean): Packed | undefined =>
    onNarrowed(v, product.regs(1), bits, isSigned, (x, y) => multiplyHigh(v, bits, isSigned, x, y));
  return as(true) ?? as(false);
}

/** `x + y + 1 >> 1` */
function average(v: Vectors, source: Reg, bits: number): Packed | undefined {
  const termsOf = (reg: Reg, depth: number): Reg[] => {
    const def = v.defOf(reg);
    return depth > 0 && def?.opcode === G.ADD ? def.regs(1).flatMap((term) => termsOf(term, depth - 1)) : [reg];
  };
  const sum = bits <= 16 ? otherSource(v, source, G.LSHR, 1n) : undefined;
  const terms = sum === undefined ? [] : termsOf(sum, 2);
  const others = terms.filter((term) => v.splatConstant(term) !== 1n);
  if (terms.length !== 3 || others.length !== 2) return undefined;
  return onNarrowed(v, others, bits, false, (x, y) => v.lanes('PAVG', bits, x, y));
}

const truncation: Lowering = (v, mi) => {
  const [source, { lanes, elementBits: bits }] = [mi.reg(1), mi.type(0)];
  const fused = clamped(v, source, bits) ?? highHalf(v, source, bits) ?? average(v, source, bits);
  return fused ?? truncate(v, v.packed(source), lanes, bits, v.rangeOf(source));
};

const extension =
  (kind: 'zero' | 'sign'): Lowering =>
  (v, mi) =>
    extend(v, v.packed(mi.reg(1)), mi.type(0).lanes, mi.type(0).elementBits, kind);

const each = (v: Vectors, stem: string, { bits, parts }: Packed): Packed => ({
  bits,
  parts: parts.map((part) => v.op(stem, part)),
});

/** For the instructions that convert the low half of a register into a whole one. */
function widening(v: Vectors, stem: string, { parts }: Packed, lanes: number): Packed {
  return { bits: 64, parts: times(partCount(lanes, 64), (i) => v.op(stem, permute(v, 64, parts[i >> 1], [i & 1]))) };
}

const narrowing = (v: Vectors, stem: string, value: Packed): Packed =>
  halved(each(v, stem, value), (x, y) => (y === undefined ? x : v.op('MOVLHPS', x, y)));

const single = (v: Vectors, value: number): Reg => v.splat(32, FloatConstant.of(FloatFormats.float, value).bits);
const TWO_TO_THE_52 = 0x4330000000000000n;

const fromIntegers =
  (isSigned: boolean): Lowering =>
  (v, mi) => {
    const [{ lanes, elementBits: to }, from] = [mi.type(0), mi.type(1).elementBits];
    if (from > 32 || to < 32) return undefined;
    const value = extend(v, v.packed(mi.reg(1)), lanes, 32, isSigned ? 'sign' : 'zero');
    if (isSigned || from < 32 || v.rangeOf(mi.reg(1)).leadingZeros > 0)
      return to === 32 ? each(v, 'CVTDQ2PS', value) : widening(v, 'CVTDQ2PD', value, lanes);
    // As the low bits of 2^52, a number is exact. In a float, each half is, and only their sum is rounded.
    const asDouble = (part: Reg): Reg =>
      v.op('SUBPD', v.or(part, v.splat(64, TWO_TO_THE_52)), v.splat(64, TWO_TO_THE_52));
    const asFloat = (part: Reg): Reg => {
      const high = v.op('MULPS', v.op('CVTDQ2PS', v.shift('PSRLD', part, 16)), single(v, 2 ** 16));
      return v.op('ADDPS', high, v.op('CVTDQ2PS', v.and(part, v.splat(32, allOnes(16)))));
    };
    return { bits: to, parts: extend(v, value, lanes, to, 'zero').parts.map(to === 32 ? asFloat : asDouble) };
  };

const toIntegers =
  (isSigned: boolean): Lowering =>
  (v, mi) => {
    const [{ lanes, elementBits: to }, from] = [mi.type(0), mi.type(1).elementBits];
    if (to > 32 || from < 32 || (to === 32 && from === 64 && !isSigned)) return undefined;
    const source = v.packed(mi.reg(1));
    const value = from === 32 ? each(v, 'CVTTPS2DQ', source) : narrowing(v, 'CVTTPD2DQ', source);
    // A number that does not fit is poison, so the others are known to.
    if (to < 32 || isSigned)
      return truncate(v, value, lanes, to, {
        leadingZeros: isSigned ? 0 : 32 - to,
        signBits: 32 - to + Number(isSigned),
      });
    // From 2^31 on, the conversion gives just the top bit.
    const rest = (i: number): Reg => v.op('CVTTPS2DQ', v.op('SUBPS', source.parts[i], single(v, 2 ** 31)));
    return { bits: 32, parts: value.parts.map((part, i) => v.or(part, v.and(rest(i), v.shift('PSRAD', part, 31)))) };
  };

const isBetween = (mi: Instr, from: number, to: number): boolean =>
  mi.type(1).elementBits === from && mi.type(0).elementBits === to;

const FLOAT_CONVERSIONS: Lowerings = [
  [G.SITOFP, fromIntegers(true)],
  [G.UITOFP, fromIntegers(false)],
  [G.FPTOSI, toIntegers(true)],
  [G.FPTOUI, toIntegers(false)],
  [
    G.FPEXT,
    (v, mi) => (isBetween(mi, 32, 64) ? widening(v, 'CVTPS2PD', v.packed(mi.reg(1)), mi.type(0).lanes) : undefined),
  ],
  [G.FPTRUNC, (v, mi) => (isBetween(mi, 64, 32) ? narrowing(v, 'CVTPD2PS', v.packed(mi.reg(1))) : undefined)],
];

const resizing: Lowering = (v, mi) => {
  const growth = mi.type(0).elementBits - mi.type(1).elementBits;
  return (growth < 0 ? truncation : extension('zero'))(v, mi);
};

export const conversionLowerings: Lowerings = [
  [G.TRUNC, truncation],
  [G.ZEXT, extension('zero')],
  [G.ANYEXT, extension('zero')],
  [G.SEXT, extension('sign')],
  [G.PTRTOINT, resizing],
  [G.INTTOPTR, resizing],
  ...FLOAT_CONVERSIONS.map(([opcode, lower]): Lowerings[number] => [
    opcode,
    (v, mi) => (v.b.fn.isStrictFloat ? undefined : lower(v, mi)),
  ]),
];
