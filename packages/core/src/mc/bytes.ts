import { GiselError } from '../diagnostics.js';

/** The most that Node writes to a file at once. */
const MAX_FILE_SIZE = 2 ** 31 - 1;

const lowByte = (value: number | bigint): number => (typeof value === 'number' ? value & 0xff : Number(value & 0xffn));

/** A growing run of bytes in one byte order. What is skipped stays zero. */
export class Bytes {
  length = 0;
  private array = new Uint8Array(64);
  private view = new DataView(this.array.buffer);

  constructor(readonly littleEndian: boolean) {}

  get contents(): Uint8Array {
    return this.array.subarray(0, this.length);
  }

  /** Adds `size` zeros, and returns where they start. */
  skip(size: number): number {
    const start = this.length;
    if (start + size > this.array.length) this.grow(start + size);
    // V8 would otherwise keep this, and every offset that is made from it, as a boxed double.
    this.length = (start + size) | 0;
    return start;
  }

  /** Takes away all from `start` on, and returns it. */
  cut(start: number): Uint8Array {
    const tail = this.array.slice(start, this.length);
    this.array.fill(0, start, this.length);
    this.length = start;
    return tail;
  }

  /** Pads with zeros, and returns the length reached. */
  align(bytes: number): number {
    this.skip((bytes - (this.length % bytes)) % bytes);
    return this.length;
  }

  append(bytes: ArrayLike<number>): void {
    const start = this.skip(bytes.length);
    this.array.set(bytes, start);
  }

  /** Quicker than `append` for a few bytes, as it makes no view of them. */
  appendRange(from: Uint8Array, start: number, end: number): void {
    if (end - start > 64) this.append(from.subarray(start, end));
    else for (let to = this.skip(end - start); start < end;) this.array[to++] = from[start++];
  }

  /** Repeats all from `start` on, until there are `count` of it. */
  repeat(start: number, count: number): void {
    let done = this.length - start;
    this.skip(done * (count - 1));
    for (; start + done < this.length; done *= 2) this.contents.copyWithin(start + done, start, start + done);
  }

  /** One character a byte, and a zero. Returns where it starts. */
  string(text: string): number {
    const start = this.skip(text.length + 1);
    for (let i = 0; i < text.length; i++) this.array[start + i] = text.charCodeAt(i);
    return start;
  }

  integer(size: number, value: number | bigint): this {
    const at = this.skip(size);
    if (typeof value !== 'number') this.set(at, size, value);
    else if (size === 1) this.array[at] = value;
    else if (size === 4) this.view.setInt32(at, value, this.littleEndian);
    else this.set(at, size, value);
    return this;
  }

  /** LEB128. */
  variable(value: number | bigint, signed: boolean): this {
    if (value === Infinity || value === -Infinity) throw new GiselError('a number is too large for an object file');
    for (const limit = signed ? 64 : 128; value >= limit || value < -64;) {
      this.integer(1, lowByte(value) | 0x80);
      value = typeof value === 'number' ? Math.floor(value / 128) : value >> 7n;
    }
    return this.integer(1, lowByte(value) & 0x7f);
  }

  /** Sets the bits of `value` in the `size` bytes at `offset`, and clears none. */
  set(offset: number, size: number, value: number | bigint): void {
    const { array, view, littleEndian } = this;
    if (typeof value === 'number' && size === 4) {
      view.setInt32(offset, view.getInt32(offset, littleEndian) | value, littleEndian);
    } else if (typeof value === 'number' && size < 4) {
      for (let i = 0; i < size; i++) array[offset + (littleEndian ? i : size - 1 - i)] |= value >> (8 * i);
    } else if (size === 8)
      view.setBigInt64(offset, view.getBigInt64(offset, littleEndian) | BigInt(value), littleEndian);
    else {
      let rest = BigInt(value);
      for (let i = 0; i < size; i++, rest >>= 8n) array[offset + (littleEndian ? i : size - 1 - i)] |= lowByte(rest);
    }
  }

  private grow(length: number): void {
    if (length > MAX_FILE_SIZE) throw new GiselError('the object file would be larger than the limit of 2 GiB');
    const larger = new Uint8Array(Math.min(MAX_FILE_SIZE, Math.max(length, 2 * this.array.length)));
    larger.set(this.array);
    this.array = larger;
    this.view = new DataView(larger.buffer);
  }
}
