import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { describe, expect, test } from 'vitest';
import { Simulator, smallProcessor } from './small-processor.js';

const { asIntN, asUintN } = BigInt;
const OPERATIONS = {
  'add T %x, %y': (x, y) => x + y,
  'sub T %x, %y': (x, y) => x - y,
  'mul T %x, %y': (x, y) => x * y,
  'udiv T %x, %y': (x, y) => x / y,
  'srem T %x, %y': (x, y, n) => asIntN(n, x) % asIntN(n, y),
  'shl T %x, %amount': (x, y) => x << (y & 7n),
  'ashr T %x, %amount': (x, y, n) => asIntN(n, x) >> (y & 7n),
  'call T @llvm.smin.T(T %x, T %y)': (x, y, n) => (asIntN(n, x) < asIntN(n, y) ? x : y),
  'call T @llvm.ctlz.T(T %x, i1 false)': (x, _, n) => BigInt(n - x.toString(2).length),
};
const SAMPLES = [0xf3a1_59c7_08e4_d29bn, 0x0123_4567_89ab_cd05n, 3n];

const view = new DataView(new ArrayBuffer(4));
const floatOf = (bits) => (view.setUint32(0, Number(asUintN(32, bits))), view.getFloat32(0));
const bitsOf = (float) => (view.setFloat32(0, float), BigInt(view.getUint32(0)));
const field = (args, from, bits) => asUintN(bits, args >> BigInt(from));
/** What lies above a result must not matter. */
const int = (value) => asUintN(16, BigInt(value)) | 0x5a5a_0000n;
const LIBRARY = {
  ...Object.fromEntries(
    Object.entries({ hi: 16, si: 32, di: 64 }).flatMap(([mode, n]) => [
      [`__udiv${mode}3`, (args) => field(args, 0, n) / field(args, n, n)],
      [`__mod${mode}3`, (args) => asIntN(n, args) % asIntN(n, field(args, n, n))],
    ]),
  ),
  __floatsisf: (args) => bitsOf(Number(asIntN(32, args))),
  __fixsfsi: (args) => BigInt(Math.trunc(floatOf(args))),
  __ltsf2: (args) => int(Math.sign(floatOf(args) - floatOf(args >> 32n))),
  ldexpf: (args) => bitsOf(floatOf(args) * 2 ** Number(asIntN(16, args >> 32n))),
  memset(args, memory) {
    const [to, byte, size] = [0, 16, 32].map((from) => Number(field(args, from, 16)));
    new Uint8Array(memory.buffer).fill(byte, to, to + size);
    return args;
  },
  memcpy(args, memory) {
    const [to, from, size] = [0, 16, 32].map((at) => Number(field(args, at, 16)));
    new Uint8Array(memory.buffer).copyWithin(to, from, from + size);
    return args;
  },
};

const PROGRAMS = `
define i16 @sum(ptr %p, i16 %n) {
entry:
  %end = getelementptr i8, ptr %p, i16 %n
  call void @llvm.memset.p0.i16(ptr %p, i8 -3, i16 %n, i1 false)
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  %total = phi i16 [ 0, %entry ], [ %more, %loop ]
  %byte = load i8, ptr %at
  %wide = sext i8 %byte to i16
  %more = sub i16 %total, %wide
  %next = getelementptr i8, ptr %at, i32 1
  %again = icmp ult ptr %next, %end
  br i1 %again, label %loop, label %exit
exit:
  ret i16 %more
}
define i16 @later(ptr %p, ptr %q) {
  %slots = alloca [2 x ptr]
  %second = getelementptr ptr, ptr %slots, i16 1
  %before = icmp ult ptr %p, %q
  %chosen = select i1 %before, ptr %q, ptr %p
  store volatile ptr %chosen, ptr %second
  %again = load volatile ptr, ptr %second
  %number = ptrtoint ptr %again to i16
  %flag = zext i1 %before to i16
  %result = add i16 %number, %flag
  ret i16 %result
}
define i16 @choose(i16 %n) {
  switch i16 %n, label %other [ i16 300, label %a  i16 301, label %b  i16 302, label %c  i16 303, label %d  i16 304, label %a ]
a: ret i16 1000
b: ret i16 2000
c: ret i16 3000
d: ret i16 4000
other: ret i16 5
}
define i32 @unnamed(ptr byval([5 x i16]) %object, ...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %a = va_arg ptr %list, i16
  %b = va_arg ptr %list, i32
  %last = getelementptr i16, ptr %object, i16 4
  %c = load i16, ptr %last
  %sum = add i16 %a, %c
  %wide = zext i16 %sum to i32
  %result = add i32 %wide, %b
  ret i32 %result
}
define i32 @passes(i16 %n) {
  %object = alloca i16, i16 %n
  %last = getelementptr i16, ptr %object, i16 4
  store i16 20, ptr %last
  %result = call i32 (ptr, ...) @unnamed(ptr byval([5 x i16]) %object, i16 300, i32 70000)
  ret i32 %result
}
define i16 @floats(i16 %n) {
  %x = sitofp i16 %n to float
  %y = call float @llvm.ldexp.f32.i32(float %x, i32 -2)
  %less = fcmp olt float %y, %x
  %z = select i1 %less, float %y, float %x
  %result = fptosi float %z to i16
  ret i16 %result
}
define i16 @realigned(i16 %a, i16 %b, i16 %c, i16 %d) {
  %slot = alloca ptr addrspace(1), align 8
  store volatile ptr addrspace(1) @last, ptr %slot
  %callee = load volatile ptr addrspace(1), ptr %slot
  %result = call addrspace(1) i16 %callee(i16 %d, i16 %c, i16 %b, i16 %a)
  ret i16 %result
}
define i16 @last(i16 %a, i16 %b, i16 %c, i16 %d) addrspace(1) {
  ret i16 %d
}
define i16 @far(i16 %n) {
  %wide = zext i16 %n to i512
  %up = shl i512 %wide, 264
  %down = lshr i512 %up, 255
  %result = trunc i512 %down to i16
  ret i16 %result
}`;

describe.each([
  [16, 0],
  [16, 2],
  [8, 0],
  [8, 2],
] as const)('a processor of %i bits at -O%i', (bits, optLevel) => {
  const pipeline = createPipeline({ target: smallProcessor(bits), optLevel, verify: true });
  const load = (text) => new Simulator(pipeline.emitAssembly(parseIR(text)), bits, LIBRARY);

  test.each([8, 16, 24, 64])('computes in %i bits', (n) => {
    const functions = Object.keys(OPERATIONS).map(
      (operation, i) => `define T @f${i}(ptr %p, ptr %q) {
        %x = load T, ptr %p
        %y = load T, ptr %q
        %amount = and T %y, 7
        %result = ${operation}
        ret T %result
      }`,
    );
    const simulator = load(functions.join('\n').replaceAll('T', `i${n}`));
    SAMPLES.forEach((sample, i) => simulator.memory.setBigUint64(8 * i, sample, true));
    Object.entries(OPERATIONS).forEach(([operation, meaning], i) => {
      for (const [j, x] of SAMPLES.entries())
        for (const [k, y] of SAMPLES.entries()) {
          const wanted = meaning(asUintN(n, x), asUintN(n, y), n);
          expect(asUintN(n, simulator.call(`f${i}`, 8 * j, 8 * k)), operation).toBe(asUintN(n, wanted));
        }
    });
  });

  test('runs programs with pointers, calls and floats', () => {
    const simulator = load(PROGRAMS);
    const run = (name, size, ...args) => Number(asIntN(size, simulator.call(name, ...args)));
    expect(run('sum', 16, 0x1f0, 300)).toBe(900);
    expect([run('later', 16, 0x1ff, 0x200), run('later', 16, 0x2ff, 0x200)]).toEqual([0x201, 0x2ff]);
    expect([300, 303, 305, 44].map((n) => run('choose', 16, n))).toEqual([1000, 4000, 5, 5]);
    expect(run('passes', 32, 200)).toBe(70320);
    expect([run('floats', 16, 1000), run('floats', 16, -1000)]).toEqual([250, -1000]);
    expect(run('realigned', 16, 1, 2, 3, 4)).toBe(1);
    expect(run('far', 16, 3)).toBe(1536);
  });
});

test.each([8, 16] as const)('%i bits: a far frame is built while arguments fill every scratch register', (bits) => {
  const pipeline = createPipeline({ target: smallProcessor(bits, {}, 64), optLevel: 0, verify: true });
  const program = parseIR(`define i64 @f(i32 %a, i32 %b) {
    %x = zext i32 %a to i64
    %y = zext i32 %b to i64
    %far = alloca [100 x i16]
    store volatile i64 %x, ptr %far
    %r = shl i64 %x, %y
    ret i64 %r
  }`);
  expect(new Simulator(pipeline.emitAssembly(program), bits, LIBRARY).call('f', 5, 1, 40, 0)).toBe(0x10005n << 40n);
});
