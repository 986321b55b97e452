// Arithmetic on what a pattern bound, for the guards and the computed constants of rules. An expression is data, so a
// prover reads the very one that the combiner evaluates. Its values are integers without bounds, and a comparison
// gives 1 or 0. Targets reach the functions here as `E`.
import type { IntSlot, Slot } from './term.js';

/** Something that is true of what a slot matched. Of a vector, it is true of each lane. */
export type Fact =
  /** The width of its type. */
  | 'bits'
  /** A constant, sign-extended or zero-extended. An immediate is the same either way. */
  | 'signed'
  | 'unsigned'
  /** Some of the bits that are 0, or 1, as a mask: value tracking need not find them all. */
  | 'knownZeros'
  | 'knownOnes'
  /** At least 1, and at most the number of highest bits that are equal. */
  | 'signBits'
  /** 1 only if exactly one bit is set. */
  | 'knownPowerOfTwo';

export type Operator =
  | 'plus'
  | 'minus'
  | 'times'
  | 'and'
  | 'or'
  | 'xor'
  | 'shl'
  /** Rounds down. */
  | 'shr'
  | 'min'
  | 'eq'
  | 'lt'
  /** These take one value, which must not be negative. For 0, each gives 0. */
  | 'bitLength'
  | 'trailingZeros'
  | 'popCount';

export type ExprForm =
  | { readonly kind: 'number'; readonly value: bigint }
  | { readonly kind: 'fact'; readonly fact: Fact; readonly slot: Slot }
  | { readonly kind: 'operation'; readonly operator: Operator; readonly operands: readonly Expr[] };

export type ExprLike = Expr | number | bigint;

export class Expr {
  readonly kind = 'expression';

  constructor(readonly form: ExprForm) {}

  plus(other: ExprLike): Expr {
    return operation('plus', this, other);
  }

  minus(other: ExprLike): Expr {
    return operation('minus', this, other);
  }

  times(other: ExprLike): Expr {
    return operation('times', this, other);
  }

  /** Bit by bit, and so also of comparisons. */
  and(other: ExprLike): Expr {
    return operation('and', this, other);
  }

  or(other: ExprLike): Expr {
    return operation('or', this, other);
  }

  xor(other: ExprLike): Expr {
    return operation('xor', this, other);
  }

  /** An earlier guard must bound the amount. */
  shl(amount: ExprLike): Expr {
    return operation('shl', this, amount);
  }

  shr(amount: ExprLike): Expr {
    return operation('shr', this, amount);
  }

  min(other: ExprLike): Expr {
    return operation('min', this, other);
  }

  eq(other: ExprLike): Expr {
    return operation('eq', this, other);
  }

  ne(other: ExprLike): Expr {
    return this.eq(other).eq(0);
  }

  lt(other: ExprLike): Expr {
    return operation('lt', this, other);
  }

  gt(other: ExprLike): Expr {
    return operation('lt', other, this);
  }

  le(other: ExprLike): Expr {
    return this.gt(other).eq(0);
  }

  ge(other: ExprLike): Expr {
    return this.lt(other).eq(0);
  }
}

export function number(value: ExprLike): Expr {
  return typeof value === 'object' ? value : new Expr({ kind: 'number', value: BigInt(value) });
}

function operation(operator: Operator, ...operands: ExprLike[]): Expr {
  return new Expr({ kind: 'operation', operator, operands: operands.map(number) });
}

const fact = (name: Fact, slot: Slot): Expr => new Expr({ kind: 'fact', fact: name, slot });

export const bits = (slot: Slot): Expr => fact('bits', slot);
export const signed = (slot: IntSlot): Expr => fact('signed', slot);
export const unsigned = (slot: IntSlot): Expr => fact('unsigned', slot);
export const knownZeros = (slot: Slot): Expr => fact('knownZeros', slot);
export const knownOnes = (slot: Slot): Expr => fact('knownOnes', slot);
export const signBits = (slot: Slot): Expr => fact('signBits', slot);
export const knownPowerOfTwo = (slot: Slot): Expr => fact('knownPowerOfTwo', slot);

export const bitLength = (value: Expr): Expr => operation('bitLength', value);
export const trailingZeros = (value: Expr): Expr => operation('trailingZeros', value);
export const popCount = (value: Expr): Expr => operation('popCount', value);

/** The lowest `count` bits. */
export const mask = (count: ExprLike): Expr => number(1).shl(count).minus(1);

/** It is some `mask`. */
export const isMask = (value: Expr): Expr => value.and(value.plus(1)).eq(0);

/** The greatest value that a slot can have, unsigned. */
export const knownMax = (slot: Slot): Expr => knownZeros(slot).xor(mask(bits(slot)));

/** How many low bits hold all of a slot's value. */
export const activeBits = (slot: Slot): Expr => bitLength(knownMax(slot));
