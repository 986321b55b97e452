// The shared libraries of the machine that this runs on. It is the only part of the linker that needs Node.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { errorIn, needsRealLinker } from './errors.js';
import { type InputFile, isElf } from './reader.js';
import { WITHIN_C } from './systems.js';

export { checkLinkable, formatOf } from './systems.js';

const ARCHITECTURES: Readonly<Record<string, string | undefined>> = { x64: 'x86_64', arm64: 'aarch64' };
const SYSTEMS: Readonly<Record<string, string | undefined>> = {
  linux: 'linux-gnu',
  darwin: 'apple-darwin',
  win32: 'w64-mingw32',
};

/** The triple of this machine. */
export function hostTriple(): string {
  // Windows on Arm runs programs for x86-64 too.
  const arch = process.platform === 'win32' ? 'x64' : process.arch;
  return `${ARCHITECTURES[arch] ?? arch}-${SYSTEMS[process.platform] ?? process.platform}`;
}

interface Listing {
  readonly folder: string;
  readonly files: readonly string[];
}

const listingsOf = (folders: readonly string[]): Listing[] =>
  folders.filter((folder) => existsSync(folder)).map((folder) => ({ folder, files: readdirSync(folder).sort() }));

const isWindows = (triple: string): boolean => triple.endsWith('mingw32');

/** Those of another processor are where Debian's multiarch and cross packages put them. */
function systemFolders(triple: string): string[] {
  const { SystemRoot } = process.env;
  const isNative = triple === hostTriple();
  if (isWindows(triple)) return isNative && SystemRoot ? [join(SystemRoot, 'System32')] : [];
  const own = [`/usr/lib/${triple}`, `/lib/${triple}`];
  return isNative ? ['/usr/local/lib', ...own, '/usr/lib64', '/lib64', '/usr/lib'] : [...own, `/usr/${triple}/lib`];
}

function findSharedObject(name: string, triple: string, listings: readonly Listing[]): InputFile | undefined {
  const stem = name === 'ld' ? `ld-linux-${triple.split('-')[0].replace('_', '-')}.so` : `lib${name}.so`;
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
}

function findDll(name: string, listings: readonly Listing[]): InputFile | undefined {
  const find = (...wanted: string[]): string | undefined => {
    // MinGW's libraries have their version in their name.
    const matches = (file: string, each: string): boolean =>
      [file, file.replace(/^(lib.*)-\d+(?=\.dll$)/, '$1')].some((form) => form.toLowerCase() === each.toLowerCase());
    for (const { folder, files } of listings) {
      const file = wanted.map((each) => files.findLast((other) => matches(other, each))).find(Boolean);
      if (file) return join(folder, file);
    }
    return undefined;
  };
  const path = find(`${name}.def`, `${name}.dll`, `lib${name}.dll`);
  if (path) return { name: path, bytes: readFileSync(path) };
  const archive = find(`${name}.lib`, `lib${name}.dll.a`, `lib${name}.a`);
  if (archive && name !== 'kernel32')
    throw errorIn(archive, 'static and import libraries are not read', 'give the folder of the DLL itself');
  return undefined;
}

/**
 * A `findLibrary` that looks in `folders`, and then in the system's. It needs no development files. For Linux, where
 * `libNAME.so` is missing or is a linker script, it takes the highest `libNAME.so.N`. For Windows it takes `NAME.def`,
 * `NAME.dll`, `libNAME.dll` or `libNAME-N.dll`.
 */
export function systemLibraries(
  folders: readonly string[] = [],
): (name: string, triple?: string) => InputFile | undefined {
  const byTriple = new Map<string, Listing[]>();
  return (name, triple = hostTriple()) => {
    const listings = byTriple.get(triple) ?? listingsOf([...folders, ...systemFolders(triple)]);
    byTriple.set(triple, listings);
    return isWindows(triple) ? findDll(name, listings) : findSharedObject(name, triple, listings);
  };
}
