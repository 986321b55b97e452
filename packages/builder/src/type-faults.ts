// Callers in plain JavaScript, and compilers whose types come from their input, have no type checker to tell them.
import type { ScalarType, Signature, Type } from './types.js';

const SCALAR_KINDS: readonly unknown[] = [
  'bool',
  'signed',
  'unsigned',
  'float',
  'pointer',
] satisfies ScalarType['kind'][];

/** What is wrong with `type` as the type of something in memory. */
export function typeFault(type: unknown): string | undefined {
  const kind = (type as Partial<Type> | undefined)?.kind;
  const isType = kind === 'array' || kind === 'struct' || SCALAR_KINDS.includes(kind);
  return isType
    ? undefined
    : `expected a type, such as T.i32, not ${type instanceof Object ? 'this object' : String(type)}`;
}

/** The same for the type of a value. */
export function scalarFault(type: unknown): string | undefined {
  const kind = (type as Partial<Type> | undefined)?.kind;
  if (kind !== 'array' && kind !== 'struct') return typeFault(type);
  return `${kind === 'array' ? 'an array' : 'a struct'} is not a value: use its address, or its ${kind === 'array' ? 'elements' : 'fields'}`;
}

export function signatureFault(signature: Partial<Signature> | undefined): string | undefined {
  if (!Array.isArray(signature?.params)) return 'a signature needs its params, as a list of types';
  const types: unknown[] = [
    ...(signature.params as unknown[]),
    ...(signature.result === undefined ? [] : [signature.result]),
  ];
  return types.map(scalarFault).find(Boolean);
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
    if (
      value === undefined ||
      (typeof choice === 'string' ? typeof value === choice : choice.includes(value as string))
    )
      continue;
    return `'${name}' must be ${typeof choice === 'string' ? `of type ${choice}` : `one of ${choice.join(', ')}`}`;
  }
  return undefined;
}
