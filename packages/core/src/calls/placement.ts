// Moves one value to or from the registers and stack slots that a convention gave it.
import type { Builder } from '../ir/builder.js';
import { G } from '../ir/generic-opcodes.js';
import { LLT, s8 } from '../ir/llt.js';
import { MemFlag, MemOperand, type MemoryBase } from '../ir/memory.js';
import type { Reg } from '../ir/register.js';
import { alignUp, alignmentAt } from '../support/math.js';
import type { CallValue, MemoryShape, ValuePart } from '../contracts/call-lowering.js';

/**
 * A part is extended to a whole number of pieces, which are taken in the order that they would have in memory.
 * Of an argument that is passed by value, the pieces are those of the object that it points to.
 */
export interface Placement {
  readonly value: CallValue;
  readonly part: ValuePart;
  readonly piece: LLT;
  /** Where the first pieces go. */
  readonly regs: readonly Reg[];
  /** The others go in the stack area, as if the first piece were here. */
  readonly offset: number;
  /** A narrow part fills its piece from the top. */
  readonly topAligned?: boolean;
  /** The call does not name `regs` among its operands. */
  readonly unlisted?: boolean;
}

export interface RegisterCopy {
  readonly to: Reg;
  readonly from: Reg;
}

const STACK: MemoryBase = { kind: 'other', text: 'stack' };
const EXTENSIONS = { sign: G.SEXT, zero: G.ZEXT };
const ASSERTIONS = { sign: G.ASSERT_SEXT, zero: G.ASSERT_ZEXT };

const travelsWhole = ({ part, piece }: Placement): boolean =>
  part.type === piece || (part.type.isPointer && part.type.bits === piece.bits);

const inMemoryOrder = (b: Builder, lowestFirst: Reg[]): Reg[] =>
  b.fn.machine.dataLayout.isBigEndian ? lowestFirst.reverse() : lowestFirst;

/** Stores the pieces that go on the stack, and leaves the others in `copies`. */
export function send(b: Builder, placement: Placement, stackPointer: Reg, copies: RegisterCopy[]): void {
  const { value, regs, piece, offset } = placement;
  if (value.byValue) {
    sendObject(b, placement, value.byValue, stackPointer, copies);
    return;
  }
  const pieces = split(b, placement);
  for (let i = 0; i < pieces.length; i++) {
    const at = offset + i * piece.bytes;
    if (i < regs.length) copies.push({ to: regs[i], from: pieces[i] });
    else b.store(pieces[i], outgoingAddress(b, stackPointer, at), outgoingAccess(b, b.typeOf(pieces[i]), at));
  }
}

/** Likewise for a tail call, whose stack arguments overwrite the function's own. */
export function sendInPlace(b: Builder, placement: Placement, copies: RegisterCopy[]): void {
  const { regs, piece, offset } = placement;
  const { frame, machine } = b.fn;
  split(b, placement).forEach((from, i) => {
    if (i < regs.length) {
      copies.push({ to: regs[i], from });
      return;
    }
    const type = b.typeOf(from);
    const at = offset + i * piece.bytes;
    const slot = frame.fixed.find((each) => each.offset === at) ?? frame.createFixedObject(type.bytes, at, 'mutable');
    slot.immutable = false;
    const access = new MemOperand({ flags: MemFlag.Store, type, baseAlign: slot.align, base: slot });
    b.store(from, b.frameIndex(machine.dataLayout.allocaPointer, slot), access);
  });
}

/** Defines the part's register from where it arrives. */
export function receive(b: Builder, placement: Placement): void {
  const { value, part, piece } = placement;
  if (value.byValue) receiveObject(b, placement, value.byValue);
  else if (travelsWhole(placement)) receivePiece(b, placement, 0, part.reg);
  else {
    const pieces: Reg[] = [];
    for (let i = 0; i * piece.bits < part.type.bits; i++) pieces.push(receivePiece(b, placement, i, b.regOf(piece)));
    join(b, placement, inMemoryOrder(b, pieces));
  }
}

function receivePiece(b: Builder, { regs, piece, offset }: Placement, i: number, dst: Reg): Reg {
  if (i < regs.length) return b.copy(dst, regs[i]);
  const type = b.typeOf(dst);
  const slot = b.fn.frame.createFixedObject(type.bytes, offset + i * piece.bytes, 'immutable');
  const address = b.frameIndex(b.fn.machine.dataLayout.allocaPointer, slot);
  return b.load(dst, address, new MemOperand({ flags: MemFlag.Load, type, baseAlign: slot.align, base: slot }));
}

function split(b: Builder, placement: Placement): Reg[] {
  const { value, part, piece, topAligned } = placement;
  if (travelsWhole(placement)) return [part.reg];
  const { type } = part;
  const wide = LLT.scalar(alignUp(type.bits, piece.bits));
  let bits = part.reg;
  if (type.element.isPointer) bits = b.cast(type.withElementBits(type.elementBits), bits);
  if (type.isVector) bits = b.bitcast(LLT.scalar(type.bits), bits);
  if (wide.bits > type.bits) {
    bits = b.unary(value.extension ? EXTENSIONS[value.extension] : G.ANYEXT, wide, bits);
    if (topAligned) bits = b.shl(wide, bits, b.constant(wide, wide.bits - type.bits));
  }
  return wide === piece ? [bits] : inMemoryOrder(b, b.unmerge(piece, bits));
}

function join(b: Builder, { value, part, piece, topAligned }: Placement, lowestFirst: Reg[]): void {
  const { type } = part;
  const wide = LLT.scalar(lowestFirst.length * piece.bits);
  const exact = LLT.scalar(type.bits);
  // Whichever step arrives at the part's own type defines its register.
  const dst = (result: LLT): Reg | LLT => (result === type ? part.reg : result);
  let bits = lowestFirst.length > 1 ? b.merge(dst(wide), lowestFirst) : lowestFirst[0];
  if (wide !== exact) {
    if (topAligned) bits = b.lshr(wide, bits, b.constant(wide, wide.bits - type.bits));
    else if (value.extension && wide === piece)
      bits = b.insert(ASSERTIONS[value.extension], [wide, bits, type.bits]).reg(0);
    bits = b.trunc(dst(exact), bits);
  }
  if (type.isVector) bits = b.bitcast(dst(type.withElementBits(type.elementBits)), bits);
  if (type.element.isPointer) b.cast(part.reg, bits);
}

function outgoingAddress(b: Builder, stackPointer: Reg, offset: number): Reg {
  return b.offsetPointer(b.copy(b.fn.machine.dataLayout.allocaPointer, stackPointer), offset);
}

function outgoingAccess(b: Builder, type: LLT, offset: number): MemOperand {
  const baseAlign = alignmentAt(b.fn.frame.stackAlign, offset);
  return new MemOperand({ flags: MemFlag.Store, type, baseAlign, base: STACK, offset });
}

function sendObject(
  b: Builder,
  placement: Placement,
  { size, align }: MemoryShape,
  stackPointer: Reg,
  copies: RegisterCopy[],
): void {
  const { part, regs, piece, offset } = placement;
  const { dataLayout } = b.fn.machine;
  const read = (type: LLT, at: number): MemOperand =>
    new MemOperand({
      flags: MemFlag.Load,
      type,
      baseAlign: alignmentAt(align, at),
      addressSpace: part.type.addressSpace,
    });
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
  const destination = outgoingAddress(b, stackPointer, offset + done);
  const length = b.constant(dataLayout.indexType(part.type.addressSpace), size - done);
  const copy = b.insert(G.MEMCPY, [destination, b.offsetPointer(part.reg, done), length, 0]);
  copy.setMemory(outgoingAccess(b, s8, offset + done), read(s8, done));
}

/** The pieces that came in registers are stored in front of the others, which makes the object whole. */
function receiveObject(b: Builder, { part, regs, piece, offset }: Placement, { size }: MemoryShape): void {
  const object = b.fn.frame.createFixedObject(alignUp(size, piece.bytes), offset, 'mutable');
  object.aliased = true;
  const pieces = regs.map((reg) => b.copy(piece, reg));
  b.frameIndex(part.reg, object);
  const access = new MemOperand({ flags: MemFlag.Store, type: piece, baseAlign: object.align, base: object });
  pieces.forEach((reg, i) =>
    b.store(reg, b.offsetPointer(part.reg, i * piece.bytes), access.slice(i * piece.bytes, piece)),
  );
}
