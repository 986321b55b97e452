// What can be known of a register from the instructions that compute it. Every answer holds for each lane of a vector,
// unless that lane is poison, and an undefined bit is never known. A question looks a fixed number of instructions
// deep, so it takes constant time; answers are remembered until the function changes.
import type { KnownValues, ValueFacts } from '../contracts/value-facts.js';
import type { MachineFunction } from '../ir/function.js';
import { G } from '../ir/generic-opcodes.js';
import { type Instr, InstrFlag } from '../ir/instr.js';
import { type Reg, virtualIndex } from '../ir/register.js';
import { KnownBits } from '../support/known-bits.js';
import { knownBitsOf } from './bit-facts.js';
import { isNeverNaN } from './float-facts.js';
import { isPowerOfTwo, signBitsOf } from './integer-facts.js';
import { ALL_LANES } from './lanes.js';

const MAX_DEPTH = 6;
const MAX_DEPTH_UNOPTIMIZED = 1;

interface Answer<T> {
  readonly value: T;
  readonly edits: number;
  /** One that was found further from the question saw less. */
  readonly depth: number;
}

type Analysis<T> = (mi: Instr, reg: Reg, lane: number, tracker: ValueTracker) => T;

const findBits: Analysis<KnownBits | undefined> = (mi, reg, lane, tracker) =>
  tracker.fn.machine.target.valueFacts?.knownBits?.(mi, tracker) ?? knownBitsOf(mi, reg, lane, tracker);

const findSignBits: Analysis<number | undefined> = (mi, reg, lane, tracker) =>
  tracker.fn.machine.target.valueFacts?.signBits?.(mi, tracker) ?? signBitsOf(mi, reg, lane, tracker);

export class ValueTracker implements KnownValues {
  private readonly facts: ValueFacts;
  private readonly bitAnswers = new Map<number, Answer<KnownBits>>();
  private readonly signAnswers = new Map<number, Answer<number>>();
  private readonly maxDepth: number;
  private depth = 0;

  private constructor(readonly fn: MachineFunction) {
    this.facts = fn.machine.target.valueFacts ?? {};
    this.maxDepth = fn.machine.options.optLevel === 0 ? MAX_DEPTH_UNOPTIMIZED : MAX_DEPTH;
  }

  private static readonly create = (fn: MachineFunction): ValueTracker => new ValueTracker(fn);

  static of(fn: MachineFunction): ValueTracker {
    return fn.get(ValueTracker.create);
  }

  knownBits(reg: Reg, lane: number = ALL_LANES): KnownBits {
    const { regs } = this.fn;
    const def = regs.def(reg);
    const bits = regs.type(reg).elementBits;
    // Most questions end at one of these, whose answers are not worth remembering.
    if (def?.opcode === G.LOAD) return KnownBits.unknown(bits);
    if (def?.opcode === G.CONSTANT && this.depth <= this.maxDepth) return KnownBits.exactly(bits, def.bigImm(1));
    return this.ask(this.bitAnswers, findBits, reg, lane) ?? KnownBits.unknown(bits);
  }

  signBits(reg: Reg, lane: number = ALL_LANES): number {
    const byOpcode = this.ask(this.signAnswers, findSignBits, reg, lane) ?? 1;
    return Math.max(byOpcode, this.knownBits(reg, lane).signBits);
  }

  isPowerOfTwo(reg: Reg): boolean {
    return this.ask(undefined, isPowerOfTwo, reg, ALL_LANES) ?? false;
  }

  isNeverNaN(reg: Reg, signalingOnly = false): boolean {
    const find = (mi: Instr): boolean =>
      mi.has(InstrFlag.NoNaNs) ||
      (this.facts.isNeverNaN?.(mi, this, signalingOnly) ?? isNeverNaN(mi, this, signalingOnly));
    return this.ask(undefined, find, reg, ALL_LANES) ?? false;
  }

  private ask<T>(
    answers: Map<number, Answer<T>> | undefined,
    analysis: Analysis<T | undefined>,
    reg: Reg,
    lane: number,
  ): T | undefined {
    const { regs, edits } = this.fn;
    const source = regs.skipCopies(reg);
    const def = regs.def(source);
    if (!def || this.depth > this.maxDepth || regs.typeIf(source) !== regs.typeIf(reg)) return undefined;
    const key = virtualIndex(source) + (lane + 1) * 2 ** 24;
    const known = answers?.get(key);
    if (known?.edits === edits && known.depth <= this.depth) return known.value;
    this.depth++;
    const value = analysis(def, source, lane, this);
    this.depth--;
    if (value !== undefined) answers?.set(key, { value, edits, depth: this.depth });
    return value;
  }
}
