import { test } from 'vitest';
import { type Build, Toolchain, expectAgreement, toolsFor } from '../../../test/support/programs.js';
import { signaturesInC, signaturesInIR } from '../../../test/support/signatures.js';
import { describeWith, mustRun } from '../../../test/support/tools.js';

// Set these to try more signatures.
const SEED = Number(process.env.SEED ?? 1);
const COUNT = Number(process.env.COUNT ?? 12);

const SCALARS = ['_Bool', 'signed char', 'unsigned short', 'int', 'unsigned', 'long', '__int128', 'long double'];
const CLANG_ONLY = ['_Float16', '_Float16', '_BitInt(37)', '_BitInt(128)'];
// prettier-ignore
const IR_TYPES = [
  'i1 zeroext', 'i8 signext', 'i16', 'i32 signext', 'i32 zeroext', 'i32 inreg', 'i64', 'ptr', 'i72', 'i128', 'i129', 'i256',
  'half', 'bfloat', 'float', 'double', 'fp128', '{ float, i32 }', '{ double, double, i64 }', '[2 x i64]', '[3 x float]',
  '<2 x i32>', '<2 x i64>', '<4 x i8>', '<3 x i32>', '<8 x i16>', '<2 x ptr>', '<2 x float>', '<4 x float>', '<2 x double>',
  '<2 x half>', '<8 x i1>', 'byval(i8)', 'byval([5 x i32])', 'byval({ i128, i128 })',
];

describeWith(['clang-22', 'llc-22', ...toolsFor('riscv64')], 'calls with generated signatures', () => {
  const tools = new Toolchain();
  const at = (level): Build => ({ arch: 'riscv64', llc: `-load=./examples/target-riscv ${level}`, assembler: 'clang' });
  const clang = ['clang-22', '--target=riscv64-linux-gnu', '-O1', '-fno-pic', '-w', '-xc', '-'];
  const fromC = (build) => (source) =>
    tools.compileIR(build, mustRun([...clang, '-S', '-emit-llvm', '-o-'], { input: source }));

  test("to and from clang's code", () => {
    const halves = signaturesInC(SEED, COUNT, [...SCALARS, ...CLANG_ONLY]);
    expectAgreement(tools, at('-O2'), halves, fromC(at('-O2')), (source) => tools.make('.o', [...clang, '-c'], source));
  });

  test("to and from gcc's code", () => {
    const gcc = (source) => tools.make('.o', ['riscv64-linux-gnu-gcc', '-w', '-xc', '-c', '-'], source);
    expectAgreement(tools, at('-O0'), signaturesInC(SEED + 1, COUNT, SCALARS), fromC(at('-O0')), gcc);
  });

  test.each(['-O0', '-O2'])("to and from llc's code for IR that clang does not write, at %s", (level) => {
    const llc = ['llc-22', '-mtriple=riscv64-linux-gnu', '-mattr=+m,+a,+f,+d', '-target-abi=lp64d', '-filetype=obj'];
    const halves = signaturesInIR(SEED + Number(level[2]), COUNT, IR_TYPES, ['ccc', 'fastcc']);
    expectAgreement(
      tools,
      at(level),
      halves,
      (ir) => tools.compileIR(at(level), ir),
      (ir) => tools.make('.o', llc, ir),
    );
  });
});
