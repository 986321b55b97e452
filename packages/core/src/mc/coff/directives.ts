// The directives that only COFF has, as the assembler reads them.
import { type McSymbol, SectionFlag } from '../../contracts/mc-symbols.js';
import type { Reg } from '../../ir/register.js';
import type { Directive, Directives } from '../assembler/assembler.js';
import { integers } from '../assembler/data-directives.js';
import type { Parser } from '../assembler/parser.js';
import { sectionDirectives } from '../assembler/section-directives.js';
import { common } from '../assembler/symbol-directives.js';
import type { ObjectBuilder } from '../object-builder.js';
import { Modifier } from './description.js';
import { StorageClass } from './file.js';
import { type CoffSection, SELECTIONS, type Selection, impliedBy, sections } from './sections.js';
import { STEPS, type Step, type UnwindStreamer } from './unwind-tables.js';

const { Write, Alloc, Execute, Exclude } = SectionFlag;

function readKind(parser: Parser): Pick<CoffSection, 'type' | 'flags'> {
  const letters = parser.string();
  const unknown = /[^abdDinrwxy]/.exec(letters)?.[0];
  if (unknown) throw parser.statement.error(`the section flag '${unknown}' is not supported`);
  const has = (letter: string): boolean => letters.includes(letter);
  const isWritable = has('w') || !/[rxy]/.test(letters);
  const kept = has('n') ? Exclude : has('D') ? 0 : Alloc;
  return {
    type: has('i') ? 'note' : has('b') ? 'zeros' : 'bytes',
    flags: kept | (isWritable ? Write : 0) | (has('x') ? Execute : 0),
  };
}

/** `name, "flags", selection, key`, as far as it goes. */
function readSection(parser: Parser, out: ObjectBuilder): CoffSection {
  const name = parser.match(/[^\s,"]+/y)?.[0] ?? parser.string();
  const implied = out.find(name) ?? impliedBy(name) ?? sections.data;
  const { type, flags } = parser.accept(',') ? readKind(parser) : implied;
  const section = { name, type, flags: name.startsWith('.debug') ? 0 : flags };
  if (!parser.accept(',')) return section;
  const selection = parser.match(/\w+/y)?.[0] ?? '';
  if (!Object.hasOwn(SELECTIONS, selection))
    throw parser.statement.error(`the comdat selection '${selection}' is not supported`);
  parser.expect(',');
  return { ...section, selection: selection as Selection, group: parser.namedSymbol().name };
}

/** `.def name`, then its storage class and type, then `.endef`. */
function definitionDirectives(): Directives {
  let defined: McSymbol | undefined;
  const within = (parser: Parser): McSymbol => {
    if (defined) return defined;
    throw parser.statement.error("this has no '.def'");
  };
  return {
    '.def': (parser) => void (defined = parser.namedSymbol()),
    '.scl'(parser) {
      const [symbol, number] = [within(parser), parser.integer()];
      if (number === StorageClass.external) symbol.binding ??= 'global';
      else if (number !== StorageClass.static)
        throw parser.statement.error(`the storage class ${number} is not supported`);
    },
    '.type': (parser) => void (within(parser).type = parser.integer() & 0x20 ? 'function' : 'none'),
    '.endef'(parser) {
      within(parser);
      defined = undefined;
    },
  };
}

function readRegister(parser: Parser, bits: number): Reg {
  for (const regClass of parser.subtarget.machine.target.registers.classes) {
    const reg = regClass.bits === bits ? parser.register(regClass) : undefined;
    if (reg !== undefined) return reg;
  }
  throw parser.error(`expected a register of ${bits} bits`);
}

function unwindDirectives(tables: UnwindStreamer): Directives {
  const step =
    (name: Step['name']): Directive =>
    (parser) => {
      const shape = STEPS[name];
      const reg = shape.includes('r') ? readRegister(parser, name === 'savexmm' ? 128 : 64) : undefined;
      if (shape.length > 1) parser.expect(',');
      tables.step({ name, reg, bytes: shape.includes('o') ? parser.integer() : undefined }, parser.statement);
    };
  return {
    ...Object.fromEntries(Object.keys(STEPS).map((name) => [`.seh_${name}`, step(name as Step['name'])])),
    '.seh_proc': (parser) => tables.begin(parser.namedSymbol(), parser.statement),
    '.seh_endprologue': (parser) => tables.endPrologue(parser.statement),
    '.seh_endproc': (parser) => tables.end(parser.statement),
    // The first version of the tables does not list epilogues.
    '.seh_startepilogue': () => undefined,
    '.seh_endepilogue': () => undefined,
  };
}

export const coffDirectives = (tables: UnwindStreamer): Directives => ({
  ...sectionDirectives(readSection, { '.text': sections.code, '.data': sections.data, '.bss': sections.zeros }),
  ...definitionDirectives(),
  ...unwindDirectives(tables),
  '.comm': common(false, false),
  '.lcomm': common(true, true),
  '.rva': integers(4, Modifier.fromImageBase),
  '.secrel32': integers(4, Modifier.fromSection),
  '.secidx': integers(2, Modifier.sectionNumber),
});
