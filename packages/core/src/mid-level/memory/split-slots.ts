// Scalar replacement of aggregates. A stack slot that is only accessed at constant offsets is cut at every boundary of
// an access, and each field becomes a slot that is only loaded and stored whole, for `promoteSlots`.
import { Builder } from '../../ir/builder.js';
import type { FrameObject } from '../../ir/frame.js';
import type { MachineFunction } from '../../ir/function.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { LLT } from '../../ir/llt.js';
import { MemFlag, MemOperand } from '../../ir/memory.js';
import type { Reg } from '../../ir/register.js';
import { alignmentAt } from '../../support/math.js';
import { leafBuilder, replaceResult } from '../values/leaves.js';
import { type Access, accessesThrough, frameAddresses, isBlockOperation, isWrite } from '../../alias/addresses.js';
import { isPlain } from './aliasing.js';
import { extractBytes, isPlainType, joinBytes, repeatByte } from './bytes.js';

/** One access becomes at most this many. */
const MOST_PER_ACCESS = 32;
/** Copying more words than this, which nothing else reads or writes, is left to `memcpy`. */
const MOST_UNNAMED = 8;

interface Span {
  readonly start: number;
  readonly end: number;
}

interface Field extends Span {
  readonly type: LLT;
  address?: Reg;
}

type Slice = Span & { readonly access: Access };

export function splitSlots(fn: MachineFunction): boolean {
  const b = new Builder(fn);
  const slots = [...frameAddresses(fn)];
  let changed = false;
  // A slot that is only copied learns its fields from the other ends, once those have been split.
  const copiedOnly = slots.filter(([object, pointers]) => {
    const slices = slicesOf(fn, object, pointers);
    if (slices?.every(({ access }) => isBlockOperation(access.mi))) return true;
    if (slices && split(b, slices)) changed = true;
    return false;
  });
  for (const [object, pointers] of copiedOnly) {
    const slices = slicesOf(fn, object, pointers);
    if (slices && split(b, slices)) changed = true;
  }
  return changed;
}

function sizeOf(mi: Instr): number | undefined {
  if (!isBlockOperation(mi)) return isPlain(mi) ? mi.mem.bytes : undefined;
  const size = mi.fn.regs.constant(mi.reg(2));
  return size !== undefined && size > 0n && mi.hasSimpleAccesses ? Number(size) : undefined;
}

function slicesOf(fn: MachineFunction, object: FrameObject, pointers: readonly Reg[]): Slice[] | undefined {
  const accesses = accessesThrough(fn, pointers);
  if (!accesses?.length) return undefined;
  const slices: Slice[] = [];
  for (const access of accesses) {
    const [start, size] = [access.offset, sizeOf(access.mi)];
    if (start === undefined || size === undefined || start < 0 || start + size > object.size) return undefined;
    slices.push({ access, start, end: start + size });
  }
  // A copy within the slot is both of its ends.
  return new Set(accesses.map(({ mi }) => mi)).size === accesses.length ? slices : undefined;
}

/** The fields of each slice, in order. */
function fieldsOf(b: Builder, slices: readonly Slice[]): Field[][] | undefined {
  const word = b.fn.machine.dataLayout.indexType().bytes;
  const cuts = [...new Set(slices.flatMap(({ start, end }) => [start, end]))].sort((x, y) => x - y);
  const places = new Map(cuts.map((cut, i) => [cut, i]));
  const partsOf = ({ start, end }: Span): number[] => cuts.slice(places.get(start), places.get(end));
  if (slices.some(({ start, end }) => (places.get(end) ?? 0) - (places.get(start) ?? 0) > MOST_PER_ACCESS))
    return undefined;

  /** By the start of each part that a load or a store covers. A pointer is the type most worth keeping. */
  const types = new Map<number, LLT | undefined>();
  for (const slice of slices) {
    if (isBlockOperation(slice.access.mi)) continue;
    const [parts, type] = [partsOf(slice), slice.access.mi.type(0)];
    const known = types.get(slice.start);
    if (parts.length > 1) for (const part of parts) types.set(part, types.get(part));
    else if (!known || type.isPointer || type.bits > known.bits) types.set(slice.start, type);
  }
  const movesBytes = slices.some((slice) => isBlockOperation(slice.access.mi) || partsOf(slice).length > 1);
  const fields = new Map<number, Field[]>();
  let unnamed = 0;
  for (const start of new Set(slices.flatMap(partsOf))) {
    const end = cuts[(places.get(start) ?? 0) + 1];
    const named = types.get(start);
    const own: Field[] = [];
    if (types.has(start))
      own.push({
        start,
        end,
        type: named && (named.bits % 8 === 0 || !movesBytes) ? named : LLT.scalar(8 * (end - start)),
      });
    for (let at = own.length > 0 ? end : start; at < end; at = own[own.length - 1].end) {
      if (++unnamed > MOST_UNNAMED) return undefined;
      let size = alignmentAt(word, at);
      while (at + size > end) size /= 2;
      own.push({ start: at, end: at + size, type: LLT.scalar(8 * size) });
    }
    fields.set(start, own);
  }
  return slices.map((slice) => partsOf(slice).flatMap((start) => fields.get(start) ?? []));
}

function split(b: Builder, slices: readonly Slice[]): boolean {
  const [{ access: first }] = slices;
  const isWhole = ({ access: { mi }, start }: Slice): boolean =>
    !isBlockOperation(mi) &&
    start === 0 &&
    mi.type(0) === first.mi.type(0) &&
    b.fn.regs.def(mi.reg(1))?.opcode === G.FRAME_INDEX;
  const fields = slices.every(isWhole) ? undefined : fieldsOf(b, slices);
  const isPossible = ({ access: { mi } }: Slice, own: readonly Field[]): boolean => {
    const types = [...own.map(({ type }) => type), ...(isBlockOperation(mi) ? [] : [mi.type(0)])];
    return (own.length === 1 && types[0] === types.at(1)) || types.every((type) => isPlainType(b, type));
  };
  if (!fields || !slices.every((slice, i) => isPossible(slice, fields[i]))) return false;
  slices.forEach((slice, i) => rewrite(b.before(slice.access.mi), slice, fields[i]));
  return true;
}

function addressOf({ fn }: Builder, field: Field): Reg {
  const { allocaPointer } = fn.machine.dataLayout;
  return (field.address ??= leafBuilder(fn).frameIndex(
    allocaPointer,
    fn.frame.createObject(field.end - field.start, 1),
  ));
}

const accessTo = ({ fn }: Builder, { type }: Field, flags: MemFlag): MemOperand =>
  new MemOperand({ flags, type, baseAlign: 1, addressSpace: fn.machine.dataLayout.allocaAddressSpace });

function rewrite(b: Builder, { access, start }: Slice, fields: readonly Field[]): void {
  const { mi, operand } = access;
  const read = (field: Field): Reg => b.load(field.type, addressOf(b, field), accessTo(b, field, MemFlag.Load));
  if (mi.opcode === G.LOAD) {
    replaceResult(mi, joinBytes(b, fields.map(read), mi.type(0)));
    return;
  }
  for (const field of fields) {
    const { type } = field;
    const offset = field.start - start;
    const far = (): [Reg, MemOperand] => [
      b.addressWithin(mi.reg(1 - operand), offset),
      mi.memory[1 - operand].slice(offset, type).with({ metadata: undefined }),
    ];
    if (!isWrite(access)) b.store(read(field), ...far());
    else {
      const value =
        mi.opcode === G.STORE
          ? extractBytes(b, mi.reg(0), offset, type)
          : mi.opcode.mayLoad
            ? b.load(type, ...far())
            : repeatByte(b, mi.reg(1), type);
      b.store(value, addressOf(b, field), accessTo(b, field, MemFlag.Store));
    }
  }
  mi.erase();
}
