// The directives that only Mach-O has, as the assembler reads them.
import type { Section } from '../../contracts/mc-symbols.js';
import type { Directive, Directives } from '../assembler/assembler.js';
import { checkedAlignment, checkedSize } from '../assembler/data-directives.js';
import type { Parser } from '../assembler/parser.js';
import { sectionDirectives } from '../assembler/section-directives.js';
import { common, marks, symbolAndComma } from '../assembler/symbol-directives.js';
import type { ObjectBuilder } from '../object-builder.js';
import { type SectionTable, sections } from './sections.js';
import { DESCRIPTIONS, type Descriptions } from './symbols.js';

const SHORTHANDS = {
  '.text': sections.code,
  '.const': sections.constants,
  '.cstring': sections.strings,
  '.literal4': sections.literals4,
  '.literal8': sections.literals8,
  '.literal16': sections.literals16,
  '.data': sections.data,
  '.const_data': sections.relocatedConstants,
  '.bss': sections.zeros,
  '.tlv': sections.threadVariables,
  '.tdata': sections.threadData,
  '.mod_init_func': sections.constructors,
  '.mod_term_func': sections.destructors,
};

/** They allow the linker or a disassembler something, and ask nothing. */
const HINTS = ['.subsections_via_symbols', '.loh', '.data_region', '.end_data_region'];

/** `symbol, size, power of two`, in a section that is not entered. */
function reserve(parser: Parser, out: ObjectBuilder, section: Section): void {
  const [symbol, size] = [symbolAndComma(parser), checkedSize(parser, parser.integer())];
  const { header } = out.current;
  out.switchTo(section);
  out.align(checkedAlignment(parser, parser.accept(',') ? 2 ** parser.integer() : 1));
  out.label(symbol, parser.statement);
  out.fill(size, 1, 0);
  out.switchTo(header);
}

export function machODirectives(table: SectionTable, descriptions: Descriptions): Directives {
  const named = (parser: Parser, specifier: string): Section =>
    table.named(specifier, (message) => parser.statement.error(message));
  const describes =
    (bits: number): Directive =>
    (parser) =>
      parser.list(() => descriptions.add(parser.namedSymbol(), bits));
  return {
    ...sectionDirectives((parser) => named(parser, parser.rest()), SHORTHANDS),
    ...Object.fromEntries(Object.entries(DESCRIPTIONS).map(([name, bit]) => [name, describes(bit)])),
    ...Object.fromEntries(HINTS.map((name) => [name, (parser: Parser) => void parser.rest()])),
    '.weak_def_can_be_hidden': describes(DESCRIPTIONS['.weak_definition'] | DESCRIPTIONS['.weak_reference']),
    '.desc'(parser) {
      const symbol = symbolAndComma(parser);
      symbol.isListed = true;
      descriptions.add(symbol, parser.integer());
    },
    '.private_extern': marks({ binding: 'global', visibility: 'hidden', isListed: true }),
    '.reference': marks({ isListed: true }),
    '.comm': common(false, false),
    '.lcomm': common(true, false),
    '.tbss': (parser, out) => reserve(parser, out, sections.threadZeros),
    '.zerofill'(parser, out) {
      const section = named(parser, `${parser.match(/[^,]*,[^,]*/y)?.[0] ?? ''},zerofill`);
      if (parser.accept(',')) reserve(parser, out, section);
    },
  };
}
