// The vector ALU.
import { G, type Opcode } from '@gisel/core';
import { P } from '@gisel/core/target';
import { Gen } from '../gpu.js';
import { RC } from '../register-classes.js';
import { R } from '../registers.js';
import { AG } from './generic.js';
import {
  type Columns,
  type Meaning,
  def,
  fields,
  later,
  only8,
  only8And9,
  rowsFor,
  since10,
  since7,
  since8,
  since9,
  until7,
  use,
  withFeature,
} from './row.js';
import {
  irregular,
  mixed,
  vop1,
  vop2,
  vop2Carry,
  vop3,
  vop3Carry,
  vop3p,
  vopc,
  withLiteral,
} from './vector-formats.js';

const reversed =
  (opcode: Opcode): Meaning =>
  (a, b) =>
    P.op(opcode, [b, a]);

/** `outer(inner(a, b), c)`, where nothing else needs the inner result. */
const fused =
  (outer: Opcode, inner: Opcode): Meaning =>
  (a, b, c) =>
    P.op(outer, [P.op(inner, [a, b], { oneUse: true }), c]);

const median = (opcode: Opcode, min: Opcode, max: Opcode): Meaning[] => [
  opcode,
  (a, b, c) => P.op(max, [P.op(min, [a, b]), P.op(min, [P.op(max, [a, b]), c])]),
  (a, b, c) => P.op(min, [P.op(max, [a, b]), P.op(max, [P.op(min, [a, b]), c])]),
];

const anywhere = { throughCopies: true };

const FADD = [G.FADD, G.STRICT_FADD];
const FSUB = [G.FSUB, G.STRICT_FSUB];
const FMUL = [G.FMUL, G.STRICT_FMUL];
const FMA = [G.FMA, G.STRICT_FMA];
const FMIN = [G.FMINNUM, G.FMINNUM_IEEE];
const FMAX = [G.FMAXNUM, G.FMAXNUM_IEEE];
const LDEXP = [G.FLDEXP, G.STRICT_FLDEXP];

const half: Columns = { on: since8, zeroesHighUntil: Gen.GFX9 };
/** From GFX10 on, 16-bit integer arithmetic has only a long form, which can pick halves. */
const short: Columns = { on: only8And9, zeroesHighUntil: Gen.GFX9 };
const shortOfGfx10: Columns = { on: since10, opSel: true };
const halfOfGfx8: Columns = { on: only8, zeroesHighUntil: Gen.GFX8 };
/** GFX9 keeps these under other names, beside the forms that leave the high half alone. */
const legacyHalf: Columns = { on: only8, zeroesHighUntil: Gen.GFX9 };
const halfOfGfx9: Columns = { on: since9, opSel: true };
const fromInteger: Columns = { float: 'quiet' };
const toInteger: Columns = { omod: true };
const madF32: Columns = { on: (gpu) => gpu.hasMadF32, float: 'quiet' };
const fmacF32: Columns = { on: (gpu) => gpu.hasFmacF32 };
const packed: Columns = { on: since9 };
const packedCommutative: Columns = { on: since9, swapped: true };
const madMix: Columns = { on: (gpu) => gpu.hasMadMix, swapped: true };
const fmaMix: Columns = { on: (gpu) => gpu.hasFmaMix, swapped: true };
const dot = (feature: number): Columns => ({ on: withFeature(`dot${feature}-insts`), swapped: true });

/** What every size of float has. */
const ROUNDINGS = { TRUNC: G.INTRINSIC_TRUNC, CEIL: G.FCEIL, RNDNE: G.INTRINSIC_ROUNDEVEN, FLOOR: G.FFLOOR };
const FUNCTIONS = { FRACT: 'fract', RCP: 'rcp', RSQ: 'rsq', SQRT: 'sqrt', FREXP_MANT: 'frexp.mant' };
const SHORT_EXTREMES = { MIN_I16: G.SMIN, MIN_U16: G.UMIN, MAX_I16: G.SMAX, MAX_U16: G.UMAX };
const SHORT_SHIFTS = { LSHLREV_B16: G.SHL, LSHRREV_B16: G.LSHR, ASHRREV_I16: G.ASHR };

const madmk = withLiteral(1);
const madak = withLiteral(2);
const scalarResult = def('vdst', RC.sreg_32_xm0);
const lane = use('src1', RC.sreg_32, { value: 'i32', constants: 'inline' });
const indexed: Columns = { reads: [R.m0] };
const interpolation = (...sources: ReturnType<typeof use>[]): Columns => ({
  operands: [def('vdst', RC.vgpr_32), ...sources, ...fields('attribute channel')],
  reads: [R.mode, R.m0, R.exec],
});
const permuteLanes: Columns = {
  on: since10,
  traits: ['convergent'],
  operands: [
    def('vdst', RC.vgpr_32),
    ...[RC.vgpr_32, RC.sreg_32, RC.sreg_32].flatMap((regClass, i) => [...fields(`mods${i}`), use(`src${i}`, regClass)]),
    use('old', RC.vgpr_32, { tiedTo: 'vdst' }),
    ...fields('opSel'),
  ],
};

const classTest = (value: 'f16' | 'f32' | 'f64'): Columns => ({
  on: value === 'f16' ? since8 : undefined,
  float: 'modeless',
  clamp: false,
  plainSources: 1,
  selects: 'class',
});

export const UNARY = {
  V_NOP: vop1('i32', { operands: [] }),
  V_MOV_B32: vop1('i32'),
  V_MOV_B64: vop1('i64', { on: later }),
  V_NOT_B32: vop1('i32'),
  V_BFREV_B32: vop1('i32', { selects: G.BITREVERSE }),
  V_FFBH_U32: vop1('i32', { selects: [G.CTLZ_ZERO_UNDEF, AG.FFBH_U32] }),
  V_FFBL_B32: vop1('i32', { selects: [G.CTTZ_ZERO_UNDEF, AG.FFBL_B32] }),
  V_FFBH_I32: vop1('i32', { selects: 'sffbh' }),
  V_MOVRELS_B32: vop1('i32', {
    ...indexed,
    operands: [def('vdst', RC.vgpr_32), use('src0', RC.vgpr_32)],
    on: (gpu) => gpu.gen !== Gen.GFX9,
  }),
  V_MOVRELD_B32: vop1('i32', {
    ...indexed,
    operands: [use('vdst', RC.vgpr_32), use('src0', RC.vs_32, { value: 'i32', constants: 'literal' })],
    on: (gpu) => gpu.gen !== Gen.GFX9,
  }),
  V_READFIRSTLANE_B32: irregular('vop1')('i32', {
    operands: [scalarResult, use('src0', RC.vgpr_32, { value: 'i32' })],
    traits: ['convergent'],
    reads: [R.exec],
  }),

  V_CVT_F32_I32: vop1('f32 i32', { ...fromInteger, selects: G.SITOFP }),
  V_CVT_F32_U32: vop1('f32 i32', { ...fromInteger, selects: G.UITOFP }),
  V_CVT_F64_I32: vop1('f64 i32', { ...fromInteger, selects: G.SITOFP }),
  V_CVT_F64_U32: vop1('f64 i32', { ...fromInteger, selects: G.UITOFP }),
  V_CVT_F16_I16: vop1('f16 i16', { ...half, selects: G.SITOFP }),
  V_CVT_F16_U16: vop1('f16 i16', { ...half, selects: G.UITOFP }),
  V_CVT_I32_F32: vop1('i32 f32', { ...toInteger, selects: G.FPTOSI }),
  V_CVT_U32_F32: vop1('i32 f32', { ...toInteger, selects: G.FPTOUI }),
  V_CVT_I32_F64: vop1('i32 f64', { ...toInteger, selects: G.FPTOSI }),
  V_CVT_U32_F64: vop1('i32 f64', { ...toInteger, selects: G.FPTOUI }),
  V_CVT_I16_F16: vop1('i16 f16', { ...toInteger, on: since8, selects: G.FPTOSI }),
  V_CVT_U16_F16: vop1('i16 f16', { ...toInteger, on: since8, selects: G.FPTOUI }),
  V_CVT_F16_F32: vop1('f16 f32', { zeroesHighUntil: Gen.GFX9, selects: G.FPTRUNC }),
  V_CVT_F32_F16: vop1('f32 f16', { selects: G.FPEXT }),
  V_CVT_F32_F64: vop1('f32 f64', { selects: G.FPTRUNC }),
  V_CVT_F64_F32: vop1('f64 f32', { selects: G.FPEXT }),
  V_CVT_RPI_I32_F32: vop1('i32 f32'),
  V_CVT_FLR_I32_F32: vop1('i32 f32'),
  V_CVT_OFF_F32_I4: vop1('f32 i32', { float: 'modeless', selects: 'cvt.off.f32.i4' }),
  V_CVT_F32_UBYTE0: vop1('f32 i32', { float: 'modeless', selects: AG.CVT_F32_UBYTE0 }),
  V_CVT_F32_UBYTE1: vop1('f32 i32', { float: 'modeless', selects: AG.CVT_F32_UBYTE1 }),
  V_CVT_F32_UBYTE2: vop1('f32 i32', { float: 'modeless', selects: AG.CVT_F32_UBYTE2 }),
  V_CVT_F32_UBYTE3: vop1('f32 i32', { float: 'modeless', selects: AG.CVT_F32_UBYTE3 }),
  V_CVT_NORM_I16_F16: vop1('i16 f16', { ...toInteger, on: since9 }),
  V_CVT_NORM_U16_F16: vop1('i16 f16', { ...toInteger, on: since9 }),

  ...rowsFor('V_', ROUNDINGS, '_F16', (selects) => vop1('f16', { ...half, selects })),
  ...rowsFor('V_', ROUNDINGS, '_F32', (selects) => vop1('f32', { selects })),
  ...rowsFor('V_', ROUNDINGS, '_F64', (selects) => vop1('f64', { on: since7, selects })),
  ...rowsFor('V_', FUNCTIONS, '_F16', (selects) => vop1('f16', { ...half, selects })),
  ...rowsFor('V_', FUNCTIONS, '_F32', (selects) => vop1('f32', { selects })),
  ...rowsFor('V_', FUNCTIONS, '_F64', (selects) => vop1('f64', { selects })),
  V_SQRT_F16: vop1('f16', { ...half, selects: ['sqrt', G.FSQRT] }),
  V_EXP_F16: vop1('f16', { ...half, selects: ['exp2', G.FEXP2] }),
  V_LOG_F16: vop1('f16', { ...half, selects: ['log', G.FLOG2] }),
  V_SIN_F16: vop1('f16', { ...half, selects: 'sin' }),
  V_COS_F16: vop1('f16', { ...half, selects: 'cos' }),
  V_EXP_F32: vop1('f32', { selects: 'exp2' }),
  V_LOG_F32: vop1('f32', { selects: 'log' }),
  V_SIN_F32: vop1('f32', { selects: 'sin' }),
  V_COS_F32: vop1('f32', { selects: 'cos' }),
  V_RCP_IFLAG_F32: vop1('f32', { selects: AG.RCP_IFLAG }),
  V_FREXP_EXP_I16_F16: vop1('i16 f16', { ...half, ...toInteger, selects: 'frexp.exp' }),
  V_FREXP_EXP_I32_F32: vop1('i32 f32', { selects: 'frexp.exp' }),
  V_FREXP_EXP_I32_F64: vop1('i32 f64', { ...toInteger, selects: 'frexp.exp' }),
  V_LOG_CLAMP_F32: vop1('f32', { on: until7, selects: 'log.clamp' }),
  V_RCP_CLAMP_F32: vop1('f32', { on: until7 }),
  V_RCP_CLAMP_F64: vop1('f64', { on: until7 }),
  V_RCP_LEGACY_F32: vop1('f32', { on: until7, selects: 'rcp.legacy' }),
  V_RSQ_CLAMP_F32: vop1('f32', { on: until7, selects: 'rsq.clamp' }),
  V_RSQ_CLAMP_F64: vop1('f64', { on: until7, selects: 'rsq.clamp' }),
  V_RSQ_LEGACY_F32: vop1('f32', { on: until7, selects: 'rsq.legacy' }),
};

export const INTEGER = {
  V_CNDMASK_B32: vop2('i32 i32 i32 mask', { modifiers: true, clamp: false }),
  V_ADD_CO_U32: vop2Carry('i32', { swapped: true }),
  V_SUB_CO_U32: vop2Carry('i32', { swapped: 'V_SUBREV_CO_U32' }),
  V_SUBREV_CO_U32: vop2Carry('i32', { swapped: 'V_SUB_CO_U32' }),
  V_ADDC_U32: vop2Carry('i32 i32 i32 mask', { swapped: true }),
  V_SUBB_U32: vop2Carry('i32 i32 i32 mask', { swapped: 'V_SUBBREV_U32' }),
  V_SUBBREV_U32: vop2Carry('i32 i32 i32 mask', { swapped: 'V_SUBB_U32' }),
  V_ADD_U32: vop2('i32', { on: since9, clamp: true, swapped: true, selects: G.ADD }),
  V_SUB_U32: vop2('i32', { on: since9, clamp: true, swapped: 'V_SUBREV_U32', selects: G.SUB }),
  V_SUBREV_U32: vop2('i32', { on: since9, clamp: true, swapped: 'V_SUB_U32' }),
  V_ADD_I32: vop3('i32 i32 i32', { on: since9, clamp: true, swapped: true }),
  V_SUB_I32: vop3('i32 i32 i32', { on: since9, clamp: true }),
  V_MIN_I32: vop2('i32', { swapped: true, selects: G.SMIN }),
  V_MAX_I32: vop2('i32', { swapped: true, selects: G.SMAX }),
  V_MIN_U32: vop2('i32', { swapped: true, selects: G.UMIN }),
  V_MAX_U32: vop2('i32', { swapped: true, selects: G.UMAX }),
  V_MIN3_I32: vop3('i32', { swapped: true }),
  V_MAX3_I32: vop3('i32', { swapped: true }),
  V_MIN3_U32: vop3('i32', { swapped: true }),
  V_MAX3_U32: vop3('i32', { swapped: true }),
  V_MED3_I32: vop3('i32', { swapped: true, selects: median(AG.SMED3, G.SMIN, G.SMAX) }),
  V_MED3_U32: vop3('i32', { swapped: true, selects: median(AG.UMED3, G.UMIN, G.UMAX) }),
  V_MUL_I32_I24: vop2('i32', { clamp: true, swapped: true, selects: 'mul.i24' }),
  V_MUL_U32_U24: vop2('i32', { clamp: true, swapped: true, selects: 'mul.u24' }),
  V_MUL_HI_I32_I24: vop2('i32', { swapped: true, selects: 'mulhi.i24' }),
  V_MUL_HI_U32_U24: vop2('i32', { swapped: true, selects: 'mulhi.u24' }),
  V_MAD_I32_I24: vop3('i32', { clamp: true, swapped: true }),
  V_MAD_U32_U24: vop3('i32', { clamp: true, swapped: true }),
  V_MUL_LO_U32: vop3('i32 i32 i32', { swapped: true, selects: G.MUL }),
  V_MUL_LO_I32: vop3('i32 i32 i32', { swapped: true }),
  V_MUL_HI_U32: vop3('i32 i32 i32', { swapped: true, selects: G.UMULH }),
  V_MUL_HI_I32: vop3('i32 i32 i32', { swapped: true, selects: G.SMULH }),
  V_MAD_U64_U32: vop3Carry('i64 i32 i32 i64', { on: since7, clamp: true, swapped: true, earlyClobber: true }),
  V_MAD_I64_I32: vop3Carry('i64 i32 i32 i64', { on: since7, clamp: true, swapped: true, earlyClobber: true }),

  V_AND_B32: vop2('i32', { swapped: true, selects: G.AND }),
  V_OR_B32: vop2('i32', { swapped: true, selects: G.OR }),
  V_XOR_B32: vop2('i32', { swapped: true, selects: G.XOR }),
  V_XNOR_B32: vop2('i32', {
    on: withFeature('dl-insts'),
    swapped: true,
    selects: [(a, b) => P.not(P.xor(a, b, { oneUse: true })), (a, b) => P.xor(P.not(a, { oneUse: true }), b)],
  }),
  V_LSHLREV_B32: vop2('i32', { swapped: 'V_LSHL_B32', selects: reversed(G.SHL) }),
  V_LSHRREV_B32: vop2('i32', { swapped: 'V_LSHR_B32', selects: reversed(G.LSHR) }),
  V_ASHRREV_I32: vop2('i32', { swapped: 'V_ASHR_I32', selects: reversed(G.ASHR) }),
  V_LSHL_B32: vop2('i32', { on: until7, swapped: 'V_LSHLREV_B32' }),
  V_LSHR_B32: vop2('i32', { on: until7, swapped: 'V_LSHRREV_B32' }),
  V_ASHR_I32: vop2('i32', { on: until7, swapped: 'V_ASHRREV_I32' }),
  V_LSHLREV_B64: vop3('i64 i32 i64', { on: since8, selects: reversed(G.SHL) }),
  V_LSHRREV_B64: vop3('i64 i32 i64', { on: since8, selects: reversed(G.LSHR) }),
  V_ASHRREV_I64: vop3('i64 i32 i64', { on: since8, selects: reversed(G.ASHR) }),
  V_LSHL_B64: vop3('i64 i64 i32', { on: until7, selects: G.SHL }),
  V_LSHR_B64: vop3('i64 i64 i32', { on: until7, selects: G.LSHR }),
  V_ASHR_I64: vop3('i64 i64 i32', { on: until7, selects: G.ASHR }),
  V_ADD3_U32: vop3('i32', { on: since9, swapped: true, selects: [fused(G.ADD, G.ADD), fused(G.PTR_ADD, G.PTR_ADD)] }),
  V_OR3_B32: vop3('i32', { on: since9, swapped: true, selects: fused(G.OR, G.OR) }),
  V_XOR3_B32: vop3('i32', { on: since10, swapped: true, selects: fused(G.XOR, G.XOR) }),
  V_AND_OR_B32: vop3('i32', { on: since9, swapped: true, selects: fused(G.OR, G.AND) }),
  V_XAD_U32: vop3('i32', { on: since9, swapped: true, selects: fused(G.ADD, G.XOR) }),
  V_ADD_LSHL_U32: vop3('i32', { on: since9, swapped: true, selects: fused(G.SHL, G.ADD) }),
  V_LSHL_ADD_U32: vop3('i32', { on: since9, selects: fused(G.ADD, G.SHL) }),
  V_LSHL_OR_B32: vop3('i32', { on: since9, selects: fused(G.OR, G.SHL) }),
  V_BFM_B32: vop2('i32'),
  V_BFE_U32: vop3('i32', { selects: [G.UBFX, 'ubfe'] }),
  V_BFE_I32: vop3('i32', { selects: [G.SBFX, 'sbfe'] }),
  V_BFI_B32: vop3('i32', {
    selects: [
      (a, b, c) => P.or(P.and(b, a, anywhere), P.and(c, P.not(a, anywhere), anywhere)),
      (a, b, c) => P.xor(c, P.and(a, P.xor(b, c, anywhere), anywhere)),
    ],
  }),
  V_ALIGNBIT_B32: vop3('i32'),
  V_ALIGNBIT_B32_opsel: vop3('i32', halfOfGfx9),
  V_ALIGNBYTE_B32: vop3('i32', { selects: 'alignbyte' }),
  V_PERM_B32: vop3('i32', { on: since8, selects: 'perm' }),
  V_BCNT_U32_B32: vop2('i32', { selects: (a, b) => P.add(P.op(G.CTPOP, [a]), b) }),
  V_MBCNT_LO_U32_B32: vop2('i32', { selects: 'mbcnt.lo' }),
  V_MBCNT_HI_U32_B32: vop2('i32', { selects: 'mbcnt.hi' }),
  V_CVT_PK_U16_U32: vop2('v2i16 i32 i32', { selects: 'cvt.pk.u16' }),
  V_CVT_PK_I16_I32: vop2('v2i16 i32 i32', { selects: ['cvt.pk.i16', AG.CVT_PK_I16_I32] }),
  V_LERP_U8: vop3('i32', { selects: 'lerp' }),
  V_SAD_U8: vop3('i32', { clamp: true, swapped: true, selects: 'sad.u8' }),
  V_SAD_HI_U8: vop3('i32', { clamp: true, swapped: true, selects: 'sad.hi.u8' }),
  V_SAD_U16: vop3('i32', { clamp: true, swapped: true, selects: 'sad.u16' }),
  V_SAD_U32: vop3('i32', { clamp: true, swapped: true }),
  V_MSAD_U8: vop3('i32', { clamp: true, selects: 'msad.u8' }),
  V_QSAD_PK_U16_U8: vop3('i64 i64 i32 i64', { on: since7, clamp: true, earlyClobber: true, selects: 'qsad.pk.u16.u8' }),
  V_MQSAD_PK_U16_U8: vop3('i64 i64 i32 i64', { clamp: true, earlyClobber: true, selects: 'mqsad.pk.u16.u8' }),
  V_MQSAD_U32_U8: vop3('i128 i64 i32 i128', { on: since7, clamp: true, earlyClobber: true, selects: 'mqsad.u32.u8' }),

  V_ADD_U16: vop2('i16', { ...short, clamp: true, swapped: true, selects: G.ADD }),
  V_SUB_U16: vop2('i16', { ...short, clamp: true, swapped: 'V_SUBREV_U16', selects: G.SUB }),
  V_SUBREV_U16: vop2('i16', { ...short, clamp: true, swapped: 'V_SUB_U16' }),
  V_MUL_LO_U16: vop2('i16', { ...short, swapped: true, selects: G.MUL }),
  ...rowsFor('V_', SHORT_EXTREMES, '', (selects) => vop2('i16', { ...short, swapped: true, selects })),
  ...rowsFor('V_', SHORT_SHIFTS, '', (shift) => vop2('i16', { ...short, selects: reversed(shift) })),
  V_ADD_NC_U16: vop3('i16 i16 i16', { ...shortOfGfx10, swapped: true, selects: G.ADD }),
  V_SUB_NC_U16: vop3('i16 i16 i16', { ...shortOfGfx10, selects: G.SUB }),
  V_MUL_LO_U16_opsel: vop3('i16 i16 i16', { ...shortOfGfx10, swapped: true, selects: G.MUL }),
  ...rowsFor('V_', SHORT_EXTREMES, '_opsel', (selects) =>
    vop3('i16 i16 i16', { ...shortOfGfx10, swapped: true, selects }),
  ),
  ...rowsFor('V_', SHORT_SHIFTS, '_opsel', (shift) =>
    vop3('i16 i16 i16', { ...shortOfGfx10, selects: reversed(shift) }),
  ),
  V_ADD_I16: vop3('i16 i16 i16', { ...halfOfGfx9, swapped: true }),
  V_SUB_I16: vop3('i16 i16 i16', halfOfGfx9),
  V_MAD_U16: vop3('i16', { ...halfOfGfx8, clamp: true, swapped: true, selects: fused(G.ADD, G.MUL) }),
  V_MAD_I16: vop3('i16', { ...halfOfGfx8, clamp: true, swapped: true }),
  V_MAD_U16_gfx9: vop3('i16', { ...halfOfGfx9, swapped: true, selects: fused(G.ADD, G.MUL) }),
  V_MAD_I16_gfx9: vop3('i16', { ...halfOfGfx9, swapped: true }),
  V_MAD_U32_U16: vop3('i32 i16 i16 i32', halfOfGfx9),
  V_MAD_I32_I16: vop3('i32 i16 i16 i32', halfOfGfx9),
  V_MIN3_I16: vop3('i16', halfOfGfx9),
  V_MAX3_I16: vop3('i16', halfOfGfx9),
  V_MIN3_U16: vop3('i16', halfOfGfx9),
  V_MAX3_U16: vop3('i16', halfOfGfx9),
  V_MED3_I16: vop3('i16', { ...halfOfGfx9, selects: median(AG.SMED3, G.SMIN, G.SMAX) }),
  V_MED3_U16: vop3('i16', { ...halfOfGfx9, selects: median(AG.UMED3, G.UMIN, G.UMAX) }),
};

export const FLOAT = {
  V_ADD_F32: vop2('f32', { swapped: true, selects: FADD }),
  V_SUB_F32: vop2('f32', { swapped: 'V_SUBREV_F32', selects: FSUB }),
  V_SUBREV_F32: vop2('f32', { swapped: 'V_SUB_F32' }),
  V_MUL_F32: vop2('f32', { swapped: true, selects: FMUL }),
  V_MUL_LEGACY_F32: vop2('f32', { swapped: true, selects: 'fmul.legacy' }),
  V_MIN_F32: vop2('f32', { swapped: true, selects: FMIN }),
  V_MAX_F32: vop2('f32', { swapped: true, selects: FMAX }),
  V_MIN_LEGACY_F32: vop2('f32', { on: until7, selects: AG.FMIN_LEGACY }),
  V_MAX_LEGACY_F32: vop2('f32', { on: until7, selects: AG.FMAX_LEGACY }),
  V_MIN3_F32: vop3('f32', { float: 'quiet', swapped: true }),
  V_MAX3_F32: vop3('f32', { float: 'quiet', swapped: true }),
  V_MED3_F32: vop3('f32', { float: 'quiet', selects: ['fmed3', AG.FMED3] }),
  V_LDEXP_F32: vop2('f32 f32 i32', { selects: LDEXP }),
  V_MAD_F32: vop3('f32', { ...madF32, swapped: true, selects: [G.FMAD, 'fmad.ftz'] }),
  V_MAD_LEGACY_F32: vop3('f32', { ...madF32, swapped: true }),
  V_MAC_F32: vop2('f32', {
    ...madF32,
    swapped: true,
    accumulates: true,
    untied: 'V_MAD_F32',
    selects: [G.FMAD, 'fmad.ftz'],
  }),
  V_MADMK_F32: madmk('f32', madF32),
  V_MADAK_F32: madak('f32', { ...madF32, swapped: true }),
  V_FMA_F32: vop3('f32', { swapped: true, selects: FMA }),
  V_FMA_LEGACY_F32: vop3('f32', { on: (gpu) => gpu.isGfx10_3, swapped: true, selects: 'fma.legacy' }),
  V_FMAC_F32: vop2('f32', { ...fmacF32, swapped: true, accumulates: true, untied: 'V_FMA_F32', selects: G.FMA }),
  V_FMAMK_F32: madmk('f32', { on: since10 }),
  V_FMAAK_F32: madak('f32', { on: since10, swapped: true }),
  V_DIV_SCALE_F32: vop3Carry('f32', { float: 'quiet' }),
  V_DIV_FMAS_F32: vop3('f32', { swapped: true, reads: [R.vcc] }),
  V_DIV_FIXUP_F32: vop3('f32', { selects: 'div.fixup' }),
  ...rowsFor('V_CUBE', { ID: 'cubeid', SC: 'cubesc', TC: 'cubetc', MA: 'cubema' }, '_F32', (selects) =>
    vop3('f32', { float: 'quiet', selects }),
  ),
  V_CVT_PKRTZ_F16_F32: vop2('v2f16 f32 f32', { selects: 'cvt.pkrtz' }),
  V_CVT_PKNORM_I16_F32: vop2('v2i16 f32 f32', { float: 'modeless', selects: 'cvt.pknorm.i16' }),
  V_CVT_PKNORM_U16_F32: vop2('v2i16 f32 f32', { float: 'modeless', selects: 'cvt.pknorm.u16' }),
  V_CVT_PK_U8_F32: vop3('i32 f32 i32 i32', { selects: 'cvt.pk.u8.f32' }),

  V_ADD_F64: vop3('f64 f64 f64', { swapped: true, selects: FADD }),
  V_MUL_F64: vop3('f64 f64 f64', { swapped: true, selects: FMUL }),
  V_MIN_F64: vop3('f64 f64 f64', { swapped: true, selects: FMIN }),
  V_MAX_F64: vop3('f64 f64 f64', { swapped: true, selects: FMAX }),
  V_LDEXP_F64: vop3('f64 f64 i32', { selects: LDEXP }),
  V_TRIG_PREOP_F64: vop3('f64 f64 i32', { selects: 'trig.preop' }),
  V_FMA_F64: vop3('f64', { swapped: true, selects: FMA }),
  V_DIV_SCALE_F64: vop3Carry('f64', { float: 'quiet' }),
  V_DIV_FMAS_F64: vop3('f64', { swapped: true, reads: [R.vcc] }),
  V_DIV_FIXUP_F64: vop3('f64', { selects: 'div.fixup' }),

  V_ADD_F16: vop2('f16', { ...half, swapped: true, selects: FADD }),
  V_SUB_F16: vop2('f16', { ...half, swapped: 'V_SUBREV_F16', selects: FSUB }),
  V_SUBREV_F16: vop2('f16', { ...half, swapped: 'V_SUB_F16' }),
  V_MUL_F16: vop2('f16', { ...half, swapped: true, selects: FMUL }),
  V_MIN_F16: vop2('f16', { ...half, swapped: true, selects: FMIN }),
  V_MAX_F16: vop2('f16', { ...half, swapped: true, selects: FMAX }),
  V_MIN3_F16: vop3('f16', halfOfGfx9),
  V_MAX3_F16: vop3('f16', halfOfGfx9),
  V_MED3_F16: vop3('f16', { ...halfOfGfx9, selects: ['fmed3', AG.FMED3] }),
  V_LDEXP_F16: vop2('f16 f16 i16', { ...half, selects: LDEXP }),
  V_MAD_F16: vop3('f16', { ...legacyHalf, on: only8And9, swapped: true, selects: [G.FMAD, 'fmad.ftz'] }),
  V_MAD_F16_gfx9: vop3('f16', { ...halfOfGfx9, on: (gpu) => gpu.gen === Gen.GFX9, swapped: true }),
  V_MAC_F16: vop2('f16', {
    ...halfOfGfx8,
    on: only8And9,
    swapped: true,
    accumulates: true,
    untied: 'V_MAD_F16',
    selects: G.FMAD,
  }),
  V_MADMK_F16: madmk('f16', { ...halfOfGfx8, on: only8And9 }),
  V_MADAK_F16: madak('f16', { ...halfOfGfx8, on: only8And9, swapped: true }),
  V_FMA_F16: vop3('f16', { ...legacyHalf, swapped: true, selects: FMA }),
  V_FMA_F16_gfx9: vop3('f16', { ...halfOfGfx9, swapped: true, selects: FMA }),
  V_FMAC_F16: vop2('f16', {
    ...halfOfGfx8,
    on: since10,
    swapped: true,
    accumulates: true,
    untied: 'V_FMA_F16_gfx9',
    selects: G.FMA,
  }),
  V_FMAMK_F16: madmk('f16', { ...halfOfGfx8, on: since10 }),
  V_FMAAK_F16: madak('f16', { ...halfOfGfx8, on: since10, swapped: true }),
  V_DIV_FIXUP_F16: vop3('f16', { ...legacyHalf, selects: 'div.fixup' }),
  V_DIV_FIXUP_F16_gfx9: vop3('f16', { ...halfOfGfx9, selects: 'div.fixup' }),
  V_CMP_CLASS_F16: vopc('mask f16 i32', classTest('f16')),
  V_CMP_CLASS_F32: vopc('mask f32 i32', classTest('f32')),
  V_CMP_CLASS_F64: vopc('mask f64 i32', classTest('f64')),
  V_PACK_B32_F16: vop3('v2i16 f16 f16', halfOfGfx9),
};

export const PACKED = {
  V_PK_ADD_U16: vop3p('v2i16', { ...packedCommutative, selects: G.ADD }),
  V_PK_ADD_I16: vop3p('v2i16', packedCommutative),
  V_PK_SUB_U16: vop3p('v2i16', packed),
  V_PK_SUB_I16: vop3p('v2i16', { ...packed, selects: G.SUB }),
  V_PK_MUL_LO_U16: vop3p('v2i16', { ...packedCommutative, selects: G.MUL }),
  V_PK_MAD_U16: vop3p('v2i16 v2i16 v2i16 v2i16', { ...packedCommutative, selects: fused(G.ADD, G.MUL) }),
  V_PK_MAD_I16: vop3p('v2i16 v2i16 v2i16 v2i16', packedCommutative),
  ...rowsFor('V_PK_', SHORT_EXTREMES, '', (selects) => vop3p('v2i16', { ...packedCommutative, selects })),
  ...rowsFor('V_PK_', SHORT_SHIFTS, '', (shift) => vop3p('v2i16', { ...packed, selects: reversed(shift) })),
  V_PK_ADD_F16: vop3p('v2f16', { ...packedCommutative, selects: FADD }),
  V_PK_MUL_F16: vop3p('v2f16', { ...packedCommutative, selects: FMUL }),
  V_PK_MIN_F16: vop3p('v2f16', { ...packedCommutative, selects: FMIN }),
  V_PK_MAX_F16: vop3p('v2f16', { ...packedCommutative, selects: FMAX }),
  V_PK_FMA_F16: vop3p('v2f16 v2f16 v2f16 v2f16', { ...packedCommutative, selects: FMA }),
  V_PK_ADD_F32: vop3p('v2f32', { on: later, swapped: true }),
  V_PK_MUL_F32: vop3p('v2f32', { on: later, swapped: true }),
  V_PK_FMA_F32: vop3p('v2f32 v2f32 v2f32 v2f32', { on: later, swapped: true }),
  V_MAD_MIX_F32: mixed('f32 f16 f16 f16', { ...madMix, float: 'quiet' }),
  V_MAD_MIXLO_F16: mixed('f16 f16 f16 f16', { ...madMix, float: 'quiet', accumulates: true }),
  V_MAD_MIXHI_F16: mixed('f16 f16 f16 f16', { ...madMix, float: 'quiet', accumulates: true }),
  V_FMA_MIX_F32: mixed('f32 f16 f16 f16', fmaMix),
  V_FMA_MIXLO_F16: mixed('f16 f16 f16 f16', { ...fmaMix, accumulates: true }),
  V_FMA_MIXHI_F16: mixed('f16 f16 f16 f16', { ...fmaMix, accumulates: true }),
  V_DOT2_F32_F16: vop3p('f32 v2f16 v2f16 f32', dot(10)),
  V_DOT2_I32_I16: vop3p('i32 v2i16 v2i16 i32', dot(2)),
  V_DOT2_U32_U16: vop3p('i32 v2i16 v2i16 i32', dot(2)),
  V_DOT4_I32_I8: mixed('i32 i32 i32 i32', dot(1)),
  V_DOT4_U32_U8: mixed('i32 i32 i32 i32', dot(7)),
  V_DOT8_I32_I4: mixed('i32 i32 i32 i32', dot(1)),
  V_DOT8_U32_U4: mixed('i32 i32 i32 i32', dot(7)),
};

export const LANES = {
  V_READLANE_B32: irregular('vop3')('i32', {
    operands: [scalarResult, use('src0', RC.vgpr_32, { value: 'i32' }), lane],
    traits: ['convergent'],
  }),
  V_WRITELANE_B32: irregular('vop3')('i32', {
    operands: [def('vdst', RC.vgpr_32), { ...lane, name: 'src0' }, lane, use('old', RC.vgpr_32, { tiedTo: 'vdst' })],
    traits: ['convergent'],
  }),
  V_PERMLANE16_B32: vop3('i32', permuteLanes),
  V_PERMLANEX16_B32: vop3('i32', permuteLanes),
  V_INTERP_MOV_F32: irregular('vintrp')('f32', interpolation(...fields('parameter'))),
  V_INTERP_P1_F32: irregular('vintrp')('f32', interpolation(use('src0', RC.vgpr_32))),
  V_INTERP_P2_F32: irregular('vintrp')(
    'f32',
    interpolation(use('old', RC.vgpr_32, { tiedTo: 'vdst' }), use('src0', RC.vgpr_32)),
  ),
};
