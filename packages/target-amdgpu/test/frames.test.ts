// Runs code that needs a stack on the simulator. The expected words are worked out here, from the same descriptions.
import { createPipeline, type PipelineOptions, type Plugin } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { loadCodeObject } from '@gisel/sim-amdgpu';
import { amdgpu } from '@gisel/target-amdgpu';
import { describe, expect, test } from 'vitest';

const ITEMS = 80;
const INPUT = Uint32Array.from({ length: 512 }, (_, i) => Math.imul(i * i + 7, 2654435761));

const BUILDS = [
  ['gfx803', '', 2],
  ['gfx900', '', 0],
  ['gfx900', '+enable-flat-scratch', 2],
  ['gfx1030', '', 2],
  ['gfx1030', '+wavefrontsize64,+enable-flat-scratch', 0],
  ['gfx1100', '', 2],
] as const;

const range = (length: number) => Array.from({ length }, (_, i) => i);
const lines = (length: number, line: (i: number) => string) => range(length).map(line).join('\n');
const mix = (sum: number, value: number) => (Math.imul(sum, 31) + value) >>> 0;

/** `body` computes %result from the buffer %in and the work-item's %id. */
const kernel = (body: string, attributes = '') => `
  define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) ${attributes} {
  entry:
    %id = call i32 @llvm.amdgcn.workitem.id.x()
    ${body}
    %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
    store i32 %result, ptr addrspace(1) %to
    ret void
  }`;

const callable = (name: string, body: string) => `
  define internal i32 @${name}(ptr addrspace(1) %in, i32 %id) noinline {
  entry:
    ${body}
    ret i32 %result
  }`;

const callOf = (name: string, result = 'middle') => `%${result} = call i32 @${name}(ptr addrspace(1) %in, i32 %id)`;

/** Keeps that many values of each kind alive across `middle`, which computes %middle. */
const pressure = (vectors: number, scalars: number, middle = '%middle = add i32 %id, 0') => `
  %own = getelementptr i32, ptr addrspace(1) %in, i32 %id
  ${lines(vectors, (i) => `%pv${i} = getelementptr i32, ptr addrspace(1) %own, i32 ${i}\n%x${i} = load i32, ptr addrspace(1) %pv${i}`)}
  ${lines(
    scalars,
    (i) => `%ps${i} = getelementptr i32, ptr addrspace(1) %in, i32 ${i}
      %l${i} = load volatile i32, ptr addrspace(1) %ps${i}
      %x${vectors + i} = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %l${i})`,
  )}
  ${middle}
  fence seq_cst
    ; A load that must follow the fence keeps the scheduler from summing early.
  %late = load volatile i32, ptr addrspace(1) %in
  %zero = xor i32 %late, ${INPUT[0] | 0}
  %sum0 = add i32 %middle, %zero

  ${lines(vectors + scalars, (i) => `%m${i} = mul i32 %sum${i}, 31\n%sum${i + 1} = add i32 %m${i}, %x${i}`)}
  %result = add i32 %sum${vectors + scalars}, 0`;

const afterPressure = (vectors: number, scalars: number, id: number, middle = id) =>
  [...INPUT.subarray(id, id + vectors), ...INPUT.subarray(0, scalars)].reduce(mix, middle);

const inOddLanes = (name: string) => `
  %odd = trunc i32 %id to i1
  br i1 %odd, label %then, label %join
then:
  ${callOf(name, 'called')}
  br label %join
join:
  %middle = phi i32 [ %called, %then ], [ 5, %entry ]`;

const FILL = `
  define internal void @fill(ptr addrspace(5) %p, i32 %value) noinline {
    %room = alloca [8 x i32], addrspace(5)
    store volatile [8 x i32] zeroinitializer, ptr addrspace(5) %room
    store i32 %value, ptr addrspace(5) %p
    ret void
  }`;

/** Each object gets a value in its last word, from a callee. The result also has the bits that alignment forbids. */
const objects = (...all: [words: string, last: number, align: number][]) => `
  %bit = and i32 %id, 1
  %some = add i32 %bit, 3
  %r0 = add i32 0, 0
  ${all
    .map(
      ([words, last, align], i) => `%a${i} = alloca i32, i32 ${words}, align ${align}, addrspace(5)
      %e${i} = getelementptr i32, ptr addrspace(5) %a${i}, i32 ${last}
      %v${i} = add i32 %id, ${i}
      call void @fill(ptr addrspace(5) %e${i}, i32 %v${i})`,
    )
    .join('\n')}
  ${all
    .map(
      ([, , align], i) => `%w${i} = load volatile i32, ptr addrspace(5) %e${i}
      %n${i} = ptrtoint ptr addrspace(5) %a${i} to i32
      %seen${i} = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %n${i})
      %low${i} = and i32 %seen${i}, ${align - 1}
      %t${i} = add i32 %w${i}, %low${i}
      %u${i} = mul i32 %r${i}, 31
      %r${i + 1} = add i32 %u${i}, %t${i}`,
    )
    .join('\n')}
  %result = add i32 %r${all.length}, 0`;

const afterObjects = (count: number, id: number) => range(count).reduce((sum, i) => mix(sum, id + i), 0);

const FAR: Parameters<typeof objects> = [
  ['3', 2, 4],
  ['2500', 2499, 4],
  ['2', 1, 256],
];

const PROGRAMS: Record<string, [ir: string, expected: (id: number) => number]> = {
  'spills in a kernel': [kernel(pressure(90, 130)), (id) => afterPressure(90, 130, id)],
  'more scalar spills than lanes': [
    kernel(pressure(20, 120), '"amdgpu-num-vgpr"="12" "amdgpu-num-sgpr"="32"'),
    (id) => afterPressure(20, 120, id),
  ],
  'spills around calls that only some lanes make': [
    kernel(pressure(70, 60, inOddLanes('outer'))) +
      callable('outer', pressure(140, 110, callOf('inner'))) +
      callable('inner', pressure(60, 120)),
    (id) => afterPressure(70, 60, id, id & 1 ? afterPressure(140, 110, id, afterPressure(60, 120, id)) : 5),
  ],
  'far and aligned objects in a kernel': [kernel(objects(...FAR)) + FILL, (id) => afterObjects(3, id)],
  'far, aligned and dynamic objects in a function': [
    kernel(pressure(4, 4, callOf('f'))) + callable('f', objects(...FAR, ['%some', 2, 4], ['%some', 2, 64])) + FILL,
    (id) => afterPressure(4, 4, id, afterObjects(5, id)),
  ],
  'arguments on the stack of a realigned function': [
    kernel(
      `%result = call i32 @f(${range(40)
        .map((i) => (i % 2 ? 'i32 %id' : `i32 ${i}`))
        .join()})`,
    ) +
      `define internal i32 @f(${range(40)
        .map((i) => `i32 %x${i}`)
        .join()}) noinline {
        %a = alloca i32, align 128, addrspace(5)
        call void @fill(ptr addrspace(5) %a, i32 1)
        %sum0 = load i32, ptr addrspace(5) %a
        ${lines(40, (i) => `%m${i} = mul i32 %sum${i}, 31\n%sum${i + 1} = add i32 %m${i}, %x${i}`)}
        ret i32 %sum40
      }` +
      FILL,
    (id) => range(40).reduce((sum, i) => mix(sum, i % 2 ? id : i), 1),
  ],
  'an element at a uniform index': [
    kernel(`
      %own = getelementptr i32, ptr addrspace(1) %in, i32 %id
      %vector = load <16 x i32>, ptr addrspace(1) %own, align 4
      %first = load i32, ptr addrspace(1) %in
      %uniform = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %first)
      %index = and i32 %uniform, 15
      %changed = insertelement <16 x i32> %vector, i32 %id, i32 %index
      %other = xor i32 %index, 1
      %kept = extractelement <16 x i32> %changed, i32 %other
      %put = extractelement <16 x i32> %changed, i32 ${INPUT[0] & 15}
      %result = add i32 %kept, %put`),
    (id) => (INPUT[id + ((INPUT[0] & 15) ^ 1)] + id) >>> 0,
  ],
};

function run(ir: string, options: Partial<PipelineOptions>) {
  const intrinsics = 'declare i32 @llvm.amdgcn.workitem.id.x()\ndeclare i32 @llvm.amdgcn.readfirstlane.i32(i32)';
  const object = createPipeline({ target: amdgpu, verify: true, ...options }).emitObject(
    parseIR(`${ir}\n${intrinsics}`),
  );
  const out = new Uint32Array(ITEMS);
  loadCodeObject(object).run({
    kernel: 'k',
    groups: [1],
    groupSize: [ITEMS],
    args: [{ buffer: INPUT }, { buffer: out }],
  });
  return [...out];
}

describe.each(BUILDS)('%s %s -O%i', (cpu, features, optLevel) => {
  test.each(Object.keys(PROGRAMS))('%s', (name) => {
    const [ir, expected] = PROGRAMS[name];
    expect(run(ir, { cpu, features, optLevel })).toEqual(range(ITEMS).map(expected));
  });
});

test.each(['gfx803', 'gfx1100'])('on %s, the simulator catches the removal of any one wait', (cpu) => {
  const ir = kernel(pressure(3, 0).replace('fence seq_cst', ''));
  let count = 0;
  const without = (index: number): Plugin => ({
    name: 'remove-a-wait',
    passes: {
      beforeEmit: [
        {
          name: 'remove-a-wait',
          run(fn) {
            const waits = fn.entry.instructions().filter((mi) => mi.opcode.name === 'S_WAITCNT');
            count = waits.length;
            waits.at(index)?.erase();
          },
        },
      ],
    },
  });
  expect(run(ir, { cpu, plugins: [without(Infinity)] })).toEqual(range(ITEMS).map((id) => afterPressure(3, 0, id)));
  expect(count).toBeGreaterThan(1);
  for (const index of range(count)) expect(() => run(ir, { cpu, plugins: [without(index)] })).toThrow(/waited for/);
});

describe('spills to AGPRs', () => {
  const homesOf = (ir: string, cpu: string) => {
    const assembly = createPipeline({ target: amdgpu, cpu }).emitAssembly(parseIR(ir));
    return { agprs: assembly.includes('v_accvgpr_write'), stack: /(buffer|scratch)_store/.test(assembly) };
  };

  test('go on to the stack when those run out', () => {
    expect(homesOf(kernel(pressure(90, 0)), 'gfx908')).toEqual({ agprs: true, stack: false });
    expect(homesOf(kernel(pressure(90, 0), '"amdgpu-num-vgpr"="24"'), 'gfx908')).toEqual({ agprs: true, stack: true });
  });

  test('need a group small enough to leave a wave the whole file', () => {
    const small = kernel(pressure(270, 0), '"amdgpu-flat-work-group-size"="1,128"');
    expect(homesOf(small, 'gfx942')).toEqual({ agprs: true, stack: false });
    expect(run(small, { cpu: 'gfx942' })).toEqual(range(ITEMS).map((id) => afterPressure(270, 0, id)));
    expect(homesOf(kernel(pressure(140, 0)), 'gfx942')).toEqual({ agprs: false, stack: true });
  });
});
