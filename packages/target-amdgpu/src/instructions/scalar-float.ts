// The scalar unit's arithmetic on floats and halves, from GFX11.5 on.
import { G } from '@gisel/core';
import { R } from '../registers.js';
import { FLOAT_CONDITIONS } from './comparisons.js';
import { type Columns, type Row, family, rowsFor, typesOf } from './row.js';
import { operation, scalarSource } from './scalar.js';

const onFloats: Columns = { on: (gpu) => gpu.hasScalarFloats };
const unary = family({ '': operation('sop1', 1) }, onFloats);
const binary = family({ '': operation('sop2', 2) }, onFloats);
const comparison = family(
  {
    '': (row) => ({ encoding: 'sopc', operands: typesOf(row, 1).map(scalarSource), reads: [R.mode], writes: [R.scc] }),
  },
  onFloats,
);

const ROUNDINGS = { CEIL: G.FCEIL, FLOOR: G.FFLOOR, TRUNC: G.INTRINSIC_TRUNC, RNDNE: G.INTRINSIC_ROUNDEVEN };
const ARITHMETIC: Readonly<Record<'ADD' | 'SUB' | 'MIN' | 'MAX' | 'MUL', Columns>> = {
  ADD: { selects: G.FADD, swapped: true },
  SUB: { selects: G.FSUB },
  MIN: { selects: [G.FMINNUM, G.FMINNUM_IEEE], swapped: true },
  MAX: { selects: [G.FMAXNUM, G.FMAXNUM_IEEE], swapped: true },
  MUL: { selects: G.FMUL, swapped: true },
};

/** Each family's numbers follow the order of its table. */
function rowsOf(type: 'f32' | 'f16', rounding: number, arithmetic: number, compare: number): Record<string, Row> {
  const ending = `_${type.toUpperCase()}`;
  const place = (table: object, name: string): number => Object.keys(table).indexOf(name);
  const conditions = Object.fromEntries(Object.entries(FLOAT_CONDITIONS).slice(1, -1));
  return {
    ...rowsFor('S_', ROUNDINGS, ending, (selects, name) =>
      unary(type, { gfx11: rounding + place(ROUNDINGS, name), selects }),
    ),
    ...rowsFor('S_', ARITHMETIC, ending, (columns, name) =>
      binary(type, { gfx11: arithmetic + place(ARITHMETIC, name), ...columns }),
    ),
    ...rowsFor('S_CMP_', conditions, ending, (outcomes) => comparison(type, { gfx11: compare + outcomes })),
  };
}

export const SCALAR_FLOAT = {
  S_CVT_F32_I32: unary('f32 i32', { gfx11: 0x64, float: 'quiet', selects: G.SITOFP }),
  S_CVT_F32_U32: unary('f32 i32', { gfx11: 0x65, float: 'quiet', selects: G.UITOFP }),
  S_CVT_I32_F32: unary('i32 f32', { gfx11: 0x66, selects: G.FPTOSI }),
  S_CVT_U32_F32: unary('i32 f32', { gfx11: 0x67, selects: G.FPTOUI }),
  S_CVT_F16_F32: unary('f16 f32', { gfx11: 0x68, selects: G.FPTRUNC }),
  S_CVT_F32_F16: unary('f32 f16', { gfx11: 0x69, selects: G.FPEXT }),
  S_CVT_HI_F32_F16: unary('f32 v2f16', { gfx11: 0x6a, float: 'quiet' }),
  S_CVT_PK_RTZ_F16_F32: binary('v2f16 f32 f32', { gfx11: 0x48, selects: 'cvt.pkrtz' }),
  S_FMAC_F32: binary('f32', { gfx11: 0x47, swapped: true, accumulates: true, selects: G.FMA }),
  S_FMAC_F16: binary('f16', { gfx11: 0x4e, swapped: true, accumulates: true, selects: G.FMA }),
  // Their names are put together, and so stay out of the type of `Op`.
  ...(rowsOf('f32', 0x60, 0x40, 0x40) as object),
  ...(rowsOf('f16', 0x6b, 0x49, 0x50) as object),
};
