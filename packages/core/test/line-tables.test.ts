// Each MARK stores one byte, and nothing else does, so the disassembly says where each line's code is.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ModuleBuilder, T } from '@gisel/builder';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { amdgpu } from '@gisel/target-amdgpu';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';
import { describeWith, mustRun, scratchFolder } from '../../../test/support/tools.js';

const PROGRAM = `inline volatile char seen;
#define MARK seen = 1
#line 1000 "inner/hé ad.h"
static inline __attribute__((always_inline)) void inlined() {
  MARK;
}
extern "C" inline __attribute__((noinline)) void shared() {
  MARK;
}
#line 2000 "main.cc"
static __attribute__((used)) void first(int n) {
  MARK;
  inlined();
  shared();
#line 2500
  MARK;
}
static __attribute__((used)) void second() {
  MARK;
}`;
const FIRST = ['first', 'main.cc:2001', 'inner/hé ad.h:1001', 'main.cc:2500'];
const SECOND = ['second', 'main.cc:2503'];
const SHARED = ['shared', 'inner/hé ad.h:1004'];

const TARGETS = {
  mips: { target: mips, triple: 'mips-linux-gnu', cpu: 'mips32r2', flags: ['-fno-pic'] },
  amdgpu: { target: amdgpu, triple: 'amdgcn-amd-amdhsa', cpu: 'gfx900', flags: ['-nogpulib', '-fvisibility=hidden'] },
};
const TOOLS = ['clang', 'ld.lld', 'llvm-mc', 'llvm-objdump', 'llvm-addr2line', 'llvm-dwarfdump'];

describeWith(
  TOOLS.map((tool) => `${tool}-22`),
  'line tables',
  () => {
    const folder = scratchFolder();
    const [object, linked] = [join(folder, 'a.o'), join(folder, 'a.out')];
    const disassemble = (file: string) => mustRun(['llvm-objdump-22', '-d', '--no-print-imm-hex', file]);

    /** For each function, its name and where the table puts its stores. */
    function placesOfStores(file: string) {
      const functions = disassemble(file).split(/^\w+ <.*(first|second|shared).*>:$/m);
      const addresses = functions.map((code) =>
        (code.match(/.*(\tsb\t|_store_byte).*/g) ?? []).map(
          (line) => `0x${/(\w+):/.exec(line.replace(/.*\/\//, ''))?.[1]}`,
        ),
      );
      const places = mustRun(['llvm-addr2line-22', '-e', file, ...addresses.flat()]).split('\n');
      const next = (count: number) => places.splice(0, count).map((place) => place.replace('/project/', ''));
      expect(places[0]).toMatch(/^\/project\//);
      return functions.flatMap((name, i) => (i % 2 === 1 ? [[name, ...next(addresses[i + 1].length)]] : [])).sort();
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
      mustRun(['ld.lld-22', name === 'mips' ? '-e0' : '-shared', object, object, '-o', linked]);
      expect(placesOfStores(linked)).toEqual([FIRST, FIRST, SECOND, SECOND, SHARED]);
      expect(mustRun(['llvm-dwarfdump-22', '--verify', object])).toContain('No errors');
      if (name === 'mips') {
        expect(mustRun(['llvm-dwarfdump-22', '--debug-frame', linked])).toMatch(
          /\.debug_frame[^]*CFA=SP\w*\+\d+.*RA\w*=\[CFA-4\][^]*\.eh_frame/,
        );
      }
    });

    test("the builder's positions, on request", () => {
      function build(lineTables: boolean) {
        const module = new ModuleBuilder({ file: 'sum.calc', text: 'sum x =\n\n  x * x', lineTables });
        module.defineFunction('sum', { params: [T.i32], result: T.i32 }, (f, x) => f.return(f.at(13).mul(x, x)));
        writeFileSync(object, createPipeline({ target: mips }).emitObject(module));
        const address = /(\w+):.*\tmul\t/.exec(disassemble(object))?.[1];
        return mustRun(['llvm-addr2line-22', '-e', object, `0x${address}`]);
      }
      expect(build(true)).toBe('sum.calc:3\n');
      expect(build(false)).toContain(':0');
    });
  },
);

test('a call that describes a variable does not keep a tail call from being one', () => {
  const ir = `declare i32 @g()
    define i32 @f() {
      %r = tail call i32 @g()
      call void @llvm.dbg.value(metadata i32 %r, metadata !{}, metadata !DIExpression())
      ret i32 %r
    }`;
  expect(createPipeline({ target: mips }).emitAssembly(parseIR(ir))).toContain('\tj\tg\n');
});
