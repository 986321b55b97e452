import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { debug, lineOf } from '../../../test/support/debugger.js';
import { Toolchain, toolsFor } from '../../../test/support/programs.js';
import { describeNatively, describeWith, mustRun, run, scratchFolder } from '../../../test/support/tools.js';
import { describeOnWindows, runOnWindows } from '../../../test/support/wine.js';

const here = join(import.meta.dirname, '..');
const toy = [process.execPath, join(here, 'dist/main.js')];
const folder = scratchFolder();

const SAMPLES = [
  ['primes.toy', 'gcd 21000000000\nprimes 76127\n'],
  ['shapes.toy', 'areas 26750\ncount 50000005000000\n'],
];

function save(text: string) {
  writeFileSync(join(folder, 'wrong.toy'), text);
  return join(folder, 'wrong.toy');
}

describeNatively([], 'on this machine', () => {
  test.each(SAMPLES)('%s is built and run', (name, printed) =>
    expect(mustRun([...toy, join(here, name)])).toBe(printed),
  );

  test.each(['a[4]', 'a[-1]', '999999999999 * 999999999999', '1 / a[0]'])('%s traps', (expression) => {
    const { status, stderr } = run([...toy, save(`array a[4]; fn main() { print ${expression}; }`)]);
    expect([status, stderr]).toEqual([1, 'error: the program was ended by SIGILL\n']);
  });
});

describeNatively(['gdb', 'llvm-dwarfdump-22'], 'with -g', () => {
  test('gdb stops at a line, and prints a backtrace, arguments, a local and a struct', () => {
    const [source, program] = [join(here, 'shapes.toy'), join(folder, 'program')];
    const [inClosure, inSum, inMain] = ['return area(b);', 'total + f(n);', '100);'].map((mark) =>
      lineOf(source, mark),
    );
    mustRun([...toy, '-g', 'x86_64-linux-gnu', source, program]);
    expect(mustRun(['llvm-dwarfdump-22', '--verify', program])).toContain('No errors');
    const [first, second] = debug(
      program,
      [`break ${inClosure}`],
      [
        ['backtrace 3', 'print b', 'whatis b.low'],
        ['up-silently', 'info locals', 'print n', 'set var n = 1', 'delete', 'continue'],
      ],
    );
    expect(first).toEqual([
      `#0 closure (amount=100) at ${inClosure}`,
      `#1 sum (f=..., n=100) at ${inSum}`,
      `#2 main () at ${inMain}`,
      '{low = {x = 1, y = 2}, high = {x = 104, y = 7}}',
      'type = struct Point',
    ]);
    // The loop ends early, after 515 and 510.
    expect(second.slice(0, 3)).toEqual(['total = 515', '99', 'areas 1025']);
  });
});

describeWith(['qemu-aarch64', 'aarch64-linux-gnu-gcc'], 'executables for AArch64 Linux', () => {
  test.each(SAMPLES)('%s', (name, printed) => {
    mustRun([...toy, 'aarch64-linux-gnu', join(here, name), join(folder, 'program')]);
    expect(mustRun(['qemu-aarch64', '-L', '/usr/aarch64-linux-gnu', join(folder, 'program')])).toBe(printed);
  });
});

describeOnWindows([], 'executables for Windows', () => {
  test.each(SAMPLES)('%s', (name, stdout) => {
    mustRun([...toy, 'x86_64-w64-mingw32', join(here, name), join(folder, 'program.exe')]);
    expect(runOnWindows([join(folder, 'program.exe')])).toEqual({ status: 0, stdout });
  });
});

describeWith(toolsFor('mipsel', 'riscv64'), 'the samples under QEMU', () => {
  const tools = new Toolchain();
  test.each(['mipsel', 'riscv64'])('%s', (arch) => {
    for (const [name, printed] of SAMPLES) {
      const assembly = mustRun([...toy, `${arch}-linux-gnu`, join(here, name)]);
      expect(tools.execute({ arch }, tools.save(assembly))).toBe(printed);
    }
  });
});

test.each([
  ['fn main() {\n  print x;\n}', ":2:9: error: 'x' is not defined"],
  ['fn f(a) {}\nfn main() { print f(1, 2); }', ":2:19: error: in 'toy.main': expected 1 arguments, not 2"],
  ['struct P { x }\nfn main() { print P(1, 2).y; }', ":2:19: error: in 'toy.main': there is no field '1'"],
])('an error points into the program', (text, message) => {
  const file = save(text);
  const { status, stderr } = run([...toy, 'mipsel-linux-gnu', file]);
  expect([status, stderr.split('\n')[0]]).toEqual([1, file + message]);
});
