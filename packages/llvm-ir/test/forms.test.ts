// An instruction that is spelled like an earlier one is not parsed again, and must be read and checked all the same.
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { printMIR } from '@gisel/mir-io';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';

const withBody = (...lines: string[]) =>
  `define i32 @f(i32 %0, i64 %1, ptr %2) {\n  %4 = add i32 %0, 1\n  %5 = load i32, ptr %2\n${lines.join('\n')}\n}`;

test.each([
  ['  %6 = add i32 %1, 1', '4:16: error: %1 has type i64, not i32'],
  ['  %6 = add i32 %9, 1', '4:16: error: the value %9 is not defined'],
  ['  %5 = add i32 %0, 1', '4:3: error: numbers must rise'],
  ['  %6 = add i32 %6, 1', '4:3: error: %6 is used here, but is not defined on every path'],
  ['  %6 = load i32, ptr @g', '4:22: error: the global @g is not defined'],
  ['  %6 = add i32 %0, 1.5', '4:20: error'],
])('%s is an error at its place', (line, message) => {
  expect(() => parseIR(withBody(line, '  ret i32 %4'))).toThrow(message);
});

test('a return that suits one function does not suit another', () => {
  const ir = 'define i32 @f() {\n  ret i32 0\n}\ndefine i8 @g() {\n  ret i32 0\n}';
  expect(() => parseIR(ir)).toThrow(':5:');
});

test.each([
  ['goes on in the next line', '  %6 = load i32, ptr %2\n    , align 1', '%ir.2, align 1)'],
  ['has a comment with a brace', '  %6 = add i32 %0, 7 ; a } ; "', 'G_CONSTANT i32 7'],
  ['has a long number', '  %6 = add i32 %0, 4294967295', 'G_CONSTANT i32 -1'],
  ['ends in a carriage return', '  ; note\r  %6 = add i32 %0, 8\r', 'G_CONSTANT i32 8'],
])('one that %s is read whole', (_, line, expected) => {
  const source = parseIR(withBody(line, '  ret i32 %6'));
  expect(printMIR(createPipeline({ target: mips }).runPasses(source, ['irtranslator']))).toContain(expected);
});
