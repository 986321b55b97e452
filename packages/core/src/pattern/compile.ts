// Turns a term into programs: one for each order of its commutative operands.
import { G } from '../ir/generic-opcodes.js';
import { Action, Step } from './program.js';
import { type CustomTerm, type Node, type Slot, type Term, firstSource, slotsOf } from './term.js';

export interface MatchOptions {
  /** The kinds of term that look through copies unless they say otherwise. */
  readonly throughCopies?: readonly Term['kind'][];
  /** A constant also matches a vector that has it in every lane. */
  readonly splats?: boolean;
  /** An operation with an integer constant among its operands matches only as it is written. */
  readonly constantsStay?: boolean;
}

/** `guarded` says that something outside the term tells its slots apart. */
export function compileTerm(term: Node, guarded: boolean, options: MatchOptions): Step[][] {
  const slots = slotsOf(term);
  const isFree = (operand: Term): boolean =>
    !guarded && operand.kind === 'reg' && slots.filter((slot) => slot.index === operand.index).length === 1;
  const isInteger = (operand: Term): boolean => operand.kind === 'int' || operand.kind === 'int-literal';
  const isWorthSwapping = (a: Term, b: Term): boolean => {
    if (a === b || (options.constantsStay && (isInteger(a) || isInteger(b)))) return false;
    return !(isFree(a) && isFree(b) && a.type === b.type && a.bank === b.bank && a.oneUse === b.oneUse);
  };
  return variants(term, isWorthSwapping).map((variant) => new Compiler(options).compile(variant as Node));
}

/** The index in `node.operands` of the first of two that may be exchanged, or -1. */
function commutingPair({ opcode, operands, commutes }: Node): number {
  if (operands.length < 2 || commutes === false) return -1;
  if (opcode !== G.ICMP) return (commutes ?? opcode.isCommutative) ? 0 : -1;
  const [predicate] = operands;
  return predicate.kind === 'object-literal' && predicate.value.kind === 'predicate' && predicate.value.isEquality
    ? 1
    : -1;
}

/** The term as it is written comes first. */
function variants(term: Term, isWorthSwapping: (a: Term, b: Term) => boolean): Term[] {
  if (term.kind !== 'node') return [term];
  let lists: Term[][] = [[]];
  for (const operand of term.operands) {
    const choices = variants(operand, isWorthSwapping);
    lists = lists.flatMap((list) => choices.map((choice) => [...list, choice]));
  }
  const at = commutingPair(term);
  if (at >= 0 && isWorthSwapping(term.operands[at], term.operands[at + 1])) {
    lists = [...lists, ...lists.map((list) => list.toSpliced(at, 2, list[at + 1], list[at]))];
  }
  return lists.map((operands) => ({ ...term, operands }));
}

const BINDINGS = { reg: Action.Reg, int: Action.Int, float: Action.Float, object: Action.Object };
const LITERALS = { 'int-literal': Action.IntIs, 'float-literal': Action.FloatIs, 'object-literal': Action.ObjectIs };

class Compiler {
  private readonly steps: Step[] = [];
  /** Comparisons of types, which wait until every slot is bound. */
  private readonly last: Step[] = [];
  private readonly bound = new Set<number>();
  private nodes = 1;

  constructor(private readonly options: MatchOptions) {}

  compile(root: Node): Step[] {
    this.constraints(root, 0, root.result ?? 0);
    this.node(root, 0);
    return [...this.steps, ...this.last];
  }

  private node(term: Node, node: number): void {
    const { opcode, intrinsic, operands, flags, memory, test, as } = term;
    const first = firstSource(term);
    if (intrinsic !== undefined) this.emit(Action.Intrinsic, node, first - 1, 0, intrinsic);
    if (opcode.isVariadic && operands.length > 0) this.emit(Action.Arity, node, 0, first + operands.length);
    if (flags) this.emit(Action.Flags, node, 0, flags);
    if (memory) this.emit(Action.Memory, node, 0, 0, memory);
    if (as) this.operand(as, node, term.result ?? 0);
    operands.forEach((operand, i) => this.operand(operand, node, first + i));
    if (test) this.emit(Action.Test, node, 0, 0, test);
  }

  private operand(term: Term, node: number, operand: number): void {
    this.constraints(term, node, operand);
    if (term.kind === 'node') {
      const inner = this.nodes++;
      const step = this.emit(Action.Enter, node, operand, inner, term.opcode, term);
      step.result = term.result ?? 0;
      if (step.throughCopies && term.oneUse) this.emit(Action.OneUse, inner, step.result);
      this.node(term, inner);
    } else if (term.kind === 'custom') this.custom(term, node, operand);
    else if (term.kind === 'computed') throw new TypeError('a pattern cannot match a computed constant');
    else if ('value' in term) this.emit(LITERALS[term.kind], node, operand, 0, term.value, term);
    else this.bind(term, node, operand);
  }

  private custom(term: CustomTerm, node: number, operand: number): void {
    const first = term.outputs.length > 0 ? this.steps.find(({ argument }) => argument === term) : undefined;
    if (first) this.emit(Action.SameReg, node, operand, first.node).result = first.operand;
    else this.emit(Action.Custom, node, operand, 0, term);
    for (const output of term.outputs) this.bound.add(output.index);
  }

  private bind(slot: Slot, node: number, operand: number): void {
    this.emit(BINDINGS[slot.kind], node, operand, slot.index, slot, slot).repeated = this.bound.has(slot.index);
    this.bound.add(slot.index);
  }

  private constraints({ type, like, bank, oneUse }: Term, node: number, operand: number): void {
    if (type) this.emit(Action.Type, node, operand, 0, type);
    if (bank) this.emit(Action.Bank, node, operand, 0, [bank].flat());
    if (oneUse) this.emit(Action.OneUse, node, operand);
    if (like) this.last.push(new Step(Action.SameType, node, operand, like.index, undefined));
  }

  private emit(action: Action, node: number, operand: number, index = 0, argument?: unknown, term?: Term): Step {
    const step = new Step(action, node, operand, index, argument);
    if (term) step.throughCopies = term.throughCopies ?? this.options.throughCopies?.includes(term.kind) ?? false;
    step.splats = this.options.splats ?? false;
    this.steps.push(step);
    return step;
  }
}
