// COFF's directives, as they are printed.
import type { Section } from '../../contracts/mc-symbols.js';
import type { DirectivePrinter } from '../object-format.js';
import { StorageClass } from './file.js';
import { type Selection, describe, sections } from './sections.js';

const FUNCTION = 32;

export const coffSyntax = (selectionOf: (section: Section) => Selection): DirectivePrinter => ({
  section(out, section) {
    const { name, group } = section;
    const fields = [out.spelt(name), `"${describe(section)[0]}"`];
    if (group !== undefined) fields.push(selectionOf(section), out.spelt(group));
    out.directive(name === sections.code.name && group === undefined ? name : `.section\t${fields.join(',')}`);
  },
  binding(out, symbol) {
    if (symbol.binding === 'weak') out.directive(`.weak\t${out.nameOf(symbol)}`);
    else if (symbol.binding === 'global') out.directive(`.globl\t${out.nameOf(symbol)}`);
  },
  type(out, symbol) {
    if (symbol.type !== 'function' || symbol.isTemporary) return;
    const storageClass = symbol.binding === 'local' ? StorageClass.static : StorageClass.external;
    out.directive(`.def\t${out.nameOf(symbol)}; .scl ${storageClass}; .type ${FUNCTION}; .endef`);
  },
  common: (out, symbol, size, align) => out.directive(`.comm\t${out.nameOf(symbol)},${size},${Math.log2(align)}`),
});
