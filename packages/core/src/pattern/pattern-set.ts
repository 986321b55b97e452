import type { Instr } from '../ir/instr.js';
import type { Opcode } from '../ir/opcode.js';
import { type MatchOptions, compileTerm } from './compile.js';
import type { Match } from './match.js';
import { type Step, runProgram } from './program.js';
import type { Node } from './term.js';

export interface Pattern<M extends Match = Match> {
  readonly match: Node;
  /** Runs once the term has matched, for each order of its operands. It must not change the function. */
  readonly when?: (match: M) => boolean;
}

interface Program<P, M extends Match> {
  readonly pattern: P;
  readonly when: Pattern<M>['when'];
  readonly steps: readonly Step[];
}

/** Patterns in order of preference. Those of one root opcode are compiled when that opcode is first met. */
export class PatternSet<P extends Pattern<M>, M extends Match = Match> {
  private readonly patterns: (P[] | undefined)[];
  private readonly programs: (Program<P, M>[] | undefined)[];

  constructor(
    patterns: readonly P[],
    private readonly options: MatchOptions = {},
  ) {
    const length = patterns.reduce((limit, { match }) => Math.max(limit, match.opcode.id + 1), 0);
    this.patterns = new Array<undefined>(length).fill(undefined);
    this.programs = new Array<undefined>(length).fill(undefined);
    for (const pattern of patterns) (this.patterns[pattern.match.opcode.id] ??= []).push(pattern);
  }

  has(root: Opcode): boolean {
    return root.id < this.patterns.length && this.patterns[root.id] !== undefined;
  }

  rootedAt(root: Opcode): readonly P[] {
    return this.patterns[root.id] ?? [];
  }

  /** The first pattern that matches at `mi` and that `accept` takes. Its bindings are left in `match`. */
  find(mi: Instr, match: M, accept?: (pattern: P, match: M) => boolean): P | undefined {
    if (!this.has(mi.opcode)) return undefined;
    const programs = (this.programs[mi.opcode.id] ??= this.compile(mi.opcode));
    for (let i = 0; i < programs.length; i++) {
      const { pattern, when, steps } = programs[i];
      if (runProgram(steps, mi, match) && (!when || when(match)) && (!accept || accept(pattern, match))) return pattern;
    }
    return undefined;
  }

  private compile(root: Opcode): Program<P, M>[] {
    return this.rootedAt(root).flatMap((pattern) => {
      const { match, when } = pattern;
      return compileTerm(match, when !== undefined, this.options).map((steps) => ({ pattern, when, steps }));
    });
  }
}
