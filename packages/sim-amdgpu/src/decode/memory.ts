// SMEM, DS, FLAT (with GLOBAL and SCRATCH) and MUBUF: how each forms an address, and in which queue it waits.
import { fail, hex } from '../errors.js';
import { bytesInRange } from '../machine/buffer-range.js';
import { LOCAL_BASE, PRIVATE_BASE, SCRATCH_BASE } from '../machine/memory.js';
import {
  atomic,
  atomicWithin,
  inActiveLanes,
  transfer,
  transferWithin,
  type Addressing,
  type Range,
} from '../machine/memory-unit.js';
import { widthOf, type Operand } from '../machine/operand.js';
import { FIRST_VGPR, FLAT_SCRATCH, HIDDEN_FLAT_SCRATCH, M0, MAX_LANES } from '../machine/registers.js';
import { Queue } from '../machine/scoreboard.js';
import type { Wave } from '../machine/wave.js';
import { bit, field, signedField, TWO_32 } from '../numbers.js';
import { Gen } from '../processors.js';
import { localAccesses, vectorAccesses, type Access, type Transfer } from '../semantics/accesses.js';
import { ignored, type Special } from '../semantics/control.js';
import { localPermutes } from '../semantics/cross-lane.js';
import type { Decoding, Execute } from './decoding.js';
import { placesIn, Table } from './table.js';

const [smem, mubuf] = [placesIn('smem'), placesIn('mubuf')];

export const MEMORY_TABLE = new Table<Access | Special>(() => [
  ...vectorAccesses(),
  ...localAccesses(),
  ...localPermutes(),
  ...[1, 2, 4, 8, 16].map((count, opcode): Transfer => {
    return { kind: 'load', name: `s_load_dword${count > 1 ? `x${count}` : ''}`, places: smem(opcode), size: 4 * count };
  }),
  ignored('s_dcache_inv', smem({ gfx8: 32, gfx11: 33 })),
  ignored('s_dcache_wb', smem({ gfx8: 33, gfx10: null })),
  ignored('s_gl1_inv', smem({ gfx10: 31, gfx11: 32 })),
  ignored('buffer_wbinvl1', mubuf({ gfx8: 62, gfx10: null })),
  ignored('buffer_wbinvl1_vol', mubuf({ gfx8: 63, gfx10: null })),
  ignored('buffer_gl0_inv', mubuf({ gfx10: 113, gfx11: 43 })),
  ignored('buffer_gl1_inv', mubuf({ gfx10: 114, gfx11: 44 })),
]);

/** The registers that a transfer reads or writes, from the operand code `first` on. */
function dataOf(d: Decoding, { kind, size, half }: Transfer, first: number): Operand[] {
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
  const immediate = d.gen === Gen.GFX8 ? field(second, 19, 0) : signedField(second, 20, 0);
  if (d.gen >= Gen.GFX10) return [field(second, 31, 25), immediate];
  if (d.gen === Gen.GFX9 && bit(word, 14)) return [field(second, 31, 25), bit(word, 17) ? immediate : 0];
  return bit(word, 17) ? [undefined, immediate] : [field(second, 6, 0), 0];
}

export function decodeScalarLoad(d: Decoding): Execute {
  const [word, second] = [d.word(0), d.word(1)];
  const row = d.row(MEMORY_TABLE, 'smem', field(word, 25, 18)) as Transfer | Special;
  if ('build' in row) return row.build(d, word);
  const base = d.source(2 * field(word, 5, 0), 'u64');
  const [code, offset] = scalarOffset(d, word, second);
  const index = code === undefined ? undefined : d.source(code, 'u32');
  const address: Addressing = (wave) => {
    const exact = addressIn(base, wave, 0) + offset + (index?.word(wave.registers) ?? 0);
    return global(exact - (exact % 4));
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
  const [data, to] = [[field(second, 15, 8), field(second, 23, 16)], field(second, 31, 24)];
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
  return gen === Gen.GFX11 ? wave.scratchBase : wave.pair(gen === Gen.GFX9 ? FLAT_SCRATCH : HIDDEN_FLAT_SCRATCH);
}

const SEGMENTS = ['flat', 'scratch', 'global'] as const;
const NO_BASE = 0x7f;

function segmentAddressing(d: Decoding, isScratch: boolean, second: number, offset: number): Addressing {
  const [index, code] = [field(second, 7, 0), field(second, 22, 16)];
  const hasBase = code !== NO_BASE && code !== d.nullCode;
  if (!isScratch) {
    const base = hasBase ? d.source(code, 'u64') : d.vectorSource(index, 'u64');
    const added = hasBase ? d.vectorSource(index) : undefined;
    return (wave, lane) => global(addressIn(base, wave, lane) + (added?.word(wave.registers, lane) ?? 0) + offset);
  }
  const hasIndex = d.gen === Gen.GFX11 ? bit(second, 23) : code === (d.gen === Gen.GFX9 ? NO_BASE : d.nullCode);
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
  const [word, second] = [d.word(0), d.word(1)];
  const row = d.row(MEMORY_TABLE, 'flat', field(word, 24, 18)) as Access;
  const isLate = d.gen === Gen.GFX11;
  const segment = SEGMENTS.at(isLate ? field(word, 17, 16) : field(word, 15, 14)) ?? d.unknown('an invalid segment');
  d.name = `${segment}_${row.name}`;
  if (!isLate && bit(word, 13)) d.unknown('a load into local memory');
  const offset = d.gen === Gen.GFX8 ? 0 : signedField(word, d.gen === Gen.GFX10 ? 11 : 12, 0);
  const build = (address: Addressing): Execute =>
    vectorAccess(d, row, address, field(second, 15, 8), field(second, 31, 24), bit(word, isLate ? 14 : 16));
  if (segment === 'flat') {
    if (offset < 0) d.unknown('a negative flat offset');
    return flatAccess(d, row, d.vectorSource(field(second, 7, 0), 'u64'), offset, build);
  }
  const execute = build(segmentAddressing(d, segment === 'scratch', second, offset));
  return isInVectorQueue(d) ? queued(d, Queue.Vector, execute) : execute;
}

/** In the last word of a buffer's descriptor: each lane has an element of its own, as scratch needs. */
export const ADDS_LANE_BIT = 23;

export function decodeBuffer(d: Decoding): Execute {
  const [word, second] = [d.word(0), d.word(1)];
  const opcode = field(word, d.gen < Gen.GFX10 ? 24 : 25, 18);
  const row = d.row(MEMORY_TABLE, MEMORY_TABLE.find(d.gen, 'flat', opcode) ? 'flat' : 'mubuf', opcode);
  if ('build' in row) return row.build(d, word);
  d.name = `buffer_${row.name}`;
  const isLate = d.gen === Gen.GFX11;
  if (isLate ? bit(second, 21) : bit(word, 16) || bit(second, 23)) d.unknown('the lds or tfe modifier');
  const [hasOffset, hasIndex] = isLate ? [bit(second, 22), bit(second, 23)] : [bit(word, 12), bit(word, 13)];
  const index = hasIndex ? d.vectorSource(field(second, 7, 0)) : undefined;
  const added = hasOffset ? d.vectorSource(field(second, 7, 0) + Number(hasIndex)) : undefined;
  const descriptor = [0, 1, 2, 3].map((i) => d.source(4 * field(second, 20, 16) + i, 'u32'));
  const moved = d.source(field(second, 31, 24), 'u32');
  const offsetOf = ({ registers }: Wave, lane: number): number =>
    ((added?.word(registers, lane) ?? 0) + field(word, 11, 0)) >>> 0;
  const address: Addressing = (wave, lane, size) => {
    const { registers } = wave;
    const high = descriptor[1].word(registers);
    const base = descriptor[0].word(registers) + field(high, 15, 0) * TWO_32 + moved.word(registers);
    const offset = offsetOf(wave, lane);
    if (bit(descriptor[3].word(registers), ADDS_LANE_BIT)) return wave.privateAddress(base, lane, offset, size);
    if (field(high, 31, d.gen === Gen.GFX11 ? 30 : 31) !== 0) fail('a swizzled buffer is not supported');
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
  const execute = vectorAccess(d, row, address, field(second, 15, 8), field(second, 15, 8), bit(word, 14), range);
  return isInVectorQueue(d) ? queued(d, Queue.Vector, execute) : execute;
}
