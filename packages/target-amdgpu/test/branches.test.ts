import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { loadCodeObject } from '@gisel/sim-amdgpu';
import { describe, expect, test } from 'vitest';
import { describeWith, mustRun, scratchFolder } from '../../../test/support/tools.js';
import { amdgpu } from '../src/index.js';

/** A loop that runs through `nops` words in every other round. */
const kernel = (nops: number) => `
declare void @llvm.amdgcn.s.nop(i16)
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %rounds) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %new, %latch ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %long, label %latch
long:
  %more = add i32 %sum, %i
  ${'call void @llvm.amdgcn.s.nop(i16 0)\n'.repeat(nops)}
  br label %latch
latch:
  %new = phi i32 [ %sum, %loop ], [ %more, %long ]
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %rounds
  br i1 %again, label %loop, label %exit
exit:
  store i32 %new, ptr addrspace(1) %out
  ret void
}`;

const pipelineFor = (cpu: string) => createPipeline({ target: amdgpu, cpu, optLevel: 0, verify: true });

function sumOfOddRounds(object: Uint8Array): number {
  const out = new Uint32Array(1);
  loadCodeObject(object).run({
    kernel: 'k',
    groups: [1],
    groupSize: [1],
    args: [{ buffer: out }, { value: Uint32Array.of(6) }],
  });
  return out[0];
}

describe('branches over more than 2^15 words', () => {
  test.each(['gfx803', 'gfx1100'])('reach their targets on %s', (cpu) => {
    expect(sumOfOddRounds(pipelineFor(cpu).emitObject(parseIR(kernel(33_000))))).toBe(1 + 3 + 5);
  });

  test('stay short where they fit', () => {
    expect(pipelineFor('gfx900').emitAssembly(parseIR(kernel(32_000)))).not.toContain('s_setpc_b64');
  });
});

describeWith(['llvm-mc-22', 'llvm-objcopy-22'], 'llvm-mc makes the same code of the assembly', () => {
  const folder = scratchFolder();

  function expectSameCode(cpu: string, source: string): string {
    const code = (object: Uint8Array) => {
      mustRun(['llvm-objcopy-22', '-O', 'binary', '-j', '.text', '-', join(folder, 'text')], { input: object });
      return readFileSync(join(folder, 'text'), 'hex');
    };
    const assembly = pipelineFor(cpu).emitAssembly(parseIR(source));
    const assembled = join(folder, 'assembled.o');
    mustRun(['llvm-mc-22', '-triple=amdgcn-amd-amdhsa', `-mcpu=${cpu}`, '-filetype=obj', '-o', assembled], {
      input: assembly,
    });
    expect(code(pipelineFor(cpu).emitObject(parseIR(source))) === code(readFileSync(assembled))).toBe(true);
    return assembly;
  }

  test('with long branches', () => {
    expect(expectSameCode('gfx1030', kernel(33_000))).toContain('s_setpc_b64');
  });

  test('with a branch of the distance that GFX10.1 gets wrong', () => {
    const pads = [58, 59, 60, 61, 62].map(
      (nops) => expectSameCode('gfx1010', kernel(nops)).match(/s_nop/g)!.length - nops,
    );
    expect(Math.max(...pads)).toBeGreaterThan(Math.min(...pads));
  });

  test.each(['gfx900', 'gfx1100'])('with padding, and symbols named as registers, on %s', (cpu) => {
    expectSameCode(
      cpu,
      `
      @v1 = addrspace(1) global i32 0
      @exec = internal addrspace(1) global i32 1
      define void @abs() {
        store i32 1, ptr addrspace(1) @v1
        store i32 2, ptr addrspace(1) @exec
        ret void
      }
      define amdgpu_kernel void @k() {
        call void @abs()
        ret void
      }`,
    );
  });
});
