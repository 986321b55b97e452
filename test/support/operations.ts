// Every family of operations, on types of many sizes, must compute what LLVM's constant folder says.
import { expect, test } from 'vitest';
import { FAMILIES, Random, isFloat, like, sizeOf } from './operation-cases.js';
import type { Build, Toolchain } from './programs.js';
import { mustRun } from './tools.js';

/** Defines `@show(ptr, i32)`, which prints bytes as a line of hexadecimal digits. */
export const SHOW = `
@byte = private constant [5 x i8] c"%02x\\00"
declare i32 @printf(ptr, ...)
declare i32 @putchar(i32)
define void @show(ptr %p, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %at = getelementptr i8, ptr %p, i32 %i
  %x = load i8, ptr %at
  %wide = zext i8 %x to i32
  call i32 (ptr, ...) @printf(ptr @byte, i32 %wide)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  call i32 @putchar(i32 10)
  ret void
}
`;

/** Each build takes a seeded third of the cases, unless this asks for all of them. */
const THOROUGH = Boolean(process.env.GISEL_THOROUGH);
const TRIALS = THOROUGH ? 8 : 4;

const bytesOf = ({ result }) => Math.ceil((sizeOf(result) + 1) / 8);

/** A function's body that returns the result's bits, with any NaN made zero. */
function returningBits(each, args: string[]) {
  const type = each.result;
  const clean = isFloat(type)
    ? `%nan = fcmp uno ${type} %r, zeroinitializer\n%clean = select ${like(type, 'i1')} %nan, ${type} zeroinitializer, ${type} %r`
    : `%clean = bitcast ${type} %r to ${type}`;
  return `{
    ${each.body(args, '%r')}
    ${clean}
    %bits = bitcast ${type} %clean to i${sizeOf(type)}
    %bytes = zext i${sizeOf(type)} %bits to i${8 * bytesOf(each)}
    ret i${8 * bytesOf(each)} %bytes\n}`;
}

function foldedByLLVM(arch: string, trials) {
  const ir = trials.map(
    ({ each, values }, i) => `define i${8 * bytesOf(each)} @t${i}() ${returningBits(each, values)}`,
  );
  const folded = mustRun(['opt-22', `-mtriple=${arch}-linux-gnu`, '-passes=instcombine<no-verify-fixpoint>', '-S'], {
    input: ir.join('\n'),
  });
  return [...folded.matchAll(/^ {2}ret i(\d+) (.*)$/gm)].map(([, bits, value]) => {
    const bytes = BigInt.asUintN(Number(bits), BigInt(value))
      .toString(16)
      .padStart(bits / 4, '0')
      .match(/../g);
    return (arch === 'mips' ? bytes : bytes.reverse()).join('');
  });
}

/** It needs opt-22. */
export function testOperations(tools: Toolchain, builds: Build[], families: Record<string, unknown[]> = FAMILIES) {
  for (const build of builds) {
    test.each(Object.keys(families))(`%s: ${build.arch} ${build.llc}`, (family) => {
      const random = new Random(BigInt(build.llc.length));
      const cases = families[family].filter(() => THOROUGH || random.below(3) === 0);
      const trials = cases.flatMap((each, index) =>
        Array.from({ length: TRIALS }, () => ({ each, index, values: each.args.map((arg) => arg.value(random)) })),
      );
      const functions = cases.map((each, index) => {
        const names = each.args.map((_, i) => `%a${i}`);
        const parameters = each.args.map(({ type }, i) => `${type} ${names[i]}`);
        return `define i${8 * bytesOf(each)} @case${index}(${parameters}) ${returningBits(each, names)}`;
      });
      const calls = trials.map(
        ({ each, index, values }, i) => `
        %t${i} = call i${8 * bytesOf(each)} @case${index}(${each.args.map(({ type }, n) => `${type} ${values[n]}`)})
        store i${8 * bytesOf(each)} %t${i}, ptr @out
        call void @show(ptr @out, i32 ${bytesOf(each)})`,
      );
      const main = `@out = global [128 x i8] zeroinitializer, align 64\ndefine i32 @main() {${calls.join('')}\nret i32 0\n}`;
      const actual = tools.execute(build, tools.compileIR(build, [SHOW, ...functions, main].join('\n'))).split('\n');
      const expected = foldedByLLVM(build.arch, trials);
      const wrong = trials.flatMap(({ each, values }, i) =>
        actual[i] === expected[i] ? [] : `${each.body(values, '%r')} is ${expected[i]}, not ${actual[i]}`,
      );
      expect(expected).toHaveLength(trials.length);
      expect(wrong.slice(0, 10)).toEqual([]);
    });
  }
}
