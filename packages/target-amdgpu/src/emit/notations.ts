// The ways to write a number in an instruction, each of which prints and parses.
import type { Reader } from './reader.js';

export interface Notation {
  /** A modifier that is left out prints nothing. */
  readonly print: (value: number) => string;
  /** Gives nothing, and takes nothing, unless the text is of this kind. */
  readonly parse: (r: Reader) => number | undefined;
}

export const hex = (value: number): string => `${value < 0 ? '-' : ''}0x${Math.abs(value).toString(16)}`;

/** Reads `symbolic`, or else any integer. */
export const numeric = (print: Notation['print'], symbolic?: Notation['parse']): Notation => ({
  print,
  parse: (r) => symbolic?.(r) ?? r.integer(),
});

export const decimal = numeric(String);
export const hexadecimal = numeric(hex);

/** Each value has the word at its place. */
export const keywords = (words: readonly string[]): Notation => ({
  print: (value) => words[value],
  parse({ parser }) {
    const value = words.findIndex((word) => word !== '' && parser.accept(word));
    return value < 0 ? undefined : value;
  },
});

/** `label:value`. It is not printed if it is `usual`. */
export const labelled = (label: string, notation: Notation, usual?: number): Notation => ({
  print: (value) => (value === usual ? '' : `${label}:${notation.print(value)}`),
  parse: (r) => (r.opens(label, ':') ? required(r, notation, `a value of ${label}`) : undefined),
});

export const required = (r: Reader, notation: Notation, what: string): number =>
  notation.parse(r) ?? r.fail(`expected ${what}`, r.parser.at);

/** The lane that each of four reads, in two bits apiece. */
export const packLanes = (lanes: readonly number[]): number =>
  lanes.reduce((bits, lane, i) => bits | (lane << (2 * i)), 0);
