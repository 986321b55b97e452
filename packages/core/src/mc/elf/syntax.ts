// The directives that ELF's assemblers share, as they are printed.
import type { SymbolType } from '../../contracts/mc-symbols.js';
import { ELF_FLAGS, ELF_TYPES, TEXT } from './sections.js';
import type { DirectivePrinter } from '../object-format.js';

const TYPES: Partial<Record<SymbolType, string>> = {
  function: 'function',
  'indirect-function': 'gnu_indirect_function',
};

export const elfSyntax: DirectivePrinter = {
  section(out, { name, type, flags, entrySize, group }) {
    const letters = ELF_FLAGS.map(([flag, letter]) => (flags & flag ? letter : '')).join('');
    const word = typeof type === 'number' ? `0x${type.toString(16)}` : ELF_TYPES[type][0];
    const fields = [out.spelt(name), `"${letters}${group === undefined ? '' : 'G'}"`, `@${word}`];
    if (entrySize !== undefined) fields.push(String(entrySize));
    if (group !== undefined) fields.push(out.spelt(group), 'comdat');
    out.directive(name === TEXT.name && group === undefined ? name : `.section\t${fields.join(',')}`);
  },
  binding(out, symbol) {
    const name = out.nameOf(symbol);
    if (symbol.binding === 'weak') out.directive(`.weak\t${name}`);
    else if (symbol.binding === 'global') out.directive(`.globl\t${name}`);
    if (symbol.visibility !== 'default') out.directive(`.${symbol.visibility}\t${name}`);
  },
  type(out, symbol) {
    out.directive(`.type\t${out.nameOf(symbol)},@${TYPES[symbol.type] ?? 'object'}`);
  },
  size: (out, symbol, size) => out.directive(`.size\t${out.nameOf(symbol)}, ${size}`),
  common: (out, symbol, size, align) => out.directive(`.comm\t${out.nameOf(symbol)},${size},${align}`),
};
