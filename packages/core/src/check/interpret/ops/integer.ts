// Integer arithmetic, bits, and conversions between integers.
import { G, InstrFlag, type Opcode } from '../../../index.js';
import { allOnes, bitLength, popCount, trailingZeros } from '../../../target.js';
import { type IntegerFunction, boolean, signed, truth, unsigned } from '../kit.js';
import type { Operation, OperationRow, Step } from '../step.js';
import { type Lane, POISON } from '../value.js';

/** How an operation reads its numbers. */
interface Sign {
  readonly letter: 'S' | 'U';
  readonly operation: (compute: IntegerFunction) => Operation;
  readonly read: (bits: number, value: bigint) => bigint;
}

const SIGNED: Sign = { letter: 'S', operation: signed, read: (bits, value) => BigInt.asIntN(bits, value) };
const UNSIGNED: Sign = { letter: 'U', operation: unsigned, read: (bits, value) => BigInt.asUintN(bits, value) };

const fits = ({ read }: Sign, bits: number, value: bigint): boolean => read(bits, value) === value;
const unless = (isBroken: boolean, value: bigint): Lane => (isBroken ? POISON : value);
const resultBits = (step: Step): number => step.results[0].elementBits;

function saturate(sign: Sign, bits: number, value: bigint): bigint {
  if (fits(sign, bits, value)) return value;
  if (sign === UNSIGNED) return value < 0n ? 0n : -1n;
  return value < 0n ? 1n << BigInt(bits - 1) : allOnes(bits - 1);
}

/** `exact` gives the result without bounds, from sources that it reads as it is told. */
function wrapping(exact: (read: (value: bigint) => bigint, a: bigint, b: bigint) => bigint): IntegerFunction {
  return ([a, b], bits, step) => {
    const under = (sign: Sign): bigint => exact((value) => sign.read(bits, value), a, b);
    const wraps = (flag: InstrFlag, sign: Sign): boolean =>
      step.has(flag) && !fits(sign, resultBits(step), under(sign));
    return unless(wraps(InstrFlag.NoUnsignedWrap, UNSIGNED) || wraps(InstrFlag.NoSignedWrap, SIGNED), under(UNSIGNED));
  };
}

/** Poison in a divisor might be 0, and in the dividend of a division by -1 might overflow. */
function division(sign: Sign, compute: IntegerFunction): Operation {
  const operation = sign.operation(compute);
  return (sources, step) => {
    const bits = resultBits(step);
    sources[1].forEach((divisor, lane) => {
      if (divisor === POISON || divisor === 0n) throw step.undefinedBehavior('a division by zero or by poison');
      const dividend = sources[0][lane];
      const mayBeLeast = dividend === POISON || dividend === 1n << BigInt(bits - 1);
      if (sign === SIGNED && divisor === allOnes(bits) && mayBeLeast)
        throw step.undefinedBehavior('a division overflows');
    });
    return operation(sources, step);
  };
}

function shift(compute: IntegerFunction): Operation {
  return unsigned((sources, bits, step) => (sources[1] >= bits ? POISON : compute(sources, bits, step)));
}

function shiftRight({ read }: Sign): Operation {
  return shift(([a, by], bits, step) =>
    unless(step.has(InstrFlag.Exact) && BigInt.asUintN(Number(by), a) !== 0n, read(bits, a) >> by),
  );
}

const funnel = (high: bigint, low: bigint, bits: number, by: bigint): bigint => ((high << BigInt(bits)) | low) >> by;
const leftBy = (amount: bigint, bits: number): bigint => BigInt(bits) - (amount % BigInt(bits));

function reversed(value: bigint, bits: number, unit: number): bigint {
  let result = 0n;
  for (let at = 0; at < bits; at += unit) result = (result << BigInt(unit)) | BigInt.asUintN(unit, value >> BigInt(at));
  return result;
}

function floorDivide(a: bigint, b: bigint): bigint {
  return a / b - (a % b !== 0n && a < 0n !== b < 0n ? 1n : 0n);
}

/** The opcodes that come in a signed and an unsigned form, by their names with `?` for the letter. */
function twins(sign: Sign): OperationRow[] {
  const { operation, read } = sign;
  const overflowing = (exact: (a: bigint, b: bigint, carry: bigint) => bigint): Operation =>
    unsigned((sources, bits, step) => {
      const carry = sources.length > 2 && truth(sources[2], step.sources[2]);
      if (carry === POISON) return carry;
      const value = exact(read(bits, sources[0]), read(bits, sources[1]), BigInt(carry));
      return [value, boolean(!fits(sign, bits, value), step.results[1])];
    });
  const sum = overflowing((a, b, carry) => a + b + carry);
  const difference = overflowing((a, b, borrow) => a - b - borrow);
  const fixedProduct = (a: bigint, b: bigint, step: Step): bigint => (a * b) >> BigInt(step.immediate);
  const fixedQuotient = (a: bigint, b: bigint, step: Step): bigint => floorDivide(a << BigInt(step.immediate), b);
  const bounded = (value: bigint, bits: number): Lane => unless(!fits(sign, bits, value), value);
  const rows: Record<string, Operation> = {
    '?MULH': operation(([a, b], bits) => (a * b) >> BigInt(bits)),
    '?DIV': division(sign, ([a, b], _, step) => unless(step.has(InstrFlag.Exact) && a % b !== 0n, a / b)),
    '?REM': division(sign, ([a, b]) => a % b),
    '?DIVREM': division(sign, ([a, b]) => [a / b, a % b]),
    '?MIN': operation(([a, b]) => (a < b ? a : b)),
    '?MAX': operation(([a, b]) => (a > b ? a : b)),
    'ABD?': operation(([a, b]) => (a > b ? a - b : b - a)),
    '?CMP': operation(([a, b]) => (a < b ? -1n : BigInt(a > b))),
    '?ADDO': sum,
    '?ADDE': sum,
    '?SUBO': difference,
    '?SUBE': difference,
    '?MULO': overflowing((a, b) => a * b),
    '?ADDSAT': operation(([a, b], bits) => saturate(sign, bits, a + b)),
    '?SUBSAT': operation(([a, b], bits) => saturate(sign, bits, a - b)),
    '?SHLSAT': shift(([a, by], bits) => saturate(sign, bits, read(bits, a) << by)),
    '?MULFIX': operation(([a, b], bits, step) => bounded(fixedProduct(a, b, step), bits)),
    '?MULFIXSAT': operation(([a, b], bits, step) => saturate(sign, bits, fixedProduct(a, b, step))),
    '?DIVFIX': division(sign, ([a, b], bits, step) => bounded(fixedQuotient(a, b, step), bits)),
    '?DIVFIXSAT': division(sign, ([a, b], bits, step) => saturate(sign, bits, fixedQuotient(a, b, step))),
    '?BFX': unsigned(([a, offset, width], bits) => (offset + width > bits ? POISON : read(Number(width), a >> offset))),
  };
  const opcodes: Readonly<Record<string, Opcode>> = G;
  return Object.entries(rows).map(([name, each]) => [opcodes[name.replace('?', sign.letter)], each]);
}

function compare([a, b]: readonly bigint[], bits: number, step: Step): Lane {
  const predicate = step.mi.object(1, 'predicate');
  const { read } = predicate.domain === 'signed' ? SIGNED : UNSIGNED;
  const signsDiffer = (a ^ b) >> BigInt(bits - 1) !== 0n;
  const holds = predicate.holds(read(bits, a), read(bits, b));
  return unless(step.has(InstrFlag.SameSign) && signsDiffer, boolean(holds, step.results[0]));
}

function offsetPointer([base, offset]: readonly bigint[], bits: number, step: Step): Lane {
  const sum = base + BigInt.asIntN(step.sources[1].elementBits, offset);
  const wraps = (flags: number, value: bigint): boolean =>
    (step.mi.flags & flags) !== 0 && !fits(UNSIGNED, bits, value);
  const isBroken =
    wraps(InstrFlag.NoUnsignedWrap, base + offset) || wraps(InstrFlag.NoUnsignedSignedWrap | InstrFlag.InBounds, sum);
  return unless(isBroken, sum);
}

export function integerOperations(): OperationRow[] {
  const shiftLeft = wrapping((read, a, by) => read(a) << by);
  const resize = unsigned(([a]) => a);
  const asserting = (sign: Sign): Operation =>
    sign.operation(([a], _, step) => unless(!fits(sign, step.immediate, a), a));
  return [
    ...twins(SIGNED),
    ...twins(UNSIGNED),
    [G.ADD, unsigned(wrapping((read, a, b) => read(a) + read(b)))],
    [G.SUB, unsigned(wrapping((read, a, b) => read(a) - read(b)))],
    [G.MUL, unsigned(wrapping((read, a, b) => read(a) * read(b)))],
    [G.ABS, signed(([a]) => (a < 0n ? -a : a))],
    [G.ICMP, unsigned(compare)],

    [G.AND, unsigned(([a, b]) => a & b)],
    [G.OR, unsigned(([a, b], _, step) => unless(step.has(InstrFlag.Disjoint) && (a & b) !== 0n, a | b))],
    [G.XOR, unsigned(([a, b]) => a ^ b)],
    [G.SHL, shift(shiftLeft)],
    [G.LSHR, shiftRight(UNSIGNED)],
    [G.ASHR, shiftRight(SIGNED)],
    [G.ROTL, unsigned(([a, by], bits) => funnel(a, a, bits, leftBy(by, bits)))],
    [G.ROTR, unsigned(([a, by], bits) => funnel(a, a, bits, by % BigInt(bits)))],
    [G.FSHL, unsigned(([a, b, by], bits) => funnel(a, b, bits, leftBy(by, bits)))],
    [G.FSHR, unsigned(([a, b, by], bits) => funnel(a, b, bits, by % BigInt(bits)))],
    [G.CTLZ, unsigned(([a], bits) => BigInt(bits - bitLength(a)))],
    [
      G.CTLZ_ZERO_UNDEF,
      unsigned(([a], bits, step) => (a ? BigInt(bits - bitLength(a)) : step.choose(resultBits(step)))),
    ],
    [G.CTTZ, unsigned(([a], bits) => BigInt(a ? trailingZeros(a) : bits))],
    [G.CTTZ_ZERO_UNDEF, unsigned(([a], _, step) => (a ? BigInt(trailingZeros(a)) : step.choose(resultBits(step))))],
    [G.CTPOP, unsigned(([a]) => BigInt(popCount(a)))],
    [G.BSWAP, unsigned(([a], bits) => reversed(a, bits, 8))],
    [G.BITREVERSE, unsigned(([a], bits) => reversed(a, bits, 1))],

    [G.ANYEXT, unsigned(([a], bits, step) => ((step.choose(resultBits(step)) >> BigInt(bits)) << BigInt(bits)) | a)],
    [G.SEXT, signed(([a]) => a)],
    [G.ZEXT, unsigned(([a], bits, step) => unless(step.has(InstrFlag.NonNegative) && !fits(SIGNED, bits, a), a))],
    [G.TRUNC, unsigned(wrapping((read, a) => read(a)))],
    [G.TRUNC_SSAT_S, signed(([a], _, step) => saturate(SIGNED, resultBits(step), a))],
    [G.TRUNC_SSAT_U, signed(([a], _, step) => saturate(UNSIGNED, resultBits(step), a))],
    [G.TRUNC_USAT_U, unsigned(([a], _, step) => saturate(UNSIGNED, resultBits(step), a))],
    [G.SEXT_INREG, unsigned(([a], _, step) => BigInt.asIntN(step.immediate, a))],
    [G.ASSERT_SEXT, asserting(SIGNED)],
    [G.ASSERT_ZEXT, asserting(UNSIGNED)],
    [G.ASSERT_ALIGN, unsigned(([a], _, step) => unless(a % BigInt(step.immediate) !== 0n, a))],

    [G.PTRTOINT, resize],
    [G.INTTOPTR, resize],
    [G.ADDRSPACE_CAST, resize],
    [G.PTR_ADD, unsigned(offsetPointer)],
    [G.PTRMASK, unsigned(([a, mask], _, step) => a & (mask | ~allOnes(step.sources[1].elementBits)))],
  ];
}
