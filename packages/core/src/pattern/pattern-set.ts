import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import { type LLT, RARE_TYPE } from '../ir/llt.js';
import type { Opcode } from '../ir/opcode.js';
import type { RegBank } from '../ir/register-file.js';
import type { VirtualRegisters } from '../ir/virtual-registers.js';
import { type MatchOptions, compileTerm } from './compile.js';
import type { Match } from './match.js';
import { Action, type Step, runProgram } from './program.js';
import { type Node, type TypeTest, typeFits } from './term.js';

export interface Pattern<M extends Match = Match> {
  readonly match: Node;
  /** Runs once the term has matched, for each order of its operands. It must not change the function. */
  readonly when?: (match: M) => boolean;
}

/** A set of opcodes in which several share a bit: enough to rule most patterns out without running them. */
type OpcodeBits = number;

const ANY: OpcodeBits = -1;
const NOT_DEFINED: OpcodeBits = 1 << 29;
const isSelective = (bits: OpcodeBits): boolean => bits !== ANY;
const bitOf = ({ id }: Opcode): OpcodeBits => 1 << (id % 29);

class Program<P extends Pattern<M>, M extends Match> {
  readonly when: Pattern<M>['when'];
  /** What may define the root's operands 1, 2 and 3. */
  readonly first: OpcodeBits;
  readonly second: OpcodeBits;
  readonly third: OpcodeBits;

  constructor(
    readonly pattern: P,
    readonly steps: readonly Step[],
  ) {
    this.when = pattern.when;
    this.first = possibleSources(steps, 1);
    this.second = possibleSources(steps, 2);
    this.third = possibleSources(steps, 3);
  }
}

function possibleSources(steps: readonly Step[], operand: number): OpcodeBits {
  for (const step of steps) {
    if (step.node !== 0 || step.operand !== operand) continue;
    const copies = step.throughCopies ? bitOf(G.COPY) : 0;
    if (step.action === Action.Enter) return bitOf(step.argument as Opcode) | copies;
    const isInteger = step.action === Action.Int || step.action === Action.IntIs;
    if (!isInteger && step.action !== Action.Float && step.action !== Action.FloatIs) continue;
    const vectors = step.splats ? bitOf(G.BUILD_VECTOR) | bitOf(G.BUILD_VECTOR_TRUNC) : 0;
    return bitOf(isInteger ? G.CONSTANT : G.FCONSTANT) | NOT_DEFINED | vectors | copies;
  }
  return ANY;
}

function sourceOf(regs: VirtualRegisters, mi: Instr, operand: number): OpcodeBits {
  const def = operand < mi.numOperands ? regs.def(mi.reg(operand)) : undefined;
  return def ? bitOf(def.opcode) : NOT_DEFINED;
}

/** The programs that suit one type and bank of the root's first operand, less the steps that test those. */
class Shortlist<P extends Pattern<M>, M extends Match> {
  readonly programs: Program<P, M>[] = [];
  /** The last of the root's operands whose definition rules some program out. */
  readonly lastTested: number;

  constructor(
    all: readonly Program<P, M>[],
    readonly type: LLT | undefined,
    readonly bank: RegBank | undefined,
    readonly next: Shortlist<P, M> | undefined,
  ) {
    const isSettled = ({ action, node, operand }: Step): boolean =>
      node === 0 && operand === 0 && (action === Action.Type || action === Action.Bank);
    const holds = ({ action, argument }: Step): boolean =>
      action === Action.Bank
        ? (argument as (RegBank | undefined)[]).includes(bank)
        : type !== undefined && typeFits(argument as TypeTest, type);
    for (const { pattern, steps } of all) {
      if (!steps.every((step) => !isSettled(step) || holds(step))) continue;
      const rest: Step[] = [];
      for (const step of steps) if (!isSettled(step)) rest.push(step);
      this.programs.push(new Program(pattern, rest));
    }
    const tested = this.programs.map(({ first, second, third }) => [first, second, third].findLastIndex(isSelective));
    this.lastTested = 1 + Math.max(-1, ...tested);
  }
}

/** Patterns in order of preference. Those of one root opcode are compiled when that opcode is first met. */
export class PatternSet<P extends Pattern<M>, M extends Match = Match> {
  // By the id of the root.
  private readonly patterns: (P[] | undefined)[];
  private readonly programs: (Program<P, M>[] | undefined)[];
  private readonly shortlists: (Shortlist<P, M> | undefined)[];

  constructor(
    patterns: readonly P[],
    private readonly options: MatchOptions = {},
  ) {
    const length = patterns.reduce((limit, { match }) => Math.max(limit, match.opcode.id + 1), 0);
    this.patterns = new Array<undefined>(length).fill(undefined);
    this.programs = new Array<undefined>(length).fill(undefined);
    this.shortlists = new Array<undefined>(length).fill(undefined);
    for (const pattern of patterns) (this.patterns[pattern.match.opcode.id] ??= []).push(pattern);
  }

  get isEmpty(): boolean {
    return this.patterns.length === 0;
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
    const { regs } = match.fn;
    const reg = mi.numOperands > 0 ? mi.reg(0) : 0;
    const type = regs.typeIf(reg);
    const bank = regs.bank(reg) ?? regs.regClass(reg)?.bank;
    let list = this.shortlists[mi.opcode.id];
    while (list && (list.type !== type || list.bank !== bank)) list = list.next;
    const { programs, lastTested } = list ?? this.addShortlist(mi.opcode, type, bank);
    const first = lastTested >= 1 ? sourceOf(regs, mi, 1) : ANY;
    const second = lastTested >= 2 ? sourceOf(regs, mi, 2) : ANY;
    const third = lastTested >= 3 ? sourceOf(regs, mi, 3) : ANY;
    for (let i = 0; i < programs.length; i++) {
      const program = programs[i];
      if (!(program.first & first && program.second & second && program.third & third)) continue;
      const { pattern, when, steps } = program;
      if (runProgram(steps, mi, match) && (!when || when(match)) && (!accept || accept(pattern, match))) return pattern;
    }
    return undefined;
  }

  private addShortlist(root: Opcode, type: LLT | undefined, bank: RegBank | undefined): Shortlist<P, M> {
    const all = (this.programs[root.id] ??= this.rootedAt(root).flatMap((pattern) =>
      compileTerm(pattern.match, pattern.when !== undefined, this.options).map(
        (steps) => new Program<P, M>(pattern, steps),
      ),
    ));
    const list = new Shortlist(all, type, bank, this.shortlists[root.id]);
    if (type?.id !== RARE_TYPE) this.shortlists[root.id] = list;
    return list;
  }
}
