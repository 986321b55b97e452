// `.eh_frame_hdr`: the sorted table through which an unwinder finds a function's call frame information.
import { SectionType } from '../kinds.js';
import { errorIn } from '../errors.js';
import { Chunk, type Relocation } from '../program.js';
import { Writer } from '../writer.js';

/** Its version; then the encodings of a distance from itself, of a count, and of distances from the table's start. */
const HEADER = [1, 0x1b, 0x03, 0x3b];
/** Of the field that says where an entry's function starts. */
const START_FIELD = 8;

export class UnwindIndex {
  readonly chunks: readonly Chunk[];
  private readonly index = Chunk.own('.eh_frame_hdr', SectionType.Bits, 0, 4);
  private readonly entries: { readonly chunk: Chunk; readonly start: Relocation }[] = [];

  constructor(inputs: readonly Chunk[]) {
    const frames = inputs.filter(({ name }) => name === '.eh_frame');
    for (const chunk of frames) this.read(chunk);
    this.index.grow(HEADER.length + 8 + 8 * this.entries.length);
    const terminator = Chunk.own('.eh_frame', SectionType.Bits, 0, 4, 4);
    this.chunks = frames.length > 0 ? [this.index, terminator] : [];
  }

  /** Requires that the program be laid out. */
  write(): void {
    const { index, entries } = this;
    const rows = entries.map(({ chunk, start }) => [
      start.symbol.ownAddress + start.addend,
      chunk.address + start.offset - START_FIELD,
    ]);
    const out = new Writer((index.contents = new Uint8Array(index.size)));
    out
      .put(1, ...HEADER)
      .put(4, (this.chunks.at(1)?.output?.address ?? 0) - index.address - HEADER.length, rows.length);
    for (const [code, entry] of rows.sort(([a], [b]) => a - b)) out.put(4, code - index.address, entry - index.address);
  }

  private read(chunk: Chunk): void {
    const { contents, relocations } = chunk;
    if (typeof contents === 'number') return;
    const view = new DataView(contents.buffer, contents.byteOffset, contents.length);
    const byOffset = new Map(relocations.map((relocation) => [relocation.offset, relocation]));
    let end = 0;
    while (end + START_FIELD <= contents.length && view.getUint32(end, true) > 0) {
      const start = view.getUint32(end + 4, true) === 0 ? undefined : byOffset.get(end + START_FIELD);
      if (start && !start.symbol.chunk?.isDiscarded) this.entries.push({ chunk, start });
      end += 4 + view.getUint32(end, true);
    }
    if (end > contents.length || end % 4 !== 0)
      throw errorIn(chunk.file, "this file is damaged: an entry of '.eh_frame' has a wrong length");
    // Zeros between two files' entries would end the list.
    chunk.contents = contents.subarray(0, end);
    chunk.align = 4;
  }
}
