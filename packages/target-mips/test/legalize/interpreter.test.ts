// The interpreter against the outside world: a program must print what it prints when llc compiles it and QEMU runs it.
import { createPipeline } from '@gisel/core';
import { Interpreter, abstractCalls } from '@gisel/core/check';
import { parseIR } from '@gisel/llvm-ir';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';
import { describeWith } from '../../../../test/support/tools.js';
import { FAMILIES, Random, isFloat, like, sizeOf } from '../../../../test/support/operation-cases.js';
import { SHOW } from '../../../../test/support/operations.js';
import { Toolchain } from '../../../../test/support/programs.js';
import { TOOLS } from './builds.js';

/** One case in so many is taken. */
const EVERY = process.env.GISEL_THOROUGH ? 1 : 6;

/** llc fails on some of the cases, and for others calls routines that libgcc lacks here. */
function isWithinLlc({ result, args, body }) {
  const text = body([], '');
  if (/half|double.*@llvm\.m(in|ax)imum/.test(text)) return false;
  const types = [result, ...args.map(({ type }) => type)];
  const callsLibrary = types.some(isFloat) || /llvm\.fsh|[su](div|rem)/.test(text);
  return !callsLibrary || types.every((type) => isFloat(type) || sizeOf(type) <= 64);
}

function interpret(ir: string, triple: string) {
  const module = createPipeline({ target: mips, triple, plugins: [abstractCalls] }).runPasses(parseIR(ir), []);
  let output = '';
  const printing = (format) => (args) => [[BigInt((output += format(Number(args.at(-1)[0]))).length)]];
  const routines = {
    printf: printing((byte) => byte.toString(16).padStart(2, '0')),
    putchar: printing(String.fromCharCode),
  };
  new Interpreter(module, { external: (name) => routines[name] }).call('main');
  return output;
}

/** Arguments come from volatile loads, so that nothing is folded. NaNs become zeros, as their payloads are open. */
function operationsProgram(random: Random) {
  const cases = Object.values(FAMILIES).flatMap((family) =>
    family.filter((each) => isWithinLlc(each) && random.below(EVERY) === 0),
  );
  const trials = cases.map((each, i) => {
    const { result, args } = each;
    const [names, bytes] = [args.map((_, n) => `%a${n}`), Math.ceil((sizeOf(result) + 1) / 8)];
    const values = args.map((arg) => arg.value(random));
    const clean = isFloat(result)
      ? `%nan = fcmp uno ${result} %r, %r\n%clean = select ${like(result, 'i1')} %nan, ${result} zeroinitializer, ${result} %r`
      : `%clean = bitcast ${result} %r to ${result}`;
    const load = ({ type }, n) => `%p${n} = alloca ${type}\nstore volatile ${type} ${values[n]}, ptr %p${n}
      ${names[n]} = load volatile ${type}, ptr %p${n}`;
    const ir = `define void @t${i}() {
      ${args.map(load).join('\n')}
      ${each.body(names, '%r')}
      ${clean}
      %bits = bitcast ${result} %clean to i${sizeOf(result)}
      %bytes = zext i${sizeOf(result)} %bits to i${8 * bytes}
      store i${8 * bytes} %bytes, ptr @out
      call void @show(ptr @out, i32 ${bytes})
      ret void\n}`;
    return { ir, label: each.body(values, '%r') };
  });
  const main = `define i32 @main() {\n${trials.map((_, i) => `call void @t${i}()\n`).join('')}ret i32 0\n}`;
  const ir = [SHOW, '@out = global [128 x i8] zeroinitializer, align 64', ...trials.map((each) => each.ir), main];
  return { ir: ir.join('\n'), labels: trials.map(({ label }) => label) };
}

const CONTROL = `${SHOW}
%record = type { i8, i16, i64, ptr }
@record = global %record { i8 1, i16 515, i64 -2, ptr @sum }
@results = global [8 x i32] zeroinitializer
define i32 @sum(i32 %first, ...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %a = va_arg ptr %list, i32
  %b = va_arg ptr %list, i64
  %high = lshr i64 %b, 32
  %c = trunc i64 %high to i32
  %ac = add i32 %a, %c
  %all = mul i32 %ac, %first
  ret i32 %all
}
define i32 @pick(i32 %n, ptr byval(%record) %copy) {
entry:
  switch i32 %n, label %other [ i32 0, label %byte  i32 1, label %half  i32 2, label %called  i32 3, label %swap  i32 5, label %byte ]
byte:
  store i8 9, ptr %copy
  %again = load i8, ptr @record
  %wide = zext i8 %again to i32
  ret i32 %wide
half:
  %p = getelementptr i8, ptr %copy, i32 3
  %h = load i8, ptr %p
  %hw = sext i8 %h to i32
  ret i32 %hw
called:
  %q = getelementptr %record, ptr %copy, i32 0, i32 3
  %f = load ptr, ptr %q
  %s = call i32 (i32, ...) %f(i32 3, i32 4, i64 38654705664)
  ret i32 %s
swap:
  %old = atomicrmw nand ptr @results, i32 77 seq_cst
  ret i32 %old
other:
  %less = sub i32 %n, 1
  %room = alloca i8, i32 %n
  call void @llvm.memset(ptr %room, i8 3, i32 %n, i1 false)
  %inner = call i32 @pick(i32 %less, ptr byval(%record) %copy)
  %filled = load i32, ptr %room, align 1
  %total = add i32 %inner, %filled
  ret i32 %total
}
define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %r = call i32 @pick(i32 %i, ptr byval(%record) @record)
  %at = getelementptr i32, ptr @results, i32 %i
  store i32 %r, ptr %at
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 8
  br i1 %more, label %loop, label %done
done:
  call void @show(ptr @results, i32 32)
  ret i32 0
}`;

describeWith([...TOOLS, 'llc-22'], 'the interpreter', () => {
  const tools = new Toolchain();
  function execute(ir: string, arch: string) {
    const llc = ['llc-22', `-mtriple=${arch}-linux-gnu`, '-mcpu=mips32r2', '-O1', '-filetype=obj'];
    return tools.execute({ arch }, tools.make('.o', llc, ir));
  }

  test.each(['mipsel', 'mips'])('computes what %s does', (arch) => {
    const { ir, labels } = operationsProgram(new Random(BigInt(arch.length)));
    const [actual, expected] = [interpret(ir, `${arch}-linux-gnu`), execute(ir, arch)].map((text) => text.split('\n'));
    expect(expected).toHaveLength(labels.length + 1);
    expect(
      labels.flatMap((label, i) => (actual[i] === expected[i] ? [] : `${label} is ${expected[i]}, not ${actual[i]}`)),
    ).toEqual([]);
  });

  test.each(['mipsel', 'mips'])('branches, calls and lays out memory as %s does', (arch) => {
    expect(interpret(CONTROL, `${arch}-linux-gnu`)).toBe(execute(CONTROL, arch));
  });
});
