// The directives of Apple's assembler, as they are printed.
import type { McSymbol } from '../../contracts/mc-symbols.js';
import type { DirectivePrinter } from '../object-format.js';
import { type MachOSection, specifierOf } from './sections.js';
import { DESCRIPTIONS, type Descriptions } from './symbols.js';

/** `defined` tells a weak definition from a weak reference. */
export function machOSyntax(descriptions: Descriptions, defined: ReadonlySet<McSymbol>): DirectivePrinter {
  return {
    section: (out, section) => out.directive(`.section\t${specifierOf(section as MachOSection)}`),
    binding(out, symbol) {
      const { binding, visibility } = symbol;
      const mark = (directive: string): void => out.directive(`${directive}\t${out.nameOf(symbol)}`);
      if (defined.has(symbol) && binding !== 'local') mark(visibility === 'hidden' ? '.private_extern' : '.globl');
      const bits = descriptions.of(symbol, defined.has(symbol));
      for (const [directive, bit] of Object.entries(DESCRIPTIONS)) if (bits & bit) mark(directive);
    },
    common: (out, symbol, size, align) => out.directive(`.comm\t${out.nameOf(symbol)},${size},${Math.log2(align)}`),
  };
}
