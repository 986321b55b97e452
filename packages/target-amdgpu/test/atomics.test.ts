// Which atomic updates the hardware may do by itself, and that the others still compute the right thing.
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { parseMIR, printMIR } from '@gisel/mir-io';
import { loadCodeObject } from '@gisel/sim-amdgpu';
import { amdgpu } from '@gisel/target-amdgpu';
import { expect, test } from 'vitest';

const [LOCAL, COARSE] = [', !amdgpu.no.remote.memory !0', ', !amdgpu.no.fine.grained.memory !0'];
const NODES = '!0 = !{}\n!1 = !{i32 5, i32 6}\n!2 = !{i32 1, i32 5}\n!3 = !{i32 1, i32 2, i32 4, i32 7}';

const update = (operation: string, type: string, space: number, rest = '', attributes = '') => `
  define ${type} @f(ptr addrspace(${space}) %p, ${type} %v) ${attributes} {
    %old = atomicrmw ${operation} ptr addrspace(${space}) %p, ${type} %v syncscope("agent") monotonic${rest}
    ret ${type} %old
  }
  ${NODES}`;

/** The compile is stopped and resumed too, since MIR must keep what the metadata said. */
function compile(cpu: string, ir: string) {
  const pipeline = createPipeline({ target: amdgpu, cpu, verify: true });
  const code = (assembly: string) => assembly.match(/^\t[a-z].*/gm)!.join('\n');
  const mir = printMIR(pipeline.runPasses(parseIR(ir), ['irtranslator']));
  const direct = code(pipeline.emitAssembly(parseIR(ir)));
  expect(code(pipeline.emitAssembly(parseMIR(mir, pipeline)))).toBe(direct);
  return direct;
}

test.each([
  ['gfx1030', 'add', 'i32', [true, true, true]],
  ['gfx1030', 'xchg', 'i64', [true, true, true]],
  ['gfx1030', 'sub', 'i32', [false, true, true]],
  ['gfx900', 'or', 'i64', [false, true, true]],
  ['gfx803', 'umax', 'i32', [false, true, true]],
  ['gfx1030', 'fmin', 'double', [false, false, true]],
  ['gfx900', 'fmax', 'float', [false, false, false]],
  ['gfx1100', 'fadd', 'float', [false, false, true]],
  ['gfx1030', 'fadd', 'float', [false, false, false]],
])('%s: whether %s of %s is one instruction, by its metadata', (cpu, operation, type, expected) => {
  for (const space of [0, 1]) {
    const isNative = (metadata: string) => !compile(cpu, update(operation, type, space, metadata)).includes('cmpswap');
    expect(['', LOCAL, COARSE].map(isNative)).toEqual(expected);
  }
});

test('buffers may be remote too, and LDS cannot', () => {
  expect(compile('gfx1030', update('or', 'i32', 7))).toContain('buffer_atomic_cmpswap');
  expect(compile('gfx1030', update('or', 'i32', 7, LOCAL))).toContain('buffer_atomic_or');
  expect(compile('gfx1030', update('or', 'i32', 3))).toContain('ds_or_rtn_b32');
});

test.each([
  ['i64', '', true],
  ['i32', '', false],
  ['i64', ', !noalias.addrspace !1', false],
  ['i64', ', !noalias.addrspace !2', true],
  ['i64', ', !noalias.addrspace !3', false],
])('whether a flat update of %s%s tests for the stack', (type, metadata, expected) => {
  expect(compile('gfx1030', update('add', type, 0, metadata)).includes('src_private_base')).toBe(expected);
});

test('what the hardware cannot do in one piece is refused, except on the stack', () => {
  const load = (type: string, space: number, align: number) => () =>
    compile(
      'gfx900',
      `define ${type} @f(ptr addrspace(${space}) %p) {
         %v = load atomic ${type}, ptr addrspace(${space}) %p acquire, align ${align}
         ret ${type} %v
       }`,
    );
  const refusal = 'an atomic access must be aligned to its size';
  expect(load('i64', 1, 4)).toThrow(refusal);
  for (const type of ['i128', 'i256']) expect(load(type, 1, 32)).toThrow('may have at most 64 bits');
  expect(() => compile('gfx900', update('add', 'i32', 3, ', align 2'))).toThrow(refusal);
  expect(load('i64', 5, 4)().match(/buffer_load_dword /g)).toHaveLength(2);
});

test('before GFX9 that test needs the hidden arguments', () => {
  const ir = update('add', 'i64', 0, '', '"amdgpu-no-implicitarg-ptr"');
  expect(() => compile('gfx803', ir)).toThrow('this atomic may point at the stack');
});

test.each(['gfx803', 'gfx900', 'gfx1030', 'gfx1100'])('%s: odd lanes update their stack, even ones memory', (cpu) => {
  const ir = `
    define amdgpu_kernel void @k(ptr addrspace(1) %out) {
      %own = alloca i64, addrspace(5)
      store i64 100, ptr addrspace(5) %own
      %lane = call i32 @llvm.amdgcn.workitem.id.x()
      %slot = getelementptr i64, ptr addrspace(1) %out, i32 %lane
      %odd = trunc i32 %lane to i1
      %onStack = addrspacecast ptr addrspace(5) %own to ptr
      %inMemory = addrspacecast ptr addrspace(1) %slot to ptr
      %p = select i1 %odd, ptr %onStack, ptr %inMemory
      %unused = atomicrmw add ptr %p, i64 4294967296 monotonic
      %a = atomicrmw xor ptr %p, i64 1 seq_cst
      %b = cmpxchg ptr %p, i64 4294967397, i64 7 monotonic monotonic
      %c = atomicrmw xchg ptr %p, i64 0 monotonic
      %sum = add i64 %a, %c
      store i64 %sum, ptr addrspace(1) %slot
      ret void
    }`;
  const buffer = new BigUint64Array(4).fill(2n);
  const object = createPipeline({ target: amdgpu, cpu, verify: true }).emitObject(parseIR(ir));
  loadCodeObject(object).run({ groups: [1], groupSize: [4], args: [{ buffer }] });
  const [inMemory, onStack] = [2n ** 33n + 5n, 2n ** 32n + 107n];
  expect([...buffer]).toEqual([inMemory, onStack, inMemory, onStack]);
});
