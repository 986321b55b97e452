// The types of a built program. They belong to no target: sizes and offsets are settled when it is compiled.
import { GiselError } from '@gisel/core';
import { nameFault, register, typeFault } from './type-faults.js';

type ScalarKind = 'bool' | 'signed' | 'unsigned' | 'float' | 'pointer';

/** Those with the same name are the same. */
export interface ScalarType<Name extends string = string> {
  readonly kind: ScalarKind;
  readonly name: Name;
  /** None where it is as wide as an address. */
  readonly bits: number | undefined;
  readonly addressSpace: number;
}

export interface ArrayType<Element extends Type = Type> {
  readonly kind: 'array';
  /** For messages. */
  readonly name: string;
  readonly length: number;
  readonly element: Element;
}

export type Fields = Readonly<Record<string, Type>>;

/** A struct or a union, laid out as in C. */
export interface StructType<Own extends Fields = { readonly [name: string]: Type }> {
  readonly kind: 'struct' | 'union';
  /** For messages. */
  readonly name: string;
  /** What debuggers call it. */
  readonly sourceName?: string;
  readonly fields: Own;
}

/** Types with the same parts are the same. */
export type Type = ScalarType | ArrayType | StructType;

/** Arguments and a result travel as they do in C. */
export interface Signature<Passed extends Type = ScalarType> {
  readonly params: readonly Passed[];
  readonly result?: Passed;
  /** In place of `result`. C has nothing like it: they travel as LLVM's fields of a struct do, mostly in registers. */
  readonly results?: readonly ScalarType[];
  /** It takes further arguments, as `printf` does. */
  readonly variadic?: boolean;
  /** As LLVM IR spells it. By default, C's. */
  readonly callingConvention?: string;
}

/** One that may have structs, unions and arrays. */
export type AnySignature = Signature<Type>;

const WIDEST_INTEGER = 2 ** 16;
const LONGEST_NAME = 100;

const brief = (name: string): string => (name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME)}...` : name);

function scalar<Name extends string>(kind: ScalarKind, name: Name, bits?: number, addressSpace = 0): ScalarType<Name> {
  return register({ kind, name, bits, addressSpace });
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
  checked('the length of an array', length, 0, Number.MAX_SAFE_INTEGER);
  return register({ kind: 'array', name: brief(`${element.name}[${length}]`), length, element });
}

export const struct = <const Own extends Fields>(fields: Own, sourceName?: string): StructType<Own> =>
  withFields('struct', fields, sourceName);

export const union = <const Own extends Fields>(fields: Own, sourceName?: string): StructType<Own> =>
  withFields('union', fields, sourceName);

function withFields<Own extends Fields>(kind: StructType['kind'], fields: Own, sourceName?: string): StructType<Own> {
  const fault = sourceName === undefined ? undefined : nameFault(sourceName);
  if (fault) throw new GiselError(fault);
  if (Array.isArray(fields) || Object(fields) !== fields)
    throw new GiselError(`a ${kind} needs an object with its fields`);
  Object.values(fields).forEach(checkType);
  const misplaced = Object.keys(fields).find((name) => /^(?:0|[1-9]\d*)$/.test(name));
  if (misplaced !== undefined)
    throw new GiselError(`a field cannot be named '${misplaced}': JavaScript would move it before the others`);
  const list = Object.entries(fields).map(([name, type]) => `${name}: ${type.name}`);
  return register({
    kind,
    name: brief(`${kind} { ${list.join(', ')} }`),
    sourceName,
    fields: Object.freeze({ ...fields }),
  });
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
