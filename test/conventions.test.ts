// preserve_most, preserve_all, coldcc and tailcc, to and from llc's code.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { preservingCalls, tailCallRing } from './support/conventions.js';
import { DARWIN_TOOLS, DarwinToolchain } from './support/darwin.js';
import { LINUX_TOOLS, objectFor, withLlc } from './support/linux-targets.js';
import { Toolchain, expectAgreement } from './support/programs.js';
import { type Halves, signaturesInIR } from './support/signatures.js';
import { describeWith, mustRun, root } from './support/tools.js';

// Set these to try more.
const SEED = Number(process.env.SEED ?? 1);
const LEVELS = process.env.LEVELS?.split(' ').map(Number);

const TYPES = ['i8 signext', 'i32', 'i64', 'ptr', 'i128', 'float', 'double', '<4 x i32>', 'byval([5 x i32])'];

/** llc's probes overwrite preserved registers, and on x86-64 its `musttail` releases no arguments. */
const forLlc = (ir: string) => ir.replace(/"probe-stack"="inline-asm"|must(?=tail)/g, '');

describeWith(LINUX_TOOLS, 'calling conventions', () => {
  const tools = new Toolchain();
  const agree = (arch: string, level: number, halves: Halves) => {
    for (const optLevel of LEVELS ?? [level]) {
      const ours = (ir: string) => tools.save(objectFor(arch, ir, { optLevel }));
      expectAgreement(tools, { arch, llc: '' }, halves, ours, (ir) => withLlc(tools, arch, forLlc(ir)));
    }
  };

  test.each([
    ['x86_64', 'preserve_mostcc', 0, ['sret', '{ i64, i64 }']],
    ['x86_64', 'preserve_allcc', 2, ['void', 'double', 'i32']],
    ['aarch64', 'preserve_mostcc', 0, ['{ i64, i64 }']],
    ['aarch64', 'preserve_allcc', 2, ['double']],
    // With other results, llc's callee restores the register that holds them.
    ['x86_64', 'coldcc', 2, ['i32']],
    ['riscv64', 'preserve_mostcc', 2, ['double']],
  ])('%s: %s keeps registers, at -O%i', (arch, convention, level, results) => {
    agree(arch, level, preservingCalls(convention, results));
  });

  test.each([
    ['x86_64', 0],
    ['x86_64', 2],
    ['aarch64', 2],
  ])('%s: tailcc runs in constant stack, at -O%i', (arch, level) => {
    agree(arch, level, tailCallRing(SEED + level, 8));
  });

  test.each(['x86_64', 'aarch64'])('%s: exceptions pass through them', (arch) => {
    const source = join(root, 'test/programs/throwing-conventions.cpp');
    const clang = ['clang-22', `--target=${arch}-linux-gnu`, '-O1', '-fno-pic', '-S', '-emit-llvm', source, '-o-'];
    const ir = mustRun(clang);
    const outputOf = (object: string) => tools.execute({ arch }, object, '-lstdc++');
    const expected = outputOf(withLlc(tools, arch, ir.replace(/swiftcc|preserve_mostcc/g, '')));
    expect(ir).toMatch(/tail call swiftcc/);
    expect(outputOf(tools.save(objectFor(arch, ir.replaceAll('swiftcc', 'tailcc'))))).toBe(expected);
  });

  test.each(['x86_64', 'aarch64', 'mipsel'])('%s: arguments and results', (arch) => {
    agree(arch, 0, signaturesInIR(SEED, 6, TYPES, ['preserve_mostcc', 'preserve_allcc', 'tailcc']));
  });
});

describeWith(DARWIN_TOOLS, 'calling conventions on macOS', () => {
  const tools = new DarwinToolchain();
  const build = { arch: 'aarch64', llc: '-O2' };
  const llc = (ir: string) =>
    tools.make('.o', ['llc-22', '-mtriple=arm64-apple-macosx13.0', '-filetype=obj'], forLlc(ir));

  test.each([
    ['preserve_allcc', preservingCalls('preserve_allcc', ['i32'])],
    ['tailcc', tailCallRing(SEED, 6)],
  ])('%s', (_, halves) => expectAgreement(tools, build, halves, (ir) => tools.compileIR(build, ir), llc));
});

test.each([
  ['x86_64', 'define preserve_allcc void @f() "target-features"="+avx" { ret void }', 'without AVX'],
  ['x86_64', 'define tailcc void @f(...) { ret void }', "variadic 'tailcc'"],
  ['aarch64', 'define tailcc void @f(ptr %g) { musttail call void %g(ptr %g)\nret void }', 'two calling conventions'],
  ['riscv64', 'define tailcc void @f() { ret void }', "'tailcc' is not supported"],
  ['mipsel', 'define tailcc void @f(ptr %g) { tail call tailcc void %g(i256 0)\nret void }', 'more arguments'],
])('%s refuses %s', (arch, ir, message) => {
  expect(() => objectFor(arch, ir)).toThrow(message);
});
