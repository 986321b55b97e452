// What the assembler takes. docs/limits.md states these.
import type { Statement } from './statements.js';

/** A regular expression keeps a stack that grows with its line. */
export const LONGEST_LINE = 2 ** 20;
export const DEEPEST_EXPRESSION = 256;
export const DEEPEST_EXPANSION = 64;
export const WIDEST_NUMBER = 128;
/** Of one variable or one run of padding, and of an alignment. */
export const LARGEST_SIZE = 2 ** 30;

/** What little text can ask much of. It is counted over the whole file, which then costs no more than one that spells it out. */
export class Quota {
  private used = 0;

  constructor(
    private readonly what: string,
    private readonly mebibytes: number,
  ) {}

  /** Refuses now what would be refused later. */
  check(bytes: number, statement: Statement): void {
    if (this.used + bytes <= this.mebibytes * 2 ** 20) return;
    throw statement.error(`${this.what} to more than the limit of ${this.mebibytes} MiB`);
  }

  spend(bytes: number, statement: Statement): void {
    this.check(bytes, statement);
    this.used += bytes;
  }
}

export interface Quotas {
  readonly expansion: Quota;
  readonly padding: Quota;
}

export const createQuotas = (): Quotas => ({
  expansion: new Quota('macros, repetitions and conditions expand', 16),
  padding: new Quota('fills and alignments come', 256),
});
