// Which section each global goes in.
import { type Section, SectionFlag } from '../contracts/mc-symbols.js';
import type { Module } from '../ir/module.js';
import type { GlobalFunction, GlobalSymbol, GlobalVariable } from '../ir/symbols.js';
import type { FileFormat, InitializerList } from '../mc/object-format.js';

const DEFAULT_PRIORITY = 65535;

export function isDefined(symbol: GlobalSymbol): boolean {
  if (symbol.linkage === 'available_externally') return false;
  return symbol.kind === 'function' ? symbol.hasBody : symbol.kind === 'alias' || symbol.data !== undefined;
}

/** The linker allocates it, so it is in no section. */
export const isCommon = ({ linkage, threadLocal }: GlobalSymbol): boolean => linkage === 'common' && !threadLocal;

const retention = ({ retained }: GlobalSymbol): number => (retained ? SectionFlag.Retain : 0);

/** Equal sections are one object. */
export class Sections {
  private readonly interned = new Map<string, Section>();
  /** For each section that the user names, the flags that all its globals together need. */
  private readonly namedFlags = new Map<string, number>();
  /** The named sections that hold more than variables which are zero-filled. */
  private readonly filled = new Set<string>();

  constructor(
    private readonly module: Module,
    private readonly format: FileFormat,
  ) {
    for (const symbol of module.globals.values()) {
      if (symbol.section === undefined || symbol.kind === 'alias' || !isDefined(symbol)) continue;
      if (symbol.kind === 'function' || !symbol.isZeroFilled) this.filled.add(symbol.section);
      const flags = this.kindOf(symbol).flags | retention(symbol);
      this.namedFlags.set(symbol.section, (this.namedFlags.get(symbol.section) ?? 0) | flags);
    }
  }

  of(symbol: GlobalFunction | GlobalVariable): Section {
    if (this.format.place) return this.format.place(symbol, this.kindOf(symbol));
    const { section: name } = symbol;
    if (name === undefined) return this.ownOrShared(this.kindOf(symbol), symbol);
    const known = this.format.impliedBy(name);
    if (known?.type === 'zeros' && (symbol.kind === 'function' || !symbol.isAllZeros)) {
      throw this.module.source.error(symbol.position, `'${symbol.name}' is not zero, so it cannot go in '${name}'`);
    }
    return this.intern(
      { type: this.filled.has(name) ? 'bytes' : 'zeros', flags: 0, ...known, name },
      this.format.groupOf(symbol),
    );
  }

  /** For a function's jump tables and constants, which the linker must drop if it drops the function. */
  tablesOf(symbol: GlobalFunction): Section {
    const { machine } = this.module;
    const { target, options } = machine;
    const { modifier, fromTable } = target.jumpTableEntry?.(machine) ?? {};
    const holdsAddresses = target.translation?.jumpTables && modifier === undefined && !fromTable;
    const { relocatedConstants, constants } = this.format.sections;
    return this.ownOrShared(
      holdsAddresses && options.relocationModel === 'pic' ? relocatedConstants : constants,
      symbol,
    );
  }

  exceptionsOf(symbol: GlobalFunction): Section {
    const { exceptions, constants } = this.format.sections;
    return this.ownOrShared(exceptions ?? constants, symbol);
  }

  /** The module's constructors and destructors, each with its section, in the order of their emission. */
  initializers(): { section: Section; function: GlobalSymbol }[] {
    const { module, format } = this;
    const place = (list: InitializerList): { section: Section; function: GlobalSymbol }[] =>
      (format.runsBackwards?.(list) ? module[list].toReversed() : module[list]).map(
        ({ priority, key, function: global }) => {
          const section = format.initializerSection(list, priority === DEFAULT_PRIORITY ? undefined : priority);
          return { section: this.intern(section, key && format.groupOf(key)), function: global };
        },
      );
    return [...place('constructors'), ...place('destructors')];
  }

  private kindOf(symbol: GlobalFunction | GlobalVariable): Section {
    const { sections } = this.format;
    if (symbol.kind === 'function') return sections.code;
    if (symbol.threadLocal) return symbol.isAllZeros ? sections.threadZeros : sections.threadData;
    if (!symbol.constant) return symbol.isAllZeros ? sections.zeros : sections.data;
    const isPic = this.module.machine.options.relocationModel === 'pic';
    return isPic && symbol.data?.some((item) => item.kind === 'address')
      ? sections.relocatedConstants
      : sections.constants;
  }

  private ownOrShared(kind: Section, symbol: GlobalFunction | GlobalVariable): Section {
    const setting =
      this.module.machine.options.settings[symbol.kind === 'function' ? 'function-sections' : 'data-sections'];
    const group = this.format.groupOf(symbol);
    const isShared = group === undefined && setting === undefined && !symbol.retained;
    return this.intern(isShared ? kind : this.format.ownSection(kind, symbol), group);
  }

  private intern(section: Section, group: string | undefined): Section {
    const key = group === undefined ? section.name : `${section.name}\0${group}`;
    let known = this.interned.get(key);
    if (!known) {
      const flags = section.flags | (this.namedFlags.get(section.name) ?? 0);
      known = flags === section.flags && group === undefined ? section : { ...section, group, flags };
      this.interned.set(key, known);
    }
    return known;
  }
}
