// How LLVM IR writes names, types and signatures.
import type { Addressable, CallValue, LLT, Signature } from '@gisel/core';

/** One character is one byte. */
export const quoted = (text: string): string =>
  `"${text.replace(/[^ !#-[\]-~]/g, (byte) => `\\${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`)}"`;

export function globalName(symbol: Addressable): string {
  const name = 'name' in symbol ? (symbol.name ?? '') : '';
  return `@${/^[a-z_.$][\w.$]*$/i.test(name) ? name : quoted(name)}`;
}

const FLOATS: Partial<Record<number, string>> = { 16: 'half', 32: 'float', 64: 'double', 80: 'x86_fp80', 128: 'fp128' };

export const addressSpaceOf = (space: number): string => (space > 0 ? ` addrspace(${space})` : '');

export function typeName(type: LLT, isFloat = false): string {
  if (type.isVector) return `<${type.lanes} x ${typeName(type.element, isFloat)}>`;
  if (type.isPointer) return `ptr${addressSpaceOf(type.addressSpace)}`;
  return (isFloat ? FLOATS[type.bits] : undefined) ?? `i${type.bits}`;
}

/** What a type adds to the name of an intrinsic. */
export function typeSuffix(type: LLT, isFloat = false): string {
  if (type.isVector) return `v${type.lanes}${typeSuffix(type.element, isFloat)}`;
  return type.isPointer ? `p${type.addressSpace}` : `${isFloat ? 'f' : 'i'}${type.bits}`;
}

export const tupleOf = (types: readonly string[]): string =>
  types.length === 1 ? types[0] : types.length > 0 ? `{ ${types.join(', ')} }` : 'void';

export const valueType = (value: CallValue | undefined): string => {
  const types = value?.parts.map(({ type, isFloat }) => typeName(type, isFloat)) ?? [];
  return value?.isArray ? `[${types.length} x ${types[0]}]` : tupleOf(types);
};

function attributesOf({ extension, byValue, structReturn }: CallValue): string[] {
  if (byValue) return [`byval([${byValue.size} x i8])`, `align ${byValue.align}`];
  // Nothing but an optimiser's guesses depends on the type in `sret`.
  return structReturn ? ['sret(i8)'] : extension ? [`${extension === 'sign' ? 'sign' : 'zero'}ext`] : [];
}

export const parameter = (value: CallValue): string => [valueType(value), ...attributesOf(value)].join(' ');

/** The calling convention and the result, as they stand before a function's name. */
export function resultOf({ callingConvention, result }: Signature): string {
  return [
    ...(callingConvention === 'ccc' ? [] : [callingConvention]),
    ...(result ? attributesOf(result) : []),
    valueType(result),
  ].join(' ');
}

/** `texts` has one for each named argument. */
export const parameterList = ({ variadic }: Signature, texts: readonly string[]): string =>
  `(${[...texts, ...(variadic ? ['...'] : [])].join(', ')})`;
