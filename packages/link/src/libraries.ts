// Finds the shared libraries that a program may use.
import { errorIn } from './errors.js';
import { FileType } from './elf.js';
import { ElfReader, type InputFile } from './input/elf.js';
import { type Library, readLibrary } from './input/library.js';
import type { Processor } from './processor.js';

/** Compiled code calls into these unasked. The last is the loader, which has `__tls_get_addr`. */
const IMPLIED = ['c', 'm', 'gcc_s', 'ld'];
/** The C library has taken these in. */
export const WITHIN_C: ReadonlySet<string> = new Set(['pthread', 'dl', 'rt', 'util']);

export function checkMachine(file: ElfReader, { machine, architecture }: Processor): void {
  if (file.machine !== machine) throw errorIn(file.name, `this is for another processor than ${architecture}`);
}

/** Each list is in the order in which it is searched. */
export function findLibraries(
  names: readonly string[],
  find: ((name: string) => InputFile | undefined) | undefined,
  processor: Processor,
): Record<'named' | 'implied', Library[]> {
  let described: ReadonlyMap<string, Library> | undefined;
  const load = (name: string): Library | Library[] => {
    const found = find?.(name);
    if (found) {
      const file = new ElfReader(found);
      checkMachine(file, processor);
      if (file.type !== FileType.Shared) throw errorIn(file.name, 'this is no shared library');
      return readLibrary(file);
    }
    const library = (described ??= processor.describedLibraries()).get(name);
    if (library ?? WITHIN_C.has(name)) return library ?? [];
    throw errorIn(
      undefined,
      `cannot find the shared library '${name}'`,
      ...(find ? [] : ["give 'findLibrary', or the library's file as an input"]),
    );
  };
  return {
    named: [...new Set(names)].filter((name) => !IMPLIED.includes(name)).flatMap(load),
    implied: IMPLIED.flatMap(load),
  };
}
