// Instructions that move values between lanes, or between a lane and a scalar register.
import type { Decoding, Execute } from '../decode/decoding.js';
import { placesIn } from '../decode/table.js';
import type { Operand } from '../machine/operand.js';
import type { Wave } from '../machine/wave.js';
import { bit, field } from '../numbers.js';
import { Gen } from '../processors.js';
import { ignored, special, type Special } from './control.js';

const [vop1, vop3, ds] = [placesIn('vop1'), placesIn('vop3'), placesIn('ds')];

const activeLanes = (wave: Wave): number[] =>
  Array.from({ length: wave.size }, (_lane, index) => index).filter((lane) => wave.isActive(lane));

/** Gives each active lane the value that `valueOf` finds for it, if any, before any is written. */
function gather(result: Operand, valueOf: (wave: Wave, lane: number) => number | undefined): Execute {
  return (wave) => {
    const lanes = activeLanes(wave);
    const values = lanes.map((lane) => valueOf(wave, lane));
    values.forEach((value, i) => {
      if (value !== undefined) result.write(wave.registers, lanes[i], value, 0);
    });
  };
}

const valueIfActive = (wave: Wave, source: Operand, lane: number): number =>
  wave.isActive(lane) ? source.word(wave.registers, lane) : 0;

const longSource = (d: Decoding, index: number): Operand => d.source(field(d.word(1), 9 * index + 8, 9 * index), 'u32');

function readFirstLane(d: Decoding, word: number): Execute {
  const [result, source] = [d.result(field(word, 24, 17), 'u32'), d.source(field(word, 8, 0), 'u32')];
  return (wave) => result.write(wave.registers, 0, source.word(wave.registers, activeLanes(wave).at(0)), 0);
}

function readLane(d: Decoding, word: number): Execute {
  const [result, source, lane] = [d.result(field(word, 7, 0), 'u32'), longSource(d, 0), longSource(d, 1)];
  return ({ registers, size }) => result.write(registers, 0, source.word(registers, lane.word(registers) % size), 0);
}

function writeLane(d: Decoding, word: number): Execute {
  const [result, source, lane] = [d.vectorResult(field(word, 7, 0)), longSource(d, 0), longSource(d, 1)];
  return ({ registers, size }) => result.write(registers, lane.word(registers) % size, source.word(registers), 0);
}

/** Each lane picks from its own row of 16, or from the row at `rowFlip`, by a nibble of the two scalar sources. */
function permuteRows(rowFlip: number): Special['build'] {
  return (d, word) => {
    const [source, ...selectors] = [0, 1, 2].map((index) => longSource(d, index));
    const [readsInactive, readsZero] = [bit(word, 11), bit(word, 12)];
    return gather(d.vectorResult(field(word, 7, 0)), (wave, lane) => {
      const from = ((lane & ~15) ^ rowFlip) | ((selectors[(lane >> 3) & 1].word(wave.registers) >>> (4 * lane)) & 15);
      return readsInactive || wave.isActive(from) ? source.word(wave.registers, from) : readsZero ? 0 : undefined;
    });
  };
}

function swapHalves(d: Decoding, word: number): Execute {
  const source = d.source(field(word, 8, 0), 'u32');
  return gather(d.vectorResult(field(word, 24, 17)), (wave, lane) =>
    wave.size === 64 ? source.word(wave.registers, lane ^ 32) : undefined,
  );
}

export const crossLaneInstructions = (): Special[] => [
  ignored('v_nop', vop1(0)),
  special('v_readfirstlane_b32', vop1(2), readFirstLane),
  special('v_readlane_b32', vop3({ gfx8: 649, gfx10: 864 }), readLane),
  special('v_writelane_b32', vop3({ gfx8: 650, gfx10: 865 }), writeLane),
  special('v_permlane16_b32', vop3({ gfx10: 887, gfx11: 603 }), permuteRows(0)),
  special('v_permlanex16_b32', vop3({ gfx10: 888, gfx11: 604 }), permuteRows(16)),
  special('v_permlane64_b32', vop1({ gfx11: 103 }), swapHalves),
];

function swizzle(d: Decoding, word: number): Execute {
  if (field(word, 15, 14) === 3) d.unknown('a rotating or FFT swizzle');
  const source = d.vectorSource(field(d.word(1), 7, 0));
  const inQuad = (lane: number): number => (lane & ~3) | ((word >>> (2 * (lane & 3))) & 3);
  const byMasks = (lane: number): number =>
    (lane & 32) | (((lane & field(word, 4, 0)) | field(word, 9, 5)) ^ field(word, 14, 10));
  const from = bit(word, 15) ? inQuad : byMasks;
  return gather(d.vectorResult(field(d.word(1), 31, 24)), (wave, lane) => valueIfActive(wave, source, from(lane)));
}

/** A lane names another by a byte address: the one that it reads, or for a forward permute the one that it writes. */
function permute(isForward: boolean): Special['build'] {
  return (d, word) => {
    const [address, data] = [d.vectorSource(field(d.word(1), 7, 0)), d.vectorSource(field(d.word(1), 15, 8))];
    const reach = d.gen < Gen.GFX10 ? 63 : 31;
    const named = ({ registers }: Wave, lane: number): number =>
      (lane & ~reach) | (((address.word(registers, lane) + field(word, 15, 0)) >>> 2) & reach);
    return gather(d.vectorResult(field(d.word(1), 31, 24)), (wave, lane) => {
      const from = isForward ? activeLanes(wave).findLast((other) => named(wave, other) === lane) : named(wave, lane);
      return from === undefined ? 0 : valueIfActive(wave, data, from);
    });
  };
}

/** These go through local memory's hardware and its counter, but touch no memory. */
export const localPermutes = (): Special[] => [
  special('ds_swizzle_b32', ds({ gfx8: 61, gfx10: 53 }), swizzle),
  special('ds_permute_b32', ds({ gfx8: 62, gfx10: 178 }), permute(true)),
  special('ds_bpermute_b32', ds({ gfx8: 63, gfx10: 179 }), permute(false)),
];
