// Integer operations on the lanes of one register, from whatever instructions the processor has for that width.
import { IntPredicate, Outcome, type Predicate, type Reg } from '@gisel/core';
import { allOnes, times } from '@gisel/core/target';
import { shuffle } from './lanes.js';
import type { Range } from './resize.js';
import { type Sse, letter, signBit } from './sse.js';

const [EVEN_DOUBLEWORDS, ODD_DOUBLEWORDS, SWAPPED_DOUBLEWORDS] = [0xa0, 0xf5, 0xb1];

export const add = (v: Sse, bits: number, x: Reg, y: Reg): Reg =>
  v.constants.get(x) === 0n ? y : v.constants.get(y) === 0n ? x : v.lanes('PADD', bits, x, y);
export const subtract = (v: Sse, bits: number, x: Reg, y: Reg): Reg => v.lanes('PSUB', bits, x, y);

export type Shift = 'PSLL' | 'PSRL' | 'PSRA';

export function shiftBy(v: Sse, kind: Shift, bits: number, x: Reg, count: number): Reg {
  if (count === 0) return x;
  if (kind === 'PSLL' && count === 1) return add(v, bits, x, x);
  if (kind === 'PSRA' && (bits === 8 || bits === 64)) {
    if (count === bits - 1) return signs(v, bits, x);
    const sign = v.splat(bits, signBit(bits - count));
    return subtract(v, bits, v.xor(shiftBy(v, 'PSRL', bits, x, count), sign), sign);
  }
  if (bits > 8) return v.shift(kind + letter(bits), x, count);
  return v.and(v.shift(`${kind}W`, x, count), v.splat(8, BigInt(kind === 'PSLL' ? 0xff << count : 0xff >> count)));
}

/** The mask of the negative lanes. */
export function signs(v: Sse, bits: number, x: Reg): Reg {
  if (bits === 8) return v.op('PCMPGTB', v.zero(), x);
  if (bits < 64) return v.shift(`PSRA${letter(bits)}`, x, bits - 1);
  return v.shift('PSRAD', v.withImmediate('PSHUFD', ODD_DOUBLEWORDS, x), 31);
}

function equal(v: Sse, bits: number, x: Reg, y: Reg): Reg {
  if (v.has(`PCMPEQ${letter(bits)}`)) return v.lanes('PCMPEQ', bits, x, y);
  const halves = v.op('PCMPEQD', x, y);
  return v.and(v.withImmediate('PSHUFD', SWAPPED_DOUBLEWORDS, halves), halves);
}

function greater(v: Sse, bits: number, x: Reg, y: Reg, isSigned: boolean): Reg {
  const isOne = v.has(`PCMPGT${letter(bits)}`);
  if (isSigned && v.constants.get(x) === 0n && !isOne) return signs(v, bits, y);
  // Flipping the top bit orders unsigned numbers as signed ones. The low half of a lane is always unsigned.
  const bias = (isSigned ? 0n : signBit(bits)) | (isOne ? 0n : signBit(32));
  const [p, q] = [x, y].map((reg) => (bias === 0n ? reg : v.xor(reg, v.splat(bits, bias))));
  if (isOne) return v.lanes('PCMPGT', bits, p, q);
  const above = v.op('PCMPGTD', p, q);
  const tied = v.withImmediate('PSHUFD', ODD_DOUBLEWORDS, v.op('PCMPEQD', p, q));
  const byLow = v.and(tied, v.withImmediate('PSHUFD', EVEN_DOUBLEWORDS, above));
  return v.or(v.withImmediate('PSHUFD', ODD_DOUBLEWORDS, above), byLow);
}

/** Returns a mask, and whether that is of the lanes for which the predicate does not hold. */
export function compare(v: Sse, bits: number, predicate: Predicate, x: Reg, y: Reg, isSigned: boolean): [Reg, boolean] {
  if (predicate.isEquality) return [equal(v, bits, x, y), predicate === IntPredicate.ne];
  const isStrict = (predicate.outcomes & Outcome.Equal) === 0;
  const [p, q] = (isStrict ? predicate : predicate.inverse).outcomes & Outcome.Greater ? [x, y] : [y, x];
  if (!isSigned && v.has(`PMINU${letter(bits)}`)) return [equal(v, bits, v.lanes('PMINU', bits, p, q), p), isStrict];
  if (!isSigned && bits === 16) return [equal(v, bits, v.op('PSUBUSW', p, q), v.zero()), isStrict];
  return [greater(v, bits, p, q, isSigned), !isStrict];
}

export function minMax(v: Sse, bits: number, which: 'MIN' | 'MAX', isSigned: boolean, x: Reg, y: Reg): Reg {
  const stem = `P${which}${isSigned ? 'S' : 'U'}${letter(bits)}`;
  if (v.has(stem)) return v.op(stem, x, y);
  if (bits === 16) {
    const excess = v.op('PSUBUSW', x, y);
    return which === 'MIN' ? subtract(v, bits, x, excess) : add(v, bits, excess, y);
  }
  return v.select(which === 'MAX' ? greater(v, bits, x, y, isSigned) : greater(v, bits, y, x, isSigned), x, y);
}

export function absolute(v: Sse, bits: number, x: Reg): Reg {
  if (v.has(`PABS${letter(bits)}`)) return v.lanes('PABS', bits, x);
  if (bits <= 16) return v.op(bits === 8 ? 'PMINUB' : 'PMAXSW', subtract(v, bits, v.zero(), x), x);
  const negative = signs(v, bits, x);
  return subtract(v, bits, v.xor(x, negative), negative);
}

export function saturating(v: Sse, bits: number, stem: 'PADD' | 'PSUB', isSigned: boolean, x: Reg, y: Reg): Reg {
  if (bits <= 16) return v.lanes(`${stem}${isSigned ? 'S' : 'US'}`, bits, x, y);
  const wrapped = v.lanes(stem, bits, x, y);
  if (!isSigned)
    return stem === 'PADD'
      ? v.or(greater(v, bits, x, wrapped, false), wrapped)
      : v.and(greater(v, bits, x, y, false), wrapped);
  const overflows = v.op(stem === 'PADD' ? 'PANDN' : 'PAND', v.xor(x, y), v.xor(x, wrapped));
  return v.select(signs(v, bits, overflows), v.xor(signs(v, bits, wrapped), v.splat(bits, signBit(bits))), wrapped);
}

/** The low or high half of each lane of 64 bits, where `pmuludq` reads it. */
function factor(v: Sse, x: Reg, half: number): Reg {
  const known = v.constants.get(x);
  if (known === undefined)
    return shuffle(v, 32, [{ part: x, index: half }, undefined, { part: x, index: 2 + half }], 1);
  return half === 0
    ? x
    : v.constantOfLanes(
        32,
        [32n, 32n, 96n, 96n].map((offset) => known >> offset),
      );
}

/** The low or high halves of the products of doublewords. */
function productHalves(v: Sse, stem: string, half: number, x: Reg, y: Reg): Reg {
  const products = [v.op(stem, x, y), v.op(stem, factor(v, x, 1), factor(v, y, 1))];
  return shuffle(
    v,
    32,
    times(4, (i) => ({ part: products[i & 1], index: (i & 2) + half })),
  );
}

const UNKNOWN: Range = { leadingZeros: 0, signBits: 1 };

export function multiply(v: Sse, bits: number, x: Reg, y: Reg, ofX = UNKNOWN, ofY = UNKNOWN): Reg {
  const half = bits / 2;
  const areShortSigned = Math.min(ofX.signBits, ofY.signBits) > half;
  switch (bits) {
    case 8: {
      const odd = v.op('PMULLW', v.and(x, v.splat(16, 0xff00n)), v.shift('PSRLW', y, 8));
      return v.or(v.and(v.op('PMULLW', x, y), v.splat(16, 0xffn)), odd);
    }
    case 16:
      return v.op('PMULLW', x, y);
    case 32:
      // `pmaddwd` adds the product of the high words, which is zero if either is.
      if (areShortSigned && Math.max(ofX.leadingZeros, ofY.leadingZeros) > half) return v.op('PMADDWD', x, y);
      if (v.has('PMULLD')) return v.op('PMULLD', x, y);
      if (areShortSigned) return v.op('PMADDWD', x, v.and(y, v.splat(32, allOnes(16))));
      return productHalves(v, 'PMULUDQ', 0, x, y);
    default: {
      if (areShortSigned && v.has('PMULDQ')) return v.op('PMULDQ', x, y);
      const [p, q] = [factor(v, x, 0), factor(v, y, 0)];
      const cross = (whole: Reg, { leadingZeros }: Range, other: Reg): Reg[] => {
        const top = factor(v, whole, 1);
        return leadingZeros >= half || v.constants.get(top) === 0n ? [] : [v.op('PMULUDQ', top, other)];
      };
      const [low, high] = [v.op('PMULUDQ', p, q), [...cross(x, ofX, q), ...cross(y, ofY, p)]];
      return high.length === 0
        ? low
        : add(
            v,
            bits,
            low,
            v.shift(
              'PSLLQ',
              high.reduce((sum, term) => add(v, bits, sum, term)),
              half,
            ),
          );
    }
  }
}

/** For lanes of at most 32 bits. */
export function multiplyHigh(v: Sse, bits: number, isSigned: boolean, x: Reg, y: Reg): Reg {
  if (bits === 16) return v.op(isSigned ? 'PMULHW' : 'PMULHUW', x, y);
  if (bits === 8) {
    // With each byte at the top of a word, the high half of a product is the whole product of the bytes.
    const [low, high] = ['PUNPCKLBW', 'PUNPCKHBW'].map((stem) => {
      const [p, q] = [x, y].map((reg) => v.op(stem, v.zero(), reg));
      return v.shift('PSRLW', multiplyHigh(v, 16, isSigned, p, q), 8);
    });
    return v.op('PACKUSWB', low, high);
  }
  if (isSigned && v.has('PMULDQ')) return productHalves(v, 'PMULDQ', 1, x, y);
  const unsigned = productHalves(v, 'PMULUDQ', 1, x, y);
  if (!isSigned) return unsigned;
  return subtract(v, bits, unsigned, add(v, bits, v.and(signs(v, bits, x), y), v.and(signs(v, bits, y), x)));
}

export function popCount(v: Sse, bits: number, x: Reg): Reg {
  const field = (reg: Reg, offset: number, mask: bigint): Reg => v.and(v.shift('PSRLW', reg, offset), v.splat(8, mask));
  const pairs = subtract(v, 8, x, field(x, 1, 0x55n));
  const nibbles = add(v, 8, field(pairs, 0, 0x33n), field(pairs, 2, 0x33n));
  const bytes = field(add(v, 8, nibbles, v.shift('PSRLW', nibbles, 4)), 0, 0x0fn);
  if (bits === 8) return bytes;
  if (bits === 64) return v.op('PSADBW', bytes, v.zero());
  const words = v.shift('PSRLW', add(v, 8, bytes, v.shift('PSLLW', bytes, 8)), 8);
  return bits === 16 ? words : v.op('PMADDWD', words, v.splat(16, 1n));
}

export function leadingZeros(v: Sse, bits: number, x: Reg): Reg {
  for (let count = 1; count < bits; count *= 2) x = v.or(x, shiftBy(v, 'PSRL', bits, x, count));
  return popCount(v, bits, v.not(x));
}

export const trailingZeros = (v: Sse, bits: number, x: Reg): Reg =>
  popCount(v, bits, v.op('PANDN', x, add(v, bits, x, v.splat(bits, -1n))));
