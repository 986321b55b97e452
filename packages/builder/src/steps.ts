// What every operation does: it checks its operands, and records a step that will build its machine IR.
import type { Builder, Position, Reg } from '@gisel/core';
import type { Recording } from './recording.js';
import type { Translation } from './translation.js';
import { callbackFault, isSameType, isScalar, scalarFault, shown, typeFault } from './type-faults.js';
import type { ScalarType, Type } from './types.js';
import { type Literal, type Operand, Value, type Values, WIDEST_ADDRESS, literalFault } from './value.js';

export class Steps {
  /** @internal */
  constructor(
    /** @internal */
    protected readonly recording: Recording,
  ) {}

  /** The offset in the module's source text that what follows comes from. Errors point there. */
  at(position: Position): this {
    if (!Number.isInteger(position))
      throw this.recording.error(`expected an offset in the text, not ${shown(position)}`);
    this.recording.position = position;
    return this;
  }

  /**
   * Anything else that generic machine IR can say. `build` runs when the module is compiled. It gets the registers of
   * `sources`, must stay within one block, and returns the register of the result.
   */
  generic<T extends ScalarType>(
    type: T,
    sources: readonly Value[],
    build: (b: Builder, sources: Reg[]) => Reg,
  ): Value<T>;
  /** The same with a list of results, which may be empty. */
  generic<const Types extends readonly ScalarType[]>(
    types: Types,
    sources: readonly Value[],
    build: (b: Builder, sources: Reg[]) => readonly Reg[],
  ): Values<Types>;
  generic(
    wanted: ScalarType | readonly ScalarType[],
    sources: readonly Value[],
    build: (b: Builder, sources: Reg[]) => Reg | readonly Reg[],
  ): Value | Value[] {
    const types = [wanted].flat();
    this.recording.check(types.map(scalarFault).find(Boolean) ?? callbackFault(build));
    if (!Array.isArray(sources)) throw this.recording.error(`expected a list of values, not ${shown(sources)}`);
    const values = sources.map((source: Value) => this.scalar(source));
    const results = this.computeAll(types, (t) => {
      const { block, fn } = t.b;
      const regs = [build(t.b, t.build(values))].flat();
      if (t.b.block !== block) throw t.error("'generic' must stay within its block");
      const isRight = (type: Type, i: number): boolean =>
        Number.isInteger(regs[i]) && fn.regs.typeIf(regs[i]) === t.type(type);
      if (regs.length === types.length && types.every(isRight)) return regs;
      throw t.error(
        `'generic' must give ${types.map(({ name }) => `a value of type ${name}`).join(' and ') || 'an empty list'}`,
      );
    });
    return Array.isArray(wanted) ? results : results[0];
  }

  /** @internal */
  protected compute<T extends Type>(type: T, build: (t: Translation) => Reg): Value<T> {
    return this.computeAll([type], (t) => [build(t)])[0];
  }

  /** @internal */
  protected computeAll<const Types extends readonly Type[]>(
    types: Types,
    build: (t: Translation) => readonly Reg[],
  ): Values<Types> {
    const values = types.map((type) => {
      this.recording.check(typeFault(type));
      const value: Value<Type> = new Value(type, (t) => t.resultOf(value));
      return value;
    });
    this.recording.add((t) => build(t).forEach((reg, i) => t.define(values[i], reg)));
    return values as Values<Types>;
  }

  /** @internal Checks an operand, for callers whose types are known only when they run. */
  protected operand<T extends Type>(operand: Operand<T> | Literal, type?: T): Value<T> {
    if (operand instanceof Value) {
      if (!type || isSameType(operand.type, type)) return operand;
      throw this.recording.error(`expected a value of type ${type.name}, not ${operand.type.name}`);
    }
    if (!type) throw this.recording.error(`${shown(operand)} has no type here: give it one with 'constant'`);
    if (!isScalar(type)) throw this.recording.error(`expected a value of type ${type.name}, not ${shown(operand)}`);
    this.recording.check(literalFault(type, type.bits ?? WIDEST_ADDRESS, operand));
    return new Value(type, (t) => t.constant(type, operand));
  }

  /** @internal */
  protected scalar<T extends ScalarType>(value: Value<T>): Value<T> {
    this.recording.check(scalarFault(this.operand(value).type));
    return value;
  }

  /** @internal */
  protected pointer<P extends ScalarType>(address: Value<P>): Value<P> {
    const { type } = this.operand(address);
    if (type.kind !== 'pointer') throw this.recording.error(`expected a pointer, not ${type.name}`);
    return address;
  }
}
