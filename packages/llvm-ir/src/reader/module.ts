/**
 * Reads a module in two steps. The first takes everything but function bodies, which it passes over at the speed of a
 * text search. The second reads one body, and can wait until that function is compiled.
 */
import type { Position, SourceFile } from '@gisel/core';
import type { ConstantTable } from '../model/constants.js';
import { expand } from '../model/expand.js';
import type { DebugRecord, IRFunction, IRGlobal, IRModule, MetadataNode, NamedMetadata } from '../model/module.js';
import type { Records } from '../model/records.js';
import { showName } from '../model/spelling.js';
import type { IRType, TypeTable } from '../model/types.js';
import type { Body } from '../model/values.js';
import { readAttributes } from './attributes.js';
import { BodyReader } from './body.js';
import { readBlockAddress } from './constants.js';
import { ReaderContext } from './context.js';
import { readDebugRecord } from './debug-records.js';
import { readComdat, readFunctionHeader, readGlobal } from './globals.js';
import { type ByteSource, readSource } from './input.js';
import { readMetadata, readMetadataDefinition } from './metadata.js';
import { Token } from './tokens.js';
import { checkTypeNesting, readTypeDefinition } from './types.js';

export interface ParseOptions {
  /** The name that diagnostics give the text. */
  readonly file?: string;
  /**
   * Reads each function body only when it is needed, and does not keep it. This saves time and most of the memory, but
   * an error inside a body is thrown when that function is compiled.
   */
  readonly lazy?: boolean;
}

/** Reads and checks LLVM IR without translating it. */
export function readIRModule(text: string | Uint8Array | ByteSource, options: ParseOptions = {}): IRModule {
  const module = readSource('LLVM IR', text, options, (source) => new TextModule(source));
  if (!options.lazy) module.readAllBodies();
  return module;
}

class TextModule implements IRModule {
  sourceFileName: string | undefined;
  triple: string | undefined;
  dataLayout: IRModule['dataLayout'];
  readonly assembly: { text: string; position: Position }[] = [];
  readonly namedMetadata = new Map<string, NamedMetadata>();
  readonly globals: readonly IRGlobal[];
  readonly metadata: ReadonlyMap<number, MetadataNode>;
  readonly types: TypeTable;
  readonly constants: ConstantTable;
  private readonly context: ReaderContext;
  private readonly bodyReader: BodyReader;
  private readonly bodies = new Map<IRFunction, Records>();
  private readonly typeDefinitions = new Map<IRType, Position>();
  private nextBlockAddress: Position;

  constructor(readonly source: SourceFile) {
    const context = (this.context = new ReaderContext(source));
    this.bodyReader = new BodyReader(context);
    this.globals = context.globalList;
    this.metadata = context.metadata.entities;
    this.types = context.types;
    this.constants = context.constants;
    this.nextBlockAddress = source.text.indexOf('blockaddress');
    context.lexer.seek(0);
    while (!context.lexer.is(Token.End)) this.readEntity();
    this.finish();
  }

  findGlobal(name: string | number): IRGlobal | undefined {
    return this.context.globals.entities.get(name)?.value;
  }

  body(owner: IRFunction): Body {
    return expand(this, this.records(owner));
  }

  records(owner: IRFunction): Records {
    if (owner.bodyStart === undefined) {
      throw this.source.error(owner.position, `${showName('@', owner.name)} has no body`);
    }
    return this.bodies.get(owner) ?? this.bodyReader.read(owner, owner.bodyStart);
  }

  debugRecord(position: Position): DebugRecord {
    return readDebugRecord(this.context, position);
  }

  readAllBodies(): void {
    for (const global of this.globals)
      if (global.bodyStart !== undefined) this.bodies.set(global, this.records(global));
  }

  private readEntity(): void {
    const { context } = this;
    const { lexer } = context;
    const { token, word, name, start } = lexer;
    if (token === Token.Global) readGlobal(context);
    else if (token === Token.Local) this.typeDefinitions.set(readTypeDefinition(context), start);
    else if (token === Token.Comdat) readComdat(context);
    else if (token === Token.Metadata && typeof name === 'number') readMetadataDefinition(context, name);
    else if (token === Token.Metadata) this.readNamedMetadata();
    else if (token === Token.Caret) this.skipSummary();
    else if (word === 'define') this.skipBody(readFunctionHeader(context));
    else if (word === 'declare') readFunctionHeader(context);
    else if (word === 'attributes') this.readAttributeGroup();
    else if (word === 'source_filename') this.sourceFileName = this.readSetting();
    else if (lexer.acceptWord('target')) this.readTargetSetting();
    else if (lexer.acceptWord('module')) this.readAssembly(start);
    else throw lexer.expected('a definition or a declaration');
  }

  /** `keyword = "text"` */
  private readSetting(): string {
    const { lexer } = this.context;
    lexer.next();
    lexer.expect(Token.Equals);
    return lexer.takeString();
  }

  private readTargetSetting(): void {
    const { lexer } = this.context;
    if (lexer.word === 'triple') this.triple = this.readSetting();
    else if (lexer.word === 'datalayout') this.dataLayout = { position: lexer.start, text: this.readSetting() };
    else throw lexer.expected("'triple' or 'datalayout'");
  }

  private readAssembly(position: Position): void {
    const { lexer } = this.context;
    lexer.expectWord('asm');
    this.assembly.push({ text: lexer.takeString(), position });
  }

  private readAttributeGroup(): void {
    const { context } = this;
    const { lexer } = context;
    lexer.next();
    const group = context.attributeGroup(lexer.takeName(Token.Hash, 'the number of the group'));
    lexer.expect(Token.Equals);
    lexer.expect(Token.OpenBrace);
    group.attributes = readAttributes(context, false, group.attributes);
    if (!lexer.accept(Token.CloseBrace)) throw lexer.expected("an attribute or '}'");
  }

  private readNamedMetadata(): void {
    const { lexer } = this.context;
    const position = lexer.start;
    const name = String(lexer.takeName(Token.Metadata, 'a name'));
    const nodes = [...(this.namedMetadata.get(name)?.nodes ?? [])];
    lexer.expect(Token.Equals);
    lexer.expect(Token.Bang);
    lexer.expect(Token.OpenBrace);
    for (let first = true; lexer.hasItem(Token.CloseBrace, first); first = false)
      nodes.push(readMetadata(this.context));
    this.namedMetadata.set(name, { nodes, position });
  }

  /** `^N = kind: ...` is an index for link-time optimisation, and says nothing about the code. */
  private skipSummary(): void {
    const { lexer } = this.context;
    lexer.next();
    lexer.takeInteger();
    lexer.expect(Token.Equals);
    lexer.expect(Token.Label);
    if (!lexer.accept(Token.Integer)) lexer.skipParenthesized();
  }

  /** A function must know which of its blocks have their address taken, even if that is in a body not read yet. */
  private skipBody(owner: IRFunction): void {
    const { lexer, types } = this.context;
    const { start } = lexer;
    owner.bodyStart = start;
    lexer.skipBraced();
    const end = lexer.previousEnd;
    if (this.nextBlockAddress < 0 || this.nextBlockAddress > end) return;
    this.nextBlockAddress = this.source.text.indexOf('blockaddress', end);
    lexer.seek(start);
    while (lexer.start < end) {
      if (lexer.takeWord() === 'blockaddress') readBlockAddress(this.context, types.ptr);
    }
  }

  private finish(): void {
    const { namedTypes, globals, comdats, metadata, lexer } = this.context;
    for (const namespace of [namedTypes, globals, comdats, metadata]) namespace.close();
    checkTypeNesting(lexer, this.typeDefinitions);
    for (const global of this.globals) {
      // A function's alignment reads as an attribute, and may be in a group.
      if (global.kind === 'function') global.align = global.attributes.number('align');
      if (global.bodyStart !== undefined) continue;
      for (const { position } of global.blockAddresses.values()) {
        throw lexer.error(`${showName('@', global.name)} has no body, and so no blocks`, position);
      }
    }
  }
}
