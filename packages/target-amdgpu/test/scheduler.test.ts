// The scheduler saves round trips to memory, but not at the cost of occupancy.
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { amdgpu } from '@gisel/target-amdgpu';
import { expect, test } from 'vitest';
import { codeOf, countRoundTrips } from '../scripts/kernel-costs.mjs';

/** Adds up words that lie far apart, each as soon as it is loaded. */
const sum = (count: number) => `
  define amdgpu_kernel void @k(ptr addrspace(1) %p) {
    %id = call i32 @llvm.amdgcn.workitem.id.x()
    %own = getelementptr float, ptr addrspace(1) %p, i32 %id
    %sum0 = uitofp i32 %id to float
    ${Array.from(
      { length: count },
      (_, i) => `
    %at${i} = getelementptr i8, ptr addrspace(1) %own, i32 ${8 * i}
    %word${i} = load float, ptr addrspace(1) %at${i}
    %sum${i + 1} = fadd float %sum${i}, %word${i}`,
    ).join('')}
    store float %sum${count}, ptr addrspace(1) %own
    ret void
  }`;

test('a round trip is a wait for a load that was issued after the last one', () => {
  const [load, wait] = ['global_load_dword v0, v1, s[0:1]', (left: number) => `s_waitcnt vmcnt(${left})`];
  expect(countRoundTrips([load, load, wait(1), wait(0), 's_waitcnt lgkmcnt(0)'])).toBe(1);
  expect(countRoundTrips([load, load, wait(1), load, wait(1)])).toBe(1);
  expect(countRoundTrips([load, wait(0), load, 's_wait_loadcnt 0x0'])).toBe(2);
});

test.each([
  { cpu: 'gfx900', loads: 12, trips: 1, vgprs: 24 },
  { cpu: 'gfx900', loads: 200, trips: 14, vgprs: 24 },
  { cpu: 'gfx1030', loads: 200, trips: 5, vgprs: 64 },
])('$loads loads take $trips round trips at most on $cpu, within $vgprs VGPRs', ({ cpu, loads, trips, vgprs }) => {
  const assembly = createPipeline({ target: amdgpu, cpu, verify: true }).emitAssembly(parseIR(sum(loads)));
  expect(countRoundTrips(codeOf(assembly, 'k'))).toBeGreaterThan(0);
  expect(countRoundTrips(codeOf(assembly, 'k'))).toBeLessThanOrEqual(trips);
  expect(Number(/\.vgpr_count: +(\d+)/.exec(assembly)![1])).toBeLessThanOrEqual(vgprs);
});
