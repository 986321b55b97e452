// The 16-bit channels of images and formatted buffers, in the registers that the instructions read and write.
import { type LLT, type Reg, s16, s32 } from '@gisel/core';
import { type Rewriter, needs } from '@gisel/core/target';
import { Gen, gpuOf } from '../gpu.js';
import { v2s16 } from './types.js';

function channelsPerWord(b: Rewriter): number {
  const gpu = gpuOf(b.fn.subtarget);
  needs(gpu.gen >= Gen.GFX8, 'GFX8 or later, for channels of 16 bits');
  return gpu.hasUnpackedD16 ? 1 : 2;
}

const lanesOf = (b: Rewriter, value: Reg): Reg[] =>
  b.typeOf(value).isVector ? b.unmerge(b.typeOf(value).element, value) : [value];

export const tupleOf = (b: Rewriter, words: readonly Reg[]): Reg =>
  words.length === 1 ? words[0] : b.merge(s32.withLanes(words.length), words);

/** Two halves to a word. */
export function packHalves(b: Rewriter, halves: readonly Reg[]): Reg[] {
  return Array.from({ length: Math.ceil(halves.length / 2) }, (_, i) => {
    const pair = halves.slice(2 * i, 2 * i + 2);
    return pair.length === 1 ? b.anyext(s32, pair[0]) : b.bitcast(s32, b.merge(v2s16, pair));
  });
}

export const channelRegisters = (b: Rewriter, channels: number): LLT =>
  s32.withLanes(Math.ceil(channels / channelsPerWord(b)));

export function packChannels(b: Rewriter, value: Reg): Reg {
  const channels = lanesOf(b, value);
  return tupleOf(b, channelsPerWord(b) === 2 ? packHalves(b, channels) : channels.map((each) => b.anyext(s32, each)));
}

/** Lanes of `dst` beyond `count` are undefined. */
export function unpackChannels(b: Rewriter, dst: Reg, registers: Reg, count: number): void {
  const isPacked = channelsPerWord(b) === 2;
  const channels = lanesOf(b, registers)
    .flatMap((word) => (isPacked ? b.unmerge(s16, b.bitcast(v2s16, word)) : b.trunc(s16, word)))
    .slice(0, count);
  while (channels.length < b.typeOf(dst).lanes) channels.push(b.undef(s16));
  if (channels.length === 1) b.copy(dst, channels[0]);
  else b.merge(dst, channels);
}
