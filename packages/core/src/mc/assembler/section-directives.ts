// The directives that choose a section.
import type { Section } from '../../contracts/mc-symbols.js';
import type { ObjectBuilder } from '../object-builder.js';
import type { Directive, Directives } from './assembler.js';
import type { Parser } from './parser.js';

/** `readSection` reads what follows `.section`. `shorthands` are the directives that each stand for one section. */
export function sectionDirectives(
  readSection: (parser: Parser, out: ObjectBuilder) => Section,
  shorthands: Readonly<Record<string, Section>>,
): Directives {
  let previous: Section | undefined;
  const stack: (readonly [current: Section, previous: Section | undefined])[] = [];
  const enter = (out: ObjectBuilder, section: Section): void => {
    previous = out.current.header;
    out.switchTo(section);
  };
  const enters =
    (section: Section): Directive =>
    (_, out) =>
      enter(out, section);
  return {
    ...Object.fromEntries(Object.entries(shorthands).map(([name, section]) => [name, enters(section)])),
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
