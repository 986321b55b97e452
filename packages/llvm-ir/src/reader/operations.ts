/**
 * The operations that compute a value from their operands alone, and so may be instructions or constant expressions.
 * A row gives the shape of the syntax, the flags allowed and the typing rule.
 */
import { InstrFlag } from '@gisel/core';
import { uniformInteger } from '../model/constants.js';
import type { IRType, TypeKind, TypeTable } from '../model/types.js';
import type { Instruction } from '../model/values.js';
import type { ReaderContext } from './context.js';
import type { Lexer } from './lexer.js';
import { Token } from './tokens.js';

const FAST_MATH_FLAGS = {
  nnan: InstrFlag.NoNaNs,
  ninf: InstrFlag.NoInfs,
  nsz: InstrFlag.NoSignedZeros,
  arcp: InstrFlag.AllowReciprocal,
  contract: InstrFlag.Contract,
  afn: InstrFlag.ApproximateFunctions,
  reassoc: InstrFlag.Reassociate,
};
export const FAST_MATH = Object.values(FAST_MATH_FLAGS).reduce<number>((all, flag) => all | flag, 0);
const NO_WRAP = InstrFlag.NoUnsignedWrap | InstrFlag.NoSignedWrap;
const IN_BOUNDS = InstrFlag.InBounds | InstrFlag.NoUnsignedSignedWrap;
const FLAGS = new Map<string, number>(
  Object.entries({
    ...FAST_MATH_FLAGS,
    fast: FAST_MATH,
    nuw: InstrFlag.NoUnsignedWrap,
    nsw: InstrFlag.NoSignedWrap,
    nusw: InstrFlag.NoUnsignedSignedWrap,
    inbounds: IN_BOUNDS,
    exact: InstrFlag.Exact,
    disjoint: InstrFlag.Disjoint,
    nneg: InstrFlag.NonNegative,
    samesign: InstrFlag.SameSign,
  }),
);

export interface Operation {
  /** `pair` names one type for two operands; `list` gives each operand its type; `cast` ends in `to TYPE`. */
  readonly syntax: 'pair' | 'list' | 'cast' | 'address';
  /** -1 for any number. */
  readonly arity: number;
  readonly flags: number;
  readonly predicates?: readonly string[];
  /** What the operands must be, in words. */
  readonly needs: string;
  /** The type of the result, or a falsy value if the operands do not fit. */
  readonly rule: (operation: Instruction, types: TypeTable) => IRType | false;
}

const holds = (type: IRType, kind: TypeKind): boolean => type.scalar.kind === kind;
const lanes = (type: IRType): number => (type.kind === 'vector' ? type.count : 0);
const width = (type: IRType): number => type.scalar.bits * (lanes(type) || 1);

const arithmetic = (kind: 'integer' | 'float', flags = 0): Operation => ({
  syntax: 'pair',
  arity: 2,
  flags,
  needs: `two ${kind}s, or vectors of them, of one type`,
  rule: ({ operands }) => holds(operands[0].type, kind) && operands[0].type === operands[1].type && operands[0].type,
});

const comparison = (kinds: readonly TypeKind[], flags: number, predicates: string): Operation => ({
  syntax: 'pair',
  arity: 2,
  flags,
  predicates: predicates.split(' '),
  needs: `two ${kinds.join('s or ')}s, or vectors of them, of one type`,
  rule: ({ operands }, types) =>
    kinds.includes(operands[0].type.scalar.kind) &&
    operands[0].type === operands[1].type &&
    types.shapedLike(operands[0].type, types.bool),
});

const cast = (from: TypeKind, to: TypeKind, flags = 0, size?: 'narrower' | 'wider'): Operation => ({
  syntax: 'cast',
  arity: 1,
  flags,
  needs: `${from}s and gives ${size === undefined ? '' : `${size} `}${to}s`,
  rule: ({ operands, type }) => {
    const source = operands[0].type;
    const growth = type.scalar.bits - source.scalar.bits;
    const sizeFits = size === undefined || (size === 'wider' ? growth > 0 : growth < 0);
    return holds(source, from) && holds(type, to) && lanes(source) === lanes(type) && sizeFits && type;
  },
});

const listed = (arity: number, needs: string, rule: Operation['rule'], flags = 0): Operation => ({
  syntax: 'list',
  arity,
  flags,
  needs,
  rule,
});

function typeBitcast({ operands, type }: Instruction): IRType | false {
  const source = operands[0].type;
  if (holds(source, 'pointer')) {
    return source.scalar === type.scalar && (lanes(source) || 1) === (lanes(type) || 1) && type;
  }
  return width(source) > 0 && width(source) === width(type) && type;
}

function typeSelect({ operands: [condition, a, b] }: Instruction, types: TypeTable): IRType | false {
  const fits = condition.type === types.bool || condition.type === types.shapedLike(a.type, types.bool);
  return fits && a.type === b.type && a.type;
}

function typeShuffle({ operands: [a, b, mask] }: Instruction, types: TypeTable): IRType | false {
  if (a.type.kind !== 'vector' || a.type !== b.type || mask.type.kind !== 'vector') return false;
  if (mask.type.element.name !== 'i32' || mask.kind === 'local' || mask.kind === 'expression') return false;
  const picks = mask.kind === 'elements' ? mask.value : [];
  const inRange = picks.every((pick) =>
    pick.kind === 'integer' ? pick.value < 2 * a.type.count : pick.kind === 'undef' || pick.kind === 'poison',
  );
  return inRange && types.shapedLike(mask.type, a.type.element);
}

function typeAddress({ operands, elementType }: Instruction, types: TypeTable): IRType | false {
  let result = operands[0].type;
  let stepped = elementType;
  if (!holds(result, 'pointer')) return false;
  for (let i = 1; i < operands.length; i++) {
    const index = operands[i];
    if (!holds(index.type, 'integer')) return false;
    if (index.type.kind === 'vector') {
      if (result.kind === 'vector' && result.count !== index.type.count) return false;
      result = types.shapedLike(index.type, result.scalar);
    }
    if (i === 1) continue;
    if (stepped.kind === 'struct') {
      const field = uniformInteger(index);
      if (field === undefined || field >= stepped.members.length) return false;
      stepped = stepped.members[Number(field)];
    } else if (stepped.kind === 'array' || stepped.kind === 'vector') {
      stepped = stepped.element;
    } else {
      return false;
    }
  }
  return result;
}

const OPERATIONS = new Map<string, Operation>(
  Object.entries({
    add: arithmetic('integer', NO_WRAP),
    sub: arithmetic('integer', NO_WRAP),
    mul: arithmetic('integer', NO_WRAP),
    shl: arithmetic('integer', NO_WRAP),
    udiv: arithmetic('integer', InstrFlag.Exact),
    sdiv: arithmetic('integer', InstrFlag.Exact),
    lshr: arithmetic('integer', InstrFlag.Exact),
    ashr: arithmetic('integer', InstrFlag.Exact),
    urem: arithmetic('integer'),
    srem: arithmetic('integer'),
    and: arithmetic('integer'),
    or: arithmetic('integer', InstrFlag.Disjoint),
    xor: arithmetic('integer'),
    fadd: arithmetic('float', FAST_MATH),
    fsub: arithmetic('float', FAST_MATH),
    fmul: arithmetic('float', FAST_MATH),
    fdiv: arithmetic('float', FAST_MATH),
    frem: arithmetic('float', FAST_MATH),
    fneg: listed(
      1,
      'a float or a vector of floats',
      ({ operands: [a] }) => holds(a.type, 'float') && a.type,
      FAST_MATH,
    ),
    icmp: comparison(['integer', 'pointer'], InstrFlag.SameSign, 'eq ne ugt uge ult ule sgt sge slt sle'),
    fcmp: comparison(['float'], FAST_MATH, 'false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true'),
    trunc: cast('integer', 'integer', NO_WRAP, 'narrower'),
    zext: cast('integer', 'integer', InstrFlag.NonNegative, 'wider'),
    sext: cast('integer', 'integer', 0, 'wider'),
    fptrunc: cast('float', 'float', FAST_MATH, 'narrower'),
    fpext: cast('float', 'float', FAST_MATH, 'wider'),
    fptoui: cast('float', 'integer'),
    fptosi: cast('float', 'integer'),
    uitofp: cast('integer', 'float', InstrFlag.NonNegative),
    sitofp: cast('integer', 'float'),
    ptrtoint: cast('pointer', 'integer'),
    ptrtoaddr: cast('pointer', 'integer'),
    inttoptr: cast('integer', 'pointer'),
    addrspacecast: cast('pointer', 'pointer'),
    bitcast: {
      syntax: 'cast',
      arity: 1,
      flags: 0,
      needs: 'two types of one size, or pointers in one address space',
      rule: typeBitcast,
    },
    getelementptr: {
      syntax: 'address',
      arity: -1,
      flags: IN_BOUNDS | InstrFlag.NoUnsignedWrap,
      needs: 'a pointer and integer indices that lead into its type, constant for the fields of a struct',
      rule: typeAddress,
    },
    freeze: listed(1, 'a value', ({ operands }) => operands[0].type),
    select: listed(3, 'an i1 condition, or one for each lane, and two values of one type', typeSelect, FAST_MATH),
    extractelement: listed(
      2,
      'a vector and an integer',
      ({ operands: [vector, index] }) =>
        vector.type.kind === 'vector' && index.type.kind === 'integer' && vector.type.element,
    ),
    insertelement: listed(
      3,
      'a vector, an element for it and an integer',
      ({ operands: [vector, element, index] }) =>
        vector.type.kind === 'vector' &&
        element.type === vector.type.element &&
        index.type.kind === 'integer' &&
        vector.type,
    ),
    shufflevector: listed(3, 'two vectors of one type and a constant vector of i32 lane numbers', typeShuffle),
  } satisfies Record<string, Operation>),
);

export function operationNamed(opcode: string): Operation | undefined {
  return OPERATIONS.get(opcode);
}

/** Reads any of the flags in `allowed`. */
export function readFlags(lexer: Lexer, allowed: number): number {
  let flags = 0;
  while (allowed !== 0 && lexer.token === Token.Word) {
    const flag = (FLAGS.get(lexer.word) ?? 0) & allowed;
    if (flag === 0) break;
    flags |= flag;
    lexer.next();
  }
  return flags;
}

/** The flags and the predicate after the opcode. */
export function readModifiers(lexer: Lexer, instruction: Instruction, { flags, predicates }: Operation): void {
  instruction.flags = readFlags(lexer, flags);
  if (predicates !== undefined) instruction.operator = lexer.takeWordFrom(predicates, 'a predicate');
}

/** Checks the operands and sets the type of the result. A cast comes with its type already set. */
export function typeOperation({ lexer, types }: ReaderContext, instruction: Instruction, operation: Operation): void {
  const { operands } = instruction;
  const type = (operation.arity < 0 || operation.arity === operands.length) && operation.rule(instruction, types);
  if (type === false) {
    const given = operands.map((operand) => operand.type.name).join(', ');
    const wanted = operation.syntax === 'cast' ? ` to ${instruction.type.name}` : '';
    throw lexer.error(
      `${instruction.opcode} takes ${operation.needs}; this is ${given}${wanted}`,
      instruction.position,
    );
  }
  instruction.type = type;
}
