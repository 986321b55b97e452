// Puts relocations in Mach-O's terms. Each names a symbol, so that the linker knows which atom is meant.
import type { FixupKind } from '../../contracts/encoding.js';
import { errorAt } from '../../contracts/mc-inst.js';
import type { McSymbol, Section } from '../../contracts/mc-symbols.js';
import type { SourceFile } from '../../diagnostics.js';
import { fitsSigned } from '../../support/math.js';
import type { Relocation } from '../object-format.js';
import type { SectionContents } from '../section-contents.js';
import type { MachODescription } from './description.js';
import type { SectionPlace, SymbolList } from './symbols.js';

/** A `relocation_info`. A number in place of the symbol is the ordinal of a section, or an addend. */
export interface RelocationEntry {
  readonly offset: number;
  readonly target: McSymbol | number;
  readonly type: number;
  readonly size: number;
  readonly pcRelative?: boolean;
}

/** No address of a process fits in four bytes. */
const IN_DATA: readonly (string | undefined)[] = ['data8', 'relative4', 'relative8'];
const ADDEND_BITS = 24;
export const SLOT = 'slot';

export function canRelocate({ relocations }: MachODescription, { name }: FixupKind, modifier = 'plain'): boolean {
  if (modifier === SLOT) return name === 'relative4';
  return IN_DATA.includes(name) ? modifier === 'plain' : relocations[name ?? '']?.[modifier] !== undefined;
}

export class Relocator {
  constructor(
    private readonly description: MachODescription,
    private readonly source: SourceFile,
    private readonly symbols: SymbolList,
    private readonly placeOf: (section: Section) => SectionPlace,
  ) {}

  /** From the end of the section back, as linkers expect. It leaves the addends of data in the section. */
  entriesFor(section: SectionContents, relocations: readonly Relocation[]): RelocationEntry[] {
    return relocations
      .toReversed()
      .flatMap((each) => (IN_DATA.includes(each.kind.name) ? this.inData(section, each) : this.inInstruction(each)));
  }

  private inData({ header, bytes }: SectionContents, relocation: Relocation): RelocationEntry[] {
    const { offset, kind, symbol, base, addend } = relocation;
    const { unsigned, subtractor, slot } = this.description.types;
    const entry = (type: number, target: McSymbol | number): RelocationEntry => ({
      offset,
      target,
      type,
      size: kind.size,
    });
    if (relocation.modifier === SLOT) return [{ ...entry(slot, this.symbols.anchorOf(symbol)), pcRelative: true }];
    // Debuggers read the object itself, and apply no relocations.
    if (header.type === 'debug' && symbol.section && !kind.pcRelative) {
      const { ordinal, address } = this.placeOf(symbol.section);
      bytes.set(offset, kind.size, address + symbol.offset + addend);
      return [entry(unsigned, ordinal)];
    }
    const plus = this.symbols.anchorOf(symbol);
    const minus = base ? this.symbols.anchorOf(base) : kind.pcRelative ? this.symbols.startOf(header) : undefined;
    const less = minus ? (base?.offset ?? offset) - minus.offset : 0;
    bytes.set(offset, kind.size, addend + symbol.offset - plus.offset - less);
    return minus ? [entry(subtractor, minus), entry(unsigned, plus)] : [entry(unsigned, plus)];
  }

  private inInstruction({ offset, kind, modifier = 'plain', symbol, addend, origin }: Relocation): RelocationEntry[] {
    const { relocations, types } = this.description;
    const { type = 0, pcRelative, isIndirect } = relocations[kind.name ?? '']?.[modifier] ?? {};
    const target = this.symbols.anchorOf(symbol);
    const distance = addend + symbol.offset - target.offset;
    const entry = { offset, target, type, size: kind.size, pcRelative };
    if (distance === 0) return [entry];
    if (isIndirect || !fitsSigned(distance, ADDEND_BITS))
      throw errorAt(this.source, origin, `no relocation of this form reaches ${distance} bytes from '${target.name}'`);
    return [{ offset, target: distance & (2 ** ADDEND_BITS - 1), type: types.addend, size: kind.size }, entry];
  }
}
