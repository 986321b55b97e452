// What has to be proved of one rewrite under one typing. It is made from the terms and expressions that the combiner
// runs. A guard that is a function, and a constraint on uses or banks, is left out: the proof holds without it.
import { G, InstrFlag, type LLT } from '@gisel/core';
import type { Typing } from '@gisel/core/check';
import {
  type E,
  type Node,
  type Slot,
  type Term,
  type TermRewrite,
  type TypeContext,
  isImmediate,
  isSlot,
  operandType,
  roleOf,
  subterms,
} from '@gisel/core/target';
import { type ExpressionScope, encodeExpression, number } from './expressions.js';
import { ENCODINGS } from './instructions.js';
import {
  type Bits,
  Unencodable,
  all,
  any,
  apply,
  compute,
  equal,
  flag,
  isZero,
  literal,
  not,
  resize,
  slice,
} from './smt.js';

interface Symbolic {
  readonly value: Bits;
  readonly poison: string;
}

const IMMEDIATE_WIDTH = 16;

/** One of the two computations. */
class Side {
  readonly undefinedBehavior: string[] = [];
  readonly made = new Map<Term, Symbolic>();
}

export class Obligation implements ExpressionScope, TypeContext {
  readonly longestShift: number;
  /** The names of what a counterexample shows. */
  readonly inputs: string[] = [];
  /** Declarations and definitions. */
  readonly preamble: string;
  /** Holds where the rewrite is made. */
  readonly applies: string;
  /** Holds where it is wrong, or where an expression leaves the range that is encoded. */
  readonly fails: string;
  private readonly lines: string[] = [];
  private readonly declared = new Set<string>();
  private readonly slots = new Map<string, Symbolic>();
  private readonly slotTypes = new Map<string, LLT | undefined>();
  private readonly premises: string[] = [];
  private readonly strays: string[] = [];
  /** The undefined bits of the original. It is wrong only if no choice of them will do. */
  private readonly choices: Bits[] = [];
  private readonly original = new Side();
  private readonly replacement = new Side();

  constructor(
    { match, when = [], build }: TermRewrite,
    private readonly typing: Typing,
  ) {
    for (const term of subterms(match)) {
      const slot = isSlot(term) ? term : term.kind === 'node' ? term.as : undefined;
      if (slot) this.slotTypes.set(slot.name, typing(term));
    }
    this.longestShift = Math.max(...subterms(match).map((term) => typing(term)?.bits ?? 0));
    const kept = subterms(build).reduce((flags, term) => flags | (term.kind === 'node' ? (term.keep ?? 0) : 0), 0);
    const rootHas = (each: InstrFlag): string => {
      if ((match.flags ?? 0) & each) return 'true';
      return kept & each ? this.declare(InstrFlag[each], 'Bool', true) : 'false';
    };
    const before = this.matched(match, rootHas);
    for (const guard of when)
      if (typeof guard !== 'function') this.premises.push(not(isZero(encodeExpression(guard, this))));
    const after = this.built(build, typing(match), rootHas);
    if (after.value.width !== before.value.width) this.premises.push('false');
    const isKept = after.value.width === before.value.width ? equal(before.value, after.value) : 'true';
    const isSafe = not(any(...this.replacement.undefinedBehavior));
    const refines = any(
      ...this.original.undefinedBehavior,
      all(isSafe, any(before.poison, all(not(after.poison), isKept))),
    );

    this.applies = all(...this.premises);
    this.fails = any(...this.strays, all(this.applies, this.whateverIsChosen(not(refines), after.value)));
    this.preamble = this.lines.join('\n');
  }

  slotType({ name }: Slot): LLT {
    return this.slotTypes.get(name) as LLT;
  }

  amountType(value: LLT): LLT {
    return value;
  }

  define(value: Bits): Bits {
    const text = `e${this.lines.length}`;
    this.lines.push(`(define-fun ${text} () (_ BitVec ${value.width}) ${value.text})`);
    return { text, width: value.width };
  }

  demand(condition: string): void {
    this.strays.push(all(...this.premises, not(condition)));
  }

  /** What value tracking knows is any claim that is true unless the value is poison. */
  fact({ fact, slot }: Extract<E.ExprForm, { kind: 'fact' }>): Bits {
    const { value, poison } = this.slots.get(slot.name) as Symbolic;
    const { width } = value;
    if (fact === 'bits') return number(BigInt(width));
    if (fact === 'signed') return value;
    if (fact === 'unsigned') return resize(value, width + 1);
    const claim = this.variable(`${fact} of ${slot.name}`, width, true);
    const less = (each: Bits): Bits => compute('bvsub', each, literal(1, width));
    const truths = {
      knownZeros: isZero(compute('bvand', claim, value)),
      knownOnes: equal(compute('bvand', claim, value), claim),
      signBits: equal(compute('bvashr', compute('bvshl', value, less(claim)), less(claim)), value),
      knownPowerOfTwo: any(isZero(claim), all(not(isZero(value)), isZero(compute('bvand', value, less(value))))),
    };
    this.premises.push(any(poison, truths[fact]));
    if (fact === 'signBits') this.premises.push(apply('bvule', less(claim), literal(width - 1, width)));
    return fact === 'knownPowerOfTwo' ? flag(not(isZero(claim)), 2) : resize(claim, width + 1);
  }

  /** Some likely choices are spelt out as well. That says nothing more, but spares the solver its search for them. */
  private whateverIsChosen(claim: string, result: Bits): string {
    const { choices } = this;
    if (choices.length === 0) return claim;
    const others = [...this.slots.values()]
      .map(({ value }) => value)
      .filter(({ text, width }) => width === result.width && !text.includes('choice'));
    const likely = [
      ...[0, -1].map((value) => literal(value, result.width)),
      result,
      slice(result, result.width >> 1, result.width - (result.width >> 1)),
      ...others.flatMap((other) => [
        compute('bvxor', result, other),
        compute('bvsub', result, other),
        compute('bvsub', other, result),
      ]),
    ];
    const bindings = (value: (choice: Bits, i: number) => string): string =>
      choices.map((each, i) => `(${each.text} ${value(each, i)})`).join(' ');
    const instances = likely.flatMap((value) => [
      bindings(({ width }) => resize(value, width, true).text),
      bindings(({ width }, i) => (i === 0 ? resize(value, width) : literal(0, width)).text),
    ]);
    return all(
      ...instances.map((each) => `(let (${each}) ${claim})`),
      `(forall (${bindings(({ width }) => `(_ BitVec ${width})`)}) ${claim})`,
    );
  }

  /** Where the replacement reads a part of the original, that part's undefined bits are not ours to choose. */
  private reused({ value, poison }: Symbolic): Symbolic {
    const free = (text: string): string =>
      text.replace(
        /\bchoice(\d+)\b/g,
        (_, i: string) => this.variable(`kept bits ${i}`, this.choices[Number(i)].width, false).text,
      );
    return { value: { text: free(value.text), width: value.width }, poison: free(poison) };
  }

  private declare(name: string, sort: string, isInput: boolean): string {
    const text = `|${name.replace(/[|\\]/g, '_')}'|`;
    if (this.declared.has(text)) return text;
    this.declared.add(text);
    this.lines.push(`(declare-const ${text} ${sort})`);
    if (isInput) this.inputs.push(text);
    return text;
  }

  private variable(name: string, width: number, isInput: boolean): Bits {
    return { text: this.declare(name, `(_ BitVec ${width})`, isInput), width };
  }

  private matched(term: Term, has?: (flag: InstrFlag) => string): Symbolic {
    const known = isSlot(term) ? this.slots.get(term.name) : this.original.made.get(term);
    if (known) return known;
    const width = this.typing(term)?.bits ?? IMMEDIATE_WIDTH;
    let made: Symbolic;
    if (term.kind === 'node') {
      const sources = sourcesOf(term).map((i) => this.matched(term.operands[i]));
      made = this.instruction(
        term,
        width,
        sources,
        has ?? ((each) => `${((term.flags ?? 0) & each) !== 0}`),
        this.original,
      );
      if (term.opcode === G.SEXT_INREG) this.premises.push(isWithinLane(sources[1].value, width));
      if (term.as) this.slots.set(term.as.name, made);
    } else if (term.kind === 'int-literal') made = { value: literal(term.value, width), poison: 'false' };
    else if (term.kind === 'reg' || term.kind === 'int') {
      const poison = term.kind === 'reg' ? this.declare(`${term.name} is poison`, 'Bool', true) : 'false';
      made = { value: this.variable(term.name, width, true), poison };
      this.slots.set(term.name, made);
      if (term.kind === 'int') this.bound(made.value, !term.unsigned, term.min, term.max);
    } else throw new Unencodable(`a term of the kind '${term.kind}'`);
    this.original.made.set(term, made);
    return made;
  }

  private bound(value: Bits, signed: boolean, min: number | undefined, max: number | undefined): void {
    const wide = resize(value, value.width + 64, signed);
    if (min !== undefined) this.premises.push(apply('bvsge', wide, literal(min, wide.width)));
    if (max !== undefined) this.premises.push(apply('bvsle', wide, literal(max, wide.width)));
  }

  /** An immediate has no `type`. */
  private built(term: Term, type: LLT | undefined, rootHas: (flag: InstrFlag) => string, isAmount = false): Symbolic {
    if (isSlot(term)) return this.reused(this.slots.get(term.name) as Symbolic);
    const known = this.replacement.made.get(term);
    if (known) return known;
    const width = type?.bits ?? IMMEDIATE_WIDTH;
    if (term.kind === 'int-literal' || term.kind === 'computed') {
      const exact = term.kind === 'computed' ? encodeExpression(term.value, this) : number(term.value);
      const value = resize(exact, width, true);
      const wide = Math.max(exact.width, width + 1);
      const fits = equal(resize(exact, wide, true), resize(value, wide));
      // The engine declines an amount that does not fit.
      if (isAmount) this.premises.push(fits);
      if (!type) this.demand(fits);
      return { value, poison: 'false' };
    }
    if (term.kind !== 'node' || !type) throw new Unencodable(`a term of the kind '${term.kind}'`);
    const sources = sourcesOf(term).map((i) => {
      const wanted = isImmediate(term, i) ? undefined : operandType(term, i, type, this);
      return this.built(term.operands[i], wanted, rootHas, roleOf(term, i) === 'amount');
    });
    if (term.opcode === G.SEXT_INREG) this.demand(isWithinLane(sources[1].value, width));
    const has = (each: InstrFlag): string =>
      (term.flags ?? 0) & each ? 'true' : (term.keep ?? 0) & each ? rootHas(each) : 'false';
    const made = this.instruction(term, width, sources, has, this.replacement);
    this.replacement.made.set(term, made);
    return made;
  }

  private instruction(
    node: Node,
    width: number,
    sources: readonly Symbolic[],
    has: (flag: InstrFlag) => string,
    side: Side,
  ): Symbolic {
    const encode = ENCODINGS.get(node.opcode);
    if (!encode) throw new Unencodable(node.intrinsic ?? node.opcode.name);
    const first = node.operands.at(0);
    const predicate = first?.kind === 'object-literal' && first.value.kind === 'predicate' ? first.value : undefined;
    const anything = (): Bits => {
      if (side === this.replacement) return this.variable(`undefined bits ${this.lines.length}`, width, false);
      const choice = { text: `choice${this.choices.length}`, width };
      this.choices.push(choice);
      return choice;
    };
    const poisons = sources.map(({ poison }) => poison);
    const context = { width, predicate, result: node.result ?? 0, has, poisons, anything };
    const {
      value,
      poison = 'false',
      stopsPoison,
      undefinedBehavior,
    } = encode(
      sources.map((each) => each.value),
      context,
    );
    if (undefinedBehavior) side.undefinedBehavior.push(undefinedBehavior);
    return { value, poison: stopsPoison ? poison : any(poison, ...poisons) };
  }
}

/** The indices of the operands that are numbers. */
const sourcesOf = ({ operands }: Node): number[] =>
  operands.flatMap((term, i) => (term.kind === 'object-literal' ? [] : i));

const isWithinLane = (count: Bits, width: number): string =>
  all(not(isZero(count)), apply('bvult', count, literal(width, count.width)));
