/** Reads types. A typed pointer of older LLVM (`i32*`) becomes `ptr`. */
import type { Position } from '@gisel/core';
import { showName } from '../model/spelling.js';
import type { IRType } from '../model/types.js';
import type { ReaderContext } from './context.js';
import type { Lexer } from './lexer.js';
import { MAX_ADDRESS_SPACE, MAX_INTEGER_BITS, MAX_NESTING, MAX_VECTOR_BITS, MAX_VECTOR_LENGTH } from './limits.js';
import { Token } from './tokens.js';

export function readType(context: ReaderContext): IRType {
  const { lexer, types } = context;
  let type = readPrimaryType(context);
  for (;;) {
    if (lexer.word === 'addrspace') {
      const isOpaque = type === types.ptr;
      type = types.pointer(readAddressSpace(lexer));
      if (!isOpaque) lexer.expect(Token.Star);
    } else if (lexer.token === Token.Star) {
      lexer.next();
      type = types.ptr;
    } else if (lexer.token === Token.OpenParen) {
      type = readFunctionType(context, type);
    } else {
      return type;
    }
  }
}

/** A type that values can have. */
export function readValueType(context: ReaderContext): IRType {
  const { start } = context.lexer;
  const type = readType(context);
  if (type.kind === 'void' || type.kind === 'function' || type.name === 'label') {
    throw context.lexer.error(`a value cannot have the type ${type.name}`, start);
  }
  return type;
}

/** An optional `addrspace(N)`. */
export function readAddressSpace(lexer: Lexer): number {
  if (!lexer.acceptWord('addrspace')) return 0;
  lexer.expect(Token.OpenParen);
  const space = lexer.takeCount('an address space', MAX_ADDRESS_SPACE);
  lexer.expect(Token.CloseParen);
  return space;
}

function readPrimaryType(context: ReaderContext): IRType {
  const { lexer, types } = context;
  const { start, token } = lexer;
  if (token === Token.Word) {
    const type = types.find(lexer.word);
    if (type === undefined) return readNewKeywordType(context);
    lexer.next();
    return type;
  }
  if (token === Token.Local) {
    const { namedTypes } = context;
    const name = lexer.takeName(token, 'a type');
    return namedTypes.entities.get(name) ?? namedTypes.promise(name, start, types.namedStruct(showName('%', name)));
  }
  lexer.enter();
  let type: IRType;
  if (token === Token.OpenBrace) {
    type = types.struct(readMembers(context), false);
  } else if (lexer.accept(Token.OpenBracket)) {
    type = readSequenceType(context, 'array');
    lexer.expect(Token.CloseBracket);
  } else if (lexer.accept(Token.Less)) {
    type = lexer.is(Token.OpenBrace) ? types.struct(readMembers(context), true) : readSequenceType(context, 'vector');
    lexer.expect(Token.Greater);
  } else {
    throw lexer.expected('a type');
  }
  lexer.leave();
  return type;
}

function readNewKeywordType({ lexer, types }: ReaderContext): IRType {
  const { start } = lexer;
  if (lexer.acceptWord('target')) {
    lexer.skipParenthesized();
    return types.other(lexer.since(start));
  }
  if (!/^i\d+$/.test(lexer.word)) throw lexer.expected('a type');
  const bits = Number(lexer.takeWord().slice(1));
  if (bits < 1 || bits > MAX_INTEGER_BITS) throw lexer.error(`an integer has 1 to ${MAX_INTEGER_BITS} bits`, start);
  return types.integer(bits);
}

function readSequenceType(context: ReaderContext, kind: 'array' | 'vector'): IRType {
  const { lexer } = context;
  const { start } = lexer;
  if (lexer.word === 'vscale') throw lexer.error('scalable vectors are not supported');
  const count = lexer.takeCount(`the ${kind}'s length`, kind === 'vector' ? MAX_VECTOR_LENGTH : undefined);
  lexer.expectWord('x');
  const element = readValueType(context);
  const isScalar = element.kind === 'integer' || element.kind === 'float' || element.kind === 'pointer';
  if (kind === 'vector' && (count === 0 || !isScalar)) {
    throw lexer.error('a vector holds one or more integers, floats or pointers', start);
  }
  if (kind === 'vector' && count * element.bits > MAX_VECTOR_BITS) {
    throw lexer.error(`this vector is larger than the limit of ${MAX_VECTOR_BITS} bits`, start);
  }
  return context.types.sequence(kind, count, element);
}

function readMembers(context: ReaderContext): IRType[] {
  const members: IRType[] = [];
  context.lexer.expect(Token.OpenBrace);
  while (context.lexer.hasItem(Token.CloseBrace, members.length === 0)) members.push(readValueType(context));
  return members;
}

function readFunctionType(context: ReaderContext, result: IRType): IRType {
  const { lexer } = context;
  if (result.kind === 'function') throw lexer.error('a function cannot return a function');
  lexer.enter();
  lexer.expect(Token.OpenParen);
  const parameters: IRType[] = [];
  let variadic = false;
  while (!variadic && lexer.hasItem(Token.CloseParen, parameters.length === 0)) {
    variadic = lexer.accept(Token.Ellipsis);
    if (variadic) lexer.expect(Token.CloseParen);
    else parameters.push(readValueType(context));
  }
  lexer.leave();
  return context.types.function(result, parameters, variadic);
}

/** `%name = type ...`. Returns the type. */
export function readTypeDefinition(context: ReaderContext): IRType {
  const { lexer, types, namedTypes } = context;
  const { start } = lexer;
  const name = lexer.takeName(Token.Local, 'a type name');
  lexer.expect(Token.Equals);
  lexer.expectWord('type');
  const body = lexer.acceptWord('opaque') ? undefined : readValueType(context);
  if (body !== undefined && (body.kind !== 'struct' || body.name.startsWith('%'))) {
    if (namedTypes.define(name, start, body) === body) return body;
    throw lexer.error('only a struct type may be used before its definition', start);
  }
  const type = namedTypes.define(name, start, types.namedStruct(showName('%', name)));
  if (body !== undefined) {
    type.opaque = false;
    type.members = body.members;
    type.packed = body.packed;
  }
  return type;
}

/** Names let types nest without limit, or contain themselves. After this check it is safe to recurse over any type. */
export function checkTypeNesting(lexer: Lexer, definitions: ReadonlyMap<IRType, Position>): void {
  const heights = new Map<IRType, number>();
  const heightOf = (type: IRType, depth: number): number => {
    if (!type.isAggregate) return 0;
    let height = heights.get(type);
    if (height === undefined) {
      if (depth > MAX_NESTING) return Infinity;
      heights.set(type, Infinity);
      const parts = type.kind === 'array' ? [type.element] : type.members;
      height = 1 + parts.reduce((tallest, part) => Math.max(tallest, heightOf(part, depth + 1)), 0);
      heights.set(type, height);
    }
    return height;
  };
  for (const [type, position] of definitions) {
    if (heightOf(type, 0) <= MAX_NESTING) continue;
    throw lexer.error(
      `${type.name} contains itself, or nests deeper than the limit of ${MAX_NESTING} levels`,
      position,
    );
  }
}
