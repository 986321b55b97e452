// The parts of the assembler that no target owns, tried on MIPS.
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';
import { assemble, assembleWithLLVM, hexOf, readObject } from '../../../test/support/rows.js';
import { describeWith, mustRun } from '../../../test/support/tools.js';

const pipeline = createPipeline({ target: mips });

const SOURCES = {
  integers: String.raw`.byte 1, -1, 0xff, 0b11, 017, 'a', '\n'; .2byte -2; .byte 0; .4byte 1 << 31; .8byte 0xfedcba9876543210, -1`,
  operators:
    '.4byte 1 + 2 * 3, (1 + 2) * 3, 7 / 2, 7 % 4, 1 | 6 & 3, 1 + 2 << 3, ~5, !5, -(-3), 2 < 3, 2 == 3, 1 && 2, 6 ^ 3',
  strings: String.raw`.ascii "a;b#c", "\x41\101\t\\\""; .asciz "/* d */" # comment; .byte 9`,
  floats: '.float 1.5, -0.1, inf; .balign 8; .double 1e300, .25',
  leb128: '.uleb128 0, 127, 128, 624485; .sleb128 -1, 63, 64, -65, -123456',
  padding:
    '.byte 1; .p2align 2; .byte 2; .balign 8, 0xee; .byte 3; .p2align 4,,2; .space 3, 7; .fill 2, 2, 0x1234; .zero 1; .align 3',
  labels: '1: .4byte 1f - 1b, 2f - 1f; 1: .4byte . - 1b; 2: .4byte 1b, far + 4, far - .; a: b: .4byte b - a',
  names:
    'n = 5; .set m, n * 2; .byte n, m; n = n + 1; .byte n, 0; .4byte later; .equ later, 9; there = here + 4; here: .4byte there - here',
  repetitions: String.raw`.rept 3; .byte 1; .rept 2; .byte 2; .endr; .endr
    .irp x, 5, 6; .byte \x
    .endr
    .irpc d, 789; .byte \d
    .endr`,
  conditions:
    'n = 2; .if n == 1; .byte 1; .elseif n == 2; .ifdef n; .byte 2; .else; .byte 3; .endif; .else; .byte 4; .endif; .ifndef q; .byte 5; .endif',
  macros: String.raw`.macro pair a, b=7
    .byte \a, \b
    .endm
    .macro count n
    .if \n; pair \n
    count (\n-1)
    .endif
    .endm
    pair 1, 2; pair b=3, a=4; count 3`,
  sections:
    '.byte 1; .pushsection .other,"a"; .byte 2; .section .third,"aw",@progbits; .byte 3; .previous; .byte 4; .popsection; .byte 5',
  'long fills': '.fill 37, 3, 0x123456; .fill 0, 1, 9; .space 5, 1; .balignw 256, 0x1234',
  comments: '.byte 1 /* .byte 2\n .byte 3 */\n# .byte 4\n.byte 5',
};

describeWith(['llvm-mc-22', 'llvm-readelf-22'], 'as llvm-mc does', () => {
  const both = (source) => [assemble(pipeline, source), assembleWithLLVM(`${source}\n`, ['-triple=mipsel-linux-gnu'])];

  test.each(Object.entries(SOURCES))('%s', (_, source) => {
    const [ours, theirs] = both(`.section .own,"aw"\n${source}`).map(readObject);
    expect(hexOf(ours.sections.get('.own'))).not.toBe('');
    for (const name of ['.own', '.other', '.third'])
      expect(hexOf(ours.sections.get(name))).toBe(hexOf(theirs.sections.get(name)));
    expect(ours.relocations).toEqual(theirs.relocations);
  });

  test('symbols', () => {
    const source = `.data; .globl g, wanted; .weak w; .hidden g; .type g, @object; g: .4byte w; .size g, . - g; l: $gone: .4byte $gone
      .comm c, 12, 4; .globl n; n = 77; .section .tbss,"awT",@nobits; t: .zero 4`;
    const symbols = (object) =>
      mustRun(['llvm-readelf-22', '-s', '-'], { input: object })
        .split('\n')
        .map((line) => line.trim().split(/\s+/))
        .filter((fields) => /^\d+:$/.test(fields[0]) && fields.length === 8 && !/SECTION|FILE/.test(fields[3]))
        .map(([, value, size, type, binding, visibility, index, name]) =>
          [name, value, size, type, binding, visibility, /\D/.test(index) && index].join(),
        )
        .sort();
    const [ours, theirs] = both(source).map(symbols);
    expect(ours).toEqual(theirs);
    expect(ours).toHaveLength(7);
  });
});

test('a label before the end of a block is kept', () => {
  const source = '.data; .rept 2; .byte 1f - .; 1: .endr; .if 1; .byte a - .; a: .else; .byte 9; .endif';
  expect(hexOf(readObject(assemble(pipeline, source)).sections.get('.data'))).toBe('010101');
});

const template = (text: string) =>
  parseIR(`define void @f() {\n  call void asm "${text}", ""()\n  ret void\n}`, { file: 'a.ll' });

test('an error is at its place in the template', () => {
  expect(() => pipeline.emitObject(template('nop\\0A\\09nop; frob $$2'))).toThrow(
    /:2:3: error: unknown instruction 'frob'\n.*\n.*\nnote: at line 2, column 7 of this assembly:\nnote: \tnop; frob \$2\nnote: \t {5}\^/,
  );
});

test.each([
  ['addiu $$2, $$3, 1 << 20', 'expected a number from -32768 to 65535'],
  ['addu $$2, $$f0, $$3', 'expected a register of class gpr32'],
  ['seb $$2, $$3', "the processor has no instruction 'seb'"],
  ['nop nop', 'expected the end'],
  ['b 1f', "the label '.L1f' is not defined"],
  ['b 1b', "no label '1' comes before this"],
  ['b 1f; .space 200000; 1:', 'out of reach'],
  ['addiu $$2, $$3, f', "cannot hold that form of the address of 'f'"],
  ['f:', "'f' is defined twice"],
  ['.byte 256', 'does not fit in 1 byte'],
  ['.byte 1 / 0', 'divides by zero'],
  ['.4byte f * 2', "'*' cannot apply to an address"],
  ['.bss; .byte 1', 'can hold only zeros'],
  ['.incbin \\22x\\22', "the directive '.incbin' is not supported"],
  ['.set mips16', "'.set mips16' is not supported"],
  ['.popsection', "has no '.pushsection'"],
  ['.rept 2; nop', "has no '.endr'"],
  ['.cfi_escape 256', 'does not fit in 1 byte'],
  ['.cfi_restore -1', 'no register has the number -1'],
])('refuses %s', (text, message) => {
  expect(() => pipeline.emitObject(template(text))).toThrow(message);
  expect(() => pipeline.emitObject(template(text))).toThrow(/:2:3: error/);
});

test.each(['~|{$2}', '~{$2},', '=|r'])('the constraints %s are refused', (constraints) => {
  const ir = `define void @f() {\n  call void asm "nop", "${constraints}"()\n  ret void\n}`;
  expect(() => pipeline.emitObject(parseIR(ir))).toThrow(':2:3: error: this inline assembly has an empty constraint');
});

test('assembly output may hold what the tables lack', () => {
  expect(pipeline.emitAssembly(template('frob $$2; .incbin \\22x\\22'))).toContain('frob $2');
});
