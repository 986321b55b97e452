// Makes the lanes of a vector wider or narrower.
import type { Reg } from '@gisel/core';
import { allOnes, partCount, times } from '@gisel/core/target';
import { permute } from './lanes.js';
import { REGISTER_BITS, type Sse, letter, unpackStem } from './sse.js';

/** A vector in registers, lowest lanes first. The lanes that fill up the last register may hold anything. */
export interface Packed {
  /** Of a lane. For a vector of `i1`, which is a mask, any width will do: each lane is all ones or all zeros. */
  readonly bits: number;
  readonly parts: readonly Reg[];
  /** The mask holds the opposite of each lane. A select then only exchanges its sources. */
  readonly isInverted?: boolean;
}

/** `repeat` fills a lane with copies of the narrow one. */
export type Extension = 'zero' | 'sign' | 'repeat';

function unpacked(v: Sse, { bits, parts }: Packed, lanes: number, above: (part: Reg) => Reg): Packed {
  const highs = parts.map(above);
  const wide = times(partCount(lanes, 2 * bits), (i) => v.op(unpackStem(i & 1, bits), parts[i >> 1], highs[i >> 1]));
  return { bits: 2 * bits, parts: wide };
}

export function extend(v: Sse, value: Packed, lanes: number, bits: number, kind: Extension): Packed {
  if (value.bits === bits) return value;
  const ratio = bits / value.bits;
  const beatsUnpacking = kind === 'sign' || (kind === 'zero' && (ratio > 2 || partCount(lanes, bits) === 1));
  if (v.hasSse41 && beatsUnpacking) {
    const stem = `PMOV${kind === 'sign' ? 'S' : 'Z'}X${letter(value.bits)}${letter(bits)}`;
    const piece = (i: number): Reg =>
      permute(v, REGISTER_BITS / ratio, value.parts[Math.floor(i / ratio)], [i % ratio]);
    return { bits, parts: times(partCount(lanes, bits), (i) => v.op(stem, piece(i))) };
  }
  if (kind !== 'sign')
    return extend(
      v,
      unpacked(v, value, lanes, (part) => (kind === 'zero' ? v.zero() : part)),
      lanes,
      bits,
      kind,
    );
  if (bits === 64)
    return unpacked(v, extend(v, value, lanes, 32, kind), lanes, (part) => v.op('PCMPGTD', v.zero(), part));
  const { parts } = extend(v, value, lanes, bits, 'repeat');
  return { bits, parts: parts.map((part) => v.shift(`PSRA${letter(bits)}`, part, bits - value.bits)) };
}

/** An odd last part has no `high`. Two parts may be one register, and then both count. */
export function halved({ bits, parts }: Packed, pack: (low: Reg, high: Reg | undefined) => Reg): Packed {
  const narrow = times(Math.ceil(parts.length / 2), (i) => pack(parts[2 * i], parts.at(2 * i + 1)));
  return { bits: bits / 2, parts: narrow };
}

const lowDoublewords = (v: Sse, value: Packed): Packed =>
  halved(value, (x, y) =>
    y === undefined ? v.withImmediate('PSHUFD', 0xe8, x) : v.withImmediate('SHUFPS', 0x88, x, y),
  );

/** Clamps signed lanes to the range of narrower ones. Lanes of 64 bits must be within 32 already. */
export function saturate(v: Sse, value: Packed, bits: number, isSigned: boolean): Packed {
  if (value.bits === 64 && bits < 64) value = lowDoublewords(v, value);
  while (value.bits > bits) {
    const stem = `PACK${isSigned || value.bits > 2 * bits ? 'SS' : 'US'}${value.bits === 32 ? 'DW' : 'WB'}`;
    value = halved(value, (x, y) => v.op(stem, x, y ?? x));
  }
  return value;
}

/** What is known of the top of every lane. */
export interface Range {
  readonly leadingZeros: number;
  readonly signBits: number;
}

export function truncate(
  v: Sse,
  value: Packed,
  lanes: number,
  bits: number,
  { leadingZeros, signBits }: Range,
): Packed {
  const dropped = value.bits - bits;
  const packsUnsigned = bits === 8 || v.hasSse41;
  if (signBits > dropped || bits >= 32) return saturate(v, value, bits, true);
  if (leadingZeros >= dropped && packsUnsigned) return saturate(v, value, bits, false);
  if (value.parts.length === 1)
    return {
      bits,
      parts: [
        permute(
          v,
          bits,
          value.parts[0],
          times(lanes, (i) => (i * value.bits) / bits),
        ),
      ],
    };
  const wide = value.bits === 64 ? lowDoublewords(v, value) : value;
  const parts = wide.parts.map((part) =>
    packsUnsigned ? v.and(part, v.splat(wide.bits, allOnes(bits))) : v.shift('PSRAD', v.shift('PSLLD', part, 16), 16),
  );
  return saturate(v, { bits: wide.bits, parts }, bits, !packsUnsigned);
}

export const resizeMask = (v: Sse, mask: Packed, lanes: number, bits: number): Packed => ({
  ...(bits > mask.bits ? extend(v, mask, lanes, bits, 'repeat') : saturate(v, mask, bits, true)),
  isInverted: mask.isInverted,
});
