// -O0 has two ways to the same result: one walk over stencils, and the staged pipeline that makes them.
import { join } from 'node:path';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { aarch64 } from '@gisel/target-aarch64';
import { mips } from '@gisel/target-mips';
import { x86 } from '@gisel/target-x86';
import { describe, expect, test } from 'vitest';
import riscv from '../examples/target-riscv/src/index.js';
import { Toolchain, toolsFor } from './support/programs.js';
import { describeWith, mustRun } from './support/tools.js';

const STAGED = { startAfter: 'irtranslator' };
const TARGETS = [
  { arch: 'mipsel', target: mips },
  { arch: 'mips', target: mips },
  { arch: 'riscv64', target: riscv },
  { arch: 'x86_64', target: x86 },
  { arch: 'aarch64', target: aarch64 },
];

describeWith(['clang-22', ...toolsFor(...TARGETS.map(({ arch }) => arch))], 'the walk', () => {
  const tools = new Toolchain();
  const irOf = (arch, name, level) => {
    const flags = [
      `--target=${arch}-linux-gnu`,
      level,
      '-w',
      '-fno-inline',
      '-fno-pic',
      '-ffp-contract=off',
      '-S',
      '-emit-llvm',
    ];
    return parseIR(mustRun(['clang-22', ...flags, join(import.meta.dirname, 'programs', name), '-o-']));
  };

  test.each(TARGETS)('runs as the staged pipeline does on $arch, whatever it compiled before', ({ arch, target }) => {
    const create = () => createPipeline({ target, triple: `${arch}-linux-gnu`, optLevel: 0, verify: true });
    const pipeline = create();
    for (const ir of [
      irOf(arch, 'control.c', '-O0'),
      irOf(arch, 'control.c', '-O2'),
      irOf(arch, 'arithmetic.c', '-O2'),
    ]) {
      const [walked, staged] = [pipeline.emitObject(ir), pipeline.emitObject(ir, STAGED)].map((code) =>
        Buffer.from(code),
      );
      expect(walked.equals(staged)).toBe(false);
      expect(tools.execute({ arch }, tools.save(walked))).toBe(tools.execute({ arch }, tools.save(staged)));
      expect(walked.equals(create().emitObject(ir))).toBe(true);
    }
  });

  test.each(TARGETS)('keeps constants at the ends of immediates right on $arch', ({ arch, target }) => {
    const ends = [7, 11, 12, 15, 16, 27, 28, 31].flatMap((bits) => [-1, 0, 1].map((near) => 2 ** bits + near));
    const constants = [...ends, ...ends.map((end) => -end)].map((value) => value | 0);
    const operations = { add: (x, c) => x + c, sub: (x, c) => x - c, and: (x, c) => x & c, xor: (x, c) => x ^ c };
    const cases = constants.flatMap((c) => [
      ...Object.entries(operations).map(([name, compute]) => [`%r = ${name} i32 %x, ${c}`, compute(40000, c) | 0]),
      [`%r.c = icmp ult i32 %x, ${c}\n%r = zext i1 %r.c to i32`, Number(40000 < c >>> 0)],
      [`%r.c = icmp sgt i32 %x, ${c}\n%r = zext i1 %r.c to i32`, Number(40000 > c)],
    ]);
    const lines = cases.map(([text], i) =>
      `${text}\ncall i32 (ptr, ...) @printf(ptr @d, i32 %r)`.replaceAll('%r', `%r${i}`),
    );
    const ir = `@d = constant [4 x i8] c"%d \\00"
      @in = global i32 40000
      declare i32 @printf(ptr, ...)
      define i32 @main() {\n%x = load i32, ptr @in\n${lines.join('\n')}\nret i32 0\n}`;
    const object = createPipeline({ target, triple: `${arch}-linux-gnu`, optLevel: 0 }).emitObject(parseIR(ir));
    expect(tools.execute({ arch }, tools.save(object))).toBe(cases.map(([, result]) => `${result} `).join(''));
  });

  test('keeps a live-in register for all that read it on entry', () => {
    // Each ordering has a constant of its own there, beside the address of the global offset table.
    const ir = `@n = global i64 7, align 8
      define i32 @main() {
        ${['monotonic', 'acquire', 'seq_cst'].map((ordering, i) => `%v${i} = load atomic i64, ptr @n ${ordering}, align 8`).join('\n')}
        %sum = add i64 %v0, %v1
        %all = add i64 %sum, %v2
        %wrong = icmp ne i64 %all, 21
        %status = zext i1 %wrong to i32
        ret i32 %status
      }`;
    const object = createPipeline({ target: mips, optLevel: 0, relocationModel: 'pic' }).emitObject(parseIR(ir));
    expect(tools.execute({ arch: 'mipsel', dynamic: true }, tools.save(object))).toBe('');
  });
});

describe('which way is taken', () => {
  const chain = (length, attributes = '') => {
    const sums = Array.from({ length }, (_, i) => `%${i + 2} = add i32 %${i === 0 ? 0 : i + 1}, ${i + 1}`);
    return parseIR(`define i32 @f(i32 %0) ${attributes} {\n${sums.join('\n')}\nret i32 %${length + 1}\n}`);
  };
  const counting = () => {
    const seen: string[] = [];
    const pass = { name: 'count', run: (fn) => void seen.push(fn.name) };
    return { seen, pass, target: { ...riscv, passes: () => ({ afterSelect: [pass] }) } };
  };

  test('the stages see each shape once, and never the function', () => {
    const { seen, target } = counting();
    const pipeline = createPipeline({ target, optLevel: 0 });
    pipeline.emitObject(chain(1));
    const trials = seen.length;
    pipeline.emitObject(chain(1000));
    expect(seen).toEqual(new Array(trials).fill(''));
    expect(trials).toBeGreaterThan(0);
  });

  test('a pipeline does not keep stencils without bound, however few and long they are', () => {
    const { seen, target } = counting();
    const pipeline = createPipeline({ target, optLevel: 0 });
    const trialsFor = (module) => {
      seen.length = 0;
      pipeline.emitObject(module);
      return seen.length;
    };
    const product = (bits) =>
      `define void @f${bits}(ptr %p) { %a = load i${bits}, ptr %p  %b = mul i${bits} %a, %a  store i${bits} %b, ptr %p  ret void }`;
    const first = trialsFor(chain(1));
    expect(trialsFor(chain(1))).toBe(0);
    trialsFor(parseIR(Array.from({ length: 160 }, (_, i) => product(512 - i)).join('\n')));
    expect(trialsFor(chain(1))).toBe(first);
  });

  test("a plugin's pass sees the whole function", () => {
    const { seen, pass } = counting();
    const plugins = [{ name: 'count', passes: { afterSelect: [pass] } }];
    createPipeline({ target: riscv, optLevel: 0, plugins }).emitObject(chain(3));
    expect(seen).toEqual(['f']);
  });

  test.each([{}, { listener: {} }, { combines: {} }])('optnone means -O0 at any level, with %o', (options) => {
    const compile = (optLevel, attributes) =>
      createPipeline({ ...options, target: mips, optLevel }).emitAssembly(chain(9, attributes));
    expect(compile(2, 'noinline optnone')).toBe(compile(0, 'noinline optnone'));
    expect(compile(2, 'noinline')).not.toBe(compile(0, 'noinline'));
  });
});
