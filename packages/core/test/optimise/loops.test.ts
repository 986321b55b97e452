// Random counted loops over arrays give the same memory and result before and after the generic passes.
import { G, createPipeline } from '@gisel/core';
import { Interpreter, abstractCalls } from '@gisel/core/check';
import { parseIR } from '@gisel/llvm-ir';
import { amdgpu } from '@gisel/target-amdgpu';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';
import { Random } from '../../../../test/support/operation-cases.js';

const BYTES = 2048;

/** The counter runs between `first` and `last`; each access is at a linear function of it, around the array's middle. */
function randomLoop(random: Random, index: string) {
  const pick = (...choices) => random.pick(choices);
  const step = pick(1, 1, 2, 3, -1, -1, -2);
  const first = pick(0, 1, 9, -4);
  const turns = 1 + random.below(6);
  const last = first + turns * step;
  const flags = pick('', 'nsw', 'nsw');
  const narrow = pick('i8', 'i16');
  const accesses = Array.from({ length: 1 + random.below(3) }, (_, k) => {
    const element = pick('i8', 'i16', 'i32');
    return `
      %scaled${k} = ${pick(`mul ${flags} i32 %i, 3`, `shl ${flags} i32 %i, 1`, `sub ${flags} i32 %base, %i`, `mul ${flags} i32 %i, %base`, `add i32 ${pick('%i', '%next')}, 0`)}
      %index${k} = add ${flags} i32 %scaled${k}, ${pick(0, 1, -2, 5, '%base')}
      %wide${k} = ${index === 'i32' ? 'bitcast' : 'sext'} i32 %index${k} to ${index}
      %at${k} = getelementptr ${element}, ptr ${pick('%middle', '%middle', '%walker')}, ${index} %wide${k}
      %old${k} = load ${element}, ptr %at${k}, align 1
      %new${k} = add ${element} %old${k}, ${k + 1}
      store ${element} %new${k}, ptr %at${k}, align 1`;
  });
  const ordering = step > 0 ? ['slt', 'sge', 'sle'] : ['sgt', 'sle', 'sge'];
  const [predicate, staysIfTrue] = pick(
    ['ne', true],
    ['eq', false],
    [ordering[0], true],
    [ordering[1], false],
    [ordering[2], true],
    ['eq', true],
    [step > 0 ? 'ult' : 'ne', true],
  );
  const text = `
    define i32 @f(ptr %array, i32 %first, i32 %last, i32 %base) {
    entry:
      %middle = getelementptr i8, ptr %array, i32 ${BYTES / 2}
      %skip = icmp eq i32 %base, 77
      br i1 %skip, label %done, label %loop
    loop:
      %i = phi i32 [ ${pick(first, '%first')}, %entry ], [ %next, %latch ]
      %walker = phi ptr [ %middle, %entry ], [ %walked, %latch ]
      %seen = phi ${narrow} [ -3, %entry ], [ %read, %latch ]
      %sum = phi i32 [ 0, %entry ], [ %total, %latch ]
      %next = add ${flags} i32 %i, ${step}
      %walked = getelementptr i8, ptr %walker, i32 ${pick(1, 4, -2, '%base')}
      %odd = icmp ${pick('ult', 'slt', 'ne')} ${narrow} %seen, 100
      br i1 ${pick('%odd', 'true')}, label %sometimes, label %latch
    sometimes:
      ${accesses.length > 1 ? accesses.pop() : ''}
      br i1 ${pick('%skip', 'false')}, label %done, label %latch
    latch:
      ${accesses.join('')}
      %read = load ${narrow}, ptr %at0, align 1
      %extended = ${pick('sext', 'zext')} ${narrow} %seen to i32
      %total = add i32 %sum, %extended
      %test = icmp ${predicate} i32 %next, ${pick(last, '%last')}
      br i1 %test, ${staysIfTrue ? 'label %loop, label %done' : 'label %done, label %loop'}
    done:
      %result = phi i32 [ 0, %entry ], [ 1, %sometimes ], [ ${pick('%total', '%total', '%total', '%next')}, %latch ]
      ret i32 %result
    }`;
  return { text, args: [first, last, pick(2, -3)].map((value) => [BigInt.asUintN(32, BigInt(value))]) };
}

function outcome(module, args) {
  const interpreter = new Interpreter(module, { stepLimit: 1e5 });
  const array = interpreter.memory.allocate(BYTES, 4);
  array.write(
    0,
    Array.from({ length: BYTES }, (_, i) => (i * 37) & 0xff),
  );
  const result = interpreter.call('f', [[BigInt(array.address)], ...args]);
  return `${result} ${Array.from({ length: BYTES }, (_, i) => array.byte(i))}`;
}

const counters = ({ functions: [fn] }) =>
  fn.blocks().flatMap((block) => block.instructions().filter((mi) => mi.opcode === G.PHI && mi.type(0).isPointer))
    .length;

test.each([
  ['32-bit addresses', mips, 'i32'],
  ['64-bit addresses', amdgpu, 'i64'],
])('loops with %s keep their meaning', (_, target, index) => {
  const pipeline = createPipeline({ target, verify: true, plugins: [abstractCalls] });
  const random = new Random(7n);
  let withNewPointers = 0;
  for (let trial = 0; trial < 100; trial++) {
    const { text, args } = randomLoop(random, index);
    const before = pipeline.runPasses(parseIR(text), []);
    const after = pipeline.runPasses(parseIR(text), { stopBefore: 'legalizer' });
    expect(outcome(after, args), text).toBe(outcome(before, args));
    if (counters(after) > counters(before)) withNewPointers++;
  }
  expect(withNewPointers).toBeGreaterThan(10);
});
