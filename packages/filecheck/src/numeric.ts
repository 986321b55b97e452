// Numeric blocks: `[[#%FORMAT, NAME: == EXPRESSION]]`, where every part may be left out.
// Arithmetic is exact, and `+` and `-` group to the left.
import { describeFormat, isHex, UNSIGNED, type NumberFormat } from './number-format.js';
import { CheckError, type Cursor } from './source.js';
import { readName, undefinedVariable, type NumericVariable, type Variables } from './variables.js';

export interface Expression {
  /** The formats of the variables in it, by their spelling. */
  readonly formats: ReadonlyMap<string, NumberFormat>;
  /** Throws a `CheckError` if there is no value. */
  evaluate(): bigint;
}

export interface NumericBlock {
  readonly format: NumberFormat;
  readonly defines: NumericVariable | undefined;
  readonly expression: Expression | undefined;
}

const FUNCTIONS = new Map<string, (a: bigint, b: bigint) => bigint | undefined>([
  ['add', (a, b) => a + b],
  ['sub', (a, b) => a - b],
  ['mul', (a, b) => a * b],
  ['div', (a, b) => (b === 0n ? undefined : a / b)],
  ['min', (a, b) => (a < b ? a : b)],
  ['max', (a, b) => (a > b ? a : b)],
]);

const MOST_OPERANDS = 1000;
const MOST_DIGITS = 255;
const LITERAL = /^(-?)(0x[0-9a-f]+|0b[01]+|0o[0-7]+|0[0-7]+|0(?![\dxbo])|[1-9]\d*)/i;

class ExpressionParser {
  private readonly formats = new Map<string, NumberFormat>();
  private operandCount = 0;

  constructor(
    private readonly cursor: Cursor,
    private readonly variables: Variables,
    private readonly line: number | undefined,
  ) {}

  parse(): Expression {
    const evaluate = this.sum();
    if (!this.cursor.atEnd) throw this.cursor.error("expected '+', '-' or the end of the expression");
    return { formats: this.formats, evaluate };
  }

  private sum(): () => bigint {
    const { cursor } = this;
    let total = this.operand();
    for (let sign; (sign = cursor.skipBlanks().take(/^[+-]/));) {
      const [left, right] = [total, this.operand()];
      total = sign[0] === '+' ? () => left() + right() : () => left() - right();
    }
    return total;
  }

  private operand(): () => bigint {
    const cursor = this.cursor.skipBlanks();
    const start = cursor.position;
    if (++this.operandCount > MOST_OPERANDS) throw cursor.error(`an expression has at most ${MOST_OPERANDS} operands`);
    if (cursor.eat('(')) return this.sumBefore(')');
    const literal = cursor.take(LITERAL);
    if (literal) {
      const magnitude = BigInt(literal[2].replace(/^0(?=\d)/, '0o'));
      return () => (literal[1] ? -magnitude : magnitude);
    }
    if (!/^[$@A-Za-z_]/.test(cursor.rest)) throw cursor.error('expected a number, a variable or a function');
    const name = readName(cursor);
    return cursor.skipBlanks().eat('(') ? this.call(name, start) : this.variable(name, start);
  }

  private sumBefore(delimiter: string): () => bigint {
    const value = this.sum();
    if (!this.cursor.eat(delimiter)) throw this.cursor.error(`expected '+', '-' or '${delimiter}'`);
    return value;
  }

  private call(name: string, start: number): () => bigint {
    const apply = FUNCTIONS.get(name);
    if (!apply) throw new CheckError(`${name} is not one of the functions ${[...FUNCTIONS.keys()].join(', ')}`, start);
    const [left, right] = [this.sumBefore(','), this.sumBefore(')')];
    return () => {
      const value = apply(left(), right());
      if (value === undefined) throw new CheckError('this divides by zero', start);
      return value;
    };
  }

  private variable(name: string, start: number): () => bigint {
    const { line } = this;
    if (name.startsWith('@') && name !== '@LINE') throw new CheckError('the only built-in variable is @LINE', start);
    const variable: NumericVariable =
      name === '@LINE'
        ? { name, format: UNSIGNED, line: undefined, value: line === undefined ? undefined : BigInt(line) }
        : this.variables.number(name, UNSIGNED);
    if (line !== undefined && variable.line === line) {
      throw new CheckError(`the numeric variable ${name} cannot be used on the line that defines it`, start);
    }
    this.formats.set(describeFormat(variable.format), variable.format);
    return () => {
      if (variable.value === undefined) throw undefinedVariable(name, start);
      return variable.value;
    };
  }
}

/** A format without a conversion, such as `%.4`, gives way to the format of the variables used. */
function parseFormat(cursor: Cursor): { readonly format: NumberFormat; readonly isComplete: boolean } {
  const start = cursor.skipBlanks().position;
  const parts = cursor.take(/^%(#?)(?:\.(\d+))?([udxX]?)[ \t]*$/);
  if (!parts) throw cursor.error('expected a format: %u, %d, %x or %X, with a precision as in %.8x if wanted');
  const conversion = (parts[3] || 'u') as NumberFormat['conversion'];
  const format = { conversion, precision: Number(parts.at(2) ?? 0), hasHexPrefix: parts[1] !== '' };
  if (format.hasHexPrefix && !isHex(format)) throw cursor.error("'#' goes only with %x and %X", start);
  if (format.precision > MOST_DIGITS) throw cursor.error(`the precision is at most ${MOST_DIGITS}`, start);
  return { format, isComplete: parts[3] !== '' };
}

/** Reads all that is left of `cursor`. On the command line, `=` follows the name in place of `:`. */
export function parseNumericBlock(
  cursor: Cursor,
  variables: Variables,
  line: number | undefined,
  separator: ':' | '=' = ':',
): NumericBlock {
  const takeUpTo = (length: number): Cursor | undefined => {
    if (length < 0) return undefined;
    const part = cursor.split(length);
    cursor.position++;
    return part;
  };
  const formatPart = takeUpTo(/^[^(,]*(?=,)/.exec(cursor.rest)?.[0].length ?? -1);
  const given = formatPart && parseFormat(formatPart);
  const namePart = takeUpTo(cursor.rest.indexOf(separator));

  const hasConstraint = cursor.skipBlanks().eat('==');
  const start = cursor.skipBlanks().position;
  const expression = cursor.atEnd && !hasConstraint ? undefined : new ExpressionParser(cursor, variables, line).parse();

  const implied = given?.isComplete || !expression ? [] : [...expression.formats.values()];
  if (implied.length > 1) {
    const formats = implied.map(describeFormat);
    throw cursor.error(
      `this mixes the formats ${formats.join(' and ')}; choose one, as in [[#${formats[0]},...]]`,
      start,
    );
  }
  const format = implied.at(0) ?? given?.format ?? UNSIGNED;
  if (!namePart) return { format, expression, defines: undefined };

  const nameStart = namePart.skipBlanks().position;
  const name = readName(namePart);
  if (!namePart.skipBlanks().atEnd) throw namePart.error(`expected '${separator}' after the variable's name`);
  return { format, expression, defines: variables.declareNumber(name, nameStart, format, line) };
}
