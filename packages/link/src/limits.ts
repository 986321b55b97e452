// What one link takes. docs/limits.md states these.
import { errorIn } from './errors.js';

/** Of a name in a table. */
export const LONGEST_NAME = 2 ** 16;
export const LARGEST_ALIGNMENT = 2 ** 24;
/** Names and sections may share bytes, but a file whose tables refer to more than this many times its size is refused. */
export const MOST_SHARING = 16;
/** The most that compiled code reaches with 32 bits. */
const LARGEST_PROGRAM = 2 ** 31;
/** Each is searched for each name. */
const MOST_LIBRARIES = 2 ** 10;

/** Over all the inputs and the libraries that are read. */
const TOTALS = { bytes: 2 ** 31, sections: 2 ** 20, symbols: 2 ** 22, relocations: 2 ** 23 };

export type Counted = keyof typeof TOTALS;

/** Each table is counted from its header, before any of it is read. */
export class Totals {
  private readonly counts = new Map<Counted, number>();

  add(what: Counted, count: number, file: string): void {
    const total = (this.counts.get(what) ?? 0) + count;
    if (total > TOTALS[what]) throw errorIn(file, `the inputs have more than the limit of ${TOTALS[what]} ${what}`);
    this.counts.set(what, total);
  }
}

export function checkProgramSize(size: number): void {
  if (size >= LARGEST_PROGRAM) throw errorIn(undefined, 'the program would be larger than the limit of 2 GiB');
}

export function checkLibraryCount(count: number): void {
  if (count > MOST_LIBRARIES) throw errorIn(undefined, `a program uses at most ${MOST_LIBRARIES} shared libraries`);
}

export function checkSectionCount(count: number, limit: number): void {
  if (count > limit) throw errorIn(undefined, `the program has more than the limit of ${limit} sections`);
}
