// The shared libraries of the machine that this runs on. It is the only part of the linker that needs Node.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { needsRealLinker } from './errors.js';
import { type InputFile, isElf } from './input/elf.js';
import { WITHIN_C } from './libraries.js';

const SYSTEM_FOLDERS = [
  '/usr/local/lib',
  '/usr/lib/x86_64-linux-gnu',
  '/lib/x86_64-linux-gnu',
  '/usr/lib64',
  '/lib64',
  '/usr/lib',
];

/**
 * A `findLibrary` that looks in `folders`, and then on x86-64 Linux in the system's. It needs no development files: where
 * `libNAME.so` is missing or is a linker script, it takes the highest `libNAME.so.N`.
 */
export function systemLibraries(folders: readonly string[] = []): (name: string) => InputFile | undefined {
  const isNative = process.platform === 'linux' && process.arch === 'x64';
  const searched = [...folders, ...(isNative ? SYSTEM_FOLDERS : [])].filter((folder) => existsSync(folder));
  const listings = searched.map((folder) => ({ folder, files: readdirSync(folder) }));
  return (name) => {
    const stem = name === 'ld' ? 'ld-linux-x86-64.so' : `lib${name}.so`;
    const versionOf = (file: string): number =>
      file === stem
        ? Infinity
        : file.startsWith(`${stem}.`)
          ? Number(/^\.(\d+)$/.exec(file.slice(stem.length))?.[1])
          : NaN;
    for (const { folder, files } of listings) {
      for (const file of files.filter((each) => versionOf(each) >= 0).sort((a, b) => versionOf(b) - versionOf(a))) {
        const path = join(folder, file);
        const bytes = existsSync(path) ? readFileSync(path) : undefined;
        if (bytes && isElf(bytes)) return { name: path, bytes };
      }
    }
    const archive = listings.find(({ files }) => files.includes(`lib${name}.a`));
    if (archive && !WITHIN_C.has(name)) throw needsRealLinker(join(archive.folder, `lib${name}.a`), 'a static archive');
    return undefined;
  };
}
