// Programs for macOS, with clang's code on the other side of each call.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DARWIN_TOOLS, DarwinToolchain, darwinClang } from '../../../test/support/darwin.js';
import { type Build, expectAgreement } from '../../../test/support/programs.js';
import { signaturesInC, signaturesInIR } from '../../../test/support/signatures.js';
import { describeWith, mustRun, root } from '../../../test/support/tools.js';

// Set these to try more signatures.
const SEED = Number(process.env.SEED ?? 1);
const COUNT = Number(process.env.COUNT ?? 12);

const SCALARS = [
  '_Bool',
  'signed char',
  'unsigned short',
  'int',
  'long',
  'long double',
  '__int128',
  '_Float16',
  '_BitInt(37)',
];
// prettier-ignore
const IR_TYPES = [
  '<2 x i8>', '<8 x i8>', '<1 x i64>', '<1 x i32>', '<1 x float>', '<3 x i32>', '<8 x i32>', '[3 x <4 x float>]',
  'i1 zeroext', 'i8 signext', 'i8', 'i16', 'i16 zeroext', 'i24', 'i32', 'i64', 'ptr', 'i72', 'i128', 'i256', 'half', 'float', 'double',
  'fp128', '{ float, i32 }', '[2 x i64]', '[3 x i32]', '[3 x half]', '[3 x float]', '[4 x double]', 'byval([5 x i32])',
];

// Without verification, -O0 takes the one walk.
const BUILDS: Build[] = [
  { arch: 'aarch64', clang: '-O0 -g', llc: '-O0' },
  { arch: 'aarch64', clang: '-O1', llc: '-O0 -verify-machineinstrs', assembler: 'clang' },
  { arch: 'aarch64', clang: '-O2 -fstack-protector-all', llc: '-O2 -verify-machineinstrs' },
  { arch: 'aarch64', clang: '-O2 -g', llc: '-O2', assembler: 'clang' },
];

const program = (name: string) => join(root, 'test/programs/darwin', name);

describeWith(DARWIN_TOOLS, 'macOS', () => {
  const tools = new DarwinToolchain();

  const TITLE = 'clang $clang, llc $llc, assembled by $assembler';

  describe.each([
    ['arguments.c', BUILDS],
    ['linkage.c', BUILDS],
    ['thread-locals.cpp', [BUILDS[0], BUILDS[3]]],
  ])('%s', (name, builds) => {
    test.each(builds)(TITLE, (build) => {
      const [source, flags] = [program(name), ['-fno-exceptions']];
      const halves = [tools.withGisel(build, source, ...flags, '-DFIRST'), tools.withGcc(build, source, ...flags)];
      expect(tools.execute(build, ...halves)).toBe(tools.reference(build, source, [...flags, '-DFIRST'], flags));
    });
  });

  describe.each([BUILDS[1], BUILDS[2]])(TITLE, (build) => {
    test('assembly in the input', () => {
      expect(tools.execute(build, tools.withGisel(build, program('assembly.c')))).toBe('hello\n2 40 15 6 4 3\n4 1\n');
    });

    test('atoms', () => {
      const object = tools.compileIR(build, readFileSync(program('atoms.ll'), 'utf8'));
      expect(tools.execute(build, object).split('\n').join(' ')).toBe('1 2 11 22 4 6 7 8 3 2 1 ');
    });
  });

  test.each([0, 2])('seeded signatures in C, at -O%i', (level) => {
    const [build, clang] = [BUILDS[level], [...darwinClang, '-O1', '-xc', '-']];
    const ours = (input) => tools.compileIR(build, mustRun([...clang, '-S', '-emit-llvm', '-o-'], { input }));
    const peer = (source) => tools.make('.o', [...clang, '-c'], source);
    expectAgreement(tools, build, signaturesInC(SEED + level, COUNT, SCALARS), ours, peer);
  });

  test('seeded signatures in IR that clang does not write', () => {
    const build = BUILDS[2 * (SEED % 2)];
    const peer = (ir) => tools.make('.o', [...darwinClang, '-O1', '-c', '-xir', '-'], ir);
    expectAgreement(tools, build, signaturesInIR(SEED, COUNT, IR_TYPES), (ir) => tools.compileIR(build, ir), peer);
  });
});
