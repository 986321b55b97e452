// Finds the shared libraries that a program may use.
import { errorIn, missingLibrary } from '../errors.js';
import { FileType } from './format.js';
import { ElfReader } from './reader.js';
import { WITHIN_C } from '../systems.js';
import { GLIBC } from './glibc.js';
import type { FindLibrary } from '../options.js';
import { type Library, describedLibrary } from '../library.js';
import type { Totals } from '../limits.js';
import { readLibrary } from './shared-library.js';
import type { Processor } from './processor.js';

/** Compiled code calls into these unasked. The last is the loader, which has `__tls_get_addr`. */
const IMPLIED = ['c', 'm', 'gcc_s', 'ld'];

export function checkMachine(file: ElfReader, { machine, architecture }: Processor): void {
  if (file.machine !== machine) throw errorIn(file.name, `this is for another processor than ${architecture}`);
}

/** By processor and name. They never change, and reading one would be most of a small link. */
const descriptions = new Map<string, Library>();

/** For where the system's own file is not at hand. */
function described(name: string, { architecture, interpreter, firstGlibc }: Processor): Library | undefined {
  if (!Object.hasOwn(GLIBC, name)) return undefined;
  const { soname = interpreter.replace(/.*\//, ''), shared, own } = GLIBC[name];
  // What glibc had before it was ported to a processor has the version of that port.
  const minorOf = (version: string): number => Number(/^GLIBC_2\.(\d+)/.exec(version)?.[1]);
  return describedLibrary(
    soname,
    [...Object.entries(shared), ...Object.entries(own[architecture])].map(([version, words]) => [
      minorOf(version) < minorOf(firstGlibc) ? firstGlibc : version,
      words,
    ]),
  );
}

/** Each list is in the order in which it is searched. */
export function findLibraries(
  names: readonly string[],
  find: FindLibrary | undefined,
  processor: Processor,
  totals: Totals,
): Record<'named' | 'implied', Library[]> {
  const load = (name: string): Library | Library[] => {
    const found = find?.(name, `${processor.architecture}-linux-gnu`);
    if (found) {
      const file = new ElfReader(found, totals);
      checkMachine(file, processor);
      if (file.type !== FileType.Shared) throw errorIn(file.name, 'this is no shared library');
      return readLibrary(file);
    }
    const key = `${processor.architecture} ${name}`;
    const library = descriptions.get(key) ?? described(name, processor);
    if (library) descriptions.set(key, library);
    if (library ?? WITHIN_C.has(name)) return library ?? [];
    throw missingLibrary(name, ...(find ? [] : ["give 'findLibrary', or the library's file as an input"]));
  };
  return {
    named: [...new Set(names)].filter((name) => !IMPLIED.includes(name)).flatMap(load),
    implied: IMPLIED.flatMap(load),
  };
}
