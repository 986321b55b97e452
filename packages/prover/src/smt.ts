// Formulas as SMT-LIB text.

/** A bit-vector and its width. */
export interface Bits {
  readonly text: string;
  readonly width: number;
}

/** The rewrite uses what has no encoding. */
export class Unencodable extends Error {}

export const apply = (operator: string, ...operands: (Bits | string)[]): string =>
  `(${operator} ${operands.map((each) => (typeof each === 'string' ? each : each.text)).join(' ')})`;

export const any = (...conditions: string[]): string => apply('or', 'false', ...conditions);
export const all = (...conditions: string[]): string => apply('and', 'true', ...conditions);
export const not = (condition: string): string => apply('not', condition);
export const equal = (a: Bits, b: Bits): string => apply('=', a, b);

export function literal(value: bigint | number, width: number): Bits {
  return { text: `(_ bv${BigInt.asUintN(width, BigInt(value)).toString()} ${width})`, width };
}

/** An operation whose result is as wide as its sources. */
export const compute = (operator: string, ...operands: Bits[]): Bits => ({
  text: apply(operator, ...operands),
  width: operands[0].width,
});

export const choose = (condition: string, a: Bits, b: Bits): Bits => ({
  text: apply('ite', condition, a, b),
  width: a.width,
});

export const slice = (value: Bits, offset: number, width: number): Bits => ({
  text: apply(`(_ extract ${offset + width - 1} ${offset})`, value),
  width,
});

export const join = (high: Bits, low: Bits): Bits => ({
  text: apply('concat', high, low),
  width: high.width + low.width,
});

/** Extends or truncates. */
export function resize(value: Bits, width: number, signed = false): Bits {
  if (width <= value.width) return slice(value, 0, width);
  return { text: apply(`(_ ${signed ? 'sign' : 'zero'}_extend ${width - value.width})`, value), width };
}

export const isZero = (value: Bits): string => equal(value, literal(0, value.width));
export const flag = (condition: string, width: number): Bits => choose(condition, literal(1, width), literal(0, width));
