// Each operation is compiled for the host and for the GPU, and must give the same bits, NaNs aside.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadCodeObject } from '@gisel/sim-amdgpu';
import { beforeAll, expect, test } from 'vitest';
import { describeWith, mustRun } from '../../../test/support/tools.js';
import { CASES, INPUT_COUNT, inputsFor, layoutOf, type Case } from './operation-cases.js';
import { BUILDS, toolchain } from './support.js';

/** The body of a function that applies an operation to the inputs at %i. */
const apply = ({ type, result, body }: Case, pointer: string) => `
  ${['a', 'b', 'c']
    .map(
      (name, slot) => `%p${name} = getelementptr [3 x i64], ${pointer} %in, i32 %i, i32 ${slot}
  %${name} = load ${type}, ${pointer} %p${name}, align 8`,
    )
    .join('\n')}
  %to = getelementptr i64, ${pointer} %out, i32 %i
  ${body.replace(/ret .* (%\w+)$/, `store ${result} $1, ${pointer} %to, align 8`)}
  ret void`;

const kernel = (name: string, item: Case, id: string) => `
define amdgpu_kernel void @${name}(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) ${item.attributes} {
  %i = call i32 @llvm.amdgcn.${id}.id.x()${apply(item, 'ptr addrspace(1)')}
}`;

// With one work-item in a group, the operands are uniform, and integers go to the scalar unit.
const isUniformToo = ({ type }: Case) => /^i(32|64)/.test(type);
const KERNELS = CASES.map(
  (item, n) => kernel(`v${n}`, item, 'workitem') + (isUniformToo(item) ? kernel(`s${n}`, item, 'workgroup') : ''),
).join('');

const HOST_MAIN = `#include <stdio.h>
typedef void operation(long long *, long long *, int);
operation ${CASES.map((_, n) => `f${n}`)};
int main(void) {
  static operation *all[] = {${CASES.map((_, n) => `f${n}`)}};
  FILE *inputs = fopen("inputs", "rb"), *outputs = fopen("outputs", "wb");
  for (int n = 0; n < ${CASES.length}; n++) {
    long long in[3 * ${INPUT_COUNT}], out[${INPUT_COUNT}] = {0};
    if (!fread(in, sizeof in, 1, inputs)) return 1;
    for (int i = 0; i < ${INPUT_COUNT}; i++) all[n](in, out, i);
    fwrite(out, sizeof out, 1, outputs);
  }
  return fclose(outputs);
}`;

function withOneNaN(bits: bigint, { count, width, fraction }: ReturnType<typeof layoutOf>) {
  const magnitude = (1n << (width - 1n)) - 1n;
  for (let shift = 0n; fraction && shift < width * BigInt(count); shift += width) {
    if (((bits >> shift) & magnitude) > (magnitude >> fraction) << fraction) bits |= (2n * magnitude + 1n) << shift;
  }
  return bits;
}

describeWith(['llc-22', 'clang-22'], 'operations', () => {
  const { folder, compile } = toolchain();
  const inputs = new Map([...new Set(CASES.map(({ type }) => type))].map((type) => [type, inputsFor(type)]));
  let expected: BigUint64Array;

  beforeAll(() => {
    const functions = CASES.map((item, n) => `define void @f${n}(ptr %in, ptr %out, i32 %i) {${apply(item, 'ptr')}}\n`);
    writeFileSync(join(folder, 'host.ll'), functions.join(''));
    writeFileSync(join(folder, 'main.c'), HOST_MAIN);
    writeFileSync(
      join(folder, 'inputs'),
      Buffer.concat(CASES.map(({ type }) => Buffer.from(inputs.get(type)!.buffer))),
    );
    mustRun(['clang-22', '-w', 'host.ll', 'main.c', '-lm', '-o', 'host'], { cwd: folder });
    mustRun([join(folder, 'host')], { cwd: folder });
    expected = new BigUint64Array(new Uint8Array(readFileSync(join(folder, 'outputs'))).buffer);
  });

  test.each(BUILDS)('give the host’s answers from llc %s', (flags) => {
    const object = loadCodeObject(compile(KERNELS, flags));
    const differences = CASES.flatMap((item, n) => {
      const [input, layout] = [inputs.get(item.type)!, layoutOf(item.result)];
      const wanted = expected.subarray(n * INPUT_COUNT);
      return (isUniformToo(item) ? ['v', 's'] : ['v']).flatMap((unit) => {
        const out = new BigUint64Array(INPUT_COUNT);
        const [groups, groupSize] = unit === 'v' ? [[1], [INPUT_COUNT]] : [[INPUT_COUNT], [1]];
        object.run({ kernel: unit + n, groups, groupSize, args: [{ buffer: input }, { buffer: out }] });
        const i = out.findIndex(
          (bits, i) => bits !== wanted[i] && withOneNaN(bits, layout) !== withOneNaN(wanted[i], layout),
        );
        if (i < 0) return [];
        const [a, b, c, got, want] = [...input.subarray(3 * i, 3 * i + 3), out[i], wanted[i]].map((x) =>
          x.toString(16),
        );
        return `${unit} ${item.name} of ${a}, ${b}, ${c} is ${got}, not ${want}`;
      });
    });
    expect(differences).toEqual([]);
  });
});
