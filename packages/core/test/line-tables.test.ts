// Each statement of the program stores the number of its own line, so the code itself says what the table should.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ModuleBuilder, T } from '@gisel/builder';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { amdgpu } from '@gisel/target-amdgpu';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';
import { describeWith, mustRun, scratchFolder } from '../../../test/support/tools.js';

const PROGRAM = `extern "C" { volatile int seen; }
#define MARK seen = __LINE__
#line 1000 "inner/hé ad.h"
static inline __attribute__((always_inline)) void inlined() {
  MARK;
}
inline __attribute__((noinline)) void shared() {
  MARK;
}
#line 2000 "main.cc"
void first(int n) {
  MARK;
  inlined();
  shared();
#line 2500
  MARK;
}
void second() {
  MARK;
}`;
const FILES = { 1001: 'inner/hé ad.h', 1004: 'inner/hé ad.h', 2001: 'main.cc', 2500: 'main.cc', 2503: 'main.cc' };

const TARGETS = {
  mips: { target: mips, triple: 'mips-linux-gnu', cpu: 'mips32r2', flags: ['-fno-pic'] },
  amdgpu: { target: amdgpu, triple: 'amdgcn-amd-amdhsa', cpu: 'gfx900', flags: ['-nogpulib', '-fvisibility=hidden'] },
};
const TOOLS = ['clang', 'ld.lld', 'llvm-mc', 'llvm-objdump', 'llvm-addr2line', 'llvm-dwarfdump'];

describeWith(TOOLS.map((tool) => `${tool}-22`), 'line tables', () => {
  const folder = scratchFolder();
  const [object, linked] = [join(folder, 'a.o'), join(folder, 'a.out')];
  const disassemble = (file: string) => mustRun(['llvm-objdump-22', '-d', '--no-print-imm-hex', file]);

  /** For each line number that the code of `file` loads, where the table puts the store that follows. */
  function placesOfStores(file: string) {
    const stores = [...disassemble(file).matchAll(/, (\d{4}|0x[0-9a-f]{3})\b[^]*?\n(.*(?:\tsw\t|_store_dword).*)/g)]
      .filter(([, number]) => Number(number) in FILES)
      .map(([, number, store]) => [Number(number), /([0-9A-Fa-f]+):/.exec(store.replace(/.*\/\//, ''))?.[1]]);
    const places = mustRun(['llvm-addr2line-22', '-e', file, ...stores.map(([, address]) => `0x${address}`)]).split('\n');
    return Object.fromEntries(stores.map(([number], i) => [number, places[i]]));
  }

  test.each([
    ['mips', 0, 'object'],
    ['mips', 2, 'object'],
    ['mips', 2, 'assembly'],
    ['amdgpu', 0, 'assembly'],
    ['amdgpu', 2, 'object'],
  ] as const)('%s at -O%i, as %s', (name, optLevel, form) => {
    const { target, triple, cpu, flags } = TARGETS[name];
    const clang = ['clang-22', `--target=${triple}`, `-mcpu=${cpu}`, ...flags, `-O${optLevel}`, '-fno-exceptions'];
    const settings = optLevel > 0 ? { 'function-sections': '' } : {};
    function compile(...more: string[]) {
      const ir = parseIR(mustRun([...clang, ...more, '-S', '-emit-llvm', '-xc++', '-', '-o-'], { input: PROGRAM }));
      const pipeline = createPipeline({ target, cpu, optLevel, settings });
      if (form === 'object') writeFileSync(object, pipeline.emitObject(ir));
      else {
        const input = pipeline.emitAssembly(ir);
        mustRun(['llvm-mc-22', `-triple=${triple}`, `-mcpu=${cpu}`, '-filetype=obj', '-o', object], { input });
      }
      return disassemble(object);
    }
    const plain = compile();
    expect(compile('-g', '-fdebug-compilation-dir=/project')).toBe(plain);

    // The second copy loses its comdat.
    mustRun(['ld.lld-22', name === 'mips' ? '-e0' : '-shared', '-z', 'muldefs', object, object, '-o', linked]);
    const expected = Object.entries(FILES).map(([line, file]) => [line, `/project/${file}:${line}`]);
    expect(placesOfStores(linked)).toEqual(Object.fromEntries(expected));
    expect(mustRun(['llvm-dwarfdump-22', '--verify', object])).toContain('No errors');
    if (name === 'mips') {
      expect(mustRun(['llvm-dwarfdump-22', '--debug-frame', linked])).toMatch(/\.debug_frame[^]*CFA=SP\w*\+\d+.*RA\w*=\[CFA-4\][^]*\.eh_frame/);
    }
  });

  test("the builder's positions, on request", () => {
    function build(lineTables: boolean) {
      const module = new ModuleBuilder('sum.calc', 'sum x =\n\n  x * x', { lineTables });
      module.defineFunction('sum', { params: [T.i32], result: T.i32 }, (f, x) => f.return(f.at(13).mul(x, x)));
      writeFileSync(object, createPipeline({ target: mips }).emitObject(module));
      const address = /(\w+):.*\tmul\t/.exec(disassemble(object))?.[1];
      return mustRun(['llvm-addr2line-22', '-e', object, `0x${address}`]);
    }
    expect(build(true)).toBe('sum.calc:3\n');
    expect(build(false)).toContain(':0');
  });
});

test('a call that describes a variable does not keep a tail call from being one', () => {
  const ir = `declare i32 @g()
    define i32 @f() {
      %r = tail call i32 @g()
      call void @llvm.dbg.value(metadata i32 %r, metadata !{}, metadata !DIExpression())
      ret i32 %r
    }`;
  expect(createPipeline({ target: mips }).emitAssembly(parseIR(ir))).toContain('\tj\tg\n');
});
