// What a shared library offers. One may be known by a description, so that a program can be linked on any machine.
import { SymbolType } from './kinds.js';

/** The current version of a symbol. */
export interface Export {
  readonly type: SymbolType;
  /** What the library calls it, if that is not the name that finds it. */
  readonly name?: string;
  readonly version: string | undefined;
  readonly size: number;
  /** Names with the same address are one variable. */
  readonly address: number;
}

export interface Library {
  /** What the loader looks for. */
  readonly soname: string;
  readonly exports: ReadonlyMap<string, Export>;
  /** What it leaves to others, the program among them. */
  readonly imports: ReadonlySet<string>;
}

/**
 * Each version has a word for each of its symbols. A function is its name. A variable is `name:size`, or
 * `name=alias:size`; a thread-local one has `~` in place of the colon.
 */
export function describedLibrary(
  soname: string,
  versions: readonly (readonly [version: string | undefined, words: string])[],
): Library {
  const exports = new Map<string, Export>();
  for (const [version, words] of versions) {
    for (const word of words.match(/\S+/g) ?? []) {
      const [names, size = '0'] = word.split(/[:~]/);
      const type = word.includes(':')
        ? SymbolType.Object
        : word.includes('~')
          ? SymbolType.ThreadLocal
          : SymbolType.Function;
      // No alignment is known, so each gets the most that it could need.
      const entry = { type, version, size: Number(size), address: 64 * (exports.size + 1) };
      for (const each of names.split('=')) exports.set(each, entry);
    }
  }
  return { soname, exports, imports: new Set() };
}
