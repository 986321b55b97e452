import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GiselError } from '@gisel/core';
import fc from 'fast-check';
import { mustRun, scratchFolder } from '../../../test/support/tools.js';

export const program = (name) => join(import.meta.dirname, 'programs', name);
export const fileAt = (name) => ({ name, bytes: readFileSync(name) });
export const text = (name, contents) => ({ name, bytes: new TextEncoder().encode(contents) });

/** What first.c and second.c print. */
export const PRINTED = `constructor 101
constructor 200
constructor with 1 1
thread 6 8.5 0
main 105 2.5 0
LINKED=yes
weak 1 2, common 9, section 7
same 1, length 4, cbrt 3
wide 555555555
atexit
destructor
`;

/** Makes files in a folder that lives as long as the enclosing suite. */
export function workspace() {
  const folder = scratchFolder();
  let count = 0;
  const fresh = (extension = '') => join(folder, `${count++}${extension}`);
  function written(contents, extension = '') {
    const path = fresh(extension);
    writeFileSync(path, contents, { mode: 0o755 });
    return path;
  }
  function compile(compiler, source, ...flags) {
    const path = fresh('.o');
    mustRun([...compiler.split(' '), '-c', ...flags, source, '-o', path]);
    return fileAt(path);
  }
  return { folder, written, compile };
}

/** With a few of its bytes changed, the file is linked or refused, and nothing else. */
export function checkDamaged(bytes, link) {
  const edits = fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.constantFrom(0, 1, 2, 8, 0x40, 0x7f, 0xff)), {
    minLength: 1,
    maxLength: 4,
  });
  const isHandled = (changes) => {
    const damaged = bytes.slice();
    for (const [at, value] of changes) damaged[at] = value;
    try {
      return link(damaged).length > 0;
    } catch (error) {
      if (!(error instanceof GiselError)) throw error;
      return true;
    }
  };
  fc.assert(fc.property(edits, isHandled), { seed: 1, numRuns: 400 });
}
