import { createPipeline } from '@gisel/core';
import { serializeFunction, deserializeFunction } from '@gisel/core/threads';
import { parseIR } from '@gisel/llvm-ir';
import { amdgpu } from '@gisel/target-amdgpu';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';
import { giselCommand, run } from '../../../test/support/tools.js';
import { threadsFor } from '../src/llc/threads.js';
import { workspace } from './support.js';

const cases = (count: number) => Array.from({ length: count }, (_, i) => `i32 ${i}, label %c${i % 3}`).join(' ');

const scalar = (n: number) => `
define double @f${n}(i32 %x, double %y) ${n % 7 === 3 ? 'sspreq' : ''} {
  %room = alloca [9 x i32]
  store volatile i32 %x, ptr %room
  %z = call double @f${n >> 1}(i32 ${n}, double 1.1)
  switch i32 %x, label %c0 [${cases(12)}]
c0: ret double %z
c1: %r = frem double %y, %z
  ret double %r
c2: store ptr ${n % 11 === 5 ? `blockaddress(@f${n}, %c1)` : '@g'}, ptr @g
  ret double %y
}`;

const KERNEL = `
@lds = internal addrspace(3) global [64 x i32] poison
define i32 @callee(i32 %x) { %p = getelementptr i32, ptr addrspace(3) @lds, i32 %x
  %v = load i32, ptr addrspace(3) %p
  ret i32 %v }
define amdgpu_kernel void @k(ptr addrspace(1) %out, <2 x i16> %unused) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %v = call i32 @callee(i32 %id)
  store i32 %v, ptr addrspace(1) %out
  ret void
}`;

const EDGES = `
declare i32 @personality(...)
define void @f(ptr %g) personality ptr @personality {
  invoke void %g() to label %next unwind label %pad
next: callbr void asm "b \${0:l}", "!i"() to label %done [label %jumped]
jumped: unreachable
done: ret void
pad: %caught = landingpad { ptr, i32 } catch ptr null
  ret void
}`;

const moduleOf = (count: number) =>
  `@g = global ptr null${Array.from({ length: count }, (_, n) => scalar(n)).join('')}`;

test.each([
  ['MIPS at -O0', { target: mips, optLevel: 0 }, moduleOf(3)],
  ['position-independent MIPS', { target: mips, relocationModel: 'pic' }, moduleOf(3)],
  ['code with unwind edges and asm goto', { target: mips }, EDGES],
  ['AMDGPU', { target: amdgpu, cpu: 'gfx1030' }, KERNEL],
])('%s is emitted from serialized functions as from the functions themselves', (_, options, ir) => {
  const pipeline = createPipeline(options);
  const results = pipeline.runPasses(parseIR(ir), {}).functions.map((fn) => structuredClone(serializeFunction(fn)));
  const open = (machine) => {
    const { module, bodies } = parseIR(ir).open(machine);
    return {
      module,
      bodies: bodies.map(({ symbol }, i) => ({
        symbol,
        translate: () => deserializeFunction(module, symbol, results[i]),
      })),
    };
  };
  expect(pipeline.emitAssembly({ open })).toBe(pipeline.emitAssembly(parseIR(ir)));
  expect(pipeline.emitObject({ open })).toEqual(pipeline.emitObject(parseIR(ir)));
});

const { cwd, write } = workspace();
const llc = (...args: string[]) => run([...giselCommand, 'llc', '-o', '-', ...args], { cwd });

test('-j gives the same output, with functions that add to the module or have their blocks addressed', () => {
  const file = write('many.ll', moduleOf(700));
  const [alone, shared] = [llc(file, '-j1'), llc(file, '-j3')];
  expect([alone.status, shared.status, shared.stderr]).toEqual([0, 0, '']);
  expect(shared.stdout === alone.stdout).toBe(true);
});

test('-j reports the first error, and only that', () => {
  const wrong = (n: number) => `\ndefine void @bad${n}() { call void @llvm.missing${n}() ret void }`;
  const file = write('wrong.ll', moduleOf(300) + wrong(1) + wrong(2));
  const { status, stdout, stderr } = llc(file, '-j2');
  expect([status, stdout, stderr.match(/error: .*/g)]).toEqual([
    1,
    '',
    ['error: the intrinsic @llvm.missing1 is not supported'],
  ]);
});

test('a small input gets one thread', () => {
  expect(threadsFor(1_000_000, { optLevel: 2 })).toBe(1);
});
