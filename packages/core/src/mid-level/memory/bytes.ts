// Does in registers what storing a value and loading some of its bytes would do.
import type { Builder } from '../../ir/builder.js';
import { G } from '../../ir/generic-opcodes.js';
import { LLT } from '../../ir/llt.js';
import type { Reg } from '../../ir/register.js';
import { repeatedByte } from '../../support/math.js';

/** Its bytes in memory are just those of an integer. */
export function isPlainType(b: Builder, type: LLT): boolean {
  const isOpaque =
    type.element.isPointer && (type.isVector || b.fn.machine.dataLayout.nonIntegral.includes(type.addressSpace));
  return !isOpaque && (type.isScalar || type.elementBits % 8 === 0);
}

/** A scalar that does not fill its last byte is stored with zeros above it. */
function asInteger(b: Builder, value: Reg): Reg {
  const type = b.typeOf(value);
  const integer = LLT.scalar(8 * type.bytes);
  return type === integer ? value : type.isScalar ? b.zext(integer, value) : b.cast(integer, value);
}

/** A value of as many bytes. */
function reinterpret(b: Builder, value: Reg, type: LLT): Reg {
  if (b.typeOf(value) === type) return value;
  if (type.isVector && b.typeOf(value).isVector) return b.bitcast(type, value);
  const integer = asInteger(b, value);
  return b.typeOf(integer) === type ? integer : type.isScalar ? b.trunc(type, integer) : b.cast(type, integer);
}

/** How far from the lowest bit of `whole` bytes a part lies. */
const shiftOf = (b: Builder, whole: number, offset: number, size: number): number =>
  8 * (b.fn.machine.dataLayout.isBigEndian ? whole - offset - size : offset);

export function extractBytes(b: Builder, value: Reg, offset: number, type: LLT): Reg {
  const whole = b.typeOf(value);
  if (whole.bytes === type.bytes) return reinterpret(b, value, type);
  if (whole.isVector && whole.element.bytes === type.bytes && offset % type.bytes === 0) {
    return reinterpret(b, b.unmerge(whole.element, value)[offset / type.bytes], type);
  }
  const integer = asInteger(b, value);
  const wide = b.typeOf(integer);
  const part = LLT.scalar(8 * type.bytes);
  const shift = shiftOf(b, whole.bytes, offset, type.bytes);
  // The back end holds a value that is wider than a register in just such parts.
  const isRegister =
    part === b.fn.machine.dataLayout.indexType() && wide.bits % part.bits === 0 && shift % part.bits === 0;
  if (isRegister) return reinterpret(b, b.unmerge(part, integer)[shift / part.bits], type);
  return reinterpret(b, b.trunc(part, shift === 0 ? integer : b.lshr(wide, integer, b.constant(wide, shift))), type);
}

/** The parts are in the order of memory, and have as many bytes as `type`. */
export function joinBytes(b: Builder, parts: readonly Reg[], type: LLT): Reg {
  if (parts.length === 1) return reinterpret(b, parts[0], type);
  const { dataLayout } = b.fn.machine;
  const allHave = ({ bytes }: LLT): boolean => parts.every((part) => b.typeOf(part).bytes === bytes);
  if (type.isVector && allHave(type.element))
    return b.merge(
      type,
      parts.map((part) => reinterpret(b, part, type.element)),
    );
  const wide = LLT.scalar(8 * type.bytes);
  const lowFirst = (dataLayout.isBigEndian ? parts.toReversed() : parts).map((part) => asInteger(b, part));
  if (allHave(dataLayout.indexType())) return reinterpret(b, b.merge(wide, lowFirst), type);
  let shift = 0;
  const placed = lowFirst.map((part) => {
    const extended = b.zext(wide, part);
    const moved = shift === 0 ? extended : b.shl(wide, extended, b.constant(wide, shift));
    shift += b.typeOf(part).bits;
    return moved;
  });
  return reinterpret(
    b,
    placed.reduce((low, high) => b.or(wide, low, high)),
    type,
  );
}

/** What `memset` leaves. */
export function repeatByte(b: Builder, byte: Reg, type: LLT): Reg {
  const wide = LLT.scalar(8 * type.bytes);
  const known = b.fn.regs.constant(byte);
  if (known === 0n && type.isVector) return b.constant(type, 0);
  if (known !== undefined) return reinterpret(b, b.constant(wide, repeatedByte(Number(known) & 0xff, wide.bits)), type);
  return reinterpret(b, b.mul(wide, b.resize(G.ZEXT, wide, byte), b.constant(wide, repeatedByte(1, wide.bits))), type);
}
