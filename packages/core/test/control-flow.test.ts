import { createPipeline } from '@gisel/core';
import { ControlFlow } from '@gisel/core/target';
import { parseIR } from '@gisel/llvm-ir';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';

const LOOP = `define void @f(ptr %p, i1 %c) {
entry:
  br i1 %c, label %loop, label %exit
loop:
  %again = load volatile i1, ptr %p
  br i1 %again, label %loop, label %exit
exit:
  ret void
}`;

const translate = () => createPipeline({ target: mips }).runPasses(parseIR(LOOP), ['irtranslator']).functions[0];

test('the analyses outlive passes that leave the graph alone', () => {
  const seen = [];
  const look = { name: 'look', run: (fn) => seen.push(ControlFlow.of(fn).dominators) };
  const plugin = { name: 'looks', passes: { afterLegalize: [look], beforeAllocate: [look] } };
  createPipeline({ target: mips, plugins: [plugin] }).emitAssembly(parseIR(LOOP));
  expect(seen).toHaveLength(2);
  expect(seen[1]).toBe(seen[0]);
});

test('an edge that is changed in place is noticed, though nothing says so', () => {
  const fn = translate();
  const [entry, loop, exit] = fn.blocks();
  expect(ControlFlow.of(fn).dominators.immediateDominator(exit)).toBe(entry);
  entry.successors[entry.successors.indexOf(exit)] = loop;
  exit.predecessors.splice(exit.predecessors.indexOf(entry), 1);
  expect(ControlFlow.of(fn).dominators.immediateDominator(exit)).toBe(loop);
});

test.each([
  ['a probability', (fn) => (fn.entry.probabilities[0] = 1)],
  ['a new block', (fn) => fn.createBlock()],
  ['a block less', (fn) => fn.eraseBlock(fn.lastBlock)],
  ['a return less', (fn) => fn.lastBlock.last.erase()],
  ['new numbers', (fn) => ([fn.entry.id, fn.lastBlock.id] = [fn.lastBlock.id, fn.entry.id])],
])('so is %s', (_, edit) => {
  const fn = translate();
  const before = ControlFlow.of(fn);
  edit(fn);
  expect(ControlFlow.of(fn)).not.toBe(before);
});
