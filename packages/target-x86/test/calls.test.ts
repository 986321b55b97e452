import { expect, test } from 'vitest';
import { type Build, Toolchain, expectAgreement, toolsFor } from '../../../test/support/programs.js';
import { signaturesInC, signaturesInIR } from '../../../test/support/signatures.js';
import { describeWith, mustRun } from '../../../test/support/tools.js';

// Set these to try more signatures.
const SEED = Number(process.env.SEED ?? 1);
const COUNT = Number(process.env.COUNT ?? 12);

const SCALARS = ['_Bool', 'signed char', 'unsigned short', 'int', 'unsigned', 'long', 'long double'];
const CLANG_ONLY = ['__int128', '_Float16', '__float128', '_BitInt(37)', '_BitInt(128)'];
// prettier-ignore
const IR_TYPES = [
  'i1 zeroext', 'i8 signext', 'i16', 'i16 zeroext', 'i32 signext', 'i32 inreg', 'i64', 'ptr', 'i72', 'i128', 'i129', 'i256',
  'half', 'bfloat', 'float', 'double', 'fp128', '{ float, i32 }', '{ double, double, i64 }', '[3 x i64]', '[5 x float]',
  '<2 x i32>', '<2 x i64>', '<4 x i8>', '<3 x i32>', '<8 x i16>', '<8 x i32>', '<6 x i32>', '<2 x ptr>', '<2 x float>',
  '<4 x float>', '<2 x double>', '<2 x half>', '<8 x i1>', 'byval(i8)', 'byval([5 x i32])', 'byval({ i128, i128 })',
];

describeWith(['clang-22', 'llc-22', ...toolsFor('x86_64')], 'calls', () => {
  const tools = new Toolchain();
  const at = (llc: string): Build => ({ arch: 'x86_64', llc });
  const clang = ['clang-22', '--target=x86_64-linux-gnu', '-O1', '-fno-pic', '-w', '-xc', '-'];
  const llc = (ir: string) => tools.make('.o', ['llc-22', '-mtriple=x86_64-linux-gnu', '-filetype=obj'], ir);
  const fromC = (build) => (source) =>
    tools.compileIR(build, mustRun([...clang, '-S', '-emit-llvm', '-o-'], { input: source }));

  test("to and from clang's code", () => {
    const halves = signaturesInC(SEED, COUNT, [...SCALARS, ...CLANG_ONLY]);
    expectAgreement(tools, at('-O2'), halves, fromC(at('-O2')), (source) => tools.make('.o', [...clang, '-c'], source));
  });

  test("to and from gcc's code", () => {
    const gcc = (source) => tools.make('.o', ['x86_64-linux-gnu-gcc', '-w', '-xc', '-c', '-'], source);
    // Without AVX, gcc returns a longer vector in memory, and clang in registers.
    expectAgreement(tools, at('-O0'), signaturesInC(SEED + 1, COUNT, SCALARS, { most: 16 }), fromC(at('-O0')), gcc);
  });

  test.each(['-O0', '-O2'])("to and from llc's code for IR that clang does not write, at %s", (level) => {
    const halves = signaturesInIR(SEED + Number(level[2]), COUNT, IR_TYPES, ['ccc', 'fastcc', 'win64cc']);
    expectAgreement(tools, at(level), halves, (ir) => tools.compileIR(at(level), ir), llc);
  });

  test.each(['-O0', '-O2'])("va_arg and nest take what llc's code passes, at %s", (level) => {
    const KINDS = {
      i32: (n) => n,
      double: (n) => `${n}.0`,
      i128: (n) => n,
      x86_fp80: (n) => `0xK4006${(0x80 + n).toString(16)}00000000000000`,
      i64: (n) => n,
      '<2 x i64>': (n) => `<i64 0, i64 ${n}>`,
    };
    const types = Array.from({ length: 36 }, (_, n) => Object.keys(KINDS)[n % 6]);
    const asInteger = (type: string, id: string) => {
      if (type.startsWith('<')) return `extractelement ${type} ${id}, i32 1`;
      return `${{ i32: 'zext', i64: 'bitcast', i128: 'trunc' }[type] ?? 'fptosi'} ${type} ${id} to i64`;
    };
    const printing = (id: string) => `call i32 (ptr, ...) @printf(ptr @format, i64 ${id})`;
    const callee = `declare i32 @printf(ptr, ...)
      @format = constant [5 x i8] c"%ld \\00"
      define void @f(ptr nest %chain, ...) {
        %list = alloca [3 x ptr]
        call void @llvm.va_start.p0(ptr %list)
        %number = ptrtoint ptr %chain to i64
        ${printing('%number')}
        ${types.map((type, n) => `%a${n} = va_arg ptr %list, ${type}\n%b${n} = ${asInteger(type, `%a${n}`)}\n${printing(`%b${n}`)}`).join('\n')}
        ret void
      }`;
    const caller = `declare void @f(ptr nest, ...)
      define i32 @main() {
        call void (ptr, ...) @f(ptr nest inttoptr (i64 99 to ptr), ${types.map((type, n) => `${type} ${KINDS[type](n)}`)})
        ret i32 0
      }`;
    const expected = `99 ${types.map((type, n) => (type === 'x86_fp80' ? 128 + n : n)).join(' ')} `;
    const ours = tools.compileIR(at(level), callee);
    for (const object of [llc(caller), tools.compileIR(at(level), caller)])
      expect(tools.execute(at(level), object, ours)).toBe(expected);
  });
});
