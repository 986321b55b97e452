// The symbol table: local symbols, then those that the file exports, then those that it imports.
import { McSymbol, type Section, SectionFlag } from '../../contracts/mc-symbols.js';
import { GiselError } from '../../diagnostics.js';
import { Bytes } from '../bytes.js';

/** Bits of `n_desc`, each with the directive that sets it. */
export const DESCRIPTIONS = {
  '.no_dead_strip': 0x20,
  '.weak_reference': 0x40,
  '.weak_definition': 0x80,
  '.alt_entry': 0x200,
  '.cold': 0x400,
};

/** The `n_desc` of the symbols of one file, beyond what their binding implies. */
export class Descriptions extends Map<McSymbol, number> {
  add(symbol: McSymbol, bits: number): void {
    this.set(symbol, (this.get(symbol) ?? 0) | bits);
  }

  of(symbol: McSymbol, isDefined: boolean): number {
    const weak = DESCRIPTIONS[isDefined ? '.weak_definition' : '.weak_reference'];
    return (this.get(symbol) ?? 0) | (symbol.binding === 'weak' ? weak : 0);
  }
}

const Type = { undefined: 0, external: 0x1, absolute: 0x2, inSection: 0xe, privateExternal: 0x10 };

/** Where a section lies in the file's one segment. Ordinals count from 1. */
export interface SectionPlace {
  readonly ordinal: number;
  readonly address: number;
}

const byName = (a: McSymbol, b: McSymbol): number => (a.name < b.name ? -1 : 1);
const isLocal = (symbol: McSymbol): boolean => symbol.isLocal && symbol.isDefined;
const isPlaced = (symbol: McSymbol): boolean => symbol.isDefined && !symbol.common;

export class SymbolList {
  private readonly listed = new Set<McSymbol>();
  private readonly starts = new Map<Section, McSymbol>();

  constructor(symbols: readonly McSymbol[]) {
    for (const symbol of symbols) {
      if (typeof symbol.value !== 'object') {
        if (symbol.isListed || (symbol.isDefined && !symbol.isTemporary)) this.listed.add(symbol);
      } else if (!symbol.isLocal) throw new GiselError(`'${symbol.name}' is exported, but stands for nothing defined`);
    }
  }

  /** The listed symbol that a relocation names in order to reach this one. */
  anchorOf(symbol: McSymbol): McSymbol {
    const { section, isTemporary, atom } = symbol;
    // A literal is an atom whether it has a symbol or not.
    const isOwn = !isTemporary || !section || section.flags & SectionFlag.Merge || symbol.isListed;
    const anchor = isOwn ? symbol : (atom ?? this.startOf(section));
    this.listed.add(anchor);
    return anchor;
  }

  /** For what comes before the section's first symbol. */
  startOf(section: Section): McSymbol {
    const start =
      this.starts.get(section) ?? Object.assign(new McSymbol(`ltmp${this.starts.size}`, false), { section });
    this.starts.set(section, start);
    this.listed.add(start);
    return start;
  }

  groups(): [local: McSymbol[], exported: McSymbol[], imported: McSymbol[]] {
    const all = [...this.listed];
    const external = all.filter((symbol) => !isLocal(symbol)).sort(byName);
    return [all.filter(isLocal), external.filter(isPlaced), external.filter((symbol) => !isPlaced(symbol))];
  }
}

/** The `nlist_64` entries, and the strings that they point into. */
export function encodeSymbols(
  symbols: readonly McSymbol[],
  descriptions: Descriptions,
  placeOf: (section: Section) => SectionPlace,
): { entries: Bytes; strings: Bytes } {
  const [entries, strings] = [new Bytes(true), new Bytes(true)];
  strings.skip(1);
  for (const symbol of symbols) {
    const { section, common, value, offset, size, visibility } = symbol;
    const place = section && placeOf(section);
    const kind = place ? Type.inSection : typeof value === 'bigint' ? Type.absolute : Type.undefined;
    const isHidden = visibility === 'hidden' && symbol.isDefined;
    const scope = isLocal(symbol) ? 0 : Type.external | (isHidden ? Type.privateExternal : 0);
    entries.integer(4, strings.string(symbol.name)).integer(1, kind | scope);
    entries.integer(1, place?.ordinal ?? 0);
    entries.integer(2, descriptions.of(symbol, symbol.isDefined) | (Math.log2(common?.align ?? 1) << 8));
    entries.integer(8, place ? place.address + offset : typeof value === 'bigint' ? value : common ? Number(size) : 0);
  }
  strings.align(8);
  return { entries, strings };
}
