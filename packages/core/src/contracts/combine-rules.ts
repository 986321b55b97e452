// Combine rules. A rule says that one computation may stand for another; the engine does the rest.
import { InstrFlag } from '../ir/instr.js';
import type { Expr } from '../pattern/expression.js';
import type { Node, Term } from '../pattern/term.js';
import { type TermLike, term } from '../pattern/terms.js';
import { lazy } from '../support/memo.js';
import type { Site } from './combine-site.js';

/** The flags of floating-point instructions, for `keep`. */
export const FAST_MATH: number =
  InstrFlag.NoNaNs |
  InstrFlag.NoInfs |
  InstrFlag.NoSignedZeros |
  InstrFlag.AllowReciprocal |
  InstrFlag.Contract |
  InstrFlag.ApproximateFunctions |
  InstrFlag.Reassociate |
  InstrFlag.NoFloatExceptions;

/**
 * An expression holds if it is not 0. A prover assumes nothing from a function, so keep functions for what makes a
 * rewrite worthwhile, and say what makes it right in expressions.
 */
export type Guard = Expr | ((site: Site) => boolean);

interface Matching {
  /** Operands of commutative instructions match in either order, and a constant also matches a vector full of it. */
  readonly match: Node;
  /** Tried in order. None may change the function. */
  readonly when?: readonly Guard[];
}

/** A rewrite that is all data. */
export interface TermRewrite extends Matching {
  /**
   * What takes the place of the root's result. It has no flags but those that it names in `flags` or `keep`. A part
   * without a `type` or `like` gets its type from its place. The rewrite is not made if a part would be illegal, or a
   * shift amount would not fit its type.
   */
  readonly build: Term;
  /** Parts of `build` that are made first, where the order of instructions matters. */
  readonly first?: readonly Term[];
  /** Its guards see to legality, where that depends on more than types: on a function's float mode, say. */
  readonly isLegal?: boolean;
}

/** A rewrite in code, for what terms cannot say: memory, several results, any number of operands. */
export interface CodeRewrite extends Matching {
  /** Returns false, having changed nothing, to decline. Legality is its own concern. */
  readonly apply: (site: Site) => boolean;
  /** The root, edited in place, keeps the flags that make it poison. By default they are dropped. */
  readonly keepsFlags?: boolean;
  /**
   * Computations that it rewrites, for a checker to run. A register slot is an argument, a node that occurs twice is
   * one instruction, a type that nothing settles is s32, and an access is as large as its value unless it says.
   */
  readonly examples: readonly [Node, ...Node[]];
}

export type Rewrite = TermRewrite | CodeRewrite;

export interface CombineRule {
  readonly name: string;
  /** Tried in order. */
  readonly rewrites: readonly Rewrite[];
}

export type RewriteSpec = CodeRewrite | (Omit<TermRewrite, 'build'> & { readonly build: TermLike });

export function combine(name: string, ...rewrites: (RewriteSpec | readonly RewriteSpec[])[]): CombineRule {
  return {
    name,
    rewrites: rewrites.flat().map((each) => ('build' in each ? { ...each, build: term(each.build) } : each)),
  };
}

/** Rules that are switched on and off together. They are not made until they are needed. */
export class CombineGroup {
  private readonly list: () => readonly CombineRule[];

  /** @internal */
  constructor(
    readonly name: string,
    rules: () => readonly CombineRule[],
  ) {
    this.list = lazy(rules);
  }

  get rules(): readonly CombineRule[] {
    return this.list();
  }

  /** The same group, less the rules that have a namesake in `other`. */
  without(other: CombineGroup): CombineGroup {
    return new CombineGroup(this.name, () =>
      this.rules.filter(({ name }) => !other.rules.some((each) => each.name === name)),
    );
  }

  /** The same group, with just these rules. */
  only(...names: string[]): CombineGroup {
    return new CombineGroup(this.name, () =>
      names.map((name) => {
        const found = this.rules.find((each) => each.name === name);
        if (!found) throw new RangeError(`the group '${this.name}' has no rule '${name}'`);
        return found;
      }),
    );
  }
}

export const combineGroup = (name: string, rules: () => readonly CombineRule[]): CombineGroup =>
  new CombineGroup(name, rules);
