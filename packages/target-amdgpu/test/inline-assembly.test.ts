import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { loadCodeObject } from '@gisel/sim-amdgpu';
import { amdgpu } from '@gisel/target-amdgpu';
import { expect, test } from 'vitest';
import { describeWith, mustRun, scratchFolder } from '../../../test/support/tools.js';

/** Lanes go round a loop different numbers of times. */
const KERNEL = `
  define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  entry:
    %id = call i32 @llvm.amdgcn.workitem.id.x()
    %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
    %at = call ptr addrspace(1) asm "", "=r,0"(ptr addrspace(1) %slot)
    %local = alloca i32, addrspace(5)
    store i32 3, ptr addrspace(5) %local
    call void asm sideeffect "", "=*m,*m"(ptr addrspace(5) elementtype(i32) %local, ptr addrspace(5) elementtype(i32) %local)
    %three = load i32, ptr addrspace(5) %local
    %step = call i32 asm "s_add_u32 $0, $1, $2", "=s,s,I,~{scc}"(i32 %three, i32 4)
    %wide = call <2 x i32> asm "", "={s[20:21]},0"(<2 x i32> <i32 0, i32 100>)
    %base = extractelement <2 x i32> %wide, i32 1
    br label %loop
  loop:
    %i = phi i32 [0, %entry], [%next, %loop]
    %sum = phi i32 [%base, %entry], [%more, %loop]
    %more = call i32 asm "v_mov_b32 v1, $2\\0Av_mad_u32_u24 $0, v1, 1, $0", "=&v,0,s,~{v1}"(i32 %sum, i32 %step)
    %next = add i32 %i, 1
    %again = icmp ult i32 %i, %id
    br i1 %again, label %loop, label %done
  done:
    %named = call i32 asm "v_xor_b32 v9, 1, v8", "={v9},{v8}"(i32 %more)
    %half = trunc i32 %named to i16
    %kept = call i16 asm "", "=v,0"(i16 %half)
    %result = zext i16 %kept to i32
    store i32 %result, ptr addrspace(1) %at
    ret void
  }`;

/** The simulator gives a wave only the registers that its descriptor asks for. */
const SUMS_A_TABLE = `
  module asm ".section .rodata"
  module asm ".p2align 2"
  module asm "table: .long 0, 1234"
  module asm ".text"
  define amdgpu_kernel void @k(ptr addrspace(1) %out) {
    %id = call i32 @llvm.amdgcn.workitem.id.x()
    %sum = call i32 asm "
        s_getpc_b64 s[60:61]
        s_add_u32 s60, s60, table@rel32@lo+4
        s_addc_u32 s61, s61, table@rel32@hi+12
        s_load_dword s62, s[60:61], 4
        s_waitcnt lgkmcnt(0)
        v_mov_b32 v100, $1
        s_movk_i32 s63, 3
      1:
        v_mad_u32_u24 v100, s62, 1, v100 ; each time round
        s_sub_u32 s63, s63, 1
        s_cmp_eq_u32 s63, 0
        s_cbranch_scc1 .Ldone\${:uid}
        s_branch 1b
      .Ldone\${:uid}:
        v_mov_b32 $0, v100", "=v,v,~{s[60:63]},~{v100},~{scc}"(i32 %id)
    %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
    store i32 %sum, ptr addrspace(1) %slot
    ret void
  }`;

describeWith(['ld.lld-22'], 'inline assembly in an object file runs on the simulator', () => {
  const [object, linked] = ['k.o', 'k.so'].map((name) => join(scratchFolder(), name));
  function run(ir: string, cpu: string, optLevel: 0 | 2) {
    writeFileSync(object, createPipeline({ target: amdgpu, cpu, optLevel, verify: true }).emitObject(parseIR(ir)));
    mustRun(['ld.lld-22', '-shared', object, '-o', linked]);
    const buffer = new Uint32Array(8);
    loadCodeObject(readFileSync(linked)).run({ kernel: 'k', groups: [1], groupSize: [8], args: [{ buffer }] });
    return [...buffer];
  }
  const lanes = [0, 1, 2, 3, 4, 5, 6, 7];

  test.each([
    ['gfx900', 0],
    ['gfx900', 2],
    ['gfx1100', 2],
  ] as const)('%s at -O%i', (cpu, optLevel) => {
    expect(run(KERNEL, cpu, optLevel)).toEqual(lanes.map((lane) => (100 + 7 * (lane + 1)) ^ 1));
  });

  test.each(['gfx803', 'gfx1030', 'gfx1100'])('with labels, symbols and high registers, on %s', (cpu) => {
    expect(run(SUMS_A_TABLE, cpu, 2)).toEqual(lanes.map((lane) => lane + 3 * 1234));
  });
});

test('a branch over a long template becomes a long one', () => {
  const ir = (bytes: number) => `define amdgpu_kernel void @k(i1 %c) {
      br i1 %c, label %long, label %done
    long:
      call void asm sideeffect ".space ${bytes}", ""()
      br label %done
    done:
      ret void
    }`;
  const pipeline = createPipeline({ target: amdgpu, cpu: 'gfx900', optLevel: 0 });
  expect(pipeline.emitAssembly(parseIR(ir(200_000)))).toContain('s_setpc_b64');
  expect(pipeline.emitAssembly(parseIR(ir(200)))).not.toContain('s_setpc_b64');
});
