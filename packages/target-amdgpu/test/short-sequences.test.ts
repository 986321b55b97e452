// Operations that become sequences: that a short one is chosen, and that it computes the right values on the simulator.
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { loadCodeObject } from '@gisel/sim-amdgpu';
import { amdgpu } from '@gisel/target-amdgpu';
import { describe, expect, test } from 'vitest';
import { describeWith, mustRun } from '../../../test/support/tools.js';

const pipelineFor = (triple: string) => createPipeline({ target: amdgpu, triple, cpu: 'fiji', verify: true });
const instructionsOf = (assembly: string) => assembly.match(/^\t[a-z]+_.*/gm) ?? [];
const listing = (ir: string) => instructionsOf(pipelineFor('amdgcn-amd-amdpal').emitAssembly(parseIR(ir)));

/** `body` computes %r from %a and %b: as a function of VGPRs, or as a shader of SGPRs. */
function define(unit: string, type: string, body: string) {
  const [convention, passing] = unit === 'scalar' ? ['amdgpu_ps', 'inreg'] : ['', ''];
  return `define ${convention} ${type} @f(${type} ${passing} %a, ${type} ${passing} %b) {\n${body}\nret ${type} %r\n}`;
}

/** Runs `body` on every pair of `values`. Scalar code gets a group for each pair, and vector code a lane. */
function expectResults(
  unit: string,
  type: string,
  body: string,
  values: bigint[],
  expected: (a: bigint, b: bigint) => bigint,
) {
  const pairs = values.flatMap((a) => values.map((b) => [a, b]));
  const ir = `
    define amdgpu_kernel void @k(ptr addrspace(4) %in, ptr addrspace(1) %out) {
      %i = call i32 @llvm.amdgcn.${unit === 'scalar' ? 'workgroup' : 'workitem'}.id.x()
      %first = getelementptr [2 x i64], ptr addrspace(4) %in, i32 %i, i32 0
      %second = getelementptr [2 x i64], ptr addrspace(4) %in, i32 %i, i32 1
      %a = load ${type}, ptr addrspace(4) %first, align 8
      %b = load ${type}, ptr addrspace(4) %second, align 8
      ${body}
      %slot = getelementptr i64, ptr addrspace(1) %out, i32 %i
      store ${type} %r, ptr addrspace(1) %slot, align 8
      ret void
    }`;
  const buffer = new BigUint64Array(pairs.length);
  const [groups, groupSize] = unit === 'scalar' ? [[pairs.length], [1]] : [[1], [pairs.length]];
  const args = [{ buffer: BigInt64Array.from(pairs.flat()) }, { buffer }];
  loadCodeObject(pipelineFor('amdgcn-amd-amdhsa').emitObject(parseIR(ir))).run({
    kernel: 'k',
    groups,
    groupSize,
    args,
  });
  expect([...buffer]).toEqual(pairs.map(([a, b]) => BigInt.asUintN(Number(type.slice(1)), expected(a, b))));
}

describe.each(['vector', 'scalar'])('on the %s unit', (unit) => {
  describe.each([
    ['sadd', 1n],
    ['ssub', -1n],
  ])('%s.sat of 24 bits', (name, sign) => {
    const body = `%r = call i24 @llvm.${name}.sat.i24(i24 %a, i24 %b)`;
    const [least, most] = [-(2n ** 23n), 2n ** 23n - 1n];

    test('saturates', () => {
      const values = [least, least + 1n, -(2n ** 22n), -77777n, -1n, 0n, 1n, 123456n, 2n ** 22n, most - 1n, most];
      const clamp = (sum: bigint) => (sum < least ? least : sum > most ? most : sum);
      expectResults(unit, 'i24', body, values, (a, b) => clamp(a + sign * b));
    });

    test('extends the two sources and their sum, and no constant', () => {
      const lines = listing(define(unit, 'i24', body));
      const extended = lines.flatMap((line) => /_bfe_i32 \w+, (\w+)/.exec(line)?.[1] ?? []);
      expect(extended.map((source) => source[0])).toEqual(Array(3).fill(unit[0]));
      expect(lines.filter((line) => /_mov|_sext/.test(line))).toEqual([]);
    });

    describeWith(['llc-22'], 'against llc', () => {
      test('is no longer', () => {
        const input = define(unit, 'i24', body);
        const theirs = mustRun(['llc-22', '-global-isel', '-mtriple=amdgcn-amd-amdpal', '-mcpu=fiji'], { input });
        expect(listing(input).length).toBeLessThanOrEqual(instructionsOf(theirs).length);
      });
    });
  });

  const WIDE = [
    0n,
    1n,
    -1n,
    7n,
    2n ** 31n,
    -(2n ** 31n),
    2n ** 32n - 1n,
    -(2n ** 63n),
    0x123456789abcdef1n,
    -0x7654321fedcba987n,
  ];

  test('a division of 64 bits whose sources are small takes one word', () => {
    const body = '%x = ashr i64 %a, 33\n%high = ashr i64 %b, 32\n%y = or i64 %high, 1\n%r = sdiv i64 %x, %y';
    expect(listing(define(unit, 'i64', body)).length).toBeLessThan(45);
    expectResults(unit, 'i64', body, WIDE, (a, b) => (a >> 33n) / ((b >> 32n) | 1n));
  });

  test('the least word divided by -1 does not overflow in 64 bits', () => {
    const body = '%x = ashr i64 %a, 32\n%high = ashr i64 %b, 32\n%y = or i64 %high, 1\n%r = sdiv i64 %x, %y';
    expectResults(unit, 'i64', body, WIDE, (a, b) => (a >> 32n) / ((b >> 32n) | 1n));
  });

  test('carries stay where the hardware leaves them', () => {
    const body = `
      %x = zext i64 %a to i96
      %y = sext i64 %b to i96
      %sum = add i96 %x, %y
      %high = lshr i96 %sum, 32
      %r = trunc i96 %high to i64`;
    expect(listing(define(unit, 'i64', body)).join()).not.toMatch(/cselect|cndmask/);
    expectResults(unit, 'i64', body, WIDE, (a, b) => (BigInt.asUintN(64, a) + b) >> 32n);
  });

  test('a product of 64 bits needs one high half', () => {
    const body = '%r = mul i64 %a, %b';
    expect(listing(define(unit, 'i64', body)).length).toBeLessThan(10);
    expectResults(unit, 'i64', body, WIDE, (a, b) => a * b);
  });

  test.each([
    ['pow.f32', 'float %y'],
    ['powi.f32.i32', 'i32 %b'],
  ])('llvm.%s takes a negative base', (name, exponent) => {
    const body = `
      %x = sitofp i32 %a to float
      %y = sitofp i32 %b to float
      %raised = call float @llvm.${name}(float %x, ${exponent})
      %whole = call float @llvm.rint.f32(float %raised)
      %r = fptosi float %whole to i32`;
    const values = [-4n, -3n, -1n, 1n, 3n, 4n];
    expectResults(unit, 'i32', body, values, (a, b) => BigInt(Math.round(Number(a) ** Number(b))));
  });

  test.each([12, 16])('an index beyond %i lanes leaves other registers alone', (lanes) => {
    const type = `<${lanes} x i32>`;
    const body = `
      %index = call i32 @llvm.amdgcn.readfirstlane(i32 %b)
      %first.lane = insertelement ${type} zeroinitializer, i32 %a, i32 %index
      %changed = freeze ${type} %first.lane
      %other = sub i32 1, %index
      %lane = extractelement ${type} %changed, i32 %other
      %is.inside = icmp ult i32 %index, 2
      %r = select i1 %is.inside, i32 %lane, i32 %a`;
    expectResults(unit, 'i32', body, [17n, 18n, 19n, 20n, 1000n, -1n], (a) => a);
  });

  test('a uniform index chooses among lanes of 64 bits', () => {
    const body = `
      %low = trunc i64 %b to i32
      %index = call i32 @llvm.amdgcn.readfirstlane(i32 %low)
      %changed = insertelement <8 x i64> <${[...Array(8).keys()].map((i) => `i64 ${-i}`).join()}>, i64 %a, i32 %index
      %other = mul i32 %index, %index
      %r = extractelement <8 x i64> %changed, i32 %other`;
    for (const index of [1n, 2n]) expectResults(unit, 'i64', body, [index], (a) => (index === 1n ? a : -4n));
  });

  test('halves have a median', () => {
    const body = `
      %x = sitofp i32 %a to half
      %y = sitofp i32 %b to half
      %middle = call half @llvm.amdgcn.fmed3.f16(half %x, half %y, half 3.0)
      %r = fptosi half %middle to i32`;
    expectResults(unit, 'i32', body, [-9n, 0n, 3n, 8n, 70n], (a, b) => [a, b, 3n].sort((p, q) => Number(p - q))[1]);
  });

  test('so does llvm.pow with an exponent that is the bits of an integer constant', () => {
    const body = `
      %x = sitofp i32 %a to float
      %bits = add i32 1077936127, 1
      %three = bitcast i32 %bits to float
      %raised = call float @llvm.pow.f32(float %x, float %three)
      %whole = call float @llvm.rint.f32(float %raised)
      %r = fptosi float %whole to i32`;
    expectResults(unit, 'i32', body, [-4n, -1n, 3n], (a) => a ** 3n);
  });

  test.each([0, 1, 3, 6, -1])('a base of either sign is raised to the power %i', (power) => {
    const body = `
      %x = sitofp i32 %a to float
      %raised = call float @llvm.powi.f32.i32(float %x, i32 ${power})
      %r = bitcast float %raised to i32`;
    const bitsOf = (value: number) => BigInt(new Uint32Array(Float32Array.of(value).buffer)[0]);
    expectResults(unit, 'i32', body, [-7n, -2n, 0n, 1n, 5n], (a) => bitsOf(Number(a) ** power));
  });
});
