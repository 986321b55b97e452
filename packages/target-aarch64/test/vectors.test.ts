import { join } from 'node:path';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { aarch64 } from '@gisel/target-aarch64';
import { expect, test } from 'vitest';
import { testOperations } from '../../../test/support/operations.js';
import { Toolchain, toolsFor } from '../../../test/support/programs.js';
import { describeWith, root } from '../../../test/support/tools.js';
import { REPEATED_PARTS, VECTOR_FAMILIES } from '../../../test/support/vector-cases.js';

const arch = 'aarch64';
const INTRINSICS = join(import.meta.dirname, 'programs/neon.c');
const LOOPS = join(root, 'test/programs/vectors.c');

describeWith([...toolsFor(arch), 'opt-22', 'clang-22'], 'vectors', () => {
  const tools = new Toolchain();
  const builds = ['-O0', '-O2'].map((llc) => ({ arch, llc }));
  const sample = Object.values(VECTOR_FAMILIES)
    .flat()
    .filter((_, i) => i % 5 === 0);
  testOperations(tools, builds, process.env.GISEL_THOROUGH ? VECTOR_FAMILIES : { sample });
  testOperations(tools, builds, { 'repeated parts': REPEATED_PARTS });

  test("vectorised loops compute what gcc's code does", () => {
    const build = { arch, clang: '-O3 -fno-math-errno', llc: '-O2' };
    expect(tools.execute(build, tools.withGisel(build, LOOPS))).toBe(tools.reference(build, LOOPS, []));
  });

  test.each(['-O0', '-O2'])("intrinsics compute what gcc's code does: %s", (level) => {
    const features = '-march=armv8.2-a+crypto+dotprod';
    const build = { arch, clang: `${level} ${features}`, llc: level };
    const lines = tools.execute(build, tools.withGisel(build, INTRINSICS)).split('\n');
    expect(lines).toEqual(tools.reference(build, INTRINSICS, [features]).split('\n'));
  });
});

const compile = (ir) => createPipeline({ target: aarch64 }).emitAssembly(parseIR(ir));
const calling = (callee, args, type = '<4 x i32>') =>
  `define void @f(<4 x i32> %x, <16 x i8> %b) {\n  %r = call ${type} @llvm.aarch64.${callee}(${args})\n  store ${type} %r, ptr null\n  ret void\n}`;
const [X, B] = ['<4 x i32> %x', '<16 x i8> %b'];

test.each([
  [calling('neon.sdot', [X, B, B]), "needs the feature 'dotprod'"],
  [calling('neon.sqadd', X), 'cannot be called as'],
  [calling('neon.pmul', [X, X]), 'with these types and constants'],
  [calling('neon.vsli', [X, X, 'i32 32']), 'with these types and constants'],
  [calling('neon.smmla', [X, B, B]), 'is not supported'],
  [calling('sve.cntb', 'i32 31', 'i64'), 'is not supported'],
  [calling('sve.ptrue', 'i32 31', '<vscale x 4 x i1>'), 'scalable vectors'],
])('refuses a call: %#', (ir, message) => {
  expect(() => compile(ir)).toThrow(new RegExp(`:2:\\d+: .*${message}`));
});
