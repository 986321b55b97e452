// The fields of flat and buffer instructions, wherever a generation has put them.
import { FIRST_AGPR } from '../machine/registers.js';
import { bit, field, signedField } from '../numbers.js';
import { Gen, hasArchitectedScratch, isCdna, isGfx9 } from '../processors.js';
import { Decoding } from './decoding.js';

/** What to add to the index of a data register: on CDNA, a bit moves them all to the AGPRs. */
export const fileOf = ({ gen }: Decoding, word: number, position: number): number =>
  isCdna(gen) && bit(word, position) ? FIRST_AGPR : 0;

const SEGMENTS = ['flat', 'scratch', 'global'] as const;
const NO_BASE = 0x7f;

export interface FlatFields {
  readonly opcode: number;
  readonly segment: (typeof SEGMENTS)[number];
  readonly offset: number;
  readonly vaddr: number;
  readonly saddr: number | undefined;
  /** Whether a scratch access uses `vaddr`. */
  readonly hasIndex: boolean;
  readonly data: number;
  readonly to: number;
  readonly returns: boolean;
}

export function flatFields(d: Decoding): FlatFields {
  const { gen } = d;
  const [word, second] = [d.word(0), d.word(1)];
  const segmentAt = (low: number): FlatFields['segment'] =>
    SEGMENTS.at(field(word, low + 1, low)) ?? d.unknown('an invalid segment');
  const base = (code: number): number | undefined => (code === NO_BASE || code === d.nullCode ? undefined : code);
  if (gen >= Gen.GFX12) {
    return {
      opcode: field(word, 21, 14),
      segment: segmentAt(24),
      offset: signedField(d.word(2), 31, 8),
      vaddr: field(d.word(2), 7, 0),
      saddr: base(field(word, 6, 0)),
      hasIndex: bit(second, 17),
      data: field(second, 30, 23),
      to: field(second, 7, 0),
      returns: bit(second, 20),
    };
  }
  const isLate = gen >= Gen.GFX11;
  const [code, file] = [field(second, 22, 16), fileOf(d, second, 23)];
  if (!hasArchitectedScratch(gen) && bit(word, 13)) d.unknown('a load into local memory');
  return {
    opcode: field(word, 24, 18),
    segment: segmentAt(isLate ? 16 : 14),
    offset: gen === Gen.GFX8 ? 0 : signedField(word, gen === Gen.GFX10 ? 11 : 12, 0),
    vaddr: field(second, 7, 0),
    saddr: base(code),
    hasIndex: isLate
      ? bit(second, 23)
      : hasArchitectedScratch(gen)
        ? bit(word, 13)
        : code === (isGfx9(gen) ? NO_BASE : d.nullCode),
    data: file + field(second, 15, 8),
    to: file + field(second, 31, 24),
    returns: bit(word, isLate ? 14 : 16),
  };
}

export interface BufferFields {
  readonly opcode: number;
  readonly offset: number;
  readonly vaddr: number;
  readonly hasOffset: boolean;
  readonly hasIndex: boolean;
  readonly resource: number;
  readonly soffset: number;
  readonly data: number;
  readonly returns: boolean;
  /** It loads into local memory, or reports failures. */
  readonly isUnusual: boolean;
}

export function bufferFields(d: Decoding): BufferFields {
  const { gen } = d;
  const [word, second] = [d.word(0), d.word(1)];
  if (gen >= Gen.GFX12) {
    return {
      opcode: field(word, 21, 14),
      offset: field(d.word(2), 31, 8),
      vaddr: field(d.word(2), 7, 0),
      hasOffset: bit(second, 30),
      hasIndex: bit(second, 31),
      resource: field(second, 17, 9),
      soffset: field(word, 6, 0),
      data: field(second, 7, 0),
      returns: bit(second, 20),
      isUnusual: bit(word, 22),
    };
  }
  const isLate = gen >= Gen.GFX11;
  return {
    opcode: field(word, gen < Gen.GFX10 ? 24 : 25, 18),
    offset: field(word, 11, 0),
    vaddr: field(second, 7, 0),
    hasOffset: isLate ? bit(second, 22) : bit(word, 12),
    hasIndex: isLate ? bit(second, 23) : bit(word, 13),
    resource: 4 * field(second, 20, 16),
    soffset: field(second, 31, 24),
    data: fileOf(d, second, 23) + field(second, 15, 8),
    returns: bit(word, 14),
    isUnusual: isLate ? bit(second, 21) : bit(word, 16) || (bit(second, 23) && !isCdna(gen)),
  };
}
