/** Reads a debug record, or the call of an intrinsic that stood for one before LLVM 19. */
import type { Position } from '@gisel/core';
import type { DebugRecord, Metadata } from '../model/module.js';
import type { ReaderContext } from './context.js';
import { readMetadata } from './metadata.js';
import { Token } from './tokens.js';

export function readDebugRecord(context: ReaderContext, position: Position): DebugRecord {
  const { lexer } = context;
  lexer.seek(position);
  const isCall = lexer.is(Token.Global);
  const name = String(lexer.name).replace(/^(llvm\.)?dbg[._]/, '');
  const operands: Metadata[] = [];
  lexer.next();
  lexer.expect(Token.OpenParen);
  while (lexer.hasItem(Token.CloseParen, operands.length === 0)) {
    lexer.acceptWord('metadata');
    operands.push(readMetadata(context));
  }
  while (isCall && lexer.is(Token.Hash)) lexer.next();
  while (isCall && lexer.accept(Token.Comma)) {
    const isLocation = lexer.takeName(Token.Metadata, 'a metadata attachment') === 'dbg';
    const node = readMetadata(context);
    if (isLocation) operands.push(node);
  }
  return { name, operands };
}
