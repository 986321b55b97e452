// Guards and computed constants as formulas. Their integers have no bounds, so each is a signed bit-vector that is as
// wide as its value can need.
import { type E, bitLength } from '@gisel/core/target';
import { type Bits, apply, choose, compute, equal, flag, isZero, literal, not, resize, slice } from './smt.js';

export interface ExpressionScope {
  /** Signed. */
  fact(form: Extract<E.ExprForm, { kind: 'fact' }>): Bits;
  /** Gives a long formula a short name. */
  define(value: Bits): Bits;
  /** Notes that the encoding holds only if this does, which is then part of what is proved. */
  demand(condition: string): void;
  /** How far an expression may shift left. */
  readonly longestShift: number;
}

const COUNT_WIDTH = 12;

export const number = (value: bigint): Bits => literal(value, bitLength(value < 0n ? ~value : value) + 1);

export function encodeExpression({ form }: E.Expr, scope: ExpressionScope): Bits {
  if (form.kind === 'number') return number(form.value);
  if (form.kind === 'fact') return scope.fact(form);
  const operands = form.operands.map((each) => encodeExpression(each, scope));
  return scope.define(operate(form.operator, operands, scope));
}

function operate(operator: E.Operator, operands: readonly Bits[], scope: ExpressionScope): Bits {
  const [a, b] = operands;
  const widest = Math.max(...operands.map(({ width }) => width));
  const at = (width: number): Bits[] => operands.map((each) => resize(each, width, true));
  const demandNatural = (value: Bits): void => scope.demand(apply('bvsge', value, literal(0, value.width)));
  const count = (value: number): Bits => literal(value, COUNT_WIDTH);
  const places = Array.from({ length: a.width }, (_, i) => i);
  const isSet = (place: number): string => not(isZero(slice(a, place, 1)));
  switch (operator) {
    case 'plus':
      return compute('bvadd', ...at(widest + 1));
    case 'minus':
      return compute('bvsub', ...at(widest + 1));
    case 'times':
      return compute('bvmul', ...at(a.width + b.width));
    case 'and':
    case 'or':
    case 'xor':
      return compute(`bv${operator}`, ...at(widest));
    case 'shl': {
      const [value, amount] = at(Math.max(a.width + scope.longestShift, b.width));
      scope.demand(apply('bvule', amount, literal(scope.longestShift, amount.width)));
      return resize(compute('bvshl', value, amount), a.width + scope.longestShift);
    }
    case 'shr':
      demandNatural(b);
      return resize(compute('bvashr', ...at(widest)), a.width);
    case 'min': {
      const [left, right] = at(widest);
      return choose(apply('bvslt', left, right), left, right);
    }
    case 'eq': {
      const [left, right] = at(widest);
      return flag(equal(left, right), 2);
    }
    case 'lt':
      return flag(apply('bvslt', ...at(widest)), 2);
    case 'bitLength':
      demandNatural(a);
      return places.reduce((lower, place) => choose(isSet(place), count(place + 1), lower), count(0));
    case 'trailingZeros':
      demandNatural(a);
      return places.reduceRight((higher, place) => choose(isSet(place), count(place), higher), count(0));
    case 'popCount':
      demandNatural(a);
      return compute('bvadd', ...places.map((place) => flag(isSet(place), COUNT_WIDTH)), count(0));
  }
}
