// The bits of the memory formats that GFX12 has laid out anew. Those of vector memory have three words.
import { addressModeOf } from '../instructions/memory.js';
import type { Encoding } from '../instructions/row.js';
import { Layout } from './layout.js';
import { SEGMENTS, policy } from './memory-layouts.js';

type Format = (l: Layout, op: number) => Layout;

const smem: Format = (l, op) => {
  l.long().fixed(26, 0x3d).fixed(13, op).value('sdst', 6, 7).value('saddr', 0, 6, 1);
  l.number('offset', 32, 24, -(2 ** 23)).value('soffset', 57, 7);
  return policy(l.fixed(57, l.has('offset') && !l.has('soffset') ? l.nullRegister : 0), [23, 24, undefined, 21, 22]);
};

const vectorMemory = (l: Layout, prefix: number, op: number): Layout =>
  policy(l.long(3).fixed(26, prefix).fixed(14, op), [52, 53, 54, 50, 51]);

const flat: Format = (l, op) => {
  vectorMemory(l, 0x3b, op).fixed(24, SEGMENTS.indexOf(l.form.encoding));
  l.value('saddr', 0, 7).fixed(0, l.has('saddr') ? 0 : l.nullRegister);
  l.fixed(49, Number(l.form.encoding === 'scratch' && l.has('vaddr')));
  return l
    .value('vdst', 32)
    .value('data', 55)
    .value('vaddr', 64)
    .number('offset', 72, 24, -(2 ** 23));
};

const withResource = (l: Layout): Layout => l.value(l.has('vdst') ? 'vdst' : 'data', 32).value('resource', 41, 9);

const buffer: Format = (l, op) => {
  const { offen, idxen } = addressModeOf(l.form);
  const isTyped = l.has('format');
  withResource(vectorMemory(l, 0x31, op | (isTyped ? 0x80 : 0))).value('soffset', 0, 7);
  l.number('format', 55, 7).fixed(55, Number(!isTyped)).fixed(62, Number(offen)).fixed(63, Number(idxen));
  return l.value('vaddr', 64).number('offset', 72, 23);
};

const mimg: Format = (l, op) => {
  const samples = l.has('sampler');
  withResource(vectorMemory(l, samples ? 0x39 : 0x34, op)).value('sampler', 55, 9);
  l.number('dimension', 0, 3).flag('r128', 4).flag('d16', 5).flag('a16', 6).number('dmask', 22, 4);
  l.flag('tfe', samples ? 3 : 55)
    .flag('unnormalised', 13)
    .flag('lwe', 40);
  [64, 72, 80, 88, 56].forEach((position, i) => l.value(`vaddr${i}`, position));
  return l;
};

export const GFX12_FORMATS: Readonly<Partial<Record<Encoding, Format>>> = {
  ...{ smem, flat, global: flat, scratch: flat },
  ...{ mubuf: buffer, mtbuf: buffer, mimg },
};
