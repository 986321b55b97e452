// Calls, returns, and the unnamed arguments of a variadic function.
import { G, MemFlag, MemOperand, type Reg, SymbolRef } from '@gisel/core';
import { requireSupport } from '@gisel/core/target';
import { Atomics } from './atomics.js';
import type { Region } from './exceptions.js';
import type { Recording } from './recording.js';
import type { Translation } from './translation.js';
import { isSameType, isScalar, scalarFault, signatureFault } from './type-faults.js';
import { type AnySignature, type ScalarType, type Type, f64, i32, ptr } from './types.js';
import {
  type Arguments,
  Callee,
  type Operand,
  type Operands,
  type Result,
  type Value,
  WIDEST_ADDRESS,
} from './value.js';

/** What `return` takes. */
export type Returned<S extends AnySignature> = S extends { results: infer Types extends readonly Type[] }
  ? Operands<Types>
  : S extends { result: infer T extends Type }
    ? [value: Operand<T>]
    : 'result' extends keyof S
      ? Operand<Type>[]
      : [];

/** C's `va_list`. */
export interface VariadicArguments {
  /** The type must be one that arguments are promoted to: not `f32`, and no integer of less than 32 bits. */
  next<T extends ScalarType>(type: T): Value<T>;
  /** The rest, for a function such as `vprintf`. `next` must not be used after that call. */
  asArgument(): Value<typeof ptr>;
}

const resultsOf = ({ result, results }: AnySignature): readonly Type[] => results ?? (result ? [result] : []);

const promoted = (type: ScalarType): ScalarType =>
  type.kind === 'float' ? f64 : (type.bits ?? WIDEST_ADDRESS) < 32 ? i32 : type;

export class Calls<S extends AnySignature> extends Atomics {
  /** @internal The innermost that is being built. */
  protected region: Region | undefined = undefined;

  /** @internal */
  constructor(
    recording: Recording,
    readonly signature: S,
  ) {
    super(recording);
  }

  /** Arguments for the `...` are promoted as in C. */
  call<C extends AnySignature>(callee: Callee<C>, ...args: Arguments<C>): Result<C> {
    return this.callPointer(this.signatureOf(callee, 'call'), callee, ...args);
  }

  callPointer<C extends AnySignature>(signature: C, address: Value, ...args: Arguments<C>): Result<C> {
    const lower = this.prepareCall(signature, address, args, false);
    const values = this.computeAll(resultsOf(signature), lower);
    this.region?.addLanding();
    return (signature.results ? values : values.at(0)) as Result<C>;
  }

  /**
   * Returns what the callee does, which takes over this function's frame: no argument may point into that. Where the
   * target cannot do so, compiling is an error.
   */
  tailCall<C extends AnySignature>(callee: Callee<C>, ...args: Arguments<C>): void {
    this.tailCallPointer(this.signatureOf(callee, 'tailCall'), callee, ...args);
  }

  tailCallPointer<C extends AnySignature>(signature: C, address: Value, ...args: Arguments<C>): void {
    const lower = this.prepareCall(signature, address, args, true);
    if (this.region) throw this.recording.error('a tail call would leave its handlers and cleanups behind');
    const [own, other] = [resultsOf(this.signature), resultsOf(signature)];
    const isSame = own.length === other.length && own.every((type, i) => isSameType(type, other[i]));
    if (!isSame || (this.signature.callingConvention ?? 'ccc') !== (signature.callingConvention ?? 'ccc')) {
      throw this.recording.error('a tail call needs a callee with the same results and calling convention');
    }
    this.recording.end([], lower);
  }

  /** A function with no result also returns where its code ends. */
  return(...values: Returned<S>): void {
    const types = resultsOf(this.signature);
    const given = (values as readonly (Operand<Type> | undefined)[]).filter((value) => value !== undefined);
    if (given.length !== types.length) {
      const wanted = types.map(({ name }) => `a value of type ${name}`).join(' and ');
      throw this.recording.error(wanted ? `it must return ${wanted}` : 'it returns no value');
    }
    const results = given.map((value, i) => this.operand(value, types[i]));
    this.recording.end([], (t) => t.plan.return(t, t.build(results)));
  }

  /** Starts at the first argument for this function's `...`. */
  variadicArguments(): VariadicArguments {
    if (!this.signature.variadic) throw this.recording.error('it is not variadic');
    const list = this.compute(ptr, startList);
    return {
      next: (type) => {
        this.recording.check(scalarFault(type));
        if (promoted(type).name !== type.name)
          throw this.recording.error(`an unnamed ${type.name} arrives as ${promoted(type).name}`);
        return this.compute(type, (t) => {
          const [address, reg] = [list.build(t), t.b.regOf(t.type(type))];
          const isBuilt = t.b.fn.calls.lowerVaArg?.(t.b, address, {
            reg,
            type: t.type(type),
            isFloat: type.kind === 'float',
            offset: 0,
          });
          return isBuilt ? reg : t.b.insert(G.VAARG, [reg, address, t.layouts.of(type).align]).reg(0);
        });
      },
      // A list that is more than a pointer is an array, or too large for registers: either way its address travels.
      asArgument: () =>
        this.compute(ptr, (t) =>
          t.b.fn.machine.calls.vaListShape?.(t.b.fn) ? list.build(t) : t.load(ptr, list.build(t)),
        ),
    };
  }

  private signatureOf<C extends AnySignature>(callee: Callee<C>, method: string): C {
    if (callee instanceof Callee) return callee.signature;
    throw this.recording.error(`'${method}' needs a function: for a pointer, use '${method}Pointer'`);
  }

  private prepareCall(
    signature: AnySignature,
    address: Value,
    args: readonly Operand<Type>[],
    isTail: boolean,
  ): (t: Translation) => Reg[] {
    this.recording.check(signatureFault(signature));
    const { params, variadic = false, callingConvention = 'ccc' } = signature;
    this.pointer(address);
    if (args.length < params.length || (args.length > params.length && !variadic)) {
      throw this.recording.error(
        `expected ${variadic ? 'at least ' : ''}${params.length} arguments, not ${args.length}`,
      );
    }
    const values = args.map((arg, i) => (i < params.length ? this.operand(arg, params[i]) : this.promote(arg)));
    return (t) => {
      const { fn, position } = t.b;
      const symbol = address instanceof Callee ? t.symbolOf(address) : undefined;
      if (symbol?.kind === 'function' && symbol.attributes.has('returns_twice'))
        fn.properties.exposesReturnsTwice = true;
      requireSupport('conventions', callingConvention, '', { module: fn.module, position });
      const plan = t.planFor(
        signature,
        values.slice(params.length).map(({ type }) => type),
      );
      const regs = t.build(values);
      return plan.call(t, symbol ? new SymbolRef(symbol) : address.build(t), regs, isTail);
    };
  }

  private promote(operand: Operand<Type>): Value<Type> {
    const value = this.operand(operand);
    return isScalar(value.type) ? this.convert(promoted(value.type), value as Value) : value;
  }
}

function startList(t: Translation): Reg {
  const { b, layouts } = t;
  const pointer = layouts.of(ptr);
  const list = t.allocate(b.fn.machine.calls.vaListShape?.(b.fn) ?? pointer);
  if (b.fn.calls.lowerVaStart?.(b, list)) return list;
  b.insert(G.VASTART, [list]).setMemory(
    new MemOperand({ flags: MemFlag.Store, type: layouts.dataLayout.indexType(), baseAlign: pointer.align }),
  );
  return list;
}
