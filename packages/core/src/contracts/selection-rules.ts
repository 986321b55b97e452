// How a target says what its instructions compute. Most of it is the `pattern` column of the instruction table; a
// selection that takes several instructions, or code, is a rule.
import type { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import { G } from '../ir/generic-opcodes.js';
import type { Operand } from '../ir/instr-builder.js';
import type { Instr } from '../ir/instr.js';
import type { LLT } from '../ir/llt.js';
import type { Subtarget } from '../ir/machine.js';
import type { Opcode, OperandSpec } from '../ir/opcode.js';
import type { RegBank, RegClass } from '../ir/register-file.js';
import type { Match } from '../pattern/match.js';
import type { Pattern } from '../pattern/pattern-set.js';
import type { CustomTerm, IntSlot, Node, Slot } from '../pattern/term.js';
import { custom } from '../pattern/terms.js';

/** What a builder takes, what a slot bound, the result of a further instruction, or what a function works out. */
export type OutputOperand = Operand | Slot | Output | ((m: Match, b: Builder) => Operand);

/** An instruction to emit, with its sources. The outermost takes over the results of what was matched. */
export class Output {
  /** @internal For each source, the index of the slot that it is, or -1. */
  readonly slots: readonly number[];

  /** @internal */
  constructor(
    readonly opcode: Opcode,
    readonly sources: readonly OutputOperand[],
  ) {
    const isSlot = (source: OutputOperand): source is Slot =>
      typeof source === 'object' && 'index' in source && source.kind !== 'frame-object';
    this.slots = sources.map((source) => (isSlot(source) ? source.index : -1));
  }
}

/** Nested instructions are emitted last source first. Then functions run, first source first. */
export const out = (opcode: Opcode, ...sources: OutputOperand[]): Output => new Output(opcode, sources);

/**
 * Builds, before `m.root`, what replaces it. It may build generic instructions too, which are selected in turn: those
 * get the bank of the root's first operand.
 */
export type Emitter = (b: Builder, m: Match) => void;

export interface SelectionRule extends Pattern {
  readonly result: Output | Emitter;
  /** The result is the same operation, so the root's flags hold for it. */
  readonly keepsFlags?: boolean;
  /** It is only a last resort: it is no fault if it never applies. */
  readonly isDefault?: boolean;
}

export const rule = (match: Node, result: Output | Emitter, when?: Pattern['when']): SelectionRule => ({
  match,
  result,
  when,
});

export interface SelectionRules {
  /** The larger pattern wins; of equals, a rule before a row, and then the earlier. */
  rules?(subtarget: Subtarget): readonly SelectionRule[];
  /** Rules that come before those, except with `matchLLVM`. */
  optimizingRules?(subtarget: Subtarget): readonly SelectionRule[];
  /** Further rules, for a target that has too many to make at once. It is asked when `root` is first met. */
  rulesAt?(root: Opcode, subtarget: Subtarget): readonly SelectionRule[];
  /** For a value that no instruction constrains. By default, the first class of the bank that is large enough. */
  classFor?(type: LLT, bank: RegBank, subtarget: Subtarget): RegClass | undefined;
  /** For an operand whose row gives no class, because that depends on the processor. */
  operandClass?(operand: OperandSpec, subtarget: Subtarget): RegClass | undefined;
  /** Runs on each function once it is selected. */
  afterwards?(fn: MachineFunction): void;
  /** What `finalize-isel` does to the instructions of an opcode, with the builder before each. */
  readonly finishers?: ReadonlyMap<Opcode, (b: Builder, mi: Instr) => void>;
}

/** Any address: a constant that is added to it goes into `offset` if it fits there, and otherwise that is 0. */
export function baseAndOffset(base: Slot, offset: Slot): CustomTerm {
  const { min = -Infinity, max = Infinity, test } = offset as IntSlot;
  return custom('address', [base, offset], (address, m) => {
    const { regs } = m.fn;
    const sum = regs.def(address);
    const constant = sum?.opcode === G.PTR_ADD ? regs.def(sum.reg(2)) : undefined;
    const value = constant?.opcode === G.CONSTANT ? constant.imm(1) : NaN;
    const folds = sum !== undefined && value >= min && value <= max && (!test || test(BigInt(value)));
    m.bindReg(base, folds ? sum.reg(1) : address);
    m.bindValue(offset, folds ? value : 0);
    return true;
  });
}
