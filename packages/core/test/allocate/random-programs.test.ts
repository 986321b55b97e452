import { Builder, Pseudo, createPipeline, formatBody } from '@gisel/core';
import { describe, expect, test } from 'vitest';
import { codeOf, emptyFunction, randomFunction } from './random-function.js';
import { R, Toy, execute, quad, toy, word } from './toy-target.js';

describe.each([
  { optLevel: 0, allocator: 'regallocfast' },
  { optLevel: 2, allocator: 'regalloc' },
])('$allocator', ({ optLevel, allocator }) => {
  const pipeline = createPipeline({ target: toy, optLevel, verify: optLevel > 0 });
  const PASSES = ['phi-node-elimination', 'twoaddressinstruction', allocator, 'prologepilog', 'postrapseudos'];

  test('random programs print the same after each pass, from phi elimination to the frame', () => {
    let borrowed = 0;
    for (let seed = 1; seed <= 200; seed++) {
      const fn = randomFunction(pipeline, seed, seed % 2 ? {} : { mostBlocks: 12, mostSteps: 6 });
      const expected = execute(fn, 20);
      let objectsBeforeFrame = 0;
      for (const pass of PASSES) {
        if (pass === 'prologepilog') objectsBeforeFrame = fn.frame.objects.length;
        pipeline.runPasses(fn.module, [pass]);
        const printed = execute(fn, 20);
        if (printed.join() !== expected.join()) expect.fail(`seed ${seed} goes wrong in ${pass}:\n${formatBody(fn)}`);
      }
      const spare = fn.frame.objects.slice(objectsBeforeFrame).find((object) => !object.calleeSaved);
      if (spare && codeOf(fn).some((mi) => mi.memory.at(0)?.base === spare)) borrowed++;
    }
    expect(borrowed, 'programs that leave no register free to address the frame').toBeGreaterThan(0);
  });

  test('an instruction that needs more registers than there are is an error', () => {
    const fn = emptyFunction(pipeline);
    const b = new Builder(fn);
    const sources = [1, 2, 3, 4].map(() => b.insert(Pseudo.IMPLICIT_DEF, [quad]).reg(0));
    b.insert(Toy.CALL, sources);
    expect(() => pipeline.runPasses(fn.module, PASSES)).toThrow(
      'CALL needs more registers of class quad than there are',
    );
  });

  test('a register that is live into a successor is kept from other values', () => {
    const fn = emptyFunction(pipeline);
    const b = new Builder(fn);
    const next = fn.createBlock();
    b.insert(Toy.SET, [R[0], 7]);
    b.insert(Toy.PRINT, [b.insert(Toy.SET, [word, 8]).reg(0)]);
    b.insert(Toy.JUMP, [next]);
    fn.entry.addSuccessor(next);
    next.addLiveIn(R[0]);
    b.at(next).insert(Toy.PRINT, [R[0]]);
    pipeline.runPasses(fn.module, PASSES);
    expect(execute(fn, 2)).toEqual([8, 7]);
  });
});
