// What a buffer's descriptor leaves out reads as 0, and is not written.
import { loadCodeObject } from '@gisel/sim-amdgpu';
import { expect, test } from 'vitest';
import { describeWith } from '../../../test/support/tools.js';
import { CPUS, toolchain } from './support.js';

const [RAW, STRUCTURED] = [0x31027000, 0x01027000];
const BUFFER = 'ptr addrspace(8) %buffer';

/** Each lane gets a word %r from `access`, with its index in %lane and four times that in %offset. */
const kernel = (name: string, [stride, records, flags]: (number | string)[], access: string) => `
  define amdgpu_kernel void @${name}(ptr addrspace(1) %data, ptr addrspace(1) %out, i64 %bytes, i64 %records) {
    %lane = call i32 @llvm.amdgcn.workitem.id.x()
    %offset = shl i32 %lane, 2
    %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %data, i16 ${stride}, i64 ${records}, i32 ${flags})
    ${access}
    %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
    store i32 %r, ptr addrspace(1) %slot
    ret void
  }`;
const raw = (operation: string, data = '') =>
  `@llvm.amdgcn.raw.ptr.buffer.${operation}(${data}${BUFFER}, i32 %offset, i32 0, i32 0)`;

const ir = [
  kernel(
    'pair',
    [0, '%bytes', RAW],
    `%v = call <2 x i32> ${raw('load.v2i32')}\n%a = extractelement <2 x i32> %v, i32 0\n%b = extractelement <2 x i32> %v, i32 1\n%r = add i32 %a, %b`,
  ),
  kernel('store', [0, '%bytes', RAW], `call void ${raw('store.i32', 'i32 9, ')}\n%r = add i32 0, 0`),
  kernel('update', [0, '%bytes', RAW], `%r = call i32 ${raw('atomic.add.i32', 'i32 10, ')}`),
  kernel(
    'indexed',
    [8, '%records', STRUCTURED],
    `%r = call i32 @llvm.amdgcn.struct.ptr.buffer.load.i32(${BUFFER}, i32 %lane, i32 4, i32 0, i32 0)`,
  ),
].join('');

describeWith(['llc-22'], 'buffer ranges', () => {
  const { compile } = toolchain();

  test.each(CPUS)('on %s', (cpu) => {
    const object = loadCodeObject(compile(ir, `-mcpu=${cpu}`));
    function run(name: string) {
      const [data, out] = [Uint32Array.of(1, 2, 3, 4, 5, 6, 7, 8), new Uint32Array(4).fill(99)];
      const sizes = [8n, cpu === 'gfx803' ? 16n : 2n].map((size) => ({ value: BigUint64Array.of(size) }));
      object.run({ kernel: name, groups: [1], groupSize: [4], args: [{ buffer: data }, { buffer: out }, ...sizes] });
      return [data.slice(0, 4).join(' '), out.join(' ')];
    }
    expect(run('pair')).toEqual(['1 2 3 4', '3 2 0 0']);
    expect(run('store')).toEqual(['9 9 3 4', '0 0 0 0']);
    expect(run('update')).toEqual(['11 12 3 4', '1 2 0 0']);
    expect(run('indexed')).toEqual(['1 2 3 4', '2 4 0 0']);
  });
});
