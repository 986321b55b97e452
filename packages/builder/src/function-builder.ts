// Local variables, calls and control flow.
import { NO_REG, type Reg, SymbolRef } from '@gisel/core';
import { lowerSwitch, requireSupport } from '@gisel/core/target';
import { Operations } from './operations.js';
import { Label, type Recording } from './recording.js';
import type { Translation } from './translation.js';
import { scalarFault, signatureFault } from './type-faults.js';
import { type ScalarType, type Signature, bool, f64, i32 } from './types.js';
import { type Arguments, Callee, type Operand, type Result, Value, WIDEST_ADDRESS, literalFault } from './value.js';

export type { Label };

/** A variable that lives in registers. It has no address: for that, use `stack`. */
export interface Local<T extends ScalarType = ScalarType> {
  readonly type: T;
  get(): Value<T>;
  set(value: Operand<T>): void;
}

export interface LoopControl {
  break(): void;
  continue(): void;
}

type Condition = Operand<typeof bool>;
type Returned<S extends Signature> = S extends { result: infer T extends ScalarType }
  ? [value: Operand<T>]
  : 'result' extends keyof S
    ? [value?: Operand]
    : [];

/** Each call adds code at the end of the current block. Code after a jump or a return is never run. */
export class FunctionBuilder<S extends Signature = Signature> extends Operations {
  /** @internal */
  constructor(
    recording: Recording,
    readonly signature: S,
  ) {
    super(recording);
  }

  local<T extends ScalarType>(type: T, initial: Operand<NoInfer<T>>): Local<T> {
    this.recording.check(scalarFault(type));
    const local: Local<T> = {
      type,
      get: () => this.compute(type, (t) => t.locals.read(local, t.type(type))),
      set: (operand) => {
        const value = this.operand(operand, type);
        this.recording.add((t) => t.locals.write(local, value.build(t)));
      },
    };
    local.set(initial);
    return local;
  }

  /** Arguments for the `...` are promoted as in C. */
  call<C extends Signature>(callee: Callee<C>, ...args: Arguments<C>): Result<C> {
    if (!(callee instanceof Callee))
      throw this.recording.error("'call' needs a function: for a pointer, use 'callPointer'");
    return this.callPointer(callee.signature, callee, ...args);
  }

  callPointer<C extends Signature>(signature: C, address: Value, ...args: Arguments<C>): Result<C> {
    this.recording.check(signatureFault(signature));
    const { params, result, variadic = false, callingConvention = 'ccc' } = signature;
    const given = args as readonly Operand[];
    this.pointer(address);
    if (given.length < params.length || (given.length > params.length && !variadic)) {
      throw this.recording.error(
        `expected ${variadic ? 'at least ' : ''}${params.length} arguments, not ${given.length}`,
      );
    }
    const values = given.map((arg, i) => (i < params.length ? this.operand(arg, params[i]) : this.promote(arg)));
    const lower = (t: Translation): Reg => {
      const reg = result ? t.b.regOf(t.type(result)) : NO_REG;
      const symbol = address instanceof Callee ? t.symbolOf(address) : undefined;
      if (symbol?.kind === 'function' && symbol.attributes.has('returns_twice'))
        t.b.fn.properties.exposesReturnsTwice = true;
      requireSupport('conventions', callingConvention, '', { module: t.b.fn.module, position: t.b.position });
      t.b.fn.calls.lowerCall(t.b, {
        callingConvention,
        variadic,
        args: values.map((value, i) => t.passed(value.type, value.build(t), i >= params.length)),
        result: result && t.passed(result, reg),
        callee: symbol ? new SymbolRef(symbol) : address.build(t),
      });
      return reg;
    };
    if (result) return this.compute(result, lower) as Result<C>;
    this.recording.add(lower);
    return undefined as Result<C>;
  }

  /** A function with no result also returns where its code ends. */
  return(...value: Returned<S>): void {
    const { result } = this.signature;
    const operand = (value as readonly Operand[]).at(0);
    if ((operand === undefined) !== (result === undefined)) {
      throw this.recording.error(result ? `it must return a value of type ${result.name}` : 'it returns no value');
    }
    const returned = operand === undefined ? undefined : this.operand(operand, result);
    this.recording.end([], (t) =>
      t.b.fn.calls.lowerReturn(t.b, returned && t.passed(returned.type, returned.build(t))),
    );
  }

  /** A promise that control never gets here. */
  unreachable(): void {
    this.recording.end([], () => undefined);
  }

  if(condition: Condition, then: () => void, otherwise?: () => void): void {
    const [yes, no] = [this.label(), this.label()];
    const end = otherwise ? this.label() : no;
    this.branch(condition, yes, no);
    this.enter(yes);
    then();
    if (otherwise) {
      this.jump(end);
      this.enter(no);
      otherwise();
    }
    this.enter(end);
  }

  /** Repeats until the body breaks out or returns. */
  loop(body: (loop: LoopControl) => void): void {
    const [top, end] = [this.label(), this.label()];
    this.enter(top);
    body({ break: () => this.jump(end), continue: () => this.jump(top) });
    this.jump(top);
    this.enter(end);
  }

  while(condition: () => Condition, body: (loop: LoopControl) => void): void {
    const [top, inside, end] = [this.label(), this.label(), this.label()];
    this.enter(top);
    this.branch(condition(), inside, end);
    this.enter(inside);
    body({ break: () => this.jump(end), continue: () => this.jump(top) });
    this.jump(top);
    this.enter(end);
  }

  /** A place for `jump`, `branch` and `switch` to go to, before or after it is entered. */
  label(): Label {
    return new Label(this.recording, this.recording.position);
  }

  /** Starts the code of `label`. The code before it runs on into it, unless that ended in a jump or a return. */
  enter(label: Label): void {
    const { recording } = this;
    recording.checkOwn(label);
    if (recording.labels.has(label)) throw recording.error('this label has been entered already');
    if (!recording.current.successors) this.jump(label);
    recording.enter(label);
  }

  jump(target: Label): void {
    this.recording.end([target], (t) => {
      t.b.branch(t.block(target));
      t.b.block.addSuccessor(t.block(target));
    });
  }

  branch(condition: Condition, ifTrue: Label, ifFalse: Label): void {
    const test = this.operand(condition, bool);
    if (condition === true || condition === false || ifTrue === ifFalse) {
      this.jump(condition === false ? ifFalse : ifTrue);
      return;
    }
    this.recording.end([ifTrue, ifFalse], (t) => {
      t.b.branchIf(test.build(t), t.block(ifTrue));
      t.b.branch(t.block(ifFalse));
      t.b.block.addSuccessor(t.block(ifTrue));
      t.b.block.addSuccessor(t.block(ifFalse));
    });
  }

  /** Becomes comparisons or a jump table, as suits the cases. */
  switch(value: Value, cases: Iterable<readonly [number | bigint, Label]>, otherwise: Label): void {
    const { type } = this.operand(value);
    if (type.kind !== 'signed' && type.kind !== 'unsigned')
      throw this.recording.error(`'switch' does not take ${type.name}`);
    const targets = new Map<bigint, Label>();
    for (const [literal, label] of cases) {
      const fault = literalFault(type, type.bits ?? WIDEST_ADDRESS, literal);
      if (fault ?? targets.has(BigInt(literal)))
        throw this.recording.error(fault ?? `there are two cases for ${literal}`);
      targets.set(BigInt(literal), label);
    }
    this.recording.end([otherwise, ...targets.values()], (t) => {
      const { bits } = t.type(type);
      const possible = [...targets].filter(([literal]) => !literalFault(type, bits, literal));
      lowerSwitch(t.b, {
        value: value.build(t),
        cases: possible.map(([literal, label]) => ({ value: BigInt.asUintN(bits, literal), target: t.block(label) })),
        fallback: t.block(otherwise),
      });
    });
  }

  private promote(operand: Operand): Value {
    const value = this.operand(operand);
    const { kind, bits = WIDEST_ADDRESS } = value.type;
    if (kind === 'float') return this.convert(f64, value);
    return bits < 32 ? this.convert(i32, value) : value;
  }
}
