import { join } from 'node:path';
import { parseIR } from '@gisel/llvm-ir';
import { expect, test } from 'vitest';
import { LINUX_TARGETS, LINUX_TOOLS, objectFor, pipelineFor } from './support/linux-targets.js';
import { Toolchain } from './support/programs.js';
import { describeWith, mustRun, root } from './support/tools.js';

const SOURCE = join(root, 'test/programs/asm-goto.c');

describeWith(LINUX_TOOLS, 'asm goto', () => {
  const tools = new Toolchain();

  test.each(LINUX_TARGETS)('%s', (arch) => {
    const clang = ['clang-22', `--target=${arch}-linux-gnu`, '-fno-pic'];
    const [plain, optimised] = ['-O0', '-O2'].map((level) =>
      mustRun([...clang, level, '-Xclang', '-disable-O0-optnone', '-DASSEMBLY', '-S', '-emit-llvm', SOURCE, '-o-']),
    );
    const objects = [
      tools.save(objectFor(arch, optimised, { optLevel: 0 })),
      tools.save(objectFor(arch, plain, { optLevel: 3 })),
      tools.make('.o', [...clang, '-c', tools.save(pipelineFor(arch).emitAssembly(parseIR(optimised)))]),
    ];
    const build = { arch, llc: '' };
    for (const object of objects) expect(tools.execute(build, object)).toBe(tools.reference(build, SOURCE, []));
  });
});

const inFunction = (call: string) => `define void @f(i32 %x) {\n${call}\na:\nret void\nb:\nunreachable\n}`;

test.each([
  'callbr void asm "jmp ${0:l} # $1", "!i,{si}"(i32 %x) to label %a [label %b]',
  // As LLVM 14 has it.
  'callbr void asm "jmp ${1:l} # $0", "{si},i"(i32 %x, ptr blockaddress(@f, %b)) to label %a [label %b]',
])('%s', (call) => {
  expect(pipelineFor('x86_64').emitAssembly(parseIR(inFunction(call)))).toMatch(/jmp (\.LBB0_\d) # %esi[^]*\n\1:/);
});

test.each([
  ['callbr void asm "", ""() to label %a [label %b]', 'a label constraint for each'],
  ['call void asm "", "!i"()\nbr label %a', 'a label constraint for each'],
  ['callbr void @f(i32 1) to label %a []', 'only inline assembly'],
  ['%z = callbr i8 asm "jz ${1:l}", "={@ccz},!i"() to label %a [label %b]', 'the flags or'],
])('refuses %s', (call, message) => {
  expect(() => objectFor('x86_64', inFunction(call))).toThrow(message);
});

test('a counter is stepped before the jump, not after it', () => {
  const loop = `define void @f() {
    entry:
      br label %head
    head:
      %i = phi i32 [ 0, %entry ], [ %next, %a ], [ %next, %b ]
      %next = add i32 %i, 3
      callbr void asm "beqz $0, \${1:l}", "r,!i"(i32 %i) to label %a [label %b]
    a:
      br label %head
    b:
      br label %head
  }`;
  expect(pipelineFor('riscv64').emitAssembly(parseIR(loop))).toMatch(/addiw?\s[^]*beqz/);
});
