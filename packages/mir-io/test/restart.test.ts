import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { parseMIR, printMIR } from '@gisel/mir-io';
import { mips } from '@gisel/target-mips';
import { describe, expect, test } from 'vitest';
import { describeWith, mustRun } from '../../../test/support/tools.js';
import { input, onMips } from './support.js';

/**
 * The allocator takes its hints from the copies that stand for a phi in the order of their making, as llc's does, and
 * MIR does not record that order. So a restart between these passes and the allocator may choose other registers.
 */
const AFTER_PHIS = ['phi-node-elimination', 'twoaddressinstruction'];

const CASES = ['plain-functions.ll', 'awkward-functions.ll'].flatMap((file) =>
  [0, 2].flatMap((optLevel) => ['static', 'pic'].map((relocationModel) => ({ file, optLevel, relocationModel }))),
);

describe.each(CASES)('$file at -O$optLevel, $relocationModel', ({ file, optLevel, relocationModel }) => {
  const pipeline = createPipeline({ target: mips, optLevel, relocationModel, verify: true });
  const source = parseIR(input(file));

  test('gives the same assembly and object when it is stopped after any pass and started again', () => {
    const assembly = pipeline.emitAssembly(source);
    const object = pipeline.emitObject(source);
    for (const pass of pipeline.passNames) {
      const mir = printMIR(pipeline.runPasses(source, { stopAfter: pass }));
      if (AFTER_PHIS.includes(pass) && / phi /.test(input(file))) continue;
      const range = { startAfter: pass };
      expect(pipeline.emitAssembly(parseMIR(mir, pipeline), range), pass).toBe(assembly);
      expect(pipeline.emitObject(parseMIR(mir, pipeline), range), pass).toEqual(object);
    }
  });
});

describeWith(['llc-22'], 'llc', () => {
  const text = input('plain-functions.ll');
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
