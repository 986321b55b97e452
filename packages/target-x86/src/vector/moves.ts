// What only moves lanes: loads and stores, shuffles, insertions, extractions and bitcasts.
import { G, type Instr, LLT, MemFlag, MemOperand, NO_REG, type Reg, s64 } from '@gisel/core';
import { alignmentAt, ceilPowerOf2, isMask, times } from '@gisel/core/target';
import { p0, vr128 } from '../registers.js';
import { type Lane, assemble, extract, looksLikeFloat } from './lanes.js';
import { v2s64 } from './legalize.js';
import type { Packed } from './resize.js';
import { REGISTER_BITS } from './sse.js';
import { type Lowering, type Lowerings, type Vectors, placeIn } from './values.js';

const REGISTER_BYTES = 16;

/** Whole registers, and then equal scalars: no byte beyond the vector is touched. */
function tiling(bytes: number): { whole: number; scalar: LLT; offsets: number[] } {
  const rest = bytes % REGISTER_BYTES;
  const size = alignmentAt(8, rest);
  return {
    whole: (bytes - rest) / REGISTER_BYTES,
    scalar: LLT.scalar(8 * size),
    offsets: times(rest / size, (i) => bytes - rest + i * size),
  };
}

function load(v: Vectors, type: LLT, address: Reg, access: MemOperand): Packed {
  const { b } = v;
  const { whole, scalar, offsets } = tiling(type.bytes);
  const read = (piece: LLT, offset: number): Reg =>
    b.load(piece, b.addressWithin(address, offset), access.slice(offset, piece));
  const parts = times(whole, (i) => v.fromWhole(read(v2s64, i * REGISTER_BYTES)));
  const rest = v.fromLanes(
    scalar.bits,
    offsets.map((offset) => read(scalar, offset)),
  );
  return { bits: type.elementBits, parts: [...parts, ...rest.parts] };
}

function store(v: Vectors, vector: Reg, address: Reg, access: MemOperand): void {
  const { b } = v;
  const [{ parts }, { whole, scalar, offsets }] = [v.packed(vector), tiling(b.typeOf(vector).bytes)];
  const write = (piece: Reg, offset: number): unknown =>
    b.store(piece, b.addressWithin(address, offset), access.slice(offset, b.typeOf(piece)));
  for (let i = 0; i < whole; i++) write(v.toWhole(v2s64, parts[i]), i * REGISTER_BYTES);
  offsets.forEach((offset, index) => {
    const piece = b.regOf(scalar);
    extract(v, piece, scalar.bits, { part: parts[whole], index }, true);
    write(piece, offset);
  });
}

const isPlainAccess = (mi: Instr): boolean => !mi.mem.isAtomic && mi.mem.bits === mi.type(0).bits;

const copyOf = (value: Packed, first: number, count: number): Lane[] => times(count, (i) => placeIn(value, first + i));

/** The lanes of these vectors, one after another. */
function lanesOf(v: Vectors, bits: number, ...vectors: Reg[]): Lane[] {
  return vectors.flatMap((reg) =>
    v.defOf(reg)?.opcode === G.IMPLICIT_DEF
      ? times<Lane>(v.b.typeOf(reg).lanes, () => undefined)
      : copyOf(v.plain(reg, bits), 0, v.b.typeOf(reg).lanes),
  );
}

const shuffle: Lowering = (v, mi) => {
  if (!mi.type(0).isVector || !mi.type(1).isVector) return undefined;
  const bits = v.commonBits(mi.reg(1), mi.reg(2));
  const lanes = lanesOf(v, bits, mi.reg(1), mi.reg(2));
  return v.fromLanes(
    bits,
    mi.object(3, 'shuffle-mask').lanes.map((lane) => (lane < 0 ? undefined : lanes[lane])),
  );
};

const concatenation: Lowering = (v, mi) => {
  const bits = v.commonBits(...mi.regs(1));
  return v.fromLanes(bits, lanesOf(v, bits, ...mi.regs(1)));
};

const unmerge: Lowering = (v, mi) => {
  const [results, source, type] = [mi.regs(0, mi.numDefs), mi.reg(mi.numDefs), mi.type(0)];
  if (type.element !== v.b.typeOf(source).element || !v.b.typeOf(source).isVector) return undefined;
  const { regs } = v.b.fn;
  const def = v.defOf(source);
  // The legalizer cancels this against the lanes that it computes.
  if (!type.isVector && def && !v.values.has(source) && def.opcode.isGeneric && !def.intrinsic) return undefined;
  if (!type.isVector)
    v.extractLanes(
      results.map((reg) => (regs.useCount(reg) > 0 ? reg : NO_REG)),
      source,
      0,
    );
  else {
    const value = v.plain(source, v.commonBits(source));
    results.forEach((reg, i) => v.values.set(reg, v.fromLanes(value.bits, copyOf(value, i * type.lanes, type.lanes))));
  }
  return true;
};

/** Puts the vector of an insertion or extraction on the stack. An index past the end stays within the slot. */
function inSlot(v: Vectors, mi: Instr): { slot: Reg; lane: Reg; access: (flags: MemFlag, type: LLT) => MemOperand } {
  const { b } = v;
  const [vector, index] = [mi.type(1), mi.reg(mi.numOperands - 1)];
  const { bytes } = vector.element;
  const lanes = ceilPowerOf2(vector.lanes);
  const slot = b.frameIndex(p0, b.fn.frame.createObject(lanes * bytes, REGISTER_BYTES));
  const access = (flags: MemFlag, type: LLT): MemOperand =>
    new MemOperand({ flags, type, baseAlign: type.isVector ? REGISTER_BYTES : bytes });
  store(v, mi.reg(1), slot, access(MemFlag.Store, vector));
  const within = b.and(s64, b.resize(G.ZEXT, s64, index), b.constant(s64, lanes - 1));
  return { slot, lane: b.ptrAdd(p0, slot, b.mul(s64, within, b.constant(s64, bytes))), access };
}

/** A constant index past the end gives poison, for which any lane will do. */
function constantIndex(mi: Instr): number | undefined {
  const index = mi.fn.regs.constant(mi.reg(mi.numOperands - 1));
  const { bits } = mi.type(mi.numOperands - 1);
  return index === undefined ? undefined : Number(BigInt.asUintN(bits, index) % BigInt(mi.type(1).lanes));
}

const extraction: Lowering = (v, mi) => {
  const index = constantIndex(mi);
  if (index !== undefined) v.extractLanes([mi.reg(0)], mi.reg(1), index);
  else if (isMask(mi.type(0))) return undefined;
  else {
    const { lane, access } = inSlot(v, mi);
    v.b.load(mi.reg(0), lane, access(MemFlag.Load, mi.type(0)));
  }
  return true;
};

/** Only one register changes. */
function withLane(v: Vectors, vector: Reg, index: number, scalar: Reg): Packed {
  const value = v.plain(vector, v.commonBits(vector));
  const { bits, parts } = value;
  const count = REGISTER_BITS / bits;
  const first = index - (index % count);
  const isUndefined = v.defOf(vector)?.opcode === G.IMPLICIT_DEF;
  const lanes = times(Math.min(count, v.b.typeOf(vector).lanes - first), (i) =>
    first + i === index ? v.laneOf(scalar, bits) : isUndefined ? undefined : placeIn(value, first + i),
  );
  return { bits, parts: parts.with(first / count, assemble(v, bits, lanes)) };
}

const insertion: Lowering = (v, mi) => {
  const index = constantIndex(mi);
  if (index !== undefined) return withLane(v, mi.reg(1), index, mi.reg(2));
  if (isMask(mi.type(0))) return undefined;
  const { slot, lane, access } = inSlot(v, mi);
  v.b.store(mi.reg(2), lane, access(MemFlag.Store, mi.type(2)));
  return load(v, mi.type(0), slot, access(MemFlag.Load, mi.type(0)));
};

const bitcast: Lowering = (v, mi) => {
  const { b } = v;
  const [[result, source], to] = [mi.regs(0), mi.type(0)];
  if (mi.type(1).isVector && to.isVector) return { bits: to.elementBits, parts: v.packed(source).parts };
  const bits = Math.min(64, to.bits);
  if (to.bits % 64 !== 0 && to.bits !== 16 && to.bits !== 32) return undefined;
  if (to.isVector)
    return { bits: to.elementBits, parts: v.fromLanes(bits, to.bits > 64 ? b.unmerge(s64, source) : [source]).parts };
  const words = to.bits > 64 ? times(to.bits / 64, () => b.regOf(s64)) : [result];
  const value = { bits, parts: v.packed(source).parts };
  words.forEach((word, i) => extract(v, word, bits, placeIn(value, i), looksLikeFloat(b.fn, word)));
  if (words.length > 1) b.merge(result, words);
  return true;
};

/** They take masks and other vectors alike. */
export const laneLowerings: Lowerings = [
  [G.SHUFFLE_VECTOR, shuffle],
  [G.CONCAT_VECTORS, concatenation],
  [G.UNMERGE_VALUES, unmerge],
  [G.EXTRACT_VECTOR_ELT, extraction],
  [G.INSERT_VECTOR_ELT, insertion],
];

export const moveLowerings: Lowerings = [
  [G.LOAD, (v, mi) => (isPlainAccess(mi) ? load(v, mi.type(0), mi.reg(1), mi.mem) : undefined)],
  [
    G.STORE,
    (v, mi) => {
      if (!isPlainAccess(mi)) return undefined;
      store(v, mi.reg(0), mi.reg(1), mi.mem);
      return true;
    },
  ],
  [G.BITCAST, bitcast],
  // No later shuffle may find that a lane did not matter.
  [G.FREEZE, (v, mi) => v.map([mi.reg(1)], (_, part) => v.b.copy(vr128, part))],
];
