// The legalizer as a service: it rewrites a function until the processor has every instruction in it, and tells other
// stages which instructions those are.
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import type { LLT } from '../ir/llt.js';
import type { Subtarget } from '../ir/machine.js';
import type { Ordering } from '../ir/memory.js';
import type { Opcode } from '../ir/opcode.js';

export interface Legalizer {
  /** Throws a `GiselError` at the first instruction that cannot be made legal. */
  run(fn: MachineFunction): void;
  legality(subtarget: Subtarget): Legality;
}

/** What one processor accepts. Types are given in the order of the opcode's `roles`. Answers are remembered. */
export interface Legality {
  isLegal(opcode: Opcode, types: readonly LLT[], access?: AccessShape): boolean;
  decide(opcode: Opcode, types: readonly LLT[], access?: AccessShape): Decision;
  decideFor(mi: Instr): Decision;
}

/** All that legality may depend on in a memory access. A `MemOperand` is one. */
export interface AccessShape {
  readonly type: LLT | undefined;
  /** In bytes. */
  readonly align: number;
  readonly ordering: Ordering;
}

/** Actions that give one role another type: more or fewer bits, fewer or more lanes, or the same bits in another shape. */
export type RetypingAction = 'widen' | 'narrow' | 'split' | 'pad' | 'bitcast';

export type Action = RetypingAction | 'legal' | 'lower' | 'libcall' | 'custom' | 'unsupported';

/** The next step towards legality. */
export interface Decision {
  readonly action: Action;
  /** For a retyping action: the role that changes, and its new type. */
  readonly role: string | undefined;
  readonly type: LLT | undefined;
}
