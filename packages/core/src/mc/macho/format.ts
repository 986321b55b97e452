// Mach-O. Its linkers cut each section into atoms, one at each symbol. They keep one copy of a weak atom, so it needs no
// comdats; and they drop unused ones, so it needs no section for each function.
import type { FixupKind } from '../../contracts/encoding.js';
import { Expr, type McSymbol, type Section } from '../../contracts/mc-symbols.js';
import type { ObjectFormat } from '../../contracts/object-format.js';
import type { EmitterHook } from '../../contracts/streamer.js';
import type { Module } from '../../ir/module.js';
import type { GlobalFunction, GlobalSymbol, GlobalVariable } from '../../ir/symbols.js';
import type { Directives } from '../assembler/assembler.js';
import type {
  DirectivePrinter,
  FileFormat,
  FileOutput,
  FormatFactory,
  InitializerList,
  ObjectContents,
  Output,
  Unwinder,
} from '../object-format.js';
import { buildVersionDirective, buildVersionOf } from './build-version.js';
import type { MachODescription } from './description.js';
import { machODirectives } from './directives.js';
import { mayBeEmpty, mayDefineSymbols } from './instructions.js';
import { place } from './placement.js';
import { SLOT, canRelocate } from './relocations.js';
import { SectionTable, sections } from './sections.js';
import { DESCRIPTIONS, Descriptions } from './symbols.js';
import { machOSyntax } from './syntax.js';
import { defineThreadLocal } from './thread-locals.js';
import { CompactUnwinder } from './unwinder.js';
import { MachOWriter } from './writer.js';

export function machOFormat(description: MachODescription): ObjectFormat {
  const format: FormatFactory = { name: 'Mach-O', globalPrefix: '_', open: (module) => new MachO(module, description) };
  return format;
}

/** An image is loaded at any multiple of the size of a page. */
const LARGEST_ALIGN = 0x4000;

/** Why Mach-O cannot define this global. */
function obstacleTo(global: GlobalSymbol): string | undefined {
  if (global.kind === 'alias') {
    const { aliasee, offset } = global;
    if (offset === 0) return undefined;
    if (aliasee?.threadLocal) return 'an alias cannot point into a thread-local variable';
    const isWithin = offset > 0 && (aliasee?.kind !== 'variable' || offset < aliasee.size);
    return isWithin ? undefined : 'an alias cannot point outside its global';
  }
  if (global.threadLocal && global.section !== undefined) return 'a thread-local variable cannot name its section';
  return global.align > LARGEST_ALIGN ? `nothing can be aligned to more than ${LARGEST_ALIGN} bytes` : undefined;
}

class MachO implements FileFormat {
  readonly globalPrefix = '_';
  readonly privatePrefix = 'L';
  readonly atomPrefix = 'l';
  readonly hasWideFrames = true;
  readonly slotModifier = SLOT;
  readonly sections = sections;
  readonly syntax: DirectivePrinter;
  private readonly table = new SectionTable();
  private readonly descriptions = new Descriptions();
  private readonly defined = new Set<McSymbol>();
  private output: FileOutput | undefined = undefined;
  private frames: CompactUnwinder | undefined = undefined;
  /** Assembly from the input may run on past a symbol, and then its atoms must stay together. */
  private hasSubsections: boolean;

  constructor(
    private readonly module: Module,
    private readonly description: MachODescription,
  ) {
    this.syntax = machOSyntax(this.descriptions, this.defined);
    this.hasSubsections = module.assembly.length === 0;
  }

  describeSymbol(symbol: McSymbol, global: GlobalSymbol): void {
    if (!this.output?.defines(global)) return;
    const obstacle = obstacleTo(global);
    if (obstacle !== undefined) throw this.module.source.error(global.position, `in Mach-O, ${obstacle}`);
    this.defined.add(symbol);
    if (global.retained) this.descriptions.add(symbol, DESCRIPTIONS['.no_dead_strip']);
    const isWithinAtom = global.kind === 'alias' ? global.offset !== 0 : global.kind === 'function' && global.prefix;
    if (isWithinAtom) this.descriptions.add(symbol, DESCRIPTIONS['.alt_entry']);
  }

  place(symbol: GlobalFunction | GlobalVariable, kind: Section): Section {
    return place(this.module, this.table, symbol, kind);
  }

  impliedBy(): undefined {
    return undefined;
  }

  ownSection(kind: Section): Section {
    return kind;
  }

  groupOf(): undefined {
    return undefined;
  }

  /** Entries run in the order of the module's list. */
  initializerSection(list: InitializerList): Section {
    return sections[list];
  }

  /** Linkers leave DWARF in the object, where each of its tables is the first in its section. */
  sectionOffset(label: McSymbol): Expr {
    return new Expr(label, 0, undefined, label);
  }

  emitterHook(output: FileOutput): EmitterHook {
    this.output = output;
    return {
      endFunction: (fn) => {
        this.hasSubsections &&= !mayDefineSymbols(fn);
        // An atom of no size would be another name for the next.
        if (mayBeEmpty(fn)) output.out.value(4, this.description.trap);
      },
      addGlobal(global) {
        const needsDescriptor =
          global.kind === 'variable' && global.threadLocal !== undefined && output.defines(global);
        if (needsDescriptor) defineThreadLocal(output, global);
        return needsDescriptor;
      },
    };
  }

  unwinder(out: Output, dwarf: Unwinder): Unwinder {
    return (this.frames = new CompactUnwinder(this.description, out, dwarf));
  }

  endFile(out: Output): void {
    if (out.kind === 'object') this.frames?.writeTable(out);
    else if (this.hasSubsections) out.directive('.subsections_via_symbols');
  }

  header(): string[] {
    return [buildVersionDirective(buildVersionOf(this.module, this.description))];
  }

  directives(): Directives {
    return machODirectives(this.table, this.descriptions);
  }

  canRelocate(kind: FixupKind, modifier: string | undefined): boolean {
    return canRelocate(this.description, kind, modifier);
  }

  write(contents: ObjectContents): Uint8Array {
    const { module, description, descriptions: symbols, hasSubsections } = this;
    const version = buildVersionOf(module, description);
    return new MachOWriter({ description, source: module.source, version, symbols, hasSubsections }).write(contents);
  }
}
