// The directives that only ELF has, as the assembler reads them.
import { type Section, SectionFlag, type SectionType, type SymbolType } from '../../contracts/mc-symbols.js';
import type { Directive, Directives } from '../assembler/assembler.js';
import type { Parser } from '../assembler/parser.js';
import { sectionDirectives } from '../assembler/section-directives.js';
import { common, marks, symbolAndComma } from '../assembler/symbol-directives.js';
import type { ObjectBuilder } from '../object-builder.js';
import { ELF_FLAGS, ELF_TYPES, sections } from './sections.js';

function flagsOf(parser: Parser, letters: string): number {
  return Array.from(letters.replace(/[G?]/g, '')).reduce((flags, letter) => {
    const row = ELF_FLAGS.find((each) => each[1] === letter);
    if (!row) throw parser.statement.error(`the section flag '${letter}' is not supported`);
    return flags | row[0];
  }, 0);
}

function readType(parser: Parser): Section['type'] {
  const word = parser.match(/[@%"](\w+)"?/y)?.[1] ?? '';
  const type = /^\d/.test(word) ? Number(word) : Object.entries(ELF_TYPES).find(([, row]) => row[0] === word)?.[0];
  if (type === undefined || Number.isNaN(type))
    throw parser.statement.error(`the section type '${word}' is not supported`);
  return type as SectionType | number;
}

/** `name, "flags", @type, entry size, group, comdat`, as far as it goes. */
function readSection(parser: Parser, out: ObjectBuilder): Section {
  const name = parser.match(/[^\s,"]+/y)?.[0] ?? parser.string();
  const implied = out.find(name) ?? out.format.impliedBy(name);
  const letters = parser.accept(',') ? parser.string() : undefined;
  const isUnloadedNote = implied?.type === 'note' && !letters?.includes('a');
  const flags = flagsOf(parser, letters ?? '') | (isUnloadedNote ? 0 : (implied?.flags ?? 0));
  const type = parser.accept(',') ? readType(parser) : (implied?.type ?? 'bytes');
  const entrySize = flags & SectionFlag.Merge && parser.accept(',') ? parser.integer() : implied?.entrySize;
  let group = letters?.includes('?') ? out.current.header.group : undefined;
  if (letters?.includes('G')) {
    parser.expect(',');
    group = parser.name();
    parser.expect(',');
    parser.expect('comdat');
  }
  return { name, type, flags, entrySize, group };
}

const TYPES: Readonly<Record<string, SymbolType | undefined>> = {
  function: 'function',
  func: 'function',
  gnu_indirect_function: 'indirect-function',
  gnu_ifunc: 'indirect-function',
  object: 'object',
  common: 'object',
  tls_object: 'thread-local',
  tls: 'thread-local',
  notype: 'none',
};

const type: Directive = (parser) => {
  const symbol = parser.namedSymbol();
  parser.accept(',');
  const word = parser.match(/(?:[@%#"]|STT_)?(\w+)"?/y)?.[1].toLowerCase() ?? '';
  const known = Object.hasOwn(TYPES, word) ? TYPES[word] : undefined;
  if (!known) throw parser.statement.error(`the symbol type '${word}' is not supported`);
  symbol.type = known;
};

const size: Directive = (parser, out) => {
  const [symbol, value] = [symbolAndComma(parser), parser.value()];
  out.setSize(symbol, typeof value === 'bigint' ? Number(value) : value);
};

export const elfDirectives = (): Directives => ({
  ...sectionDirectives(readSection, {
    '.text': sections.code,
    '.data': sections.data,
    '.bss': sections.zeros,
    '.rodata': sections.constants,
  }),
  '.local': marks({ binding: 'local' }),
  '.hidden': marks({ visibility: 'hidden' }),
  '.internal': marks({ visibility: 'hidden' }),
  '.protected': marks({ visibility: 'protected' }),
  '.type': type,
  '.size': size,
  '.comm': common(false, true),
  '.lcomm': common(true, true),
});
