/** Reads calls, and checks their arguments against the signature that they state. */
import type { Position } from '@gisel/core';
import type { Attributes } from '../model/attributes.js';
import type { IRType } from '../model/types.js';
import type { Instruction, Value } from '../model/values.js';
import { readAttributes, readConvention } from './attributes.js';
import type { OperandReader } from './operands.js';
import { FAST_MATH, readFlags } from './operations.js';
import { Token } from './tokens.js';
import { readAddressSpace, readType, readValueType } from './types.js';

const NO_BUNDLES: readonly string[] = [];

export function readCall(reader: OperandReader, call: Instruction): void {
  const tail = call.opcode === 'call' ? '' : call.opcode;
  if (tail !== '') reader.lexer.expectWord('call');
  call.opcode = 'call';
  readCallSite(reader, call, tail);
}

/** What follows `call` or `invoke`, up to the bundles. */
export function readCallSite(reader: OperandReader, call: Instruction, tail = ''): void {
  const { lexer, context } = reader;
  call.flags = readFlags(lexer, FAST_MATH);
  const convention = readConvention(context);
  const resultAttributes = readAttributes(context);
  const calleeType = context.types.pointer(readAddressSpace(lexer));
  const stated = readType(context);
  const signature = stated.kind === 'function' ? stated : undefined;
  call.type = signature?.element ?? stated;
  const callee = readCallee(reader, calleeType);

  const operands: Value[] = [];
  const argumentAttributes: Attributes[] = [];
  const listStart = lexer.start;
  lexer.expect(Token.OpenParen);
  while (lexer.hasItem(Token.CloseParen, operands.length === 0)) {
    if (lexer.is(Token.Ellipsis)) throw lexer.error('forwarding variable arguments with musttail is not supported');
    const type = readValueType(context);
    argumentAttributes.push(readAttributes(context));
    operands.push(reader.value(type));
  }
  if (signature !== undefined) checkArguments(reader, signature, operands, listStart);
  call.call = {
    convention,
    tail,
    attributes: readAttributes(context, true),
    resultAttributes,
    argumentAttributes,
    fixedCount: (signature?.members ?? operands).length,
    variadic: signature?.variadic ?? false,
    bundles: lexer.accept(Token.OpenBracket) ? readBundles(reader) : NO_BUNDLES,
  };
  operands.push(callee);
  call.operands = operands;
}

function readCallee(reader: OperandReader, type: IRType): Value {
  const { lexer, context } = reader;
  if (!lexer.acceptWord('asm')) return reader.callee(type);
  const sideEffects = lexer.acceptWord('sideeffect');
  // Every template finds the stack aligned for a call.
  lexer.acceptWord('alignstack');
  const isIntelDialect = lexer.acceptWord('inteldialect');
  lexer.acceptWord('unwind');
  const template = lexer.takeString();
  lexer.expect(Token.Comma);
  return context.constants.create('asm', type, {
    template,
    constraints: lexer.takeString(),
    sideEffects,
    isIntelDialect,
  });
}

function checkArguments(reader: OperandReader, signature: IRType, given: readonly Value[], position: Position): void {
  const { members, variadic } = signature;
  const countFits = variadic ? given.length >= members.length : given.length === members.length;
  if (countFits && members.every((type, index) => type === given[index].type)) return;
  const list = given.map((value) => value.type.name).join(', ');
  throw reader.lexer.error(`the arguments (${list}) do not fit the signature ${signature.name}`, position);
}

function readBundles(reader: OperandReader): string[] {
  const { lexer } = reader;
  const tags: string[] = [];
  while (lexer.hasItem(Token.CloseBracket, tags.length === 0)) {
    tags.push(lexer.takeString());
    lexer.expect(Token.OpenParen);
    for (let first = true; lexer.hasItem(Token.CloseParen, first); first = false) reader.typedValue();
  }
  return tags;
}
