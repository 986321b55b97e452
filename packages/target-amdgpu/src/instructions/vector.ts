// The vector ALU.
import { G, type Opcode } from '@gisel/core';
import { P } from '@gisel/core/target';
import { Gen } from '../gpu.js';
import { RC } from '../register-classes.js';
import { R } from '../registers.js';
import { AG } from './generic.js';
import {
  between,
  type Columns,
  def,
  fields,
  type Meaning,
  only8,
  only8And9,
  since10,
  since11,
  since7,
  since8,
  since9,
  sinceCdna,
  unimplemented,
  until10,
  until7,
  use,
  withFeature,
} from './row.js';
import {
  irregular,
  mixed,
  shortOnly,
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
const FMIN = [G.FMINNUM, G.FMINNUM_IEEE, G.FMINIMUMNUM];
const FMAX = [G.FMAXNUM, G.FMAXNUM_IEEE, G.FMAXIMUMNUM];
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
const fmaWithLiteral: Columns = { on: (gpu) => since10(gpu) || gpu.cdna >= 3 };
const packed: Columns = { on: since9 };
const packedCommutative: Columns = { on: since9, swapped: true };
const madMix: Columns = { on: (gpu) => gpu.hasMadMix, swapped: true };
const fmaMix: Columns = { on: (gpu) => gpu.hasFmaMix, swapped: true };
const dot = (feature: number): Columns => ({ on: withFeature(`dot${feature}-insts`), swapped: true });

const madmk = withLiteral(1);
const madak = withLiteral(2);
const scalarResult = def('vdst', RC.sreg_32_xm0);
const lane = use('src1', RC.sreg_32, { value: 'i32', constants: 'inline' });
const indexed: Columns = { reads: [R.m0] };
const interpolation = (...sources: ReturnType<typeof use>[]): Columns => ({
  operands: [def('vdst', RC.vgpr_32), ...sources, ...fields('attribute channel')],
  reads: [R.mode, R.m0, R.exec],
  on: (gpu) => until10(gpu) && gpu.cdna < 2,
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

/** The inline constants of bfloats are not those of any type that we know, so these factors are always registers. */
const bfloatProduct = [
  def('vdst', RC.vgpr_32, { value: 'f32' }),
  ...[0, 1].flatMap((i) => [...fields(`mods${i}`), use(`src${i}`, RC.vs_32, { value: 'v2i16' })]),
  ...fields('mods2'),
  use('src2', RC.vs_32, { value: 'f32', constants: 'literal' }),
  ...fields('clamp opSel opSelHigh negLow negHigh'),
];

const classTest = (value: 'f16' | 'f32' | 'f64'): Columns => ({
  on: value === 'f16' ? since8 : undefined,
  float: 'modeless',
  clamp: false,
  plainSources: 1,
  selects: 'class',
});

// prettier-ignore
export const UNARY = {
  V_NOP: vop1('i32', { gfx8: 0x00, operands: [] }),
  V_MOV_B32: vop1('i32', { gfx8: 0x01 }),
  V_MOV_B64: vop1('i64', { gfx940: 0x38, on: sinceCdna(3) }),
  V_NOT_B32: vop1('i32', { gfx8: 0x2b, gfx10: 0x37 }),
  V_BFREV_B32: vop1('i32', { gfx8: 0x2c, gfx10: 0x38, selects: G.BITREVERSE }),
  V_FFBH_U32: vop1('i32', { gfx8: 0x2d, gfx10: 0x39, selects: [G.CTLZ_ZERO_UNDEF, AG.FFBH_U32] }),
  V_FFBL_B32: vop1('i32', { gfx8: 0x2e, gfx10: 0x3a, selects: [G.CTTZ_ZERO_UNDEF, AG.FFBL_B32] }),
  V_FFBH_I32: vop1('i32', { gfx8: 0x2f, gfx10: 0x3b, selects: 'sffbh' }),
  V_MOVRELS_B32: vop1('i32', { gfx8: 0x37, gfx10: 0x43, ...indexed, operands: [def('vdst', RC.vgpr_32), use('src0', RC.vgpr_32)], on: (gpu) => gpu.gen !== Gen.GFX9 }),
  V_MOVRELD_B32: vop1('i32', { gfx8: 0x36, gfx10: 0x42, ...indexed, operands: [use('vdst', RC.vgpr_32), use('src0', RC.vs_32, { value: 'i32', constants: 'literal' })], on: (gpu) => gpu.gen !== Gen.GFX9 }),
  V_SWAP_B32: irregular('vop1')('i32', { gfx8: 0x51, gfx10: 0x65, on: since9, operands: [def('vdst', RC.vgpr_32), def('src0', RC.vgpr_32), use('old', RC.vgpr_32, { tiedTo: 'vdst' }), use('otherOld', RC.vgpr_32, { tiedTo: 'src0' })], reads: [R.exec] }),
  V_READFIRSTLANE_B32: irregular('vop1')('i32', { gfx8: 0x02, operands: [scalarResult, use('src0', RC.vgpr_32, { value: 'i32' })], traits: ['convergent'], reads: [R.exec] }),

  V_CVT_F32_I32: vop1('f32 i32', { gfx8: 0x05, ...fromInteger, selects: G.SITOFP }),
  V_CVT_F32_U32: vop1('f32 i32', { gfx8: 0x06, ...fromInteger, selects: G.UITOFP }),
  V_CVT_F64_I32: vop1('f64 i32', { gfx8: 0x04, ...fromInteger, selects: G.SITOFP }),
  V_CVT_F64_U32: vop1('f64 i32', { gfx8: 0x16, ...fromInteger, selects: G.UITOFP }),
  V_CVT_F16_I16: vop1('f16 i16', { gfx8: 0x3a, gfx10: 0x51, ...half, selects: G.SITOFP }),
  V_CVT_F16_U16: vop1('f16 i16', { gfx8: 0x39, gfx10: 0x50, ...half, selects: G.UITOFP }),
  V_CVT_I32_F32: vop1('i32 f32', { gfx8: 0x08, ...toInteger, selects: G.FPTOSI }),
  V_CVT_U32_F32: vop1('i32 f32', { gfx8: 0x07, ...toInteger, selects: G.FPTOUI }),
  V_CVT_I32_F64: vop1('i32 f64', { gfx8: 0x03, ...toInteger, selects: G.FPTOSI }),
  V_CVT_U32_F64: vop1('i32 f64', { gfx8: 0x15, ...toInteger, selects: G.FPTOUI }),
  V_CVT_I16_F16: vop1('i16 f16', { gfx8: 0x3c, gfx10: 0x53, ...toInteger, on: since8, selects: G.FPTOSI }),
  V_CVT_U16_F16: vop1('i16 f16', { gfx8: 0x3b, gfx10: 0x52, ...toInteger, on: since8, selects: G.FPTOUI }),
  V_CVT_F16_F32: vop1('f16 f32', { gfx8: 0x0a, zeroesHighUntil: Gen.GFX9, selects: G.FPTRUNC }),
  V_CVT_F32_F16: vop1('f32 f16', { gfx8: 0x0b, selects: G.FPEXT }),
  V_CVT_F32_F64: vop1('f32 f64', { gfx8: 0x0f, selects: G.FPTRUNC }),
  V_CVT_F64_F32: vop1('f64 f32', { gfx8: 0x10, selects: G.FPEXT }),
  V_CVT_RPI_I32_F32: vop1('i32 f32', { gfx8: 0x0c }),
  V_CVT_FLR_I32_F32: vop1('i32 f32', { gfx8: 0x0d }),
  V_CVT_OFF_F32_I4: vop1('f32 i32', { gfx8: 0x0e, float: 'modeless', selects: 'cvt.off.f32.i4' }),
  V_CVT_F32_UBYTE0: vop1('f32 i32', { gfx8: 0x11, float: 'modeless', selects: AG.CVT_F32_UBYTE0 }),
  V_CVT_F32_UBYTE1: vop1('f32 i32', { gfx8: 0x12, float: 'modeless', selects: AG.CVT_F32_UBYTE1 }),
  V_CVT_F32_UBYTE2: vop1('f32 i32', { gfx8: 0x13, float: 'modeless', selects: AG.CVT_F32_UBYTE2 }),
  V_CVT_F32_UBYTE3: vop1('f32 i32', { gfx8: 0x14, float: 'modeless', selects: AG.CVT_F32_UBYTE3 }),
  V_CVT_NORM_I16_F16: vop1('i16 f16', { gfx8: 0x4d, gfx10: 0x63, ...toInteger, on: since9 }),
  V_CVT_NORM_U16_F16: vop1('i16 f16', { gfx8: 0x4e, gfx10: 0x64, ...toInteger, on: since9 }),

  V_TRUNC_F16: vop1('f16', { gfx8: 0x46, gfx10: 0x5d, ...half, selects: G.INTRINSIC_TRUNC }),
  V_CEIL_F16: vop1('f16', { gfx8: 0x45, gfx10: 0x5c, ...half, selects: G.FCEIL }),
  V_RNDNE_F16: vop1('f16', { gfx8: 0x47, gfx10: 0x5e, ...half, selects: G.INTRINSIC_ROUNDEVEN }),
  V_FLOOR_F16: vop1('f16', { gfx8: 0x44, gfx10: 0x5b, ...half, selects: G.FFLOOR }),
  V_TRUNC_F32: vop1('f32', { gfx8: 0x1c, gfx10: 0x21, selects: G.INTRINSIC_TRUNC }),
  V_CEIL_F32: vop1('f32', { gfx8: 0x1d, gfx10: 0x22, selects: G.FCEIL }),
  V_RNDNE_F32: vop1('f32', { gfx8: 0x1e, gfx10: 0x23, selects: G.INTRINSIC_ROUNDEVEN }),
  V_FLOOR_F32: vop1('f32', { gfx8: 0x1f, gfx10: 0x24, selects: G.FFLOOR }),
  V_TRUNC_F64: vop1('f64', { gfx8: 0x17, on: since7, selects: G.INTRINSIC_TRUNC }),
  V_CEIL_F64: vop1('f64', { gfx8: 0x18, on: since7, selects: G.FCEIL }),
  V_RNDNE_F64: vop1('f64', { gfx8: 0x19, on: since7, selects: G.INTRINSIC_ROUNDEVEN }),
  V_FLOOR_F64: vop1('f64', { gfx8: 0x1a, on: since7, selects: G.FFLOOR }),
  V_FRACT_F16: vop1('f16', { gfx8: 0x48, gfx10: 0x5f, ...half, selects: 'fract' }),
  V_RCP_F16: vop1('f16', { gfx8: 0x3d, gfx10: 0x54, ...half, selects: 'rcp' }),
  V_RSQ_F16: vop1('f16', { gfx8: 0x3f, gfx10: 0x56, ...half, selects: 'rsq' }),
  V_FREXP_MANT_F16: vop1('f16', { gfx8: 0x42, gfx10: 0x59, ...half, selects: 'frexp.mant' }),
  V_FRACT_F32: vop1('f32', { gfx8: 0x1b, gfx10: 0x20, selects: 'fract' }),
  V_RCP_F32: vop1('f32', { gfx8: 0x22, gfx10: 0x2a, selects: 'rcp' }),
  V_RSQ_F32: vop1('f32', { gfx8: 0x24, gfx10: 0x2e, selects: 'rsq' }),
  V_SQRT_F32: vop1('f32', { gfx8: 0x27, gfx10: 0x33, selects: 'sqrt' }),
  V_FREXP_MANT_F32: vop1('f32', { gfx8: 0x34, gfx10: 0x40, selects: 'frexp.mant' }),
  V_FRACT_F64: vop1('f64', { gfx8: 0x32, gfx10: 0x3e, selects: 'fract' }),
  V_RCP_F64: vop1('f64', { gfx8: 0x25, gfx10: 0x2f, selects: 'rcp' }),
  V_RSQ_F64: vop1('f64', { gfx8: 0x26, gfx10: 0x31, selects: 'rsq' }),
  V_SQRT_F64: vop1('f64', { gfx8: 0x28, gfx10: 0x34, selects: 'sqrt' }),
  V_FREXP_MANT_F64: vop1('f64', { gfx8: 0x31, gfx10: 0x3d, selects: 'frexp.mant' }),
  V_SQRT_F16: vop1('f16', { gfx8: 0x3e, gfx10: 0x55, ...half, selects: ['sqrt', G.FSQRT] }),
  V_EXP_F16: vop1('f16', { gfx8: 0x41, gfx10: 0x58, ...half, selects: ['exp2', G.FEXP2] }),
  V_LOG_F16: vop1('f16', { gfx8: 0x40, gfx10: 0x57, ...half, selects: ['log', G.FLOG2] }),
  V_SIN_F16: vop1('f16', { gfx8: 0x49, gfx10: 0x60, ...half, selects: 'sin' }),
  V_COS_F16: vop1('f16', { gfx8: 0x4a, gfx10: 0x61, ...half, selects: 'cos' }),
  V_EXP_F32: vop1('f32', { gfx8: 0x20, gfx10: 0x25, selects: 'exp2' }),
  V_LOG_F32: vop1('f32', { gfx8: 0x21, gfx10: 0x27, selects: 'log' }),
  V_SIN_F32: vop1('f32', { gfx8: 0x29, gfx10: 0x35, selects: 'sin' }),
  V_COS_F32: vop1('f32', { gfx8: 0x2a, gfx10: 0x36, selects: 'cos' }),
  V_RCP_IFLAG_F32: vop1('f32', { gfx8: 0x23, gfx10: 0x2b, selects: AG.RCP_IFLAG }),
  V_FREXP_EXP_I16_F16: vop1('i16 f16', { gfx8: 0x43, gfx10: 0x5a, ...half, ...toInteger, selects: 'frexp.exp' }),
  V_FREXP_EXP_I32_F32: vop1('i32 f32', { gfx8: 0x33, gfx10: 0x3f, selects: 'frexp.exp' }),
  V_FREXP_EXP_I32_F64: vop1('i32 f64', { gfx8: 0x30, gfx10: 0x3c, ...toInteger, selects: 'frexp.exp' }),
  V_LOG_CLAMP_F32: vop1('f32', { on: until7, selects: 'log.clamp' }),
  V_RCP_CLAMP_F32: vop1('f32', { on: until7 }),
  V_RCP_CLAMP_F64: vop1('f64', { on: until7 }),
  V_RCP_LEGACY_F32: vop1('f32', { on: until7, selects: 'rcp.legacy' }),
  V_RSQ_CLAMP_F32: vop1('f32', { on: until7, selects: 'rsq.clamp' }),
  V_RSQ_CLAMP_F64: vop1('f64', { on: until7, selects: 'rsq.clamp' }),
  V_RSQ_LEGACY_F32: vop1('f32', { on: until7, selects: 'rsq.legacy' }),
};

// prettier-ignore
export const INTEGER = {
  V_CNDMASK_B32: vop2('i32 i32 i32 mask', { gfx8: 0x00, gfx10: 0x01, modifiers: true, clamp: false }),
  V_ADD_CO_U32: vop2Carry('i32', { gfx8: 0x19, gfx10: 0x30f, gfx11: 0x300, swapped: true }),
  V_SUB_CO_U32: vop2Carry('i32', { gfx8: 0x1a, gfx10: 0x310, gfx11: 0x301, swapped: 'V_SUBREV_CO_U32' }),
  V_SUBREV_CO_U32: vop2Carry('i32', { gfx8: 0x1b, gfx10: 0x319, gfx11: 0x302, swapped: 'V_SUB_CO_U32' }),
  V_ADDC_U32: vop2Carry('i32 i32 i32 mask', { gfx8: 0x1c, gfx10: 0x28, gfx11: 0x20, swapped: true }),
  V_SUBB_U32: vop2Carry('i32 i32 i32 mask', { gfx8: 0x1d, gfx10: 0x29, gfx11: 0x21, swapped: 'V_SUBBREV_U32' }),
  V_SUBBREV_U32: vop2Carry('i32 i32 i32 mask', { gfx8: 0x1e, gfx10: 0x2a, gfx11: 0x22, swapped: 'V_SUBB_U32' }),
  V_ADD_U32: vop2('i32', { gfx8: 0x34, gfx10: 0x25, on: since9, clamp: true, swapped: true, selects: G.ADD }),
  V_SUB_U32: vop2('i32', { gfx8: 0x35, gfx10: 0x26, on: since9, clamp: true, swapped: 'V_SUBREV_U32', selects: G.SUB }),
  V_SUBREV_U32: vop2('i32', { gfx8: 0x36, gfx10: 0x27, on: since9, clamp: true, swapped: 'V_SUB_U32' }),
  V_ADD_I32: vop3('i32 i32 i32', { gfx8: 0x29c, gfx10: 0x37f, gfx11: 0x326, on: since9, clamp: true, swapped: true }),
  V_SUB_I32: vop3('i32 i32 i32', { gfx8: 0x29d, gfx10: 0x376, gfx11: 0x325, on: since9, clamp: true }),
  V_MIN_I32: vop2('i32', { gfx8: 0x0c, gfx10: 0x11, swapped: true, selects: G.SMIN }),
  V_MAX_I32: vop2('i32', { gfx8: 0x0d, gfx10: 0x12, swapped: true, selects: G.SMAX }),
  V_MIN_U32: vop2('i32', { gfx8: 0x0e, gfx10: 0x13, swapped: true, selects: G.UMIN }),
  V_MAX_U32: vop2('i32', { gfx8: 0x0f, gfx10: 0x14, swapped: true, selects: G.UMAX }),
  V_MIN3_I32: vop3('i32', { gfx8: 0x1d1, gfx10: 0x152, gfx11: 0x21a, swapped: true }),
  V_MAX3_I32: vop3('i32', { gfx8: 0x1d4, gfx10: 0x155, gfx11: 0x21d, swapped: true }),
  V_MIN3_U32: vop3('i32', { gfx8: 0x1d2, gfx10: 0x153, gfx11: 0x21b, swapped: true }),
  V_MAX3_U32: vop3('i32', { gfx8: 0x1d5, gfx10: 0x156, gfx11: 0x21e, swapped: true }),
  V_MED3_I32: vop3('i32', { gfx8: 0x1d7, gfx10: 0x158, gfx11: 0x220, swapped: true, selects: median(AG.SMED3, G.SMIN, G.SMAX) }),
  V_MED3_U32: vop3('i32', { gfx8: 0x1d8, gfx10: 0x159, gfx11: 0x221, swapped: true, selects: median(AG.UMED3, G.UMIN, G.UMAX) }),
  V_MUL_I32_I24: vop2('i32', { gfx8: 0x06, gfx10: 0x09, clamp: true, swapped: true, selects: 'mul.i24' }),
  V_MUL_U32_U24: vop2('i32', { gfx8: 0x08, gfx10: 0x0b, clamp: true, swapped: true, selects: 'mul.u24' }),
  V_MUL_HI_I32_I24: vop2('i32', { gfx8: 0x07, gfx10: 0x0a, swapped: true, selects: 'mulhi.i24' }),
  V_MUL_HI_U32_U24: vop2('i32', { gfx8: 0x09, gfx10: 0x0c, swapped: true, selects: 'mulhi.u24' }),
  V_MAD_I32_I24: vop3('i32', { gfx8: 0x1c2, gfx10: 0x142, gfx11: 0x20a, clamp: true, swapped: true }),
  V_MAD_U32_U24: vop3('i32', { gfx8: 0x1c3, gfx10: 0x143, gfx11: 0x20b, clamp: true, swapped: true }),
  V_MUL_LO_U32: vop3('i32 i32 i32', { gfx8: 0x285, gfx10: 0x169, gfx11: 0x32c, swapped: true, selects: G.MUL }),
  V_MUL_LO_I32: vop3('i32 i32 i32', { gfx8: 0x285, gfx10: 0x16b, on: (gpu) => !gpu.isGfx10_3, swapped: true }),
  V_MUL_HI_U32: vop3('i32 i32 i32', { gfx8: 0x286, gfx10: 0x16a, gfx11: 0x32d, swapped: true, selects: G.UMULH }),
  V_MUL_HI_I32: vop3('i32 i32 i32', { gfx8: 0x287, gfx10: 0x16c, gfx11: 0x32e, swapped: true, selects: G.SMULH }),
  V_MAD_U64_U32: vop3Carry('i64 i32 i32 i64', { gfx8: 0x1e8, gfx10: 0x176, gfx11: 0x2fe, on: since7, clamp: true, swapped: true, earlyClobber: true }),
  V_MAD_I64_I32: vop3Carry('i64 i32 i32 i64', { gfx8: 0x1e9, gfx10: 0x177, gfx11: 0x2ff, on: since7, clamp: true, swapped: true, earlyClobber: true }),

  V_AND_B32: vop2('i32', { gfx8: 0x13, gfx10: 0x1b, swapped: true, selects: G.AND }),
  V_OR_B32: vop2('i32', { gfx8: 0x14, gfx10: 0x1c, swapped: true, selects: G.OR }),
  V_XOR_B32: vop2('i32', { gfx8: 0x15, gfx10: 0x1d, swapped: true, selects: G.XOR }),
  V_XNOR_B32: vop2('i32', { gfx8: 0x3d, gfx10: 0x1e, on: withFeature('dl-insts'), swapped: true, selects: [(a, b) => P.not(P.xor(a, b, { oneUse: true })), (a, b) => P.xor(P.not(a, { oneUse: true }), b)] }),
  V_LSHLREV_B32: vop2('i32', { gfx8: 0x12, gfx10: 0x1a, gfx11: 0x18, swapped: 'V_LSHL_B32', selects: reversed(G.SHL) }),
  V_LSHRREV_B32: vop2('i32', { gfx8: 0x10, gfx10: 0x16, gfx11: 0x19, swapped: 'V_LSHR_B32', selects: reversed(G.LSHR) }),
  V_ASHRREV_I32: vop2('i32', { gfx8: 0x11, gfx10: 0x18, gfx11: 0x1a, swapped: 'V_ASHR_I32', selects: reversed(G.ASHR) }),
  V_LSHL_B32: vop2('i32', { on: until7, swapped: 'V_LSHLREV_B32' }),
  V_LSHR_B32: vop2('i32', { on: until7, swapped: 'V_LSHRREV_B32' }),
  V_ASHR_I32: vop2('i32', { on: until7, swapped: 'V_ASHRREV_I32' }),
  V_LSHLREV_B64: vop3('i64 i32 i64', { gfx8: 0x28f, gfx10: 0x2ff, gfx11: 0x33c, gfx12: 0x11f, on: since8, selects: reversed(G.SHL) }),
  V_LSHRREV_B64: vop3('i64 i32 i64', { gfx8: 0x290, gfx10: 0x300, gfx11: 0x33d, on: since8, selects: reversed(G.LSHR) }),
  V_ASHRREV_I64: vop3('i64 i32 i64', { gfx8: 0x291, gfx10: 0x301, gfx11: 0x33e, on: since8, selects: reversed(G.ASHR) }),
  V_LSHL_B64: vop3('i64 i64 i32', { on: until7, selects: G.SHL }),
  V_LSHR_B64: vop3('i64 i64 i32', { on: until7, selects: G.LSHR }),
  V_ASHR_I64: vop3('i64 i64 i32', { on: until7, selects: G.ASHR }),
  V_ADD3_U32: vop3('i32', { gfx8: 0x1ff, gfx10: 0x36d, gfx11: 0x255, on: since9, swapped: true, selects: [fused(G.ADD, G.ADD), fused(G.PTR_ADD, G.PTR_ADD)] }),
  V_OR3_B32: vop3('i32', { gfx8: 0x202, gfx10: 0x372, gfx11: 0x258, on: since9, swapped: true, selects: fused(G.OR, G.OR) }),
  V_XOR3_B32: vop3('i32', { gfx10: 0x178, gfx11: 0x240, on: since10, swapped: true, selects: fused(G.XOR, G.XOR) }),
  V_AND_OR_B32: vop3('i32', { gfx8: 0x201, gfx10: 0x371, gfx11: 0x257, on: since9, swapped: true, selects: fused(G.OR, G.AND) }),
  V_XAD_U32: vop3('i32', { gfx8: 0x1f3, gfx10: 0x345, gfx11: 0x245, on: since9, swapped: true, selects: fused(G.ADD, G.XOR) }),
  V_ADD_LSHL_U32: vop3('i32', { gfx8: 0x1fe, gfx10: 0x347, gfx11: 0x247, on: since9, swapped: true, selects: fused(G.SHL, G.ADD) }),
  V_LSHL_ADD_U32: vop3('i32', { gfx8: 0x1fd, gfx10: 0x346, gfx11: 0x246, on: since9, selects: fused(G.ADD, G.SHL) }),
    V_LSHL_ADD_U64: vop3('i64 i64 i32 i64', { gfx940: 0x208, on: sinceCdna(3) }),
V_LSHL_OR_B32: vop3(
'i32', { gfx8: 0x200, gfx10: 0x36f, gfx11: 0x256, on: since9, selects: fused(G.OR, G.SHL) }),
  V_BFM_B32: vop2('i32', { gfx8: 0x293, gfx10: 0x363, gfx11: 0x31d }),
  V_BFE_U32: vop3('i32', { gfx8: 0x1c8, gfx10: 0x148, gfx11: 0x210, selects: [G.UBFX, 'ubfe'] }),
  V_BFE_I32: vop3('i32', { gfx8: 0x1c9, gfx10: 0x149, gfx11: 0x211, selects: [G.SBFX, 'sbfe'] }),
  V_BFI_B32: vop3('i32', { gfx8: 0x1ca, gfx10: 0x14a, gfx11: 0x212, selects: [
      (a, b, c) => P.or(P.and(b, a, anywhere), P.and(c, P.not(a, anywhere), anywhere)),
      (a, b, c) => P.xor(c, P.and(a, P.xor(b, c, anywhere), anywhere)),
    ] }),
  V_ALIGNBIT_B32: vop3('i32', { gfx8: 0x1ce, gfx10: 0x14e, gfx11: 0x216 }),
  V_ALIGNBIT_B32_opsel: vop3('i32', { gfx8: 0x1ce, gfx10: 0x14e, gfx11: 0x216, ...halfOfGfx9 }),
  V_ALIGNBYTE_B32: vop3('i32', { gfx8: 0x1cf, gfx10: 0x14f, gfx11: 0x217, selects: 'alignbyte' }),
  V_PERM_B32: vop3('i32', { gfx8: 0x1ed, gfx10: 0x344, gfx11: 0x244, on: since8, selects: 'perm' }),
  V_BCNT_U32_B32: vop2('i32', { gfx8: 0x28b, gfx10: 0x364, gfx11: 0x31e, selects: (a, b) => P.add(P.op(G.CTPOP, [a]), b) }),
  V_MBCNT_LO_U32_B32: vop2('i32', { gfx8: 0x28c, gfx10: 0x365, gfx11: 0x31f, selects: 'mbcnt.lo' }),
  V_MBCNT_HI_U32_B32: vop2('i32', { gfx8: 0x28d, gfx10: 0x366, gfx11: 0x320, selects: 'mbcnt.hi' }),
  V_CVT_PK_U16_U32: vop2('v2i16 i32 i32', { gfx8: 0x297, gfx10: 0x36a, gfx11: 0x323, selects: 'cvt.pk.u16' }),
  V_CVT_PK_I16_I32: vop2('v2i16 i32 i32', { gfx8: 0x298, gfx10: 0x36b, gfx11: 0x324, selects: ['cvt.pk.i16', AG.CVT_PK_I16_I32] }),
  V_LERP_U8: vop3('i32', { gfx8: 0x1cd, gfx10: 0x14d, gfx11: 0x215, selects: 'lerp' }),
  V_SAD_U8: vop3('i32', { gfx8: 0x1d9, gfx10: 0x15a, gfx11: 0x222, clamp: true, swapped: true, selects: 'sad.u8' }),
  V_SAD_HI_U8: vop3('i32', { gfx8: 0x1da, gfx10: 0x15b, gfx11: 0x223, clamp: true, swapped: true, selects: 'sad.hi.u8' }),
  V_SAD_U16: vop3('i32', { gfx8: 0x1db, gfx10: 0x15c, gfx11: 0x224, clamp: true, swapped: true, selects: 'sad.u16' }),
  V_SAD_U32: vop3('i32', { gfx8: 0x1dc, gfx10: 0x15d, gfx11: 0x225, clamp: true, swapped: true }),
  V_MSAD_U8: vop3('i32', { gfx8: 0x1e4, gfx10: 0x171, gfx11: 0x239, clamp: true, selects: 'msad.u8' }),
  V_QSAD_PK_U16_U8: vop3('i64 i64 i32 i64', { gfx8: 0x1e5, gfx10: 0x172, gfx11: 0x23a, on: since7, clamp: true, earlyClobber: true, selects: 'qsad.pk.u16.u8' }),
  V_MQSAD_PK_U16_U8: vop3('i64 i64 i32 i64', { gfx8: 0x1e6, gfx10: 0x173, gfx11: 0x23b, clamp: true, earlyClobber: true, selects: 'mqsad.pk.u16.u8' }),
  V_MQSAD_U32_U8: vop3('i128 i64 i32 i128', { gfx8: 0x1e7, gfx10: 0x175, gfx11: 0x23d, on: since7, clamp: true, earlyClobber: true, selects: 'mqsad.u32.u8' }),

  V_ADD_U16: vop2('i16', { gfx8: 0x26, ...short, clamp: true, swapped: true, selects: G.ADD }),
  V_SUB_U16: vop2('i16', { gfx8: 0x27, ...short, clamp: true, swapped: 'V_SUBREV_U16', selects: G.SUB }),
  V_SUBREV_U16: vop2('i16', { gfx8: 0x28, ...short, clamp: true, swapped: 'V_SUB_U16' }),
  V_MUL_LO_U16: vop2('i16', { gfx8: 0x29, ...short, swapped: true, selects: G.MUL }),
  V_MIN_I16: vop2('i16', { gfx8: 0x32, ...short, swapped: true, selects: G.SMIN }),
  V_MIN_U16: vop2('i16', { gfx8: 0x31, ...short, swapped: true, selects: G.UMIN }),
  V_MAX_I16: vop2('i16', { gfx8: 0x30, ...short, swapped: true, selects: G.SMAX }),
  V_MAX_U16: vop2('i16', { gfx8: 0x2f, ...short, swapped: true, selects: G.UMAX }),
  V_LSHLREV_B16: vop2('i16', { gfx8: 0x2a, ...short, selects: reversed(G.SHL) }),
  V_LSHRREV_B16: vop2('i16', { gfx8: 0x2b, ...short, selects: reversed(G.LSHR) }),
  V_ASHRREV_I16: vop2('i16', { gfx8: 0x2c, ...short, selects: reversed(G.ASHR) }),
  V_ADD_NC_U16: vop3('i16 i16 i16', { gfx10: 0x303, ...shortOfGfx10, swapped: true, selects: G.ADD }),
  V_SUB_NC_U16: vop3('i16 i16 i16', { gfx10: 0x304, ...shortOfGfx10, selects: G.SUB }),
  V_MUL_LO_U16_opsel: vop3('i16 i16 i16', { gfx10: 0x305, ...shortOfGfx10, swapped: true, selects: G.MUL }),
  V_MIN_I16_opsel: vop3('i16 i16 i16', { gfx10: 0x30c, ...shortOfGfx10, swapped: true, selects: G.SMIN }),
  V_MIN_U16_opsel: vop3('i16 i16 i16', { gfx10: 0x30b, ...shortOfGfx10, swapped: true, selects: G.UMIN }),
  V_MAX_I16_opsel: vop3('i16 i16 i16', { gfx10: 0x30a, ...shortOfGfx10, swapped: true, selects: G.SMAX }),
  V_MAX_U16_opsel: vop3('i16 i16 i16', { gfx10: 0x309, ...shortOfGfx10, swapped: true, selects: G.UMAX }),
  V_LSHLREV_B16_opsel: vop3('i16 i16 i16', { gfx10: 0x314, gfx11: 0x338, ...shortOfGfx10, selects: reversed(G.SHL) }),
  V_LSHRREV_B16_opsel: vop3('i16 i16 i16', { gfx10: 0x307, gfx11: 0x339, ...shortOfGfx10, selects: reversed(G.LSHR) }),
  V_ASHRREV_I16_opsel: vop3('i16 i16 i16', { gfx10: 0x308, gfx11: 0x33a, ...shortOfGfx10, selects: reversed(G.ASHR) }),
  V_ADD_I16: vop3('i16 i16 i16', { gfx8: 0x29e, gfx10: 0x30d, ...halfOfGfx9, swapped: true }),
  V_SUB_I16: vop3('i16 i16 i16', { gfx8: 0x29f, gfx10: 0x30e, ...halfOfGfx9 }),
  V_MAD_U16: vop3('i16', { gfx8: 0x1eb, ...halfOfGfx8, clamp: true, swapped: true, selects: fused(G.ADD, G.MUL) }),
  V_MAD_I16: vop3('i16', { gfx8: 0x1ec, ...halfOfGfx8, clamp: true, swapped: true }),
  V_MAD_U16_gfx9: vop3('i16', { gfx8: 0x204, gfx10: 0x340, gfx11: 0x241, ...halfOfGfx9, swapped: true, selects: fused(G.ADD, G.MUL) }),
  V_MAD_I16_gfx9: vop3('i16', { gfx8: 0x205, gfx10: 0x35e, gfx11: 0x253, ...halfOfGfx9, swapped: true }),
  V_MAD_U32_U16: vop3('i32 i16 i16 i32', { gfx8: 0x1f1, gfx10: 0x373, gfx11: 0x259, ...halfOfGfx9 }),
  V_MAD_I32_I16: vop3('i32 i16 i16 i32', { gfx8: 0x1f2, gfx10: 0x375, gfx11: 0x25a, ...halfOfGfx9 }),
  V_MIN3_I16: vop3('i16', { gfx8: 0x1f5, gfx10: 0x352, gfx11: 0x24a, ...halfOfGfx9 }),
  V_MAX3_I16: vop3('i16', { gfx8: 0x1f8, gfx10: 0x355, gfx11: 0x24d, ...halfOfGfx9 }),
  V_MIN3_U16: vop3('i16', { gfx8: 0x1f6, gfx10: 0x353, gfx11: 0x24b, ...halfOfGfx9 }),
  V_MAX3_U16: vop3('i16', { gfx8: 0x1f9, gfx10: 0x356, gfx11: 0x24e, ...halfOfGfx9 }),
  V_MED3_I16: vop3('i16', { gfx8: 0x1fb, gfx10: 0x358, gfx11: 0x250, ...halfOfGfx9, selects: median(AG.SMED3, G.SMIN, G.SMAX) }),
  V_MED3_U16: vop3('i16', { gfx8: 0x1fc, gfx10: 0x359, gfx11: 0x251, ...halfOfGfx9, selects: median(AG.UMED3, G.UMIN, G.UMAX) }),
};

// prettier-ignore
export const FLOAT = {
  V_ADD_F32: vop2('f32', { gfx8: 0x01, gfx10: 0x03, swapped: true, selects: FADD }),
  V_SUB_F32: vop2('f32', { gfx8: 0x02, gfx10: 0x04, swapped: 'V_SUBREV_F32', selects: FSUB }),
  V_SUBREV_F32: vop2('f32', { gfx8: 0x03, gfx10: 0x05, swapped: 'V_SUB_F32' }),
  V_MUL_F32: vop2('f32', { gfx8: 0x05, gfx10: 0x08, swapped: true, selects: FMUL }),
  V_MUL_LEGACY_F32: vop2('f32', { gfx8: 0x04, gfx90a: 0x2a1, gfx10: 0x07, swapped: true, selects: 'fmul.legacy' }),
  V_MIN_F32: vop2('f32', { gfx8: 0x0a, gfx10: 0x0f, gfx12: 0x15, swapped: true, selects: FMIN }),
  V_MAX_F32: vop2('f32', { gfx8: 0x0b, gfx10: 0x10, gfx12: 0x16, swapped: true, selects: FMAX }),
  V_MIN_LEGACY_F32: vop2('f32', { on: until7, selects: AG.FMIN_LEGACY }),
  V_MAX_LEGACY_F32: vop2('f32', { on: until7, selects: AG.FMAX_LEGACY }),
  V_MIN3_F32: vop3('f32', { gfx8: 0x1d0, gfx10: 0x151, gfx11: 0x219, gfx12: 0x229, float: 'quiet', swapped: true }),
  V_MAX3_F32: vop3('f32', { gfx8: 0x1d3, gfx10: 0x154, gfx11: 0x21c, gfx12: 0x22a, float: 'quiet', swapped: true }),
  V_MED3_F32: vop3('f32', { gfx8: 0x1d6, gfx10: 0x157, gfx11: 0x21f, gfx12: 0x231, float: 'quiet', selects: ['fmed3', AG.FMED3] }),
  V_LDEXP_F32: vop2('f32 f32 i32', { gfx8: 0x288, gfx10: 0x362, gfx11: 0x31c, selects: LDEXP }),
  V_MAD_F32: vop3('f32', { gfx8: 0x1c1, gfx10: 0x141, ...madF32, swapped: true, selects: [G.FMAD, 'fmad.ftz'] }),
  V_MAD_LEGACY_F32: vop3('f32', { gfx8: 0x1c0, gfx10: 0x140, ...madF32, swapped: true }),
  V_MAC_F32: vop2('f32', { gfx8: 0x16, gfx10: 0x1f, ...madF32, swapped: true, accumulates: true, untied: 'V_MAD_F32', selects: [G.FMAD, 'fmad.ftz'] }),
  V_MADMK_F32: madmk('f32', { gfx8: 0x17, gfx10: 0x20, ...madF32 }),
  V_MADAK_F32: madak('f32', { gfx8: 0x18, gfx10: 0x21, ...madF32, swapped: true }),
  V_FMA_F32: vop3('f32', { gfx8: 0x1cb, gfx10: 0x14b, gfx11: 0x213, swapped: true, selects: FMA }),
  V_FMA_LEGACY_F32: vop3('f32', { gfx10: 0x140, gfx11: 0x209, on: (gpu) => gpu.isGfx10_3, swapped: true, selects: 'fma.legacy' }),
  V_FMAC_F32: vop2('f32', { gfx8: 0x3b, gfx10: 0x2b, ...fmacF32, swapped: true, accumulates: true, untied: 'V_FMA_F32', selects: G.FMA }),
  V_FMAMK_F32: madmk('f32', { gfx940: 0x17, gfx10: 0x2c, ...fmaWithLiteral }),
  V_FMAAK_F32: madak('f32', { gfx940: 0x18, gfx10: 0x2d, ...fmaWithLiteral, swapped: true }),
  V_DIV_SCALE_F32: vop3Carry('f32', { gfx8: 0x1e0, gfx10: 0x16d, gfx11: 0x2fc, float: 'quiet' }),
  V_DIV_FMAS_F32: vop3('f32', { gfx8: 0x1e2, gfx10: 0x16f, gfx11: 0x237, swapped: true, reads: [R.vcc] }),
  V_DIV_FIXUP_F32: vop3('f32', { gfx8: 0x1de, gfx10: 0x15f, gfx11: 0x227, selects: 'div.fixup' }),
  V_CUBEID_F32: vop3('f32', { gfx8: 0x1c4, gfx10: 0x144, gfx11: 0x20c, float: 'quiet', selects: 'cubeid' }),
  V_CUBESC_F32: vop3('f32', { gfx8: 0x1c5, gfx10: 0x145, gfx11: 0x20d, float: 'quiet', selects: 'cubesc' }),
  V_CUBETC_F32: vop3('f32', { gfx8: 0x1c6, gfx10: 0x146, gfx11: 0x20e, float: 'quiet', selects: 'cubetc' }),
  V_CUBEMA_F32: vop3('f32', { gfx8: 0x1c7, gfx10: 0x147, gfx11: 0x20f, float: 'quiet', selects: 'cubema' }),
  V_CVT_PKRTZ_F16_F32: vop2('v2f16 f32 f32', { gfx8: 0x296, gfx10: 0x2f, selects: 'cvt.pkrtz' }),
  V_CVT_PKNORM_I16_F32: vop2('v2i16 f32 f32', { gfx8: 0x294, gfx10: 0x368, gfx11: 0x321, float: 'modeless', selects: 'cvt.pknorm.i16' }),
  V_CVT_PKNORM_U16_F32: vop2('v2i16 f32 f32', { gfx8: 0x295, gfx10: 0x369, gfx11: 0x322, float: 'modeless', selects: 'cvt.pknorm.u16' }),
  V_CVT_PK_U8_F32: vop3('i32 f32 i32 i32', { gfx8: 0x1dd, gfx10: 0x15e, gfx11: 0x226, selects: 'cvt.pk.u8.f32' }),

  V_ADD_F64: vop3('f64 f64 f64', { gfx8: 0x280, gfx10: 0x164, gfx11: 0x327, gfx12: 0x102, swapped: true, selects: FADD }),
  V_MUL_F64: vop3('f64 f64 f64', { gfx8: 0x281, gfx10: 0x165, gfx11: 0x328, gfx12: 0x106, swapped: true, selects: FMUL }),
  V_MIN_F64: vop3('f64 f64 f64', { gfx8: 0x282, gfx10: 0x166, gfx11: 0x329, gfx12: 0x10d, swapped: true, selects: FMIN }),
  V_MAX_F64: vop3('f64 f64 f64', { gfx8: 0x283, gfx10: 0x167, gfx11: 0x32a, gfx12: 0x10e, swapped: true, selects: FMAX }),
  V_LDEXP_F64: vop3('f64 f64 i32', { gfx8: 0x284, gfx10: 0x168, gfx11: 0x32b, selects: LDEXP }),
  V_TRIG_PREOP_F64: vop3('f64 f64 i32', { gfx8: 0x292, gfx10: 0x174, gfx11: 0x32f, selects: 'trig.preop' }),
  V_FMA_F64: vop3('f64', { gfx8: 0x1cc, gfx10: 0x14c, gfx11: 0x214, swapped: true, selects: FMA }),
  V_FMAC_F64: vop2('f64', { gfx90a: 0x04, on: sinceCdna(2), swapped: true, accumulates: true, untied: 'V_FMA_F64' }),
  V_DIV_SCALE_F64: vop3Carry('f64', { gfx8: 0x1e1, gfx10: 0x16e, gfx11: 0x2fd, float: 'quiet' }),
  V_DIV_FMAS_F64: vop3('f64', { gfx8: 0x1e3, gfx10: 0x170, gfx11: 0x238, swapped: true, reads: [R.vcc] }),
  V_DIV_FIXUP_F64: vop3('f64', { gfx8: 0x1df, gfx10: 0x160, gfx11: 0x228, selects: 'div.fixup' }),

  V_ADD_F16: vop2('f16', { gfx8: 0x1f, gfx10: 0x32, ...half, swapped: true, selects: FADD }),
  V_SUB_F16: vop2('f16', { gfx8: 0x20, gfx10: 0x33, ...half, swapped: 'V_SUBREV_F16', selects: FSUB }),
  V_SUBREV_F16: vop2('f16', { gfx8: 0x21, gfx10: 0x34, ...half, swapped: 'V_SUB_F16' }),
  V_MUL_F16: vop2('f16', { gfx8: 0x22, gfx10: 0x35, ...half, swapped: true, selects: FMUL }),
  V_MIN_F16: vop2('f16', { gfx8: 0x2e, gfx10: 0x3a, gfx12: 0x30, ...half, swapped: true, selects: FMIN }),
  V_MAX_F16: vop2('f16', { gfx8: 0x2d, gfx10: 0x39, gfx12: 0x31, ...half, swapped: true, selects: FMAX }),
  V_MIN3_F16: vop3('f16', { gfx8: 0x1f4, gfx10: 0x351, gfx11: 0x249, gfx12: 0x22b, ...halfOfGfx9 }),
  V_MAX3_F16: vop3('f16', { gfx8: 0x1f7, gfx10: 0x354, gfx11: 0x24c, gfx12: 0x22c, ...halfOfGfx9 }),
  V_MED3_F16: vop3('f16', { gfx8: 0x1fa, gfx10: 0x357, gfx11: 0x24f, gfx12: 0x232, ...halfOfGfx9, selects: ['fmed3', AG.FMED3] }),
  V_LDEXP_F16: vop2('f16 f16 i16', { gfx8: 0x33, gfx10: 0x3b, ...half, selects: LDEXP }),
  V_MAD_F16: vop3('f16', { gfx8: 0x1ea, ...legacyHalf, on: only8And9, swapped: true, selects: [G.FMAD, 'fmad.ftz'] }),
  V_MAD_F16_gfx9: vop3('f16', { gfx8: 0x203, ...halfOfGfx9, on: (gpu) => gpu.gen === Gen.GFX9, swapped: true }),
  V_MAC_F16: vop2('f16', { gfx8: 0x23, ...halfOfGfx8, on: only8And9, swapped: true, accumulates: true, untied: 'V_MAD_F16', selects: G.FMAD }),
  V_MADMK_F16: madmk('f16', { gfx8: 0x24, ...halfOfGfx8, on: only8And9 }),
  V_MADAK_F16: madak('f16', { gfx8: 0x25, ...halfOfGfx8, on: only8And9, swapped: true }),
  V_FMA_F16: vop3('f16', { gfx8: 0x1ee, ...legacyHalf, swapped: true, selects: FMA }),
  V_FMA_F16_gfx9: vop3('f16', { gfx8: 0x206, gfx10: 0x34b, gfx11: 0x248, ...halfOfGfx9, swapped: true, selects: FMA }),
  V_FMAC_F16: vop2('f16', { gfx10: 0x36,
    ...halfOfGfx8,
    on: since10,
    swapped: true,
    accumulates: true,
    untied: 'V_FMA_F16_gfx9',
    selects: G.FMA,
  }),
  V_FMAMK_F16: madmk('f16', { gfx10: 0x37, ...halfOfGfx8, on: between(Gen.GFX10, Gen.GFX10) }),
  V_FMAAK_F16: madak('f16', { gfx10: 0x38, ...halfOfGfx8, on: between(Gen.GFX10, Gen.GFX10), swapped: true }),
  V_DIV_FIXUP_F16: vop3('f16', { gfx8: 0x1ef, ...legacyHalf, selects: 'div.fixup' }),
  V_DIV_FIXUP_F16_gfx9: vop3('f16', { gfx8: 0x207, gfx10: 0x35f, gfx11: 0x254, ...halfOfGfx9, selects: 'div.fixup' }),
  V_CMP_CLASS_F16: vopc('mask f16 i32', { gfx8: 0x14, gfx10: 0x8f, gfx11: 0x7d, ...classTest('f16') }),
  V_CMP_CLASS_F32: vopc('mask f32 i32', { gfx8: 0x10, gfx10: 0x88, gfx11: 0x7e, ...classTest('f32') }),
  V_CMP_CLASS_F64: vopc('mask f64 i32', { gfx8: 0x12, gfx10: 0xa8, gfx11: 0x7f, ...classTest('f64') }),
  V_PACK_B32_F16: vop3('v2i16 f16 f16', { gfx8: 0x2a0, gfx10: 0x311, ...halfOfGfx9 }),
};

// prettier-ignore
export const PACKED = {
  V_PK_ADD_U16: vop3p('v2i16', { gfx8: 0x0a, ...packedCommutative, selects: G.ADD }),
  V_PK_ADD_I16: vop3p('v2i16', { gfx8: 0x02, ...packedCommutative }),
  V_PK_SUB_U16: vop3p('v2i16', { gfx8: 0x0b, ...packed }),
  V_PK_SUB_I16: vop3p('v2i16', { gfx8: 0x03, ...packed, selects: G.SUB }),
  V_PK_MUL_LO_U16: vop3p('v2i16', { gfx8: 0x01, ...packedCommutative, selects: G.MUL }),
  V_PK_MAD_U16: vop3p('v2i16 v2i16 v2i16 v2i16', { gfx8: 0x09, ...packedCommutative, selects: fused(G.ADD, G.MUL) }),
  V_PK_MAD_I16: vop3p('v2i16 v2i16 v2i16 v2i16', { gfx8: 0x00, ...packedCommutative }),
  V_PK_MIN_I16: vop3p('v2i16', { gfx8: 0x08, ...packedCommutative, selects: G.SMIN }),
  V_PK_MIN_U16: vop3p('v2i16', { gfx8: 0x0d, ...packedCommutative, selects: G.UMIN }),
  V_PK_MAX_I16: vop3p('v2i16', { gfx8: 0x07, ...packedCommutative, selects: G.SMAX }),
  V_PK_MAX_U16: vop3p('v2i16', { gfx8: 0x0c, ...packedCommutative, selects: G.UMAX }),
  V_PK_LSHLREV_B16: vop3p('v2i16', { gfx8: 0x04, ...packed, selects: reversed(G.SHL) }),
  V_PK_LSHRREV_B16: vop3p('v2i16', { gfx8: 0x05, ...packed, selects: reversed(G.LSHR) }),
  V_PK_ASHRREV_I16: vop3p('v2i16', { gfx8: 0x06, ...packed, selects: reversed(G.ASHR) }),
  V_PK_ADD_F16: vop3p('v2f16', { gfx8: 0x0f, ...packedCommutative, selects: FADD }),
  V_PK_MUL_F16: vop3p('v2f16', { gfx8: 0x10, ...packedCommutative, selects: FMUL }),
  V_PK_MIN_F16: vop3p('v2f16', { gfx8: 0x11, gfx12: 0x1b, ...packedCommutative, selects: FMIN }),
  V_PK_MAX_F16: vop3p('v2f16', { gfx8: 0x12, gfx12: 0x1c, ...packedCommutative, selects: FMAX }),
  V_PK_FMA_F16: vop3p('v2f16 v2f16 v2f16 v2f16', { gfx8: 0x0e, ...packedCommutative, selects: FMA }),
  V_PK_ADD_F32: vop3p('v2f32', { on: unimplemented, swapped: true }),
  V_PK_MUL_F32: vop3p('v2f32', { on: unimplemented, swapped: true }),
  V_PK_FMA_F32: vop3p('v2f32 v2f32 v2f32 v2f32', { on: unimplemented, swapped: true }),
  V_MAD_MIX_F32: mixed('f32 f16 f16 f16', { gfx8: 0x20, ...madMix, float: 'quiet' }),
  V_MAD_MIXLO_F16: mixed('f16 f16 f16 f16', { gfx8: 0x21, ...madMix, float: 'quiet', accumulates: true }),
  V_MAD_MIXHI_F16: mixed('f16 f16 f16 f16', { gfx8: 0x22, ...madMix, float: 'quiet', accumulates: true }),
  V_FMA_MIX_F32: mixed('f32 f16 f16 f16', { gfx8: 0x20, ...fmaMix }),
  V_FMA_MIXLO_F16: mixed('f16 f16 f16 f16', { gfx8: 0x21, ...fmaMix, accumulates: true }),
  V_FMA_MIXHI_F16: mixed('f16 f16 f16 f16', { gfx8: 0x22, ...fmaMix, accumulates: true }),
  V_DOT2C_F32_F16: shortOnly('f32 v2f16 v2f16', { gfx8: 0x37, gfx10: 0x02, ...dot(5), accumulates: true }),
  V_DOT4C_I32_I8: shortOnly('i32', { gfx8: 0x39, gfx10: 0x0d, ...dot(6), accumulates: true }),
  V_DOT2_F32_F16: vop3p('f32 v2f16 v2f16 f32', { gfx8: 0x23, gfx10: 0x13, ...dot(10) }),
  V_DOT2_F32_BF16: vop3p('f32 v2i16 v2i16 f32', { gfx8: 0x1a, ...dot(12), operands: bfloatProduct }),
  V_DOT4_I32_IU8: mixed('i32 i32 i32 i32', { gfx11: 0x16, on: withFeature('dot8-insts') }),
  V_DOT8_I32_IU4: mixed('i32 i32 i32 i32', { gfx11: 0x18, on: withFeature('dot8-insts') }),
  V_DOT2_I32_I16: vop3p('i32 v2i16 v2i16 i32', { gfx8: 0x26, gfx10: 0x14, ...dot(2) }),
  V_DOT2_U32_U16: vop3p('i32 v2i16 v2i16 i32', { gfx8: 0x27, gfx10: 0x15, ...dot(2) }),
  V_DOT4_I32_I8: mixed('i32 i32 i32 i32', { gfx8: 0x28, gfx10: 0x16, ...dot(1) }),
  V_DOT4_U32_U8: mixed('i32 i32 i32 i32', { gfx8: 0x29, gfx10: 0x17, ...dot(7) }),
  V_DOT8_I32_I4: mixed('i32 i32 i32 i32', { gfx8: 0x2a, gfx10: 0x18, ...dot(1) }),
  V_DOT8_U32_U4: mixed('i32 i32 i32 i32', { gfx8: 0x2b, gfx10: 0x19, ...dot(7) }),
};

// prettier-ignore
export const LANES = {
  V_READLANE_B32: irregular('vop3')('i32', { gfx8: 0x289, gfx10: 0x360, operands: [scalarResult, use('src0', RC.vgpr_32, { value: 'i32' }), lane], traits: ['convergent'] }),
  V_WRITELANE_B32: irregular('vop3')('i32', { gfx8: 0x28a, gfx10: 0x361, operands: [def('vdst', RC.vgpr_32), { ...lane, name: 'src0' }, lane, use('old', RC.vgpr_32, { tiedTo: 'vdst' })], traits: ['convergent'] }),
  V_PERMLANE16_B32: vop3('i32', { gfx10: 0x377, gfx11: 0x25b, ...permuteLanes }),
  V_PERMLANEX16_B32: vop3('i32', { gfx10: 0x378, gfx11: 0x25c, ...permuteLanes }),
  V_PERMLANE64_B32: irregular('vop1')('i32', { gfx11: 0x67, on: since11, operands: [def('vdst', RC.vgpr_32), use('src0', RC.vgpr_32, { value: 'i32' })], traits: ['convergent'], reads: [R.exec] }),
  V_INTERP_MOV_F32: irregular('vintrp')('f32', { gfx8: 0x02, ...interpolation(...fields('parameter')) }),
  V_INTERP_P1_F32: irregular('vintrp')('f32', { gfx8: 0x00, ...interpolation(use('src0', RC.vgpr_32)) }),
  V_INTERP_P2_F32: irregular('vintrp')('f32', { gfx8: 0x01, ...interpolation(use('old', RC.vgpr_32, { tiedTo: 'vdst' }), use('src0', RC.vgpr_32)) }),
};
