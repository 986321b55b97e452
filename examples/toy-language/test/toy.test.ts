import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Toolchain, toolsFor } from '../../../test/support/programs.js';
import { describeNatively, describeWith, mustRun, run, scratchFolder } from '../../../test/support/tools.js';

const here = join(import.meta.dirname, '..');
const toy = [process.execPath, join(here, 'dist/main.js')];
const folder = scratchFolder();

const PRINTED = 'gcd 21000000000\nprimes 76127\n';

describeNatively([], 'the sample', () => {
  test('is built and run by default', () => expect(mustRun([...toy, join(here, 'primes.toy')])).toBe(PRINTED));
});

describeWith(toolsFor('mipsel', 'riscv64'), 'the sample under QEMU', () => {
  const tools = new Toolchain();
  test.each(['mipsel', 'riscv64'])('%s', (arch) => {
    const assembly = mustRun([...toy, `${arch}-linux-gnu`, join(here, 'primes.toy')]);
    expect(tools.execute({ arch }, tools.save(assembly))).toBe(PRINTED);
  });
});

test.each([
  ['fn main() {\n  print x;\n}', ":2:9: error: 'x' is not defined"],
  ['fn f(a) {}\nfn main() { print f(1, 2); }', ":2:19: error: in 'toy.main': expected 1 arguments, not 2"],
])('an error points into the program', (text, message) => {
  const file = join(folder, 'wrong.toy');
  writeFileSync(file, text);
  const { status, stderr } = run([...toy, 'mipsel-linux-gnu', file]);
  expect([status, stderr.split('\n')[0]]).toEqual([1, file + message]);
});
