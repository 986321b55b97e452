// Operations in LLVM IR on %a, %b and %c, with inputs for them. Each is defined for all its inputs.
import { seeded } from './support.js';

export type Case = { name: string; type: string; result: string; body: string; attributes: string };

const cases: Case[] = [];

/** `T` stands for the type. Steps are split by `;`, and are named %v0, %v1, ...; the last is the result. */
function add(types: string[], name: string, steps: string, result = 'T', attributes = '') {
  for (const type of types) {
    const lines = steps.split('; ').map((step, i) => `%v${i} = ${step}`);
    const spell = (text: string) =>
      text
        .replace(/#(-?\d+)/g, type.startsWith('<') ? 'splat (E $1)' : '$1')
        .replace(/\bE\b/g, 'i16')
        .replace(/\bT\b/g, type);
    const body = spell(`${lines.join('\n')}\nret ${result} %v${lines.length - 1}`);
    cases.push({ name: `${name} ${type}`, type, result: spell(result), body, attributes });
  }
}

const call = (name: string, operands: string) => `call T @llvm.${name}(${operands.replace(/%/g, 'T %')})`;

const SCALARS = ['i16', 'i32', 'i64'];
const INTEGERS = [...SCALARS, '<2 x i16>'];
const FLOATS = ['half', 'float', 'double'];

add([...INTEGERS, '<4 x i8>'], 'arithmetic', 'mul T %a, %b; add T %v0, %c; sub T %v1, %a');
add(SCALARS, 'logic', 'xor T %b, -1; and T %a, %v0; and T %b, %c; or T %v1, %v2; xor T %v3, %a; xor T %v4, -1');
for (const op of ['shl', 'lshr', 'ashr']) {
  add(['i16', '<2 x i16>'], op, `and T %b, #15; ${op} T %a, %v0`);
  add(['i32'], op, `and T %b, 31; ${op} T %a, %v0`);
  add(['i64'], op, `and T %b, 63; ${op} T %a, %v0`);
}
for (const op of ['udiv', 'srem']) add(SCALARS, op, `and T %b, -4; or T %v0, 2; ${op} T %a, %v1`);
for (const op of ['smin', 'umax', 'uadd.sat', 'ssub.sat']) add(INTEGERS, op, call(op, '%a, %b'));
for (const op of ['ctpop', 'bitreverse']) add(['i32', 'i64'], op, call(op, '%a'));
// Not i64: for gfx1100 at -O0, llc 22 copies only 16 bits of each word.
add(['i32'], 'bswap', call('bswap', '%a'));
for (const op of ['ctlz', 'cttz', 'abs']) add(['i32', 'i64'], op, call(op, '%a, i1 false'));
add(['i32'], 'fshr', call('fshr', '%a, %b, %c'));
add(['i16', 'i32'], 'min of three', `${call('smin', '%a, %b')}; ${call('smin', '%v0, %c')}`);
add(['i32'], 'max then min', `${call('umax', '%a, %b')}; ${call('umin', '%v0, %c')}`);
add(['i16', 'i32'], 'clamp', `${call('smax', '%a, T -5')}; ${call('smin', '%v0, T 60')}`);
add(['i32', 'i64'], 'field', 'shl T %a, 7; ashr T %v0, 19; lshr T %b, 5; and T %v2, 1023; add T %v1, %v3');
add(['i32'], '24-bit product', 'ashr T %a, 8; ashr T %b, 8; mul T %v0, %v1; add T %v2, %c');
add(['i64'], '24-bit product', 'lshr T %a, 40; lshr T %b, 40; mul T %v0, %v1');
add(['i32'], 'wide product', 'sext T %a to i64; sext T %b to i64; mul i64 %v0, %v1', 'i64');
add(['<4 x i8>'], 'shuffle', 'shufflevector T %a, T %b, <4 x i32> <i32 6, i32 1, i32 3, i32 4>');
add(['<2 x i16>'], 'crossed sum', 'shufflevector T %a, T %b, <2 x i32> <i32 1, i32 2>; add T %v0, %c');
add(
  ['<4 x i8>'],
  'dot',
  'sext T %a to <4 x i32>; sext T %b to <4 x i32>; mul <4 x i32> %v0, %v1; call i32 @llvm.vector.reduce.add(<4 x i32> %v2)',
  'i32',
);
add(
  ['<2 x i16>'],
  'dot of small halves',
  [
    ...['%a', '%b'].flatMap((name, n) => [
      `and T ${name}, #255`,
      `uitofp T %v${6 * n} to <2 x half>`,
      ...[0, 1].map((lane) => `extractelement <2 x half> %v${6 * n + 1}, i32 ${lane}`),
      ...[2, 3].map((step) => `fpext half %v${6 * n + step} to float`),
    ]),
    'call contract float @llvm.fma(float %v5, float %v11, float 3.0)',
    'call contract float @llvm.fma(float %v4, float %v10, float %v12)',
  ].join('; '),
  'float',
);
for (const op of ['slt', 'uge', 'ne']) add(SCALARS, op, `icmp ${op} T %a, %b; select i1 %v0, T %c, T %a`);
for (const op of ['sitofp', 'uitofp']) {
  for (const to of FLOATS) add(to === 'half' ? ['i16'] : ['i32', 'i64'], `${op} to ${to}`, `${op} T %a to ${to}`, to);
}

for (const op of ['fadd', 'fsub', 'fmul']) add([...FLOATS, '<2 x half>'], op, `${op} T %a, %b`);
add(FLOATS, 'fdiv', 'fdiv T %a, %b');
add(['float', 'double'], 'fma', call('fma', '%a, %b, %c'));
add(['float', 'double'], 'product error', `fmul T %a, %b; fneg T %v0; ${call('fma', '%a, %b, %v1')}`);
add(['half', '<2 x half>'], 'product error', `fmul T %a, %b; fneg T %v0; ${call('fma', '%a, %b, %v1')}`);
add(
  ['half'],
  'mixed fma',
  'fpext T %a to float; fpext T %b to float; fpext T %c to float; fneg float %v1; call float @llvm.fma(float %v0, float %v3, float %v2)',
  'float',
);
add(FLOATS, 'modifiers', `${call('fabs', '%a')}; fneg T %v0; fmul T %v1, %b; fadd T %v2, 4.0; fmul T %v3, 100.0`);
for (const op of ['sqrt', 'floor', 'ceil', 'trunc', 'roundeven', 'round']) add(FLOATS, op, call(op, '%a'));
// Adding zero hides which of two zeros was chosen.
for (const op of ['minnum', 'maxnum']) add(FLOATS, op, `${call(op, '%a, %b')}; fadd T %v0, 0.0`);
add(FLOATS, 'minimum', call('minimum', '%a, %b'));
add(FLOATS, 'clamp', `${call('maxnum', '%a, T 0.0')}; ${call('minnum', '%v0, T 1.0')}; fadd T %v1, 0.0`);
for (const op of ['olt', 'one', 'uge', 'ueq']) add(FLOATS, op, `fcmp ${op} T %a, %b; select i1 %v0, T %c, T %a`);
add(FLOATS, 'class', 'call i1 @llvm.is.fpclass(T %a, i32 330); zext i1 %v0 to i32', 'i32');
add(['float', 'double'], 'ldexp', 'call i32 @llvm.fptosi.sat(T %b); call T @llvm.ldexp(T %a, i32 %v0)');
add(['float', 'double'], 'frexp', 'call {T, i32} @llvm.frexp(T %a); extractvalue {T, i32} %v0, 0');
for (const to of ['i32', 'i64']) {
  for (const op of ['fptosi', 'fptoui'])
    add(['float', 'double'], `${op} to ${to}`, `call ${to} @llvm.${op}.sat(T %a)`, to);
}
add(['float', 'double'], 'to half', 'fptrunc T %a to half', 'half');
add(['double'], 'to float', 'fptrunc T %a to float', 'float');
add(['half', 'float'], 'to double', 'fpext T %a to double', 'double');
// Where denormals are flushed, a division turns them on for its steps.
add(
  ['float'],
  'fdiv while flushing',
  'bitcast T %a to i32; bitcast T %b to i32; sitofp i32 %v0 to T; sitofp i32 %v1 to T; fdiv T %v2, %v3',
  'T',
  '"denormal-fp-math-f32"="preserve-sign"',
);

export const CASES = cases;
export const INPUT_COUNT = 512;

/** Widths in bits, and for floats the width of the fraction. */
export function layoutOf(type: string) {
  const [, count = '1', element] = /^(?:<(\d) x )?(\w+)/.exec(type)!;
  const [width, fraction] = { half: [16, 10], float: [32, 23], double: [64, 52] }[element] ?? [
    Number(element.slice(1)),
    0,
  ];
  return { count: Number(count), width: BigInt(width), fraction: BigInt(fraction) };
}

function edgesOf({ width, fraction }: ReturnType<typeof layoutOf>) {
  const sign = 1n << (width - 1n);
  const middle = 1n << (width / 2n);
  if (!fraction)
    return [
      0n,
      1n,
      2n,
      7n,
      31n,
      64n,
      -1n,
      -2n,
      -16n,
      sign,
      sign - 1n,
      sign + 1n,
      middle,
      middle - 1n,
      -middle,
      sign / 3n,
    ];
  const unit = 1n << fraction;
  const infinity = sign - unit;
  const one = (infinity >> 1n) & -unit;
  const positive = [
    0n,
    1n,
    unit - 1n,
    unit,
    one - unit,
    one,
    one + 1n,
    one + unit + unit / 4n,
    infinity - 1n,
    infinity,
  ];
  return [
    ...positive,
    infinity + unit / 2n,
    ...[0n, 3n, one + unit / 2n, infinity - unit, infinity].map((bits) => bits | sign),
  ];
}

/** Triples of 8-byte slots: every pair of sixteen edge cases, then random bits, half of them with close exponents. */
export function inputsFor(type: string) {
  const layout = layoutOf(type);
  const { count, width, fraction } = layout;
  const [edges, next] = [edgesOf(layout), seeded(1)];
  const element = (index: number, operand: number, lane: number) => {
    if (index < 256) return edges[([index, index >> 4, index * 5 + (index >> 4)][operand] + lane) & 15];
    const bits = (BigInt(next()) << 32n) | BigInt(next());
    if (index % 2 === 0) return bits;
    return fraction
      ? edges[5] + BigInt.asIntN(Number(fraction) + 4, bits)
      : BigInt.asIntN(1 + (next() % Number(width)), bits);
  };
  return BigUint64Array.from({ length: 3 * INPUT_COUNT }, (_, slot) => {
    let bits = 0n;
    for (let lane = 0; lane < count; lane++) {
      bits = (bits << width) | BigInt.asUintN(Number(width), element(Math.floor(slot / 3), slot % 3, lane));
    }
    return bits;
  });
}
