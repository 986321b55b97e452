// What a target tells allocators about its registers.
import type { Builder } from '../ir/builder.js';
import type { FrameObject } from '../ir/frame.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import type { Machine, Subtarget } from '../ir/machine.js';
import type { Opcode } from '../ir/opcode.js';
import type { ObjectOperand } from '../ir/operand.js';
import type { RegClass, RegisterMask } from '../ir/register-file.js';
import type { Reg } from '../ir/register.js';

/**
 * For a processor that runs many threads in step, each in a lane of its registers, under a mask. Only terminators
 * may change the mask, each lane's path must be a path of the graph, and each loop must have a preheader. Code for a
 * per-lane value is then only added beside an instruction that names it, or at the end of a preheader.
 */
export interface LaneMasking {
  /** Reading it implicitly does not keep a per-lane constant from being rematerialized. */
  readonly mask: Reg;
  /** A write to such a register leaves the lanes that are off as they were. */
  isPerLane(regClass: RegClass): boolean;
}

/** For a processor whose instructions can take an operand from memory. */
export interface SpillFolding {
  /**
   * The opcode that does what `mi` does with operand `i` in a spill slot of `regClass`. It has the operands of `mi`,
   * with an address in place of that one. If that is a result, the source that is tied to it goes too, and the opcode
   * updates the slot. A source may be a low part of what the slot holds. The opcode must not touch more than the slot.
   */
  memoryForm(mi: Instr, i: number, regClass: RegClass): Opcode | undefined;
  /** The operands of that address, as a builder takes them. */
  address(slot: FrameObject): readonly (Reg | bigint | ObjectOperand)[];
}

/** Lists should be the same array from one function to the next: tables are built anew whenever one is not. */
export interface RegisterUsage {
  /** Never allocated, and always taken to hold a value. Core adds the pointers into the stack. */
  reserved(fn: MachineFunction): readonly Reg[];
  /** Nor is any register that overlaps a reserved one allocated. */
  readonly reservesOverlaps?: boolean;
  /** Whether a member of a class may be allocated on this processor. Unlike a reserved one, its parts still may. */
  allows?(reg: Reg, subtarget: Subtarget): boolean;
  /** Reserved registers whose value never changes. What is computed from them alone is rematerialized, not spilled. */
  readonly constants?: readonly Reg[];
  /** What `fn` must preserve for its caller, in the order of saving. */
  calleeSaved(fn: MachineFunction): readonly Reg[];
  /**
   * By name: the conventions that preserve more than that, such as `preserve_mostcc`. Each mask must have its `usual`.
   * Core leaves out the registers of the result.
   */
  readonly preservingConventions?: Readonly<Record<string, RegisterMask | undefined>>;
  /** Builds a move between physical registers. Returns false if there is none between those two. */
  copy(b: Builder, to: Reg, from: Reg): boolean;
  /** Builds one instruction that stores `reg`. Core adds its memory operand. */
  spill(b: Builder, reg: Reg, regClass: RegClass, slot: FrameObject): Instr;
  reload(b: Builder, reg: Reg, regClass: RegClass, slot: FrameObject): Instr;
  /**
   * The class of `count` neighbouring units of a register of `regClass`. Where there is one for a single unit, the
   * parts of a tuple live, are coalesced and are spilled each on its own.
   */
  partClass?(regClass: RegClass, count: number): RegClass | undefined;
  /** The register that result `i` of `mi` had best get, or `NO_REG`. */
  hint?(mi: Instr, i: number): Reg;
  /** Where an unwinder puts the exception and the selector, of 32 bits or more. Without these, `invoke` is an error. */
  readonly exceptionRegisters?: readonly [Reg, Reg];
  /** How many times longer a spill or a reload is than what saves or restores a callee-saved register. By default 1. */
  readonly spillSize?: number;
  /**
   * A range's weight falls only with the square root of its length. Where few registers survive a call, that keeps what a
   * whole function uses from being evicted by a value that crosses one call.
   */
  readonly favoursLongRanges?: boolean;
  /** Above -O0, it lets an instruction do its own reload or spill. */
  readonly folding?: SpillFolding;
  readonly lanes?: LaneMasking;
}

/** What a convention preserves, if that is more than C's does. */
export const preservingMask = ({ target }: Machine, callingConvention: string): RegisterMask | undefined =>
  callingConvention === 'ccc' ? undefined : target.registerUsage?.preservingConventions?.[callingConvention];
