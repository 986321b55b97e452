// What one section of an object file holds while it is being written.
import type { FixupKind } from '../contracts/encoding.js';
import type { Origin } from '../contracts/mc-inst.js';
import type { Expr, McSymbol, Section } from '../contracts/mc-symbols.js';
import { alignUp } from '../support/math.js';
import { Bytes } from './bytes.js';
import type { Code, Fixup } from './fixups.js';
import { type Fragment, relax } from './relax.js';

export interface ContentFragment extends Fragment {
  /** Adds its bytes and fixups, once its place is settled. */
  write(out: Code): void;
}

/** The sequences of bytes that fill a gap, longest first. */
export type Filler = readonly (readonly number[])[];

class Padding implements ContentFragment {
  constructor(
    readonly offset: number,
    private readonly align: number,
    private readonly filler: Filler,
    private readonly most: number,
  ) {}

  sizeAt(address: number): number {
    const size = alignUp(address, this.align) - address;
    return size > this.most ? 0 : size;
  }

  fits(): boolean {
    return true;
  }

  grow(): void {
    // It always fits.
  }

  /** What no sequence fits is zeros, and comes first, so that the sequences are aligned. */
  write({ bytes }: Code): void {
    const size = this.sizeAt(bytes.length);
    const zeros = size % (this.filler.at(-1)?.length ?? Infinity);
    bytes.skip(zeros);
    let left = size - zeros;
    for (const sequence of this.filler) {
      const count = Math.floor(left / sequence.length);
      if (count === 0) continue;
      bytes.append(sequence);
      bytes.repeat(bytes.length - sequence.length, count);
      left %= sequence.length;
    }
  }
}

/** Until `settle`, offsets count only the bytes of fixed size. */
export class SectionContents implements Code {
  readonly bytes: Bytes;
  /** All that any mention of the section asks for. */
  flags: number;
  align = 1;
  /** Of a section of zeros, which has no bytes. */
  zeros = 0;
  /** The symbol that begins the atom which is being written. */
  atom: McSymbol | undefined = undefined;
  /** In the order of their offsets. */
  private fixups: Fixup[] = [];
  private fragments: ContentFragment[] = [];
  private labels: McSymbol[] = [];

  constructor(
    readonly header: Section,
    littleEndian: boolean,
  ) {
    this.flags = header.flags;
    this.bytes = new Bytes(littleEndian);
  }

  get size(): number {
    return this.bytes.length + this.zeros;
  }

  define(symbol: McSymbol): void {
    symbol.section = this.header;
    symbol.offset = this.size;
    symbol.atom = this.atom;
    symbol.fragmentsBefore = this.fragments.length;
    if (this.fragments.length > 0) this.labels.push(symbol);
  }

  addFixup(kind: FixupKind, target: Expr, origin: Origin): void {
    const { bytes, fragments, atom } = this;
    this.fixups.push({ offset: bytes.length, fragmentsBefore: fragments.length, kind, target, origin, atom });
  }

  addFragment(fragment: ContentFragment): void {
    this.fragments.push(fragment);
  }

  /** Adds nothing if it would take more than `most` bytes. */
  alignTo(align: number, filler: Filler = [], most = Infinity): void {
    this.align = Math.max(this.align, align);
    const padding = new Padding(this.size, align, filler, most);
    if (this.header.type === 'zeros') this.zeros += padding.sizeAt(this.zeros);
    else if (this.fragments.length > 0) this.fragments.push(padding);
    else padding.write(this);
  }

  /** Gives every fragment its size and every label its offset. Returns the fixups since it was last called. */
  settle(): Fixup[] {
    if (this.fragments.length > 0) this.writeFragments();
    const { fixups } = this;
    this.fixups = [];
    return fixups;
  }

  private writeFragments(): void {
    const { fragments, labels, fixups, bytes } = this;
    const layout = relax(fragments);
    for (const label of labels) {
      label.offset = layout.addressOf(label);
      label.fragmentsBefore = 0;
    }
    this.fragments = [];
    this.labels = [];
    this.fixups = [];

    const start = fragments[0].offset;
    const fixed = bytes.cut(start);
    let [copied, nextFixup] = [0, 0];
    for (let i = 0; i <= fragments.length; i++) {
      for (; nextFixup < fixups.length && fixups[nextFixup].fragmentsBefore === i; nextFixup++) {
        const fixup = fixups[nextFixup];
        fixup.offset = layout.addressOf(fixup);
        this.fixups.push(fixup);
      }
      const end = i < fragments.length ? fragments[i].offset - start : fixed.length;
      bytes.appendRange(fixed, copied, end);
      copied = end;
      fragments.at(i)?.write(this);
    }
  }
}
