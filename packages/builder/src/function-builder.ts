// Local variables and control flow.
import { G, type Reg } from '@gisel/core';
import { lowerSwitch } from '@gisel/core/target';
import { Calls } from './calls.js';
import { type Caught, Region } from './exceptions.js';
import { Label } from './recording.js';
import type { Translation } from './translation.js';
import { callbackFault, isScalar, nameFault, shown, typeFault } from './type-faults.js';
import { type AnySignature, type ScalarType, type Signature, type Type, bool, ptr } from './types.js';
import { Address, type Operand, type Value, WIDEST_ADDRESS, literalFault } from './value.js';

export type { Label };

/** A variable that has no address, and so can live in registers. For one with an address, use `stack`. */
export interface Local<T extends Type = ScalarType> {
  readonly type: T;
  get(): Value<T>;
  set(value: Operand<T>): void;
}

export interface LoopControl {
  break(): void;
  continue(): void;
}

export type CatchHandler = readonly [type: Value<typeof ptr> | null, handle: (exception: Value<typeof ptr>) => void];

type Condition = Operand<typeof bool>;

/** Each call adds code at the end of the current block. Code after a jump or a return is never run. */
export class FunctionBuilder<S extends AnySignature = Signature> extends Calls<S> {
  /** With a name, debuggers know it. */
  local<T extends Type>(type: T, initial: Operand<NoInfer<T>>, name?: string): Local<T> {
    this.recording.check(typeFault(type));
    const address = isScalar(type) ? undefined : this.stack(type, name);
    const origin = address || name === undefined ? undefined : this.recording.declare(name, type);
    const read = (t: Translation): Reg => {
      const home = t.homeOf(type, origin);
      return home === undefined ? t.locals.read(local, t.type(type)) : t.load(type, home);
    };
    const write = (t: Translation, value: Reg): void => {
      const home = t.homeOf(type, origin);
      if (home === undefined) t.locals.write(local, value);
      else t.store(type, value, home);
    };
    const local: Local<T> = {
      type,
      get: () => (address ? this.load(type, address) : this.compute(type, read)),
      set: (operand) => {
        const value = this.operand(operand, type);
        if (address) this.store(value, address);
        else this.recording.add((t) => write(t, value.build(t)));
      },
    };
    local.set(initial);
    return local;
  }

  /** A local that debuggers show as the function's next parameter. Make these before any other code. */
  parameter<T extends Type>(value: Value<T>, name: string): Local<T> {
    const { recording } = this;
    const { type } = this.operand(value);
    recording.check(nameFault(name));
    recording.isInPrologue = true;
    const local = this.local(type, value as Operand<T>, name);
    recording.isInPrologue = false;
    return local;
  }

  /** Debuggers know the variables that `body` names only while its code runs. It adds no code. */
  scope(body: () => void): void {
    const { recording } = this;
    const outer = recording.scope;
    recording.check(callbackFault(body));
    recording.openScope();
    body();
    recording.scope = outer;
  }

  /** Stops the program with a signal. */
  trap(): void {
    this.recording.end([], (t) => t.b.insert(G.TRAP, []));
  }

  trapIf(condition: Condition): void {
    this.if(condition, () => this.trap());
  }

  /** A promise that control never gets here. */
  unreachable(): void {
    this.recording.end([], () => undefined);
  }

  if(condition: Condition, then: () => void, otherwise?: () => void): void {
    this.recording.check(callbackFault(then) ?? (otherwise === undefined ? undefined : callbackFault(otherwise)));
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
    this.recording.check(callbackFault(body));
    const [top, end] = [this.label(), this.label()];
    this.enter(top);
    body({ break: () => this.jump(end), continue: () => this.jump(top) });
    this.jump(top);
    this.enter(end);
  }

  while(condition: () => Condition, body: (loop: LoopControl) => void): void {
    this.recording.check(callbackFault(condition) ?? callbackFault(body));
    const [top, inside, end] = [this.label(), this.label(), this.label()];
    this.enter(top);
    this.branch(condition(), inside, end);
    this.enter(inside);
    body({ break: () => this.jump(end), continue: () => this.jump(top) });
    this.jump(top);
    this.enter(end);
  }

  /**
   * If a call in `body` throws, runs the first handler whose type the personality finds to match. A type is a global,
   * or null for every exception. The handler gets the unwinder's pointer to the exception.
   */
  tryCatch(body: () => void, handlers: readonly CatchHandler[]): void {
    const given: unknown = handlers;
    const isHandler = (pair: unknown): boolean =>
      Array.isArray(pair) && (pair[0] === null || pair[0] instanceof Address) && !callbackFault(pair[1]);
    if (!Array.isArray(given) || handlers.length === 0 || !handlers.every(isHandler))
      throw this.recording.error('expected a list of handlers: each a global or null, and a function');
    this.guard(
      body,
      handlers.map(([type]) => type),
      (region, end) => {
        for (const [type, handle] of handlers) {
          this.if(type === null || this.compute(bool, (t) => region.matches(t, type)), () => {
            handle(this.compute(ptr, (t) => region.exceptionIn(t)));
            this.jump(end);
          });
        }
      },
    );
  }

  /** If a call in `body` throws, runs `cleanup`, and then lets the exception go on. */
  withCleanup(body: () => void, cleanup: () => void): void {
    this.recording.check(callbackFault(cleanup));
    this.guard(body, [], () => cleanup());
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
    this.recording.end([target], (t) => t.jump(target));
  }

  branch(condition: Condition, ifTrue: Label, ifFalse: Label): void {
    const test = this.operand(condition, bool);
    for (const label of [ifTrue, ifFalse]) this.recording.checkOwn(label);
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
    if (!(Symbol.iterator in Object(cases)))
      throw this.recording.error(`expected a list of cases, not ${shown(cases)}`);
    for (const pair of cases) {
      if (!Array.isArray(pair)) throw this.recording.error(`a case is a value and a label, not ${shown(pair)}`);
      const [literal, label] = pair;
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

  private guard(body: () => void, types: readonly Caught[], handle: (region: Region, end: Label) => void): void {
    this.recording.check(callbackFault(body));
    const [outer, end] = [this.region, this.label()];
    const region = (this.region = new Region(this.recording, outer, types));
    this.recording.hasRegions = true;
    body();
    this.region = outer;
    this.jump(end);
    this.enter(region.dispatch);
    handle(region, end);
    region.passOn();
    this.enter(end);
  }
}
