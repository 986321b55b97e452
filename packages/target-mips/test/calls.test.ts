import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { mips } from '@gisel/target-mips';
import { describe, expect, test } from 'vitest';
import { type Build, Toolchain, expectAgreement, toolsFor } from '../../../test/support/programs.js';
import { signaturesInIR } from '../../../test/support/signatures.js';
import { describeWith } from '../../../test/support/tools.js';

// Set these to try more signatures.
const SEED = Number(process.env.SEED ?? 1);
const COUNT = Number(process.env.COUNT ?? 12);

// prettier-ignore
const TYPES = [
  'i1 zeroext', 'i8 signext', 'i16', 'i32', 'i32 inreg', 'i40', 'i64', 'ptr', 'i128', 'half', 'float', 'double', 'fp128',
  '{ float, i32 }', '{ double, double }', '[3 x i32]', '<2 x i32>', '<4 x i8>', '<8 x i16>', '<2 x float>', '<4 x float>', '<2 x double>',
  '<3 x i8>', '<3 x i32>', '<3 x float>', '<8 x i1>', 'byval(i8)', 'byval([5 x i32])', 'byval({ i64, i64 })',
];

describeWith(
  ['llc-22', ...toolsFor('mips', 'mipsel')],
  "calls with generated signatures, to and from llc's code",
  () => {
    const tools = new Toolchain();
    test.each([
      ['mipsel', '-O2', '-relocation-model=pic'],
      ['mips', '-O0', '-mcpu=mips32r2 -mattr=+fpxx,+nooddspreg'],
    ])('%s %s %s', (arch, level, flags) => {
      const build: Build = { arch, llc: `${level} ${flags}` };
      const llc = ['llc-22', `-mtriple=${arch}-linux-gnu`, ...flags.split(' '), '-filetype=obj'];
      const halves = signaturesInIR(SEED + arch.length, COUNT, TYPES, ['ccc', 'fastcc', 'coldcc']);
      expectAgreement(
        tools,
        build,
        halves,
        (ir) => tools.compileIR(build, ir),
        (ir) => tools.make('.o', llc, ir),
      );
    });
  },
);

describe('calls that cannot be made as they are asked for', () => {
  const five = 'i32 0, i32 1, i32 2, i32 3, i32 4';
  const compile = (call, relocationModel?) =>
    createPipeline({ target: mips, relocationModel }).emitAssembly(
      parseIR(
        `declare fastcc void @fast(i32, i32, i32, i32, i32)\ndefine void @caller(ptr %f) {\n${call}\nret void\n}`,
      ),
    );

  test.each([
    [`musttail call void %f(${five})`, 'with more arguments on the stack than its caller has'],
    ['call swiftcc void %f()', "'swiftcc' is not supported"],
    ['call void %f(ptr nest null)', "'nest' is not supported"],
    ['call void %f(ptr swiftself null)', "'swiftself' is not supported"],
    [`call fastcc void @fast(${five})`, 'cannot reach a shared library'],
    ['store ptr @fast, ptr %f', "a pointer to the fastcc function 'fast' cannot reach a shared library"],
  ])('%s', (call, message) => expect(() => compile(call)).toThrow(new RegExp(`:3:1: error: .*${message}`)));

  test('static data cannot hold the address of a stub for fastcc', () => {
    const emit = (local) =>
      createPipeline({ target: mips }).emitAssembly(
        parseIR(`@table = global ptr @fast\ndeclare ${local} fastcc void @fast()`),
      );
    expect(() => emit('')).toThrow(/:1:1: error: .*cannot reach a shared library/);
    expect(emit('dso_local')).toMatch(/\.4byte\tfast/);
  });

  test('fastcc avoids the stub that binds a symbol, which overwrites its registers', () => {
    expect(compile(`call fastcc void @fast(${five})`, 'pic')).toContain('%got(fast)');
  });
});
