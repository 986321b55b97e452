// The object that we write must say the same as the one that llvm-mc makes of our assembly.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';
import { describeWith, mustRun, scratchFolder } from '../../../test/support/tools.js';

const MODULE = `
$shared = comdat any
@"odd name; #1" = global i32 1
@"caf\\C3\\A9" = protected global i16 2
@sp = private constant [3 x i8] c"\\00\\22\\FF"
@tmp0 = private global ptr @sp
@distance = global i32 sub (i32 ptrtoint (ptr @elsewhere to i32), i32 ptrtoint (ptr @distance to i32))
@counter = linkonce_odr global i32 0, comdat($shared)
@elsewhere = external global i32
declare void @use(ptr, ptr)

define hidden void @"quoted-name"() {
  %large = alloca [100000 x i8]
  call void @use(ptr %large, ptr @"odd name; #1")
  ret void
}

define linkonce_odr i32 @shared(i32 %n) comdat {
  %bytes = alloca i8, i32 %n
  call void @use(ptr %bytes, ptr @tmp0)
  switch i32 %n, label %a [ i32 0, label %b  i32 1, label %c  i32 2, label %b  i32 3, label %d  i32 4, label %c ]
a:
  ret i32 1
b:
  ret i32 2
c:
  ret i32 3
d:
  %count = load i32, ptr @counter
  ret i32 %count
}`;

const linesOf = (text, pattern) => text.split('\n').filter((line) => pattern.test(line));

describeWith(['llvm-mc-22', 'ld.lld-22', 'llvm-objdump-22', 'llvm-nm-22', 'llvm-dwarfdump-22'], 'object files', () => {
  const folder = scratchFolder();

  /** Linking settles every relocation, however it was expressed. */
  function describeLinked(name, object) {
    const [file, linked] = [`${name}.o`, name].map((each) => join(folder, each));
    if (object) writeFileSync(file, object);
    const layout = [
      '--section-start=.text=0x400000',
      '--section-start=.rodata=0x500000',
      '--section-start=.data=0x600000',
      '--section-start=.bss=0x700000',
      '--section-start=.got=0x800000',
    ];
    mustRun([
      'ld.lld-22',
      file,
      '--defsym=use=0x410000',
      '--defsym=elsewhere=0x610000',
      '-e',
      'shared',
      ...layout,
      '-o',
      linked,
    ]);
    return {
      contents: linesOf(mustRun(['llvm-objdump-22', '-s', '-j.text', '-j.rodata', '-j.data', linked]), /^ [\da-f]+ /),
      symbols: linesOf(mustRun(['llvm-nm-22', '-g', '-S', file]), /./),
      groups: linesOf(mustRun(['llvm-readelf-22', '-g', file]), /COMDAT/).map((line) => line.replace(/\[ *\d+\]/, '')),
      unwinding: linesOf(mustRun(['llvm-dwarfdump-22', '--eh-frame', linked]), /^ +0x.*CFA=/),
    };
  }

  test.each(['mipsel-linux-gnu', 'mips-linux-gnu'])('hold what the assembly says: %s', (triple) => {
    const pipeline = createPipeline({ target: mips, triple, optLevel: 0 });
    const input = pipeline.emitAssembly(parseIR(MODULE));
    mustRun(['llvm-mc-22', `-triple=${triple}`, '-filetype=obj', '-o', join(folder, 'theirs.o')], { input });
    const ours = describeLinked('ours', pipeline.emitObject(parseIR(MODULE)));
    expect(ours).toEqual(describeLinked('theirs'));
    for (const lines of Object.values(ours)) expect(lines).not.toEqual([]);
  });

  test('hold a name that assembly cannot spell', () => {
    const source = '@"two\\0Alines" = global i32 0';
    const pipeline = createPipeline({ target: mips });
    expect(() => pipeline.emitAssembly(parseIR(source, { file: 'x.ll' }))).toThrow(
      /^x\.ll:1:1: .*cannot be written in assembly/,
    );
    writeFileSync(join(folder, 'name.o'), pipeline.emitObject(parseIR(source)));
    expect(mustRun(['llvm-nm-22', join(folder, 'name.o')])).toContain('B two\nlines');
  });
});

describeWith(['mipsel-linux-gnu-ld', 'llvm-nm-22'], 'a linker that drops unused sections', () => {
  const folder = scratchFolder();

  test('keeps what @llvm.used lists', () => {
    const ir = `@kept = internal global i32 1
      @named = internal global i32 2, section "table"
      @dropped = internal global i32 3
      @llvm.used = appending global [2 x ptr] [ptr @kept, ptr @named], section "llvm.metadata"
      define void @__start() { ret void }`;
    const [file, linked] = ['used.o', 'used'].map((name) => join(folder, name));
    writeFileSync(file, createPipeline({ target: mips, triple: 'mipsel-linux-gnu' }).emitObject(parseIR(ir)));
    mustRun(['mipsel-linux-gnu-ld', '--gc-sections', file, '-o', linked]);
    expect(mustRun(['llvm-nm-22', linked]).match(/kept|named|dropped/g)).toEqual(['kept', 'named']);
  });
});
