// The types of a built program. They belong to no target: sizes and offsets are settled when it is compiled.
import { GiselError } from '@gisel/core';
import { typeFault } from './type-faults.js';

type ScalarKind = 'bool' | 'signed' | 'unsigned' | 'float' | 'pointer';

/** What a value can have. Types with the same name are the same. */
export interface ScalarType<Name extends string = string> {
  readonly kind: ScalarKind;
  readonly name: Name;
  /** None where it is as wide as an address. */
  readonly bits: number | undefined;
  readonly addressSpace: number;
}

export interface ArrayType<Element extends Type = Type> {
  readonly kind: 'array';
  readonly length: number;
  readonly element: Element;
}

/** Laid out as in C. */
export interface StructType<Fields extends Readonly<Record<string, Type>> = { readonly [name: string]: Type }> {
  readonly kind: 'struct';
  readonly fields: Fields;
}

/** What memory can hold. */
export type Type = ScalarType | ArrayType | StructType;

/** Arguments and results travel as they do in C. */
export interface Signature {
  readonly params: readonly ScalarType[];
  readonly result?: ScalarType;
  /** It takes further arguments, as `printf` does. */
  readonly variadic?: boolean;
  /** As LLVM IR spells it. By default, C's. */
  readonly callingConvention?: string;
}

const WIDEST_INTEGER = 2 ** 16;

function scalar<Name extends string>(kind: ScalarKind, name: Name, bits?: number, addressSpace = 0): ScalarType<Name> {
  return { kind, name, bits, addressSpace };
}

function checked(what: string, value: number, least: number, most: number): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new GiselError(`${what} must be a whole number from ${least} to ${most}, not ${value}`);
}

function checkType(type: Type): void {
  const fault = typeFault(type);
  if (fault) throw new GiselError(fault);
}

export function int<Bits extends number>(bits: Bits): ScalarType<`i${Bits}`> {
  return scalar('signed', `i${bits}`, checked('the width of an integer', bits, 1, WIDEST_INTEGER));
}

export function uint<Bits extends number>(bits: Bits): ScalarType<`u${Bits}`> {
  return scalar('unsigned', `u${bits}`, checked('the width of an integer', bits, 1, WIDEST_INTEGER));
}

export function pointer<Space extends number>(addressSpace: Space): ScalarType<`p${Space}`> {
  return scalar('pointer', `p${addressSpace}`, undefined, checked('an address space', addressSpace, 0, 2 ** 24 - 1));
}

export function array<Element extends Type>(length: number, element: Element): ArrayType<Element> {
  checkType(element);
  return { kind: 'array', length: checked('the length of an array', length, 0, Number.MAX_SAFE_INTEGER), element };
}

export function struct<const Fields extends Readonly<Record<string, Type>>>(fields: Fields): StructType<Fields> {
  if (Array.isArray(fields) || Object(fields) !== fields)
    throw new GiselError('a struct needs an object with its fields');
  Object.values(fields).forEach(checkType);
  const misplaced = Object.keys(fields).find((name) => /^(?:0|[1-9]\d*)$/.test(name));
  if (misplaced === undefined) return { kind: 'struct', fields: { ...fields } };
  throw new GiselError(`a field cannot be named '${misplaced}': JavaScript would move it before the others`);
}

export const bool: ScalarType<'bool'> = scalar('bool', 'bool', 1);
export const i8: ScalarType<'i8'> = int(8);
export const i16: ScalarType<'i16'> = int(16);
export const i32: ScalarType<'i32'> = int(32);
export const i64: ScalarType<'i64'> = int(64);
export const u8: ScalarType<'u8'> = uint(8);
export const u16: ScalarType<'u16'> = uint(16);
export const u32: ScalarType<'u32'> = uint(32);
export const u64: ScalarType<'u64'> = uint(64);
/** As wide as an address, like C's `ptrdiff_t` and `size_t`. */
export const isize: ScalarType<'isize'> = scalar('signed', 'isize');
export const usize: ScalarType<'usize'> = scalar('unsigned', 'usize');
export const f32: ScalarType<'f32'> = scalar('float', 'f32', 32);
export const f64: ScalarType<'f64'> = scalar('float', 'f64', 64);
export const ptr: ScalarType<'p0'> = pointer(0);
