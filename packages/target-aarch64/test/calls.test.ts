import { expect, test } from 'vitest';
import { type Build, Toolchain, expectAgreement, toolsFor } from '../../../test/support/programs.js';
import { signaturesInC, signaturesInIR } from '../../../test/support/signatures.js';
import { describeWith, mustRun } from '../../../test/support/tools.js';

// Set these to try more signatures.
const SEED = Number(process.env.SEED ?? 1);
const COUNT = Number(process.env.COUNT ?? 12);

const SCALARS = ['_Bool', 'signed char', 'unsigned short', 'int', 'unsigned', 'long', 'long double', '__int128'];
// prettier-ignore
const IR_TYPES = [
  'i1 zeroext', 'i8 signext', 'i16', 'i16 zeroext', 'i32 signext', 'i64', 'ptr', 'i72', 'i128', 'i129', 'i256', 'half', 'float',
  'double', 'fp128', '{ float, i32 }', '{ double, double, i64 }', '[2 x i64]', '[3 x i32]', '[3 x half]', '[3 x float]', '[4 x double]',
  '[2 x fp128]', 'byval([5 x i32])', 'byval({ i128, i128 })',
  '<2 x i8>', '<4 x i8>', '<2 x i16>', '<8 x i8>', '<1 x i64>', '<1 x double>', '<2 x ptr>', '<3 x i32>', '<2 x half>',
  '<8 x half>', '<16 x i1>', '<8 x i32>', '[3 x <4 x float>]', '[2 x <4 x i16>]',
  '<1 x i8>', '<1 x i16>', '<1 x i32>', '<1 x float>', '<1 x half>', '<1 x ptr>', '<1 x i128>', '<2 x i128>', '<3 x i8>',
  '<3 x i16>', '<3 x i64>', '<3 x double>', '<5 x float>', '<6 x i16>', '<7 x i8>', '<3 x half>', '<32 x i1>', '<8 x i1>', '<2 x fp128>',
];

describeWith(['clang-22', 'llc-22', ...toolsFor('aarch64')], 'calls', () => {
  const tools = new Toolchain();
  const at = (llc: string): Build => ({ arch: 'aarch64', llc });
  const clang = ['clang-22', '--target=aarch64-linux-gnu', '-O1', '-fno-pic', '-w', '-xc', '-'];
  const llc = (ir: string) => tools.make('.o', ['llc-22', '-mtriple=aarch64-linux-gnu', '-filetype=obj'], ir);
  const fromC = (build) => (source) =>
    tools.compileIR(build, mustRun([...clang, '-S', '-emit-llvm', '-o-'], { input: source }));

  test("to and from clang's code", () => {
    const halves = signaturesInC(SEED, COUNT, [...SCALARS, '_Float16', '_BitInt(37)']);
    expectAgreement(tools, at('-O2'), halves, fromC(at('-O2')), (source) => tools.make('.o', [...clang, '-c'], source));
  });

  test("to and from gcc's code", () => {
    const gcc = (source) => tools.make('.o', ['aarch64-linux-gnu-gcc', '-w', '-xc', '-c', '-'], source);
    // The ABI has no smaller vector. gcc returns one in w0, and clang in d0.
    const halves = signaturesInC(SEED + 1, COUNT, SCALARS, { least: 8 });
    expectAgreement(tools, at('-O0'), halves, fromC(at('-O0')), gcc);
  });

  test.each(['-O0', '-O2'])("to and from llc's code for IR that clang does not write, at %s", (level) => {
    const halves = signaturesInIR(SEED + Number(level[2]), COUNT, IR_TYPES, ['ccc', 'fastcc']);
    expectAgreement(tools, at(level), halves, (ir) => tools.compileIR(at(level), ir), llc);
  });

  test.each(['-O0', '-O2'])("va_arg and nest take what llc's code passes, at %s", (level) => {
    const KINDS = {
      i32: [(n) => n, 'zext'],
      double: [(n) => `${n}.0`, 'fptosi'],
      i128: [(n) => n, 'trunc'],
      fp128: [(n) => `0xL00000000000000004006${n.toString(16).padStart(2, '0')}0000000000`, 'fptosi'],
      i64: [(n) => n, 'bitcast'],
    };
    const types = Array.from({ length: 30 }, (_, n) => Object.keys(KINDS)[n % 5]);
    const printing = (id: string) => `call i32 (ptr, ...) @printf(ptr @format, i64 ${id})`;
    const reading = (type, n) => `%a${n} = va_arg ptr %list, ${type}\n%b${n} = ${KINDS[type][1]} ${type} %a${n} to i64`;
    const callee = `declare i32 @printf(ptr, ...)
      @format = constant [5 x i8] c"%ld \\00"
      define void @f(ptr nest %chain, ...) {
        %list = alloca [4 x ptr]
        call void @llvm.va_start.p0(ptr %list)
        %number = ptrtoint ptr %chain to i64
        ${printing('%number')}
        ${types.map((type, n) => `${reading(type, n)}\n${printing(`%b${n}`)}`).join('\n')}
        ret void
      }`;
    const caller = `declare dso_local void @f(ptr nest, ...)
      define i32 @main() {
        call void (ptr, ...) @f(ptr nest inttoptr (i64 99 to ptr), ${types.map((type, n) => `${type} ${KINDS[type][0](n)}`)})
        ret i32 0
      }`;
    const expected = `99 ${types.map((type, n) => (type === 'fp128' ? 128 + (n >> 1) : n)).join(' ')} `;
    const ours = tools.compileIR(at(level), callee);
    for (const object of [llc(caller), tools.compileIR(at(level), caller)])
      expect(tools.execute(at(level), object, ours)).toBe(expected);
  });
});
