/** Reads the body of a function. Requires that the rest of the module has been read. */
import type { Position } from '@gisel/core';
import type { IRFunction } from '../model/module.js';
import { showName } from '../model/spelling.js';
import { Block, type Body, Instruction, type LocalName } from '../model/values.js';
import type { ReaderContext } from './context.js';
import { checkControlFlow } from './control-flow.js';
import { readInstruction } from './instructions.js';
import { OperandReader } from './operands.js';
import { Token } from './tokens.js';

const TERMINATORS = new Set(['br', 'ret', 'switch', 'unreachable', 'indirectbr', 'invoke', 'resume']);

export function readBody(context: ReaderContext, owner: IRFunction, start: Position): Body {
  const reader = new OperandReader(context, owner);
  const { lexer, scope } = reader;
  const parameters = owner.parameters.map(({ name, position }, index) => {
    const parameter = new Instruction(owner.valueType.members[index]);
    parameter.opcode = 'argument';
    parameter.position = position;
    return scope.defineValue(name, parameter);
  });
  lexer.seek(start);
  lexer.expect(Token.OpenBrace);
  do readBlock(reader);
  while (!lexer.is(Token.CloseBrace));
  scope.close();
  const { blocks, valueCount } = scope;
  for (const { block, position } of owner.blockAddresses.values()) {
    const found = scope.find(block);
    if (!(found instanceof Block)) throw lexer.error(`the label ${showName('%', block)} is not defined`, position);
    if (found === blocks[0]) throw lexer.error('the entry block has no address', position);
  }
  return { parameters, blocks, order: checkControlFlow(lexer.source, blocks), valueCount };
}

function readBlock(reader: OperandReader): void {
  const { lexer, scope } = reader;
  const block = scope.defineBlock(lexer.token === Token.Label ? lexer.name : undefined, lexer.start);
  lexer.accept(Token.Label);
  for (let phisAllowed = true; ;) {
    let name: LocalName | undefined;
    const { token, start } = lexer;
    if (token === Token.Local) {
      name = lexer.takeName(token, 'a name');
      lexer.expect(Token.Equals);
    } else if (token === Token.Hash && String(lexer.name).startsWith('dbg_')) {
      // Debug records say where variables live, which we do not describe.
      lexer.next();
      lexer.skipParenthesized();
      continue;
    } else if (token === Token.Label || token === Token.CloseBrace) {
      throw lexer.error(
        `the block ${showName('%', block.name)} must end in ret, br, switch, indirectbr or unreachable`,
      );
    }
    const fresh = readInstruction(reader);
    const { opcode } = fresh;
    if (opcode !== 'phi') phisAllowed = false;
    else if (!phisAllowed) throw lexer.error('a phi must come before the other instructions of its block', start);
    fresh.position = start;
    fresh.block = block;
    block.instructions.push(scope.defineValue(name, fresh));
    if (TERMINATORS.has(opcode)) return;
  }
}
