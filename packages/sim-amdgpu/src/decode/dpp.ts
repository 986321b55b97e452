// DPP: a further word that says from which lane the first source comes.
import type { Shuffle } from '../machine/vector-unit.js';
import { bit, field } from '../numbers.js';
import { Gen } from '../processors.js';
import type { Decoding } from './decoding.js';

const [DPP8, DPP8_READING_INACTIVE, DPP16] = [0xe9, 0xea, 0xfa];

export const isDpp = (code: number, gen: Gen): boolean =>
  code === DPP16 || (gen >= Gen.GFX10 && (code === DPP8 || code === DPP8_READING_INACTIVE));
export const hasDppModifiers = (code: number): boolean => code === DPP16;

const inRow = (lane: number, position: number): number =>
  position >= 0 && position < 16 ? (lane & ~15) | position : -1;

/** The controls from `first` to `last`; `n` is the low four bits of one. */
const CONTROLS: readonly (readonly [first: number, last: number, from: (lane: number, n: number) => number])[] = [
  [0x101, 0x10f, (lane, n) => inRow(lane, (lane & 15) + n)], // row_shl
  [0x111, 0x11f, (lane, n) => inRow(lane, (lane & 15) - n)], // row_shr
  [0x121, 0x12f, (lane, n) => inRow(lane, (lane - n) & 15)], // row_ror
  [0x130, 0x130, (lane) => (lane < 63 ? lane + 1 : -1)], // wave_shl
  [0x134, 0x134, (lane) => (lane + 1) & 63], // wave_rol
  [0x138, 0x138, (lane) => lane - 1], // wave_shr
  [0x13c, 0x13c, (lane) => (lane - 1) & 63], // wave_ror
  [0x140, 0x140, (lane) => lane ^ 15], // row_mirror
  [0x141, 0x141, (lane) => lane ^ 7], // row_half_mirror
  [0x142, 0x142, (lane) => (lane & ~15) - 1], // row_bcast:15
  [0x143, 0x143, (lane) => (lane & ~31) - 1], // row_bcast:31
  [0x150, 0x15f, inRow], // row_share
  [0x160, 0x16f, (lane, n) => lane ^ n], // row_xmask
];

export function decodeShuffle(d: Decoding, code: number, word: number): Shuffle {
  const lanes = Array.from({ length: d.limits.waveSize }, (_, lane) => lane);
  if (code !== DPP16) {
    return {
      sourceLanes: lanes.map((lane) => (lane & ~7) | ((word >>> (8 + 3 * (lane & 7))) & 7)),
      isEnabled: () => true,
      readsZero: true,
      readsInactive: code === DPP8_READING_INACTIVE,
    };
  }
  const control = field(word, 16, 8);
  const inQuad = (lane: number): number => (lane & ~3) | ((control >> (2 * (lane & 3))) & 3);
  const from = control < 0x100 ? inQuad : CONTROLS.find(([first, last]) => control >= first && control <= last)?.[2];
  if (!from) return d.unknown(`DPP control ${control}`);
  return {
    sourceLanes: lanes.map((lane) => from(lane, control & 15)),
    isEnabled: (lane) => bit(word, 28 + (lane >> 4)) && bit(word, 24 + ((lane >> 2) & 3)),
    readsZero: bit(word, 19),
    readsInactive: d.gen >= Gen.GFX10 && bit(word, 18),
  };
}
