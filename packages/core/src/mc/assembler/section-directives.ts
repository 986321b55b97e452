// The directives that choose a section, in ELF's syntax.
import { type Section, SectionFlag, type SectionType } from '../../contracts/mc-symbols.js';
import { ELF_FLAGS, ELF_TYPES } from '../elf/sections.js';
import type { ObjectBuilder } from '../object-builder.js';
import type { Directive, Directives } from './assembler.js';
import type { Parser } from './parser.js';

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

export function sectionDirectives(): Directives {
  let previous: Section | undefined;
  const stack: (readonly [current: Section, previous: Section | undefined])[] = [];
  const enter = (out: ObjectBuilder, section: Section): void => {
    previous = out.current.header;
    out.switchTo(section);
  };
  const standard =
    (kind: 'code' | 'data' | 'zeros' | 'constants'): Directive =>
    (_, out) =>
      enter(out, out.format.sections[kind]);
  return {
    '.text': standard('code'),
    '.data': standard('data'),
    '.bss': standard('zeros'),
    '.rodata': standard('constants'),
    '.section': (parser, out) => enter(out, readSection(parser, out)),
    '.pushsection'(parser, out) {
      stack.push([out.current.header, previous]);
      enter(out, readSection(parser, out));
    },
    '.popsection'(parser, out) {
      const saved = stack.pop();
      if (!saved) throw parser.statement.error("this has no '.pushsection'");
      out.switchTo(saved[0]);
      previous = saved[1];
    },
    '.previous'(parser, out) {
      if (!previous) throw parser.statement.error('there is no previous section');
      enter(out, previous);
    },
  };
}
