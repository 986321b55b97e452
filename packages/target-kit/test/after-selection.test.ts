// What a target lacks after selection. Each check is long, so one target is broken in several ways.
import { createPipeline } from '@gisel/core';
import type { InstructionSet } from '@gisel/core/target';
import { checkTarget, formatReport } from '@gisel/target-kit';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';
import { checkOutput } from '../src/check/output.js';
import { checkMoves } from '../src/check/parts.js';
import sound from '../template/src/index.js';
import { gpr } from '../template/src/registers.js';

const summary = (findings) => [...new Set(findings.map(({ kind, subject }) => `${kind}: ${subject}`))];

function withoutColumn(target, name, column) {
  const instructions: InstructionSet = Object.create(target.instructions);
  instructions.row = (opcode) => {
    const row = target.instructions.row(opcode);
    return opcode.name === name ? { ...row, [column]: undefined } : row;
  };
  return { ...target, instructions };
}

test('parts that are missing are named, with what to add', () => {
  const report = checkTarget({ target: { ...sound, frame: undefined, registerUsage: undefined, assembly: undefined } });
  expect(summary(report.findings)).toEqual(['part: registerUsage', 'part: frame', 'part: assembly']);
  expect(formatReport(report)).toMatch(/fix: add frame: scalarFrame.*More will be checked/s);
});

test('an instruction without syntax, and a frame that fails, are found in one run', () => {
  const frame = { ...sound.frame, prologue: (frame) => (frame.allocate(frame.size), frame.store(frame.saves)) };
  const report = checkTarget({ target: { ...withoutColumn(sound, 'MULHU', 'syntax'), frame } });
  expect(summary(report.findings)).toEqual(
    expect.arrayContaining([
      'no-syntax: MULHU',
      'frame: a dynamic alloca',
      'frame: an object aligned beyond the stack',
    ]),
  );
  expect(summary(report.findings)).not.toContain('frame: a call');
  expect(formatReport(report)).toMatch(/does not set the frame pointer.*Object files are not checked/s);
});

test('a class without copies or spills is found', () => {
  const usage = { ...sound.registerUsage, copy: () => false, reload: undefined };
  const machine = createPipeline({ target: sound }).machineFor();
  expect(summary(checkMoves(machine, usage, [gpr]))).toEqual(['move: copy of gpr', 'move: spill of gpr']);
  expect(checkMoves(machine, sound.registerUsage, [gpr])).toEqual([]);
});

test('an instruction without an encoding is found where there are object files', () => {
  expect(summary(checkOutput({ target: withoutColumn(mips, 'SW', 'encoding') }, []).faults)).toEqual([
    'no-encoding: SW',
  ]);
});
