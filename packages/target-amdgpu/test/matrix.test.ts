// A product of matrices in memory, a tile at a time on the matrix unit, must be the host's product.
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { amdgpu } from '@gisel/target-amdgpu';
import { describe, expect, test } from 'vitest';
import { describeWith, mustRun, scratchFolder } from '../../../test/support/tools.js';
import { describeAddition, finishedMir, judge } from '../scripts/hazard-judge.mjs';
import { WAVE64, launch, llcObject, ourObject, waveSizeOf } from './support/launch.js';

const DEPTH = 64;
const [a, b] = [(i, k) => ((i * 7 + k * k) % 9) - 4, (k, j) => ((k * 5 + j * j * 3 + k * j) % 7) - 3];

/** Small integers are exact in every type. */
const ELEMENTS = {
  half: (values) =>
    Uint16Array.from(values, (x: number) => (x < 0 ? 0x8000 : 0) | [0, 0x3c00, 0x4000, 0x4200, 0x4400][Math.abs(x)]),
  i16: (values) => Uint16Array.from(new Uint32Array(Float32Array.from(values).buffer), (bits) => bits >>> 16),
  i8: (values) => Int8Array.from(values),
  float: (values) => Float32Array.from(values),
  double: (values) => Float64Array.from(values),
  i32: (values) => Int32Array.from(values),
};

/**
 * A lane's part is by its column and its group, which is the lane's number divided by `size`. `start` is where its run of a
 * factor begins within a step, and `row` gives the row of each of its sums.
 */
const wmma11 = (lanes) => ({ size: 16, step: 16, start: () => 0, row: (item, group) => item * (lanes / 16) + group });
const wmma12 = (lanes) => ({
  size: 16,
  step: 16,
  start: (group) => (group * 256) / lanes,
  row: (item, group) => item + 8 * (group & 1) + 4 * (group >> 1),
});
const mfma = (size, step, height = 4) => ({
  size,
  step,
  start: (group) => (group * step * size) / 64,
  row: (item, group) => (item % height) + height * (group + (64 / size) * Math.floor(item / height)),
});

const signed = (x, y, sum) => `i1 true, ${x}, i1 true, ${y}, ${sum}, i1 false`;
const plain = (x, y, sum) => `${x}, ${y}, ${sum}`;
const unswizzled = (x, y, sum) => `${x}, ${y}, ${sum}, i32 0, i32 0, i32 0`;

// prettier-ignore
const PRODUCTS = [
  ['gfx1100', '', 'wmma.f32.16x16x16.f16', 'half', '<16 x half>', 'float', wmma11(32), plain],
  ['gfx1151', WAVE64, 'wmma.f32.16x16x16.bf16', 'i16', '<16 x i16>', 'float', wmma11(64), plain],
  ['gfx1100', '', 'wmma.i32.16x16x16.iu8', 'i8', '<4 x i32>', 'i32', wmma11(32), signed],
  ['gfx1201', '', 'wmma.f32.16x16x16.f16', 'half', '<8 x half>', 'float', wmma12(32), plain],
  ['gfx1200', WAVE64, 'wmma.i32.16x16x16.iu8', 'i8', 'i32', 'i32', wmma12(64), signed],
  ['gfx90a', '', 'mfma.f32.16x16x16f16', 'half', '<4 x half>', 'float', mfma(16, 16), unswizzled],
  ['gfx90a', '', 'mfma.f64.16x16x4f64', 'double', 'double', 'double', mfma(16, 4, 1), unswizzled],
  ['gfx942', '', 'mfma.f32.32x32x2f32', 'float', 'float', 'float', mfma(32, 2), unswizzled],
  ['gfx942', '', 'mfma.i32.16x16x32.i8', 'i8', 'i64', 'i32', mfma(16, 32), unswizzled],
  ['gfx950', '', 'mfma.f32.32x32x16.bf16', 'i16', '<8 x bfloat>', 'float', mfma(32, 16), unswizzled],
].map(([cpu, features, name, element, factor, sum, layout, args]) => ({ cpu, features, name, element, factor, sum, layout, args }));

/** Both factors have their inner dimension along the rows. */
function kernelOf({ cpu, features, name, element, factor, sum, layout: { size, step, start, row }, args }) {
  const items = (size * size) / waveSizeOf({ cpu, features });
  const sums = `<${items} x ${sum}>`;
  const byGroup = (value) =>
    `extractelement <4 x i32> <${[0, 1, 2, 3].map((group) => `i32 ${value(group)}`).join(', ')}>, i32 %group`;
  const stores = Array.from(
    { length: items },
    (_, item) => `
      %at${item} = add i32 %corner, ${row(item, 0) * size}
      %to${item} = getelementptr ${sum}, ptr addrspace(1) %c, i32 %at${item}
      %sum${item} = extractelement ${sums} %next, i32 ${item}
      store ${sum} %sum${item}, ptr addrspace(1) %to${item}`,
  );
  return `
    define amdgpu_kernel void @product(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c) {
    entry:
      %lane = call i32 @llvm.amdgcn.workitem.id.x()
      %column = urem i32 %lane, ${size}
      %group = udiv i32 %lane, ${size}
      %line = mul i32 %column, ${DEPTH}
      %start = ${byGroup(start)}
      %first = add i32 %line, %start
      br label %loop
    loop:
      %k = phi i32 [ 0, %entry ], [ %after, %loop ]
      %sums = phi ${sums} [ zeroinitializer, %entry ], [ %next, %loop ]
      %at = add i32 %first, %k
      %left = getelementptr ${element}, ptr addrspace(1) %a, i32 %at
      %right = getelementptr ${element}, ptr addrspace(1) %b, i32 %at
      %x = load ${factor}, ptr addrspace(1) %left, align 4
      %y = load ${factor}, ptr addrspace(1) %right, align 4
      %next = call ${sums} @llvm.amdgcn.${name}(${args(`${factor} %x`, `${factor} %y`, `${sums} %sums`)})
      %after = add i32 %k, ${step}
      %more = icmp ult i32 %after, ${DEPTH}
      br i1 %more, label %loop, label %exit
    exit:
      %top = ${byGroup((group) => row(0, group) * size)}
      %corner = add i32 %top, %column
      ${stores.join('')}
      ret void
    }`;
}

function expectProduct(product, object: Uint8Array) {
  const { size } = product.layout;
  const table = (columns, at) =>
    Array.from({ length: size * columns }, (_, n) => at(Math.floor(n / columns), n % columns));
  const factors = [a, (j, k) => b(k, j)].map((at) => ELEMENTS[product.element](table(DEPTH, at)));
  const result = ELEMENTS[product.sum](table(size, () => 99));
  launch(object, 'product', waveSizeOf(product), ...factors, result);
  const dot = (i, j) => Array.from({ length: DEPTH }, (_, k) => a(i, k) * b(k, j)).reduce((sum, x) => sum + x, 0);
  expect([...result]).toEqual(table(size, dot));
}

const machineOf = ({ cpu, features }) => ({ cpu, features });

describe('our code', () => {
  test.each(PRODUCTS)('$name on $cpu $features', (product) => {
    for (const level of [0, 2]) expectProduct(product, ourObject(kernelOf(product), machineOf(product), level));
  });

  test.each([
    ['gfx1030', '', 'gfx1030 has no instruction for llvm.amdgcn.wmma.f32.16x16x16.f16'],
    ['gfx1201', '', 'in a wave of 32 on gfx1201, argument 1 of llvm.amdgcn.wmma.f32.16x16x16.f16 must have 128 bits'],
    [
      'gfx1100',
      WAVE64,
      'in a wave of 64 on gfx1100, the result of llvm.amdgcn.wmma.f32.16x16x16.f16 must have 128 bits',
    ],
  ])('a tile of another machine is an error on %s %s', (cpu, features, message) => {
    expect(() => ourObject(kernelOf(PRODUCTS[0]), { cpu, features })).toThrow(message);
  });
});

describeWith(['llc-22', 'llvm-mc-22'], 'with llc', () => {
  const folder = scratchFolder();

  test.each(PRODUCTS)('its $name on $cpu $features is right too, and it adds no wait to ours', (product) => {
    const [ir, machine] = [kernelOf(product), machineOf(product)];
    expectProduct(product, llcObject(ir, machine, folder));
    expect(judge(finishedMir(ir, 'product.ll', machine), machine).map(describeAddition)).toEqual([]);
  });

  // The simulator does not have this processor.
  test('gfx908 accumulates in AGPRs', () => {
    const [ir, machine] = [kernelOf(PRODUCTS[5]), { cpu: 'gfx908' }];
    const assembly = createPipeline({ target: amdgpu, ...machine, verify: true }).emitAssembly(parseIR(ir));
    expect(assembly).toMatch(/v_mfma_f32_16x16x16f16 a\[/);
    mustRun(['llvm-mc-22', '-triple=amdgcn-amd-amdhsa', '-mcpu=gfx908'], { input: assembly });
    expect(judge(finishedMir(ir, 'product.ll', machine), machine).map(describeAddition)).toEqual([]);
  });
});
