import { test } from 'vitest';
import { type Build, Toolchain, expectAgreement, toolsFor } from '../../../test/support/programs.js';
import { signaturesInIR } from '../../../test/support/signatures.js';
import { describeWith } from '../../../test/support/tools.js';

const SEED = Number(process.env.SEED ?? 1);
const COUNT = Number(process.env.COUNT ?? 12);

// prettier-ignore
const TYPES = [
  'i1 zeroext', 'i8 signext', 'i16', 'i32', 'i32 inreg', 'i40', 'i64', 'ptr', 'i128', 'half', 'float', 'double', 'fp128',
  '{ float, i32 }', '{ double, double }', '[3 x i32]', '<2 x i32>', '<4 x i8>', '<8 x i16>', '<2 x float>', '<4 x float>', '<2 x double>',
  '<3 x i8>', '<3 x i32>', '<3 x float>', '<8 x i1>', 'byval(i8)', 'byval([5 x i32])', 'byval({ i64, i64 })',
];

describeWith(['llc-22', ...toolsFor('mips', 'mipsel')], "calls with generated signatures, to and from llc's code", () => {
  const tools = new Toolchain();
  test.each([
    ['mipsel', '-O2', '-relocation-model=pic'],
    ['mips', '-O0', '-mcpu=mips32r2 -mattr=+fpxx,+nooddspreg'],
  ])('%s %s %s', (arch, level, flags) => {
    const build: Build = { arch, llc: `${level} ${flags}` };
    const llc = ['llc-22', `-mtriple=${arch}-linux-gnu`, ...flags.split(' '), '-filetype=obj'];
    const halves = signaturesInIR(SEED + arch.length, COUNT, process.env.TYPES?.split(';') ?? TYPES, process.env.CC?.split(';')??['ccc', 'fastcc', 'coldcc']);
    expectAgreement(tools, build, halves, (ir) => tools.compileIR(build, ir), (ir) => tools.make('.o', llc, ir));
  });
});
