// Spoils right allocations. The interpreter says which changes matter, and the checker must object to each of those.
import { type Instr, Pseudo, RegFlag, createPipeline } from '@gisel/core';
import { expect, test } from 'vitest';
import { AllocationChecker } from '../../src/allocate/allocation-checker.js';
import { surveyCalls } from '../../src/transform/call-sites.js';
import { codeOf, randomFunction } from './random-function.js';
import { R, Toy, execute, toy } from './toy-target.js';

const pipeline = createPipeline({ target: toy, optLevel: 2 });

function allocated(seed: number) {
  const fn = randomFunction(pipeline, seed, { mostSteps: 15 });
  const expected = execute(fn, 20).join();
  pipeline.runPasses(fn.module, ['phi-node-elimination', 'twoaddressinstruction']);
  surveyCalls(fn);
  const original = new Set(codeOf(fn));
  const checker = new AllocationChecker(fn);
  pipeline.runPasses(fn.module, ['regalloc']);
  return { fn, expected, checker, original };
}

const isWord = (mi: Instr, i: number) => mi.hasRegFlag(i, RegFlag.Renamable) && R.includes(mi.reg(i));
const shift = (i: number) => (mi: Instr) => mi.setReg(i, R[(R.indexOf(mi.reg(i)) + 1) % R.length]);
const erase = (mi: Instr) => mi.erase();
const added = (opcode) => (mi: Instr, isAdded: boolean) => isAdded && mi.opcode === opcode;

const MUTATIONS = {
  'a source in another register': [(mi) => mi.opcode === Toy.MIX && isWord(mi, 1), shift(1)],
  'a result in another register': [(mi) => mi.opcode === Toy.MIX && isWord(mi, 0), shift(0)],
  'an early result on a source': [
    (mi) => mi.opcode === Toy.MIX_EARLY && isWord(mi, 0),
    (mi) => mi.setReg(0, mi.reg(2)),
  ],
  'a lost spill': [added(Toy.STORE), erase],
  'a lost reload': [added(Toy.LOAD), erase],
  'a lost copy': [(mi) => mi.opcode === Pseudo.COPY, erase],
  'a lost constant': [added(Toy.SET), erase],
  'another constant': [added(Toy.SET), (mi) => mi.setImm(1, mi.imm(1) + 1)],
  'a reload one instruction late': [
    (mi, isAdded) => added(Toy.LOAD)(mi, isAdded) && !mi.next.opcode.isTerminator,
    (mi) => mi.moveTo(mi.block, mi.next.next),
  ],
  'a reload before the call that clobbers it': [
    (mi, isAdded) => added(Toy.LOAD)(mi, isAdded) && mi.prev?.opcode === Toy.CLOSE,
    (mi) => {
      let call = mi.prev;
      while (call.opcode !== Toy.OPEN) call = call.prev;
      mi.moveTo(mi.block, call);
    },
  ],
  'a spill to the slot of another value': [
    added(Toy.STORE),
    (mi) => {
      const other = codeOf(mi.fn).find((each) => each.memory.length > 0 && each.mem.base !== mi.mem.base);
      if (other) mi.setObject(1, other.mem.base).setMemory(other.mem);
    },
  ],
};

test.each(Object.entries(MUTATIONS))('the checker catches %s', (_, [applies, mutate]) => {
  let harmful = 0;
  for (let seed = 1; seed <= 60; seed++) {
    const { fn, expected, checker, original } = allocated(seed);
    checker.check();
    const sites = codeOf(fn).filter((mi) => applies(mi, !original.has(mi)));
    if (sites.length === 0) continue;
    mutate(sites[seed % sites.length]);
    if (execute(fn, 20).join() === expected) continue;
    harmful++;
    expect(() => checker.check(), `seed ${seed}`).toThrow('wrong register allocation');
  }
  expect(harmful).toBeGreaterThan(2);
});

test('the checker catches a missing live-in', () => {
  const { fn, checker } = allocated(1);
  for (const block of fn.blocks()) block.liveIns.length = 0;
  expect(() => checker.check()).toThrow('which is not live into');
});

test('`verify` runs the checker', () => {
  const { registerUsage } = toy;
  const reload = (b, reg, regClass, slot) => registerUsage.reload(b, regClass.members[0], regClass, slot);
  const broken = createPipeline({ target: { ...toy, registerUsage: { ...registerUsage, reload } }, verify: true });
  const { module } = randomFunction(broken, 1);
  expect(() => broken.runPasses(module, ['phi-node-elimination', 'twoaddressinstruction', 'regalloc'])).toThrow(
    'wrong register allocation',
  );
});
