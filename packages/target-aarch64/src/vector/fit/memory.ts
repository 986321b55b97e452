// Loads and stores. None touches a byte that the original did not.
import { G, type Instr, type LLT, type MemOperand, type Reg } from '@gisel/core';
import { isMask, partCount, times } from '@gisel/core/target';
import { NEON, asType, extractLane, insertLane } from '../build.js';
import { filling, isNative } from '../types.js';
import { gather } from './gather.js';
import { type Fitting, type Fittings, type Values, partType } from './values.js';

/** The sizes and offsets of the scalars that make up fewer bytes than a register has, largest first. */
const chunksOf = (bytes: number): { size: number; offset: number }[] =>
  [8, 4, 2, 1].filter((size) => bytes & size).map((size) => ({ size, offset: bytes & (-2 * size) }));

function locate({ b }: Values, mi: Instr, offset: number, type: LLT): [Reg, MemOperand] {
  return [b.addressWithin(mi.reg(1), offset), mi.mem.slice(offset, type)];
}

function loadPart(v: Values, mi: Instr, type: LLT, start: number): Reg {
  const { b } = v;
  const load = (what: LLT, offset: number): Reg => b.load(what, ...locate(v, mi, start + offset, what));
  if (mi.mem.bytes - start >= type.bytes) return load(type, 0);
  const whole = chunksOf(mi.mem.bytes - start).reduce<Reg | undefined>((sofar, { size, offset }) => {
    const lanes = filling(type.bits, 8 * size);
    return insertLane(b, sofar ? asType(b, lanes, sofar) : b.undef(lanes), load(lanes.element, offset), offset / size);
  }, undefined);
  return asType(b, type, whole as Reg);
}

function storePart(v: Values, mi: Instr, part: Reg, start: number): void {
  const { b } = v;
  const { bits, bytes } = b.typeOf(part);
  const store = (value: Reg, offset: number): Instr =>
    b.store(value, ...locate(v, mi, start + offset, b.typeOf(value)));
  if (mi.mem.bytes - start >= bytes) store(part, 0);
  else {
    for (const { size, offset } of chunksOf(mi.mem.bytes - start)) {
      const lanes = filling(bits, 8 * size);
      store(extractLane(b, lanes.element, asType(b, lanes, part), offset / size), offset);
    }
  }
}

const maskOf = (mi: Instr | undefined): readonly number[] | undefined =>
  mi?.opcode === G.SHUFFLE_VECTOR ? mi.object(3, 'shuffle-mask').lanes : undefined;

/** Whether the memory is records of `fields` lanes, and the same field of all of them fills whole registers. */
function isInterleaved(mi: Instr, fields: number): boolean {
  const { lanes, elementBits, element } = mi.type(0);
  const count = lanes / fields;
  const fills = count > 1 && (count * elementBits === 64 || (count * elementBits) % 128 === 0);
  return Number.isInteger(count) && fills && mi.mem.isSimple && mi.mem.align >= element.bytes;
}

const FIELD_COUNTS = [2, 3, 4];

/** `ld2` and its kin, for each run of records whose fields fill a register each. */
function accessInterleaved(v: Values, mi: Instr, fields: number, stored?: (run: number, type: LLT) => Reg[]): Instr[] {
  const { lanes, elementBits } = mi.type(0);
  const type = partType(lanes / fields, elementBits);
  return times(partCount(lanes / fields, elementBits), (run) => {
    const [address, access] = locate(v, mi, run * fields * type.bytes, type.withLanes(fields * type.lanes));
    const [name, results] = stored ? ['st', []] : ['ld', times(fields, () => type)];
    const args = [...(stored?.(run, type) ?? []), address];
    return v.b.intrinsic(NEON + name + String(fields), results, args, 0, G.INTRINSIC_W_SIDE_EFFECTS).setMemory(access);
  });
}

/** For a load whose readers each take one field of every record. */
const loadInterleaved: Fitting = (v, mi) => {
  const { lanes, elementBits } = mi.type(0);
  const takesField = (fields: number, mask: readonly number[] | undefined): boolean =>
    mask?.length === lanes / fields && mask.every((lane, i) => lane === (mask[0] % fields) + i * fields);
  const masks = v.regs.users(mi.reg(0)).map(maskOf);
  const fields = FIELD_COUNTS.find((n) => isInterleaved(mi, n) && masks.every((mask) => takesField(n, mask)));
  if (fields === undefined) return undefined;
  const runs = accessInterleaved(v, mi, fields);
  const each = runs[0].type(0).lanes;
  const picks = times(lanes, (i) => {
    const record = Math.floor(i / fields);
    return { part: runs[Math.floor(record / each)].reg(i % fields), index: record % each };
  });
  return { bits: elementBits, picks };
};

/** For a store of a shuffle that interleaves runs of its sources. */
const storeInterleaved: Fitting = (v, mi) => {
  const mask = maskOf(v.regs.def(mi.reg(0)));
  const interleaves = (fields: number): boolean =>
    mask?.every((lane, i) => lane >= 0 && lane === mask[i % fields] + Math.floor(i / fields)) === true;
  const fields = FIELD_COUNTS.find((n) => isInterleaved(mi, n) && interleaves(n));
  if (fields === undefined) return undefined;
  const picks = v.picks(mi.reg(0));
  accessInterleaved(v, mi, fields, (run, type) =>
    times(fields, (field) =>
      gather(
        v.b,
        type,
        times(type.lanes, (i) => picks[(run * type.lanes + i) * fields + field]),
      ),
    ),
  );
  return true;
};

const loadParts: Fitting = (v, mi) => {
  const { lanes, elementBits: bits } = mi.type(0);
  return { lanes, bits, regs: times(partCount(lanes, bits), (n) => loadPart(v, mi, partType(lanes, bits), 16 * n)) };
};

const storeParts: Fitting = (v, mi) => {
  v.parts(mi.reg(0)).regs.forEach((part, n) => storePart(v, mi, part, 16 * n));
  return true;
};

const access =
  (interleaved: Fitting, parts: Fitting): Fitting =>
  (v, mi) => {
    const type = mi.type(0);
    const isPlain = !isNative(type) && !isMask(type) && !mi.mem.isAtomic && mi.mem.bits === type.bits;
    return isPlain ? (interleaved(v, mi) ?? parts(v, mi)) : undefined;
  };

export const memoryFittings: Fittings = [
  [G.LOAD, access(loadInterleaved, loadParts)],
  [G.STORE, access(storeInterleaved, storeParts)],
];
