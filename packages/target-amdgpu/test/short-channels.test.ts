// Images and formatted buffers with 16-bit data and addresses. The simulator has no images, so llc is the judge.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { amdgpu } from '@gisel/target-amdgpu';
import { expect, test } from 'vitest';
import { describeWith, mustRun, scratchFolder } from '../../../test/support/tools.js';

const PARAMETERS =
  '<8 x i32> inreg %image, <4 x i32> inreg %sampler, ptr addrspace(1) %p, half %h, half %k, i16 %i, i16 %j, i32 %w, float %f';
const SAMPLED = '<8 x i32> %image, <4 x i32> %sampler, i1 0, i32 0, i32 0';
const PLAIN = '<8 x i32> %image, i32 0, i32 0';

const load = (type, name, args) =>
  `%r = call ${type} @llvm.amdgcn.${name}(${args})\n store ${type} %r, ptr addrspace(1) %p`;
const store = (type, name, args) =>
  `%d = load ${type}, ptr addrspace(1) %p\n call void @llvm.amdgcn.${name}(${type} %d, ${args})`;

const DATA = [
  ['half', 'f16', 1],
  ['<2 x half>', 'v2f16', 3],
  ['<3 x half>', 'v3f16', 7],
  ['<4 x half>', 'v4f16', 15],
].flatMap(([type, name, mask]) => [
  load(type, `image.load.2d.${name}.i32.v8i32`, `i32 ${mask}, i32 %w, i32 %w, ${PLAIN}`),
  store(type, `image.store.1d.${name}.i32.v8i32`, `i32 ${mask}, i32 %w, ${PLAIN}`),
  load(type, `raw.buffer.load.format.${name}`, '<4 x i32> %sampler, i32 %w, i32 0, i32 0'),
  store(type, `struct.buffer.store.format.${name}`, '<4 x i32> %sampler, i32 %w, i32 0, i32 0, i32 0'),
]);

const ADDRESSES = [
  load('<4 x float>', 'image.load.mip.3d.v4f32.i16.v8i32', `i32 15, i16 %i, i16 %j, i16 %j, i16 %i, ${PLAIN}`),
  load('float', 'image.sample.l.2d.f32.f16.v8i32.v4i32', `i32 2, half %h, half %k, half %h, ${SAMPLED}`),
  load(
    'float',
    'image.sample.c.b.o.1d.f32.f16.f16.v8i32.v4i32',
    `i32 1, i32 %w, half %k, float %f, half %h, ${SAMPLED}`,
  ),
  load('i32', 'image.atomic.add.2d.i32.i16.v8i32', `i32 %w, i16 %i, i16 %j, ${PLAIN}`),
];

// On GFX9, llc names four registers for it, which its own assembler refuses.
const GATHER = load('<4 x half>', 'image.gather4.lz.2d.v4f16.f16.v8i32.v4i32', `i32 1, half %h, half %k, ${SAMPLED}`);

const gradients = (name, gradient, coordinate) =>
  load(
    'float',
    `image.sample.d.3d.f32.${name}.v8i32.v4i32`,
    `i32 1, ${`${gradient}, `.repeat(6)}${`${coordinate}, `.repeat(3)}${SAMPLED}`,
  );

const TYPED = [
  load('<3 x half>', 'raw.tbuffer.load.v3f16', '<4 x i32> %sampler, i32 %w, i32 0, i32 22, i32 0'),
  store('<4 x half>', 'raw.tbuffer.store.v4f16', '<4 x i32> %sampler, i32 %w, i32 0, i32 22, i32 0'),
];

const moduleOf = (bodies) =>
  bodies.map((body, i) => `define amdgpu_gfx void @f${i}(${PARAMETERS}) {\n${body}\nret void\n}`).join('\n');

/** Each access with the lengths of its registers in place of their numbers. */
const accessesIn = (assembly) =>
  assembly
    .match(/^\t(image_|t?buffer_\w*format).*/gm)
    .map((line) =>
      line
        .replace(/([sv])\[(\d+):(\d+)\]/g, (_, bank, first, last) => `${bank}*${last - first + 1}`)
        .replace(/\bv\d+| format:\S+/g, ''),
    );

describeWith(['llc-22', 'llvm-mc-22', 'llvm-objcopy-22'], '16-bit images and buffers', () => {
  const folder = scratchFolder();
  const textOf = (object) => {
    mustRun(['llvm-objcopy-22', `--dump-section=.text=${object}.text`, object]);
    return readFileSync(`${object}.text`);
  };

  test.each([
    ['gfx803', DATA],
    ['gfx900', [...DATA, ...ADDRESSES, gradients('f16.f16', 'half %k', 'half %h')]],
    ['gfx1030', [...DATA, ...ADDRESSES, gradients('f32.f16', 'float %f', 'half %h')]],
    ['gfx1100', [...DATA, ...ADDRESSES, GATHER]],
  ])('on %s', (cpu, bodies) => {
    const ir = moduleOf([...bodies, ...TYPED]);
    const pipeline = createPipeline({ target: amdgpu, cpu, verify: true });
    const assembly = pipeline.emitAssembly(parseIR(ir));
    const flags = [`-mcpu=${cpu}`, '-mtriple=amdgcn-amd-amdpal', '-mattr=-nsa-encoding,-real-true16'];
    expect(accessesIn(assembly)).toEqual(accessesIn(mustRun(['llc-22', ...flags, '-o', '-'], { input: ir })));

    const [ours, theirs] = ['ours.o', 'theirs.o'].map((name) => join(folder, name));
    writeFileSync(ours, pipeline.emitObject(parseIR(ir)));
    mustRun(['llvm-mc-22', '-triple=amdgcn-amd-amdhsa', flags[0], '-filetype=obj', '-o', theirs], { input: assembly });
    expect(textOf(ours)).toEqual(textOf(theirs));
  });
});

test.each([
  ['gfx803', 'f16.f16', 'half %h', /image_sample_d v\d+, v\[\d+:\d+\], .* dmask:0x1$/m, 9],
  ['gfx1030', 'f16.f32', 'float %f', /image_sample_d .*_3D$/m, 9],
  ['gfx1030', 'f16.f16', 'half %h', /image_sample_d .* a16$/m, 8],
])(
  'on %s, gradients and coordinates of %s that cannot be packed are extended',
  (cpu, name, coordinate, form, words) => {
    const ir = moduleOf([gradients(name, 'half %k', coordinate)]);
    const assembly = createPipeline({ target: amdgpu, cpu }).emitAssembly(parseIR(ir));
    expect(assembly).toMatch(form);
    expect(assembly).toContain('v_cvt_f32_f16');
    expect(accessesIn(assembly)[0]).toContain(`v*${words},`);
  },
);

test('on GFX9, a gather of halves is given the registers of one of words', () => {
  const ir = `define amdgpu_kernel void @k(${PARAMETERS}) {\n${GATHER}\nret void\n}`;
  const assembly = createPipeline({ target: amdgpu, cpu: 'gfx900' }).emitAssembly(parseIR(ir));
  const [, first, last] = /image_gather4_lz v\[(\d+):(\d+)\].* d16/.exec(assembly).map(Number);
  expect(last).toBe(first + 1);
  expect(Number(/next_free_vgpr (\d+)/.exec(assembly)[1])).toBeGreaterThanOrEqual(first + 4);
});
