// Finds an instruction's encoding family by its leading bits, and hands it to that family's decoder.
import { Gen } from '../processors.js';
import { Decoding, type Execute, type Instruction, type Limits } from './decoding.js';
import { decodeBuffer, decodeFlat, decodeLocal, decodeScalarLoad } from './memory.js';
import { decodeSop1, decodeSop2, decodeSopc, decodeSopk, decodeSopp } from './scalar.js';
import { decodeVop1, decodeVop2, decodeVop3, decodeVopc } from './vector.js';
import { decodeDual, decodePacked } from './vector-pairs.js';

/** The first that matches is taken. */
const FAMILIES: readonly (readonly [prefix: string, from: Gen, to: Gen, decode: (d: Decoding) => Execute])[] = [
  ['0111111', Gen.GFX8, Gen.GFX12, decodeVop1],
  ['0111110', Gen.GFX8, Gen.GFX12, decodeVopc],
  ['0', Gen.GFX8, Gen.GFX12, decodeVop2],
  ['101111101', Gen.GFX8, Gen.GFX12, decodeSop1],
  ['101111110', Gen.GFX8, Gen.GFX12, decodeSopc],
  ['101111111', Gen.GFX8, Gen.GFX12, decodeSopp],
  ['1011', Gen.GFX8, Gen.GFX12, decodeSopk],
  ['10', Gen.GFX8, Gen.GFX12, decodeSop2],
  ['110000', Gen.GFX8, Gen.GFX950, decodeScalarLoad],
  ['111101', Gen.GFX10, Gen.GFX12, decodeScalarLoad],
  ['110100111', Gen.GFX9, Gen.GFX950, decodePacked],
  ['11001100', Gen.GFX10, Gen.GFX12, decodePacked],
  ['110100', Gen.GFX8, Gen.GFX950, decodeVop3],
  ['110101', Gen.GFX10, Gen.GFX12, decodeVop3],
  ['110010', Gen.GFX11, Gen.GFX12, decodeDual],
  ['110110', Gen.GFX8, Gen.GFX12, decodeLocal],
  ['110111', Gen.GFX8, Gen.GFX11_5, decodeFlat],
  ['111011', Gen.GFX12, Gen.GFX12, decodeFlat],
  ['111000', Gen.GFX8, Gen.GFX11_5, decodeBuffer],
  ['110001', Gen.GFX12, Gen.GFX12, decodeBuffer],
];

/** `fetch` gives the words from the instruction's first on. */
export function decode(gen: Gen, limits: Limits, fetch: (index: number) => number): Instruction {
  const d = new Decoding(gen, limits, fetch);
  const bits = d.word(0).toString(2).padStart(32, '0');
  const family = FAMILIES.find(([prefix, from, to]) => gen >= from && gen <= to && bits.startsWith(prefix));
  return d.finish(family ? family[3](d) : d.unknown('its encoding is not simulated'));
}
