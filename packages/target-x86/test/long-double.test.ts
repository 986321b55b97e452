// What C cannot say of x86_fp80. The interpreter's exact arithmetic and the processor must agree on it.
import { FloatConstant, FloatFormats, createPipeline } from '@gisel/core';
import { Interpreter, abstractCalls } from '@gisel/core/check';
import { parseIR } from '@gisel/llvm-ir';
import { x86 } from '@gisel/target-x86';
import { expect, test } from 'vitest';
import { SHOW } from '../../../test/support/operations.js';
import { Toolchain, toolsFor } from '../../../test/support/programs.js';
import { describeWith } from '../../../test/support/tools.js';

const F = 'x86_fp80';
const of = (value) => FloatConstant.of(FloatFormats.x86_fp80, value).bits;
const VALUES = [
  ...[0, -0, 1, -2.5, 0.1, 2 ** 63, -(2 ** 200), 5e-324, Infinity, NaN].map(of),
  ...[1n, 0x403effffffffffffffffn, 0x7ffeffffffffffffffffn],
].map((bits) => `${F} 0xK${bits.toString(16).padStart(20, '0')}`);

const call = (result, name, ...args) => [result, `%r = call ${result} @llvm.${name}(${args})`];
const [x, y] = [`${F} %x`, `${F} %y`];
const CASES = [
  ...['fadd', 'fsub', 'fmul', 'fdiv', 'frem'].map((name) => [F, `%r = ${name} ${x}, %y`]),
  ...['oeq', 'ole', 'one', 'ord', 'ugt', 'une'].map((name) => ['i1', `%r = fcmp ${name} ${x}, %y`]),
  ...['minimum', 'maximumnum'].map((name) => call(F, `${name}.f80`, x, y)),
  ...['sqrt', 'rint', 'canonicalize'].map((name) => call(F, `${name}.f80`, x)),
  ...['i7', 'i64', 'i256'].flatMap((to) => ['si', 'ui'].map((sign) => call(to, `fpto${sign}.sat.${to}.f80`, x))),
  ...[3, 0x90, 0x108, 0x224].map((classes) => call('i1', 'is.fpclass.f80', x, `i32 ${classes}`)),
  ...['half', 'float', 'double'].map((to) => [F, `%n = fptrunc ${x} to ${to}\n%r = fpext ${to} %n to ${F}`]),
  ...['sitofp', 'uitofp'].map((name) => [
    F,
    `%i = bitcast ${x} to i80\n%w = sext i80 %i to i256\n%s = mul i256 %w, ${3n ** 99n}\n%r = ${name} i256 %s to ${F}`,
  ]),
  [
    F,
    `%v = insertelement <2 x ${F}> zeroinitializer, ${x}, i32 1\n%w = call <2 x ${F}> @negated(<2 x ${F}> %v)\n%r = extractelement <2 x ${F}> %w, i32 1`,
  ],
];

const clean = (type) =>
  type === F
    ? `%nan = fcmp uno ${F} %r, %r\n%c = select i1 %nan, ${F} zeroinitializer, ${F} %r`
    : `%c = freeze ${type} %r`;

/** The bytes after a result show that no more was stored. */
const PROGRAM = `${SHOW}
@out = global [32 x i8] zeroinitializer, align 16
define <2 x ${F}> @negated(<2 x ${F}> %v) { %r = fneg <2 x ${F}> %v  ret <2 x ${F}> %r }
${CASES.map(
  ([type, body], n) => `define void @case${n}(${x}, ${y}) { ${body}\n${clean(type)}
    store i256 -1, ptr @out\nstore ${type} %c, ptr @out\ncall void @show(ptr @out, i32 ${type === 'i256' ? 32 : 12})\nret void }`,
).join('\n')}
define void @all(${x}, ${y}) { ${CASES.map((_, n) => `call void @case${n}(${x}, ${y})`).join('\n')} ret void }
define i32 @main() { ${VALUES.map((value, i) => `call void @all(${value}, ${VALUES[(5 * i + 1) % VALUES.length]})`).join('\n')} ret i32 0 }`;

function interpreted() {
  const module = createPipeline({ target: x86, plugins: [abstractCalls] }).runPasses(parseIR(PROGRAM), []);
  let output = '';
  const printing = (format) => (args) => [[BigInt((output += format(Number(args.at(-1)[0]))).length)]];
  const routines = {
    printf: printing((byte) => byte.toString(16).padStart(2, '0')),
    putchar: printing(String.fromCharCode),
  };
  new Interpreter(module, { external: (name) => routines[name] }).call('main');
  return output.split('\n');
}

describeWith(toolsFor('x86_64'), 'x86_fp80', () => {
  const tools = new Toolchain();

  test('means to the interpreter what it does to the processor', () => {
    const expected = interpreted();
    expect(expected).toHaveLength(CASES.length * VALUES.length + 1);
    for (const llc of ['-O0', '-O2']) {
      const build = { arch: 'x86_64', llc };
      const lines = tools.execute(build, tools.compileIR(build, PROGRAM)).split('\n');
      const describe = (n) => `${CASES[n % CASES.length][1]} of ${VALUES[Math.floor(n / CASES.length)]}`;
      expect(
        expected.flatMap((line, n) => (line === lines[n] ? [] : `${describe(n)}: ${line}, not ${lines[n]}`)),
      ).toEqual([]);
    }
  });
});
