// Small kernels whose results are known, run on the simulator.
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { parseMIR, printMIR } from '@gisel/mir-io';
import { loadCodeObject } from '@gisel/sim-amdgpu';
import { amdgpu } from '@gisel/target-amdgpu';
import { describe, expect, test } from 'vitest';

/** `%u` is 0 in all lanes, and `%v` is 0 in each, though the compiler cannot tell. */
const kernel = (body, attributes = '') => `
  define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %u) ${attributes} {
    %id = call i32 @llvm.amdgcn.workitem.id.x()
    %v = mul i32 %id, %u
    ${body}
    ret void
  }`;

const put = (type, value, word) =>
  `%at${word} = getelementptr i32, ptr addrspace(1) %out, i32 ${word}\n store ${type} ${value}, ptr addrspace(1) %at${word}, align 4\n`;

function runObject(object, words) {
  const buffer = new Uint32Array(words);
  loadCodeObject(object).run({ groups: [1], groupSize: [4], args: [{ buffer }, { value: Uint32Array.of(0) }] });
  return [...buffer];
}

const bitsOf = (value) => new Uint32Array(Float32Array.of(value).buffer)[0];

const list = (name, entries) =>
  `@llvm.global_${name} = appending global [${entries.length} x { i32, ptr, ptr }] [${entries.map(
    ([priority, digit]) => `{ i32, ptr, ptr } { i32 ${priority}, ptr @append${digit}, ptr null }`,
  )}]`;

/** Each constructor appends a digit, by way of local memory. */
const CONSTRUCTORS = `
  @digits = addrspace(1) global i32 0
  @slot = internal addrspace(3) global i32 poison
  ${[1, 2, 3]
    .map(
      (digit) => `define internal void @append${digit}() {
        %old = load i32, ptr addrspace(1) @digits
        store volatile i32 %old, ptr addrspace(3) @slot
        %kept = load volatile i32, ptr addrspace(3) @slot
        %shifted = shl i32 %kept, 4
        %new = or i32 %shifted, ${digit}
        store i32 %new, ptr addrspace(1) @digits
        ret void
      }`,
    )
    .join('\n')}
  ${list('ctors', [
    [65535, 3],
    [101, 1],
    [2000, 2],
  ])}
  ${list('dtors', [[65535, 1]])}
  ${kernel(`%r = load i32, ptr addrspace(1) @digits\n${put('i32', '%r', 0)}`)}`;

describe.each([
  { cpu: 'gfx803', optLevel: 0, matchLLVM: true },
  { cpu: 'gfx900', optLevel: 2 },
  { cpu: 'gfx1100', optLevel: 2 },
])('on $cpu at -O$optLevel', (options) => {
  const pipeline = createPipeline({ target: amdgpu, verify: true, ...options });
  const gives = (ir, expected) =>
    expect(runObject(pipeline.emitObject(parseIR(ir)), expected.length)).toEqual(expected);

  test('constructors run first, by priority', () => gives(CONSTRUCTORS, [0x123]));

  test('constructors run after a stop', () => {
    const mir = printMIR(pipeline.runPasses(parseIR(CONSTRUCTORS), { stopAfter: 'regbankselect' }));
    expect(runObject(pipeline.emitObject(parseMIR(mir, pipeline), { startAfter: 'regbankselect' }), 1)).toEqual([
      0x123,
    ]);
  });

  test('null pointers in initial values', () => {
    const table = `@nulls = addrspace(1) global { ptr addrspace(3), ptr addrspace(5), ptr } {
      ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3)),
      ptr addrspace(5) addrspacecast (ptr null to ptr addrspace(5)),
      ptr addrspacecast (ptr addrspace(3) inttoptr (i32 -1 to ptr addrspace(3)) to ptr) }`;
    const body = `%r = load <4 x i32>, ptr addrspace(1) @nulls, align 8\n${put('<4 x i32>', '%r', 0)}`;
    gives(table + kernel(body), [0xffffffff, 0xffffffff, 0, 0]);
  });

  test.each(['%u', '%v'])('bit fields whose start and width are %s plus a constant', (zero) => {
    const value = 0xf1e2d3c4b5a69788n;
    const cases = [32, 64].flatMap((bits) =>
      ['ubfe', 'sbfe'].flatMap((name) =>
        [
          [4, 0],
          [4, bits],
          [bits + 4, bits + 7],
          [bits - 4, 9],
          [0, bits - 1],
        ].map((field) => [bits, name, ...field]),
      ),
    );
    const body = cases.map(
      ([bits, name, start, width], i) => `
        %s${i} = add i32 ${zero}, ${start}
        %w${i} = add i32 ${zero}, ${width}
        %r${i} = call i${bits} @llvm.amdgcn.${name}.i${bits}(i${bits} ${BigInt.asIntN(bits, value)}, i32 %s${i}, i32 %w${i})
        ${put(`i${bits}`, `%r${i}`, 2 * i)}`,
    );
    const expected = cases.flatMap(([bits, name, start, width]) => {
      const extend = name === 'sbfe' ? BigInt.asIntN : BigInt.asUintN;
      const field = BigInt.asUintN(bits, extend(width % bits, extend(bits, value) >> BigInt(start % bits)));
      return [Number(field & 0xffffffffn), Number(field >> 32n)];
    });
    gives(kernel(body.join('')), expected);
  });

  test.each([
    ['i8', 'i8', 8],
    ['half', 'f16', 16],
    ['<3 x i16>', 'v3i16', 48],
    ['double', 'f64', 64],
    ['ptr addrspace(1)', 'p1', 64],
    ['<3 x float>', 'v3f32', 96],
    ['<2 x ptr>', 'v2p0', 128],
  ])('lane moves of %s', (type, name, bits) => {
    const move = (operation, args, word) =>
      `%r${word} = call ${type} @llvm.amdgcn.${operation}.${name}(${args})\n${put(type, `%r${word}`, word)}`;
    // Every byte of lane N's value is N + 1, and all lanes store the same.
    const body = `
      %slot = alloca [4 x i32], align 16, addrspace(5)
      %next = add i32 %id, 1
      %byte = trunc i32 %next to i8
      call void @llvm.memset.p5.i32(ptr addrspace(5) %slot, i8 %byte, i32 16, i1 true)
      %x = load volatile ${type}, ptr addrspace(5) %slot
      ${move('readfirstlane', `${type} %x`, 0)}
      ${move('readlane', `${type} %x, i32 2`, 4)}
      %written = call ${type} @llvm.amdgcn.writelane.${name}(${type} %r4, i32 1, ${type} %x)
      ${move('readlane', `${type} %written, i32 1`, 8)}
      ${move('update.dpp', `${type} %r0, ${type} %x, i32 255, i32 15, i32 15, i1 false`, 12)}`;
    const filled = (byte) => [...new Uint32Array(new Uint8Array(16).fill(byte, 0, bits / 8).buffer)];
    gives(kernel(body), [1, 3, 3, 4].flatMap(filled));
  });

  test('comparisons across lanes', () => {
    const body = `
      %f = uitofp i32 %id to float
      %a = call i64 @llvm.amdgcn.icmp.i64.i32(i32 %id, i32 1, i32 34)
      %b = call i32 @llvm.amdgcn.fcmp.i32.f32(float %f, float 2.0, i32 5)
      %c = call i32 @llvm.amdgcn.ballot.i32(i1 true)
      ${put('i64', '%a', 0)} ${put('i32', '%b', 2)} ${put('i32', '%c', 3)}`;
    gives(kernel(body), [0b1100, 0, 0b0111, 0b1111]);
  });

  test('exec is read where the program reads it', () => {
    const body = `
      %all = call i64 @llvm.read_register.i64(metadata !0)
      ${put('i64', '%all', 0)}
      %isLow = icmp ult i32 %id, 2
      br i1 %isLow, label %low, label %end
    low:
      %some = call i32 @llvm.read_register.i32(metadata !1)
      ${put('i32', '%some', 2)}
      br label %end
    end:`;
    gives(`${kernel(body)}\n!0 = !{!"exec"}\n!1 = !{!"exec_lo"}`, [0b1111, 0, 0b11]);
  });

  test('buffer accesses of sizes that no instruction has', () => {
    const body = `
      %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %out, i16 0, i64 16, i32 822243328)
      call void @llvm.amdgcn.raw.ptr.buffer.store.v3i16(<3 x i16> <i16 1, i16 2, i16 3>, ptr addrspace(8) %buffer, i32 %v, i32 0, i32 0)
      %r = call <3 x i8> @llvm.amdgcn.raw.ptr.buffer.load.v3i8(ptr addrspace(8) %buffer, i32 2, i32 0, i32 0)
      ${put('<3 x i8>', '%r', 2)}`;
    gives(kernel(body), [0x20001, 3, 0x30002]);
  });

  test.each(['preserve-sign', 'ieee'])('a function with dynamic denormals divides, and leaves the mode %s', (mode) => {
    const [a, b] = [2.1008724209506225e-31, 2.2127177715301514];
    const quotient = `define internal float @quotient(float %a, float %b) "denormal-fp-math"="dynamic" {
      %q = fdiv float %a, %b
      ret float %q
    }`;
    const body = `
      %q = call float @quotient(float ${a}, float ${b})
      %bits = or i32 %v, 1
      %tiny = bitcast i32 %bits to float
      %twice = fadd float %tiny, %tiny
      ${put('float', '%q', 0)} ${put('float', '%twice', 1)}`;
    gives(quotient + kernel(body, `"denormal-fp-math"="${mode}"`), [bitsOf(a / b), mode === 'ieee' ? 2 : 0]);
  });

  test('powers of negative bases', () => {
    const body = `
      %n = add i32 %v, 3
      %y = sitofp i32 %n to float
      %a = call float @llvm.pow.f32(float -2.0, float %y)
      %b = call afn float @llvm.powi.f32.i32(float -2.0, i32 %n)
      ${put('float', '%a', 0)} ${put('float', '%b', 1)}`;
    gives(kernel(body), [bitsOf(-8), bitsOf(-8)]);
  });

  test('indexed moves count in words, and stay within their vector', () => {
    const lanes = Array.from({ length: 16 }, (_, i) => `i64 ${i + 1}`);
    const body = `
      %i = add i32 %u, 5
      %with = insertelement <16 x i64> <${lanes}>, i64 77, i32 %i
      %j = add i32 %u, 6
      %a = extractelement <16 x i64> %with, i32 %i
      %b = extractelement <16 x i64> %with, i32 %j
      %far = add i32 %u, 300
      %spoilt = insertelement <16 x i64> %with, i64 0, i32 %far
      %c = extractelement <16 x i64> %spoilt, i32 %far
      ${put('i64', '%c', 0)}
      store volatile i64 %a, ptr addrspace(1) %out
      ${put('i64', '%b', 2)}`;
    gives(kernel(body), [77, 0, 7, 0]);
  });
});
