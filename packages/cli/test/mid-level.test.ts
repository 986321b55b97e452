import { G, createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { parseMIR, printMIR } from '@gisel/mir-io';
import { PassRecorder } from '@gisel/pass-view';
import { mips } from '@gisel/target-mips';
import { x86 } from '@gisel/target-x86';
import { expect, test } from 'vitest';
import riscv from '../../../examples/target-riscv/src/index.js';
import { Toolchain, toolsFor } from '../../../test/support/programs.js';
import { describeWith, giselCommand, mustRun } from '../../../test/support/tools.js';
import { midLevel } from '../scripts/fuzz/mid-level.mjs';
import { Random } from '../scripts/fuzz/mutate.mjs';
import { BYTES, unoptimisedProgram } from '../scripts/fuzz/unoptimised-program.mjs';

const seeds = (count: number) => Array.from({ length: count }, (_, i) => i + 1);
const fuzz = (kind, count: number) => seeds(count).forEach((seed) => kind.run(kind.make(new Random(seed))));

test('every pass changes some random program, and none changes what the interpreter finds', () => {
  const passes = new Set();
  fuzz(
    midLevel((pass) => passes.add(pass)),
    200,
  );
  const expected = `promote-slots split-slots propagate-constants simplify-flow mid-level-combiner number-values forward-loads
    thread-jumps inline loop-self-calls rotate-loops add-preheaders hoist-loads unroll-loops dead-stores form-switches
    form-selects mark-tail-calls dead-code`;
  expect([...passes]).toEqual(expect.arrayContaining(expected.split(/\s+/)));
});

test('a pass that loses a store is noticed', () => {
  const loseStore = (pass, fn) => {
    const all = pass === 'forward-loads' ? fn.blocks().flatMap((block) => block.instructions()) : [];
    all.findLast(({ opcode }) => opcode === G.STORE)?.erase();
  };
  expect(() => fuzz(midLevel(loseStore), 50)).toThrow(/forward-loads makes f\d give/);
});

/** Many programs in one, which prints what each returns. */
function together(count: number) {
  const calls = seeds(count).map(
    (seed) =>
      `%r${seed} = call i32 @p${seed}.main(i32 2, i32 5, ptr @buffer)\ncall i32 (ptr, ...) @printf(ptr @format, i32 %r${seed})`,
  );
  return `${seeds(count)
    .map((seed) => unoptimisedProgram(new Random(seed), `p${seed}.`))
    .join('')}
    @buffer = global [${BYTES} x i8] zeroinitializer, align 8
    @format = constant [4 x i8] c"%x\\0A\\00"
    declare i32 @printf(ptr, ...)
    define i32 @main() {\n${calls.join('\n')}\nret i32 0\n}`;
}

describeWith(
  [...toolsFor('x86_64', 'mips', 'riscv64'), 'llc-22'],
  "random programs print what llc's build does",
  () => {
    const tools = new Toolchain();
    const text = together(60);
    test.each(Object.entries({ x86_64: x86, mips, riscv64: riscv }))('%s', (arch, target) => {
      const triple = `${arch}-linux-gnu`;
      const abi = arch === 'riscv64' ? ['-mattr=+m,+d', '-target-abi=lp64d'] : [];
      const expected = tools.execute(
        { arch },
        tools.make('.o', ['llc-22', '-O0', `-mtriple=${triple}`, ...abi, '-filetype=obj'], text),
      );
      const object = createPipeline({ target, triple, optLevel: 3 }).emitObject(parseIR(text));
      expect(tools.execute({ arch }, tools.save(object))).toBe(expected);
    });
  },
);

test('a compile that is stopped after the optimiser and resumed gives the same code', () => {
  const [pipeline, text] = [createPipeline({ target: mips, optLevel: 3 }), together(5)];
  const stopped = printMIR(pipeline.runPasses(parseIR(text), { stopAfter: 'irtranslator' }));
  const instructionsOf = (assembly: string) => assembly.replace(/\s*#.*/g, '').match(/^\t[a-z].*/gm);
  const resumed = pipeline.emitAssembly(parseMIR(stopped, pipeline), { startAfter: 'irtranslator' });
  expect(instructionsOf(resumed)).toEqual(instructionsOf(pipeline.emitAssembly(parseIR(text))));
});

test('the pass recorder keeps one history for each function', () => {
  const recorder = new PassRecorder();
  createPipeline({ target: mips, optLevel: 3, listener: recorder }).emitAssembly(parseIR(together(1)));
  const [main, ...others] = recorder.functions.filter(({ name }) => name === 'main');
  expect(others).toEqual([]);
  expect(main.passes.map(({ name }) => name).join()).toMatch(/^irtranslator,.*,inline,.*,lower-calls,.*,regalloc,/);
});

test('an error in a function that nothing calls is still reported', () => {
  const text =
    'define internal void @unused() {\n  call void @llvm.no.such.thing()\n  ret void\n}\ndeclare void @llvm.no.such.thing()';
  expect(() => createPipeline({ target: mips, optLevel: 3 }).emitAssembly(parseIR(text))).toThrow(/:2:3: error/);
});

test('inlining that would double the code at each level stays within its budget', () => {
  const levels = seeds(40).map(
    (n) => `define internal void @f${n}() alwaysinline {\ncall void @f${n - 1}()\ncall void @f${n - 1}()\nret void\n}`,
  );
  const text = `declare void @f0()\n${levels.join('\n')}\n@root = global ptr @f40`;
  const { functions } = createPipeline({ target: mips, optLevel: 3 }).runPasses(parseIR(text), {
    stopAfter: 'irtranslator',
  });
  const calls = functions.flatMap((fn) => fn.entry.instructions().filter(({ opcode }) => opcode.isCall));
  expect(calls.length).toBeGreaterThan(1000);
  expect(calls.length).toBeLessThan(60_000);
});

test('the command loads the optimiser only for -O3', () => {
  const spy = `const fs = require('fs'), read = fs.readFileSync;
    fs.readFileSync = (path, ...rest) => (/mid-level/.test(path) && console.log('loaded'), read(path, ...rest));
    process.argv.splice(1, 0, ${JSON.stringify(giselCommand[1])}); require(process.argv[1]);`;
  const loads = (level: string) =>
    mustRun([process.execPath, '-e', spy, 'llc', level, '-mtriple=mipsel-linux-gnu'], {
      input: 'define void @f() { ret void }',
    }).includes('loaded');
  expect(['-O0', '-O2', '-O3'].map(loads)).toEqual([false, false, true]);
});
