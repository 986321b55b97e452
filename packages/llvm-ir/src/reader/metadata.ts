/** Reads metadata. Specialised nodes are kept as a tag and named fields, with no schema. */
import { type Metadata, type MetadataAttachment, type MetadataNode, newNode } from '../model/module.js';
import { readConstant } from './constants.js';
import type { ReaderContext } from './context.js';
import { Token } from './tokens.js';
import { readValueType } from './types.js';

/** The words that begin a type, which make a field a typed constant and not an enumerator. */
const TYPE_KEYWORD = /^(?:i\d+|ptr|half|bfloat|float|double|fp128|x86_fp80|ppc_fp128)$/;
const LONG_NUMBER = /^-?\d{81}/;

/** `!N = ...` */
export function readMetadataDefinition(context: ReaderContext, number: number): void {
  const { lexer } = context;
  const node = context.metadata.define(number, lexer.start, newNode(number, lexer.start));
  node.position = lexer.start;
  lexer.next();
  lexer.expect(Token.Equals);
  lexer.acceptWord('distinct');
  if (!lexer.is(Token.Metadata)) lexer.expect(Token.Bang);
  readContents(context, node);
}

/** `!name !N`, put in front of `next`. */
export function readAttachment(context: ReaderContext, next: MetadataAttachment | undefined): MetadataAttachment {
  const { lexer } = context;
  const name = String(lexer.takeName(Token.Metadata, 'a metadata attachment'));
  const { start } = lexer;
  const node = readMetadata(context);
  if (node === null || typeof node === 'string' || node.kind !== 'node') {
    throw lexer.error('expected a metadata node', start);
  }
  return { name, node, next };
}

export function readMetadata(context: ReaderContext): Metadata {
  const { lexer } = context;
  const { name, start } = lexer;
  if (lexer.is(Token.Metadata)) {
    if (typeof name === 'string') return readContents(context, newNode(-1, start));
    lexer.next();
    return context.useNode(name, start);
  }
  if (lexer.accept(Token.Bang))
    return lexer.is(Token.String) ? lexer.takeString() : readContents(context, newNode(-1, start));
  if (lexer.acceptWord('null')) return null;
  const type = readValueType(context);
  return lexer.is(Token.Local)
    ? { kind: 'local', name: lexer.takeName(Token.Local, 'a value') }
    : readConstant(context, type);
}

/** `Tag(...)`, or `{...}` after its `!`. */
function readContents(context: ReaderContext, node: MetadataNode): MetadataNode {
  const { lexer } = context;
  const operands: Metadata[] = [];
  lexer.enter();
  if (lexer.is(Token.Metadata)) {
    const fields: string[] = [];
    node.tag = String(lexer.takeName(Token.Metadata, 'a node'));
    node.fields = fields;
    lexer.expect(Token.OpenParen);
    while (lexer.hasItem(Token.CloseParen, operands.length === 0)) {
      fields.push(lexer.is(Token.Label) ? String(lexer.takeName(Token.Label, 'a field')) : '');
      operands.push(readField(context));
    }
  } else {
    lexer.expect(Token.OpenBrace);
    while (lexer.hasItem(Token.CloseBrace, operands.length === 0)) operands.push(readMetadata(context));
  }
  lexer.leave();
  node.operands = operands;
  return node;
}

function readField(context: ReaderContext): Metadata {
  const { lexer } = context;
  const { start, word } = lexer;
  if (lexer.is(Token.String)) return lexer.takeString();
  if (lexer.is(Token.OpenBrace)) return readContents(context, newNode(-1, start));
  const isPlain = lexer.is(Token.Integer) || (word !== '' && word !== 'null' && !TYPE_KEYWORD.test(word));
  if (!isPlain) return readMetadata(context);
  do lexer.next();
  while (lexer.accept(Token.Bar));
  const text = lexer.since(start);
  if (LONG_NUMBER.test(text)) throw lexer.error('a number in a field of metadata has at most 80 digits', start);
  return text;
}
