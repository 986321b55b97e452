import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { parseMIR, printMIR } from '@gisel/mir-io';
import { mips } from '@gisel/target-mips';
import { describe, expect, test } from 'vitest';
import { describeWith, mustRun } from '../../../test/support/tools.js';
import { input, onMips } from './support.js';

const AFTER_PHIS = ['phi-node-elimination', 'twoaddressinstruction'];

/** A range keeps -O0 from taking its one walk, which has no passes to stop after. */
const STAGED = { startAfter: 'irtranslator' };

const CASES = ['plain-functions.ll', 'awkward-functions.ll'].flatMap((file) =>
  [0, 2].flatMap((optLevel) => ['static', 'pic'].map((relocationModel) => ({ file, optLevel, relocationModel }))),
);

describe.each(CASES)('$file at -O$optLevel, $relocationModel', ({ file, optLevel, relocationModel }) => {
  const pipeline = createPipeline({ target: mips, optLevel, relocationModel, verify: true });
  const source = parseIR(input(file));

  test('gives the same assembly and object when it is stopped after any pass and started again', () => {
    const assembly = pipeline.emitAssembly(source, STAGED);
    const object = pipeline.emitObject(source, STAGED);
    for (const pass of pipeline.passNames) {
      const mir = printMIR(pipeline.runPasses(source, { stopAfter: pass }));
      const range = { startAfter: pass };
      expect(pipeline.emitAssembly(parseMIR(mir, pipeline), range), pass).toBe(assembly);
      expect(pipeline.emitObject(parseMIR(mir, pipeline), range), pass).toEqual(object);
    }
  });
});

describeWith(['llc-22'], 'llc', () => {
  const text = input('plain-functions.ll');
  const onMips = createPipeline({ target: mips, optLevel: 0, matchLLVM: true });
  const llc = (from: string, ...flags: string[]) =>
    mustRun(['llc-22', '-mtriple=mipsel-linux-gnu', '-O0', '-global-isel', ...flags, '-o', '-'], { input: from });
  const instructions = (assembly: string) => assembly.match(/^\t[a-z][^#\n]*/gm).map((line) => line.trim());
  const PASSES = [
    'irtranslator',
    'legalizer',
    'regbankselect',
    'instruction-select',
    ...AFTER_PHIS,
    'regallocfast',
    'prologepilog',
  ];

  test.each(PASSES)('goes on from our output after %s as from its own', (pass) => {
    const resume = (mir: string) => instructions(llc(mir, '-x', 'mir', `-start-after=${pass}`));
    const ours = printMIR(onMips.runPasses(parseIR(text), { stopAfter: pass }));
    const expected = resume(llc(text, `-stop-after=${pass}`));
    expect(resume(ours)).toEqual(expected);
    if (AFTER_PHIS.includes(pass)) {
      expect(instructions(onMips.emitAssembly(parseMIR(ours, onMips), { startAfter: pass }))).toEqual(expected);
    }
  });
});

test('without a range, allocated code goes on from there, and a frame is never built twice', () => {
  const source = parseIR(input('plain-functions.ll'));
  const after = (stopAfter: string) => parseMIR(printMIR(onMips.runPasses(source, { stopAfter })), onMips);
  expect(onMips.emitAssembly(after('regallocfast'))).toBe(onMips.emitAssembly(source, STAGED));
  expect(() => onMips.emitAssembly(after('prologepilog'))).toThrow('say which pass ran last');
});

test('a function that only the IR defines is not left out of the output', () => {
  const ir = 'define void @f() { ret void }';
  const mir = printMIR(onMips.runPasses(parseIR(ir), { stopAfter: 'irtranslator' }));
  const module = parseMIR(mir.replace('--- |\n', '--- |\n  define void @alone() { ret void }\n'), onMips);
  expect(() => onMips.emitAssembly(module)).toThrow(/:2:\d+: error: 'alone' is defined, but has no machine function/);
});

describeWith(['llc-22'], 'what llc cannot select itself', () => {
  const source = parseIR(`
    declare void @take(ptr byval([99 x i32]))
    define i32 @f(ptr %p, i32 %x) {
      call void @take(ptr byval([99 x i32]) %p)
      cmpxchg ptr %p, i32 %x, i32 1 seq_cst seq_cst
      %old = atomicrmw nand ptr %p, i32 %x monotonic
      ret i32 %old
    }`);

  test.each(['legalizer', 'instruction-select', 'regallocfast', 'prologepilog'])('it reads after %s', (stopAfter) => {
    const mir = printMIR(onMips.runPasses(source, { stopAfter }));
    const command = ['llc-22', '-mtriple=mipsel-linux-gnu', '-x=mir', '-run-pass=none', '-verify-machineinstrs'];
    expect(mustRun([...command, '-o', '-'], { input: mir })).toContain('&memcpy');
  });
});

test('a global that translation adds is declared', () => {
  const source = parseIR('define void @f() sspreq { ret void }');
  const mir = printMIR(onMips.runPasses(source, []));
  expect(onMips.emitAssembly(parseMIR(mir, onMips))).toBe(onMips.emitAssembly(source, STAGED));
});
