// Describes a command's flags as a typed table, and parses them as LLVM's tools do: one dash or two, and `=` or a
// space before a value. They are put in the usual form first, and commander does the rest.
import type { ToolIO } from '@gisel/filecheck/runner';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { CommandExit } from './errors.js';

export interface Flag<T> {
  /** A flag without help is accepted but not listed. */
  readonly help: string | undefined;
  /** What its value is called. A flag without one is on or off. */
  readonly placeholder?: string;
  /** The value may follow the flag's one letter at once, as in `-O2`. */
  readonly isJoined?: boolean;
  readonly initial: T;
  read(text: string, previous: T): T;
}

export const VERSION = manifest.version;

export const toggle = (help?: string): Flag<boolean | undefined> => ({
  help,
  initial: undefined,
  read: (text) => /^(?:1|true)$/.test(oneOf(text.toLowerCase(), ['true', 'false', '1', '0'])),
});

export const text = (placeholder: string, help?: string): Flag<string | undefined> => ({
  help,
  placeholder,
  initial: undefined,
  read: (value) => value,
});

export const choice = <const T extends string>(values: readonly T[], help?: string): Flag<T | undefined> => ({
  help,
  placeholder: values.join('|'),
  initial: undefined,
  read: (value) => oneOf(value, values),
});

export const count = (help?: string): Flag<number | undefined> => ({
  help,
  placeholder: 'n',
  initial: undefined,
  read(value) {
    if (!/^\d+$/.test(value)) throw new InvalidArgumentError('Expected a whole number.');
    return Number(value);
  },
});

/** Keeps every occurrence. With a separator, one occurrence may give several values. */
export const repeated = <T>(flag: Flag<T | undefined>, separator?: string): Flag<readonly T[]> => ({
  ...flag,
  initial: [],
  read: (value, previous) => [
    ...previous,
    ...(separator ? value.split(separator) : [value]).map((item) => flag.read(item, undefined) as T),
  ],
});

export const joined = <T>(flag: Flag<T>): Flag<T> => ({ ...flag, isJoined: true });

function oneOf<T extends string>(value: string, values: readonly T[]): T {
  const found = values.find((candidate) => candidate === value);
  if (found === undefined) throw new InvalidArgumentError(`Expected one of ${values.join(', ')}.`);
  return found;
}

type Flags = Readonly<Record<string, Flag<unknown>>>;
export type FlagValues<F extends Flags> = { readonly [Name in keyof F]: F[Name]['initial'] };

export interface Syntax<F extends Flags> {
  readonly name: string;
  readonly description: string;
  /** In commander's notation: `<required>`, `[optional]`, `<several...>`. */
  readonly operands: string;
  readonly flags: F;
}

const spell = (name: string): string => (name.length === 1 ? `-${name}` : `--${name}`);

/** Every known flag becomes two words, its name and its value. */
function normalize(args: readonly string[], flags: Flags): string[] {
  const words: string[] = [];
  for (let i = 0; i < args.length; i++) {
    if (args[i] === '--') return [...words, ...args.slice(i)];
    const parts = /^--?(([^=]+)(?:=(.*))?)$/s.exec(args[i]);
    if (!parts) {
      words.push(args[i]);
      continue;
    }
    const [, body, name] = parts;
    if (Object.hasOwn(flags, name)) {
      const value = parts.at(3) ?? (flags[name].placeholder === undefined ? 'true' : args.at(++i));
      if (value === undefined) throw new CommandExit(`-${name} needs a value`);
      words.push(spell(name), value);
    } else if (Object.hasOwn(flags, body[0]) && flags[body[0]].isJoined) words.push(spell(body[0]), body.slice(1));
    else words.push(spell(name));
  }
  return words;
}

/** Throws a `CommandExit` for bad arguments, and after printing the help or the version. */
export function parseCommandLine<F extends Flags>(
  syntax: Syntax<F>,
  args: readonly string[],
  io: ToolIO,
): { flags: FlagValues<F>; operands: string[] } {
  const command = new Command(`gisel ${syntax.name}`)
    .description(syntax.description)
    .version(VERSION, '--version', 'print the version')
    .helpOption('-h, --help', 'print this help')
    .configureHelp({ optionTerm: (option) => option.flags.replace(' <on>', '') })
    .configureOutput({ writeOut: (help) => io.stdout(help), outputError: () => undefined })
    .exitOverride();
  if (syntax.operands) command.argument(syntax.operands);
  const values: Record<string, unknown> = {};
  for (const [name, flag] of Object.entries(syntax.flags)) {
    values[name] = flag.initial;
    const option = new Option(`${spell(name)} <${flag.placeholder ?? 'on'}>`, flag.help).hideHelp(!flag.help);
    command.addOption(option.argParser((value) => (values[name] = flag.read(value, values[name]))));
  }
  try {
    command.parse(normalize(args, syntax.flags), { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    const message = error.message.replace(/^error: | <on>/g, '').replaceAll('\n', ' ');
    throw new CommandExit(error.exitCode === 0 ? '' : message, error.exitCode);
  }
  return { flags: values as FlagValues<F>, operands: command.args };
}
