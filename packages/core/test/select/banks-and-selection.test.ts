import { createPipeline } from '@gisel/core';
import '@gisel/filecheck/vitest';
import { parseMIR, printMIR } from '@gisel/mir-io';
import { describe, expect, test } from 'vitest';
import { twoBanks } from './two-bank-target.js';

function runPass(pass: string, body: string, settings = {}) {
  const pipeline = createPipeline({ target: twoBanks, settings, explainRules: true });
  const lines = body.split('\n').map((line) => `    ${line.trim()}`);
  const mir = `---\nname: f\nlegalized: true\nbody: |\n  bb.0:\n${lines.join('\n')}\n...\n`;
  return printMIR(pipeline.runPasses(parseMIR(mir, pipeline, { file: 'f.mir' }), [pass]));
}

describe('bank selection', () => {
  const mixedSum = `%0:_(s32) = COPY $s0
    %1:_(s32) = COPY $v0
    %2:_(s32) = G_ADD %0, %1`;

  test('repairs a source for the first row that applies', () => {
    expect(runPass('regbankselect', mixedSum)).toMatchChecks(`
      CHECK: %3:vector(s32) = COPY %0
      CHECK-NEXT: %2:vector(s32) = G_ADD %3, %1`);
  });

  test('greedily takes the alternative that needs no copy, and never one that needs an impossible copy', () => {
    const greedy = { 'regbankselect-greedy': '' };
    expect(runPass('regbankselect', mixedSum, greedy)).toContain('%2:vector(s32) = G_ADD %0, %1');
    expect(runPass('regbankselect', mixedSum.replace('%0, %1', '%1, %0'), greedy)).toContain(
      'vector(s32) = G_ADD %1, %3',
    );
  });

  test('repairs a result that already has another bank', () => {
    expect(runPass('regbankselect', '%0:_(s32) = COPY $s0\n%1:vector(s32) = G_ADD %0, %0')).toMatchChecks(`
      CHECK: %2:scalar(s32) = G_ADD %0, %0
      CHECK-NEXT: %1:vector(s32) = COPY %2`);
  });

  test('goes on in the block that a rewrite splits off', () => {
    const body = '%0:_(s32) = COPY $v0\n%1:_(s32) = G_MUL %0, %0\n%2:_(s32) = G_ADD %1, %1';
    expect(runPass('regbankselect', body)).toMatchChecks('CHECK: bb.1:\nCHECK-NEXT: %2:vector(s32) = G_ADD');
  });

  test('says which row is missing', () => {
    expect(() => runPass('regbankselect', '%0:_(s32) = COPY $s0\n%1:_(s32) = G_XOR %0, %0')).toThrow(
      /f\.mir:7:\d+: error: cannot assign register banks to .*G_XOR[^]*on\(G\.XOR\)\.map/,
    );
  });
});

describe('instruction selection', () => {
  const select = (body: string) =>
    runPass('instruction-select', `%0:scalar(s32) = COPY $s0\n%1:scalar(p0) = COPY $s1\n${body}\n$s0 = COPY %9`);
  const load = '%2:scalar(s32) = G_LOAD %1 :: (load (s32))';
  const sum = '%9:scalar(s32) = G_ADD %2, %0';

  test('folds a load into either side of a sum, with its memory operand', () => {
    const selected = select(`${load}\n${sum}`);
    expect(selected).toContain('sreg = ADD_MEMORY %0, %1 :: (load (s32))');
    expect(selected).not.toContain('LOAD');
  });

  test.each([
    ['past a store', `${load}\nG_STORE %0, %1 :: (store (s32))\n${sum}`],
    ['that is volatile', `${load.replace('(load', '(volatile load')}\n${sum}`],
    ['that has another user', `${load}\n${sum}\n$s1 = COPY %2`],
  ])('does not fold a load %s', (_, body) => {
    expect(select(body)).toMatchChecks('CHECK: %2:sreg = LOAD %1\nCHECK: %{{[0-9]+}}:sreg = ADD %2, %0');
  });

  test('emits the instructions of a rule inside out', () => {
    expect(select('%9:scalar(s32) = G_SUB %0, %0')).toMatchChecks(`
      CHECK: [[MINUS:%[0-9]+]]:sreg = NEGATE %0
      CHECK-NEXT: %{{[0-9]+}}:sreg = ADD %0, [[MINUS]]`);
  });

  test('narrows a class, and copies where two classes share no register', () => {
    expect(select('%9:scalar(s32) = G_SHL %0, %0')).toMatchChecks(`
      CHECK: %0:low = COPY $s0
      CHECK-NEXT: [[AMOUNT:%[0-9]+]]:high = COPY %0
      CHECK-NEXT: %{{[0-9]+}}:sreg = SHIFT %0, [[AMOUNT]]`);
  });

  test('keeps a value in its own bank where an operand takes either', () => {
    expect(select('%2:vector(s32) = COPY $v0\n%9:vector(s32) = G_ADD %2, %0')).toMatchChecks(`
      CHECK: %0:sreg = COPY $s0
      CHECK: %{{[0-9]+}}:vreg = VADD %0, %2`);
  });

  test('names the line, the instruction, the rules tried and the pattern to add', () => {
    expect(() => select('%9:vector(s32) = G_SHL %0, %0')).toThrow(
      /f\.mir:8:\d+: error: cannot select %2:\w+\(s32\) = G_SHL[^]*tried G_SHL\(a \[scalar\], b \[scalar\]\) \[scalar\] for SHIFT\n.*P\.op\(G\.SHL, \[o\.source1, o\.source2\]\)/,
    );
  });
});
