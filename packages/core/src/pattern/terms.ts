// Constructors of terms, which targets reach as `P`: `P.add(x, P.shl(y, 2), { type: s32 })`.
import { G } from '../ir/generic-opcodes.js';
import type { Opcode } from '../ir/opcode.js';
import type { Predicate } from '../ir/predicate.js';
import { numberIn } from '../support/maps.js';
import type { Expr } from './expression.js';
import type {
  Computed,
  Constraints,
  CustomTerm,
  FloatLiteral,
  FloatSlot,
  IntConstraints,
  IntLiteral,
  IntSlot,
  Node,
  NodeConstraints,
  ObjectSlot,
  RegSlot,
  Slot,
  Term,
} from './term.js';

/** An integer, an expression or a predicate stands for itself. */
export type TermLike = Term | number | bigint | Expr | Predicate;

const slotIndices = new Map<string, number>();

export function reg(name: string, constraints?: Constraints & Pick<RegSlot, 'byValue'>): RegSlot {
  return { kind: 'reg', name, index: numberIn(slotIndices, name), ...constraints };
}

export function int(name: string, constraints?: IntConstraints): IntSlot {
  return { kind: 'int', name, index: numberIn(slotIndices, name), ...constraints };
}

export function float(name: string, constraints?: Constraints): FloatSlot {
  return { kind: 'float', name, index: numberIn(slotIndices, name), ...constraints };
}

export function object(name: string): ObjectSlot {
  return { kind: 'object', name, index: numberIn(slotIndices, name) };
}

export function intLiteral(value: number | bigint, constraints?: Constraints): IntLiteral {
  return { kind: 'int-literal', value: BigInt(value), ...constraints };
}

export function floatLiteral(value: number, constraints?: Constraints): FloatLiteral {
  return { kind: 'float-literal', value, ...constraints };
}

export function computed(value: Expr, constraints?: Constraints): Computed {
  return { kind: 'computed', value, ...constraints };
}

export function custom(
  name: string,
  outputs: readonly Slot[],
  match: CustomTerm['match'],
  options?: Constraints & { readonly size?: number },
): CustomTerm {
  return { kind: 'custom', name, outputs, match, size: 3 * outputs.length, ...options };
}

/** The same term, with further constraints. */
export function where<T extends Term>(
  term: T,
  constraints: T extends Node ? NodeConstraints : T extends IntSlot ? IntConstraints : Constraints,
): T {
  return { ...term, ...constraints };
}

export function term(value: TermLike): Term {
  if (typeof value !== 'object') return intLiteral(value);
  if (value.kind === 'expression') return computed(value);
  return value.kind === 'predicate' ? { kind: 'object-literal', value } : value;
}

/** Any instruction. */
export function op(opcode: Opcode, operands: readonly TermLike[] = [], constraints?: NodeConstraints): Node {
  return { kind: 'node', opcode, operands: operands.map(term), ...constraints };
}

/** `opcode` says whether it has side effects or is convergent. */
export function intrinsic(
  name: string,
  operands: readonly TermLike[],
  constraints?: NodeConstraints & { readonly opcode?: Opcode },
): Node {
  return { ...op(G.INTRINSIC, operands, constraints), intrinsic: name };
}

type Unary = (a: TermLike, constraints?: NodeConstraints) => Node;
type Binary = (a: TermLike, b: TermLike, constraints?: NodeConstraints) => Node;
type Ternary = (a: TermLike, b: TermLike, c: TermLike, constraints?: NodeConstraints) => Node;

function unary(opcode: Opcode): Unary {
  return (a, constraints) => op(opcode, [a], constraints);
}

function binary(opcode: Opcode): Binary {
  return (a, b, constraints) => op(opcode, [a, b], constraints);
}

function ternary(opcode: Opcode): Ternary {
  return (a, b, c, constraints) => op(opcode, [a, b, c], constraints);
}

export const undef = (constraints?: NodeConstraints): Node => op(G.IMPLICIT_DEF, [], constraints);
export const select: Ternary = ternary(G.SELECT);
/** The predicate comes first. */
export const icmp: Ternary = ternary(G.ICMP);
export const fcmp: Ternary = ternary(G.FCMP);

export const add: Binary = binary(G.ADD);
export const sub: Binary = binary(G.SUB);
export const mul: Binary = binary(G.MUL);
export const and: Binary = binary(G.AND);
export const or: Binary = binary(G.OR);
export const xor: Binary = binary(G.XOR);
export const shl: Binary = binary(G.SHL);
export const lshr: Binary = binary(G.LSHR);
export const ashr: Binary = binary(G.ASHR);
export const not: Unary = (a, constraints) => xor(a, -1, constraints);
export const neg: Unary = (a, constraints) => sub(0, a, constraints);

export const anyext: Unary = unary(G.ANYEXT);
export const sext: Unary = unary(G.SEXT);
export const zext: Unary = unary(G.ZEXT);
export const trunc: Unary = unary(G.TRUNC);
export const bitcast: Unary = unary(G.BITCAST);
export const sextInReg: Binary = binary(G.SEXT_INREG);

export const fadd: Binary = binary(G.FADD);
export const fsub: Binary = binary(G.FSUB);
export const fmul: Binary = binary(G.FMUL);
export const fdiv: Binary = binary(G.FDIV);
export const fma: Ternary = ternary(G.FMA);
export const fneg: Unary = unary(G.FNEG);
export const fabs: Unary = unary(G.FABS);

export const ptrAdd: Binary = binary(G.PTR_ADD);
export const load: Unary = unary(G.LOAD);
/** The value, then the address. */
export const store: Binary = binary(G.STORE);
