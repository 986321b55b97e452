// What operations take and give.
import { GiselError, type Reg } from '@gisel/core';
import type { Layouts } from './layout.js';
import type { Translation } from './translation.js';
import { isScalar, scalarFault, shown, typeFault } from './type-faults.js';
import { type AnySignature, type ScalarType, type Signature, type Type, ptr, usize } from './types.js';

export class Value<T extends Type = ScalarType> {
  /** @internal */
  constructor(
    readonly type: T,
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
export class Callee<S extends AnySignature = Signature> extends Address {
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
export type Operand<T extends Type = ScalarType> = Value<T> | (T extends ScalarType ? Literal : never);

export type Operands<Types extends readonly Type[]> = { -readonly [I in keyof Types]: Operand<Types[I]> };

export type Values<Types extends readonly Type[]> = { -readonly [I in keyof Types]: Value<Types[I]> };

export type Arguments<S extends AnySignature> = [
  ...Operands<S['params']>,
  ...(S extends { variadic: true } ? Value<Type>[] : []),
];

export type Result<S extends AnySignature> = S extends { results: infer Types extends readonly Type[] }
  ? Values<Types>
  : S extends { result: infer T extends Type }
    ? Value<T>
    : 'result' extends keyof S
      ? Value<NonNullable<S['result']>> | undefined
      : undefined;

/** What is wrong with `literal` as a constant of that type, if anything. `bits` is its width, or the most it can be. */
export function literalFault({ kind, name }: ScalarType, bits: number, literal: unknown): string | undefined {
  if (typeof literal === 'string')
    return `a string is no value of type ${name}: the module's string() makes a pointer to one`;
  let fits: boolean;
  if (kind === 'bool') fits = typeof literal === 'boolean';
  else if (kind === 'float') fits = typeof literal === 'number';
  else if (typeof literal !== 'bigint' && !Number.isSafeInteger(literal)) fits = false;
  else {
    const value = BigInt(literal as number | bigint);
    fits = (kind === 'signed' ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value)) === value;
  }
  return fits ? undefined : `${shown(literal)} is no value of type ${name}`;
}

/** What is wrong with `key` as the name of a field, or the index of an element. */
export function memberFault(type: Type, key: unknown): string | undefined {
  if (isScalar(type)) return `${type.name} has no fields or elements`;
  if (type.kind !== 'array')
    return typeof key === 'string' && Object.hasOwn(type.fields, key) ? undefined : `there is no field '${shown(key)}'`;
  const isIndex = (Number.isInteger(key) || typeof key === 'bigint') && Number(key) >= 0 && Number(key) < type.length;
  return isIndex ? undefined : `${type.name} has no element ${shown(key)}`;
}

/** The same for a list of elements, or an object with fields. */
export function membersFault(type: Type, members: unknown): string | undefined {
  if (isScalar(type)) return memberFault(type, '');
  const isList = Array.isArray(members) || members instanceof Uint8Array;
  if (type.kind === 'array') {
    return isList && members.length <= type.length
      ? undefined
      : `an array of ${type.length} needs a list of at most that many values`;
  }
  if (typeof members !== 'object' || members === null || isList || members instanceof Value)
    return `a ${type.kind} needs an object with values for its fields`;
  const count = Object.values(members).filter((member) => member !== undefined).length;
  if (type.kind === 'union' && count > 1) return 'a union holds one field at a time';
  return Object.keys(members)
    .map((key) => memberFault(type, key))
    .find(Boolean);
}

/** @internal */
export class Constant<T extends ScalarType = ScalarType> extends Value<T> {
  constructor(
    type: T,
    readonly literal: (layouts: Layouts) => Literal,
  ) {
    super(type, (t) => t.constant(type, literal(t.layouts)));
  }
}

/** @internal The address of a part of a variable. */
export class InnerAddress extends Value<typeof ptr> {
  constructor(
    readonly global: Address,
    readonly offset: (layouts: Layouts) => number,
  ) {
    super(ptr, (t) => t.b.offsetPointer(global.build(t), offset(t.layouts)));
  }
}

export const WIDEST_ADDRESS = 64;

function check(fault: string | undefined): void {
  if (fault) throw new GiselError(fault);
}

/** A value that any function of any module may use, as may an initialiser. The null pointer is 0. */
export function constant<T extends ScalarType>(type: T, literal: Literal): Value<T> {
  check(scalarFault(type) ?? literalFault(type, type.bits ?? WIDEST_ADDRESS, literal));
  return new Constant(type, () => literal);
}

/** In bytes. Like `alignOf` and `offsetOf`, it is a constant that each target settles. */
export function sizeOf(type: Type): Value<typeof usize> {
  check(typeFault(type));
  return new Constant(usize, (layouts) => layouts.of(type).size);
}

export function alignOf(type: Type): Value<typeof usize> {
  check(typeFault(type));
  return new Constant(usize, (layouts) => layouts.of(type).align);
}

/** Each step of the path is the name of a field or the index of an element. */
export const offsetOf = (type: Type, ...path: readonly (string | number)[]): Value<typeof usize> =>
  new Constant(usize, follow(type, path));

/** The address of a part of a variable of that type, as a constant. */
export function addressIn(variable: Value, type: Type, ...path: readonly (string | number)[]): Value<typeof ptr> {
  if (!(variable instanceof Address) || variable instanceof Callee)
    throw new GiselError("'addressIn' needs a variable of a module");
  return new InnerAddress(variable, follow(type, path));
}

function follow(type: Type, path: readonly (string | number)[]): (layouts: Layouts) => number {
  check(typeFault(type));
  const outer = path.map((key) => {
    const whole = type;
    check(memberFault(whole, key));
    if (!isScalar(whole)) type = whole.kind === 'array' ? whole.element : whole.fields[key];
    return whole;
  });
  return (layouts) => outer.reduce((sum, whole, i) => sum + layouts.offsetOf(whole, path[i]), 0);
}
