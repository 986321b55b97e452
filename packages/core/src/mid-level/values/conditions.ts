// What the branches on the way to a place say about values, and the ranges that follow from that and from how the values
// are computed. A question looks at a fixed number of facts and definitions.
import type { Dominators } from '../../analysis/dominators.js';
import type { Block } from '../../ir/block.js';
import { floatFormatOfSize } from '../../ir/float.js';
import type { MachineFunction } from '../../ir/function.js';
import { G } from '../../ir/generic-opcodes.js';
import { type Instr, InstrFlag } from '../../ir/instr.js';
import { IntPredicate, Outcome, type Predicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import { addTo } from '../../support/maps.js';
import type { CondBranch } from '../flow/edges.js';
import { Range } from './range.js';

/** Of one register, the latest ones. */
const MOST_FACTS = 6;
const DEEPEST = 3;
const MOST_INPUTS = 8;

/** The register that this is filed under compares so with `other`. */
interface Fact {
  readonly predicate: Predicate;
  readonly other: Reg;
}

const NO_FACTS: readonly Fact[] = [];

export class Conditions {
  private readonly facts = new Map<Reg, Fact[]>();
  private readonly values = new Map<Reg, bigint>();
  /** Each takes back one assumption. */
  private readonly trail: (() => void)[] = [];

  constructor(
    private readonly fn: MachineFunction,
    private readonly dominators: Dominators,
  ) {}

  /** For `forgetSince`. */
  get mark(): number {
    return this.trail.length;
  }

  forgetSince(mark: number): void {
    while (this.trail.length > mark) this.trail.pop()?.();
  }

  assumeEdge({ condition, ifTrue, ifFalse }: CondBranch, to: Block): void {
    if (ifTrue !== ifFalse) this.assume(condition, to === ifTrue, DEEPEST);
  }

  /** The constant that a register is known to equal. */
  valueOf(reg: Reg): bigint | undefined {
    return this.values.get(reg);
  }

  decide(predicate: Predicate, a: Reg, b: Reg): boolean | undefined {
    if (this.fn.regs.type(a).isVector) return undefined;
    const possible = predicate.domain === 'float' ? this.floatOutcomes(a, b) : this.integerOutcomes(predicate, a, b);
    if (!(possible & predicate.outcomes)) return false;
    return possible & ~predicate.outcomes ? undefined : true;
  }

  rangeOf(reg: Reg, depth: number = DEEPEST): Range {
    const { regs } = this.fn;
    const { bits } = regs.type(reg);
    const def = regs.def(reg);
    if (def?.opcode === G.CONSTANT) return Range.exactly(bits, def.bigImm(1));
    if (depth === 0) return Range.full(bits);
    let range = (def && this.computed(def, depth - 1)) ?? Range.full(bits);
    for (const { predicate, other } of this.factsOf(reg))
      range = range.where(predicate, this.rangeOf(other, Math.min(depth - 1, 1)));
    return range;
  }

  private factsOf(reg: Reg, ofFloats = false): readonly Fact[] {
    const latest = this.facts.get(reg)?.slice(-MOST_FACTS) ?? NO_FACTS;
    return latest.length === 0 ? latest : latest.filter(({ predicate }) => (predicate.domain === 'float') === ofFloats);
  }

  private integerOutcomes(predicate: Predicate, a: Reg, b: Reg): number {
    const [left, right] = [this.rangeOf(a), this.rangeOf(b)];
    const signsAgree = left.isNonNegative && right.isNonNegative;
    let possible = left.outcomes(right, predicate);
    for (const fact of this.factsOf(a)) {
      if (fact.other !== b) continue;
      const { domain, outcomes, isEquality } = fact.predicate;
      if (domain === predicate.domain || isEquality || signsAgree) possible &= outcomes;
      else if (!(outcomes & Outcome.Equal)) possible &= ~Outcome.Equal;
    }
    return possible;
  }

  private floatOutcomes(a: Reg, b: Reg): number {
    const [[low, high], [otherLow, otherHigh]] = [this.floatBounds(a), this.floatBounds(b)];
    if (Number.isNaN(low) || Number.isNaN(otherLow)) return Outcome.Unordered;
    const possible =
      Outcome.Unordered |
      Outcome.Equal |
      (high > otherLow ? Outcome.Greater : 0) |
      (low < otherHigh ? Outcome.Less : 0);
    return this.factsOf(a, true).reduce(
      (rest, { predicate, other }) => (other === b ? rest & predicate.outcomes : rest),
      possible,
    );
  }

  private floatBounds(reg: Reg): [low: number, high: number] {
    const def = this.fn.regs.def(reg);
    const constant = def?.opcode === G.FCONSTANT ? def.object(1, 'float') : undefined;
    if (constant && constant.format === floatFormatOfSize(constant.format.bits) && constant.format.bits <= 64)
      return [constant.value, constant.value];
    return [def?.opcode === G.FABS ? 0 : -Infinity, Infinity];
  }

  private assume(condition: Reg, holds: boolean, depth: number): void {
    const { regs } = this.fn;
    const def = regs.def(condition);
    if (!def || def.opcode === G.CONSTANT) return;
    this.setValue(condition, holds ? -1n : 0n);
    if (def.opcode === G.ICMP || def.opcode === G.FCMP) {
      const predicate = holds ? def.object(1, 'predicate') : def.object(1, 'predicate').inverse;
      this.relate(def.reg(2), predicate, def.reg(3));
      this.relate(def.reg(3), predicate.swapped, def.reg(2));
    } else if (depth > 0 && def.opcode === (holds ? G.AND : G.OR)) {
      for (const term of def.regs(1)) this.assume(term, holds, depth - 1);
    } else if (depth > 0 && def.opcode === G.XOR && regs.constant(def.reg(2)) === -1n)
      this.assume(def.reg(1), !holds, depth - 1);
  }

  private relate(reg: Reg, predicate: Predicate, other: Reg): void {
    const { regs } = this.fn;
    if (regs.def(reg)?.opcode === G.CONSTANT) return;
    const value = predicate === IntPredicate.eq ? regs.constant(other) : undefined;
    if (value !== undefined) this.setValue(reg, value);
    addTo(this.facts, reg, { predicate, other });
    this.trail.push(() => this.facts.get(reg)?.pop());
  }

  private setValue(reg: Reg, value: bigint): void {
    if (this.values.has(reg)) return;
    this.values.set(reg, value);
    this.trail.push(() => this.values.delete(reg));
  }

  private computed(def: Instr, depth: number): Range | undefined {
    const { opcode } = def;
    if (opcode.numDefs !== 1) return undefined;
    const { bits, addressSpace } = def.type(0);
    const source = (i: number): Range => this.rangeOf(def.reg(i), depth);
    switch (opcode) {
      case G.ZEXT:
        return Range.unsigned(bits, source(1).unsignedLow, source(1).unsignedHigh);
      case G.SEXT:
        return Range.signed(bits, source(1).low, source(1).high);
      case G.AND:
        return Range.unsigned(bits, 0n, source(2).unsignedHigh);
      case G.UREM:
        return source(2).unsignedHigh > 0n ? Range.unsigned(bits, 0n, source(2).unsignedHigh - 1n) : undefined;
      case G.LSHR:
        return source(2).unsignedLow < bits
          ? Range.unsigned(bits, 0n, source(1).unsignedHigh >> source(2).unsignedLow)
          : undefined;
      case G.ADD:
        return source(1).plus(source(2), def.has(InstrFlag.NoSignedWrap));
      case G.FRAME_INDEX:
        return addressSpace === 0 ? Range.full(bits).where(IntPredicate.ne, Range.exactly(bits, 0n)) : undefined;
      case G.PHI:
        return def.numOperands <= 1 + 2 * MOST_INPUTS ? this.merged(def, depth) : undefined;
      default:
        return undefined;
    }
  }

  /**
   * An input is a step from the phi itself, or is from above it: what is known here of any other may be of a later
   * iteration.
   */
  private merged(phi: Instr, depth: number): Range | undefined {
    const { regs } = this.fn;
    const whole = Range.full(phi.type(0).bits);
    let start: Range | undefined;
    let [rises, falls] = [false, false];
    for (let i = 1; i < phi.numOperands; i += 2) {
      const def = regs.def(phi.reg(i)) as Instr;
      const isStep = def.opcode === G.ADD && def.reg(1) === phi.reg(0) && def.has(InstrFlag.NoSignedWrap);
      const step = isStep ? regs.constant(def.reg(2)) : undefined;
      if (step !== undefined) [rises, falls] = [rises || step > 0n, falls || step < 0n];
      else if (
        def.opcode === G.CONSTANT ||
        (def.block !== phi.block && this.dominators.dominates(def.block, phi.block))
      ) {
        const range = this.rangeOf(phi.reg(i), depth);
        start = start?.union(range) ?? range;
      } else return undefined;
    }
    return start && (rises || falls)
      ? Range.signed(whole.bits, falls ? whole.low : start.low, rises ? whole.high : start.high)
      : start;
  }
}
