import { GiselError } from '../../diagnostics.js';

/** The most that Node writes to a file at once. */
const MAX_LENGTH = 2 ** 31 - 1;

/** A growing run of bytes in one byte order. What is skipped stays zero. */
export class Bytes {
  length = 0;
  private array = new Uint8Array(64);
  private view = new DataView(this.array.buffer);

  constructor(private readonly littleEndian: boolean) {}

  get contents(): Uint8Array {
    return this.array.subarray(0, this.length);
  }

  /** Adds `size` zeros, and returns where they start. */
  skip(size: number): number {
    const start = this.length;
    this.length += size;
    if (this.length > this.array.length) {
      if (this.length > MAX_LENGTH) throw new GiselError('the object file would be larger than the limit of 2 GiB');
      const larger = new Uint8Array(Math.min(MAX_LENGTH, Math.max(this.length, 2 * this.array.length)));
      larger.set(this.array);
      this.array = larger;
      this.view = new DataView(larger.buffer);
    }
    return start;
  }

  /** The whole words of the padding are `fill`. */
  align(bytes: number, fill = 0): number {
    const start = this.skip((bytes - (this.length % bytes)) % bytes);
    if (fill !== 0) for (let offset = this.length - 4; offset >= start; offset -= 4) this.set(offset, 4, fill);
    return this.length;
  }

  append(bytes: ArrayLike<number>): void {
    const start = this.skip(bytes.length);
    this.array.set(bytes, start);
  }

  /** One character a byte, and a zero. Returns where it starts. */
  string(text: string): number {
    const start = this.skip(text.length + 1);
    for (let i = 0; i < text.length; i++) this.array[start + i] = text.charCodeAt(i);
    return start;
  }

  integer(size: number, value: number): this {
    this.set(this.skip(size), size, value);
    return this;
  }

  /** Like `integer(4, value)`, and quicker. */
  addWord(value: number): void {
    const start = this.skip(4);
    this.view.setInt32(start, value, this.littleEndian);
  }

  /** LEB128, of a value that fits in 32 bits. */
  variable(value: number, signed: boolean): this {
    const limit = signed ? 64 : 128;
    for (; value >= limit || value < -64; value >>= 7) this.integer(1, value | 0x80);
    return this.integer(1, value & 0x7f);
  }

  word(offset: number): number {
    return this.view.getInt32(offset, this.littleEndian);
  }

  set(offset: number, size: number, value: number): void {
    if (size === 4) this.view.setInt32(offset, value, this.littleEndian);
    else if (size === 2) this.view.setInt16(offset, value, this.littleEndian);
    else if (size === 1) this.view.setInt8(offset, value);
    else this.view.setBigInt64(offset, BigInt(value), this.littleEndian);
  }
}
