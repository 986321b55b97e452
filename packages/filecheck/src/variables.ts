// The variables of one run. Reading the checks declares them; matching gives them values.
import { describeFormat, type NumberFormat } from './number-format.js';
import { CheckError, type ByteString, type Cursor } from './source.js';

export interface NumericVariable {
  readonly name: string;
  readonly format: NumberFormat;
  /** The line that first defines it, unless that is the command line or a use comes first. */
  readonly line: number | undefined;
  value: bigint | undefined;
}

/** `$` marks a global variable, and `@` one that is built in. */
export function readName(cursor: Cursor): string {
  const name = cursor.take(/^[$@]?[A-Za-z_]\w*/);
  if (!name) throw cursor.error("expected a variable's name: a letter or '_', then letters, digits and '_'");
  return name[0];
}

export function undefinedVariable(name: string, offset: number): CheckError {
  return new CheckError(`the variable ${name} has no value here`, offset);
}

export class Variables {
  readonly strings = new Map<string, ByteString>();
  private readonly stringNames = new Set<string>();
  private readonly numbers = new Map<string, NumericVariable>();

  declareString(name: string, offset: number): void {
    if (name.startsWith('@')) throw new CheckError(`${name} cannot be defined: '@' marks a built-in variable`, offset);
    if (this.numbers.has(name)) throw new CheckError(`${name} is already a numeric variable`, offset);
    this.stringNames.add(name);
  }

  declareNumber(name: string, offset: number, format: NumberFormat, line: number | undefined): NumericVariable {
    if (name.startsWith('@')) throw new CheckError(`${name} cannot be defined: '@' marks a built-in variable`, offset);
    if (this.stringNames.has(name)) throw new CheckError(`${name} is already a string variable`, offset);
    const variable = this.number(name, format, line);
    const [before, now] = [describeFormat(variable.format), describeFormat(format)];
    if (before !== now) throw new CheckError(`${name} has the format ${before}, and cannot change to ${now}`, offset);
    return variable;
  }

  /** The numeric variable of this name, made as described if it is new. */
  number(name: string, format: NumberFormat, line?: number): NumericVariable {
    let variable = this.numbers.get(name);
    if (!variable) this.numbers.set(name, (variable = { name, format, line, value: undefined }));
    return variable;
  }

  forgetLocals(): void {
    for (const name of this.strings.keys()) if (!name.startsWith('$')) this.strings.delete(name);
    for (const variable of this.numbers.values()) if (!variable.name.startsWith('$')) variable.value = undefined;
  }
}
