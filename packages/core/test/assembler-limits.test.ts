// The assembler's figures in docs/limits.md.
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { mips } from '@gisel/target-mips';
import { x86 } from '@gisel/target-x86';
import { expect, test } from 'vitest';
import { assemble, hexOf, readObject } from '../../../test/support/rows.js';

const pipeline = createPipeline({ target: x86 });

const line = (length: number) => `.ascii "${'a'.repeat(length - 9)}"`;
const brackets = (depth: number) => `.byte ${'('.repeat(depth)}1${')'.repeat(depth)}`;
const conditions = (depth: number) => `${'.if 1\n'.repeat(depth)}${'.endif\n'.repeat(depth)}`;
const chain = (length: number) => `.long a0\n${Array.from({ length }, (_, i) => `a${i} = a${i + 1}\n`).join('')}`;
const repeated = (times: number) => `.rept ${times}\n${'nop'.padEnd(1023)}\n.endr\n`;

test.each([
  ['line of assembly is longer than the limit of 1 MiB', line(2 ** 20), line(2 ** 20 + 1)],
  [
    'expand to more than the limit of 16 MiB',
    `${repeated(2 ** 14 - 1)}.rept 1; .if 0; .rept 99999999; nop; .endr; .endif; .endr`,
    repeated(2 ** 13) + repeated(2 ** 13 + 1),
  ],
  ['nested more than 64', conditions(64), conditions(65)],
  ['nested more than 256', brackets(256), brackets(257)],
  ['limit of 128 bits', `.octa 0x${'f'.repeat(32)}`, `.sleb128 0x1${'0'.repeat(32)}`],
  ['at most 53 bits', '.quad a + (1 << 53) - 1', '.quad a + (1 << 53) + 1'],
  ['at most 53 bits', '.quad a; a = 0xffffffffffffffff', '.quad a; a = 0x123456789abcdef1'],
  ['more than 1000 other names', chain(1000), chain(1001)],
  ['at most 14 prefixes', `${'rep '.repeat(14)}nop`, `${'rep '.repeat(15)}nop`],
  ['a size must be from 0 to 1073741824', '.bss; .skip 1 << 30', '.bss; .skip (1 << 30) + 1'],
  ['a size must be from 0 to 1073741824', '.comm a, 1 << 30', '.comm a, 1 << 64'],
  ['a power of two up to 1073741824', '.bss; .p2align 30', '.bss; .p2align 31'],
  [
    'come to more than the limit of 256 MiB',
    '.rept 256; .p2align 20; .endr',
    '.rept 256; .p2align 20; .endr; .skip 257',
  ],
])('%s', (message, within, beyond) => {
  expect(assemble(pipeline, within).length).toBeGreaterThan(0);
  expect(() => assemble(pipeline, beyond)).toThrow(message);
});

test.each([
  ['.rept 1 << 40; nop; .endr', 'limit of 16 MiB'],
  [`.rept 1 << 20; .quad ${'a, '.repeat(1000)}a; .endr`, 'limit of 16 MiB'],
  // Its first statement is never reached.
  ['.rept 9999; .error "no"; .rept 9999; nop; .endr; .endr', 'limit of 16 MiB'],
  ['.macro m; m; .endm; m', 'nested more than 64'],
  [`.macro m a; m ${'\\a'.repeat(3000)}; .endm; m x`, 'limit of 1 MiB'],
  ['.fill 1 << 27, 8, 1', 'limit of 256 MiB'],
  [`.byte ${'1|1*('.repeat(200)}`, 'expected the end'],
  [`.ascii ${'"\\'.repeat(400_000)}`, 'expected a string'],
])('little text that asks for much is refused: %#', (text, message) => {
  expect(() => assemble(pipeline, text)).toThrow(message);
});

const inline = (template: string, clobbers = 0) =>
  pipeline.emitObject(
    parseIR(`define void @f() {
      call void asm sideeffect inteldialect "${template}", "${Array(clobbers).fill('~{rbx}')}"()
      ret void
    }`),
  );

test('templates and their constraints', () => {
  expect(inline('nop'.padEnd(2 ** 20 - 1) + ';', 1024).length).toBeGreaterThan(0);
  expect(() => inline('nop'.padEnd(2 ** 20 + 1))).toThrow("Intel's syntax is longer than the limit of 1 MiB");
  expect(() => inline('nop', 1025)).toThrow('at most 1024 constraints');
  expect(() => inline(`frob ${'$($|'.repeat(100_000)}`)).toThrow("unknown instruction 'frob'");
});

test('templates that are measured for a branch share the limits', () => {
  const calls = 'call void asm sideeffect ".skip 1 << 24", ""()\n'.repeat(500);
  const ir = `define void @f(i1 %c) {\nbr i1 %c, label %a, label %b\na:\n${calls}br label %b\nb: ret void\n}`;
  expect(() => createPipeline({ target: mips }).emitObject(parseIR(ir))).toThrow('limit of 256 MiB');
});

test('a section of zeros does not wrap around', () => {
  const text = '.bss; .rept 4; .skip 1 << 30; .endr';
  expect(() => assemble(createPipeline({ target: mips }), text)).toThrow("'.bss' is larger than the address space");
});

test('operators of one precedence apply from the left, however many there are', () => {
  const { sections } = readObject(
    assemble(pipeline, `.data; .long 100000${' - 1'.repeat(99_999)}, 64 / 4 / 2 - 1 - 1`),
  );
  expect(hexOf(sections.get('.data'))).toBe('0100000006000000');
});
