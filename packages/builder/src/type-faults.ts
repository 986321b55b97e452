// Callers in plain JavaScript, and compilers whose types come from their input, have no type checker to tell them.
import type { AnySignature, ScalarType, Type } from './types.js';

const made = new WeakSet<object>();

/** Only what `T` makes is a type. */
export function register<T extends Type>(type: T): T {
  made.add(type);
  return Object.freeze(type);
}

/** For a message that says what was given. */
export const shown = (given: unknown): string =>
  typeof given === 'function'
    ? 'a function'
    : typeof given === 'object' && given !== null
      ? 'this object'
      : String(given);

export const isScalar = (type: Type): type is ScalarType => 'addressSpace' in type;

export function typeFault(type: unknown): string | undefined {
  return made.has(type as object) ? undefined : `expected a type, such as T.i32, not ${shown(type)}`;
}

export function scalarFault(type: unknown): string | undefined {
  return (
    typeFault(type) ??
    (isScalar(type as Type) ? undefined : `expected a number, a bool or a pointer, not ${(type as Type).name}`)
  );
}

export const callbackFault = (given: unknown): string | undefined =>
  typeof given === 'function' ? undefined : `expected a function that builds code, not ${shown(given)}`;

/** Types that have been found to be the same as each. Without it, shared parts would be compared again and again. */
const twins = new WeakMap<Type, WeakSet<Type>>();

export function isSameType(a: Type | undefined, b: Type | undefined): boolean {
  if (a === b || (a && b && twins.get(a)?.has(b))) return true;
  if (!a || a.kind !== b?.kind || a.name !== b.name) return false;
  const partsOf = (type: Type): [string | number, Type][] =>
    isScalar(type) ? [] : type.kind === 'array' ? [[type.length, type.element]] : Object.entries(type.fields);
  const [own, other] = [partsOf(a), partsOf(b)];
  const isSame =
    own.length === other.length && own.every(([key, type], i) => key === other[i][0] && isSameType(type, other[i][1]));
  if (isSame) twins.set(a, (twins.get(a) ?? new WeakSet<Type>()).add(b));
  return isSame;
}

const SIGNATURE = {
  params: 'object',
  result: 'object',
  results: 'object',
  variadic: 'boolean',
  callingConvention: 'string',
};

export function signatureFault(signature: Partial<AnySignature> | undefined): string | undefined {
  if (!Array.isArray(signature?.params)) return 'a signature needs its params, as a list of types';
  const { params, result, results } = signature;
  if (results !== undefined && (result !== undefined || !Array.isArray(results)))
    return "'results' is a list of types, in place of 'result'";
  const types: unknown[] = [...(params as unknown[]), ...(result === undefined ? [] : [result])];
  return (
    types.map(typeFault).find(Boolean) ??
    Array.from(results ?? [], scalarFault).find(Boolean) ??
    optionsFault(signature, SIGNATURE)
  );
}

/** `choices` has the `typeof` of each option, or all of its values. */
export function optionsFault(
  options: unknown,
  choices: Readonly<Record<string, string | readonly string[]>>,
): string | undefined {
  if (typeof options !== 'object' || options === null) return 'the options must be an object';
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(choices, name)) return `there is no option '${name}'`;
    const choice = choices[name];
    const isValid = typeof choice === 'string' ? typeof value === choice : choice.includes(value as string);
    if (value === undefined || isValid) continue;
    return `'${name}' must be ${typeof choice === 'string' ? `of type ${choice}` : `one of ${choice.join(', ')}`}`;
  }
  return undefined;
}

export const nameFault = (name: unknown): string | undefined =>
  typeof name === 'string' && name !== '' && !name.includes('\0') ? undefined : `expected a name, not ${shown(name)}`;
