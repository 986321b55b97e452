// Moves one value to or from the registers and stack slots that a convention gave it.
import { type CallValue, type MemoryShape, simpleValue } from '../contracts/call-lowering.js';
import type { Convention, Placement, RegisterCopy } from '../contracts/convention.js';
import type { Builder } from '../ir/builder.js';
import type { FrameObject } from '../ir/frame.js';
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import { LLT, s8 } from '../ir/llt.js';
import { MemFlag, MemOperand, type MemoryBase } from '../ir/memory.js';
import type { Opcode } from '../ir/opcode.js';
import type { Reg } from '../ir/register.js';
import { alignUp, alignmentAt } from '../support/math.js';
import { join, pieceCount, split, travelsWhole } from './pieces.js';

type Stack = Pick<Convention, 'stackPointer' | 'stackArea' | 'invariantArguments'>;

const STACK: MemoryBase = { kind: 'other', text: 'stack' };

export const usesStack = (placement: Placement): boolean =>
  placement.regs.length < (placement.byPointer ? 1 : pieceCount(placement));

const piecesOf = (b: Builder, placement: Placement): Reg[] =>
  placement.splitting ? placement.splitting.split(b, placement) : split(b, placement);

function assemble(b: Builder, placement: Placement, pieces: Reg[]): void {
  if (placement.splitting) placement.splitting.join(b, placement, pieces);
  else join(b, placement, pieces);
}

/** An access to the stack. */
export function frameAccess(b: Builder, flags: number, type: LLT, base: FrameObject, offset = 0): MemOperand {
  const addressSpace = b.fn.machine.dataLayout.allocaAddressSpace;
  return new MemOperand({ flags, type, baseAlign: base.align, base, offset, addressSpace });
}

/** Stores the pieces that go on the stack, and leaves the others in `copies`. */
export function send(b: Builder, placement: Placement, stack: Stack, copies: RegisterCopy[]): void {
  const { regs, piece, offset } = placement;
  const pieces = piecesOf(b, placement);
  for (let i = 0; i < pieces.length; i++) {
    const at = offset + i * piece.bytes;
    if (i < regs.length) copies.push({ to: regs[i], from: pieces[i] });
    else b.store(pieces[i], outgoingAddress(b, stack, at), outgoingAccess(b, b.typeOf(pieces[i]), at));
  }
}

/** Likewise for a tail call, whose stack arguments overwrite the function's own. */
export function sendInPlace(b: Builder, placement: Placement, copies: RegisterCopy[]): void {
  const { value, part, regs, piece, offset } = placement;
  const { frame, machine } = b.fn;
  if (value.byValue) {
    for (const slot of frame.fixed) slot.immutable = false;
    copyObject(b, frame.createFixedObject(value.byValue.size, offset, 'mutable'), part.reg, value.byValue);
    return;
  }
  piecesOf(b, placement).forEach((from, i) => {
    if (i < regs.length) {
      copies.push({ to: regs[i], from });
      return;
    }
    const type = b.typeOf(from);
    const at = offset + i * piece.bytes;
    const slot = frame.fixed.find((each) => each.offset === at) ?? frame.createFixedObject(type.bytes, at, 'mutable');
    slot.immutable = false;
    b.store(from, b.frameIndex(machine.dataLayout.allocaPointer, slot), frameAccess(b, MemFlag.Store, type, slot));
  });
}

/** Likewise for a `byValue` object. `copy` is the opcode that moves what goes on the stack. */
export function sendObject(
  b: Builder,
  placement: Placement,
  { size, align }: MemoryShape,
  stack: Stack,
  copies: RegisterCopy[],
  copy: Opcode,
): void {
  const { part, regs, piece, offset } = placement;
  const { dataLayout } = b.fn.machine;
  const read = (type: LLT, at: number): MemOperand => accessThrough(b, part.reg, MemFlag.Load, type, align, at);
  regs.forEach((to, i) => {
    const at = i * piece.bytes;
    // The last piece must not read past the object.
    const type = LLT.scalar(8 * Math.min(piece.bytes, size - at));
    const reg = b.load(type, b.offsetPointer(part.reg, at), read(type, at));
    const [from] = split(b, { ...placement, part: { ...part, reg, type }, topAligned: dataLayout.isBigEndian });
    copies.push({ to, from });
  });
  const done = regs.length * piece.bytes;
  if (done >= size) return;
  const destination = outgoingAddress(b, stack, offset + done);
  const length = b.constant(dataLayout.indexType(dataLayout.allocaAddressSpace), size - done);
  copyBytes(b, copy, destination, b.offsetPointer(part.reg, done), length).setMemory(
    outgoingAccess(b, s8, offset + done),
    read(s8, done),
  );
}

/** Only G_MEMCPY says whether it is a tail call. */
export const copyBytes = (b: Builder, opcode: Opcode, to: Reg, from: Reg, length: Reg): Instr =>
  b.insert(opcode, opcode === G.MEMCPY ? [to, from, length, 0] : [to, from, length]);

/** An access `offset` bytes into what `pointer` points to, which is aligned to `align`. */
export function accessThrough(
  b: Builder,
  pointer: Reg,
  flags: number,
  type: LLT,
  align: number,
  offset = 0,
): MemOperand {
  const { addressSpace } = b.typeOf(pointer);
  return new MemOperand({ flags, type, baseAlign: alignmentAt(align, offset), addressSpace });
}

function outgoingAddress(b: Builder, stack: Stack, offset: number): Reg {
  const area = stack.stackArea?.(b) ?? b.copy(b.fn.machine.dataLayout.allocaPointer, stack.stackPointer);
  return b.offsetPointer(area, offset);
}

function outgoingAccess({ fn }: Builder, type: LLT, offset: number): MemOperand {
  const baseAlign = alignmentAt(fn.frame.stackAlign, offset);
  const addressSpace = fn.machine.dataLayout.allocaAddressSpace;
  return new MemOperand({ flags: MemFlag.Store, type, baseAlign, base: STACK, offset, addressSpace });
}

/** The placement of the address that travels for a `byPointer` part. */
function ofAddress(b: Builder, { regs, offset }: Placement, address: Reg): Placement {
  const value = simpleValue(b, address);
  return { value, part: value.parts[0], piece: value.parts[0].type, regs, offset };
}

/** Returns the address of `object`. */
function copyObject(b: Builder, object: FrameObject, source: Reg, { size, align }: MemoryShape): Reg {
  const { dataLayout } = b.fn.machine;
  const address = b.frameIndex(dataLayout.allocaPointer, object);
  const length = b.constant(dataLayout.indexType(dataLayout.allocaAddressSpace), size);
  copyBytes(b, G.MEMCPY, address, source, length).setMemory(
    frameAccess(b, MemFlag.Store, s8, object),
    accessThrough(b, source, MemFlag.Load, s8, align),
  );
  return address;
}

/** The placement of a copy of a `byValue` object. */
export function copyByValue(b: Builder, placement: Placement, shape: MemoryShape): Placement {
  const reg = copyObject(b, b.fn.frame.createObject(shape.size, shape.align), placement.part.reg, shape);
  return { ...placement, part: { ...placement.part, reg } };
}

/** Makes the caller's copy of a `byPointer` part, and returns what then travels. */
export function copyToFrame(b: Builder, placement: Placement): Placement {
  const { value, part, piece } = placement;
  const { dataLayout } = b.fn.machine;
  const { frame } = b.fn;
  const usual = Math.min(dataLayout.alignOf(part.type).abi, frame.stackAlign);
  const align = Math.max(dataLayout.alignOf(piece).abi, value.byValue?.align ?? usual);
  const object = frame.createObject(Math.max(1, pieceCount(placement)) * piece.bytes, align);
  if (value.byValue) return ofAddress(b, placement, copyObject(b, object, part.reg, value.byValue));
  const address = b.frameIndex(dataLayout.allocaPointer, object);
  piecesOf(b, placement).forEach((reg, i) => {
    const at = i * piece.bytes;
    b.store(reg, b.addressWithin(address, at), frameAccess(b, MemFlag.Store, b.typeOf(reg), object, at));
  });
  return ofAddress(b, placement, address);
}

/** Defines the part's register from where it arrives. */
export function receive(b: Builder, placement: Placement, stack: Stack): void {
  const { value, part, piece } = placement;
  if (placement.byPointer) receiveByPointer(b, placement, stack);
  else if (value.byValue) receiveObject(b, placement, value.byValue);
  else if (travelsWhole(placement)) receivePiece(b, placement, 0, part.reg, stack);
  else {
    const pieces: Reg[] = [];
    const count = pieceCount(placement);
    for (let i = 0; i < count; i++) pieces.push(receivePiece(b, placement, i, b.regOf(piece), stack));
    assemble(b, placement, pieces);
  }
}

function receivePiece(b: Builder, { regs, piece, offset }: Placement, i: number, dst: Reg, stack: Stack): Reg {
  if (i < regs.length) return b.copy(dst, regs[i]);
  const type = b.typeOf(dst);
  const slot = b.fn.frame.createFixedObject(type.bytes, offset + i * piece.bytes, 'immutable');
  const flags = stack.invariantArguments ? MemFlag.Load | MemFlag.Invariant : MemFlag.Load;
  return b.load(dst, b.frameIndex(b.fn.machine.dataLayout.allocaPointer, slot), frameAccess(b, flags, type, slot));
}

function receiveByPointer(b: Builder, placement: Placement, stack: Stack): void {
  const { value, part, piece } = placement;
  const { dataLayout } = b.fn.machine;
  const address = value.byValue ? part.reg : b.regOf(dataLayout.allocaPointer);
  receive(b, ofAddress(b, placement, address), stack);
  if (value.byValue) return;
  const { abi } = dataLayout.alignOf(piece);
  const load = (dst: Reg | LLT, at: number): Reg =>
    b.load(dst, b.addressWithin(address, at), accessThrough(b, address, MemFlag.Load, b.typeOf(dst), abi, at));
  if (travelsWhole(placement)) load(part.reg, 0);
  else {
    const pieces = Array.from({ length: pieceCount(placement) }, (_, i) => load(piece, i * piece.bytes));
    assemble(b, placement, pieces);
  }
}

/** The pieces that came in registers are stored in front of the others, which makes the object whole. */
function receiveObject(b: Builder, placement: Placement, { size, align }: MemoryShape): void {
  const { part, regs, piece, offset } = placement;
  const { frame } = b.fn;
  const bytes = alignUp(size, piece.bytes);
  const hasPlace = offset >= 0 || usesStack(placement);
  const object = hasPlace ? frame.createFixedObject(bytes, offset, 'mutable') : frame.createObject(bytes, align);
  object.aliased = hasPlace;
  const pieces = regs.map((reg) => b.copy(piece, reg));
  b.frameIndex(part.reg, object);
  pieces.forEach((reg, i) => {
    const at = i * piece.bytes;
    b.store(reg, b.offsetPointer(part.reg, at), frameAccess(b, MemFlag.Store, piece, object, at));
  });
}

/** Moves a result that does not fit in registers to or from its place in memory. */
export function transferResult(b: Builder, result: CallValue, base: Reg, flags: MemFlag.Load | MemFlag.Store): void {
  for (const { reg, type, offset } of result.parts) {
    const access = accessThrough(b, base, flags, type, result.align, offset);
    const address = b.offsetPointer(base, offset);
    if (flags === MemFlag.Load) b.load(reg, address, access);
    else b.store(reg, address, access);
  }
}
