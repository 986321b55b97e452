// Writes src/x86-64/libraries.ts from this machine's C library and its companions. It needs readelf.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const FOLDER = '/usr/lib/x86_64-linux-gnu';
const LIBRARIES = { c: 'libc.so.6', m: 'libm.so.6', gcc_s: 'libgcc_s.so.1', ld: 'ld-linux-x86-64.so.2' };
/** Programs then run on every system that has these or later ones. */
const NEWEST = { GLIBC: '2.34', GCC: '12.0.0' };

const compare = (a, b) => a.localeCompare(b, 'en', { numeric: true });

function describe(soname) {
  const listing = execFileSync('readelf', ['--dyn-syms', '-W', join(FOLDER, soname)], { encoding: 'utf8' });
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
  const wrapped = (words) => [...words.values()].join(' ').replace(/(.{1,110})(?: |$)/g, '\n        $1');
  const lines = Object.keys(versions)
    .sort(compare)
    .map((version) => `      '${version}': \`${wrapped(versions[version])}\`,\n`);
  return `{\n    soname: '${soname}',\n    versions: {\n${lines.join('')}    },\n  }`;
}

writeFileSync(
  join(import.meta.dirname, '../src/x86-64/libraries.ts'),
  `// The names that glibc ${NEWEST.GLIBC} and gcc's runtime export. scripts/describe-libraries.mjs writes this file.
import type { Description } from '../input/described.js';

// prettier-ignore
export const SYSTEM_LIBRARIES: Description = {
${Object.entries(LIBRARIES)
  .map(([name, soname]) => `  ${name}: ${describe(soname)},\n`)
  .join('')}};
`,
);
