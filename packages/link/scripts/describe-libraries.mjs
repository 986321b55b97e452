// Writes src/elf/glibc.ts from Debian's C library and its companions, for x86-64 and AArch64. It needs readelf.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { wrapped } from './wrapped.mjs';

const PROCESSORS = {
  x86_64: { folder: '/usr/lib/x86_64-linux-gnu', loader: 'ld-linux-x86-64.so.2' },
  aarch64: { folder: '/usr/aarch64-linux-gnu/lib', loader: 'ld-linux-aarch64.so.1' },
};
const FIRST_ON_AARCH64 = 'GLIBC_2.17';
const LIBRARIES = { c: 'libc.so.6', m: 'libm.so.6', gcc_s: 'libgcc_s.so.1', ld: undefined };
/** Programs then run on every system that has these or later ones. */
const NEWEST = { GLIBC: '2.34', GCC: '12.0.0' };

const compare = (a, b) => a.localeCompare(b, 'en', { numeric: true });

/** The version of each word. */
function read(path) {
  const listing = execFileSync('readelf', ['--dyn-syms', '-W', path], { encoding: 'utf8' });
  const rows = Array.from(
    listing.matchAll(/^ *\d+: (\w+) +(\w+) (\w+) +\w+ +\w+ +\d+ (\w+)(@@?)([A-Z]+)_([\d.]+)$/gm),
    ([, address, size, type, name, at, family, number]) => ({
      address,
      size: Number(size),
      type,
      name,
      at,
      family,
      number,
    }),
  );
  const current = new Set(rows.filter(({ at }) => at === '@@').map(({ name }) => name));
  const usable = rows.filter(({ name, family, number }) => current.has(name) && compare(number, NEWEST[family]) <= 0);
  const newest = new Map(usable.sort((a, b) => compare(a.number, b.number)).map((row) => [row.name, row]));
  const versions = {};
  for (const row of [...newest.values()].sort((a, b) => compare(a.name, b.name))) {
    const mark = { OBJECT: ':', TLS: '~' }[row.type];
    const words = (versions[`${row.family}_${row.number}`] ??= new Map());
    const key = mark ? mark + row.address : row.name;
    words.set(key, words.has(key) ? `${row.name}=${words.get(key)}` : row.name + (mark ? mark + row.size : ''));
  }
  return new Map(
    Object.entries(versions).flatMap(([version, words]) => Array.from(words.values(), (word) => [word, version])),
  );
}

function printed(pairs, indent) {
  const wordsOf = (wanted) => pairs.filter(([, version]) => version === wanted).map(([word]) => word);
  const lines = [...new Set(pairs.map(([, version]) => version))]
    .sort(compare)
    .map((version) => `${indent}  '${version}': ${wrapped(wordsOf(version).join(' '))},\n`);
  return `{\n${lines.join('')}${indent}}`;
}

function describe(soname) {
  const tables = Object.values(PROCESSORS).map(({ folder, loader }) => read(join(folder, soname ?? loader)));
  const [x86, arm] = tables;
  const ported = (version) =>
    version?.startsWith('GLIBC') && compare(version, FIRST_ON_AARCH64) < 0 ? FIRST_ON_AARCH64 : version;
  const isShared = ([word]) => arm.get(word) === ported(x86.get(word));
  const own = Object.keys(PROCESSORS).map(
    (name, i) =>
      `      ${name}: ${printed(
        [...tables[i]].filter((pair) => !isShared(pair)),
        '      ',
      )},\n`,
  );
  return `{\n${soname ? `    soname: '${soname}',\n` : ''}    shared: ${printed([...x86].filter(isShared), '    ')},\n    own: {\n${own.join('')}    },\n  }`;
}

writeFileSync(
  join(import.meta.dirname, '../src/elf/glibc.ts'),
  `// The names that glibc ${NEWEST.GLIBC} and gcc's runtime export. scripts/describe-libraries.mjs writes this file.

type Versions = Readonly<Record<string, string>>;

interface Description {
  /** The loader's is the processor's to say. */
  readonly soname?: string;
  readonly shared: Versions;
  /** By architecture. */
  readonly own: Readonly<Record<string, Versions>>;
}

// prettier-ignore
export const GLIBC: Readonly<Record<string, Description>> = {
${Object.entries(LIBRARIES)
  .map(([name, soname]) => `  ${name}: ${describe(soname)},\n`)
  .join('')}};
`,
);
