import { Builder, type MachineFunction, Pseudo, RegFlag, createPipeline } from '@gisel/core';
import { expect, test } from 'vitest';
import { AllocationChecker } from '../../src/allocate/allocation-checker.js';
import { codeOf, emptyFunction, randomFunction } from './random-function.js';
import { Toy, execute, halves, lanes, pair, preserved, quad, toy, word } from './toy-target.js';

const ALLOCATE = ['phi-node-elimination', 'twoaddressinstruction', 'regalloc'];
const checked = createPipeline({ target: toy, optLevel: 2, verify: true });
const masked = createPipeline({
  target: { ...toy, registerUsage: { ...toy.registerUsage, lanes: { mask: -1, isPerLane: () => true } } },
  optLevel: 2,
  verify: true,
});

const count = (fn: MachineFunction, opcode) => codeOf(fn).filter((mi) => mi.opcode === opcode).length;

function start(pipeline = checked) {
  const fn = emptyFunction(pipeline);
  const b = new Builder(fn);
  const seed = b.insert(Toy.SET, [word, 1]).reg(0);
  const mix = (x = seed, y = seed, regClass = word) => b.insert(Toy.MIX, [regClass, x, y]).reg(0);
  const call = () => b.insert(Toy.CALL, [preserved]);
  /** Runs the passes, which must not change what is printed. */
  const finish = (passes = ALLOCATE, fuel = 50) => {
    b.insert(Toy.RETURN, []);
    const expected = execute(fn, fuel);
    pipeline.runPasses(fn.module, passes);
    expect(execute(fn, fuel)).toEqual(expected);
  };
  return { fn, b, seed, mix, call, finish };
}

test('tuples are built and taken apart without a move', () => {
  const { fn, b, mix, finish } = start();
  const low = b.insert(Pseudo.REG_SEQUENCE, [pair, mix(), lanes[0], mix(), lanes[1]]).reg(0);
  const all = b.insert(Pseudo.REG_SEQUENCE, [quad, low, halves[0], mix(low, low, pair), halves[1]]).reg(0);
  const third = b.insert(Pseudo.COPY, [word, all]).setSubReg(1, lanes[2]).reg(0);
  b.insert(Toy.PRINT, [all]);
  b.insert(Toy.PRINT, [b.insert(Pseudo.INSERT_SUBREG, [quad, all, mix(third), lanes[2]]).reg(0)]);
  finish();
  expect(count(fn, Pseudo.COPY)).toBe(0);
});

test('the dead parts of tuples hold other values', () => {
  const { fn, b, seed, mix, finish } = start();
  const quads = [mix(seed, seed, quad), mix(seed, seed, quad), mix(seed, seed, quad)];
  const words = Array.from({ length: 9 }, () => mix());
  for (const value of words) b.insert(Toy.PRINT, [value]);
  for (const value of quads) b.insert(Toy.PRINT, [value]).setSubReg(0, lanes[1]);
  finish();
  expect(fn.frame.objects).toHaveLength(0);
});

test('a part that is never written is not spilled', () => {
  const { fn, b, mix, call } = start();
  const partial = b.insert(Pseudo.REG_SEQUENCE, [quad, mix(), lanes[0], mix(), lanes[1]]).setRegFlag(3, RegFlag.Undef);
  call();
  b.insert(Toy.PRINT, [partial.reg(0)]);
  b.insert(Toy.RETURN, []);
  checked.runPasses(fn.module, ALLOCATE);
  expect(count(fn, Toy.STORE)).toBe(1);
});

test('values whose lives follow each other share slots', () => {
  const { fn, b, seed, mix, call, finish } = start();
  for (let round = 0; round < 5; round++) {
    const value = mix(seed, seed, quad);
    call();
    b.insert(Toy.PRINT, [value]);
  }
  finish();
  expect(count(fn, Toy.STORE)).toBe(20);
  expect(fn.frame.objects).toHaveLength(4);
});

/** A tuple is read on both sides of a branch, of which one seldom runs and makes a call. */
function withRareCall(pipeline) {
  const { fn, b, seed, mix, call, finish } = start(pipeline);
  const [rare, join] = [fn.createBlock(), fn.createBlock()];
  const value = mix(seed, seed, quad);
  b.insert(Toy.BRANCH_IF_ODD, [seed, rare]);
  b.insert(Toy.JUMP, [join]);
  fn.entry.addSuccessor(rare, 2 ** 21);
  fn.entry.addSuccessor(join, 2 ** 31 - 2 ** 21);
  b.at(rare);
  call();
  b.insert(Toy.JUMP, [join]);
  rare.addSuccessor(join);
  b.at(join).insert(Toy.PRINT, [value]);
  const blocksWith = (opcode) => [
    ...new Set(
      codeOf(fn)
        .filter((mi) => mi.opcode === opcode)
        .map((mi) => mi.block.id),
    ),
  ];
  return { fn, b, finish, blocksWith };
}

test('a value is stored and reloaded around a rare call, and nowhere else', () => {
  const { finish, blocksWith } = withRareCall(checked);
  finish();
  expect([blocksWith(Toy.STORE), blocksWith(Toy.LOAD)]).toEqual([[1], [1]]);
});

test('a per-lane value is stored beside its definition, and the checker insists on it', () => {
  const { fn, b, blocksWith } = withRareCall(masked);
  b.insert(Toy.RETURN, []);
  const checker = new AllocationChecker(fn);
  masked.runPasses(fn.module, ['regalloc']);
  expect([blocksWith(Toy.STORE), blocksWith(Toy.LOAD)]).toEqual([[0], [2]]);
  const store = codeOf(fn).findLast((mi) => mi.opcode === Toy.STORE);
  const rare = fn.entry.next;
  const again = b.at(rare, rare.first).insert(Toy.STORE, [store.reg(0), store.object(1, 'frame-object'), 0]);
  again.memory = store.memory;
  rare.addLiveIn(store.reg(0));
  expect(() => checker.check()).toThrow('where other lanes may be on');
});

test('a scalarised vector is computed lane by lane, without a spill', () => {
  const { fn, b, mix, finish } = start();
  let vector = Array.from({ length: 32 }, () => mix());
  for (let step = 0; step < 3; step++) vector = vector.map((lane) => mix(lane));
  for (const lane of vector) b.insert(Toy.PRINT, [lane]);
  finish(['reduce-pressure', ...ALLOCATE]);
  expect(fn.frame.objects).toHaveLength(0);
});

test('many values that cross many blocks, in a loop, keep their values', () => {
  const { fn, b, seed, mix, finish } = start(createPipeline({ target: toy, optLevel: 2 }));
  const values = [seed];
  while (values.length < 600) values.push(mix(values.at(-1)));
  for (const value of values) {
    const next = fn.createBlock();
    b.insert(Toy.JUMP, [next]);
    b.block.addSuccessor(next);
    b.at(next).insert(Toy.PRINT, [mix(value)]);
  }
  b.insert(Toy.BRANCH_IF_ODD, [seed, fn.entry.next]);
  b.block.addSuccessor(fn.entry.next);
  finish(ALLOCATE, 1500);
});

test.each([
  ['plain', checked],
  ['per-lane', masked],
])('random %s programs print the same when they are rearranged first', (_, pipeline) => {
  for (let seed = 1; seed <= 60; seed++) {
    const fn = randomFunction(
      pipeline,
      seed,
      seed % 2 ? { mostBlocks: 2, mostSteps: 120 } : { mostBlocks: 12, mostSteps: 6 },
    );
    const expected = execute(fn, 15);
    pipeline.runPasses(fn.module, ['reduce-pressure', 'ease-phis', ...ALLOCATE]);
    // Blocks that are added on edges use up fuel.
    expect(execute(fn, 30).slice(0, expected.length), `seed ${seed}`).toEqual(expected);
  }
});
