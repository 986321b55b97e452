// The linker options that compilers leave in an object's `.drectve` section.
import { fromByteString } from '@gisel/core';
import { errorIn, needsRealLinker } from '../errors.js';
import { LONGEST_NAME } from '../limits.js';
import type { LinkSymbol } from '../program.js';
import type { SymbolTable } from '../symbol-table.js';
import { Subsystem } from './format.js';

/** They choose among libraries that are not used here, or concern only debuggers and checks that are not made. */
const WITHOUT_EFFECT = /^(nodefaultlib|disallowlib|exclude-symbols|editandcontinue|guardsym|throwingnew|release)$/;
/** The bound keeps the matcher's stack small, and is past the limit. */
const OPTION = new RegExp(String.raw`(?:"[^"]*"|[^ \t\r\n\0"]){1,${LONGEST_NAME + 1}}`, 'g');
const SUBSYSTEMS = new Map([
  ['console', Subsystem.Console],
  ['windows', Subsystem.Windows],
]);

export class Directives {
  readonly libraries: string[] = [];
  readonly exports = new Map<string, LinkSymbol>();
  /** What must be defined though no code may use it, with the file that says so. */
  readonly required = new Map<LinkSymbol, string>();
  /** What stands in for a symbol that is left undefined. */
  readonly alternates = new Map<LinkSymbol, LinkSymbol>();
  entry: string | undefined = undefined;
  subsystem = Subsystem.Console;
  /** As on Linux, where most programs are first tried. */
  stackSize = 8 * 2 ** 20;
  private readonly agreements = new Map<string, { readonly value: string; readonly file: string }>();

  constructor(private readonly table: SymbolTable) {}

  /** One character of `text` is one byte. */
  read(file: string, text: string): void {
    for (const option of text.replace(/^\xef\xbb\xbf/, '').match(OPTION) ?? []) {
      if (option.length > LONGEST_NAME)
        throw errorIn(file, `an option is longer than the limit of ${LONGEST_NAME} bytes`);
      const [, name = '', argument = ''] = /^[-/]([\w-]+):?(.*)/s.exec(option) ?? [];
      const fields = argument.match(/(?:"[^"]*"|[^,"])+/g) ?? [''];
      if (!this.obey(file, name.toLowerCase(), fields))
        throw needsRealLinker(file, `the option '${fromByteString(option)}'`);
    }
  }

  private obey(file: string, name: string, [first, ...rest]: readonly string[]): boolean {
    const { table } = this;
    const sides = (first.match(/(?:"[^"]*"|[^="])+/g) ?? ['']).map((side) => side.replaceAll('"', ''));
    const [left, right] = [sides[0], sides[sides.length - 1]];
    const require = (wanted: string): LinkSymbol => {
      this.required.set(table.named(wanted), file);
      return table.named(wanted);
    };
    switch (name) {
      case 'defaultlib':
        this.libraries.push(fromByteString(left).replace(/\.lib$/i, ''));
        return true;
      case 'export':
        this.exports.set(left, require(right));
        return rest.every((field) => /^(data|private)$/i.test(field));
      case 'include':
        require(left);
        return true;
      case 'alternatename':
        this.alternates.set(table.named(left), table.named(right));
        return true;
      case 'aligncomm':
        table.alignCommon(left, 2 ** Number(rest[0]));
        return /^(\d|1[0-6])$/.test(rest[0]);
      case 'entry':
        this.entry = require(left).name;
        return true;
      case 'subsystem':
        this.subsystem = SUBSYSTEMS.get(left.toLowerCase()) ?? this.subsystem;
        return SUBSYSTEMS.has(left.toLowerCase());
      case 'stack':
        this.stackSize = Number(left);
        return Number.isSafeInteger(this.stackSize) && this.stackSize > 0;
      case 'failifmismatch':
        this.agree(file, left, right);
        return true;
      default:
        return WITHOUT_EFFECT.test(name);
    }
  }

  private agree(file: string, key: string, value: string): void {
    const earlier = this.agreements.get(key) ?? { value, file };
    this.agreements.set(key, earlier);
    if (earlier.value !== value)
      throw errorIn(file, `${key} is ${value} here, and ${earlier.value} in ${earlier.file}`);
  }
}
