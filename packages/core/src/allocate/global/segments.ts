// Segments are stretches of positions, each with a tag. A list holds them flat: start, end, tag, start, end, tag.

export const STRIDE = 3;
/** A chunk is halved when it outgrows this, which keeps an insertion cheap however large the set. */
const CHUNK = 128 * STRIDE;

/** In a sorted list: where the first segment that ends after `position` is, or else the list's length. */
export function firstEndingAfter(list: readonly number[], position: number): number {
  let low = 0;
  let high = (list.length / STRIDE) | 0;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (list[middle * STRIDE + 1] > position) high = middle;
    else low = middle + 1;
  }
  return low * STRIDE;
}

export function overlaps(list: readonly number[], start: number, end: number): boolean {
  const at = firstEndingAfter(list, start);
  return at < list.length && list[at] < end;
}

/** Adds a segment at the end of a sorted list, as part of the last one if it can. */
export function append(list: number[], start: number, end: number, tag: number): void {
  const { length } = list;
  if (length > 0 && list[length - 2] === start && list[length - 1] === tag) list[length - 2] = end;
  else list.push(start, end, tag);
}

/** Disjoint segments in order, in a B-tree of two levels. */
export class SegmentSet {
  /** The segment that was last found or added. It is empty after a removal. */
  start = 0;
  end = 0;
  tag = 0;
  size = 0;
  /** No segment reaches beyond this. */
  private horizon = 0;
  /** None is empty. */
  readonly chunks: number[][] = [];

  /** Ranges are mostly tried in their order, so the last answer or the horizon tends to settle it. */
  overlaps(start: number, end: number): boolean {
    return (this.start < end && start < this.end) || this.find(start, end);
  }

  /** Looks for the first segment that overlaps the stretch. */
  find(start: number, end: number): boolean {
    if (start >= this.horizon || this.size === 0) return false;
    const chunk = this.chunks[this.chunkFor(start)];
    const at = firstEndingAfter(chunk, start);
    if (at === chunk.length || chunk[at] >= end) return false;
    this.start = chunk[at];
    this.end = chunk[at + 1];
    this.tag = chunk[at + 2];
    return true;
  }

  /** It must overlap no other. */
  add(start: number, end: number, tag: number): void {
    const { chunks } = this;
    this.start = start;
    this.end = end;
    this.tag = tag;
    const isLast = end > this.horizon;
    if (isLast) this.horizon = end;
    if (this.size++ === 0) {
      chunks.push([start, end, tag]);
      return;
    }
    const index = isLast ? chunks.length - 1 : this.chunkFor(start);
    const chunk = chunks[index];
    let at = chunk.length;
    chunk.push(start, end, tag);
    for (; at > 0 && chunk[at - STRIDE] > start; at -= STRIDE) {
      chunk[at] = chunk[at - 3];
      chunk[at + 1] = chunk[at - 2];
      chunk[at + 2] = chunk[at - 1];
    }
    chunk[at] = start;
    chunk[at + 1] = end;
    chunk[at + 2] = tag;
    if (chunk.length > CHUNK) chunks.splice(index + 1, 0, chunk.splice(CHUNK / 2));
  }

  /** Removes the segment that begins at `start`. */
  remove(start: number): void {
    const index = this.chunkFor(start);
    const chunk = this.chunks[index];
    this.size--;
    this.end = 0;
    if (chunk.length === STRIDE) this.chunks.splice(index, 1);
    else chunk.splice(firstEndingAfter(chunk, start), STRIDE);
  }

  /** The first chunk that ends after `position`, or else the last. */
  private chunkFor(position: number): number {
    const { chunks } = this;
    let low = 0;
    let high = chunks.length - 1;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (chunks[middle][chunks[middle].length - 2] > position) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
