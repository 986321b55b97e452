// Shuffles as masks of bytes, and the instructions whose masks are fixed.
import type { Reg } from '@gisel/core';
import { times } from '@gisel/core/target';
import { type Sse, letter, unpackStem } from './sse.js';

/** For each of a result's 16 bytes: 16 times a source's number plus a byte of that source, or `ANY`, or `ZERO`. */
export type Mask = readonly number[];

export const [ANY, ZERO] = [-1, -2];
export const BYTES = 16;

export const sourceOf = (byte: number): number => byte >> 4;

export const sourcesOf = (mask: Mask): number[] => [...new Set(mask.filter((byte) => byte >= 0).map(sourceOf))];

export const isInPlace = (mask: Mask): boolean => mask.every((byte, i) => byte < 0 || byte % BYTES === i);

/** The mask by lanes of `size` bytes, if it moves such lanes whole. */
export function byLanes(mask: Mask, size: number): number[] | undefined {
  const lanes = new Array<number>(BYTES / size).fill(ANY);
  for (let i = 0; i < BYTES; i++) {
    if (mask[i] === ANY) continue;
    const [at, lane] = [Math.floor(i / size), mask[i] === ZERO ? ZERO : (mask[i] - (i % size)) / size];
    const isWhole = mask[i] === ZERO || mask[i] % size === i % size;
    if (!isWhole || (lanes[at] !== ANY && lanes[at] !== lane)) return undefined;
    lanes[at] = lane;
  }
  return lanes;
}

export const byBytes = (lanes: readonly number[], size: number): Mask =>
  lanes.flatMap((lane) => times(size, (i) => (lane < 0 ? lane : lane * size + i)));

/** An instruction that does the same to any two sources. */
export interface FixedShuffle {
  readonly mask: Mask;
  readonly emit: (v: Sse, x: Reg, y: Reg) => Reg;
}

/** What the two sources of `instruction` must be for it to give `wanted`. */
export function sourcesFor(instruction: Mask, wanted: Mask): [Mask, Mask] | undefined {
  for (let i = 0; i < BYTES; i++) if (instruction[i] === ZERO && wanted[i] >= 0) return undefined;
  const bytes = new Array<number>(2 * BYTES).fill(ANY);
  for (let i = 0; i < BYTES; i++) if (instruction[i] !== ZERO) bytes[instruction[i]] = wanted[i];
  return [bytes.slice(0, BYTES), bytes.slice(BYTES)];
}

/** Interleaves lanes of `size` bytes from the low halves of its sources, or the high ones. */
export function unpack(size: number, half: number): FixedShuffle {
  const count = BYTES / size;
  const lanes = times(count, (i) => (i % 2) * count + (half * count) / 2 + (i >> 1));
  return { mask: byBytes(lanes, size), emit: (v, x, y) => v.op(unpackStem(half, 8 * size), x, y) };
}

/** Within lanes of `size` bytes. A positive distance moves bytes down. */
function shift(size: number, distance: number): FixedShuffle {
  const stem = `PS${distance > 0 ? 'R' : 'L'}L${size === BYTES ? 'DQ' : letter(8 * size)}`;
  const staysInLane = (i: number): boolean => Math.floor((i + distance) / size) === Math.floor(i / size);
  return {
    mask: times(BYTES, (i) => (staysInLane(i) ? i + distance : ZERO)),
    emit: (v, x) => v.shift(stem, x, Math.abs(distance) * (size === BYTES ? 1 : 8)),
  };
}

export const LANE_SIZES: readonly number[] = [8, 4, 2, 1];

export const fixedShuffles = (hasAlign: boolean): FixedShuffle[] => [
  ...LANE_SIZES.flatMap((size) => [unpack(size, 0), unpack(size, 1)]),
  { mask: byBytes([0, ZERO], 8), emit: (v, x) => v.op('MOVQ', x) },
  { mask: byBytes([2, 1], 8), emit: (v, x, y) => v.op('MOVSD', x, y) },
  { mask: byBytes([4, 1, 2, 3], 4), emit: (v, x, y) => v.op('MOVSS', x, y) },
  ...[2, 4, 8, BYTES].flatMap((size) => times(size - 1, (n) => [shift(size, n + 1), shift(size, -n - 1)]).flat()),
  ...times(hasAlign ? BYTES - 1 : 0, (n): FixedShuffle => ({
    mask: times(BYTES, (i) => i + n + 1),
    emit: (v, x, y) => v.withImmediate('PALIGNR', n + 1, y, x),
  })),
];
