import { join } from 'node:path';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { x86 } from '@gisel/target-x86';
import { expect, test } from 'vitest';
import { testOperations } from '../../../test/support/operations.js';
import { Toolchain, toolsFor } from '../../../test/support/programs.js';
import { describeWith, root } from '../../../test/support/tools.js';
import { REPEATED_PARTS, VECTOR_FAMILIES } from '../../../test/support/vector-cases.js';

const INTRINSICS = join(import.meta.dirname, 'programs/intrinsics.c');
const LOOPS = join(root, 'test/programs/vectors.c');

describeWith([...toolsFor('x86_64'), 'opt-22', 'clang-22'], 'vectors', () => {
  const tools = new Toolchain();
  const builds = ['-O0', '-O2', '-O2 -mcpu=x86-64-v2'].map((llc) => ({ arch: 'x86_64', llc }));
  const sample = Object.values(VECTOR_FAMILIES)
    .flat()
    .filter((_, i) => i % 5 === 0);
  testOperations(tools, builds, process.env.GISEL_THOROUGH ? VECTOR_FAMILIES : { sample });
  testOperations(tools, builds, { 'repeated parts': REPEATED_PARTS });

  test.each(['-O3', '-O3 -march=x86-64-v2'])("vectorised loops compute what gcc's code does: %s", (flags) => {
    const build = { arch: 'x86_64', clang: `${flags} -fno-math-errno`, llc: '-O2' };
    expect(tools.execute(build, tools.withGisel(build, LOOPS))).toBe(tools.reference(build, LOOPS, []));
  });

  test.each(['-O0', '-O2'])("intrinsics compute what gcc's code does: %s", (level) => {
    const features = '-msse4.2 -maes -mpclmul';
    const build = { arch: 'x86_64', clang: `${level} ${features}`, llc: level };
    const lines = tools.execute(build, tools.withGisel(build, INTRINSICS)).split('\n');
    expect(lines).toEqual(tools.reference(build, INTRINSICS, features.split(' ')).split('\n'));
  });
});

const compile = (ir, features?) => createPipeline({ target: x86, features }).emitAssembly(parseIR(ir));
const calling = (callee, args) =>
  `define <4 x float> @f(<4 x float> %x) {\n  %r = call <4 x float> @llvm.x86.${callee}(${args})\n  ret <4 x float> %r\n}`;
const TWICE = '<4 x float> %x, <4 x float> %x';

test.each([
  [calling('sse3.hadd.ps', TWICE), "needs the feature 'sse3'"],
  [calling('sse.min.ps', '<4 x float> %x'), 'cannot be called as'],
  [calling('sse.min.ps', '<4 x float> %x, i128 0'), 'cannot take or give'],
  [calling('sse.cmp.ps', `${TWICE}, i8 8`), 'predicates from 0 to 7'],
  [calling('avx.vpermilvar.ps', TWICE), 'is not supported'],
])('refuses a call: %#', (ir, message) => {
  expect(() => compile(ir)).toThrow(new RegExp(`:2:3: .*${message}`));
});

test('with AVX, a wide vector crosses only the direct calls of a local function', () => {
  const ir = 'declare void @g(<8 x i32>)\ndefine void @f() {\n  call void @g(<8 x i32> zeroinitializer)\n  ret void\n}';
  expect(compile(ir)).toContain('%xmm1');
  expect(() => compile(ir, '+avx')).toThrow(/:3:3: .*with AVX/);
  const local = ir.replace('declare void @g(<8 x i32>)', 'define internal void @g(<8 x i32>) { ret void }');
  expect(compile(local, '+avx')).toContain('%xmm1');
  expect(() => compile(`@p = global ptr @g\n${local}`, '+avx')).toThrow(/:1:1: .*with AVX/);
});
