import type { Expr } from '../contracts/mc-symbols.js';
import { Bytes } from '../mc/bytes.js';
import type { Output } from '../mc/object-format.js';

interface Hole {
  readonly offset: number;
  readonly size: number;
  readonly value: Expr | number;
}

/** Bytes with holes for addresses. Their length is known before they are written, even where an assembler comes after. */
export class Contents {
  readonly kind = 'contents';
  readonly bytes: Bytes;
  private readonly holes: Hole[] = [];

  constructor(littleEndian: boolean) {
    this.bytes = new Bytes(littleEndian);
  }

  address(size: number, value: Expr | number): this {
    this.holes.push({ offset: this.bytes.skip(size), size, value });
    return this;
  }

  append({ bytes, holes }: Contents): void {
    for (const hole of holes) this.holes.push({ ...hole, offset: this.bytes.length + hole.offset });
    this.bytes.append(bytes.contents);
  }

  writeTo(out: Output): void {
    const { contents } = this.bytes;
    let written = 0;
    for (const { offset, size, value } of this.holes) {
      if (offset > written) out.bytes(contents.subarray(written, offset));
      out.value(size, value);
      written = offset + size;
    }
    out.bytes(contents.subarray(written));
  }
}
