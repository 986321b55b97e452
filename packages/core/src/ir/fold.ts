// Constant folding, as builders do it.
import { bitLength, trailingZeros } from '../support/math.js';
import type { Builder } from './builder.js';
import { FloatConstant, floatFormatOfSize } from './float.js';
import { G } from './generic-opcodes.js';
import type { Dst } from './instr-builder.js';
import type { Instr } from './instr.js';
import type { Opcode } from './opcode.js';
import type { Predicate } from './predicate.js';
import type { Reg } from './register.js';

/** Operands are sign-extended from `bits`. There is no result where the operation is undefined. */
type Fold = (a: bigint, b: bigint, bits: number) => bigint | undefined;

const unsigned = (value: bigint, bits: number): bigint => BigInt.asUintN(bits, value);

/** An amount past the width gives poison, so any answer will do: this one shifts everything out. */
const amount = (value: bigint, bits: number): bigint => (value < 0n || value > bits ? BigInt(bits) : value);

const FOLDS = new Map<Opcode, Fold>([
  [G.ADD, (a, b) => a + b],
  [G.PTR_ADD, (a, b) => a + b],
  [G.SUB, (a, b) => a - b],
  [G.MUL, (a, b) => a * b],
  [G.AND, (a, b) => a & b],
  [G.OR, (a, b) => a | b],
  [G.XOR, (a, b) => a ^ b],
  [G.SHL, (a, b, bits) => a << amount(b, bits)],
  [G.LSHR, (a, b, bits) => unsigned(a, bits) >> amount(b, bits)],
  [G.ASHR, (a, b, bits) => a >> amount(b, bits)],
  [G.SDIV, (a, b) => (b === 0n ? undefined : a / b)],
  [G.SREM, (a, b) => (b === 0n ? undefined : a % b)],
  [G.UDIV, (a, b, bits) => (b === 0n ? undefined : unsigned(a, bits) / unsigned(b, bits))],
  [G.UREM, (a, b, bits) => (b === 0n ? undefined : unsigned(a, bits) % unsigned(b, bits))],
  [G.SMIN, (a, b) => (a < b ? a : b)],
  [G.SMAX, (a, b) => (a > b ? a : b)],
  [G.UMIN, (a, b, bits) => (unsigned(a, bits) < unsigned(b, bits) ? a : b)],
  [G.UMAX, (a, b, bits) => (unsigned(a, bits) > unsigned(b, bits) ? a : b)],
  [G.SEXT_INREG, (a, b) => BigInt.asIntN(Number(b), a)],
  [G.CTLZ, (a, _, bits) => BigInt(bits - bitLength(unsigned(a, bits)))],
  [G.CTTZ, (a, _, bits) => BigInt(a === 0n ? bits : trailingZeros(a))],
]);

/**
 * `a opcode b` at a width of `bits`, not yet cut to the width of the result. Operands are sign-extended, except that a
 * shift amount is unsigned. Unary operations ignore `b`.
 */
export function foldInteger(opcode: Opcode, a: bigint, b: bigint, bits: number): bigint | undefined {
  return FOLDS.get(opcode)?.(a, b, bits);
}

/** Doubles have enough bits to spare that rounding their result to a smaller format gives that format's own. */
export const FLOAT_FOLDS = new Map<Opcode, (a: number, b: number) => number>([
  [G.FADD, (a, b) => a + b],
  [G.FSUB, (a, b) => a - b],
  [G.FMUL, (a, b) => a * b],
  [G.FDIV, (a, b) => a / b],
  [G.FREM, (a, b) => a % b],
  [G.FMINNUM, Math.min],
  [G.FMAXNUM, Math.max],
  [G.FMINIMUM, Math.min],
  [G.FMAXIMUM, Math.max],
  [G.FCOPYSIGN, (a, b) => (b < 0 || Object.is(b, -0) ? -Math.abs(a) : Math.abs(a))],
]);

/** What defines `reg`, if that could be a constant and the builder is one that folds. */
function candidate({ fn }: Builder, reg: Reg): Instr | undefined {
  const def = fn.cse && fn.regs.def(reg);
  return def?.opcode === G.CONSTANT || def?.opcode === G.FCONSTANT || def?.opcode === G.BUILD_VECTOR ? def : undefined;
}

/** The bits of each lane, sign-extended, or `undefined` for a lane that is no constant. */
function laneValues(def: Instr): (bigint | undefined)[] {
  const lanes = def.opcode === G.BUILD_VECTOR ? def.regs(1).map((reg) => def.fn.regs.def(reg)) : [def];
  return lanes.map((lane) => {
    if (lane?.opcode === G.FCONSTANT) return BigInt.asIntN(lane.type(0).bits, lane.object(1, 'float').bits);
    return lane?.opcode === G.CONSTANT ? lane.bigImm(1) : undefined;
  });
}

function foldLanes(b: Builder, dst: Dst, x: Instr, y: Instr, fold: Fold): Reg | undefined {
  const right = laneValues(y);
  const values = laneValues(x).map((left, i) =>
    left === undefined || right[i] === undefined ? undefined : fold(left, right[i], x.type(0).elementBits),
  );
  if (!values.every((value) => value !== undefined)) return undefined;
  const { isVector, element } = b.typeOf(dst);
  return isVector
    ? b.merge(
        dst,
        values.map((value) => b.constant(element, value)),
      )
    : b.constant(dst, values[0]);
}

/** Each of these returns the constant that it has built instead of the operation, if it could. */
export function foldUnary(b: Builder, opcode: Opcode, dst: Dst, source: Reg, immediate = 0): Reg | undefined {
  const x = candidate(b, source);
  if (!x || x.opcode === G.FCONSTANT) return undefined;
  if (opcode === G.SITOFP || opcode === G.UITOFP) {
    const format = floatFormatOfSize(b.typeOf(dst).bits);
    if (!format || x.opcode !== G.CONSTANT) return undefined;
    const value = opcode === G.SITOFP ? x.bigImm(1) : unsigned(x.bigImm(1), x.type(0).bits);
    return b.fconstant(dst, FloatConstant.round(format, value < 0n, value < 0n ? -value : value, 0));
  }
  const fold = FOLDS.get(opcode);
  if (!fold || (opcode === G.SEXT_INREG && x.opcode !== G.CONSTANT)) return undefined;
  return foldLanes(b, dst, x, x, (value, _, bits) => fold(value, BigInt(immediate), bits));
}

export function foldBinary(b: Builder, opcode: Opcode, dst: Dst, left: Reg, right: Reg): Reg | undefined {
  const x = candidate(b, left);
  const y = x && candidate(b, right);
  if (!y) return undefined;
  const fold = FOLDS.get(opcode);
  if (!fold) return x.opcode === G.FCONSTANT && y.opcode === G.FCONSTANT ? foldFloats(b, opcode, dst, x, y) : undefined;
  if (opcode.roles[1] !== 'amount') return foldLanes(b, dst, x, y, fold);
  return foldLanes(b, dst, x, y, (value, by, bits) => fold(value, unsigned(by, y.type(0).elementBits), bits));
}

/** NaNs are left to the processor, whose payloads are its own. */
function foldFloats(b: Builder, opcode: Opcode, dst: Dst, x: Instr, y: Instr): Reg | undefined {
  const [left, right] = [x.object(1, 'float'), y.object(1, 'float')];
  // The function's mode may read a denormal as zero.
  if (left.isDenormal || right.isDenormal) return undefined;
  const value = FLOAT_FOLDS.get(opcode)?.(left.value, right.value) ?? NaN;
  if (left.format.bits > 64 || right.isNaN || Number.isNaN(value)) return undefined;
  return b.fconstant(dst, FloatConstant.of(left.format, value));
}

export function foldComparison(b: Builder, predicate: Predicate, dst: Dst, left: Reg, right: Reg): Reg | undefined {
  const x = candidate(b, left);
  const y = x && candidate(b, right);
  if (!y || predicate.domain === 'float') return undefined;
  const read = (value: bigint, bits: number): bigint => (predicate.domain === 'signed' ? value : unsigned(value, bits));
  return foldLanes(b, dst, x, y, (p, q, bits) => BigInt(predicate.holds(read(p, bits), read(q, bits))));
}
