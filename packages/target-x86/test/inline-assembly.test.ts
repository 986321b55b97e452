import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { x86 } from '@gisel/target-x86';
import { expect, test } from 'vitest';

const pipeline = createPipeline({ target: x86, verify: true });
const moduleOf = (call: string) => parseIR(`define void @f(i16 %x) {\n  ${call}\n  ret void\n}`);

test.each([
  ['call void asm "inc${0:z} $0", "{si}"(i16 %x)', 'incw %si'],
  ['call void asm "jmp thunk_${0:V}", "{r11}"(i64 1)', 'jmp thunk_r11'],
  ['call void asm "call ${0:A}", "{r11}"(i64 1)', 'call *%r11'],
  ['call void asm "call ${0:P}", "X"(ptr @f)', 'call f'],
  ['call void asm "outb %al, $0", "N{dx}"(i8 -128)', 'outb %al, $128'],
  ['call void asm "outb %al, $0", "N{dx}"(i16 %x)', 'outb %al, %dx'],
  ['call i32 asm "incq ${0:q}", "=r,0"(i64 7)', 'incq %r'],
  [
    'call void asm inteldialect "lea ${0:k}, [${0:q} + $1*${0:q} - $1] // far; near", "{si},i"(i16 %x, i32 4)',
    'lea -4(%rsi,%rsi,4), %esi',
  ],
  [
    'call void asm inteldialect "movsx $0, byte ptr $1; add $0, $2", "{si},*m,i"(i16 %x, ptr elementtype(i8) @f, i32 4)',
    'add $4, %si',
  ],
  ['call void asm inteldialect "$(nop$|call ${0:q}$)", "{r11}"(i64 1)', 'call *%r11'],
])('%s', (call, text) => {
  expect(pipeline.emitAssembly(moduleOf(call))).toContain(text);
});

test('an object may have instructions that the processor lacks', () => {
  expect(pipeline.emitObject(moduleOf('call void asm "popcnt %eax, %eax", "~{ax}"()')).join()).toContain(
    '243,15,184,192',
  );
});

test.each([
  ['call void asm inteldialect "mov eax, count", ""()', "write '[count]' or 'offset count'"],
  ['call void asm inteldialect "mov eax, [rax - rbx]", ""()', 'no address has the form'],
  ['call void asm "inc ${0:h}", "{si}"(i16 %x)', "'${0:h}' is not supported"],
  ['call void asm "shl $0, %eax", "I"(i32 32)', "'I' of this inline assembly does not suit"],
  ['call void asm "nop", "x"(<8 x i32> zeroinitializer)', "'x' of this inline assembly does not suit"],
  ['call void asm "nop", "y"(i64 1)', "'y' of this inline assembly is not supported"],
  ['call void asm "nop", "{st(1)}"(double 1.0)', "must be 't', then 'u'"],
  ['call i8 asm "nop", "={@ccq}"()', "the register '@ccq'"],
  ['call swiftcc void @f(i16 1)', "'swiftcc' is not supported"],
])('refuses %s', (call, message) => {
  const diagnostics = [expect.objectContaining({ line: 2, message: expect.stringContaining(message) })];
  expect(() => pipeline.emitAssembly(moduleOf(call))).toThrow(expect.objectContaining({ diagnostics }));
});
