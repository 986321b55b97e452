// Programs for Windows, run under Wine.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Build, expectAgreement } from '../../../test/support/programs.js';
import { signaturesInC, signaturesInIR } from '../../../test/support/signatures.js';
import { mustRun, root } from '../../../test/support/tools.js';
import { MINGW, MSVC, MicrosoftToolchain, WindowsToolchain } from '../../../test/support/windows.js';
import { describeOnWindows } from '../../../test/support/wine.js';

// Set these to try more signatures.
const SEED = Number(process.env.SEED ?? 1);
const COUNT = Number(process.env.COUNT ?? 10);

const arch = 'x86_64';
const own = (name: string) => join(import.meta.dirname, 'programs', name);
const BUILDS: Build[] = [
  { arch, clang: '-O0', llc: '-O0' },
  { arch, clang: '-O2 -g', llc: '-O2', assembler: 'clang' },
];
const [PLAIN, OPTIMISED] = BUILDS;

const SCALARS = ['_Bool', 'signed char', 'unsigned short', 'int', 'long long', 'long double', '__int128'];
// prettier-ignore
const IR_TYPES = [
  'i1 zeroext', 'i8 signext', 'i16', 'i32', 'i64', 'ptr', 'i72', 'i128', 'i256', 'half', 'bfloat', 'float', 'double', 'fp128',
  '{ float, i32 }', '{ double, double, i64 }', '[3 x i64]', '[5 x float]', '<2 x i32>', '<4 x i8>', '<3 x i32>', '<8 x i16>',
  '<8 x i32>', '<2 x ptr>', '<4 x float>', '<2 x half>', '<8 x i1>', 'byval(i8)', 'byval([5 x i32])', 'byval({ i128, i128 })',
];

const TOOLS = ['clang-22', 'llc-22', `${MINGW}-gcc`];
const UNWOUND = /^result 6, 0 faults in \d{4} steps\n\+{11}$/;

describeOnWindows(TOOLS, MINGW, () => {
  const tools = new WindowsToolchain();
  const llc = (ir: string) => tools.make('.o', ['llc-22', `-mtriple=${MINGW}`, '-filetype=obj'], ir);

  test.each(BUILDS)("windows.c prints what gcc's build does: $clang", (build) => {
    const source = own('windows.c');
    expect(tools.execute(build, tools.withGisel(build, source))).toBe(tools.reference(build, source, []));
  });

  test.each([...BUILDS, { ...OPTIMISED, assembler: undefined }])(
    'unwinds from every instruction: $clang $assembler',
    (build) => {
      const frames = tools.withGisel(build, own('windows-frames.c'));
      const output = tools.execute(build, frames, tools.withGcc(build, own('windows-unwinder.c'), '-O1'));
      expect(output).toMatch(UNWOUND);
    },
  );

  test("calls.c, to and from gcc's code", () => {
    const source = join(root, 'test/programs/calls.c');
    const mixed = tools.execute(PLAIN, tools.withGisel(OPTIMISED, source, '-DFIRST'), tools.withGcc(PLAIN, source));
    expect(mixed).toBe(tools.reference(PLAIN, source, ['-DFIRST'], []));
  });

  test("seeded signatures, to and from gcc's code", () => {
    const gcc = (source) => tools.make('.o', [`${MINGW}-gcc`, '-w', '-xc', '-c', '-'], source);
    const clang = ['clang-22', `--target=${MINGW}`, '-O1', '-w', '-xc', '-', '-S', '-emit-llvm', '-o-'];
    // gcc and clang agree only on vectors of 16 bytes.
    const halves = signaturesInC(SEED, COUNT, SCALARS, { least: 16, most: 16 });
    expectAgreement(tools, PLAIN, halves, (input) => tools.compileIR(PLAIN, mustRun(clang, { input })), gcc);
  });

  test.each(BUILDS)("seeded signatures in IR, to and from llc's code, at $llc", (build) => {
    // Some seeds give a call with so many `byval` arguments that llc takes minutes.
    const halves = signaturesInIR(SEED + BUILDS.indexOf(build), COUNT, IR_TYPES, ['ccc', 'fastcc', 'x86_64_sysvcc']);
    expectAgreement(tools, build, halves, (ir) => tools.compileIR(build, ir), llc);
  });

  test("va_arg and nest take what llc's code passes", () => {
    const callee = `declare i32 @printf(ptr, ...)
      @format = constant [20 x i8] c"%d %g %d %g %g %lld\\00"
      define void @f(ptr nest %chain, float %named, ...) {
        %list = alloca ptr
        call void @llvm.va_start.p0(ptr %list)
        %a = va_arg ptr %list, double
        %b = va_arg ptr %list, i32
        %c = va_arg ptr %list, double
        %wide = va_arg ptr %list, x86_fp80
        %d = fptrunc x86_fp80 %wide to double
        %e = va_arg ptr %list, i64
        call i32 (ptr, ...) @printf(ptr @format, ptr %chain, double %a, i32 %b, double %c, double %d, i64 %e)
        ret void
      }`;
    const caller = `declare void @f(ptr nest, float, ...)
      define i32 @main() {
        call void (ptr, float, ...) @f(ptr nest inttoptr (i64 99 to ptr), float 0.0, double 1.5, i32 2, double 3.5, x86_fp80 0xK40018000000000000000, i64 5)
        ret i32 0
      }`;
    const ours = tools.compileIR(PLAIN, callee);
    for (const object of [llc(caller), tools.compileIR(PLAIN, caller)])
      expect(tools.execute(PLAIN, object, ours)).toBe('99 1.5 2 3.5 4 5');
  });

  test.each(BUILDS)('two objects share comdats and weak symbols: $clang', (build) => {
    const source = own('windows-comdats.cc');
    const flags = ['-fno-exceptions', '-fno-rtti', '-fno-threadsafe-statics', '-std=c++20'];
    const objects = [tools.withGisel(build, source, ...flags, '-DFIRST'), tools.withGisel(build, source, ...flags)];
    expect(tools.execute(build, ...objects)).toBe('constructed\n1 2 30 50 strong weak\n');
  });

  test('a stack protector ends a program whose buffer overruns', () => {
    const ir = (size: number) => `declare void @llvm.memset(ptr, i8, i64, i1)
      define i32 @main() sspstrong {
        %buffer = alloca [16 x i8]
        call void @llvm.memset(ptr %buffer, i8 1, i64 ${size}, i1 true)
        ret i32 0
      }
      declare void @exit(i32)
      @__stack_chk_guard = global i64 12345
      define void @__stack_chk_fail() {
        call void @exit(i32 77)
        unreachable
      }`;
    expect(tools.execute(PLAIN, tools.compileIR(PLAIN, ir(16)))).toBe('');
    expect(() => tools.execute(PLAIN, tools.compileIR(PLAIN, ir(24)))).toThrow('ended with 77');
  });
});

describeOnWindows([...TOOLS, 'llvm-readobj-22'], MSVC, () => {
  const tools = new MicrosoftToolchain();
  const llc = (ir: string) => tools.make('.o', ['llc-22', `-mtriple=${MSVC}`, '-filetype=obj'], ir);

  test("seeded signatures in IR, to and from llc's code", () => {
    const types = IR_TYPES.filter((type) => type !== 'fp128');
    expectAgreement(tools, OPTIMISED, signaturesInIR(SEED, COUNT, types), (ir) => tools.compileIR(OPTIMISED, ir), llc);
  });

  test('unwinds from every instruction', () => {
    const frames = tools.withGisel({ ...OPTIMISED, assembler: undefined }, own('windows-frames.c'));
    expect(tools.execute(PLAIN, frames, tools.withGcc(PLAIN, own('windows-unwinder.c')))).toMatch(UNWOUND);
  });

  test.each(BUILDS)('two objects share comdats: $clang', (build) => {
    const source = own('windows-comdats.cc');
    const flags = ['-fno-exceptions', '-fno-rtti', '-fno-threadsafe-statics', '-std=c++20'];
    const objects = [tools.withGisel(build, source, ...flags, '-DFIRST'), tools.withGisel(build, source, ...flags)];
    expect(tools.execute(build, ...objects)).toBe('constructed\n1 2 30 50 strong weak\n');
  });

  test.each([undefined, 'clang'] as const)('CodeView has the lines of each function, assembled by %s', (assembler) => {
    const object = tools.withGisel({ ...PLAIN, assembler }, own('windows-frames.c'), '-g', '-gcodeview');
    const listing = mustRun(['llvm-readobj-22', '--codeview', object]);
    const tables = listing.matchAll(
      /FunctionLineTable \[\s+LinkageName: (\w+).*?Filename: (\S+).*?LineNumberStart: (\d+)/gs,
    );
    const source = readFileSync(own('windows-frames.c'), 'utf8').split('\n');
    const found = Array.from(tables, ([, name, file, line]) => [file, source[line - 1].startsWith(`FRAME ${name}(`)]);
    expect(found).toEqual(Array(11).fill([own('windows-frames.c'), true]));
  });
});
