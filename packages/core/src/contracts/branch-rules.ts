// What core needs to know of a target's branches.
import type { Subtarget } from '../ir/machine.js';
import type { Opcode } from '../ir/opcode.js';

/** Conditions that are immediate operands. */
export interface ConditionCodes {
  /** What the operand is called, in every row that has one: branches, conditional moves and the like. */
  readonly operand: string;
  /** Pairs of which exactly one holds. A branch on a condition that is in none is never inverted. */
  readonly opposites: readonly (readonly [number, number])[];
}

/** A target that gives these has its blocks laid out and its branches folded above -O0. */
export interface BranchRules {
  /** The jump whose one operand is a block. */
  jump(subtarget: Subtarget): Opcode;
  /** Pairs of branches that take the same operands, the block last, and are taken on opposite conditions. */
  readonly opposites?: readonly (readonly [Opcode, Opcode])[];
  /** For branches that take their condition as an operand, and the block last. */
  readonly conditions?: ConditionCodes;
}
