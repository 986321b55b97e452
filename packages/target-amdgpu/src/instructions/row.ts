// The two levels of the instruction tables. A format is shared by a family: its encodings, operands and forms. A row is
// one operation of the manual. Each form of a row is an opcode, named as the row and then the form: V_ADD_F32 + _e64.
import type { Opcode, Reg } from '@gisel/core';
import type { InstructionRow, Node, OperandSpec, RegClass, Term, Trait } from '@gisel/core/target';
import { hasFeature } from '../features.js';
import { Gen, type Gpu } from '../gpu.js';

export type Encoding =
  | ('sop1' | 'sop2' | 'sopk' | 'sopc' | 'sopp' | 'smem')
  | ('vop1' | 'vop2' | 'vopc' | 'vop3' | 'vop3p' | 'sdwa' | 'dpp' | 'vintrp')
  | ('ds' | 'flat' | 'global' | 'scratch' | 'mubuf' | 'mtbuf' | 'mimg' | 'exp')
  | 'pseudo';

/** How an instruction reads the bits of an operand. */
export type ValueType = 'i16' | 'f16' | 'v2i16' | 'v2f16' | 'i32' | 'f32' | 'i64' | 'f64' | 'v2f32' | 'i128' | 'mask';

export interface GpuOperand extends OperandSpec {
  readonly value?: ValueType;
  /**
   * The constants that may stand for the register: inline ones, or literals too. Whether an encoding has room for a
   * literal on some processor is decided in operand-legality.ts.
   */
  readonly constants?: 'inline' | 'literal';
}

export type Availability = (gpu: Gpu) => boolean;

/** A generic opcode or an intrinsic (without `llvm.amdgcn.`) that takes the sources in order, or any term over them. */
export type Meaning = Opcode | string | ((a: Term, b: Term, c: Term) => Node);

/** A row's opcode number, for each generation that changes it. GFX9 has those of GFX8, and CDNA those of GFX9. */
export interface Numbers {
  readonly gfx8?: number;
  readonly gfx90a?: number;
  readonly gfx940?: number;
  readonly gfx10?: number;
  readonly gfx11?: number;
  readonly gfx12?: number;
}

export function numberOf(numbers: Numbers, { gen, cdna }: Pick<Gpu, 'gen' | 'cdna'>): number | undefined {
  const from = (first: Gen, number: number | undefined): number | undefined => (gen >= first ? number : undefined);
  return (
    (cdna >= 3 ? numbers.gfx940 : undefined) ??
    (cdna >= 2 ? numbers.gfx90a : undefined) ??
    from(Gen.GFX12, numbers.gfx12) ??
    from(Gen.GFX11, numbers.gfx11) ??
    from(Gen.GFX10, numbers.gfx10) ??
    from(Gen.GFX8, numbers.gfx8)
  );
}

/** The same columns for the row that is `places` further on in every generation. */
export function numberedAfter(columns: Columns, places: number): Columns {
  const [gfx8, gfx10, gfx11] = [columns.gfx8, columns.gfx10, columns.gfx11].map((number) =>
    number === undefined ? undefined : number + places,
  );
  return { ...columns, gfx8, gfx10, gfx11 };
}

/** What a row may say beyond its format and types. */
export interface Columns extends Numbers {
  /** The processors that have it. By default, all. */
  readonly on?: Availability;
  readonly selects?: Meaning | readonly Meaning[];
  /** The row that does the same with its first two sources exchanged: `true` for this one. */
  readonly swapped?: true | string;
  readonly traits?: readonly Trait[];
  /** Beyond those of its format. */
  readonly reads?: readonly Reg[];
  readonly writes?: readonly Reg[];
  /** In place of those of its format. */
  readonly operands?: readonly GpuOperand[];
  /** Whether it has a clamp bit, an output modifier and source modifiers, where its types would say otherwise. */
  readonly clamp?: boolean;
  readonly omod?: boolean;
  readonly modifiers?: boolean;
  /** How many of its last sources go without the modifiers that the others have. */
  readonly plainSources?: number;
  /** It can pick either half of a 16-bit operand. */
  readonly opSel?: boolean;
  /** A floating-point operation that raises no exception, or that does not even depend on the mode. */
  readonly float?: 'quiet' | 'modeless';
  /** Its last source is the old value of its result. */
  readonly accumulates?: boolean;
  /** The row that does the same with any last source. */
  readonly untied?: string;
  readonly earlyClobber?: boolean;
  /** The last generation on which a 16-bit result zeroes the high half of its register. */
  readonly zeroesHighUntil?: Gen;
}

export interface Row<Suffix extends string = string> extends Columns {
  readonly format: Format<Suffix>;
  /** Those of the result and the sources. One word stands for all of them. */
  readonly types: string;
}

/** What a format makes of a row for one form. */
export interface Shape {
  readonly encoding: Encoding;
  readonly operands: readonly GpuOperand[];
  readonly traits?: readonly Trait[];
  readonly reads?: readonly Reg[];
  readonly writes?: readonly Reg[];
  /** The processors that have this form, of those that have the row. */
  readonly on?: Availability;
}

/** Each form by the suffix of its name. */
export type Format<Suffix extends string> = Readonly<Record<Suffix, (row: Row) => Shape>>;

/** All that is known of one opcode. */
export interface GpuRow extends InstructionRow {
  readonly operands: readonly GpuOperand[];
  /** None for a generic opcode. */
  readonly form?: Form;
}

export interface Form {
  /** The row's name, and what this form adds to it. */
  readonly base: string;
  readonly suffix: string;
  readonly encoding: Encoding;
  readonly row: Row;
}

/** Makes the rows of a format. `shared` has the columns that they all start with. */
export function family<Suffix extends string>(
  format: Format<Suffix>,
  shared?: Columns,
): (types: string, columns?: Columns) => Row<Suffix> {
  return (types, columns) => ({ format, types, ...shared, ...columns });
}

/** The rows that `make` gives for each entry of `table`, named with a prefix and a suffix around its key. */
export function rowsFor<Prefix extends string, Key extends string, After extends string, Value, Made extends Row>(
  prefix: Prefix,
  table: Readonly<Record<Key, Value>>,
  after: After,
  make: (value: Value, key: Key) => Made,
): Record<`${Prefix}${Key}${After}`, Made> {
  const rows: Record<string, Made> = {};
  for (const key in table) rows[prefix + key + after] = make(table[key], key);
  return rows;
}

/** The type of the result, then those of the sources. */
export function typesOf({ types }: Row, usualSources: number): ValueType[] {
  const words = types.split(' ') as ValueType[];
  return words.length > 1 ? words : new Array<ValueType>(usualSources + 1).fill(words[0]);
}

export const isFloat = (type: ValueType): boolean => type.includes('f');

/** Of the register that holds it. A lane mask has the size of a wave. */
export const bitsOf = (type: ValueType): number => (type === 'i128' ? 128 : /64|v2f32/.test(type) ? 64 : 32);

export const def = (name: string, regClass: RegClass | undefined, more?: Partial<GpuOperand>): GpuOperand => ({
  name,
  kind: 'def',
  regClass,
  ...more,
});

export const use = (name: string, regClass: RegClass | undefined, more?: Partial<GpuOperand>): GpuOperand => ({
  name,
  kind: 'use',
  regClass,
  ...more,
});

/** Immediate fields, from their names. */
export const fields = (names: string): GpuOperand[] => names.split(' ').map((name) => ({ name, kind: 'imm' }));

/** A lane mask has no class of its own: `Gpu.laneMaskClass` gives it. */
export const maskDef = (name: string): GpuOperand => def(name, undefined, { value: 'mask' });
export const maskUse = (name: string): GpuOperand => use(name, undefined, { value: 'mask', constants: 'inline' });

export const between =
  (first: Gen, last: Gen): Availability =>
  ({ gen }) =>
    gen >= first && gen <= last;

export const withFeature =
  (feature: string): Availability =>
  ({ subtarget }) =>
    hasFeature(subtarget, feature);

const since = (first: Gen): Availability => between(first, Gen.GFX12);
export const sinceCdna =
  (first: number): Availability =>
  ({ cdna }) =>
    cdna >= first;

export const since7 = since(Gen.GFX7);
export const since8 = since(Gen.GFX8);
export const since9 = since(Gen.GFX9);
export const since10 = since(Gen.GFX10);
export const since11 = since(Gen.GFX11);
export const since12 = since(Gen.GFX12);
export const until7 = between(Gen.GFX6, Gen.GFX7);
export const until9 = between(Gen.GFX6, Gen.GFX9);
export const until10 = between(Gen.GFX6, Gen.GFX10);
export const until11 = between(Gen.GFX6, Gen.GFX11);
export const only10And11 = between(Gen.GFX10, Gen.GFX11);
export const only8 = between(Gen.GFX8, Gen.GFX8);
export const only8And9 = between(Gen.GFX8, Gen.GFX9);
/** Of what MIR may name, but nothing here selects or encodes. */
export const unimplemented: Availability = () => false;
