// How front ends, and the legalizer for its library calls, describe calls to a target.
import type { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import type { LLT } from '../ir/llt.js';
import type { Machine } from '../ir/machine.js';
import type { SymbolRef } from '../ir/operand.js';
import type { Reg } from '../ir/register.js';
import type { Aggregate, AggregatePassing, AggregateRole } from './aggregates.js';
import type { Placement } from './convention.js';
import type { GlobalSymbol } from '../ir/symbols.js';

/** A scalar, pointer or vector: a whole value, or one field of an aggregate. */
export interface ValuePart {
  /** `NO_REG` where only the shape matters. */
  readonly reg: Reg;
  readonly type: LLT;
  /** It, or each of its lanes, is a floating-point number. */
  readonly isFloat: boolean;
  /** It was written as a vector of one lane, whose `type` is that of the lane. */
  readonly isOneLane?: boolean;
  /** Its place within the value in memory, in bytes. */
  readonly offset: number;
  /** The vector of which it is the first lane, where `splitVectorArguments` has made it. */
  readonly firstOf?: LLT;
}

export interface MemoryShape {
  readonly size: number;
  readonly align: number;
}

/** An argument or a result. Aggregates are flattened, so an empty one has no parts. */
export interface CallValue extends MemoryShape {
  readonly parts: readonly ValuePart[];
  /** How an integer that is narrower than its register is extended. */
  readonly extension?: 'sign' | 'zero';
  /** It points to an object of which the callee gets a copy. */
  readonly byValue?: MemoryShape;
  /** It points to an object that lies among the arguments. */
  readonly byReference?: MemoryShape;
  /** It points to where the result goes. */
  readonly structReturn?: boolean;
  /** It is marked `inreg`, which means what the target says. */
  readonly inRegister?: boolean;
  /** It is marked `nest`, and so has a register of its own. That is refused unless the target's `support` obeys it. */
  readonly staticChain?: boolean;
  /** It is an array, whose elements some conventions keep together: all in registers, or all on the stack. */
  readonly isArray?: boolean;
  /** Its alignment on the stack, from `alignstack`. That is refused unless the target's `support` obeys it. */
  readonly stackAlign?: number;
  /** It is passed for the `...` of the callee. */
  readonly variadic?: boolean;
  /** It is a parameter that the function never reads. */
  readonly unused?: boolean;
}

export interface Signature {
  /** As LLVM IR spells it. */
  readonly callingConvention: string;
  readonly variadic: boolean;
  readonly args: readonly CallValue[];
  readonly result: CallValue | undefined;
}

export interface Call extends Signature {
  readonly callee: Reg | SymbolRef;
  /** Nothing follows but a return of its result, and it may, or must, reuse the caller's frame. */
  readonly tail?: 'may' | 'must';
  /** It must never reuse the caller's frame. */
  readonly keepsFrame?: boolean;
  /** Those of the call itself, such as `noinline`, by their names in LLVM IR. */
  readonly attributes?: ReadonlyMap<string, string>;
  /** It fills the stack area of another call, which is open. */
  readonly nested?: boolean;
}

/** A calling convention. Results too large for registers go through memory, unseen by whoever calls these. */
export interface CallLowering {
  /** At the start of a function: defines the registers of the arguments. Of the result, only the shape is given. */
  lowerEntry(b: Builder, signature: Signature): void;
  /** Ends the block with a return. */
  lowerReturn(b: Builder, result: CallValue | undefined): void;
  /** Defines the registers of the result. Returns true if it made a tail call, which ends the block. */
  lowerCall(b: Builder, call: Call): boolean;
  /**
   * These three build `va_start`, `va_copy` and `va_arg`. Where one is missing or returns false, a front end builds the
   * generic instruction, for which a `va_list` is a pointer.
   */
  lowerVaStart?(b: Builder, list: Reg): boolean;
  lowerVaCopy?(b: Builder, to: Reg, from: Reg): boolean;
  lowerVaArg?(b: Builder, list: Reg, part: ValuePart): boolean;
  /** The room that a `va_list` takes, if it is more than a pointer. */
  vaListShape?(fn: MachineFunction): MemoryShape | undefined;
  /** How C passes it, after the arguments that `before` has. None if the target does not say. */
  classify?(
    fn: MachineFunction,
    aggregate: Aggregate,
    role: AggregateRole,
    before: Signature,
  ): AggregatePassing | undefined;
  /** @internal Where a result of one part travels, if that is all in registers. */
  resultPlacement?(fn: MachineFunction, value: CallValue): Placement | undefined;
  /**
   * Why a program may not take this address, if a call through it would go wrong. A front end reports that.
   * `partTypes` gives the types of a function's parameters and results, if the front end can tell.
   */
  refuseAddress?(symbol: GlobalSymbol, machine: Machine, partTypes?: () => readonly LLT[]): string | undefined;
}

/** A lowering that has these methods, and takes all others from `calls`. */
export const overrideCalls = (calls: CallLowering, methods: Partial<CallLowering>): CallLowering =>
  Object.assign(Object.create(calls) as CallLowering, methods);

/** A lowering for a target with several conventions. `choose` gives that of a function or a call, as LLVM IR spells it. */
export function chooseCalls(choose: (machine: Machine, callingConvention: string) => CallLowering): CallLowering {
  const own = ({ machine, symbol }: MachineFunction): CallLowering => choose(machine, symbol.callingConvention);
  return {
    lowerEntry: (b, signature) => own(b.fn).lowerEntry(b, signature),
    lowerReturn: (b, result) => own(b.fn).lowerReturn(b, result),
    lowerCall: (b, call) => choose(b.fn.machine, call.callingConvention).lowerCall(b, call),
    lowerVaStart: (b, list) => own(b.fn).lowerVaStart?.(b, list) ?? false,
    lowerVaCopy: (b, to, from) => own(b.fn).lowerVaCopy?.(b, to, from) ?? false,
    lowerVaArg: (b, list, part) => own(b.fn).lowerVaArg?.(b, list, part) ?? false,
    vaListShape: (fn) => own(fn).vaListShape?.(fn),
    classify: (fn, aggregate, role, before) =>
      choose(fn.machine, before.callingConvention).classify?.(fn, aggregate, role, before),
    resultPlacement: (fn, value) => own(fn).resultPlacement?.(fn, value),
    refuseAddress(symbol, machine, partTypes) {
      const calls = choose(machine, symbol.kind === 'function' ? symbol.callingConvention : 'ccc');
      return calls.refuseAddress?.(symbol, machine, partTypes);
    },
  };
}

export interface SimpleValueOptions {
  readonly isFloat?: boolean;
  readonly extension?: CallValue['extension'];
}

/** A value that is just one register. */
export function simpleValue(b: Builder, reg: Reg, { isFloat = false, extension }: SimpleValueOptions = {}): CallValue {
  const type = b.typeOf(reg);
  const align = b.fn.machine.dataLayout.alignOf(type).abi;
  return { parts: [{ reg, type, isFloat, offset: 0 }], size: type.bytes, align, extension };
}
