import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { loadCodeObject } from '@gisel/sim-amdgpu';
import { expect, test } from 'vitest';
import { amdgpu } from '../src/index.js';

/** `flags` is the descriptor's last word, whose fields differ between the generations. */
const kernel = (flags: number) => `
define void @update(ptr addrspace(7) inreg %p) noinline {
  %second = getelementptr i32, ptr addrspace(7) %p, i32 1
  %old = atomicrmw add ptr addrspace(7) %p, i32 100 monotonic
  %pair = cmpxchg ptr addrspace(7) %second, i32 1, i32 -2 monotonic monotonic
  ret void
}
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %words, i16 0, i64 80, i32 ${flags})
  %p = addrspacecast ptr addrspace(8) %resource to ptr addrspace(7)
  call void @update(ptr addrspace(7) inreg %p)
  %eight = load <8 x i32>, ptr addrspace(7) %p, align 4
  %copy = getelementptr i32, ptr addrspace(7) %p, i64 8
  store <8 x i32> %eight, ptr addrspace(7) %copy, align 4
  %fifth = getelementptr i8, ptr addrspace(7) %p, i32 4
  %byte = load i8, ptr addrspace(7) %fifth
  %wide = sext i8 %byte to i32
  %odd = getelementptr i8, ptr addrspace(7) %p, i32 65
  store i32 %wide, ptr addrspace(7) %odd, align 1
  ret void
}`;

test.each([
  ['gfx900', 0, 0x27000],
  ['gfx1100', 2, 0x30016000],
])('accesses through fat pointers run on %s at -O%d', (cpu, optLevel, flags) => {
  const object = createPipeline({ target: amdgpu, cpu, optLevel, verify: true }).emitObject(parseIR(kernel(flags)));
  const words = Int32Array.from({ length: 20 }, (_, i) => i);
  loadCodeObject(object).run({ kernel: 'k', groups: [1], groupSize: [1], args: [{ buffer: words }] });
  const eight = [100, -2, 2, 3, 4, 5, 6, 7];
  expect([...words]).toEqual([...eight, ...eight, (-2 << 8) | 16, 0xff, 18, 19]);
});

test.each([0, 2])('wide pointers are chosen, compared and null at -O%d', (optLevel) => {
  const ir = `define amdgpu_kernel void @k(ptr addrspace(1) %words) {
    %id = call i32 @llvm.amdgcn.workitem.id.x()
    %odd = trunc i32 %id to i1
    %resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %words, i16 0, i64 16, i32 0)
    %chosen = select i1 %odd, ptr addrspace(8) %resource, ptr addrspace(8) null
    %fat = addrspacecast ptr addrspace(8) %chosen to ptr addrspace(7)
    %high = and i32 %id, 2
    %moved = getelementptr i8, ptr addrspace(7) %fat, i32 %high
    %null = icmp eq ptr addrspace(7) %moved, null
    %result = select i1 %null, i32 5, i32 7
    %to = getelementptr i32, ptr addrspace(1) %words, i32 %id
    store i32 %result, ptr addrspace(1) %to
    ret void
  }`;
  const object = createPipeline({ target: amdgpu, cpu: 'gfx900', optLevel, verify: true }).emitObject(parseIR(ir));
  const words = new Int32Array(4);
  loadCodeObject(object).run({ kernel: 'k', groups: [1], groupSize: [4], args: [{ buffer: words }] });
  expect([...words]).toEqual([5, 7, 7, 7]);
});
