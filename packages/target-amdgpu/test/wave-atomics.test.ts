// One atomic for a wave leaves the same total, and gives each lane the same old value, as lanes that take turns.
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { loadCodeObject } from '@gisel/sim-amdgpu';
import { amdgpu } from '@gisel/target-amdgpu';
import { expect, test } from 'vitest';

type Model = (old: bigint, operand: bigint, bits: number) => bigint;
const isLess = (a: bigint, b: bigint, bits: number) => BigInt.asIntN(bits, a) < BigInt.asIntN(bits, b);
const MODELS: Record<string, Model> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  xor: (a, b) => a ^ b,
  or: (a, b) => a | b,
  and: (a, b) => a & b,
  umax: (a, b) => (a < b ? b : a),
  umin: (a, b) => (a < b ? a : b),
  max: (a, b, bits) => (isLess(a, b, bits) ? b : a),
  min: (a, b, bits) => (isLess(a, b, bits) ? a : b),
};
const CASES = Object.keys(MODELS).flatMap((operation) => ['%same', '%own'].map((operand) => ({ operation, operand })));
const [START, SAME] = [0x0123_4567_39ab_cdefn, 0x9e37_79b9_7f4a_7c15n];

/** Each case has a row of the buffer: a slot for each lane, and then the total. */
const kernel = (type: string, lanes: number) => `
  define amdgpu_kernel void @k(ptr addrspace(1) %rows, ${type} %same, i64 %mask) {
    %id = call i32 @llvm.amdgcn.workitem.id.x()
    %lane = zext i32 %id to i64
    %shifted = lshr i64 %mask, %lane
    %isOn = trunc i64 %shifted to i1
    br i1 %isOn, label %update, label %end
  update:
    %factor = ${type === 'i32' ? 'add i32 %id' : 'add i64 %lane'}, 2
    %own = mul ${type} %same, %factor
    ${CASES.map(
      ({ operation, operand }, i) => `
    %total${i} = getelementptr [${lanes + 1} x ${type}], ptr addrspace(1) %rows, i32 ${i}, i32 ${lanes}
    %old${i} = atomicrmw ${operation} ptr addrspace(1) %total${i}, ${type} ${operand} monotonic, !amdgpu.no.remote.memory !{}
    %slot${i} = getelementptr [${lanes + 1} x ${type}], ptr addrspace(1) %rows, i32 ${i}, i32 %id
    store ${type} %old${i}, ptr addrspace(1) %slot${i}`,
    ).join('')}
    br label %end
  end:
    ret void
  }`;

test.each([
  ['gfx803', 64, 32],
  ['gfx900', 64, 64],
  ['gfx1100', 32, 32],
])('on %s, with %i lanes of %i bits', (cpu, lanes, bits) => {
  const pipeline = createPipeline({ target: amdgpu, cpu, verify: true });
  const source = parseIR(kernel(`i${bits}`, lanes));
  expect(pipeline.emitAssembly(source).match(/v_readfirstlane_b32/g)!.length).toBeGreaterThanOrEqual(CASES.length);
  const program = loadCodeObject(pipeline.emitObject(source));
  const wrap = (value: bigint) => BigInt.asUintN(bits, value);
  const pack = (values: bigint[]) => (bits === 32 ? Uint32Array.from(values, Number) : BigUint64Array.from(values));

  for (const mask of [2n ** 64n - 1n, 0xf0f1_0000_8421_ff06n]) {
    const expected = CASES.flatMap(({ operation, operand }) => {
      let total = wrap(START);
      const slots = Array.from({ length: lanes }, (_, lane) => {
        if (((mask >> BigInt(lane)) & 1n) === 0n) return wrap(START);
        const old = total;
        total = wrap(MODELS[operation](old, wrap(operand === '%same' ? SAME : SAME * BigInt(lane + 2)), bits));
        return old;
      });
      return [...slots, total];
    });
    const buffer = pack(expected.map(() => wrap(START)));
    const args = [{ buffer }, { value: pack([wrap(SAME)]) }, { value: BigUint64Array.of(mask) }];
    program.run({ kernel: 'k', groups: [1], groupSize: [lanes], args });
    expect(buffer).toEqual(pack(expected));
  }
});
