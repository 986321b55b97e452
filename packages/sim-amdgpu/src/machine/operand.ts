// An operand says where each lane's bits are, which of them count, and what type they have. Register files, constants,
// halves, SDWA's selectors and the sign modifiers all come down to its few fields.
import { highWord, lowWord } from '../numbers.js';
import * as floats from './floats.js';
import { FIRST_VGPR, MAX_LANES, vgprSlot } from './registers.js';
import { Mode } from './wave.js';

/** `h16` is the bits of a half: it differs from `u16` in what its inline constants are. */
export type Type = 'u16' | 'i16' | 'h16' | 'f16' | 'u32' | 'i32' | 'f32' | 'u64' | 'i64' | 'f64';
export type Value = number | bigint;

export const widthOf = (type: Type): number => Number(type.slice(1));
export const isFloat = (type: Type): boolean => type.startsWith('f');

/** What an operation may consult or change besides its operands. */
export class Lane {
  index = 0;
  /** SCC, or this lane's bit of a carry or condition mask. */
  flag = 0;
  /** MODE, with the denormal bits as they apply to this instruction. */
  mode = 0;
  /** A bit for each source that is a signalling NaN. Reading an operand sets the lowest. */
  signalling = 0;
  /** The words of the value that was last packed. */
  low = 0;
  high = 0;
}

export class Operand {
  readonly isWide: boolean;
  /** The field of the low word that is read or written. */
  shift = 0;
  width: number;
  extendsSign = false;
  /** What becomes of the rest of the word when a field is written. */
  rest: 'zero' | 'sign' | 'kept' = 'zero';
  clearedBits = 0;
  flippedBits = 0;

  constructor(
    readonly type: Type,
    /** Into the wave's registers, or into `constant`. */
    readonly offset: number,
    readonly isVector: boolean,
    readonly constant?: Uint32Array,
  ) {
    this.isWide = widthOf(type) === 64;
    this.width = Math.min(32, widthOf(type));
  }

  select(shift: number, width: number): this {
    this.shift = shift;
    this.width = width;
    return this;
  }

  modify(isAbsolute: boolean, isNegated: boolean): this {
    const sign = widthOf(this.type) === 16 ? 0x8000 : 1 << 31;
    this.clearedBits = isAbsolute ? sign : 0;
    this.flippedBits = isNegated ? sign : 0;
    return this;
  }

  get registerIndex(): number {
    return this.isVector ? (this.offset - FIRST_VGPR) / MAX_LANES : this.offset;
  }

  /** The scoreboard's slots for its bits. */
  slots(): number[] {
    if (this.constant) return [];
    if (!this.isVector) return this.isWide ? [this.offset, this.offset + 1] : [this.offset];
    const first = vgprSlot(this.registerIndex, this.shift >> 4);
    return Array.from({ length: this.isWide ? 4 : Math.ceil(this.width / 16) }, (_, half) => first + half);
  }

  movedBy(registerCount: number): Operand {
    const offset = this.offset + registerCount * (this.isVector ? MAX_LANES : 1);
    return Object.assign(new Operand(this.type, offset, this.isVector), this, { offset });
  }

  /** The first word as it is, for operands that are no more than that. */
  word(registers: Uint32Array, laneIndex = 0): number {
    return (this.constant ?? registers)[this.isVector ? this.offset + laneIndex : this.offset];
  }

  hasLane(registers: Uint32Array, laneIndex: number): boolean {
    return (((this.constant ?? registers)[this.offset + (laneIndex >> 5)] >>> laneIndex) & 1) === 1;
  }

  read(registers: Uint32Array, laneIndex: number, lane: Lane): Value {
    const file = this.constant ?? registers;
    const at = this.isVector ? this.offset + laneIndex : this.offset;
    if (this.isWide) {
      const high = file[at + (this.isVector ? MAX_LANES : 1)];
      return unpack(this.type, file[at], (high & ~this.clearedBits) ^ this.flippedBits, lane);
    }
    const topped = file[at] << (32 - this.width - this.shift);
    const bits = this.extendsSign ? topped >> (32 - this.width) : topped >>> (32 - this.width);
    return unpack(this.type, (bits & ~this.clearedBits) ^ this.flippedBits, 0, lane);
  }

  write(registers: Uint32Array, laneIndex: number, low: number, high: number): void {
    const at = this.isVector ? this.offset + laneIndex : this.offset;
    if (this.isWide) registers[at + (this.isVector ? MAX_LANES : 1)] = high;
    const unused = 32 - this.width;
    const bits = (this.rest === 'sign' ? (low << unused) >> unused : (low << unused) >>> unused) << this.shift;
    registers[at] = this.rest === 'kept' ? (registers[at] & ~((-1 >>> unused) << this.shift)) | bits : bits;
  }
}

function admit(value: number, format: floats.Format, allowing: number, quietBit: number, lane: Lane): number {
  if (Number.isNaN(value) && quietBit === 0) lane.signalling |= 1;
  return lane.mode & allowing ? value : floats.flush(value, format);
}

function unpack(type: Type, low: number, high: number, lane: Lane): Value {
  switch (type) {
    case 'u32':
      return low >>> 0;
    case 'i32':
      return low | 0;
    case 'f32':
      return admit(floats.singleFromBits(low), floats.SINGLE, Mode.singleDenormalsIn, low & 0x400000, lane);
    case 'f64':
      return admit(floats.doubleFromWords(low, high), floats.DOUBLE, Mode.doubleDenormalsIn, high & 0x80000, lane);
    case 'f16':
      return admit(floats.halfFromBits(low), floats.HALF, Mode.doubleDenormalsIn, low & 0x200, lane);
    case 'u64':
      return (BigInt(high >>> 0) << 32n) | BigInt(low);
    case 'i64':
      return (BigInt(high | 0) << 32n) | BigInt(low);
    case 'i16':
      return (low << 16) >> 16;
    default:
      return low & 0xffff;
  }
}

/** Rounds or wraps a result to its type, and leaves its words in `lane`. */
export function pack(type: Type, value: Value, lane: Lane): void {
  if (typeof value === 'bigint') {
    lane.low = lowWord(value);
    lane.high = highWord(value);
  } else if (type === 'f32') {
    const rounded = Math.fround(value);
    const kept = lane.mode & Mode.singleDenormalsOut ? rounded : floats.flush(rounded, floats.SINGLE);
    lane.low = floats.bitsOfSingle(kept);
  } else if (type === 'f64') {
    const kept = lane.mode & Mode.doubleDenormalsOut ? value : floats.flush(value, floats.DOUBLE);
    lane.low = floats.lowWordOfDouble(kept);
    lane.high = floats.highWordOfDouble(kept);
  } else if (type === 'f16') {
    const rounded = floats.roundToHalf(value);
    lane.low = floats.bitsOfHalf(lane.mode & Mode.doubleDenormalsOut ? rounded : floats.flush(rounded, floats.HALF));
  } else lane.low = value >>> 0;
}
