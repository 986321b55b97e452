// What the hardware cannot do is refused in the program's own terms, with its place and a way out.
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { amdgpu } from '@gisel/target-amdgpu';
import { expect, test } from 'vitest';

const compile = (cpu, parameters, instruction, optLevel = 2) => {
  const type = /^(?:load|call) (\w+)/.exec(instruction)?.[1];
  const body = type ? `%r = ${instruction}\n  ret ${type} %r` : `${instruction}\n  ret void`;
  const source = parseIR(`define ${type ?? 'void'} @f(${parameters}) {\n  ${body}\n}`, { file: 'a.ll' });
  return createPipeline({ target: amdgpu, cpu, optLevel, verify: true }).emitAssembly(source);
};

const FLAT = /'gfx600' cannot access memory through a flat pointer[^]*addrspace\(1\)/;

// prettier-ignore
test.each([
  ['gfx600', 'ptr %p', 'load i32, ptr %p', FLAT],
  ['gfx600', 'ptr %p', 'store half 1.0, ptr %p', FLAT],
  ['gfx600', 'ptr %p', 'atomicrmw nand ptr %p, i8 1 seq_cst', FLAT],
  ['gfx600', 'ptr %p, i32 %n', 'tail call void @llvm.memset(ptr %p, i8 0, i32 %n, i1 false)', FLAT],
  ['gfx900', 'ptr addrspace(8) %p', 'load i32, ptr addrspace(8) %p', /address space 8 or above[^]*addrspace\(7\)/],
  ['gfx900', 'ptr addrspace(42) %p', 'store i32 0, ptr addrspace(42) %p', /address space 8 or above/],
  ['gfx1201', 'ptr %p', 'atomicrmw xchg ptr %p, i128 1 seq_cst', /at most 64 bits/],
  ['gfx942', 'double %x', 'call double @llvm.sin(double %x)', /'llvm.sin' of more than 32 bits[^]*__ocml_sin_f64/],
  ['gfx942', 'float %x', 'call float @llvm.tan(float %x)', /'llvm.tan' is not supported[^]*__ocml_tan_f32/],
  ['gfx900', 'i32 inreg %x', 'call i1 @llvm.amdgcn.inverse.ballot(i32 %x)', /64 lanes.* must be an i64/],
])('%s: (%s) %s', (cpu, parameters, instruction, message) => {
  for (const optLevel of [0, 2]) {
    expect(() => compile(cpu, parameters, instruction, optLevel)).toThrow(message);
    expect(() => compile(cpu, parameters, instruction, optLevel)).toThrow(/^a\.ll:2:3: error: /);
  }
});

test('what the advice suggests compiles', () => {
  expect(compile('gfx600', 'ptr addrspace(1) %p', 'load i32, ptr addrspace(1) %p')).toContain('buffer_load_dword');
  expect(compile('gfx700', 'ptr %p', 'load i32, ptr %p')).toContain('flat_load_dword');
});

test('an atomic update takes a pointer of 32 bits as a store does', () => {
  const update = 'atomicrmw add ptr addrspace(6) %p, i32 1 monotonic';
  expect(compile('gfx900', 'ptr addrspace(6) %p', update)).toContain('global_atomic_add');
});
