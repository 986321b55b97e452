// What a target writes its prologues and epilogues with.
//
// A place in the frame is given by its depth: the bytes by which it lies below the canonical frame address (CFA), which
// is the caller's stack pointer before the call. Methods named by a verb, such as `allocate`, build code. Those in the
// past tense, such as `saved`, say what the instruction that the target has just built does. Core derives the call
// frame information from both.
import type { Builder } from '../ir/builder.js';
import type { Reg } from '../ir/register.js';

/** A callee-saved register and its slot. */
export interface SavedRegister {
  readonly reg: Reg;
  /** Of the slot's first byte. */
  readonly depth: number;
  /** In bytes. */
  readonly size: number;
}

/** What the writers of prologues and of epilogues share. */
export interface FrameWriter {
  /** Builds at the end of what has been written so far. */
  readonly b: Builder;
  /** From the top of the frame down, in the order of `RegisterUsage.calleeSaved`. Those of one size are adjacent. */
  readonly saves: readonly SavedRegister[];
  /** The depth of the stack pointer on entry and at a return: the size of a pushed return address, or else 0. */
  readonly entryDepth: number;
  /** Its depth once the frame is allocated. */
  readonly size: number;
  readonly hasFramePointer: boolean;
  /** The last instruction left the stack pointer at `depth`, as a push or a pop does. */
  movedTo(depth: number): void;
}

/** A prologue must save every register, set the frame pointer if there is one, and end at the depth `size`. */
export interface PrologueWriter extends FrameWriter {
  /** Lowers the stack pointer to `depth`, unless it is there. Probes the stack on the way if the function asks. */
  allocate(depth: number): void;
  /** Saves registers with `RegisterUsage.spill`. Their slots must be allocated. */
  store(saves: readonly SavedRegister[]): void;
  /** These are in their slots now. */
  saved(saves: readonly SavedRegister[]): void;
  /** Points the frame pointer, which must have been saved, at `depth`: by default, where the stack pointer is. */
  setFramePointer(depth?: number): void;
}

/** An epilogue must restore every register, and end at `exitDepth`. Its instructions may not be `expansions`. */
export interface EpilogueWriter extends FrameWriter {
  /** It is `entryDepth`, unless a tail call under `tailcc` needs more stack for its arguments than the function had. */
  readonly exitDepth: number;
  /** Raises the stack pointer to `depth`, unless it is there. After realignment or `alloca`, as `resetStackPointer`. */
  release(depth: number): void;
  /** Computes the stack pointer from the frame pointer, wherever it is now. */
  resetStackPointer(depth: number): void;
  /** Restores registers with `RegisterUsage.reload`, in the order given. */
  load(saves: readonly SavedRegister[]): void;
  /** The last instruction gave these the caller's values again. */
  restored(saves: readonly SavedRegister[]): void;
}
