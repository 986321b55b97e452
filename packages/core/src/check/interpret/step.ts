// An instruction as an operation sees it: its types and immediates, and the run that it is part of.
import {
  GiselError,
  type Instr,
  type InstrFlag,
  type LLT,
  type ObjectOperand,
  type Opcode,
  type Reg,
  formatInstr,
} from '../../index.js';
import type { Run } from './run.js';
import type { Value } from './value.js';

/** From the values of an instruction's register sources to those of its results. */
export type Operation = (sources: readonly Value[], step: Step) => readonly Value[];

/** An opcode or the name of an intrinsic, and what it does. */
export type OperationRow = readonly [what: Opcode | string, operation: Operation];

/** The program has done what has no meaning, such as dividing by zero or writing outside every object. */
export class UndefinedBehavior extends GiselError {}

/** The program has stopped itself, with G_TRAP or one of its kin. */
export class Trap extends GiselError {}

export class Step {
  readonly resultRegs: Reg[] = [];
  readonly sourceRegs: Reg[] = [];
  readonly results: readonly LLT[];
  readonly sources: readonly LLT[];
  /** The operands that are no registers, without an intrinsic's name. */
  readonly immediates: (bigint | ObjectOperand)[] = [];

  /** @internal */
  constructor(
    readonly mi: Instr,
    /** @internal */
    readonly run: Run,
  ) {
    for (let i = 0; i < mi.numExplicit; i++) {
      const operand = mi.operand(i);
      if (typeof operand === 'number') (mi.isDef(i) ? this.resultRegs : this.sourceRegs).push(operand);
      else if (mi.kind(i) !== 'intrinsic') this.immediates.push(operand);
    }
    const typeOf = (reg: Reg): LLT => {
      const type = mi.fn.regs.typeIf(reg);
      this.require(type, 'a type on every register');
      return type;
    };
    this.results = this.resultRegs.map(typeOf);
    this.sources = this.sourceRegs.map(typeOf);
  }

  get isBigEndian(): boolean {
    return this.mi.fn.machine.dataLayout.isBigEndian;
  }

  /** The first immediate, which must be an integer. */
  get immediate(): number {
    return Number(this.immediates[0]);
  }

  /** @internal The same instruction, for an operation that is a part of its own. */
  withTypes(results: readonly LLT[], sources: readonly LLT[]): Step {
    return Object.assign(Object.create(this) as Step, { results, sources });
  }

  /** @internal For a binary operation on `type`. */
  asBinary(type: LLT): Step {
    return this.withTypes([type], [type, type]);
  }

  has(flag: InstrFlag): boolean {
    return this.mi.has(flag);
  }

  /** Bits that may be anything. */
  choose(bits: number): bigint {
    return BigInt.asUintN(bits, this.run.choose(bits));
  }

  /** Refuses an instruction that cannot be interpreted. `what` completes "it needs ...". */
  require(condition: unknown, what: string): asserts condition {
    if (!condition) throw this.error(`cannot interpret this ${this.mi.opcode.name}: it needs ${what}`);
  }

  error(message: string): GiselError {
    return this.mi.fn.error(this.mi, message, [formatInstr(this.mi).trim()]);
  }

  undefinedBehavior(what: string): UndefinedBehavior {
    return new UndefinedBehavior(this.error(`undefined behaviour: ${what}`).diagnostics);
  }
}
