// Takes a signature apart as the target's C ABI does, into the scalars and pointers that a calling convention places.
import {
  type Call,
  type CallValue,
  type MachineFunction,
  MemFlag,
  MemOperand,
  type MemoryShape,
  NO_REG,
  type Reg,
  type Signature,
} from '@gisel/core';
import {
  type AggregateField,
  type AggregatePassing,
  type AggregateRole,
  alignUp,
  alignmentAt,
  regsOf,
  withRegs,
} from '@gisel/core/target';
import type { Layouts } from './layout.js';
import type { Translation } from './translation.js';
import { isScalar } from './type-faults.js';
import { type AnySignature, type ScalarType, type Type, ptr, struct } from './types.js';

/** An argument or a result. A scalar has no `passing`. */
interface Item {
  readonly type: Type;
  readonly passing: AggregatePassing | undefined;
}

export class CallPlan {
  /** What the convention is told, but for the registers. */
  readonly shape: Signature;
  private readonly args: Item[] = [];
  private readonly result: Item | undefined;

  /** `extra` are the types of the arguments for a `...`. */
  constructor(
    private readonly fn: MachineFunction,
    private readonly layouts: Layouts,
    { params, result, results = [], variadic = false, callingConvention = 'ccc' }: AnySignature,
    extra: readonly Type[],
    private readonly error: (message: string) => Error,
  ) {
    const args: CallValue[] = [];
    const before = { callingConvention, variadic, args, result: undefined };
    const only = results.length === 1 ? results[0] : result;
    this.result = only && this.classify(only, 'result', before);
    if (this.returnsInMemory) args.push({ ...this.scalar(ptr), structReturn: true });
    [...params, ...extra].forEach((type, i) => {
      const item = this.classify(type, i < params.length ? 'argument' : 'variadic', before);
      this.args.push(item);
      for (const value of this.describe(item)) args.push({ ...value, variadic: i >= params.length });
    });
    this.shape = { ...before, result: results.length > 1 ? this.several(results) : this.describeResult() };
  }

  /** Builds the function's entry, and returns the registers of its parameters. */
  enter(t: Translation): Reg[] {
    const args = this.withNewRegs(this.shape.args);
    this.fn.calls.lowerEntry(t.b, { ...this.shape, args });
    const regs = regsOf(args).reverse();
    if (this.returnsInMemory) t.resultAddress = regs.pop();
    return this.args.map((item) => this.receive(t, item, () => regs.pop() as Reg));
  }

  return(t: Translation, values: readonly Reg[]): void {
    const { result } = this;
    if (result && t.resultAddress !== undefined) t.store(result.type, values[0], t.resultAddress);
    const regs = result && !this.returnsInMemory ? this.send(t, result, values[0]) : values;
    this.fn.calls.lowerReturn(t.b, this.shape.result && withRegs([this.shape.result], regs)[0]);
  }

  /** Returns the registers of the results. A tail call has none, and ends its block. */
  call(t: Translation, callee: Call['callee'], values: readonly Reg[], isTail: boolean): Reg[] {
    const { shape, result, fn } = this;
    const copied = isTail ? this.args.find(({ passing }) => passing?.kind === 'byPointer') : undefined;
    if (copied)
      throw this.error(
        `a tail call cannot pass ${copied.type.name} here: it goes as the address of a copy in the frame`,
      );
    const address =
      result && this.returnsInMemory
        ? [isTail ? (t.resultAddress as Reg) : t.allocate(this.layouts.of(result.type))]
        : [];
    const args = withRegs(shape.args, [...address, ...this.args.flatMap((item, i) => this.send(t, item, values[i]))]);
    const returned = shape.result && this.withNewRegs([shape.result])[0];
    const hasJumped = fn.calls.lowerCall(t.b, {
      ...shape,
      args,
      result: returned,
      callee,
      tail: isTail ? 'must' : undefined,
    });
    if (isTail && !hasJumped) fn.calls.lowerReturn(t.b, returned);
    const regs = [...address, ...regsOf([returned])];
    return isTail ? [] : result ? [this.receive(t, result, () => regs.shift() as Reg)] : regs;
  }

  private get returnsInMemory(): boolean {
    return this.result?.passing !== undefined && this.result.passing.kind !== 'pieces';
  }

  private classify(type: Type, role: AggregateRole, before: Signature): Item {
    if (isScalar(type)) return { type, passing: undefined };
    const { fn } = this;
    const aggregate = this.layouts.aggregate(type);
    const passing =
      aggregate.size === 0
        ? { kind: 'pieces' as const, pieces: [] }
        : fn.machine.calls.classify?.(fn, aggregate, role, before);
    if (passing) return { type, passing };
    throw this.error(
      `the ${fn.machine.target.name} target cannot pass ${type.name} by value: pass its address, or its parts`,
    );
  }

  private scalar(type: ScalarType): CallValue {
    const register = this.layouts.register(type);
    const { size, align } = this.layouts.of(type);
    const isFloat = type.kind === 'float';
    const { machine, subtarget } = this.fn;
    // Some ABIs keep a 32-bit integer sign-extended, even an unsigned one.
    const isSigned =
      type.kind === 'signed' ||
      (register.bits === 32 && machine.target.library?.(subtarget).unsignedExtension !== 'zero');
    const extension = isFloat || type.kind === 'pointer' ? undefined : isSigned ? 'sign' : 'zero';
    return { parts: [{ reg: NO_REG, type: register, isFloat, offset: 0 }], size, align, extension };
  }

  private describe({ type, passing }: Item): CallValue[] {
    if (!passing) return [this.scalar(type as ScalarType)];
    if (passing.kind === 'byPointer') return [this.scalar(ptr)];
    if (passing.kind === 'byValue') return [{ ...this.scalar(ptr), byValue: this.roomFor(type, passing) }];
    if (passing.asArray) return [{ ...this.joined(type, passing), isArray: true }];
    return passing.pieces.map((piece) => {
      const { abi: align } = this.layouts.dataLayout.alignOf(piece.type);
      return { parts: [{ ...piece, reg: NO_REG, offset: 0 }], size: piece.type.bytes, align };
    });
  }

  private describeResult(): CallValue | undefined {
    const { result } = this;
    if (!result?.passing) return result && this.scalar(result.type as ScalarType);
    if (result.passing.kind !== 'pieces' || result.passing.pieces.length === 0) return undefined;
    return this.joined(result.type, result.passing);
  }

  private joined(type: Type, passing: Extract<AggregatePassing, { kind: 'pieces' }>): CallValue {
    return { ...this.roomFor(type, passing), parts: passing.pieces.map((piece) => ({ ...piece, reg: NO_REG })) };
  }

  private several(results: readonly ScalarType[]): CallValue {
    const { size, align, offsets } = this.layouts.of(
      struct(Object.fromEntries(results.map((type, i) => [`r${i}`, type]))),
    );
    return {
      size,
      align,
      parts: [...offsets.values()].map((offset, i) => ({ ...this.scalar(results[i]).parts[0], offset })),
    };
  }

  private withNewRegs(shapes: readonly CallValue[]): CallValue[] {
    return withRegs(
      shapes,
      shapes.flatMap(({ parts }) => parts.map(({ type }) => this.fn.regs.create(type))),
    );
  }

  /** What travels may be longer, and more aligned, than the aggregate. */
  private roomFor(type: Type, passing: AggregatePassing): MemoryShape {
    const { size, align: own } = this.layouts.of(type);
    const pieces = passing.kind === 'pieces' ? passing.pieces : [];
    const align = Math.max(
      own,
      passing.kind === 'byValue' ? passing.align : 1,
      ...pieces.map((piece) => alignmentAt(piece.type.bytes, piece.type.bytes)),
    );
    return { size: alignUp(Math.max(size, ...pieces.map((piece) => piece.offset + piece.type.bytes)), align), align };
  }

  private send(t: Translation, { type, passing }: Item, value: Reg): Reg[] {
    if (!passing) return [value];
    const room = this.roomFor(type, passing);
    const copy = t.allocate(room);
    t.store(type, value, copy);
    if (passing.kind !== 'pieces') return [copy];
    return passing.pieces.map((piece) =>
      t.b.load(piece.type, t.b.offsetPointer(copy, piece.offset), accessTo(piece, room, MemFlag.Load)),
    );
  }

  private receive(t: Translation, { type, passing }: Item, next: () => Reg): Reg {
    if (passing?.kind !== 'pieces') return next();
    const room = this.roomFor(type, passing);
    const address = t.allocate(room);
    for (const piece of passing.pieces)
      t.b.store(next(), t.b.offsetPointer(address, piece.offset), accessTo(piece, room, MemFlag.Store));
    return address;
  }
}

const accessTo = ({ type, offset }: AggregateField, { align }: MemoryShape, flags: MemFlag): MemOperand =>
  new MemOperand({ flags, type, baseAlign: alignmentAt(align, offset) });
