// Correctly rounded quotients and square roots, from the hardware's estimates of 1/x and 1/sqrt(x).
import { FloatPredicate, G, InstrFlag, IntPredicate, type Reg, s1, s16, s32, s64 } from '@gisel/core';
import { denormalMode } from '../function-info.js';
import { HardwareRegister, hwreg } from '../instructions/immediates.js';
import { Op } from '../instructions/index.js';
import { RC } from '../register-classes.js';
import { type FloatBuilder, floatExpansion } from './float-builder.js';

const { ogt, ole, olt } = FloatPredicate;

const F32_DENORMAL_FIELD = hwreg(HardwareRegister.Mode, 4, 2);
const KEEP_DENORMALS = 3;

/** Builds `steps` so that they run with 32-bit denormals kept. */
function keepingDenormals<T>({ b, gpu, mode }: FloatBuilder, steps: () => T): T {
  if (mode.f32.isDynamic) {
    const field = BigInt(F32_DENORMAL_FIELD);
    const saved = b.insert(Op.S_GETREG_B32, [RC.sreg_32, field]).reg(0);
    b.insert(Op.S_SETREG_IMM32_B32, [BigInt(KEEP_DENORMALS), field]);
    const result = steps();
    b.insert(Op.S_SETREG_B32, [saved, field]);
    return result;
  }
  const usual = denormalMode(mode.f32);
  if (usual === KEEP_DENORMALS) return steps();
  const setMode = (bits: number): unknown =>
    gpu.hasDenormModeInst && !mode.f64f16.isDynamic
      ? b.insert(Op.S_DENORM_MODE, [BigInt(bits | (denormalMode(mode.f64f16) << 2))])
      : b.insert(Op.S_SETREG_IMM32_B32, [BigInt(bits), BigInt(F32_DENORMAL_FIELD)]);
  setMode(KEEP_DENORMALS);
  const result = steps();
  setMode(usual);
  return result;
}

/** One of the sources, scaled so that no step overflows or underflows, and whether the quotient must be scaled back. */
function scaled(f: FloatBuilder, x: Reg, y: Reg, which: 'dividend' | 'divisor'): Reg[] {
  const sources = [x, y, which === 'dividend' ? 1n : 0n];
  return f.b.intrinsic('llvm.amdgcn.div.scale', [f.type, s1], sources, f.flags).regs(0, 2);
}

/** In 32 bits. Only the sign and exponent of the last correction are used, to push the result off a tie. */
function divide16(half: FloatBuilder, dst: Reg, x: Reg, y: Reg): void {
  const f = half.at(s32);
  const mulAdd = (p: Reg, q: Reg, r: Reg): Reg => f.b.ternary(f.gpu.hasMadF32 ? G.FMAD : G.FMA, s32, p, q, r, f.flags);
  const [dividend, divisor] = [x, y].map((source) => f.unary(G.FPEXT, source));
  const negated = f.plain.neg(divisor);
  const inverse = f.call('rcp', [divisor]);
  const estimate = f.mul(dividend, inverse);
  const quotient = mulAdd(mulAdd(negated, estimate, dividend), inverse, estimate);
  const nudge = f.b.withConstant(G.AND, f.mul(mulAdd(negated, quotient, dividend), inverse), 0xff800000);
  half.call('div.fixup', [half.unary(G.FPTRUNC, f.add(nudge, quotient)), y, x], dst);
}

function divide32(f: FloatBuilder, dst: Reg, x: Reg, y: Reg): void {
  const one = f.constant(1);
  const [divisor] = scaled(f, x, y, 'divisor');
  const [dividend, rescales] = scaled(f, x, y, 'dividend');
  const estimate = f.call('rcp', [divisor]);
  const negated = f.neg(divisor);
  const lastStep = keepingDenormals(f, () => {
    const inverse = f.fma(f.fma(negated, estimate, one), estimate, estimate);
    const rough = f.mul(dividend, inverse);
    const quotient = f.fma(f.fma(negated, rough, dividend), inverse, rough);
    return [f.fma(negated, quotient, dividend), inverse, quotient];
  });
  f.call('div.fixup', [f.call('div.fmas', [...lastStep, rescales]), y, x], dst);
}

/** GFX6 reports it wrongly. The quotient has been scaled if just one of the sources has a new exponent. */
function wasRescaled({ b }: FloatBuilder, sources: Reg[]): Reg {
  const [x, y, divisor, dividend] = sources.map((source) => b.unmerge(s32, source)[1]);
  return b.xor(s1, b.test(IntPredicate.eq, x, dividend), b.test(IntPredicate.eq, y, divisor));
}

function divide64(f: FloatBuilder, dst: Reg, x: Reg, y: Reg): void {
  const one = f.constant(1);
  const [divisor] = scaled(f, x, y, 'divisor');
  const negated = f.neg(divisor);
  const estimate = f.call('rcp', [divisor]);
  const better = f.fma(estimate, f.fma(negated, estimate, one), estimate);
  const error = f.fma(negated, better, one);
  const [dividend, reported] = scaled(f, x, y, 'dividend');
  const inverse = f.fma(better, error, better);
  const quotient = f.mul(dividend, inverse);
  const rest = f.fma(negated, quotient, dividend);
  const rescales = f.gpu.hasUsableDivScaleCondition ? reported : wasRescaled(f, [x, y, divisor, dividend]);
  f.call('div.fixup', [f.call('div.fmas', [rest, inverse, quotient, rescales]), y, x], dst);
}

/** The same steps with no care for the ends of the range. */
function divide64Roughly(flagged: FloatBuilder, dst: Reg, x: Reg, y: Reg): void {
  const f = flagged.plain;
  const [negated, one] = [f.neg(y), f.constant(1)];
  const refine = (z: Reg): Reg => f.fma(f.fma(negated, z, one), z, z);
  const inverse = refine(refine(flagged.call('rcp', [y])));
  const quotient = f.mul(x, inverse);
  f.fma(f.fma(negated, quotient, x), inverse, quotient, dst);
}

export const divideFloats = floatExpansion((f, dst, x, y) => {
  const isRough = f.has(InstrFlag.ApproximateFunctions);
  const isHalf = f.type === s16;
  const source = f.b.fn.regs.def(x);
  const dividend = source?.opcode === G.FCONSTANT ? source.object(1, 'float').value : NaN;
  if (f.type === s64) (isRough ? divide64Roughly : divide64)(f, dst, x, y);
  // The 16-bit reciprocal is accurate enough to be the quotient.
  else if ((isRough || isHalf) && Math.abs(dividend) === 1) f.call('rcp', [dividend < 0 ? f.neg(y) : y], dst);
  else if (isRough || (isHalf && f.has(InstrFlag.AllowReciprocal))) f.mul(x, f.call('rcp', [y]), dst);
  else (isHalf ? divide16 : divide32)(f, dst, x, y);
});

/** To 2.5 ulp, without denormals. A huge divisor is scaled down, or its reciprocal would be flushed. */
export const divideFast = floatExpansion((f, dst, x, y) => {
  const magnitude = f.unary(G.FABS, y);
  const [huge, down, one] = [2 ** 96, 2 ** -32, 1].map((value) => f.constant(value));
  const scale = f.select(f.test(ogt, magnitude, huge), down, one);
  f.mul(scale, f.mul(x, f.call('rcp', [f.mul(y, scale)])), dst);
});

/** Goldschmidt's iteration, which refines the root and half its reciprocal together, then Newton's. */
function rootFromReciprocal(f: FloatBuilder, x: Reg, newtonSteps: number): Reg {
  const estimate = f.call('rsq', [x]);
  const half = f.constant(0.5);
  const [roughSlope, roughRoot] = [f.mul(estimate, half), f.mul(x, estimate)];
  const error = f.fma(f.neg(roughSlope), roughRoot, half);
  let root = f.fma(roughRoot, error, roughRoot);
  const slope = f.fma(roughSlope, error, roughSlope);
  for (let i = 0; i < newtonSteps; i++) root = f.fma(f.fma(f.neg(root), root, x), slope, root);
  return root;
}

/** The hardware's root is within 1 ulp: the signs of the residues say whether a neighbour is nearer. */
function rootFromNeighbours(f: FloatBuilder, x: Reg): Reg {
  const root = f.call('sqrt', [x]);
  const [below, above] = [-1, 1].map((ulps) => {
    const value = f.b.withConstant(G.ADD, root, ulps);
    return { value, residue: f.fma(f.neg(value), root, x) };
  });
  const zero = f.constant(0);
  const lowered = f.select(f.test(ole, below.residue, zero), below.value, root);
  return f.select(f.test(ogt, above.residue, zero), above.value, lowered);
}

/** Zeros and infinity are their own roots, and would be spoilt by the refinement. */
function unlessOwnRoot(f: FloatBuilder, dst: Reg, x: Reg, root: Reg): void {
  const ZEROS_AND_INFINITY = 0x260;
  f.select(f.b.build(G.IS_FPCLASS, [s1, x, ZEROS_AND_INFINITY]).reg(0), x, root, dst);
}

function root32(f: FloatBuilder, dst: Reg, x: Reg): void {
  const isTiny = f.test(ogt, f.constant(2 ** -96), x);
  const scaleIfTiny = (value: Reg, by: number): Reg => f.select(isTiny, f.mul(value, f.constant(by)), value);
  const source = scaleIfTiny(x, 2 ** 32);
  const root = f.mode.f32.input ? rootFromNeighbours(f, source) : rootFromReciprocal(f, source, 1);
  unlessOwnRoot(f, dst, source, scaleIfTiny(root, 2 ** -16));
}

function root64(f: FloatBuilder, dst: Reg, x: Reg): void {
  const { b } = f;
  const [tiny, zero] = [f.constant(2 ** -767), b.constant(s32, 0)];
  const isTiny = f.plain.test(olt, x, tiny);
  const scaleIfTiny = (value: Reg, exponent: number): Reg =>
    f.binary(G.FLDEXP, value, b.select(s32, isTiny, b.constant(s32, exponent), zero));
  const source = scaleIfTiny(x, 256);
  unlessOwnRoot(f, dst, source, scaleIfTiny(rootFromReciprocal(f.plain, source, 2), -128));
}

export const squareRoot = floatExpansion((f, dst, x) => {
  if (f.type === s64) root64(f, dst, x);
  else if (f.type === s16) f.inSinglePrecision('sqrt', x, dst);
  else if (f.has(InstrFlag.ApproximateFunctions)) f.call('sqrt', [x], dst);
  else root32(f, dst, x);
});

/** Stays finite. Only GFX6 and GFX7 have an instruction for it. */
export const clampedReciprocalRoot = floatExpansion((f, dst, x) => {
  const largest = f.type === s64 ? Number.MAX_VALUE : f.type === s32 ? 2 ** 128 - 2 ** 104 : 65504;
  const [min, max] = f.mode.ieee ? [G.FMINNUM_IEEE, G.FMAXNUM_IEEE] : [G.FMINNUM, G.FMAXNUM];
  f.binary(max, f.binary(min, f.call('rsq', [x]), f.constant(largest)), f.constant(-largest), dst);
});
