// bfloat's conversions and arithmetic, against exact rational arithmetic.
import { expect, test } from 'vitest';
import { LINUX_TOOLS, objectFor } from './support/linux-targets.js';
import { Toolchain } from './support/programs.js';
import { chooser, times } from './support/signatures.js';
import { describeWith } from './support/tools.js';

const COUNT = Number(process.env.COUNT ?? 400);
const { below, pick } = chooser(Number(process.env.SEED ?? 1));

/** Finite numbers are multiples of 2 ** -SCALE. */
const SCALE = 1100n;
const ONE = 1n << SCALE;
const abs = (n: bigint) => (n < 0n ? -n : n);
const lengthOf = (n: bigint) => BigInt(abs(n).toString(2).length);

function valueOf(bits: bigint, exponentBits = 8n, fractionBits = 7n) {
  const field = BigInt.asUintN(Number(exponentBits), bits >> fractionBits);
  const significand = BigInt.asUintN(Number(fractionBits), bits) | (field > 0n ? 1n << fractionBits : 0n);
  const magnitude = significand << (SCALE + (field || 1n) - (1n << (exponentBits - 1n)) + 1n - fractionBits);
  return bits >> (exponentBits + fractionBits) ? -magnitude : magnitude;
}

function rounded(value: bigint) {
  const least = SCALE - 133n;
  const shift = lengthOf(value) - 8n > least ? lengthOf(value) - 8n : least;
  const steps = (abs(value) + (1n << (shift - 1n)) - 1n + ((abs(value) >> shift) & 1n)) >> shift;
  const bits = ((shift - least) << 7n) + steps;
  return (bits < 0x7f80n ? bits : 0x7f80n) | (value < 0n ? 0x8000n : 0n);
}

const random = (limit: number) => BigInt(below(limit));
/** A number of so many bits that is at, or next to, a tie between its leading `kept` bits and their successor. */
const nearTie = (bits: bigint, kept: bigint) =>
  ((2n * random(2 ** Number(kept)) + 1n) << (bits - kept - 1n)) + pick([-1n, 0n, 1n, random(50)]);
const signed = (bits: bigint, magnitude: bigint) => (random(2) << (bits - 1n)) | magnitude;

const bfloat = () => signed(16n, (pick([0n, 254n, random(255), 124n + random(8), 127n]) << 7n) | (1n + random(127)));
const float = () => signed(32n, (pick([0n, 254n, random(255)]) << 23n) | nearTie(23n, 7n));
const double = () => signed(64n, ((885n + random(270)) << 52n) | nearTie(52n, 7n));
const integer = (bits: bigint) => () =>
  BigInt.asUintN(Number(bits), pick([1n, -1n]) * nearTie(10n + random(Number(bits) - 9), 8n));

const arithmetic = (name: string, exact: (x: bigint, y: bigint) => bigint) =>
  [`${name} bfloat %0, %1`, [bfloat, bfloat], (x, y) => rounded(exact(valueOf(x), valueOf(y)))] as const;
const fromInteger = (name: string, bits: number) =>
  [
    `${name} i${bits} %0 to bfloat`,
    [integer(BigInt(bits))],
    (n) => rounded((name === 'sitofp' ? BigInt.asIntN(bits, n) : n) * ONE),
  ] as const;

/** The instruction, what makes its operands, and its result. */
const CASES: (readonly [string, readonly (() => bigint)[], (...operands: bigint[]) => bigint])[] = [
  ['fptrunc float %0 to bfloat', [float], (x) => rounded(valueOf(x, 8n, 23n))],
  ['fptrunc float %0 to bfloat', [() => 0x7f800001n + random(0xffff)], () => 0x7fc0n],
  ['fptrunc double %0 to bfloat', [double], (x) => rounded(valueOf(x, 11n, 52n))],
  ['fpext bfloat %0 to double\n%r = fptrunc double %w to bfloat', [bfloat], (x) => x],
  ...[32, 64].flatMap((bits) => [fromInteger('sitofp', bits), fromInteger('uitofp', bits)]),
  arithmetic('fadd', (x, y) => x + y),
  arithmetic('fmul', (x, y) => (x * y) / ONE),
  arithmetic('fdiv', (x, y) => (x * ONE) / y),
  [
    'call bfloat @llvm.fma.bf16(bfloat %0, bfloat %1, bfloat %2)',
    [bfloat, () => pick([0x3fc0n, bfloat()]), bfloat],
    (x, y, z) => rounded((valueOf(x) * valueOf(y)) / ONE + valueOf(z)),
  ],
  [
    'call bfloat @llvm.maxnum.bf16(bfloat %0, bfloat %1)',
    [bfloat, bfloat],
    (x, y) => (valueOf(x) > valueOf(y) ? x : y),
  ],
  ['fneg bfloat %0', [() => 0x7f81n + random(127)], (x) => x ^ 0x8000n],
  [
    'fcmp olt bfloat %0, %1\n%r = uitofp i1 %w to bfloat',
    [bfloat, bfloat],
    (x, y) => (valueOf(x) < valueOf(y) ? 0x3f80n : 0n),
  ],
  [
    'insertelement <2 x bfloat> <bfloat 0.0, bfloat 1.0>, bfloat %0, i32 0\n%v = fadd <2 x bfloat> %w, %w\n%r = call bfloat @llvm.vector.reduce.fadd.v2bf16(bfloat 0.5, <2 x bfloat> %v)',
    [() => 0x3800n + random(0x1000)],
    (x) => rounded(valueOf(rounded(ONE / 2n + 2n * valueOf(x))) + 2n * ONE),
  ],
];

const OPERANDS = CASES.map(([, makers]) => times(COUNT, () => makers.map((make) => make())));

function functionFor([text, makers]: (typeof CASES)[number], n: number) {
  const loads = makers.map((_, i) => {
    const type = /(\w+) %0/.exec(text)![1];
    return `%p${i} = getelementptr [${makers.length} x i64], ptr @in${n}, i32 %i, i32 ${i}\n%a${i} = load ${type}, ptr %p${i}`;
  });
  const values = OPERANDS[n].flat().map((value) => `i64 ${BigInt.asIntN(64, value)}`);
  return `@in${n} = constant [${values.length} x i64] [${values.join()}]
    define void @f${n}(i32 %i) {
      ${loads.join('\n')}
      ${text.includes('%r') ? '%w' : '%r'} = ${text.replace(/%(\d)/g, '%a$1')}
      %bits = bitcast bfloat %r to i16
      %word = zext i16 %bits to i32
      call i32 (ptr, ...) @printf(ptr @format, i32 %word)
      ret void
    }`;
}

const PROGRAM = `@format = constant [4 x i8] c"%x \\00"
  declare i32 @printf(ptr, ...)
  declare bfloat @llvm.fma.bf16(bfloat, bfloat, bfloat)
  declare bfloat @llvm.maxnum.bf16(bfloat, bfloat)
  declare bfloat @llvm.vector.reduce.fadd.v2bf16(bfloat, <2 x bfloat>)
  ${CASES.map(functionFor).join('\n')}
  define i32 @main() {
    br label %loop
  loop:
    %i = phi i32 [0, %0], [%next, %loop]
    ${CASES.map((_, n) => `call void @f${n}(i32 %i)`).join('\n')}
    %next = add i32 %i, 1
    %more = icmp ult i32 %next, ${COUNT}
    br i1 %more, label %loop, label %end
  end:
    ret i32 0
  }`;

describeWith(LINUX_TOOLS, 'bfloat', () => {
  const tools = new Toolchain();

  test.each([
    ['x86_64', 0],
    ['x86_64', 2],
    ['aarch64', 2],
    ['mipsel', 2],
    ['riscv64', 0],
  ] as const)('%s rounds once, at -O%i', (arch, optLevel) => {
    const printed = tools.execute({ arch }, tools.save(objectFor(arch, PROGRAM, { optLevel }))).split(' ');
    const wrong = CASES.flatMap(([text, , result], n) =>
      OPERANDS[n]
        .map((operands, i) => ({
          text,
          operands,
          expected: result(...operands).toString(16),
          got: printed[i * CASES.length + n],
        }))
        .filter(({ expected, got }) => expected !== got)
        .slice(0, 2),
    );
    expect(wrong).toEqual([]);
  });
});
