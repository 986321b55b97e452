// Seeded random functions for the toy target, in SSA.
import {
  Builder,
  GlobalFunction,
  MachineFunction,
  Module,
  type Pipeline,
  Pseudo,
  type Reg,
  RegFlag,
  SourceFile,
} from '@gisel/core';
import type { RegClass } from '@gisel/core/target';
import { R, Toy, halves, lanes, pair, preserved, quad, word } from './toy-target.js';

export const codeOf = (fn: MachineFunction) => fn.blocks().flatMap((block) => block.instructions());

export function emptyFunction(pipeline: Pipeline) {
  const module = new Module(pipeline.machineFor(), new SourceFile('random', ''));
  const fn = new MachineFunction(module, new GlobalFunction('f'));
  module.functions.push(fn);
  return fn;
}

/** Blocks use the values of the entry block, their own, and phis of their predecessors'. */
export function randomFunction(pipeline: Pipeline, seed: number, { mostBlocks = 5, mostSteps = 40 } = {}) {
  const below = (limit: number) =>
    Math.floor(((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
  const oneOf = <T>(items: readonly T[]) => items[below(items.length)];
  const fn = emptyFunction(pipeline);
  const b = new Builder(fn);
  const classes = [word, word, pair, quad];
  const blocks = [fn.entry, ...Array.from({ length: 1 + below(mostBlocks) }, () => fn.createBlock())];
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
    () => b.insert(Toy.SET, [word, below(1000)]).reg(0),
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
    for (let left = below(mostSteps); left > 0; left--) values.push(oneOf(operations)());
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
