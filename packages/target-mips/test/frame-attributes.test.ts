import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';

const compile = (text, options = {}) => createPipeline({ target: mips, ...options }).emitAssembly(parseIR(text));

test.each([0, 2].flatMap((optLevel) => ['static', 'pic'].map((relocationModel) => ({ optLevel, relocationModel }))))(
  'a naked function is its template: %o',
  (options) => {
    const text = `define i64 @f(double %a, ptr byval([4 x i32]) %b, ...) naked "frame-pointer"="all" {
      call void asm sideeffect "jr $$31", "~{$16}"()
      unreachable
    }`;
    expect(compile(text, options).match(/^\t[a-z].*/gm)).toEqual(['\tjr $31']);
  },
);

test.each([
  ['i32 @f(i32 %x) naked { ret i32 %x }', 'only its inline assembly can read its arguments'],
  ['void @f() naked { call void @f()\n unreachable }', 'makes a call or needs room on the stack'],
  [
    'void @f() "no-realign-stack" { %p = alloca i8, align 64\n store volatile i8 0, ptr %p\n ret void }',
    'aligned to 64',
  ],
  ['void @f() "probe-stack"="__probe" { ret void }', "use 'inline-asm'"],
  ['void @f() "probe-stack"="inline-asm" "stack-probe-size"="large" { ret void }', 'must be a number of bytes'],
])('define %s is refused', (text, message) => {
  expect(() => compile(`\ndefine ${text}`)).toThrow(new RegExp(`:2:\\d+: error: .*${message}`, 's'));
});
