/** Reads global variables, aliases, comdats and the headers of functions. */
import type { IRGlobal, IRLinkage, IRParameter, MetadataAttachment } from '../model/module.js';
import type { IRType } from '../model/types.js';
import { readAlignment, readAttributes, readConvention } from './attributes.js';
import { readAliasTarget, readConstant, readTypedConstant } from './constants.js';
import type { ReaderContext } from './context.js';
import type { Lexer } from './lexer.js';
import { readAttachment } from './metadata.js';
import { Token } from './tokens.js';
import { readAddressSpace, readType, readValueType } from './types.js';

type Qualifiers = Partial<
  Pick<IRGlobal, 'linkage' | 'visibility' | 'dsoLocal' | 'unnamedAddress' | 'threadLocal' | 'clauses'>
>;

const LINKAGES: readonly IRLinkage[] = [
  'private',
  'internal',
  'available_externally',
  'linkonce',
  'linkonce_odr',
  'weak',
  'weak_odr',
  'common',
  'appending',
  'extern_weak',
  'external',
];

const QUALIFIERS = new Map<string, Qualifiers>([
  ...LINKAGES.map((linkage) => [linkage, { linkage }] as const),
  ...(['default', 'hidden', 'protected'] as const).map((visibility) => [visibility, { visibility }] as const),
  ['dso_local', { dsoLocal: true }],
  ['dso_preemptable', {}],
  ['unnamed_addr', { unnamedAddress: true }],
  ['local_unnamed_addr', {}],
  ['thread_local', { threadLocal: 'generaldynamic' }],
  ...['dllimport', 'dllexport', 'externally_initialized'].map((word): [string, Qualifiers] => [
    word,
    { clauses: [[word, '']] },
  ]),
]);

const SANITIZER_MARKS = ['no_sanitize_address', 'no_sanitize_hwaddress', 'sanitize_address_dyninit', 'sanitize_memtag'];
const THREAD_LOCAL_MODELS = ['localdynamic', 'initialexec', 'localexec'] as const;
const SELECTIONS = ['any', 'exactmatch', 'largest', 'nodeduplicate', 'samesize'];

function readQualifiers(lexer: Lexer, into: Qualifiers): Qualifiers {
  for (let qualifier; (qualifier = QUALIFIERS.get(lexer.word)) !== undefined;) {
    Object.assign(into, qualifier, qualifier.clauses && { clauses: [...(into.clauses ?? []), ...qualifier.clauses] });
    if (lexer.takeWord() === 'thread_local' && lexer.accept(Token.OpenParen)) {
      into.threadLocal = lexer.takeWordFrom(THREAD_LOCAL_MODELS, 'a thread-local model');
      lexer.expect(Token.CloseParen);
    }
  }
  return into;
}

const isExternal = ({ linkage }: Qualifiers): boolean => linkage === 'external' || linkage === 'extern_weak';

/** `@name = ...` */
export function readGlobal(context: ReaderContext): void {
  const { lexer, types } = context;
  const { start } = lexer;
  const name = lexer.takeName(Token.Global, 'a global');
  lexer.expect(Token.Equals);
  const qualifiers = readQualifiers(lexer, {});
  const addressType = types.pointer(readAddressSpace(lexer));
  readQualifiers(lexer, qualifiers);
  const kind = lexer.takeWordFrom(['global', 'constant', 'alias', 'ifunc'], 'the kind of global');
  let global: IRGlobal;
  if (kind === 'alias' || kind === 'ifunc') {
    const valueType = readType(context);
    lexer.expect(Token.Comma);
    const target = readAliasTarget(context);
    global = context.defineGlobal(kind, name, target.type, start);
    global.valueType = valueType;
    global.initializer = target;
  } else {
    global = context.defineGlobal('variable', name, addressType, start);
    global.constant = kind === 'constant';
    global.valueType = readValueType(context);
    if (!isExternal(qualifiers)) global.initializer = readConstant(context, global.valueType);
  }
  Object.assign(global, qualifiers);
  if (kind === 'ifunc') global.clauses = [...global.clauses, [kind, '']];
  while (lexer.accept(Token.Comma)) {
    if (lexer.is(Token.Metadata)) global.metadata = readAttachment(context, global.metadata);
    else if (!readOption(context, global)) throw lexer.expected('section, comdat, align or metadata');
  }
  global.attributes = readAttributes(context, true);
}

/** `define ...` up to the body, or `declare ...`. */
export function readFunctionHeader(context: ReaderContext): IRGlobal {
  const { lexer, types } = context;
  const isDefinition = lexer.takeWord() === 'define';
  let metadata: MetadataAttachment | undefined;
  while (lexer.is(Token.Metadata)) metadata = readAttachment(context, metadata);
  const qualifiers = readQualifiers(lexer, {});
  const convention = readConvention(context);
  const resultAttributes = readAttributes(context);
  const result = readType(context);
  const { start } = lexer;
  const name = lexer.takeName(Token.Global, 'the name of the function');
  if (result.kind === 'function') throw lexer.error('a function cannot return a function', start);
  if (!isDefinition && !isExternal({ linkage: qualifiers.linkage ?? 'external' })) {
    throw lexer.error('a declaration must be external or extern_weak', start);
  }
  const parameters: IRParameter[] = [];
  const signature = readParameters(context, result, parameters);
  readQualifiers(lexer, qualifiers);
  const global = context.defineGlobal('function', name, types.pointer(readAddressSpace(lexer)), start);
  Object.assign(global, qualifiers, { valueType: signature, convention, resultAttributes, parameters, metadata });
  do global.attributes = readAttributes(context, true, global.attributes);
  while (readOption(context, global));
  while (isDefinition && lexer.is(Token.Metadata)) global.metadata = readAttachment(context, global.metadata);
  return global;
}

function readParameters(context: ReaderContext, result: IRType, parameters: IRParameter[]): IRType {
  const { lexer } = context;
  const members: IRType[] = [];
  lexer.expect(Token.OpenParen);
  while (lexer.hasItem(Token.CloseParen, members.length === 0)) {
    if (lexer.accept(Token.Ellipsis)) {
      lexer.expect(Token.CloseParen);
      return context.types.function(result, members, true);
    }
    const position = lexer.start;
    members.push(readValueType(context));
    const attributes = readAttributes(context);
    const name = lexer.is(Token.Local) ? lexer.takeName(Token.Local, 'a name') : undefined;
    parameters.push({ name, attributes, position });
  }
  return context.types.function(result, members, false);
}

/** Reads one of the clauses that end a global or a function's header, if one follows. */
function readOption(context: ReaderContext, global: IRGlobal): boolean {
  const { lexer } = context;
  const { word, start } = lexer;
  if (lexer.acceptWord('align')) {
    global.align = readAlignment(lexer);
  } else if (lexer.acceptWord('section')) {
    global.section = lexer.takeString();
  } else if (lexer.acceptWord('comdat')) {
    let name = String(global.name);
    if (lexer.accept(Token.OpenParen)) {
      name = String(lexer.takeName(Token.Comdat, 'a comdat'));
      lexer.expect(Token.CloseParen);
    }
    const { comdats } = context;
    global.comdat = comdats.entities.get(name) ?? comdats.promise(name, start, { name, selection: 'any' });
  } else if (word === 'gc' || word === 'partition' || word === 'code_model') {
    global.clauses = [...global.clauses, [lexer.takeWord(), lexer.takeString()]];
  } else if (word === 'prefix' || word === 'prologue' || word === 'personality') {
    global.clauses = [...global.clauses, [lexer.takeWord(), '']];
    global[word] = readTypedConstant(context);
  } else if (SANITIZER_MARKS.includes(word)) {
    global.clauses = [...global.clauses, [lexer.takeWord(), '']];
  } else {
    return false;
  }
  return true;
}

/** `$name = comdat any` */
export function readComdat({ lexer, comdats }: ReaderContext): void {
  const { start } = lexer;
  const name = String(lexer.takeName(Token.Comdat, 'a comdat'));
  lexer.expect(Token.Equals);
  lexer.expectWord('comdat');
  const selection = lexer.takeWordFrom(SELECTIONS, 'a selection kind');
  comdats.define(name, start, { name, selection }).selection = selection;
}
