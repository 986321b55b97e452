import fc from 'fast-check';
import {
  Builder,
  FloatConstant,
  FloatFormats,
  FloatPredicate,
  G,
  GlobalFunction,
  IntPredicate,
  MachineFunction,
  Module,
  SourceFile,
  createPipeline,
  s32,
} from '@gisel/core';
import { CseTable, Dominators } from '@gisel/core/target';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';

const check = (property) => fc.assert(property, { seed: 1, numRuns: 200 });
const machine = createPipeline({ target: mips }).machineFor();
const emptyFunction = () =>
  new MachineFunction(new Module(machine, new SourceFile('test', '')), new GlobalFunction('f'));
const steps = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat()), { maxLength: 120, size: 'max' });

test('use lists agree with the instructions after any edits', () => {
  check(
    fc.property(steps, (edits) => {
      const fn = emptyFunction();
      const b = new Builder(fn);
      const regs = [0, 1, 2].map(() => fn.regs.create(s32));
      for (const [kind, x, y] of edits) {
        const all = fn.entry.instructions();
        const [mi, first, second] = [all[x % all.length], regs[x % 3], regs[y % 3]];
        if (!mi || kind % 5 < 2) b.add(s32, first, second);
        else if (kind % 5 === 2) mi.erase();
        else if (kind % 5 === 3) mi.setReg(1 + (y % 2), second);
        else fn.regs.replaceUses(first, second);
      }
      const all = fn.entry.instructions();
      for (const reg of regs) {
        expect(
          fn.regs
            .users(reg)
            .map((mi) => all.indexOf(mi))
            .sort(),
        ).toEqual(all.flatMap((mi, i) => (mi.reads(reg) ? i : [])).sort());
        expect(fn.regs.useCount(reg)).toBe(all.flatMap((mi) => mi.regs(1)).filter((each) => each === reg).length);
      }
    }),
  );
});

test('the order of instructions stays right wherever they are put', () => {
  check(
    fc.property(steps, (edits) => {
      const { entry } = emptyFunction();
      const b = new Builder(entry.fn);
      for (const [place, x, y] of edits) {
        // Most go in at one place, which uses up the room there.
        b.at(entry, entry.instructions()[place % 4 === 0 ? x % 50 : 1]).undef(s32);
        const all = entry.instructions();
        const [i, j] = [x % all.length, y % Math.min(3, all.length)];
        expect(entry.comesBefore(all[i], all[j])).toBe(i < j);
      }
    }),
  );
});

test('a block dominates those that cannot be reached without it', () => {
  check(
    fc.property(fc.array(fc.uniqueArray(fc.nat(9), { maxLength: 3 }), { minLength: 10, maxLength: 10 }), (edges) => {
      const fn = emptyFunction();
      const blocks = edges.map(() => fn.createBlock());
      edges.forEach((targets, from) => targets.forEach((to) => blocks[from].addSuccessor(blocks[to])));
      const dominators = new Dominators(fn);
      for (const removed of blocks) {
        const reached = new Set(removed === blocks[0] ? [] : [blocks[0]]);
        for (const block of reached) for (const next of block.successors) if (next !== removed) reached.add(next);
        expect(blocks.map((block) => dominators.dominates(removed, block))).toEqual(
          blocks.map((block) => !reached.has(block)),
        );
      }
    }),
  );
});

test('a builder with a CSE table reuses an instruction, and lifts it above its new reader', () => {
  const fn = emptyFunction();
  const b = new Builder(fn);
  const x = b.undef(s32);
  const early = fn.regs.def(b.xor(s32, x, x));
  const sum = b.add(s32, x, x);
  fn.cse = new CseTable(fn, 'all');
  expect(b.before(early).add(s32, x, x)).toBe(sum);
  expect(fn.entry.instructions().map((mi) => mi.opcode)).toEqual([G.IMPLICIT_DEF, G.ADD, G.XOR]);
  expect(fn.regs.constant(b.lshr(s32, b.constant(s32, -1), b.constant(s32, 28)))).toBe(15n);
});

test('doubles round to floats as the host rounds them', () => {
  const nearFloats = fc
    .tuple(fc.float({ noNaN: true }), fc.nat(8))
    .map(([value, eighths]) => value * (1 + eighths * 2 ** -26));
  check(
    fc.property(fc.oneof(fc.double(), nearFloats), (value) => {
      expect(FloatConstant.of(FloatFormats.float, value).value).toBe(Math.fround(value));
      expect(FloatConstant.of(FloatFormats.fp128, value).value).toBe(value);
    }),
  );
});

test('predicates have the inverses and mirror images that they claim', () => {
  for (const predicate of [...Object.values(IntPredicate), ...Object.values(FloatPredicate)]) {
    const pairs = [[1, 2], [2, 1], [1, 1], ...(predicate.domain === 'float' ? [[NaN, 1]] : [])];
    for (const [a, b] of pairs) {
      expect(predicate.inverse.holds(a, b)).toBe(!predicate.holds(a, b));
      expect(predicate.swapped.holds(b, a)).toBe(predicate.holds(a, b));
    }
  }
});
