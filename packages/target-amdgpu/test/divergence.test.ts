import { type Plugin, createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { amdgpu } from '@gisel/target-amdgpu';
import { describe, expect, test } from 'vitest';
import { PROCESSORS, compiler, interpret, simulate } from '../scripts/compare.mjs';
import { INPUT_WORDS, LANES, WORDS_PER_LANE, randomKernel } from '../scripts/random-kernel.mjs';

const SEEDS_EACH = 6;

const kernel = (body: string) => ({
  text: `define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr [${WORDS_PER_LANE} x i32], ptr addrspace(1) %out, i32 %id
${body}
}`,
  input: new Uint32Array(INPUT_WORDS),
  n: 5,
});

const firstWords = (output: Uint32Array) => Array.from({ length: LANES }, (_, lane) => output[lane * WORDS_PER_LANE]);
const eachLane = (value: (lane: number) => number) => Array.from({ length: LANES }, (_, lane) => value(lane));

describe('random kernels', () => {
  test.each(PROCESSORS.map(({ cpu, features = '' }, index) => ({ name: cpu + features, index })))(
    'agree with the interpreter on $name',
    ({ index }) => {
      const pipelines = [0, 2].map((level) => compiler(PROCESSORS[index], level));
      for (let seed = index; seed < SEEDS_EACH * PROCESSORS.length; seed += PROCESSORS.length) {
        const random = randomKernel(seed);
        const expected = interpret(random);
        for (const pipeline of pipelines) expect(simulate(random, pipeline), `seed ${seed}`).toEqual(expected);
      }
    },
  );
});

describe('a wrong mask', () => {
  const diamond = kernel(`
  %isLow = icmp ult i32 %id, 20
  br i1 %isLow, label %low, label %high
low:
  store volatile i32 1, ptr addrspace(1) %slot
  br label %join
high:
  %second = getelementptr i32, ptr addrspace(1) %slot, i32 1
  store volatile i32 2, ptr addrspace(1) %second
  br label %join
join:
  %old = load volatile i32, ptr addrspace(1) %slot
  %new = add i32 %old, 10
  store i32 %new, ptr addrspace(1) %slot
  ret void`);

  const dropping = (opcode: string): Plugin => ({
    name: 'drop',
    passes: {
      afterAllocate: [
        {
          name: 'drop',
          run(fn) {
            const code = fn.blocks().flatMap((block) => block.instructions());
            code.find((mi) => mi.opcode.name === opcode)!.erase();
          },
        },
      ],
    },
  });

  test.each([
    ['narrows the lanes', 'S_AND_B64_term'],
    ['turns to the other side', 'S_ANDN2_B64_term'],
    ['wakes them', 'S_MOV_B64_term'],
  ])('is caught without the instruction that %s', (_, opcode) => {
    const expected = interpret(diamond);
    expect(simulate(diamond, compiler({ cpu: 'gfx900' }, 2))).toEqual(expected);
    expect(simulate(diamond, compiler({ cpu: 'gfx900' }, 2, [dropping(opcode)]))).not.toEqual(expected);
  });
});

describe.each([0, 2])('at -O%i', (level) => {
  const run = (body: string) => firstWords(simulate(kernel(body), compiler({ cpu: 'gfx900' }, level)));

  test('lanes that enter a cycle at different blocks meet after it', () => {
    const words = run(`
  %isLow = icmp ult i32 %id, 20
  br i1 %isLow, label %left, label %right
left:
  %a = phi i32 [ %id, %entry ], [ %b.next, %right ]
  %a.next = add i32 %a, 7
  %a.done = icmp ugt i32 %a.next, 70
  br i1 %a.done, label %exit, label %right
right:
  %b = phi i32 [ %id, %entry ], [ %a.next, %left ]
  %b.next = add i32 %b, 2
  br label %left
exit:
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %a.next)
  store i32 %first, ptr addrspace(1) %slot
  ret void`);
    expect(words).toEqual(eachLane(() => 79));
  });

  test('a ballot in a loop sees only the lanes that are still in it', () => {
    const words = run(`
  br label %loop
loop:
  %turn = phi i32 [ 0, %entry ], [ %next, %loop ]
  %lanes = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %next = add i32 %turn, 1
  %goesOn = icmp ult i32 %turn, %id
  br i1 %goesOn, label %loop, label %exit
exit:
  %count = call i64 @llvm.ctpop.i64(i64 %lanes)
  %word = trunc i64 %count to i32
  store i32 %word, ptr addrspace(1) %slot
  ret void`);
    expect(words).toEqual(eachLane((lane) => LANES - lane));
  });

  test('a uniform boolean that leaves a loop through a phi reaches every lane', () => {
    const words = run(`
  %flag = icmp eq i32 %n, 5
  br label %loop
loop:
  %turn = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %turn, 1
  %goesOn = icmp ult i32 %turn, %id
  br i1 %goesOn, label %loop, label %exit
exit:
  %kept = phi i1 [ %flag, %loop ]
  %word = zext i1 %kept to i32
  store i32 %word, ptr addrspace(1) %slot
  ret void`);
    expect(words).toEqual(eachLane(() => 1));
  });

  test('input that is already structured runs', () => {
    const words = run(`
  %isLow = icmp ult i32 %id, 20
  %if = call { i1, i64 } @llvm.amdgcn.if.i64(i1 %isLow)
  %enters = extractvalue { i1, i64 } %if, 0
  %others = extractvalue { i1, i64 } %if, 1
  br i1 %enters, label %then, label %flow
then:
  store i32 100, ptr addrspace(1) %slot
  br label %flow
flow:
  %else = call { i1, i64 } @llvm.amdgcn.else.i64.i64(i64 %others)
  %turns = extractvalue { i1, i64 } %else, 0
  %waiting = extractvalue { i1, i64 } %else, 1
  br i1 %turns, label %loop, label %join
loop:
  %left = phi i64 [ 0, %flow ], [ %gone, %loop ]
  %turn = phi i32 [ 0, %flow ], [ %next, %loop ]
  %next = add i32 %turn, 3
  %leaves = icmp uge i32 %next, %id
  %gone = call i64 @llvm.amdgcn.if.break.i64(i1 %leaves, i64 %left)
  %allGone = call i1 @llvm.amdgcn.loop.i64(i64 %gone)
  br i1 %allGone, label %after, label %loop
after:
  call void @llvm.amdgcn.end.cf.i64(i64 %gone)
  store i32 %next, ptr addrspace(1) %slot
  br label %join
join:
  call void @llvm.amdgcn.end.cf.i64(i64 %waiting)
  %old = load i32, ptr addrspace(1) %slot
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) %slot
  ret void`);
    expect(words).toEqual(eachLane((lane) => 1 + (lane < 20 ? 100 : 3 * Math.ceil(lane / 3))));
  });
});

test('nesting is not limited by the call stack', () => {
  const depth = 6000;
  const levels = Array.from({ length: depth }, (_, i) => i);
  const { text } = kernel(`
  %x = load i32, ptr addrspace(1) %slot
  br label %in0
${levels.map((i) => `in${i}:\n  %c${i} = icmp ne i32 %x, ${i}\n  br i1 %c${i}, label %in${i + 1}, label %exit`).join('\n')}
in${depth}:
  store i32 1, ptr addrspace(1) %slot
  br label %exit
exit:
  ret void`);
  const assembly = createPipeline({ target: amdgpu, cpu: 'gfx900', optLevel: 0 }).emitAssembly(parseIR(text));
  expect(assembly.match(/s_and_(saveexec_)?b64/g)).toHaveLength(depth);
});
