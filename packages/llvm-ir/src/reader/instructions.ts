/** Reads one instruction and checks its types. */
import type { Position } from '@gisel/core';
import type { IRType } from '../model/types.js';
import { type AtomicOrdering, type Block, Instruction, type Value } from '../model/values.js';
import { readAlignment } from './attributes.js';
import { readCall, readCallSite } from './calls.js';
import { readTypedConstant } from './constants.js';
import type { Lexer } from './lexer.js';
import type { OperandReader } from './operands.js';
import { FAST_MATH, type Operation, operationNamed, readFlags, readModifiers, typeOperation } from './operations.js';
import { Token } from './tokens.js';
import { readAddressSpace, readType, readValueType } from './types.js';

type Syntax = (reader: OperandReader, instruction: Instruction) => void;

/** Reads from the opcode to the last metadata attachment. */
export function readInstruction(reader: OperandReader): Instruction {
  const { lexer, context } = reader;
  const instruction = new Instruction(context.types.void);
  const syntax = SYNTAXES.get(lexer.word);
  const operation = syntax === undefined ? operationNamed(lexer.word) : undefined;
  if (syntax === undefined && operation === undefined) throw lexer.expected('an instruction');
  instruction.position = lexer.start;
  instruction.opcode = lexer.takeWord();
  if (operation !== undefined) readOperation(reader, instruction, operation);
  else syntax?.(reader, instruction);
  // A list of operands may have taken the comma before the first attachment.
  while (lexer.token === Token.Metadata || lexer.accept(Token.Comma)) {
    instruction.metadata = reader.attachment(instruction.metadata);
  }
  return instruction;
}

function readOperation(reader: OperandReader, instruction: Instruction, operation: Operation): void {
  const { lexer, context } = reader;
  const { syntax } = operation;
  readModifiers(lexer, instruction, operation);
  if (syntax === 'address') {
    instruction.elementType = readValueType(context);
    lexer.expect(Token.Comma);
  }
  const first = reader.typedValue();
  if (syntax === 'pair') {
    lexer.expect(Token.Comma);
    instruction.operands = [first, reader.value(first.type)];
  } else if (syntax === 'cast') {
    lexer.expectWord('to');
    instruction.operands = [first];
    instruction.type = readValueType(context);
  } else {
    const operands = [first];
    while (reader.hasMore()) operands.push(reader.typedValue(syntax === 'address' ? 'seen' : 'hole'));
    instruction.operands = operands;
  }
  typeOperation(context, instruction, operation);
}

function check(reader: OperandReader, instruction: Instruction, holds: boolean, message: string): void {
  if (!holds) throw reader.lexer.error(message, instruction.position);
}

// Control flow

function readReturn(reader: OperandReader, instruction: Instruction): void {
  const { start } = reader.lexer;
  const type = readType(reader.context);
  const wanted = reader.owner.valueType.element;
  if (type !== wanted) throw reader.lexer.error(`the function returns ${wanted.name}, not ${type.name}`, start);
  if (type.kind !== 'void') instruction.operands = [reader.value(type)];
}

function readBranch(reader: OperandReader, instruction: Instruction): void {
  const { lexer } = reader;
  if (lexer.word === 'label') {
    instruction.targets = [reader.label()];
    return;
  }
  const condition = reader.typedValue();
  check(reader, instruction, condition.type === reader.context.types.bool, 'the condition of a branch must be an i1');
  lexer.expect(Token.Comma);
  const taken = reader.label();
  lexer.expect(Token.Comma);
  instruction.operands = [condition];
  instruction.targets = [taken, reader.label()];
}

function readSwitch(reader: OperandReader, instruction: Instruction): void {
  const { lexer, context } = reader;
  const condition = reader.typedValue();
  check(reader, instruction, condition.type.kind === 'integer', 'the condition of a switch must be an integer');
  lexer.expect(Token.Comma);
  const targets = [reader.label()];
  const cases = new Set<Value>();
  lexer.expect(Token.OpenBracket);
  while (!lexer.accept(Token.CloseBracket)) {
    const { start } = lexer;
    const value = readTypedConstant(context);
    if (value.kind !== 'integer' || value.type !== condition.type) {
      throw lexer.error(`a case must be an integer of type ${condition.type.name}`, start);
    }
    if (cases.has(value)) throw lexer.error('the switch already has this case', start);
    cases.add(value);
    lexer.expect(Token.Comma);
    targets.push(reader.label());
  }
  instruction.operands = [condition, ...cases];
  instruction.targets = targets;
}

function readIndirectBranch(reader: OperandReader, instruction: Instruction): void {
  const { lexer } = reader;
  instruction.operands = [reader.pointer()];
  lexer.expect(Token.Comma);
  instruction.targets = readLabels(reader);
}

function readLabels(reader: OperandReader): Block[] {
  const { lexer } = reader;
  const targets: Block[] = [];
  lexer.expect(Token.OpenBracket);
  while (lexer.hasItem(Token.CloseBracket, targets.length === 0)) targets.push(reader.label());
  return targets;
}

function readCallBranch(reader: OperandReader, call: Instruction): void {
  readCallSite(reader, call);
  reader.lexer.expectWord('to');
  call.targets = [reader.label(), ...readLabels(reader)];
}

function readPhi(reader: OperandReader, phi: Instruction): void {
  const { lexer } = reader;
  const operands: Value[] = [];
  const sources: Block[] = [];
  phi.flags = readFlags(lexer, FAST_MATH);
  phi.type = readValueType(reader.context);
  // A block that nothing branches to has phis without entries.
  for (let more = lexer.is(Token.OpenBracket); more; more = reader.hasMore()) {
    lexer.expect(Token.OpenBracket);
    operands.push(reader.value(phi.type));
    lexer.expect(Token.Comma);
    sources.push(reader.block());
    lexer.expect(Token.CloseBracket);
  }
  phi.operands = operands;
  phi.targets = sources;
}

// Memory

const ANY_UPDATE: readonly AtomicOrdering[] = ['monotonic', 'acquire', 'release', 'acq_rel', 'seq_cst'];
const ORDERINGS = {
  load: ['unordered', 'monotonic', 'acquire', 'seq_cst'],
  store: ['unordered', 'monotonic', 'release', 'seq_cst'],
  fence: ['acquire', 'release', 'acq_rel', 'seq_cst'],
  failure: ['monotonic', 'acquire', 'seq_cst'],
} as const;
const INTEGER_UPDATES = 'xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat';
const UPDATES = `${INTEGER_UPDATES} fadd fsub fmax fmin fmaximum fminimum`.split(' ');

function readAtomicity(lexer: Lexer, instruction: Instruction, orderings: readonly AtomicOrdering[]): void {
  let scope = '';
  if (lexer.acceptWord('syncscope')) {
    lexer.expect(Token.OpenParen);
    scope = lexer.takeString();
    lexer.expect(Token.CloseParen);
  }
  const ordering = lexer.takeWordFrom(orderings, 'an ordering');
  const failureOrdering =
    instruction.opcode === 'cmpxchg' ? lexer.takeWordFrom(ORDERINGS.failure, 'an ordering for failure') : undefined;
  instruction.atomic = { ordering, failureOrdering, scope };
}

/** `[atomicity] [, align N]` */
function readAccessOptions(
  reader: OperandReader,
  instruction: Instruction,
  orderings: readonly AtomicOrdering[] | undefined,
  accessed: IRType,
): void {
  const { lexer } = reader;
  if (orderings !== undefined) {
    check(reader, instruction, !accessed.isAggregate, 'a struct or an array cannot be accessed atomically');
    readAtomicity(lexer, instruction, orderings);
  }
  if (!reader.hasMore()) return;
  lexer.expectWord('align');
  instruction.align = readAlignment(lexer);
}

function readLoad(reader: OperandReader, load: Instruction): void {
  const { lexer } = reader;
  const atomic = lexer.acceptWord('atomic');
  load.volatile = lexer.acceptWord('volatile');
  load.type = readValueType(reader.context);
  lexer.expect(Token.Comma);
  load.operands = [reader.pointer()];
  readAccessOptions(reader, load, atomic ? ORDERINGS.load : undefined, load.type);
}

function readStore(reader: OperandReader, store: Instruction): void {
  const { lexer } = reader;
  const atomic = lexer.acceptWord('atomic');
  store.volatile = lexer.acceptWord('volatile');
  const value = reader.typedValue();
  lexer.expect(Token.Comma);
  store.operands = [value, reader.pointer()];
  readAccessOptions(reader, store, atomic ? ORDERINGS.store : undefined, value.type);
}

function readCompareExchange(reader: OperandReader, instruction: Instruction): void {
  const { types } = reader.context;
  // An exchange that never fails without cause will do for a weak one.
  reader.lexer.acceptWord('weak');
  instruction.volatile = reader.lexer.acceptWord('volatile');
  const operands = [reader.pointer(), reader.nextValue(), reader.nextValue()];
  const { type } = operands[1];
  const fits = type === operands[2].type && (type.kind === 'integer' || type.kind === 'pointer');
  check(reader, instruction, fits, 'cmpxchg takes two integers or two pointers of one type');
  instruction.operands = operands;
  instruction.type = types.struct([type, types.bool], false);
  readAccessOptions(reader, instruction, ANY_UPDATE, type);
}

function readAtomicUpdate(reader: OperandReader, instruction: Instruction): void {
  instruction.volatile = reader.lexer.acceptWord('volatile');
  const operator = (instruction.operator = reader.lexer.takeWordFrom(UPDATES, 'an operation'));
  instruction.operands = [reader.pointer(), reader.nextValue()];
  const type = (instruction.type = instruction.operands[1].type);
  const fits = operator.startsWith('f') ? type.scalar.kind === 'float' : type.kind === 'integer' || operator === 'xchg';
  check(reader, instruction, fits, `atomicrmw ${operator} cannot update a value of type ${type.name}`);
  readAccessOptions(reader, instruction, ANY_UPDATE, type);
}

function readAlloca(reader: OperandReader, alloca: Instruction): void {
  const { lexer, context } = reader;
  if (lexer.word === 'inalloca' || lexer.word === 'swifterror') throw lexer.error(`${lexer.word} is not supported`);
  alloca.elementType = readValueType(context);
  alloca.type = context.types.ptr;
  while (reader.hasMore()) {
    if (lexer.acceptWord('align')) {
      alloca.align = readAlignment(lexer);
    } else if (lexer.word === 'addrspace') {
      alloca.type = context.types.pointer(readAddressSpace(lexer));
    } else {
      const count = reader.typedValue();
      check(reader, alloca, count.type.kind === 'integer' && alloca.operands.length === 0, 'alloca takes one integer');
      alloca.operands = [count];
    }
  }
}

function readVaArg(reader: OperandReader, instruction: Instruction): void {
  instruction.operands = [reader.pointer()];
  reader.lexer.expect(Token.Comma);
  instruction.type = readValueType(reader.context);
}

// Aggregates

/** Reads the indices into the first operand, and returns the type that they lead to. */
function readPath(reader: OperandReader, instruction: Instruction): IRType {
  const { lexer } = reader;
  const indices: number[] = [];
  let { type } = instruction.operands[0];
  lexer.expect(Token.Comma);
  do {
    const { start } = lexer;
    const index = lexer.takeCount('an index');
    if (!type.isAggregate || index >= type.length) throw lexer.error(`${type.name} has no member ${index}`, start);
    indices.push(index);
    type = type.at(index);
  } while (reader.hasMore());
  instruction.indices = indices;
  return type;
}

function readExtractValue(reader: OperandReader, instruction: Instruction): void {
  instruction.operands = [reader.typedValue()];
  instruction.type = readPath(reader, instruction);
}

function readInsertValue(reader: OperandReader, instruction: Instruction): void {
  const [aggregate, member] = (instruction.operands = [reader.typedValue(), reader.nextValue()]);
  const wanted = readPath(reader, instruction);
  check(reader, instruction, member.type === wanted, `the member has type ${wanted.name}, not ${member.type.name}`);
  instruction.type = aggregate.type;
}

// Exceptions

function readInvoke(reader: OperandReader, invoke: Instruction): void {
  readCallSite(reader, invoke);
  invoke.targets = ['to', 'unwind'].map((word) => {
    reader.lexer.expectWord(word);
    return reader.label();
  });
}

function readLandingPad({ lexer, context }: OperandReader, pad: Instruction): void {
  const { start } = lexer;
  pad.type = requireException(lexer, readValueType(context), start);
  pad.operator = lexer.acceptWord('cleanup') ? 'cleanup' : '';
  const clauses: Value[] = [];
  for (let isCatch; (isCatch = lexer.acceptWord('catch')) || lexer.acceptWord('filter');) {
    const position = lexer.start;
    const clause = readTypedConstant(context);
    if (clause.type.kind !== (isCatch ? 'pointer' : 'array'))
      throw lexer.error(isCatch ? 'a catch takes a pointer' : 'a filter takes an array', position);
    clauses.push(clause);
  }
  if (clauses.length === 0 && pad.operator === '') throw lexer.expected('cleanup, catch or filter');
  pad.operands = clauses;
}

function readResume(reader: OperandReader, resume: Instruction): void {
  const { start } = reader.lexer;
  resume.operands = [reader.typedValue()];
  requireException(reader.lexer, resume.operands[0].type, start);
}

function requireException(lexer: Lexer, type: IRType, position: Position): IRType {
  if (type.kind === 'struct' && type.members.map(({ name }) => name).join() === 'ptr,i32') return type;
  throw lexer.error(`an exception has the type { ptr, i32 }, not ${type.name}`, position);
}

const unsupported =
  (feature: string): Syntax =>
  ({ lexer }, { opcode, position }) => {
    throw lexer.error(`'${opcode}' is not supported: it is part of ${feature}`, position);
  };

const FUNCLET_OPCODES = 'catchswitch catchpad catchret cleanuppad cleanupret'.split(' ');

const SYNTAXES = new Map<string, Syntax>([
  ['ret', readReturn],
  ['br', readBranch],
  ['switch', readSwitch],
  ['indirectbr', readIndirectBranch],
  ['unreachable', () => undefined],
  ['phi', readPhi],
  ['call', readCall],
  ['tail', readCall],
  ['musttail', readCall],
  ['notail', readCall],
  ['alloca', readAlloca],
  ['load', readLoad],
  ['store', readStore],
  ['cmpxchg', readCompareExchange],
  ['atomicrmw', readAtomicUpdate],
  ['fence', ({ lexer }, fence) => readAtomicity(lexer, fence, ORDERINGS.fence)],
  ['va_arg', readVaArg],
  ['extractvalue', readExtractValue],
  ['insertvalue', readInsertValue],
  ['invoke', readInvoke],
  ['landingpad', readLandingPad],
  ['resume', readResume],
  ['callbr', readCallBranch],
  ...FUNCLET_OPCODES.map((opcode) => [opcode, unsupported("Windows' exception handling with funclets")] as const),
]);
