// What core needs to know of a target's branches.
import type { Opcode } from '../ir/opcode.js';
import type { Subtarget } from '../ir/machine.js';

/** A target that gives these has its blocks laid out and its branches folded above -O0. */
export interface BranchRules {
  /** The jump whose one operand is a block. */
  jump(subtarget: Subtarget): Opcode;
  /** Pairs of branches that take the same operands, the block last, and are taken on opposite conditions. */
  readonly opposites: readonly (readonly [Opcode, Opcode])[];
  /** Blocks may move, but their instructions are neither shared nor copied. */
  readonly keepsBlocksWhole?: boolean;
}
