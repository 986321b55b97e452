// Writes src/pe/system-dlls.ts: the names that both MinGW's import libraries and Wine's DLLs have. It needs Debian's
// mingw-w64-x86-64-dev, wine64 and llvm-22.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { wrapped } from './wrapped.mjs';

const output = (command, ...args) => execFileSync(command, args, { encoding: 'utf8', maxBuffer: 1 << 26 });
const matches = (text, pattern) => new Set(Array.from(text.matchAll(pattern), ([, name]) => name));

function namesOf(dll) {
  const archive = output('llvm-nm-22', `/usr/x86_64-w64-mingw32/lib/lib${dll}.a`);
  const exports = output(
    'llvm-readobj-22',
    '--coff-exports',
    `/usr/lib/x86_64-linux-gnu/wine/x86_64-windows/${dll}.dll`,
  );
  const imported = matches(archive, / I __imp_(\w+)$/gm);
  return [...matches(exports, /Name: (\w+)$/gm)].filter((name) => imported.has(name)).sort();
}

const ucrt = namesOf('ucrtbase');
/** For the system's own use, or for multibyte code pages. That leaves no variable. */
const isRare = (name) => /^(_o_|_mb|_ismb|__conio|__dcrt|_wctype$)/.test(name);
/** MinGW and Microsoft disagree on long double and on the constants of fenv.h, and an object does not say whose it is. */
const isAmbiguous = (name) =>
  /^(fe(?!of|rror)|nexttoward|_ld|_LC|_?(str|wcs)told)/.test(name) ||
  (/l$/.test(name) && ucrt.includes(`${name.slice(0, -1)}f`) && ucrt.includes(name.slice(0, -1)));

writeFileSync(
  join(import.meta.dirname, '../src/pe/system-dlls.ts'),
  `// The names that Windows 10's C runtime and kernel32 export. scripts/describe-dlls.mjs writes this file.

export const UCRT: string = ${wrapped(ucrt.filter((name) => !isRare(name) && !isAmbiguous(name)).join(' '))};

export const KERNEL32: string = ${wrapped(namesOf('kernel32').join(' '))};
`,
);
