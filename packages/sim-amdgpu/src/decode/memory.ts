// SMEM, DS, FLAT (with GLOBAL and SCRATCH) and MUBUF: how each forms an address, and in which queue it waits.
import { fail, hex } from '../errors.js';
import { bytesInRange } from '../machine/buffer-range.js';
import {
  type Addressing,
  type Range,
  atomic,
  atomicWithin,
  inActiveLanes,
  transfer,
  transferWithin,
} from '../machine/memory-unit.js';
import { LOCAL_BASE, PRIVATE_BASE, SCRATCH_BASE } from '../machine/memory.js';
import { type Operand, widthOf } from '../machine/operand.js';
import { FIRST_VGPR, FLAT_SCRATCH, HIDDEN_FLAT_SCRATCH, M0, MAX_LANES } from '../machine/registers.js';
import { Queue } from '../machine/scoreboard.js';
import type { Wave } from '../machine/wave.js';
import { TWO_32, bit, field, signedField } from '../numbers.js';
import { Gen, hasArchitectedScratch, isGfx9 } from '../processors.js';
import { type Access, type Transfer, localAccesses, vectorAccesses } from '../semantics/accesses.js';
import { type Special, ignored, special } from '../semantics/control.js';
import { localPermutes } from '../semantics/cross-lane.js';
import type { Decoding, Execute } from './decoding.js';
import { type FlatFields, bufferFields, fileOf, flatFields } from './memory-fields.js';
import { type ByGeneration, type Place, Table, placesIn } from './table.js';

const [smem, mubuf] = [placesIn('smem'), placesIn('mubuf')];

const scalarLoad = (name: string, opcode: number | ByGeneration, size: number): Transfer => ({
  kind: 'load',
  name: `s_load_${name}`,
  places: smem(opcode),
  size,
});

/** There are no caches, but some of the instructions that control them count as loads. */
const counted = (name: string, places: Place[]): Special =>
  special(name, places, (d) => queued(d, Queue.Vector, () => undefined));

export const MEMORY_TABLE = new Table<Access | Special>(() => [
  ...vectorAccesses(),
  ...localAccesses(),
  ...localPermutes(),
  ...[1, 2, 4, 8, 16].map((count, opcode) => scalarLoad(`dword${count > 1 ? `x${count}` : ''}`, opcode, 4 * count)),
  scalarLoad('dwordx3', { gfx12: 5 }, 12),
  ...['i8', 'u8', 'i16', 'u16'].map((type, i) => ({
    ...scalarLoad(type, { gfx12: 8 + i }, i < 2 ? 1 : 2),
    isSigned: i % 2 === 0,
  })),
  ignored('s_dcache_inv', smem({ gfx8: 32, gfx11: 33 })),
  ignored('s_dcache_wb', smem({ gfx8: 33, gfx10: null })),
  ignored('s_gl1_inv', smem({ gfx10: 31, gfx11: 32, gfx12: null })),
  ignored('buffer_wbinvl1', mubuf({ gfx8: 62, gfx942: null, gfx10: null })),
  ignored('buffer_wbinvl1_vol', mubuf({ gfx8: 63, gfx942: null, gfx10: null })),
  ignored('buffer_gl0_inv', mubuf({ gfx10: 113, gfx11: 43, gfx12: null })),
  ignored('buffer_gl1_inv', mubuf({ gfx10: 114, gfx11: 44, gfx12: null })),
  counted('buffer_wbl2', mubuf({ gfx90a: 40 })),
  ignored('buffer_invl2', mubuf({ gfx90a: 41, gfx942: null })),
  ignored('buffer_inv', mubuf({ gfx942: 41 })),
  counted('inv', placesIn('flat')({ gfx12: 43 })),
  ignored('wb', placesIn('flat')({ gfx12: 44 })),
]);

/** The registers that a transfer reads or writes, from the operand code `first` on. */
function dataOf(d: Decoding, { kind, size, half }: Transfer, first: number): Operand[] {
  if (first >= FIRST_VGPR) d.requireAligned(first, size / 4);
  return Array.from({ length: Math.ceil(size / 4) }, (_word, index) => {
    const operand = kind === 'load' ? d.result(first + index, 'u32') : d.source(first + index, 'u32');
    if (half !== undefined) operand.select(half, 16).rest = 'kept';
    return operand;
  });
}

function queued(d: Decoding, queue: Queue, execute: Execute): Execute {
  const results = d.resultSlots();
  if (queue !== Queue.Scalar) d.queues |= 1 << queue;
  return (wave) => {
    execute(wave);
    wave.scoreboard.issue(queue, results);
  };
}

const addressIn = (operand: Operand, { registers }: Wave, lane: number): number =>
  operand.word(registers, lane) + registers[operand.offset + (operand.isVector ? lane + MAX_LANES : 1)] * TWO_32;

const isIn = (aperture: number, address: number): boolean => address >= aperture && address < aperture + TWO_32;

function global(address: number): number {
  if (address >= LOCAL_BASE && address < SCRATCH_BASE) fail(`a global access at ${hex(address)}, outside any buffer`);
  return address;
}

function scalarOffset(d: Decoding, word: number, second: number): [register: number | undefined, constant: number] {
  const immediate = d.gen === Gen.GFX8 ? field(second, 19, 0) : signedField(second, d.gen >= Gen.GFX12 ? 23 : 20, 0);
  if (d.gen >= Gen.GFX10) return [field(second, 31, 25), immediate];
  if (isGfx9(d.gen) && bit(word, 14)) return [field(second, 31, 25), bit(word, 17) ? immediate : 0];
  return bit(word, 17) ? [undefined, immediate] : [field(second, 6, 0), 0];
}

export function decodeScalarLoad(d: Decoding): Execute {
  const [word, second] = [d.word(0), d.word(1)];
  const row = d.row(MEMORY_TABLE, 'smem', d.gen >= Gen.GFX12 ? field(word, 18, 13) : field(word, 25, 18)) as
    Transfer | Special;
  if ('build' in row) return row.build(d, word);
  const base = d.source(2 * field(word, 5, 0), 'u64');
  const [code, offset] = scalarOffset(d, word, second);
  const index = code === undefined ? undefined : d.source(code, 'u32');
  const address: Addressing = (wave) => {
    const exact = addressIn(base, wave, 0) + offset + (index?.word(wave.registers) ?? 0);
    return global(exact - (exact % Math.min(row.size, 4)));
  };
  const load = transfer(row, [{ address, data: dataOf(d, row, field(word, 12, 6)) }]);
  return queued(d, Queue.Scalar, (wave) => load(wave, 0));
}

export function decodeLocal(d: Decoding): Execute {
  const [word, second] = [d.word(0), d.word(1)];
  const isEarly = d.gen < Gen.GFX10;
  const row = d.row(MEMORY_TABLE, 'ds', isEarly ? field(word, 24, 17) : field(word, 25, 18));
  if (bit(word, isEarly ? 16 : 17)) d.unknown('the global data share');
  if ('build' in row) return queued(d, Queue.Local, row.build(d, word));
  const base = d.vectorSource(field(second, 7, 0));
  const file = fileOf(d, word, 25);
  const [data, to] = [[file + field(second, 15, 8), file + field(second, 23, 16)], file + field(second, 31, 24)];
  const at =
    (offset: number): Addressing =>
    ({ registers }, lane, size) => {
      const address = (base.word(registers, lane) + offset) >>> 0;
      if (d.gen === Gen.GFX8 && address + size > registers[M0]) fail('a local access beyond the limit in m0');
      return LOCAL_BASE + address;
    };
  if (row.kind === 'atomic') {
    // Until GFX11, the value to compare with comes first.
    if (row.compares && d.gen < Gen.GFX11) data.reverse();
    const expected = row.compares ? d.vectorSource(data[1], row.type) : undefined;
    const result = row.returns ? d.vectorResult(to, row.type) : undefined;
    const update = atomic(row, at(field(word, 15, 0)), d.vectorSource(data[0], row.type), expected, result);
    return queued(d, Queue.Local, inActiveLanes(update));
  }
  const unit = row.size * (row.pairStride ?? 0);
  const offsets = row.pairStride ? [field(word, 7, 0) * unit, field(word, 15, 8) * unit] : [field(word, 15, 0)];
  const elements = offsets.map((offset, i) => ({
    address: at(offset),
    data: dataOf(d, row, FIRST_VGPR + (row.kind === 'load' ? to + (i * row.size) / 4 : data[i])),
  }));
  return queued(d, Queue.Local, inActiveLanes(transfer(row, elements)));
}

function vectorAccess(
  d: Decoding,
  row: Access,
  address: Addressing,
  data: number,
  to: number,
  returns: boolean,
  range?: Range,
): Execute {
  if (row.kind !== 'atomic') {
    const element = { address, data: dataOf(d, row, FIRST_VGPR + (row.kind === 'load' ? to : data)) };
    return inActiveLanes(range ? transferWithin(range, row, element) : transfer(row, [element]));
  }
  const expected = row.compares ? d.vectorSource(data + widthOf(row.type) / 32, row.type) : undefined;
  const result = returns ? d.vectorResult(to, row.type) : undefined;
  const update = atomic(row, address, d.vectorSource(data, row.type), expected, result);
  return inActiveLanes(range ? atomicWithin(range, widthOf(row.type) / 8, update, result) : update);
}

/** From GFX10 on, what returns nothing has a counter of its own, which no register depends on. */
const isInVectorQueue = (d: Decoding): boolean => d.gen < Gen.GFX10 || d.resultSlots().length > 0;

function flatScratchBase(wave: Wave, gen: Gen): number {
  if (gen === Gen.GFX8) return SCRATCH_BASE + wave.registers[FLAT_SCRATCH + 1] * 256;
  return hasArchitectedScratch(gen) ? wave.scratchBase : wave.pair(isGfx9(gen) ? FLAT_SCRATCH : HIDDEN_FLAT_SCRATCH);
}

function segmentAddressing(d: Decoding, { segment, vaddr: index, saddr, hasIndex, offset }: FlatFields): Addressing {
  const [hasBase, code] = [saddr !== undefined, saddr ?? 0];
  if (segment === 'global') {
    const base = hasBase ? d.source(code, 'u64') : d.vectorSource(index, 'u64');
    const added = hasBase ? d.vectorSource(index) : undefined;
    return (wave, lane) => global(addressIn(base, wave, lane) + (added?.word(wave.registers, lane) ?? 0) + offset);
  }

  const [base, added] = [hasBase ? d.source(code, 'u32') : undefined, hasIndex ? d.vectorSource(index) : undefined];
  return (wave, lane, size) => {
    const start = ((base?.word(wave.registers) ?? 0) + (added?.word(wave.registers, lane) ?? 0) + offset) | 0;
    return wave.privateAddress(flatScratchBase(wave, d.gen), lane, start, size);
  };
}

/** Where a flat access goes is known only as it runs, and so is the counter that its result waits on. */
function flatAccess(
  d: Decoding,
  row: Access,
  base: Operand,
  offset: number,
  build: (address: Addressing) => Execute,
): Execute {
  let reached = 0;
  const execute = build((wave, lane, size) => {
    const address = addressIn(base, wave, lane) + offset;
    reached |= 1 << (isIn(LOCAL_BASE, address) ? Queue.Local : Queue.Vector);
    if (!isIn(PRIVATE_BASE, address)) return address;
    if (row.kind === 'atomic' && size > 4) fail('a 64-bit atomic on private memory, which the hardware drops');
    return wave.privateAddress(flatScratchBase(wave, d.gen), lane, address - PRIVATE_BASE, size);
  });
  const [results, isCounted] = [d.resultSlots(), isInVectorQueue(d)];
  d.queues = (1 << Queue.Vector) | (1 << Queue.Local);
  return (wave) => {
    reached = 0;
    execute(wave);
    const isLocal = bit(reached, Queue.Local);
    if (isCounted) wave.scoreboard.issue(Queue.Vector, bit(reached, Queue.Vector) ? results : []);
    // Before GFX10, one that reaches no local memory may leave that counter out of turn.
    if (isLocal || d.gen >= Gen.GFX10) wave.scoreboard.issue(Queue.Local, isLocal ? results : []);
  };
}

export function decodeFlat(d: Decoding): Execute {
  const fields = flatFields(d);
  const { segment, offset } = fields;
  const row = d.row(MEMORY_TABLE, 'flat', fields.opcode);
  d.name = `${segment}_${row.name}`;
  if ('build' in row) return row.build(d, d.word(0));
  const build = (address: Addressing): Execute => vectorAccess(d, row, address, fields.data, fields.to, fields.returns);
  if (segment === 'flat') {
    if (offset < 0 && d.gen < Gen.GFX12) d.unknown('a negative flat offset');
    return flatAccess(d, row, d.vectorSource(fields.vaddr, 'u64'), offset, build);
  }
  const execute = build(segmentAddressing(d, fields));
  return isInVectorQueue(d) ? queued(d, Queue.Vector, execute) : execute;
}

/** In the last word of a buffer's descriptor: each lane has an element of its own, as scratch needs. */
export const ADDS_LANE_BIT = 23;

export function decodeBuffer(d: Decoding): Execute {
  const fields = bufferFields(d);
  const { opcode, vaddr, hasIndex, data } = fields;
  const row = d.row(MEMORY_TABLE, MEMORY_TABLE.find(d.gen, 'flat', opcode) ? 'flat' : 'mubuf', opcode);
  if ('build' in row) return row.build(d, d.word(0));
  d.name = `buffer_${row.name}`;
  if (fields.isUnusual) d.unknown('the lds or tfe modifier');
  const index = hasIndex ? d.vectorSource(vaddr) : undefined;
  const added = fields.hasOffset ? d.vectorSource(vaddr + Number(hasIndex)) : undefined;
  const descriptor = [0, 1, 2, 3].map((i) => d.source(fields.resource + i, 'u32'));
  const moved = d.source(fields.soffset, 'u32');
  const offsetOf = ({ registers }: Wave, lane: number): number =>
    ((added?.word(registers, lane) ?? 0) + fields.offset) >>> 0;
  const address: Addressing = (wave, lane, size) => {
    const { registers } = wave;
    const high = descriptor[1].word(registers);
    const base = descriptor[0].word(registers) + field(high, 15, 0) * TWO_32 + moved.word(registers);
    const offset = offsetOf(wave, lane);
    if (bit(descriptor[3].word(registers), ADDS_LANE_BIT)) return wave.privateAddress(base, lane, offset, size);
    if (field(high, 31, d.gen >= Gen.GFX11 ? 30 : 31) !== 0) fail('a swizzled buffer is not supported');
    return global(base + (index?.word(registers, lane) ?? 0) * field(high, 29, 16) + offset);
  };
  const range: Range = (wave, lane) => {
    const { registers } = wave;
    const flags = descriptor[3].word(registers);
    if (bit(flags, ADDS_LANE_BIT)) return Infinity;
    return bytesInRange(d.gen, {
      stride: field(descriptor[1].word(registers), 29, 16),
      records: descriptor[2].word(registers),
      flags,
      index: index?.word(registers, lane),
      offset: offsetOf(wave, lane),
    });
  };
  const execute = vectorAccess(d, row, address, data, data, fields.returns, range);
  return isInVectorQueue(d) ? queued(d, Queue.Vector, execute) : execute;
}
