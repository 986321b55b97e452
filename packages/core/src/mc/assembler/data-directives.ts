// The directives that put data and padding in a section.
import { Expr } from '../../contracts/mc-symbols.js';
import { bytesOf } from '../../support/byte-string.js';
import { isPowerOf2 } from '../../support/math.js';
import { Bytes } from '../bytes.js';
import type { ObjectBuilder } from '../object-builder.js';
import type { Directive, Directives } from './assembler.js';
import { LARGEST_SIZE } from './limits.js';
import type { Parser } from './parser.js';

export function checked(parser: Parser, value: bigint, size: number): bigint {
  if (BigInt.asUintN(8 * size, value) === value || BigInt.asIntN(8 * size, value) === value) return value;
  throw parser.statement.error(`${value} does not fit in ${size} ${size === 1 ? 'byte' : 'bytes'}`);
}

export const integers =
  (size: number, modifier?: string): Directive =>
  (parser, out) =>
    parser.list(() => {
      const value = parser.value();
      if (value instanceof Expr) out.value(size, modifier ? value.withModifier(modifier) : value, parser.statement);
      else if (modifier) throw parser.statement.error('this form of address needs a symbol');
      else out.value(size, checked(parser, value, size), parser.statement);
    });

const floats =
  (size: 4 | 8): Directive =>
  (parser, out) =>
    parser.list(() => {
      const text = parser.match(/[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf(?:inity)?|nan)/iy)?.[0];
      if (text === undefined) throw parser.error('expected a decimal number');
      const value = Number(text.replace(/inf\w*/i, 'Infinity'));
      const bits =
        size === 4 ? new Uint32Array(Float32Array.of(value).buffer) : new BigUint64Array(Float64Array.of(value).buffer);
      out.value(size, bits[0], parser.statement);
    });

const strings =
  (ending: string): Directive =>
  (parser, out) =>
    parser.list(() => out.bytes(bytesOf(parser.string() + ending), parser.statement));

const leb128 =
  (signed: boolean): Directive =>
  (parser, out) =>
    parser.list(() => {
      const value = parser.bigInteger();
      out.bytes(
        new Bytes(true).variable(signed ? value : BigInt.asUintN(64, value), signed).contents,
        parser.statement,
      );
    });

/** One that is left out, even between commas, is undefined. */
function optional(parser: Parser): bigint | undefined {
  return parser.accept(',') && !parser.match(/(?=,)/y) ? parser.bigInteger() : undefined;
}

export function checkedSize(parser: Parser, bytes: number): number {
  if (bytes >= 0 && bytes <= LARGEST_SIZE) return bytes;
  throw parser.statement.error(`a size must be from 0 to ${LARGEST_SIZE} bytes, not ${bytes}`);
}

/** A section of zeros takes no room. */
function spendPadding({ context, statement }: Parser, out: ObjectBuilder, bytes: number): void {
  if (out.current.header.type !== 'zeros') context.padding.spend(bytes, statement);
}

const space: Directive = (parser, out) => {
  const size = checkedSize(parser, parser.integer());
  spendPadding(parser, out, size);
  out.fill(size, 1, checked(parser, optional(parser) ?? 0n, 1), parser.statement);
};

const fill: Directive = (parser, out) => {
  const count = checkedSize(parser, parser.integer());
  const size = Math.min(8, checkedSize(parser, Number(optional(parser) ?? 1)));
  spendPadding(parser, out, checkedSize(parser, count * size));
  out.fill(count, size, Number(BigInt.asUintN(32, optional(parser) ?? 0n)), parser.statement);
};

export function checkedAlignment(parser: Parser, bytes: number): number {
  if (isPowerOf2(bytes) && bytes <= LARGEST_SIZE) return bytes;
  throw parser.statement.error(`an alignment must be a power of two up to ${LARGEST_SIZE}, not ${bytes}`);
}

export const alignment =
  (inBytes: boolean, size = 1): Directive =>
  (parser, out) => {
    const number = parser.integer();
    const bytes = checkedAlignment(parser, inBytes ? number || 1 : 2 ** number);
    const [value, most] = [optional(parser), optional(parser)];
    const filler = value === undefined ? undefined : { size, value: Number(checked(parser, value, size)) };
    spendPadding(parser, out, bytes - 1);
    out.align(bytes, filler, most ? Number(most) : undefined);
  };

const named = (directive: Directive, ...names: string[]): Directives =>
  Object.fromEntries(names.map((name) => [name, directive]));

export const dataDirectives = (): Directives => ({
  '.byte': integers(1),
  ...named(integers(2), '.2byte', '.short', '.half', '.hword', '.value'),
  ...named(integers(4), '.4byte', '.long', '.int'),
  ...named(integers(8), '.8byte', '.quad', '.dword', '.xword'),
  '.octa': integers(16),
  ...named(floats(4), '.float', '.single'),
  '.double': floats(8),
  '.ascii': strings(''),
  ...named(strings('\0'), '.asciz', '.asciiz', '.string'),
  '.uleb128': leb128(false),
  '.sleb128': leb128(true),
  ...named(space, '.zero', '.space', '.skip'),
  '.fill': fill,
  '.p2align': alignment(false),
  '.p2alignw': alignment(false, 2),
  '.p2alignl': alignment(false, 4),
  '.balign': alignment(true),
  '.balignw': alignment(true, 2),
  '.balignl': alignment(true, 4),
});
