// The directives that describe symbols and call frames.
import type { McSymbol } from '../../contracts/mc-symbols.js';
import { FRAME_DIRECTIVES, dwarfNumber } from '../dwarf/frames.js';
import type { Directive, Directives } from './assembler.js';
import { checked, checkedAlignment, checkedSize } from './data-directives.js';
import type { Parser } from './parser.js';

export const marks =
  (attributes: Partial<McSymbol>): Directive =>
  (parser) =>
    parser.list(() => Object.assign(parser.namedSymbol(), attributes));

export function symbolAndComma(parser: Parser): McSymbol {
  const symbol = parser.namedSymbol();
  parser.expect(',');
  return symbol;
}

export const assignment =
  (symbol: McSymbol): Directive =>
  (parser, out) => {
    const value = parser.value();
    if (typeof value !== 'bigint' && value.modifier)
      throw parser.statement.error('a name cannot stand for this form of address');
    out.assign(symbol, value, parser.statement);
  };

const set: Directive = (parser, out) => assignment(symbolAndComma(parser))(parser, out);

/** Its alignment is in bytes, or else a power of two. */
export const common =
  (isLocal: boolean, inBytes: boolean): Directive =>
  (parser, out) => {
    const [symbol, bytes] = [symbolAndComma(parser), checkedSize(parser, parser.integer())];
    const natural = Math.min(16, 2 ** Math.floor(Math.log2(bytes || 1)));
    if (isLocal) symbol.binding = 'local';
    symbol.type = 'object';
    out.common(
      symbol,
      bytes,
      parser.accept(',') ? checkedAlignment(parser, inBytes ? parser.integer() : 2 ** parser.integer()) : natural,
      parser.statement,
    );
  };

export const symbolDirectives = (): Directives => ({
  '.globl': marks({ binding: 'global', isListed: true }),
  '.global': marks({ binding: 'global', isListed: true }),
  '.weak': marks({ binding: 'weak' }),
  '.extern': marks({}),
  '.set': set,
  '.equ': set,
  '.ident': (parser, out) => out.identify(parser.string()),
  // The module names its source already.
  '.file': (parser) => void parser.string(),
  '.error'(parser) {
    throw parser.statement.error(parser.string());
  },
});

function frameRegister(parser: Parser): number {
  const { registers } = parser.subtarget.machine.target;
  for (const regClass of registers.classes) {
    const reg = parser.register(regClass);
    if (reg !== undefined) return dwarfNumber(registers, reg);
  }
  const number = parser.integer();
  if (number < 0) throw parser.statement.error(`no register has the number ${number}`);
  return number;
}

const frameStep =
  (name: string, shape: string): Directive =>
  (parser, out) => {
    const operands = Array.from(shape, (letter, i) => {
      if (i > 0) parser.expect(',');
      return letter === 'r' ? frameRegister(parser) : parser.integer();
    });
    out.frameDirective(name, operands, parser.statement);
  };

export const frameDirectives = (): Directives => ({
  ...Object.fromEntries(
    Object.entries(FRAME_DIRECTIVES).map(([name, row]) => [`.cfi_${name}`, frameStep(name, row?.[0] ?? '')]),
  ),
  '.cfi_startproc': (parser, out) => out.beginFrame({ loaded: true, debug: false }, parser.statement),
  '.cfi_endproc': (parser, out) => out.endFrame(parser.statement),
  '.cfi_escape'(parser, out) {
    const bytes: number[] = [];
    parser.list(() => bytes.push(Number(checked(parser, parser.bigInteger(), 1))));
    out.frameDirective('escape', bytes, parser.statement);
  },
});
