// Which section each global goes in. Assembly and object files both follow this.
import type { Module, StaticInitializer } from '../ir/module.js';
import type { GlobalFunction, GlobalSymbol, GlobalVariable } from '../ir/symbols.js';

export enum SectionType {
  Bits = 1,
  Symbols = 2,
  Strings = 3,
  Rela = 4,
  Note = 7,
  Zeros = 8,
  Rel = 9,
  InitArray = 14,
  FiniArray = 15,
  PreinitArray = 16,
  Group = 17,
  ExtendedIndices = 18,
}

export enum SectionFlag {
  Write = 0x1,
  Alloc = 0x2,
  Execute = 0x4,
  Merge = 0x10,
  Strings = 0x20,
  InfoLink = 0x40,
  Group = 0x200,
  ThreadLocal = 0x400,
  Retain = 0x200000,
}

export interface Section {
  readonly name: string;
  /** A `SectionType`, or one of the target's. */
  readonly type: number;
  /** `SectionFlag`s. */
  readonly flags: number;
  readonly entrySize?: number;
  /** The comdat that it is kept or dropped with. */
  readonly group?: string;
}

const { Write, Alloc, Execute, ThreadLocal, Merge, Strings } = SectionFlag;

export const TEXT: Section = { name: '.text', type: SectionType.Bits, flags: Alloc | Execute };
export const READ_ONLY: Section = { name: '.rodata', type: SectionType.Bits, flags: Alloc };
const RELOCATED: Section = { name: '.data.rel.ro', type: SectionType.Bits, flags: Alloc | Write };
const DATA: Section = { name: '.data', type: SectionType.Bits, flags: Alloc | Write };
const BSS: Section = { name: '.bss', type: SectionType.Zeros, flags: Alloc | Write };
const TLS_DATA: Section = { name: '.tdata', type: SectionType.Bits, flags: Alloc | Write | ThreadLocal };
const TLS_BSS: Section = { name: '.tbss', type: SectionType.Zeros, flags: Alloc | Write | ThreadLocal };
const INIT: Section = { name: '.init_array', type: SectionType.InitArray, flags: Alloc | Write };
const FINI: Section = { name: '.fini_array', type: SectionType.FiniArray, flags: Alloc | Write };
const PREINIT: Section = { name: '.preinit_array', type: SectionType.PreinitArray, flags: Alloc | Write };
const NOTE: Section = { name: '.note', type: SectionType.Note, flags: Alloc };

export const COMMENT: Section = { name: '.comment', type: SectionType.Bits, flags: Merge | Strings, entrySize: 1 };
/** Tells the linker that the stack need not be executable. */
export const STACK_NOTE: Section = { name: '.note.GNU-stack', type: SectionType.Bits, flags: 0 };

/** A section that the user names takes the kind of the one of these whose name begins it. */
const KNOWN = [BSS, TLS_DATA, TLS_BSS, INIT, FINI, PREINIT, NOTE, DATA, READ_ONLY, TEXT];

const DEFAULT_PRIORITY = 65535;

export const holdsZeros = ({ type }: Section): boolean => type === BSS.type;

export function isDefined(symbol: GlobalSymbol): boolean {
  if (symbol.linkage === 'available_externally') return false;
  return symbol.kind === 'function' ? symbol.hasBody : symbol.kind === 'alias' || symbol.data !== undefined;
}

/** Equal sections are one object. */
const retention = ({ retained }: GlobalSymbol): number => (retained ? SectionFlag.Retain : 0);

export class Sections {
  private readonly interned = new Map<string, Section>();
  /** For each section that the user names, the flags that all its globals together need. */
  private readonly namedFlags = new Map<string, number>();
  /** The named sections that hold more than variables which are zero-filled. */
  private readonly filled = new Set<string>();

  constructor(private readonly module: Module) {
    for (const symbol of module.globals.values()) {
      if (symbol.section === undefined || symbol.kind === 'alias' || !isDefined(symbol)) continue;
      if (symbol.kind === 'function' || !symbol.isZeroFilled) this.filled.add(symbol.section);
      const flags = this.kindOf(symbol).flags | retention(symbol);
      this.namedFlags.set(symbol.section, (this.namedFlags.get(symbol.section) ?? 0) | flags);
    }
  }

  of(symbol: GlobalFunction | GlobalVariable): Section {
    const { section: name, comdat } = symbol;
    if (name === undefined) return this.ownOrShared(this.kindOf(symbol), symbol);
    const known = KNOWN.find((kind) => name === kind.name || name.startsWith(`${kind.name}.`));
    if (known && holdsZeros(known) && (symbol.kind === 'function' || !symbol.isAllZeros)) {
      throw this.module.source.error(symbol.position, `'${symbol.name}' is not zero, so it cannot go in '${name}'`);
    }
    const otherwise = this.filled.has(name) ? SectionType.Bits : SectionType.Zeros;
    return this.intern({ name, type: known?.type ?? otherwise, flags: known?.flags ?? 0 }, comdat);
  }

  /** For a function's jump tables and constants, which the linker must drop if it drops the function. */
  tablesOf(symbol: GlobalFunction): Section {
    const { machine } = this.module;
    const holdsAddresses =
      machine.target.assembly?.jumpTableDirective === undefined && machine.target.translation?.jumpTables;
    return this.ownOrShared(
      holdsAddresses && machine.options.relocationModel === 'pic' ? RELOCATED : READ_ONLY,
      symbol,
    );
  }

  /** The module's constructors and destructors, each with its section, in the order of their emission. */
  initializers(): { section: Section; function: GlobalSymbol }[] {
    const place = (kind: Section, list: readonly StaticInitializer[]): { section: Section; function: GlobalSymbol }[] =>
      list.map((entry) => {
        const name = entry.priority === DEFAULT_PRIORITY ? kind.name : `${kind.name}.${entry.priority}`;
        return { section: this.intern({ ...kind, name }, entry.key?.comdat), function: entry.function };
      });
    return [...place(INIT, this.module.constructors), ...place(FINI, this.module.destructors)];
  }

  private kindOf(symbol: GlobalFunction | GlobalVariable): Section {
    if (symbol.kind === 'function') return TEXT;
    if (symbol.threadLocal) return symbol.isAllZeros ? TLS_BSS : TLS_DATA;
    if (!symbol.constant) return symbol.isAllZeros ? BSS : DATA;
    const isPic = this.module.machine.options.relocationModel === 'pic';
    return isPic && symbol.data?.some((item) => item.kind === 'address') ? RELOCATED : READ_ONLY;
  }

  private ownOrShared(kind: Section, symbol: GlobalFunction | GlobalVariable): Section {
    const setting =
      this.module.machine.options.settings[symbol.kind === 'function' ? 'function-sections' : 'data-sections'];
    if (symbol.comdat === undefined && setting === undefined && !symbol.retained) return this.intern(kind, undefined);
    const own = { ...kind, name: `${kind.name}.${symbol.name}`, flags: kind.flags | retention(symbol) };
    return this.intern(own, symbol.comdat);
  }

  private intern(section: Section, group: string | undefined): Section {
    const key = group === undefined ? section.name : `${section.name}\0${group}`;
    let known = this.interned.get(key);
    if (!known) {
      const flags = section.flags | (this.namedFlags.get(section.name) ?? 0);
      if (group !== undefined) known = { ...section, group, flags: flags | SectionFlag.Group };
      else known = flags === section.flags ? section : { ...section, flags };
      this.interned.set(key, known);
    }
    return known;
  }
}
