// Operations that treat each lane alike and keep its width, and the reductions that are made of them.
import { G, type Instr, InstrFlag, type Opcode, type Reg } from '@gisel/core';
import { isPowerOf2, partCount, times } from '@gisel/core/target';
import { ROUNDINGS } from '../instructions/float.js';
import { narrowed } from './conversions.js';
import * as integers from './integers.js';
import { extract, permute } from './lanes.js';
import type { Packed } from './resize.js';
import { REGISTER_BITS, type Sse, signBit, unpackStem } from './sse.js';
import { dotProduct, sumOfAbsoluteDifferences } from './sums.js';
import type { Lowering, Lowerings, Vectors } from './values.js';

/** On one register of each source. */
type Operation = (v: Sse, bits: number, x: Reg, y: Reg) => Reg;

const minMax =
  (which: 'MIN' | 'MAX', isSigned: boolean): Operation =>
  (v, bits, x, y) =>
    integers.minMax(v, bits, which, isSigned, x, y);

const saturating =
  (stem: 'PADD' | 'PSUB', isSigned: boolean): Operation =>
  (v, bits, x, y) =>
    integers.saturating(v, bits, stem, isSigned, x, y);

const absoluteDifference =
  (isSigned: boolean): Operation =>
  (v, bits, x, y) =>
    integers.subtract(v, bits, minMax('MAX', isSigned)(v, bits, x, y), minMax('MIN', isSigned)(v, bits, x, y));

const INTEGER = new Map<Opcode, Operation>([
  [G.ADD, integers.add],
  [G.SUB, integers.subtract],
  [G.MUL, integers.multiply],
  [G.AND, (v, _, x, y) => v.and(x, y)],
  [G.OR, (v, _, x, y) => v.or(x, y)],
  [G.XOR, (v, _, x, y) => v.xor(x, y)],
  [G.SMIN, minMax('MIN', true)],
  [G.SMAX, minMax('MAX', true)],
  [G.UMIN, minMax('MIN', false)],
  [G.UMAX, minMax('MAX', false)],
  [G.ABS, integers.absolute],
  [G.ABDS, absoluteDifference(true)],
  [G.ABDU, absoluteDifference(false)],
  [G.SADDSAT, saturating('PADD', true)],
  [G.UADDSAT, saturating('PADD', false)],
  [G.SSUBSAT, saturating('PSUB', true)],
  [G.USUBSAT, saturating('PSUB', false)],
  [G.CTPOP, integers.popCount],
  [G.CTLZ, integers.leadingZeros],
  [G.CTLZ_ZERO_UNDEF, integers.leadingZeros],
  [G.CTTZ, integers.trailingZeros],
  [G.CTTZ_ZERO_UNDEF, integers.trailingZeros],
  [
    G.BSWAP,
    (v, bits, x) =>
      permute(
        v,
        8,
        x,
        times(16, (i) => i ^ (bits / 8 - 1)),
      ),
  ],
  [G.PTR_ADD, integers.add],
  [G.PTRMASK, (v, _, x, y) => v.and(x, y)],
  // Only the sign of a float matters to these.
  [G.FNEG, (v, bits, x) => v.op('XORPS', x, v.splat(bits, signBit(bits)))],
  [G.FABS, (v, bits, x) => v.op('ANDPS', x, v.splat(bits, ~signBit(bits)))],
  [
    G.FCOPYSIGN,
    (v, bits, x, y) => v.or(v.and(x, v.splat(bits, ~signBit(bits))), v.and(y, v.splat(bits, signBit(bits)))),
  ],
]);

export const floatStem = (stem: string, bits: number): string => `${stem}P${bits === 32 ? 'S' : 'D'}`;

const onFloats =
  (stem: string): Operation =>
  (v, bits, ...sources) =>
    v.op(floatStem(stem, bits), ...sources);

/** `minps` gives its second source if either is a NaN. */
const ignoringNaN =
  (stem: string): Operation =>
  (v, bits, x, y) =>
    v.select(v.withImmediate(floatStem('CMP', bits), 3, x, x), y, v.op(floatStem(stem, bits), y, x));

const FLOAT = new Map<Opcode, Operation>([
  [G.FADD, onFloats('ADD')],
  [G.FSUB, onFloats('SUB')],
  [G.FMUL, onFloats('MUL')],
  [G.FDIV, onFloats('DIV')],
  [G.FSQRT, onFloats('SQRT')],
  [G.FMINNUM, ignoringNaN('MIN')],
  [G.FMAXNUM, ignoringNaN('MAX')],
]);

const WITHOUT_NANS = new Map<Opcode, Operation>([
  [G.FMINNUM, onFloats('MIN')],
  [G.FMAXNUM, onFloats('MAX')],
]);

/** The lanes that fill up a register could raise exceptions. */
export const computesFloats = ({ b }: Sse, bits: number): boolean => bits >= 32 && !b.fn.isStrictFloat;

function operationFor(v: Sse, opcode: Opcode, mi: Instr): Operation | undefined {
  const float = (mi.has(InstrFlag.NoNaNs) ? WITHOUT_NANS.get(opcode) : undefined) ?? FLOAT.get(opcode);
  return float && computesFloats(v, mi.type(0).elementBits) ? float : INTEGER.get(opcode);
}

const lanewise: Lowering = (v, mi) => {
  const operation = operationFor(v, mi.opcode, mi);
  const sources = mi.regs(1);
  if (!operation || sources.some((reg) => v.b.typeOf(reg).elementBits !== mi.type(0).elementBits)) return undefined;
  return v.map(sources, (bits, ...parts) => operation(v, bits, ...(parts as [Reg, Reg])));
};

/** SSE2 compares only signed doublewords, which numbers without a top bit may as well be. */
const unsignedMinMax =
  (which: 'MIN' | 'MAX'): Lowering =>
  (v, mi) => {
    const isSigned = mi.type(0).elementBits > 8 && mi.regs(1).every((reg) => v.rangeOf(reg).leadingZeros > 0);
    return v.map(mi.regs(1), (bits, x, y) => integers.minMax(v, bits, which, isSigned, x, y));
  };

/** Products of extended words: their low and high halves are computed apart, and interleaved. */
function widenedProduct(v: Vectors, mi: Instr, isSigned: boolean): Packed | undefined {
  const { lanes, elementBits } = mi.type(0);
  const x = elementBits === 32 && (lanes > 4 || !v.hasSse41) ? narrowed(v, mi.reg(1), 16, isSigned) : undefined;
  const y = x && narrowed(v, mi.reg(2), 16, isSigned);
  if (!y) return undefined;
  const halves = x.parts.map((part, i) => [
    v.op('PMULLW', part, y.parts[i]),
    integers.multiplyHigh(v, 16, isSigned, part, y.parts[i]),
  ]);
  return { bits: 32, parts: times(partCount(lanes, 32), (i) => v.op(unpackStem(i & 1, 16), ...halves[i >> 1])) };
}

const product: Lowering = (v, mi) => {
  const [ofX, ofY] = mi.regs(1).map((reg) => v.rangeOf(reg));
  const isOneInstruction =
    Math.min(ofX.signBits, ofY.signBits) > 16 && Math.max(ofX.leadingZeros, ofY.leadingZeros) > 16;
  const widened = isOneInstruction ? undefined : (widenedProduct(v, mi, true) ?? widenedProduct(v, mi, false));
  return widened ?? v.map(mi.regs(1), (bits, x, y) => integers.multiply(v, bits, x, y, ofX, ofY));
};

const highProduct =
  (isSigned: boolean): Lowering =>
  (v, mi) =>
    mi.type(0).elementBits > 32
      ? undefined
      : v.map(mi.regs(1), (bits, x, y) => integers.multiplyHigh(v, bits, isSigned, x, y));

const and: Lowering = (v, mi) => {
  for (const i of [1, 2]) {
    const def = v.defOf(mi.reg(i));
    if (def?.opcode === G.XOR && v.splatConstant(def.reg(2)) === -1n)
      return v.map([def.reg(1), mi.reg(3 - i)], (_, x, y) => v.op('PANDN', x, y));
  }
  return lanewise(v, mi);
};

const rounding =
  (mode: number): Lowering =>
  (v, mi) =>
    v.hasSse41 && computesFloats(v, mi.type(0).elementBits)
      ? v.map([mi.reg(1)], (bits, x) => v.withImmediate(floatStem('ROUND', bits), mode, x))
      : undefined;

/** Combines the registers, and then the halves of what is left. */
const reduction =
  (step: Opcode): Lowering =>
  (v, mi) => {
    const [operation, { lanes, elementBits }] = [operationFor(v, step, mi), mi.type(1)];
    if (!operation || !isPowerOf2(lanes) || mi.type(0).bits !== elementBits) return undefined;
    const { bits, parts } = v.packed(mi.reg(1));
    let part = parts.reduce((x, y) => operation(v, bits, x, y));
    for (let count = Math.min(lanes, REGISTER_BITS / bits) / 2; count >= 1; count /= 2) {
      if (step === G.ADD && bits === 8 && count === 4) {
        part = v.op('PSADBW', part, v.zero());
        break;
      }
      part = operation(
        v,
        bits,
        permute(
          v,
          bits,
          part,
          times(count, (i) => count + i),
        ),
        part,
      );
    }
    extract(v, mi.reg(0), bits, { part, index: 0 }, FLOAT.has(step));
    return true;
  };

/** Of two rows for an opcode, the later holds. */
export const arithmeticLowerings: Lowerings = [
  ...[...INTEGER.keys(), ...FLOAT.keys()].map((opcode) => [opcode, lanewise] as const),
  [G.MUL, (v, mi) => dotProduct(v, mi) ?? product(v, mi)],
  [G.ABS, (v, mi) => sumOfAbsoluteDifferences(v, mi) ?? lanewise(v, mi)],
  [G.SMULH, highProduct(true)],
  [G.UMULH, highProduct(false)],
  [G.AND, and],
  [G.UMIN, unsignedMinMax('MIN')],
  [G.UMAX, unsignedMinMax('MAX')],
  ...ROUNDINGS.map(([opcode, mode]) => [opcode, rounding(mode)] as const),
  ...(['ADD', 'MUL', 'AND', 'OR', 'XOR', 'SMIN', 'SMAX', 'UMIN', 'UMAX', 'FADD', 'FMUL'] as const).map(
    (name) => [G[`VECREDUCE_${name}`], reduction(G[name])] as const,
  ),
  [G.VECREDUCE_FMIN, reduction(G.FMINNUM)],
  [G.VECREDUCE_FMAX, reduction(G.FMAXNUM)],
];
