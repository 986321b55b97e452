/** The ways in which two values can compare. A predicate is the set of them for which it holds. */
export enum Outcome {
  Equal = 1,
  Greater = 2,
  Less = 4,
  Unordered = 8,
}

type Domain = 'signed' | 'unsigned' | 'float';

const all: Predicate[] = [];

/** The condition of a G_ICMP or G_FCMP. There is one object for each. */
export class Predicate {
  readonly kind = 'predicate';

  /** @internal */
  constructor(
    readonly name: string,
    readonly domain: Domain,
    readonly outcomes: number,
  ) {
    all.push(this);
  }

  /** Holds exactly when this one does not. */
  get inverse(): Predicate {
    return this.sibling(this.domain, this.outcomes ^ (this.domain === 'float' ? 15 : 7));
  }

  /** Gives the same answer with the operands exchanged. */
  get swapped(): Predicate {
    return this.sibling(this.domain, (this.outcomes & 9) | ((this.outcomes & 2) << 1) | ((this.outcomes & 4) >> 1));
  }

  /** The same integer comparison, of unsigned values. */
  get unsigned(): Predicate {
    return this.sibling('unsigned', this.outcomes);
  }

  get isEquality(): boolean {
    return this === IntPredicate.eq || this === IntPredicate.ne;
  }

  /** Integers must already be signed or unsigned, as `domain` asks. */
  holds(left: number | bigint, right: number | bigint): boolean {
    const ordered = left <= right ? Outcome.Equal : Outcome.Unordered;
    return (this.outcomes & (left < right ? Outcome.Less : left > right ? Outcome.Greater : ordered)) !== 0;
  }

  private sibling(domain: Domain, outcomes: number): Predicate {
    return all.find((other) => other.domain === domain && other.outcomes === outcomes) ?? this;
  }
}

function family<Name extends string>(
  domain: Domain,
  outcomes: Record<Name, number>,
): Readonly<Record<Name, Predicate>> {
  const entries = Object.entries<number>(outcomes).map(([name, set]) => [name, new Predicate(name, domain, set)]);
  return Object.fromEntries(entries) as Record<Name, Predicate>;
}

export const IntPredicate = {
  ...family('unsigned', { eq: 1, ugt: 2, uge: 3, ult: 4, ule: 5, ne: 6 }),
  ...family('signed', { sgt: 2, sge: 3, slt: 4, sle: 5 }),
};

export const FloatPredicate = {
  ...family('float', { false: 0, oeq: 1, ogt: 2, oge: 3, olt: 4, ole: 5, one: 6, ord: 7 }),
  ...family('float', { uno: 8, ueq: 9, ugt: 10, uge: 11, ult: 12, ule: 13, une: 14, true: 15 }),
};
