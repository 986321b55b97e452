import {
  Builder,
  GlobalFunction,
  MachineFunction,
  Module,
  Pseudo,
  type Reg,
  RegFlag,
  SourceFile,
  createPipeline,
  formatBody,
} from '@gisel/core';
import type { RegClass } from '@gisel/core/target';
import { expect, test } from 'vitest';
import { R, Toy, execute, halves, lanes, pair, preserved, quad, toy, word } from './toy-target.js';

const pipeline = createPipeline({ target: toy, optLevel: 0 });
const PASSES = ['phi-node-elimination', 'twoaddressinstruction', 'regallocfast', 'prologepilog', 'postrapseudos'];

function emptyFunction() {
  const module = new Module(pipeline.machineFor(), new SourceFile('random', ''));
  const fn = new MachineFunction(module, new GlobalFunction('f'));
  module.functions.push(fn);
  return fn;
}

/** Blocks use the values of the entry block, their own, and phis of their predecessors'. */
function randomFunction(seed: number) {
  const below = (limit: number) =>
    Math.floor(((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
  const oneOf = <T>(items: readonly T[]) => items[below(items.length)];
  const fn = emptyFunction();
  const b = new Builder(fn);
  const classes = [word, word, pair, quad];
  const blocks = [fn.entry, ...Array.from({ length: 1 + below(5) }, () => fn.createBlock())];
  const object = fn.frame.createObject(4 + 4 * below(40), oneOf([4, 4, 64]));
  if (below(4) === 0) fn.frame.createObject(0, 1, 'variable-sized');

  let values: Reg[] = [];
  const pick = (regClass?: RegClass, from = values) =>
    oneOf(from.filter((reg) => !regClass || fn.regs.regClass(reg) === regClass));
  const operations: (() => Reg)[] = [
    () => b.insert(Toy.MIX, [oneOf(classes), pick(), pick()]).reg(0),
    () => b.insert(Toy.MIX_EARLY, [oneOf([word, pair]), pick(), pick(word)]).reg(0),
    () => b.insert(Toy.MIX_TIED, [pair, pick(pair), pick()]).reg(0),
    () => b.insert(Toy.MIX_TIED, [word, pick(word), pick()]).reg(0),
    () =>
      b
        .insert(Toy.MIX, [word, pick(quad), pick()])
        .setSubReg(1, oneOf(lanes))
        .reg(0),
    () => b.insert(Pseudo.COPY, [word, pick(word)]).reg(0),
    () =>
      b
        .insert(Pseudo.COPY, [pair, pick(quad)])
        .setSubReg(1, oneOf(halves))
        .reg(0),
    () => b.insert(Pseudo.REG_SEQUENCE, [pair, pick(word), lanes[1], pick(word), lanes[0]]).reg(0),
    () => b.insert(Pseudo.REG_SEQUENCE, [quad, pick(pair), halves[0], pick(pair), halves[1]]).reg(0),
    () => b.insert(Pseudo.INSERT_SUBREG, [quad, pick(quad), pick(word), oneOf(lanes)]).reg(0),
    () => b.insert(Toy.LOAD, [word, object, 0]).reg(0),
    () => b.insert(Toy.STORE, [pick(word), object, 0]).reg(0),
    () => b.insert(Toy.PRINT, [pick()]).reg(0),
    () => {
      b.insert(Toy.OPEN, [8]);
      b.copy(R[1], pick(word));
      b.copy(R[0], b.insert(Toy.MIX, [word, pick(), pick()]).reg(0));
      // It fails to list r1, as LLVM's calls do with the parts of a split value.
      b.insert(Toy.CALL, [preserved])
        .addReg(R[0], RegFlag.Implicit)
        .addReg(R[0], RegFlag.Implicit | RegFlag.Def);
      const answer = b.copy(word, R[0]);
      b.insert(Toy.CLOSE, [8]);
      return answer;
    },
  ];

  const first = b.insert(Toy.SET, [word, below(1000)]).reg(0);
  b.insert(Toy.STORE, [first, object, 0]);
  let common = classes.map((regClass) => b.insert(Toy.MIX, [regClass, first, first]).reg(0));
  const available = blocks.map((block, n) => {
    b.at(block);
    const phis = n === 0 ? [] : Array.from({ length: below(5) }, () => b.insert(Pseudo.PHI, [oneOf(classes)]).reg(0));
    values = [...common, ...phis];
    for (let left = below(40); left > 0; left--) values.push(oneOf(operations)());
    for (let left = below(12); left > 0; left--) b.insert(Toy.PRINT, [pick()]);
    if (n === 0) common = values;
    if (block.next) {
      const other = oneOf(blocks.slice(1));
      if (other !== block.next) b.insert(Toy.BRANCH_IF_ODD, [pick(word), other]);
      b.insert(Toy.JUMP, [block.next]);
      for (const successor of new Set([other, block.next])) block.addSuccessor(successor);
    } else b.insert(Toy.RETURN, []);
    return values;
  });
  for (const block of blocks) {
    for (const phi of block.instructions().filter((mi) => mi.opcode.isPhi)) {
      const regClass = fn.regs.regClass(phi.reg(0));
      for (const from of block.predecessors) phi.addReg(pick(regClass, available[from.id])).addObject(from);
    }
  }
  return fn;
}

test('random programs print the same after each pass, from phi elimination to the frame', () => {
  let borrowed = 0;
  for (let seed = 1; seed <= 200; seed++) {
    const fn = randomFunction(seed);
    const expected = execute(fn, 20);
    let objectsBeforeFrame = 0;
    for (const pass of PASSES) {
      if (pass === 'prologepilog') objectsBeforeFrame = fn.frame.objects.length;
      pipeline.runPasses(fn.module, [pass]);
      const printed = execute(fn, 20);
      if (printed.join() !== expected.join()) expect.fail(`seed ${seed} goes wrong in ${pass}:\n${formatBody(fn)}`);
    }
    const spare = fn.frame.objects.slice(objectsBeforeFrame).find((object) => !object.calleeSaved);
    const code = fn.blocks().flatMap((block) => block.instructions());
    if (spare && code.some((mi) => mi.memory.at(0)?.base === spare)) borrowed++;
  }
  expect(borrowed, 'programs that leave no register free to address the frame').toBeGreaterThan(0);
});

test('an instruction that needs more registers than there are is an error', () => {
  const fn = emptyFunction();
  const b = new Builder(fn);
  const sources = [1, 2, 3, 4].map(() => b.insert(Pseudo.IMPLICIT_DEF, [quad]).reg(0));
  b.insert(Toy.CALL, sources);
  expect(() => pipeline.runPasses(fn.module, PASSES)).toThrow('CALL needs more registers of class quad than there are');
});

test('a register that is live into a successor is kept from other values', () => {
  const fn = emptyFunction();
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
