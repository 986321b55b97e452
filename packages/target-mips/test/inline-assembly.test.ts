import { join } from 'node:path';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';
import { type Build, Toolchain, toolsFor } from '../../../test/support/programs.js';
import { describeWith, root } from '../../../test/support/tools.js';

const PROGRAM = join(root, 'test/programs/inline-assembly.c');

describeWith(['clang-22', ...toolsFor('mipsel', 'mips')], 'inline assembly under QEMU', () => {
  const tools = new Toolchain();
  test.each<Build>([
    { arch: 'mipsel', clang: '-O2 -fno-pic', llc: '-O0', assembler: 'gcc' },
    { arch: 'mips', clang: '-O2 -fPIC', llc: '-O2 -relocation-model=pic', assembler: 'clang' },
    { arch: 'mipsel', clang: '-O2 -fno-pic', llc: '-O2' },
    { arch: 'mips', clang: '-O2 -g -fPIC', llc: '-O0 -relocation-model=pic' },
  ])('templates: $arch $llc', (build) => {
    expect(tools.execute(build, tools.withGisel(build, PROGRAM))).toBe('16 checks\n');
  });
});

const pipeline = createPipeline({ target: mips, verify: true });
const around = (statement: string) => parseIR(`define void @f(i32 %a) {\n${statement}\nret void\n}\n@g = global i8 0`);

test.each([
  ['call void asm "$1", "r"(i32 %a)', 'has no operand 1'],
  ['call void asm "${0:q}", "r"(i32 %a)', "'${0:q}' is not supported"],
  ['call void asm "${0:x}", "r"(i32 %a)', "'${0:x}' is not supported"],
  ['call void asm "", "I"(i32 70000)', "'I' of this inline assembly does not suit this i32"],
  ['call void asm "", "i"(i32 %a)', "'i' of this inline assembly does not suit this i32"],
  ['call void asm "", "i"(i32 sub (i32 ptrtoint (ptr @f to i32), i32 ptrtoint (ptr @g to i32)))', 'does not suit'],
  ['call void asm "", "0"(i32 %a)', 'names no output'],
  ['call void asm "", "~{$40}"()', "cannot clobber the register '$40'"],
  ['call void asm "", "{$f1}"(double 1.0)', "cannot pass 64 bits in the register '$f1'"],
  ['%p = alloca i8, i32 %a call void asm "nop", "r,~{$fp}"(ptr %p)', 'changes $fp'],
])('refuses %s', (statement, message) => {
  expect(() => pipeline.emitAssembly(around(statement))).toThrow(message);
  expect(() => pipeline.emitAssembly(around(statement))).toThrow(/:2:\d+: error/);
});

test('a template may hold symbols, dollars, dialects and any text', () => {
  const statement =
    'call void asm "la $$2, $0 $(ours$|theirs$) ${:comment} \\C3\\A9", "i"(ptr getelementptr (i8, ptr @f, i32 8))';
  expect(pipeline.emitAssembly(around(statement))).toContain('\tla $2, f+8 ours # é\n');
});
