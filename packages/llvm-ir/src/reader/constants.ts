/** Reads constants and constant expressions, and checks them against the type that they must have. */
import { isZero } from '../model/constants.js';
import { showName } from '../model/spelling.js';
import type { IRType } from '../model/types.js';
import { type BlockAddress, type Constant, Instruction } from '../model/values.js';
import type { ReaderContext } from './context.js';
import { floatBits } from './floats.js';
import { type Operation, operationNamed, readModifiers, typeOperation } from './operations.js';
import { decodeBytes } from './strings.js';
import { readNumberTable } from './tables.js';
import { Token } from './tokens.js';
import { readValueType } from './types.js';

const LONGEST_SHARING_ARRAY = 4096;

export function readTypedConstant(context: ReaderContext): Constant {
  return readConstant(context, readValueType(context));
}

/** An expression may go without its type here. */
export function readAliasTarget(context: ReaderContext): Constant {
  const { lexer } = context;
  const { start } = lexer;
  const operation = operationNamed(lexer.word);
  const target = operation === undefined ? readTypedConstant(context) : readExpression(context, operation);
  if (target.type.kind !== 'pointer') throw lexer.error('an alias must stand for a pointer', start);
  return target;
}

export function readConstant(context: ReaderContext, type: IRType): Constant {
  const { lexer } = context;
  const { start } = lexer;
  const constant = readUnchecked(context, type);
  if (constant === undefined) throw lexer.error(`this is not a constant of type ${type.name}`, start);
  if (constant.type !== type) {
    const subject = constant.kind === 'global' ? showName('@', constant.value.name) : 'this constant';
    throw lexer.error(`${subject} has type ${constant.type.name}, not ${type.name}`, start);
  }
  return constant;
}

/** Undefined if the constant cannot have `type`. One that spells out its own type is returned with that type. */
function readUnchecked(context: ReaderContext, type: IRType): Constant | undefined {
  const { lexer, constants } = context;
  const { start } = lexer;
  switch (lexer.token) {
    case Token.Integer:
      return type.kind === 'integer' ? constants.integer(type, lexer.takeInteger()) : undefined;
    case Token.Word:
      return readKeywordConstant(context, type);
    case Token.Global:
      if (type.kind !== 'pointer') return undefined;
      return context.useGlobal(lexer.takeName(Token.Global, 'a global'), type, start);
    case Token.Float: {
      const bits = floatBits(lexer.spelling, type);
      lexer.next();
      return bits === undefined ? undefined : constants.float(type, bits);
    }
    case Token.OpenBracket:
      return type.kind === 'array' ? readArray(context, type) : undefined;
    case Token.OpenBrace:
      return type.kind === 'struct' && !type.packed ? readElements(context, type, Token.CloseBrace) : undefined;
    case Token.Less:
      return type.kind === 'vector' ? readElements(context, type, Token.Greater) : readPackedStruct(context, type);
    default:
      throw lexer.expected(lexer.is(Token.Local) ? 'a constant' : 'a value');
  }
}

function readArray(context: ReaderContext, type: IRType): Constant {
  const table = type.length > LONGEST_SHARING_ARRAY ? readNumberTable(context, type) : undefined;
  return table ?? readElements(context, type, Token.CloseBracket);
}

function readPackedStruct(context: ReaderContext, type: IRType): Constant | undefined {
  const { lexer } = context;
  lexer.next();
  if (!type.packed || !lexer.is(Token.OpenBrace)) return undefined;
  const struct = readElements(context, type, Token.CloseBrace);
  lexer.expect(Token.Greater);
  return struct;
}

/** The numbers of a long table are mostly distinct, and looking each one up would cost more than sharing saves. */
function readTableEntry(context: ReaderContext): Constant {
  const { lexer, constants } = context;
  const type = readValueType(context);
  if (type.kind !== 'integer' || !lexer.is(Token.Integer) || lexer.name === 0) return readConstant(context, type);
  return constants.create('integer', type, BigInt.asUintN(type.bits, BigInt(lexer.takeInteger())));
}

function readElements(context: ReaderContext, type: IRType, close: Token): Constant {
  const { lexer } = context;
  const { start } = lexer;
  const elements: Constant[] = [];
  const isTable = type.kind === 'array' && type.length > LONGEST_SHARING_ARRAY && type.element.bits > 16;
  lexer.enter();
  lexer.next();
  while (lexer.hasItem(close, elements.length === 0)) {
    const position = lexer.start;
    const element = isTable ? readTableEntry(context) : readTypedConstant(context);
    if (elements.length < type.length && element.type !== type.at(elements.length)) {
      throw lexer.error(`expected an element of type ${type.at(elements.length).name}`, position);
    }
    elements.push(element);
  }
  lexer.leave();
  if (elements.length !== type.length) {
    throw lexer.error(`${type.name} has ${type.length} elements, but this constant has ${elements.length}`, start);
  }
  return context.constants.elements(type, elements);
}

function readKeywordConstant(context: ReaderContext, type: IRType): Constant | undefined {
  const { lexer, types, constants } = context;
  const { word, start } = lexer;
  const operation = operationNamed(word);
  if (operation !== undefined) return readExpression(context, operation);
  lexer.next();
  switch (word) {
    case 'null':
      return type.kind === 'pointer' ? constants.filled('zero', type) : undefined;
    case 'true':
    case 'false':
      return constants.integer(types.bool, Number(word === 'true'));
    case 'zeroinitializer':
      return constants.filled('zero', type);
    case 'undef':
    case 'poison':
      return constants.filled(word, type);
    case 'none':
      return type.name === 'token' ? constants.filled('zero', type) : undefined;
    case 'c': {
      const bytes = decodeBytes(lexer.takeRawString());
      const array = types.sequence('array', bytes.length, types.integer(8));
      return bytes.some(Boolean) ? constants.create('bytes', array, bytes) : constants.filled('zero', array);
    }
    case 'splat':
      return type.kind === 'vector' ? readSplat(context, type) : undefined;
    case 'blockaddress':
      return type.kind === 'pointer' ? readBlockAddress(context, type) : undefined;
    case 'dso_local_equivalent':
    case 'no_cfi':
      return lexer.is(Token.Global) ? readUnchecked(context, type) : undefined;
    default:
      if (!/^[us]0x[\dA-Fa-f]+$/.test(word)) throw lexer.error(`expected a value, found '${word}'`, start);
      return type.kind === 'integer' ? constants.integer(type, hexInteger(word)) : undefined;
  }
}

/** `u0x1F`, or `s0x1F`, whose highest set bit is its sign. */
function hexInteger(literal: string): bigint {
  const value = BigInt(literal.slice(1));
  return literal.startsWith('s') ? BigInt.asIntN(value.toString(2).length, value) : value;
}

function readSplat(context: ReaderContext, type: IRType): Constant | undefined {
  const { lexer } = context;
  lexer.enter();
  lexer.expect(Token.OpenParen);
  const element = readTypedConstant(context);
  lexer.expect(Token.CloseParen);
  lexer.leave();
  if (element.type !== type.element) return undefined;
  return context.constants.elements(type, new Array<Constant>(type.count).fill(element));
}

/** `(@function, %block)`, after the keyword. */
export function readBlockAddress(context: ReaderContext, type: IRType): Constant {
  const { lexer, constants } = context;
  lexer.expect(Token.OpenParen);
  const { start } = lexer;
  const global = context.useGlobal(lexer.takeName(Token.Global, 'a function'), type, start);
  lexer.expect(Token.Comma);
  const position = lexer.start;
  const block = lexer.takeName(Token.Local, 'a block');
  lexer.expect(Token.CloseParen);
  const owner = global.value;
  const address: BlockAddress = owner.blockAddresses.get(block) ?? { owner, block, position };
  owner.blockAddresses.set(block, address);
  return constants.intern(`blockaddress ${address.position}`, constants.create('blockaddress', global.type, address));
}

/** `opcode modifiers (operands)`: every operand has its type, unlike in an instruction. */
function readExpression(context: ReaderContext, operation: Operation): Constant {
  const { lexer } = context;
  const expression = new Instruction(context.types.void);
  const operands: Constant[] = [];
  expression.position = lexer.start;
  expression.opcode = lexer.takeWord();
  expression.operands = operands;
  readModifiers(lexer, expression, operation);
  if (lexer.acceptWord('inrange')) lexer.skipParenthesized();
  lexer.enter();
  lexer.expect(Token.OpenParen);
  if (operation.syntax === 'address') {
    expression.elementType = readValueType(context);
    lexer.expect(Token.Comma);
  }
  do {
    lexer.acceptWord('inrange');
    operands.push(readTypedConstant(context));
  } while (lexer.accept(Token.Comma));
  if (lexer.acceptWord('to')) expression.type = readValueType(context);
  lexer.expect(Token.CloseParen);
  lexer.leave();
  typeOperation(context, expression, operation);
  return simplify(context, expression, operands) ?? context.constants.expression(expression);
}

/** The expressions that only typed pointers need, and casts of zero, are other constants in disguise. */
function simplify(
  { constants }: ReaderContext,
  { opcode, type }: Instruction,
  operands: Constant[],
): Constant | undefined {
  const [first] = operands;
  if (opcode === 'bitcast' && first.type === type) return first;
  if (opcode === 'getelementptr') return first.type === type && operands.slice(1).every(isZero) ? first : undefined;
  const keepsZero = opcode === 'inttoptr' || opcode === 'ptrtoint' || opcode === 'bitcast';
  return keepsZero && isZero(first) ? constants.filled('zero', type) : undefined;
}
