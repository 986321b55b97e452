// How a target describes a calling convention: where each value travels, and the instructions of a call.
import type { Builder } from '../ir/builder.js';
import type { FrameObject } from '../ir/frame.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import type { LLT } from '../ir/llt.js';
import type { Subtarget } from '../ir/machine.js';
import type { Opcode } from '../ir/opcode.js';
import type { Reg } from '../ir/register.js';
import type { Aggregate, AggregateField, AggregatePassing, AggregateRole } from './aggregates.js';
import type { Call, CallValue, MemoryShape, Signature, ValuePart } from './call-lowering.js';

/** The form in which one part of a value travels. */
export interface Passing {
  readonly value: CallValue;
  readonly part: ValuePart;
  /**
   * What one register or stack slot takes. The part is extended to a whole number of pieces, which travel in the order
   * that they would have in memory. Of a `byValue` argument, the pieces are those of the object that it points to.
   */
  readonly piece: LLT;
  /** What fills the spare bits, in place of what the value asks for. `ones` is for NaN-boxing. */
  readonly extension?: 'sign' | 'zero' | 'ones' | 'any';
  /** The receiver may not count on the spare bits, as other compilers' code leaves them undefined. */
  readonly untrusted?: boolean;
  /** A narrow part fills its piece from the top. */
  readonly topAligned?: boolean;
  /** The caller puts the pieces in its own frame, and their address travels in their place. The callee may change them. */
  readonly byPointer?: boolean;
  /** Another way to cut the part into pieces. */
  readonly splitting?: Splitting;
}

/** A `Passing` with its place. */
export interface Placement extends Passing {
  /** Where the first pieces go. */
  readonly regs: readonly Reg[];
  /** The others go in the stack area, as if the first piece were here. It counts from the caller's stack pointer. */
  readonly offset: number;
  /** The call does not name `regs` among its operands. It is only there to match LLVM. */
  readonly unlisted?: boolean;
}

export interface Splitting {
  count(type: LLT, piece: LLT): number;
  split(b: Builder, placement: Placement): Reg[];
  /** Defines the part's register. A part of the piece's own type needs no joining. */
  join(b: Builder, placement: Placement, pieces: Reg[]): void;
}

/** Where all the arguments of a call travel. An `Assignment` is one. */
export interface ArgumentLayout {
  readonly placements: readonly Placement[];
  /** Where the next argument would go in the stack area. */
  readonly end: number;
  /** The size of the stack area that a caller must make. */
  readonly stackSize: number;
  /** What the area must be aligned to, if that can be more than the stack is. */
  readonly align?: number;
}

/** Whose values are being placed. */
export interface CallContext {
  /** The function that is being compiled. */
  readonly fn: MachineFunction;
  readonly callingConvention: string;
  /** The call that it makes. None if the values are its own. */
  readonly call: Call | undefined;
}

export interface RegisterCopy {
  readonly to: Reg;
  readonly from: Reg;
}

/** Builds a call or a jump, once the arguments are in these registers. It must list them as implicit operands. */
export type CallEmitter = (argumentRegs: readonly Reg[]) => Instr;

/** What `va_start` stores `offset` bytes into a `va_list`: an address within the frame, or a number. */
export type VaListField = { readonly offset: number } & (
  { readonly object: FrameObject; readonly plus?: number } | { readonly type: LLT; readonly value: number }
);

/** A `va_list` that is more than a pointer to the next argument. */
export interface VaListType extends MemoryShape {
  /** Builds the `va_arg` instruction, which clang expands by itself. Without this, that instruction is an error. */
  next?(b: Builder, list: Reg, part: ValuePart): void;
}

/** The instructions of calls and returns. `callInstructions` makes the usual ones. */
export interface CallInstructions<Layout = ArgumentLayout> {
  readonly stackPointer: Reg;
  /** The instructions that open and close a call, each with the size of its stack area and what the callee releases. */
  readonly callSetup: Opcode;
  readonly callTeardown: Opcode;
  /** Runs before the arguments are moved, and so can compute the callee's address. */
  prepareCall(b: Builder, call: Call, layout: Layout): CallEmitter;
  /**
   * Likewise for a jump to the callee in place of a return: an instruction that is both a call and a return. No
   * register that it reads may be callee-saved, since the epilogue goes in front of it.
   */
  prepareTailCall?(b: Builder, call: Call, layout: Layout): CallEmitter;
  buildReturn(b: Builder): Instr;
}

/** What a target says of its calling convention. `conventionCalls` does the rest. */
export interface Convention<Layout extends ArgumentLayout = ArgumentLayout> extends CallInstructions<Layout> {
  placeArguments(signature: Signature, subtarget: Subtarget, context: CallContext): Layout;
  /** None if it does not fit in registers. The caller then passes a place for it as a first, `structReturn` argument. */
  placeResult(result: CallValue, subtarget: Subtarget, context: CallContext): readonly Placement[] | undefined;
  /**
   * How C passes a struct or a union. LLVM IR comes with that decided, but the builder asks. `place` tells where pieces
   * would go as the next arguments: for a result, as the only ones.
   */
  classify?(
    aggregate: Aggregate,
    role: AggregateRole,
    place: (pieces: readonly AggregateField[]) => readonly Placement[],
  ): AggregatePassing;
  /** Where a function that has a `structReturn` argument hands that address back, if it must. */
  structReturnRegister?(subtarget: Subtarget): Reg | undefined;
  /** What a call passes besides its arguments, such as how many vector registers a variadic one uses. */
  implicitArguments?(b: Builder, call: Call, layout: Layout): RegisterCopy[];
  /**
   * Whether the linker's stubs, through which a shared library is called, leave this register as it is. By default they
   * do. A call that needs one that they overwrite takes the callee's address from the global offset table.
   */
  survivesStubs?(reg: Reg): boolean;
  /** What `prepareCall` and `implicitArguments` build goes before `callSetup`, not after it. */
  readonly preparesBeforeSetup?: boolean;

  /**
   * Why this call cannot be a jump, beyond core's own reasons. It completes "a 'musttail' call is not supported".
   * `ownResult` is what the caller returns.
   */
  refusesTailCall?(b: Builder, call: Call, layout: Layout, ownResult: CallValue | undefined): string | undefined;
  /**
   * How many bytes a callee releases under `tailcc`: the stack area of its arguments, padded so that any two differ by a
   * multiple of the stack's alignment. The target's epilogue must then end at `exitDepth`. Without this, callers release it.
   */
  poppedSize?(layout: Layout): number;
  /** A return that can release so many bytes by itself, given as its operand. */
  poppingReturn?(bytes: number): Opcode | undefined;
  /** Calls become jumps at -O0 too, and not only those that must. */
  readonly tailCallsAtO0?: boolean;

  /**
   * Makes the unnamed arguments reachable, on entry to a variadic function, and says what `va_start` stores. If it says
   * nothing, `va_start` stays a G_VASTART. Without this method, there are no variadic functions.
   */
  receiveVariadic?(b: Builder, layout: Layout): readonly VaListField[] | undefined;
  /** None if it is a pointer to the next of some pointer-sized slots. */
  vaList?(subtarget: Subtarget): VaListType | undefined;

  /** The start of the outgoing stack area, if that is not just the value of the stack pointer. */
  stackArea?(b: Builder): Reg;
  /** No tail call overwrites the arguments on the stack, so they can be loaded at any time. */
  readonly invariantArguments?: boolean;
}
