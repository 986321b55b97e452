// What operations take and give.
import { GiselError, type Reg } from '@gisel/core';
import type { Translation } from './translation.js';
import { scalarFault } from './type-faults.js';
import { type ScalarType, type Signature, ptr } from './types.js';

export class Value<Type extends ScalarType = ScalarType> {
  /** @internal */
  constructor(
    readonly type: Type,
    /** @internal Gives its register. A constant is built anew at each use. */
    readonly build: (t: Translation) => Reg,
  ) {}
}

/** The address of a global. */
export class Address extends Value<typeof ptr> {
  /** @internal */
  constructor(readonly name: string) {
    super(ptr, (t) => t.addressOf(this));
  }
}

/** A function: something to call, and a pointer. */
export class Callee<S extends Signature = Signature> extends Address {
  /** @internal */
  constructor(
    name: string,
    readonly signature: S,
  ) {
    super(name);
  }
}

export type Literal = number | bigint | boolean;

/** A literal takes the type that its place asks for. */
export type Operand<Type extends ScalarType = ScalarType> = Value<Type> | Literal;

type Each<Types extends readonly ScalarType[]> = { -readonly [I in keyof Types]: Operand<Types[I]> };

export type Arguments<S extends Signature> = [...Each<S['params']>, ...(S extends { variadic: true } ? Value[] : [])];

export type Result<S extends Signature> = S extends { result: infer Type extends ScalarType }
  ? Value<Type>
  : 'result' extends keyof S
    ? Value | undefined
    : undefined;

/** What is wrong with `literal` as a constant of that type, if anything. `bits` is its width, or the most it can be. */
export function literalFault({ kind, name }: ScalarType, bits: number, literal: unknown): string | undefined {
  let fits: boolean;
  if (kind === 'bool') fits = typeof literal === 'boolean';
  else if (kind === 'float') fits = typeof literal === 'number';
  else if (typeof literal !== 'bigint' && !Number.isSafeInteger(literal)) fits = false;
  else {
    const value = BigInt(literal as number | bigint);
    fits = (kind === 'signed' ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value)) === value;
  }
  return fits ? undefined : `${String(literal)} is no value of type ${name}`;
}

/** @internal */
export class Constant<Type extends ScalarType = ScalarType> extends Value<Type> {
  constructor(
    type: Type,
    readonly literal: Literal,
  ) {
    super(type, (t) => t.constant(type, literal));
  }
}

export const WIDEST_ADDRESS = 64;

/** A value that any function of any module may use. The null pointer is 0. */
export function constant<Type extends ScalarType>(type: Type, literal: Literal): Value<Type> {
  const fault = scalarFault(type) ?? literalFault(type, type.bits ?? WIDEST_ADDRESS, literal);
  if (fault) throw new GiselError(fault);
  return new Constant(type, literal);
}
