// Constant folding, as builders do it.
import { bitLength } from '../support/math.js';
import { G } from './generic-opcodes.js';
import type { Opcode } from './opcode.js';

/** Operands are sign-extended from `bits`. There is no result where the operation is undefined. */
type Fold = (a: bigint, b: bigint, bits: number) => bigint | undefined;

const unsigned = (value: bigint, bits: number): bigint => BigInt.asUintN(bits, value);

/** An amount past the width gives poison, so any answer will do: this one shifts everything out. */
const amount = (value: bigint, bits: number): bigint => (value < 0n || value > bits ? BigInt(bits) : value);

const trailingZeros: Fold = (a, _, bits) => BigInt(a === 0n ? bits : bitLength(a & -a) - 1);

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
  [G.CTTZ, trailingZeros],
]);

export const isFoldable = (opcode: Opcode): boolean => FOLDS.has(opcode);

/**
 * `a opcode b` at a width of `bits`, not yet cut to the width of the result. Operands are sign-extended, except that a
 * shift amount is unsigned. Unary operations ignore `b`.
 */
export function foldInteger(opcode: Opcode, a: bigint, b: bigint, bits: number): bigint | undefined {
  return FOLDS.get(opcode)?.(a, b, bits);
}
