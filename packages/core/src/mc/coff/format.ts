// COFF, for Microsoft's linker and for GNU's. A comdat is a section with a key symbol; what else is in the comdat lies in
// sections that are associated with that one.
import type { FixupKind } from '../../contracts/encoding.js';
import { Expr, type McSymbol, type Section } from '../../contracts/mc-symbols.js';
import type { ObjectFormat } from '../../contracts/object-format.js';
import type { EmitterHook } from '../../contracts/streamer.js';
import type { Module } from '../../ir/module.js';
import type { GlobalSymbol } from '../../ir/symbols.js';
import type { Directives } from '../assembler/assembler.js';
import { relocationType } from '../fixups.js';
import type { ObjectBuilder } from '../object-builder.js';
import type {
  DirectivePrinter,
  FileFormat,
  FileOutput,
  FormatFactory,
  InitializerList,
  LineWriter,
  ObjectContents,
  Output,
  Unwinder,
} from '../object-format.js';
import { quoted } from '../printer/spelling.js';
import type { SymbolTable } from '../symbol-table.js';
import { CodeViewLines } from './codeview.js';
import { type CoffDescription, Modifier } from './description.js';
import { coffDirectives } from './directives.js';
import { LARGEST_COMMON_ALIGN, writeLinkerOptions } from './linker-options.js';
import { type CoffSection, type Selection, impliedBy, initializerSection, sections } from './sections.js';
import { coffSyntax } from './syntax.js';
import { UnwindTables } from './unwind-tables.js';
import { PrologueUnwinder, unwindPrinter } from './unwinder.js';
import { CoffWriter, LARGEST_ALIGN } from './writer.js';

export function coffFormat(description: CoffDescription): ObjectFormat {
  const format: FormatFactory = {
    name: 'COFF',
    globalPrefix: '',
    comparesComdats: true,
    open: (module) => new Coff(module, description),
  };
  return format;
}

const POINTER_SIZE = 8;

class Coff implements FileFormat {
  readonly globalPrefix = '';
  readonly privatePrefix = '.L';
  readonly sections = sections;
  readonly impliedBy = impliedBy;
  readonly syntax: DirectivePrinter = coffSyntax(this.selectionOf.bind(this));
  private readonly imports = new Set<McSymbol>();
  /** Each `.refptr`, by the symbol that it points to. */
  private readonly pointers = new Map<McSymbol, McSymbol>();
  /** The global that is the key of each comdat, by the name of its symbol. */
  private readonly keys = new Map<string, GlobalSymbol>();
  private output: FileOutput | undefined = undefined;
  private tables: UnwindTables | undefined = undefined;
  private usesFloats = false;

  constructor(
    private readonly module: Module,
    private readonly description: CoffDescription,
  ) {}

  describeSymbol(symbol: McSymbol, global: GlobalSymbol): void {
    if (global.dllStorage === 'import') this.imports.add(symbol);
    // Its comdat already lets another definition take its place.
    if (symbol.binding === 'weak' && global.comdat !== undefined && global.kind !== 'alias') symbol.binding = 'global';
  }

  rewriteAddress(address: Expr, table: SymbolTable): Expr {
    const { symbol, addend, modifier, base } = address;
    if (base?.name === '__ImageBase') return new Expr(symbol, addend, Modifier.fromImageBase);
    if (modifier !== this.description.pointerModifier) return address;
    if (this.imports.has(symbol)) return new Expr(table.named(`__imp_${symbol.name}`, false));
    const pointer = table.named(`.refptr.${symbol.name}`, false);
    this.pointers.set(symbol, pointer);
    return new Expr(pointer);
  }

  /** GNU's linker keeps associated sections, so the tables of a function that it may drop lie with the code. */
  ownSection(kind: Section, { name, kind: what, comdat }: GlobalSymbol): Section {
    const own = what === 'function' && comdat !== undefined ? sections.code : kind;
    return { ...own, name: `${own.name}$${name}` };
  }

  groupOf({ comdat, position }: GlobalSymbol): string | undefined {
    const { module, output } = this;
    if (comdat === undefined || !output) return comdat;
    const key = module.globals.get(comdat.startsWith('\x01') ? comdat.slice(1) : comdat);
    if (!key || !output.defines(key) || definitionOf(key).comdat !== comdat)
      throw module.source.error(position, `in COFF, the comdat '${comdat}' must hold a definition of that name`);
    const { name } = output.symbolOf(key);
    this.keys.set(name, key);
    return name;
  }

  initializerSection(list: InitializerList, priority: number | undefined): Section {
    return initializerSection(this.description, list, priority);
  }

  /** Its destructors run from the start, and so are reversed too. */
  runsBackwards(): boolean {
    return this.description.toolchain === 'gnu';
  }

  sectionOffset(label: McSymbol): Expr {
    return new Expr(label, 0, Modifier.fromSection);
  }

  emitterHook(output: FileOutput): EmitterHook {
    const { description } = this;
    this.output = output;
    return {
      addFunction: (fn) => void (this.usesFloats ||= description.toolchain === 'msvc' && description.usesFloats(fn)),
      addGlobal: this.check.bind(this),
    };
  }

  unwinder(out: Output): Unwinder {
    return new PrologueUnwinder(
      out.kind === 'object' ? this.tablesOf(out) : unwindPrinter(out, this.module.machine.target),
    );
  }

  /** A front end asks for either or both. If it says nothing, the toolchain's debuggers decide. */
  lineWriters(output: FileOutput, dwarf: LineWriter): LineWriter[] {
    const { flags, debugInfo } = this.module;
    const wantsDwarf = flags.has('Dwarf Version');
    if (!debugInfo || !(flags.get('CodeView') ?? (this.description.toolchain === 'msvc' && !wantsDwarf)))
      return [dwarf];
    return [...(wantsDwarf ? [dwarf] : []), new CodeViewLines(output, debugInfo, this.beside.bind(this))];
  }

  endFile(out: Output): void {
    for (const [symbol, pointer] of this.pointers) {
      const section: CoffSection = {
        ...sections.constants,
        name: `.rdata$${pointer.name}`,
        group: pointer.name,
        selection: 'discard',
      };
      out.switchTo(section);
      declare(out, pointer);
      out.align(POINTER_SIZE);
      out.label(pointer);
      out.value(POINTER_SIZE, new Expr(symbol));
    }
    if (this.usesFloats && !this.module.globals.has('_fltused')) declare(out, out.symbolNamed('_fltused'));
    this.tables?.write(this.beside.bind(this));
    writeLinkerOptions(this.module, this.description, this.output as FileOutput);
  }

  header(fileName: string): string[] {
    return [`.file\t${quoted(fileName)}`];
  }

  directives(out: ObjectBuilder): Directives {
    return coffDirectives(this.tablesOf(out));
  }

  canRelocate(kind: FixupKind, modifier: string | undefined): boolean {
    return relocationType(this.description, kind, modifier) !== undefined;
  }

  write(contents: ObjectContents, fileName: string): Uint8Array {
    return new CoffWriter(this.description, contents, fileName).write(this.selectionOf.bind(this));
  }

  private tablesOf(out: ObjectBuilder): UnwindTables {
    return (this.tables ??= new UnwindTables(out));
  }

  /** Of a section that has a group. */
  private selectionOf(section: CoffSection): Selection {
    if (section.selection) return section.selection;
    const key = definitionOf(this.keys.get(section.group as string) as GlobalSymbol);
    if (key.kind === 'alias' || this.output?.sectionOf(key).name !== section.name) return 'associative';
    return key.keepsLargest ? 'largest' : 'discard';
  }

  /** In place of association, GNU's linker drops all but the first of the sections that have one name. */
  private beside(table: Section, code: Section): CoffSection {
    const { group } = code;
    if (group === undefined) return table;
    const isByName =
      this.description.toolchain === 'gnu' &&
      this.selectionOf(code) === 'discard' &&
      this.keys.get(group)?.hasLocalLinkage === false;
    return isByName && table.type !== 'debug'
      ? { ...table, name: `${table.name}$${group}`, group: '', selection: 'discard' }
      : { ...table, group, selection: 'associative' };
  }

  /** Refuses what COFF cannot say of a global, and leaves the rest to the walk. */
  private check(global: GlobalSymbol): boolean {
    const { name, align, position, linkage, dllStorage, threadLocal } = global;
    const { source } = this.module;
    const limit = linkage === 'common' && this.description.toolchain === 'msvc' ? LARGEST_COMMON_ALIGN : LARGEST_ALIGN;
    if (align > limit && this.output?.defines(global))
      throw source.error(position, `'${name}' is aligned to ${align} bytes; COFF's limit is ${limit}`);
    if (threadLocal && dllStorage)
      throw source.error(position, `'${name}' is thread-local, so no other DLL can reach it`);
    return false;
  }
}

const definitionOf = (global: GlobalSymbol): GlobalSymbol => (global.kind === 'alias' && global.aliasee) || global;

function declare(out: Output, symbol: McSymbol): void {
  symbol.binding = 'global';
  symbol.isListed = true;
  if (out.kind === 'assembly') out.declare(symbol);
}
