/** Writes little-endian numbers one after the other. */
export class Writer {
  private readonly view: DataView;

  constructor(
    readonly bytes: Uint8Array,
    public at = 0,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  wordAt(offset: number): number {
    return this.view.getUint32(offset, true);
  }

  /** Each of `values` takes `size` bytes. */
  put(size: number, ...values: number[]): this {
    for (const value of values) {
      if (size === 8) this.view.setBigInt64(this.at, BigInt(value), true);
      else for (let i = 0; i < size; i++) this.bytes[this.at + i] = value >> (8 * i);
      this.at += size;
    }
    return this;
  }
}

/** Names that each end in a zero, after an empty one. One character is one byte. */
export class StringTable {
  private readonly offsets = new Map([['', 0]]);
  private size = 1;

  /** Returns where it starts. */
  add(name: string): number {
    const offset = this.offsets.get(name) ?? this.size;
    if (offset === this.size) this.size += name.length + 1;
    this.offsets.set(name, offset);
    return offset;
  }

  get bytes(): Uint8Array {
    const bytes = new Uint8Array(this.size);
    for (const [name, offset] of this.offsets)
      for (let i = 0; i < name.length; i++) bytes[offset + i] = name.charCodeAt(i);
    return bytes;
  }
}
