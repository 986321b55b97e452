import { join } from 'node:path';
import { link } from '@gisel/link';
import { systemLibraries } from '@gisel/link/system';
import { expect, test } from 'vitest';
import { describeNatively, giselCommand, mustRun, run } from '../../../test/support/tools.js';
import { runOnWindows } from '../../../test/support/wine.js';
import { checkDamaged, fileAt, program, text, workspace } from './support.js';

const { folder, written, compile } = workspace();
const GCC = 'x86_64-w64-mingw32-gcc';
const [MINGW, MSVC] = ['w64-mingw32', 'pc-windows-msvc'].map((system) => `clang-22 --target=x86_64-${system}`);
const execute = (bytes, args = [], options = {}) => runOnWindows([written(bytes, '.exe'), ...args], options);
const fromC = (source, ...flags) => compile(MINGW, written(source, '.c'), ...flags);
const assemble = (source) => compile(MINGW, written(source, '.s'));
const directing = (options) => assemble(`.section .drectve, "yn"\n.ascii ${JSON.stringify(` ${options}`)}\n`);

const PRINTED = `constructor 101
constructor 200
constructor
thread 6 8.5
main 105 2.5, 2 two words
weak -1 2 3, common 9 0
list 123, either 8, 4
same 1, length 9, moved
12 1.500, 1 -42
base 1, exports 11 12
frames 1, large 6
atexit
destructor
`;

describeNatively(['wine', GCC, 'x86_64-w64-mingw32-g++', 'clang-22', 'llvm-readobj-22'], 'programs for Windows', () => {
  const both = (compiler, ...flags) =>
    ['first', 'second'].map((name) => compile(compiler, program(`windows-${name}.c`), '-fcommon', '-w', ...flags));

  test.each([
    [MINGW, '-O0 -g'],
    [MINGW, '-O2 -ffunction-sections -fdata-sections -fstack-protector-all'],
    [MSVC, '-O2 -g -gcodeview -ffunction-sections -fstack-protector-all'],
    [GCC, '-O1 -g -Wa,-mbig-obj'],
  ])('from %s %s', (compiler, flags) => {
    expect(execute(link(both(compiler, ...flags.split(' '))), ['two words'])).toEqual({ status: 7, stdout: PRINTED });
  });

  // The halves share thread-locals and imports, so each is tried beside clang's other one.
  test.each([
    [MINGW, '-O0'],
    [MSVC, '-O2'],
  ])('from gisel and %s %s', (compiler, level) => {
    const flags = [level, '-fstack-protector-all'];
    const theirs = both(compiler, ...flags);
    const ours = both(compiler, ...flags, '-S', '-emit-llvm').map(({ name, bytes }) => {
      mustRun([...giselCommand, 'llc', level, '-filetype=obj', '-o', name], { input: bytes });
      return fileAt(name);
    });
    for (const files of [
      [ours[0], theirs[1]],
      [theirs[0], ours[1]],
    ])
      expect(execute(link(files), ['two words'])).toEqual({ status: 7, stdout: PRINTED });
  });

  test('a program is protected, has its unwind table in order, and is the same each time', () => {
    const files = both(MINGW, '-O1');
    const bytes = link(files);
    expect(link(files)).toEqual(bytes);
    const { stdout, stderr } = run([
      'llvm-readobj-22',
      '--file-headers',
      '--sections',
      '--unwind',
      '--coff-imports',
      written(bytes),
    ]);
    expect(stderr).toBe('');
    expect(stdout).toMatch(/DYNAMIC_BASE.*HIGH_ENTROPY_VA.*NX_COMPAT/s);
    expect(stdout).not.toMatch(/MEM_EXECUTE[^\]]*MEM_WRITE/);
    expect(stdout.match(/\w+\.dll/g).sort()).toEqual(['kernel32.dll', 'ucrtbase.dll']);
    const starts = stdout.match(/(?<=StartAddress:.*\()\w+/g).map(Number);
    expect(starts.length).toBeGreaterThan(10);
    expect(starts).toEqual(starts.toSorted((a, b) => a - b));
  });

  test('its base relocations are all that depends on its address', () => {
    const bytes = Buffer.from(link(both(MINGW, '-O1')));
    const path = written(bytes);
    const listing = mustRun(['llvm-readobj-22', '--sections', '--coff-basereloc', path]);
    const sections = Array.from(
      listing.matchAll(/VirtualAddress: (\w+)\s+RawDataSize: \w+\s+PointerToRawData: (\w+)/g),
      ([, ...fields]) => fields.map(Number),
    );
    const moves = listing.match(/(?<=DIR64\s+Address: )\w+/g).map((rva) => {
      const [address, offset] = sections.findLast(([start]) => start <= rva);
      return rva - address + offset;
    });
    // Wine leaves a program where it asks to be, so this one is moved beforehand.
    for (const at of [bytes.readUInt32LE(0x3c) + 48, ...moves])
      bytes.writeBigUInt64LE(bytes.readBigUInt64LE(at) + 0x1230000n, at);
    expect(execute(bytes, ['two words']).stdout).toBe(PRINTED);
  });

  test.each([
    [GCC, '-O1'],
    [MINGW, '-O0'],
    [MINGW, '-O2 -D_UCRT'],
  ])("with MinGW's headers, from %s %s", (compiler, flags) => {
    const bytes = link([compile(compiler, program('headers.c'), ...flags.split(' '))]);
    const stdout = 'word 50000000000 8 1e+100 0.25\n30 1 1 1\n8.0 3 1\n-1 1\n  1.25 % 5 7 1\njumped\n';
    expect(execute(bytes, [], { input: 'word 5\n' })).toEqual({ status: 0, stdout });
  });

  test("the compiler's helpers agree with gcc's for Linux", () => {
    const native = link([compile('clang-22', program('helpers.c'), '-O1')]);
    expect(execute(link([compile(MINGW, program('helpers.c'), '-O1')])).stdout).toBe(mustRun([written(native)]));
  });

  test("C++ from two compilers unwinds, with MinGW's DLLs", () => {
    const dlls = ['libstdc++-6.dll', 'libgcc_s_seh-1.dll'].map((name) =>
      mustRun([GCC, `-print-file-name=${name}`]).trim(),
    );
    const paths = [join(dlls[0], '..')];
    const files = [
      compile('x86_64-w64-mingw32-g++', program('throw.cpp'), '-DMAIN', '-g'),
      compile(MINGW, program('throw.cpp')),
    ];
    const bytes = link([...files, fileAt(dlls[1])], { libraries: ['stdc++'], findLibrary: systemLibraries(paths) });
    expect(execute(bytes, [], { paths }).stdout).toBe('unwound 2\nunwound 3\ncaught error 1\n');
  });

  test('a DLL is known by its file, or by a module-definition file', () => {
    const dll = join(folder, 'Mine.dll');
    mustRun([
      GCC,
      '-shared',
      written('int shared[] = {1, 2}; int total(void) { return shared[0] + shared[1]; }', '.c'),
      '-o',
      dll,
    ]);
    const main = fromC(
      'extern int shared[]; int total(void), *second = shared + 1; int main(void) { shared[0] += 10; *second += 20; return total(); }',
    );
    const definition = text(
      'any.def',
      '\ufeffLIBRARY "Mine.dll" ; comment\r\nEXPORTS\r\n  total @2\r\n  shared DATA\r\n',
    );
    const findLibrary = systemLibraries([folder]);
    const bytes = link([main], { libraries: ['mine', 'm'], findLibrary });
    expect(execute(bytes).status).toBe(33);
    expect(link([main, fileAt(dll)])).toEqual(bytes);
    expect(link([definition, main])).toEqual(bytes);
    expect(link([main, directing('/DEFAULTLIB:"mine.lib" /DEFAULTLIB:libcmt')], { findLibrary })).toEqual(bytes);
    const direct = compile(MSVC, written('extern int shared; int main(void) { return shared; }', '.c'));
    expect(() => link([direct, definition])).toThrow(/'shared' is a variable of Mine.dll.*declare it dllimport/s);
    checkDamaged(fileAt(dll).bytes.subarray(0, 0x3400), (damaged) =>
      link([main, { name: 'damaged.dll', bytes: damaged }]),
    );
  });

  test('an object may choose the entry point, alternate names, and the largest comdat', () => {
    const sized = (...values) => assemble(`.section .rdata$v, "dr", largest, v\n.globl v\nv: .long ${values.join()}`);
    const start = fromC(
      'extern int v[]; int wanted(void); void ExitProcess(int); int given(void) { return 30; } void go(void) { ExitProcess(wanted() + v[0]); }',
    );
    const bytes = link([start, sized(1), sized(2, 0), sized(3), directing('/entry:go /alternatename:wanted=given')]);
    expect(execute(bytes).status).toBe(32);
    expect(Buffer.from(bytes).includes('ucrtbase')).toBe(false);
  });

  test('errors', () => {
    const main = { ...fromC('int main(void) {}'), name: 'main.o' };
    const user = {
      ...fromC('extern int lost; void gone(void); void other(void) {} void user(void) { gone(); lost++; }'),
      name: 'user.o',
    };
    const refusal = (...files) => expect(() => link(files));
    refusal(main, user).toThrow(
      /user.o: error: 'gone' is not defined, and 'user' uses it.*'lost' is not defined, and 'user'/s,
    );
    refusal(main, { ...main, name: 'again.o' }).toThrow(
      /again.o: error: 'main' is defined twice.*main.o defines it too/s,
    );
    refusal(main, text('a.def', 'EXPORTS\n  f @1 NONAME')).toThrow('a.def:2:3: error: expected the name');
    refusal(user).toThrow("no input defines 'main'");
    refusal(main, directing('/include:lost')).toThrow("'lost' is not defined, and '.drectve' asks for it");
    refusal(main, directing('/merge:.a=.b')).toThrow("the option '/merge:.a=.b' is left to a real linker");
    refusal(main, directing('/failifmismatch:a=1'), directing('/failifmismatch:a=2')).toThrow('a is 2 here, and 1 in');
    refusal(main, directing('/defaultlib:nowhere')).toThrow("cannot find the shared library 'nowhere'");
    refusal(main, assemble('movl $main, %eax')).toThrow("cannot reach 'main' with 32 bits");
    refusal(main, assemble('.section .mine, "wx"\nret')).toThrow('both writable and executable');
    refusal(main, fromC('long double cbrtl(long double); long double f(long double x) { return cbrtl(x); }')).toThrow(
      "'cbrtl' is not defined",
    );
    refusal(main, compile('clang-22', written('', '.c'))).toThrow('it is for Linux, and the program is not');
    refusal(main, compile('clang-22 --target=i686-w64-mingw32', written('', '.c'))).toThrow('another processor');
  });

  test('a damaged file is linked or refused, and nothing else', () => {
    const [first, second] = both(MINGW, '-O1');
    checkDamaged(first.bytes, (damaged) => link([{ name: 'damaged.o', bytes: damaged }, second]));
  });

  test("the runtime's objects are those of its sources", () => {
    expect(run([process.execPath, join(import.meta.dirname, '../scripts/compile-runtime.mjs'), '--check']).stderr).toBe(
      '',
    );
  });
});
