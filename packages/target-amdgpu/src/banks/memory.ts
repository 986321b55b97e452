// Loads, stores and atomics. The scalar unit loads 1, 2, 4, 8 or 16 aligned words, through a cache that no store
// updates; the vector unit loads up to four words, and does all else.
import { type Builder, G, type Instr, LLT, type Reg, s32 } from '@gisel/core';
import { type BankRowsFor, ceilPowerOf2, isPowerOf2, log2 } from '@gisel/core/target';
import { AddressSpace } from '../address-spaces.js';
import type { Gpu } from '../gpu.js';
import { AG } from '../instructions/generic.js';
import { isGlobal } from '../legalize/access.js';
import { into, isScalarAt, replaceWithParts, sgpr, skipLocalCopies, vgpr, wordOf } from './common.js';
import { isMarkedUnchanged, isUnclobbered, readsUnchangedMemory } from './unchanged-memory.js';

const WIDEST_VECTOR_LOAD = 128;

/**
 * An address in SGPRs is uniform. llc believes that only where the IR bears it out, and to give its results we
 * ask that the access names a symbol or an argument, or is marked as finding memory unchanged.
 */
function hasUniformAddress(mi: Instr): boolean {
  if (!isScalarAt(mi, 1)) return false;
  if (!mi.fn.machine.options.matchLLVM || isUnclobbered(mi.mem)) return true;
  const { base } = mi.mem;
  return base?.kind === 'ir-value' ? base.isArgument === true || isMarkedUnchanged(mi.mem) : base !== undefined;
}

function isScalarLoad(mi: Instr): boolean {
  const { mem } = mi;
  if (mem.align < 4 || mem.isAtomic || !isGlobal(mi.type(1).addressSpace) || !hasUniformAddress(mi)) return false;
  return readsUnchangedMemory(mi);
}

/** A type like `type`, of another size. */
const resized = (type: LLT, bits: number): LLT =>
  type.isVector ? type.withLanes(bits / type.elementBits) : LLT.scalar(bits);

/** Loads the result in pieces of at most `limit` bits. A scalar piece is a power of two. */
function loadPieces(b: Builder, mi: Instr, address: Reg, limit: number): void {
  const type = mi.type(0);
  const pieces: Reg[] = [];
  for (let done = 0, bits; done < type.bits; done += bits) {
    bits = Math.min(limit, 2 ** log2(type.bits - done));
    const piece = resized(type, bits);
    const at = b.addressWithin(address, done / 8);
    pieces.push(b.load(piece, at, mi.mem.slice(done / 8, piece)));
  }
  const isEven = pieces.every((piece) => b.typeOf(piece) === b.typeOf(pieces[0]));
  replaceWithParts(b, mi, isEven ? pieces : pieces.flatMap((piece) => unitsOf(b, piece, type)));
}

/** Cuts a value into the words, or the wider elements, that one of type `whole` is joined from. */
function unitsOf(b: Builder, value: Reg, whole: LLT): Reg[] {
  const unit = whole.isVector && whole.elementBits >= 32 ? whole.element : wordOf(whole);
  return b.typeOf(value) === unit ? [value] : b.unmerge(unit, value);
}

/** More is read than was asked for, but within its alignment, so nothing can fault. */
function loadAligned(b: Builder, mi: Instr): void {
  const type = mi.type(0);
  const wide = resized(type, ceilPowerOf2(type.bits));
  const whole = b.load(wide, mi.reg(1), mi.mem.slice(0, wide));
  if (!type.isVector) {
    b.replace(mi, G.TRUNC, [mi.reg(0), whole]);
    mi.setMemory();
    return;
  }
  const units = unitsOf(b, whole, type);
  replaceWithParts(b, mi, units.slice(0, (units.length * type.bits) / wide.bits));
}

function loadFromWord(b: Builder, mi: Instr): void {
  const { opcode, mem } = mi;
  const result = mi.reg(0);
  const word = b.load(opcode === G.LOAD && mi.type(0) === s32 ? result : s32, mi.reg(1), mem.slice(0, s32));
  if (opcode === G.SEXTLOAD) b.sextInReg(result, word, mem.bits);
  else if (opcode === G.ZEXTLOAD) b.and(result, word, b.constant(s32, 2 ** mem.bits - 1));
  else if (word !== result) b.trunc(result, word);
  mi.erase();
}

function fitScalarLoad(b: Builder, mi: Instr): void {
  const { bits, align } = mi.mem;
  into(b, sgpr);
  if (bits < 32) loadFromWord(b, mi);
  else if (isPowerOf2(bits)) return;
  else if (8 * align >= ceilPowerOf2(bits)) loadAligned(b, mi);
  else loadPieces(b, mi, mi.reg(1), bits);
}

/** A scalar address is used as it is, since a global access can have one. */
function fitVectorLoad(b: Builder, mi: Instr): void {
  if (mi.type(0).bits > WIDEST_VECTOR_LOAD)
    loadPieces(into(b, vgpr), mi, skipLocalCopies(b, mi.reg(1)), WIDEST_VECTOR_LOAD);
}

// prettier-ignore
const ATOMICS = [
  G.ATOMICRMW_XCHG, G.ATOMICRMW_ADD, G.ATOMICRMW_SUB, G.ATOMICRMW_AND, G.ATOMICRMW_OR, G.ATOMICRMW_XOR,
  G.ATOMICRMW_MIN, G.ATOMICRMW_MAX, G.ATOMICRMW_UMIN, G.ATOMICRMW_UMAX, G.ATOMICRMW_UINC_WRAP, G.ATOMICRMW_UDEC_WRAP,
  G.ATOMICRMW_FADD, G.ATOMICRMW_FMIN, G.ATOMICRMW_FMAX, G.ATOMICRMW_USUB_COND, G.ATOMICRMW_USUB_SAT,
  G.ATOMIC_CMPXCHG, AG.ATOMIC_CMPXCHG,
];

export function memoryRows(on: BankRowsFor, gpu: Gpu): void {
  // Where global memory is reached through a buffer descriptor, a scalar address becomes its base.
  const keepsScalarAddress = (mi: Instr): boolean => {
    const space = mi.type(1).addressSpace;
    return !gpu.usesFlatForGlobal && isScalarAt(mi, 1) && (space === AddressSpace.Flat || isGlobal(space));
  };
  on(G.LOAD, G.ZEXTLOAD, G.SEXTLOAD)
    .map([sgpr], { if: isScalarLoad, rewrite: fitScalarLoad })
    .map([vgpr, sgpr], { if: keepsScalarAddress, rewrite: fitVectorLoad })
    .map([vgpr], { rewrite: fitVectorLoad });
  on(G.STORE, ...ATOMICS)
    .map([vgpr, sgpr, vgpr], { if: keepsScalarAddress })
    .map([vgpr]);
}
