// Which section each global goes in.
import { type Section, SectionFlag } from '../contracts/mc-symbols.js';
import type { Module, StaticInitializer } from '../ir/module.js';
import type { GlobalFunction, GlobalSymbol, GlobalVariable } from '../ir/symbols.js';
import type { SectionScheme } from '../mc/object-format.js';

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
    private readonly scheme: SectionScheme,
  ) {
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
    const known = this.scheme.impliedBy(name);
    if (known?.type === 'zeros' && (symbol.kind === 'function' || !symbol.isAllZeros)) {
      throw this.module.source.error(symbol.position, `'${symbol.name}' is not zero, so it cannot go in '${name}'`);
    }
    return this.intern({ type: this.filled.has(name) ? 'bytes' : 'zeros', flags: 0, ...known, name }, comdat);
  }

  /** For a function's jump tables and constants, which the linker must drop if it drops the function. */
  tablesOf(symbol: GlobalFunction): Section {
    const { machine } = this.module;
    const { target, options } = machine;
    const { modifier, fromTable } = target.jumpTableEntry?.(machine) ?? {};
    const holdsAddresses = target.translation?.jumpTables && modifier === undefined && !fromTable;
    const { relocatedConstants, constants } = this.scheme.sections;
    return this.ownOrShared(
      holdsAddresses && options.relocationModel === 'pic' ? relocatedConstants : constants,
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
    const { constructors, destructors } = this.scheme.sections;
    return [...place(constructors, this.module.constructors), ...place(destructors, this.module.destructors)];
  }

  private kindOf(symbol: GlobalFunction | GlobalVariable): Section {
    const { sections } = this.scheme;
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
    if (symbol.comdat === undefined && setting === undefined && !symbol.retained) return this.intern(kind, undefined);
    const own = { ...kind, name: `${kind.name}.${symbol.name}`, flags: kind.flags | retention(symbol) };
    return this.intern(own, symbol.comdat);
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
