import { Builder, Pseudo, createPipeline } from '@gisel/core';
import { RegisterFile } from '@gisel/core/target';
import { expect, test } from 'vitest';
import { emptyFunction } from './random-function.js';
import { Toy, toy } from './toy-target.js';

const registers = new RegisterFile();
const stackPointer = registers.add('sp', { bits: 32 });
const base = registers.addSeries(256, (n) => ({ name: `v${n}`, bits: 32 }));
registers.addTuples({ base, count: 256, length: 4, step: 2, assembly: (from) => `v${from}` });
const every = (step: number, length: number) =>
  Array.from({ length: (256 - length) / step + 1 }, (_, n) => registers.tuple(base + n * step, length));
const single = registers.addClass('single', { bits: 32, members: every(1, 1) });
const four = registers.addClass('four', { bits: 128, members: every(2, 4) });
const target = {
  ...toy,
  registers,
  registerUsage: { ...toy.registerUsage, reserved: () => [], calleeSaved: () => [] },
  frame: { ...toy.frame, stackPointer, pointerClass: single },
};

/** All the values are live at once. The checker proves the allocation. */
function slotsFor(count: number): number {
  const pipeline = createPipeline({ target, optLevel: 2, verify: true });
  const fn = emptyFunction(pipeline);
  const b = new Builder(fn);
  const seed = b.insert(Pseudo.IMPLICIT_DEF, [single]).reg(0);
  const values = Array.from({ length: count }, (_, n) => b.insert(Toy.MIX, [n % 2 ? single : four, seed, seed]).reg(0));
  for (const value of values) b.insert(Toy.PRINT, [value]);
  b.insert(Toy.RETURN, []);
  pipeline.runPasses(fn.module, ['twoaddressinstruction', 'regalloc']);
  return fn.frame.objects.length;
}

test('overlapping tuples and single registers share a file of 256', () => {
  expect(slotsFor(80)).toBe(0);
  expect(slotsFor(2000)).toBeGreaterThan(1700);
});
