// What the HSA runtime is told of the source must be what llc tells it.
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { amdgpu } from '@gisel/target-amdgpu';
import { expect, test } from 'vitest';
import { describeWith, mustRun } from '../../../test/support/tools.js';

const SOURCE = `
  typedef struct { int a; long b; } pair;
  #define READS_HIDDEN out[1] = *(constant int *)__builtin_amdgcn_implicitarg_ptr()
  __attribute__((reqd_work_group_size(8, 4, 2), vec_type_hint(uint4)))
  kernel void images(read_only image2d_t in, write_only image3d_t to, read_write image2d_array_depth_t both,
                     sampler_t how, global int *out) { READS_HIDDEN; }
  __attribute__((work_group_size_hint(16, 1, 1), vec_type_hint(float), amdgpu_max_num_work_groups(3, 4, 5)))
  kernel void values(char c, pair p, float3 v, const global int *restrict in, volatile global int *restrict out,
                     local long *tile, constant int *table) { READS_HIDDEN + *in; }
  kernel void queues(read_only pipe int in, queue_t queue, global int *out) {
    enqueue_kernel(queue, 0, ndrange_1D(1), ^{ READS_HIDDEN; });
  }
  kernel void prints(int n) { printf("n: %d, \\"%s\\" é\\n", n, "text"); }`;

const compile = (ir, options = {}) => createPipeline({ target: amdgpu, ...options }).emitAssembly(parseIR(ir));

describeWith(['clang-22', 'llc-22', 'llvm-mc-22'], 'metadata', () => {
  test.each([
    ['gfx803', 5],
    ['gfx900', 4],
    ['gfx1100', 6],
  ])('on %s in version %i', (cpu, version) => {
    const clang = `clang-22 -x cl -cl-std=CL2.0 -cl-kernel-arg-info --target=amdgcn-amd-amdhsa -mcpu=${cpu} -O2 -nogpulib`;
    const ir = mustRun([...clang.split(' '), `-mcode-object-version=${version}`, '-S', '-emit-llvm', '-o', '-', '-'], {
      input: SOURCE,
    }).replaceAll(cpu === 'gfx803' ? '"amdgpu-no-queue-ptr"' : '\0', ''); // There we always ask for the queue.
    // The assembler puts both in one form. What depends on the code may differ.
    const metadata = (assembly) =>
      mustRun(['llvm-mc-22', '-triple=amdgcn-amd-amdhsa', `-mcpu=${cpu}`], {
        input: /\.amdgpu_metadata[^]*\.end_amdgpu_metadata/.exec(assembly)[0],
      })
        .split('.amdgpu_metadata')[1]
        .split('\n')
        .filter((line) => !/gpr_(spill_)?count|private_segment_fixed_size|^\s*$/.test(line));
    const assembly = compile(ir, { cpu });
    expect(assembly).toMatch(/\.globl\t\S+runtime\.handle/);
    const ours = metadata(assembly);
    expect(ours.join()).toMatch(/hidden_printf_buffer.*device_enqueue_symbol.*amdhsa.printf/);
    expect(ours).toEqual(metadata(mustRun(['llc-22', `-mcpu=${cpu}`, '-o', '-'], { input: ir })));
  });
});

const functions = (...attributes) =>
  attributes.map((each, i) => `define void @f${i}() ${each} { ret void }`).join('\n');
const withFeatures = (...lists) => functions(...lists.map((list) => `"target-features"="${list}"`));

test.each([
  ['', withFeatures('', '-xnack'), 'gfx906:xnack-'],
  ['', withFeatures('+sramecc', '+xnack'), 'gfx906:sramecc+:xnack+'],
  ['-sramecc', withFeatures('+sramecc'), 'gfx906:sramecc-'],
  ['', withFeatures(''), 'gfx906'],
])('the target id with the flags "%s" and %s', (features, ir, id) => {
  const assembly = compile(ir, { cpu: 'gfx906', features });
  expect(assembly).toContain(`.amdgcn_target "amdgcn-amd-amdhsa--${id}"`);
  expect(assembly).toMatch(new RegExp(`amdhsa.target: .*${id.replaceAll('+', '\\+')}"?\n`));
});

test("Zig's triple has a version", () => {
  expect(compile(functions(''), { cpu: 'gfx900', triple: 'amdgcn-amd-amdhsa5.0.0-unknown' })).toContain(
    'amdhsa.target: amdgcn-amd-amdhsa5.0.0-unknown-gfx900',
  );
});

test('a library function that names later instructions is compiled for the processor at hand', () => {
  const ir =
    'define i32 @f(i32 %x, i32 %y) "target-features"="+gfx10-insts,+gws,+gfx12-insts" {\n%z = add i32 %x, %y\nret i32 %z\n}';
  expect(compile(ir, { cpu: 'gfx900' })).toContain('v_add_u32');
});

describeWith(['llc-22'], 'features', () => {
  test("each of llc's is known", () => {
    const help = mustRun(['sh', '-c', 'llc-22 -mtriple=amdgcn -mattr=help 2>&1 </dev/null']);
    const names = Array.from(help.split('Available features')[1].matchAll(/^ {2}(\S+) +- /gm), (match) => match[1]);
    expect(names.length).toBeGreaterThan(200);
    expect(names.filter((name) => !Object.hasOwn(amdgpu.features, name))).toEqual([]);
  });
});

const CONSTRUCTOR = `${functions('')}
  @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @f0, ptr null }]`;

test.each([
  [withFeatures('+xnack', '-xnack'), {}, /2:13: error: 'f1' is for xnack-, but its code object is for xnack\+/],
  [functions('', '"target-cpu"="gfx1030"'), {}, /2:13: error: 'f1' is for gfx1030, but its code object is for gfx906/],
  [functions(''), { features: '+gfx10-insts' }, /gfx906 does not have the feature 'gfx10-insts'/],
  [withFeatures('+tgsplit'), {}, /1:13: error: the feature 'tgsplit' is not supported/],
  [functions(''), { cpu: 'gfx9-generic', settings: { 'amdhsa-code-object-version': '5' } }, /needs version 6/],
  [functions('"amdgpu-flat-work-group-size"="64"'), {}, /1:13: error: .*amdgpu-flat-work-group-size/],
  [functions('"amdgpu-num-vgpr"="many"'), {}, /1:13: error: .*amdgpu-num-vgpr/],
  [functions('"amdgpu-dynamic-vgpr-block-size"="16"'), {}, /1:13: error: .*amdgpu-dynamic-vgpr-block-size/],
  ['!amdgpu.pal.metadata.msgpack = !{!0}\n!0 = !{!"\\80"}', {}, /1:1: error: .*amdgpu.pal.metadata.msgpack/],
  [
    '@a = addrspace(3) global i8 poison\n@p = addrspace(1) global ptr addrspace(3) @a',
    {},
    /2:1: error: 'a' is in local memory/,
  ],
  [CONSTRUCTOR, { triple: 'amdgcn-amd-amdpal' }, /1:13: error: only the amdhsa runtime runs constructors/],
])('%s is refused with %j', (ir, options, message) => {
  expect(() => compile(ir, { cpu: 'gfx906', ...options })).toThrow(message);
});
