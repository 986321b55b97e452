// What all functions of a file share: the embedded IR module, and the names that lead into it.
import {
  type BlockAddress,
  type DataItem,
  GiselError,
  GlobalFunction,
  type GlobalSymbol,
  type Label,
  type MemoryBase,
  Module,
  type Pipeline,
  type Position,
  type SourceFile,
} from '@gisel/core';
import { formatLocalName, formatSymbol, formatVerbatim } from '@gisel/core/target';
import {
  ByteSource,
  type DeclaredGlobals,
  type IRFunction,
  type IRModule,
  type LocalName,
  declareGlobals,
  parseIR,
  readIRModule,
} from '@gisel/llvm-ir';
import { readSyncScopes } from '../sync-scopes.js';
import type { Literal } from '../yaml/nodes.js';
import type { Scanner } from './scanner.js';

/** The names inside one function of the IR. */
interface Locals {
  readonly owner: IRFunction;
  readonly blocks: ReadonlyMap<string, LocalName>;
  /** With their address spaces. */
  readonly pointers: ReadonlyMap<string, number>;
  readonly parameters: ReadonlySet<string>;
}

export class ModuleScope {
  readonly module: Module;
  private readonly ir: IRModule | undefined;
  private readonly declared: DeclaredGlobals | undefined;
  private readonly definitions = new Map<GlobalSymbol, IRFunction>();
  private readonly locals = new Map<GlobalSymbol, Locals>();
  private readonly claimed = new Set<GlobalSymbol>();
  private readonly labels = new Map<string, Label>();

  constructor(
    private readonly source: SourceFile,
    pipeline: Pipeline,
    embedded: Literal | undefined,
  ) {
    const text = embedded ? source.text.slice(embedded.start, embedded.end) : '';
    const ir = (this.ir = embedded && readInPlace(source, embedded));
    this.module = new Module(pipeline.machineFor(ir?.triple || undefined), source);
    if (!ir) return;
    const margin = /^[ \t]*(?=\S)/m.exec(text)?.[0] ?? '';
    this.module.irText = `\n${text}`.replaceAll(`\n${margin}`, '\n').slice(1);
    this.module.syncScopes.splice(0, Infinity, ...readSyncScopes(this.module.irText));
    const declared = (this.declared = declareGlobals(ir, this.module));
    for (const global of ir.globals) {
      if (global.bodyStart !== undefined) this.definitions.set(declared.symbol(global), global);
    }
  }

  /** The symbol of a function's document. A file without IR has a function for each of them. */
  claimFunction(name: string, position: Position): GlobalFunction {
    const { globals } = this.module;
    if (!this.ir && !globals.has(name)) globals.set(name, Object.assign(new GlobalFunction(name), { hasBody: true }));
    const symbol = globals.get(name);
    if (symbol?.kind !== 'function' || (this.ir && !this.definitions.has(symbol))) {
      throw this.source.error(position, `the IR module defines no function '${name}'`);
    }
    if (this.claimed.has(symbol)) throw this.source.error(position, `'${name}' has two documents`);
    this.claimed.add(symbol);
    symbol.position = position;
    return symbol;
  }

  hasMetadata(number: number): boolean {
    return this.ir?.metadata.has(number) ?? false;
  }

  metadataString(number: number): string | undefined {
    const first = this.ir?.metadata.get(number)?.operands.at(0);
    return typeof first === 'string' ? first : undefined;
  }

  label(name: string): Label {
    let label = this.labels.get(name);
    if (!label) this.labels.set(name, (label = { kind: 'label', name }));
    return label;
  }

  /** `@name` */
  readGlobal(scanner: Scanner): GlobalSymbol {
    const { position } = scanner;
    if (!scanner.acceptPrefix('@')) throw scanner.expected("a global, as '@name'");
    const name = scanner.atDigit ? scanner.unsigned('a number') : scanner.name();
    const unnamed = typeof name === 'number' ? this.ir?.findGlobal(name) : undefined;
    const symbol = unnamed ? this.declared?.symbol(unnamed) : this.module.globals.get(String(name));
    if (!symbol) throw scanner.error(`@${formatLocalName(String(name))} is not declared in the IR module`, position);
    return symbol;
  }

  /** The name of one of the IR's blocks. Without IR, any name will do. */
  readBlockName(scanner: Scanner, owner: GlobalSymbol): string {
    const { position } = scanner;
    const name = scanner.name();
    if (!this.ir || this.localsOf(owner)?.blocks.has(name)) return name;
    throw this.missing('block', name, owner, position);
  }

  /** `%ir-block.name` */
  readBlockAddress(scanner: Scanner, owner: GlobalSymbol): BlockAddress {
    const { position } = scanner;
    if (!scanner.acceptPrefix('%ir-block.')) throw scanner.expected("a block of the IR, as '%ir-block.name'");
    const name = scanner.name();
    const locals = this.localsOf(owner);
    const block = locals?.blocks.get(name);
    if (!locals || !this.declared || block === undefined) throw this.missing('block', name, owner, position);
    return this.declared.blockAddress(locals.owner, block);
  }

  /** `%ir.name` */
  readPointer(scanner: Scanner, owner: GlobalSymbol): { base: MemoryBase; addressSpace: number } {
    const { position } = scanner;
    scanner.acceptPrefix('%ir.');
    const name = scanner.name();
    const locals = this.localsOf(owner);
    const addressSpace = locals?.pointers.get(name);
    if (addressSpace === undefined) throw this.missing('pointer', name, owner, position);
    return { base: { kind: 'ir-value', name, isArgument: locals?.parameters.has(name) }, addressSpace };
  }

  /** Lays out a typed constant of LLVM IR, as the initialiser of a variable in a module of its own. */
  constant(text: string, position: Position): { data: readonly DataItem[]; align: number } {
    const { globals, machine } = this.module;
    const referenced = [...new Set(text.match(/@(?:[-\w$.]+|"[^"]*")/g))];
    const declarations = referenced.map((name) => `\n${name} = external global i8`).join('');
    const ours = (symbol: GlobalSymbol | BlockAddress): GlobalSymbol => {
      const found = globals.get(symbol.name);
      if (!found) throw new GiselError(`${formatSymbol(symbol)} is not declared in the IR module`);
      return found;
    };
    try {
      const [variable] = parseIR(`@0 = global ${formatVerbatim(text + declarations)}`)
        .open(machine)
        .module.globals.values();
      const items = (variable.kind === 'variable' ? variable.data : undefined) ?? [];
      const data = items.map((item) =>
        item.kind === 'address' ? { ...item, symbol: ours(item.symbol), base: item.base && ours(item.base) } : item,
      );
      return { data, align: variable.align };
    } catch (error) {
      throw error instanceof GiselError ? this.source.error(position, error.diagnostics[0].message) : error;
    }
  }

  private missing(what: string, name: string, owner: GlobalSymbol, position: Position): GiselError {
    return this.source.error(position, `the IR of ${formatSymbol(owner)} has no ${what} %${formatLocalName(name)}`);
  }

  private localsOf(symbol: GlobalSymbol): Locals | undefined {
    const known = this.locals.get(symbol);
    const owner = this.definitions.get(symbol);
    if (known || !owner || !this.ir) return known;
    const { parameters, blocks } = this.ir.body(owner);
    const pointers = new Map<string, number>();
    for (const values of [parameters, ...blocks.map((block) => block.instructions)]) {
      for (const { name, type } of values) if (type.kind === 'pointer') pointers.set(String(name), type.addressSpace);
    }
    const locals = {
      owner,
      pointers,
      parameters: new Set(parameters.map(({ name }) => String(name))),
      blocks: new Map(blocks.map(({ name }) => [String(name), name])),
    };
    this.locals.set(symbol, locals);
    return locals;
  }
}

/** What precedes the IR is blanked, so that the reader's lines and columns are those of the file. */
function readInPlace({ name, text }: SourceFile, { start, end }: Literal): IRModule {
  const blanked = text.slice(0, start).replace(/[^\n]+/g, (line) => ' '.repeat(line.length));
  return readIRModule(new ByteSource(name, blanked + text.slice(start, end)), { lazy: true });
}
