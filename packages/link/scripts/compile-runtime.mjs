// Writes src/pe/runtime-objects.ts from the sources in runtime/. It needs clang-22. With --check it only compares.
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { wrapped } from './wrapped.mjs';

const cwd = join(import.meta.dirname, '../runtime');
const output = join(import.meta.dirname, '../src/pe/runtime-objects.ts');
const FLAGS = ['--target=x86_64-w64-mingw32', '-c', '-mno-incremental-linker-compatible', '-o', '-'];
const C_FLAGS = [
  '-Os',
  '-Wall',
  '-Werror',
  '-ffreestanding',
  '-funwind-tables',
  '-fno-ident',
  '-fno-addrsig',
  '-fno-auto-import',
];

const entries = readdirSync(cwd)
  .filter((name) => /\.[cs]$/.test(name))
  .sort()
  .map((name) => {
    const object = execFileSync('clang-22', [...FLAGS, ...(name.endsWith('.c') ? C_FLAGS : []), name], { cwd });
    return `  '${name}': ${wrapped(object.toString('hex'))},\n`;
  });
const text = `// The sources in runtime/, as COFF objects in hexadecimal, which compresses better than base 64.
// scripts/compile-runtime.mjs writes this file.

// prettier-ignore
export const RUNTIME_OBJECTS: Readonly<Record<string, string>> = {
${entries.join('')}};
`;

if (!process.argv.includes('--check')) writeFileSync(output, text);
else if (readFileSync(output, 'utf8') !== text)
  throw new Error(`${output} is out of date: run ${import.meta.filename}`);
