// Which section each global goes in.
import { type Section, SectionFlag } from '../../contracts/mc-symbols.js';
import type { GiselError } from '../../diagnostics.js';
import type { Module } from '../../ir/module.js';
import type { GlobalFunction, GlobalSymbol, GlobalVariable } from '../../ir/symbols.js';
import { type SectionTable, sections } from './sections.js';

const LITERALS = new Map([4, 8, 16].map((size) => [size, sections[`literals${size as 4}`]]));

function isCString({ data = [], size }: GlobalVariable): boolean {
  const [text] = data;
  if (text.kind !== 'bytes') return size === 1 && text.kind === 'zeros';
  const end = text.bytes.indexOf(0);
  return end < 0 ? text.bytes.length === size - 1 && data[1].kind === 'zeros' : end === size - 1;
}

const aliasees = ({ globals }: Module): Set<GlobalSymbol | undefined> =>
  new Set(Array.from(globals.values(), (global) => (global.kind === 'alias' ? global.aliasee : undefined)));

/** The linker cuts these sections by their contents, and merges what is equal. */
function literalSection(module: Module, variable: GlobalVariable): Section | undefined {
  const { linkage, unnamedAddress, retained, size, align } = variable;
  if (linkage !== 'private' || !unnamedAddress || retained || align > size) return undefined;
  if (module.get(aliasees).has(variable)) return undefined;
  return align === 1 && isCString(variable) ? sections.strings : LITERALS.get(size);
}

function namedSection(module: Module, table: SectionTable, symbol: GlobalFunction | GlobalVariable): Section {
  const error = (message: string): GiselError => module.source.error(symbol.position, message);
  const section = table.named(symbol.section ?? '', error);
  if (section.type === 'zeros' && (symbol.kind === 'function' || !symbol.isAllZeros))
    throw error(`'${symbol.name}' is not zero, so it cannot go in '${section.name}'`);
  const addsCode = symbol.kind === 'function' && !(section.flags & SectionFlag.Execute);
  return addsCode ? { ...section, flags: section.flags | SectionFlag.Execute } : section;
}

/** `kind` is the standard section for such a global. */
export function place(
  module: Module,
  table: SectionTable,
  symbol: GlobalFunction | GlobalVariable,
  kind: Section,
): Section {
  if (symbol.section !== undefined) return namedSection(module, table, symbol);
  if (kind === sections.constants && symbol.kind === 'variable') return literalSection(module, symbol) ?? kind;
  // Linkers do not coalesce what is zero-filled.
  return kind === sections.zeros && /^(weak|linkonce)/.test(symbol.linkage) ? sections.data : kind;
}
