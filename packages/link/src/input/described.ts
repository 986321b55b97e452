// Libraries that are known by a description, so that a program can be linked on any machine, or in a browser.
import { SymbolType } from '../elf.js';
import type { Export, Library } from './library.js';

/**
 * By version, the words for its symbols. A function is its name. A variable is `name:size`, or `name=alias:size`; a
 * thread-local one has `~` in place of the colon.
 */
export type Description = Readonly<
  Record<string, { readonly soname: string; readonly versions: Readonly<Record<string, string>> }>
>;

export function describedLibraries(description: Description): Map<string, Library> {
  return new Map(
    Object.entries(description).map(([name, { soname, versions }]) => {
      const exports = new Map<string, Export>();
      for (const [version, words] of Object.entries(versions)) {
        for (const word of words.trim().split(/\s+/)) {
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
      return [name, { soname, exports, imports: new Set<string>() }];
    }),
  );
}
