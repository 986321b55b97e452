// The one relaxation loop. Code is a run of bytes with fragments between them whose sizes depend on where they end up:
// padding, and instructions that have longer forms. Each starts in its shortest form and only ever grows.

/** A place among the bytes that have a fixed size. */
export interface Place {
  readonly offset: number;
  readonly fragmentsBefore: number;
}

export interface Fragment {
  /** The offset among the bytes of fixed size at which it stands. */
  readonly offset: number;
  sizeAt(address: number): number;
  /** Whether it reaches what it refers to with `margin` bytes to spare, or else cannot grow. */
  fits(address: number, layout: Layout, margin: number): boolean;
  grow(): void;
}

export class Layout {
  /** The size of the first so many fragments. */
  private readonly shifts: number[];

  constructor(private readonly fragments: readonly Fragment[]) {
    this.shifts = new Array<number>(fragments.length + 1).fill(0);
  }

  addressOf({ offset, fragmentsBefore }: Place): number {
    return offset + this.shifts[fragmentsBefore];
  }

  addressOfFragment(index: number): number {
    return this.fragments[index].offset + this.shifts[index];
  }

  update(): void {
    const { fragments, shifts } = this;
    for (let i = 0; i < fragments.length; i++)
      shifts[i + 1] = shifts[i] + fragments[i].sizeAt(this.addressOfFragment(i));
  }
}

/**
 * Each growth can push one more branch out of reach, which could take as many rounds as there are branches. After this
 * many, those that barely reach grow too, by a margin that doubles in each round.
 */
const EXACT_ROUNDS = 8;

export function relax(fragments: readonly Fragment[]): Layout {
  const layout = new Layout(fragments);
  const outOfRange = (margin: number): Fragment[] =>
    fragments.filter((fragment, i) => !fragment.fits(layout.addressOfFragment(i), layout, margin));
  for (let round = 0; ; round++) {
    layout.update();
    const far = outOfRange(0);
    if (far.length === 0) return layout;
    for (const fragment of round < EXACT_ROUNDS ? far : outOfRange(2 ** (round - EXACT_ROUNDS))) fragment.grow();
  }
}
