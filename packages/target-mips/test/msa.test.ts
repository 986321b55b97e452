// Runs MSA code on QEMU's P5600, in both byte orders, against values that are worked out here.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';
import { describeWith, mustRun, scratchFolder } from '../../../test/support/tools.js';

type Lane = number | bigint;
interface Case {
  name: string;
  lane: string;
  /** Computes %r from the vectors %a and %b. T is their type. */
  body: string;
  expected: Lane[];
}

const SHAPES = { i8: 'b', i16: 'h', i32: 'w', i64: 'd', float: 'w', double: 'd' };
const bitsOf = (lane: string) => ({ float: 32, double: 64 })[lane] ?? Number(lane.slice(1));
const isFloat = (lane: string) => !lane.startsWith('i');
const typeOf = (lane: string) => `<${128 / bitsOf(lane)} x ${lane}>`;

function inputs(lane: string): Lane[][] {
  const length = 128 / bitsOf(lane);
  if (isFloat(lane))
    return [
      [-1.5, 6.25, -0, 1000],
      [4, -0.25, 3, -4096],
    ].map((all) => all.slice(0, length));
  const spread = (seed: bigint, shift: number) =>
    Array.from({ length }, (_, i) => (BigInt.asIntN(bitsOf(lane), seed * BigInt(i + 1)) >> BigInt(shift)) | 1n);
  return [spread(0x9e3779b97f4a7c95n, 0), spread(0x5851f42d4c957f2dn, 3)];
}

function casesOf(lane: string): Case[] {
  const [a, b] = inputs(lane);
  const cases: Case[] = [];
  const add = (name: string, body: string, compute) =>
    cases.push({ name: `${name} ${lane}`, lane, body, expected: a.map((x, i) => compute(x, b[i], i)) });
  const intrinsic = (name: string, operands: string, compute) =>
    add(name, `%r = call T @llvm.mips.${name}.${SHAPES[lane]}(${operands})`, compute);
  const binary = (name: string, stem: string, compute) => {
    add(name, `%r = ${name} T %a, %b`, compute);
    intrinsic(stem, 'T %a, T %b', compute);
  };
  const plus = isFloat(lane) ? 'fadd' : 'add';
  const unsigned = (x: bigint) => BigInt.asUintN(bitsOf(lane), x);
  if (isFloat(lane)) {
    binary('fadd', 'fadd', (x, y) => x + y);
    binary('fsub', 'fsub', (x, y) => x - y);
    binary('fmul', 'fmul', (x, y) => x * y);
    binary('fdiv', 'fdiv', (x, y) => x / y);
    add('fabs', '%r = call T @llvm.fabs(T %a)', Math.abs);
    add('fneg', '%r = fneg T %a', (x) => -x);
    add('sqrt', '%m = call T @llvm.fabs(T %b)\n%r = call T @llvm.sqrt(T %m)', (_, y) => Math.sqrt(Math.abs(y)));
    add('fsqrt', `%m = fmul T %b, %b\n%r = call T @llvm.mips.fsqrt.${SHAPES[lane]}(T %m)`, (_, y) => Math.abs(y));
    intrinsic('fmax.a', 'T %a, T %b', (x, y) => (Math.abs(x) > Math.abs(y) ? x : y));
  } else {
    binary('add', 'addv', (x, y) => x + y);
    binary('sub', 'subv', (x, y) => x - y);
    binary('mul', 'mulv', (x, y) => x * y);
    binary('sdiv', 'div.s', (x, y) => x / y);
    binary('srem', 'mod.s', (x, y) => x % y);
    binary('udiv', 'div.u', (x, y) => unsigned(x) / unsigned(y));
    binary('urem', 'mod.u', (x, y) => unsigned(x) % unsigned(y));
    intrinsic('addvi', 'T %a, i32 31', (x) => x + 31n);
    intrinsic('subvi', 'T %a, i32 17', (x) => x - 17n);
    add('lane by lane', '%s = add T %a, %b\n%x = xor T %s, %a\n%r = sub T %x, %b', (x, y) => ((x + y) ^ x) - y);
  }
  const sum = (x, y) => x + y;
  add('a call', `%s = ${plus} T %a, %b\n%r = call T @second.${lane}(i32 1, T %a, T %s)`, sum);
  add('across a call', `call void @clobber()\n%r = ${plus} T %a, %b`, sum);
  add(
    'a lane',
    `%s = ${plus} T %a, %b\n%x = extractelement T %s, i32 1\n%r = insertelement T %a, ${lane} %x, i32 0`,
    (x, _, i) => (i === 0 ? sum(a[1], b[1]) : x),
  );
  add('a select', `%c = load volatile i1, ptr @yes\n%s = ${plus} T %a, %b\n%r = select i1 %c, T %s, T %a`, sum);
  add(
    'a loop',
    `br label %loop\nloop:\n%v = phi T [%a, %entry], [%r, %loop]\n%n = phi i1 [true, %entry], [false, %loop]
     %r = ${plus} T %v, %b\nbr i1 %n, label %loop, label %end\nend:`,
    (x, y) => x + y + y,
  );
  add(
    'a bitcast',
    `%s = ${plus} T %a, %b\n%h = bitcast T %s to <8 x i16>\n%z = load volatile <8 x i16>, ptr @zeros
     %k = add <8 x i16> %h, %z\nstore volatile <8 x i16> %k, ptr %cell\n%r = load volatile T, ptr %cell`,
    sum,
  );
  add(
    'far and odd addresses',
    `%big = alloca [5000 x i8]\n%odd = getelementptr i8, ptr %big, i32 3\n%far = getelementptr i8, ptr %big, i32 4800
     store volatile T %a, ptr %odd, align 1\nstore volatile T %b, ptr %far, align 8\ncall void @clobber()
     %x = load volatile T, ptr %odd, align 1\n%y = load volatile T, ptr %far, align 8\n%r = ${plus} T %x, %y`,
    sum,
  );
  add(
    'inline assembly',
    `%r = call T asm "${isFloat(lane) ? 'fadd' : 'addv'}.${SHAPES[lane]} \${0:w}, \${1:w}, \${2:w}", "=f,f,f"(T %a, T %b)`,
    sum,
  );
  const many = Array.from({ length: 36 }, (_, n) => n);
  add(
    'spills',
    `${many.map((n) => `%v${n} = load volatile T, ptr @b.${lane}`).join('\n')}\n%t0 = load volatile T, ptr @a.${lane}
     ${many.map((n) => `%${n === 35 ? 'r' : `t${n + 1}`} = ${plus} T %t${n}, %v${n}`).join('\n')}`,
    (x, y) => many.reduce((total) => total + y, x),
  );
  return cases;
}

const CASES = Object.keys(SHAPES).flatMap(casesOf);

function program(cases: Case[]) {
  const literal = (value: Lane) =>
    Object.is(value, -0) ? '-0.0' : typeof value === 'number' ? value.toFixed(2) : value;
  const perLane = Object.keys(SHAPES).map((lane) => {
    const [a, b] = inputs(lane).map((values) => values.map((value) => `${lane} ${literal(value)}`).join(', '));
    const T = typeOf(lane);
    return `@a.${lane} = global ${T} <${a}>\n@b.${lane} = global ${T} <${b}>
      define ${T} @second.${lane}(i32 %n, ${T} %x, ${T} %y) noinline { ret ${T} %y }`;
  });
  const functions = cases.map(({ lane, body }, i) =>
    `define void @case${i}() {\nentry:\n%cell = alloca T
      %a = load volatile T, ptr @a.${lane}\n%b = load volatile T, ptr @b.${lane}\n${body}
      store T %r, ptr getelementptr (i8, ptr @out, i32 ${16 * i})\nret void\n}`
      .replaceAll(/\bT\b/g, typeOf(lane))
      .replaceAll(/llvm\.(fabs|sqrt)/g, `$&.v${128 / bitsOf(lane)}f${bitsOf(lane)}`),
  );
  return `${[...perLane, ...functions].join('\n')}
    @out = global [${cases.length} x i128] zeroinitializer, align 16
    @zeros = global i128 0, align 16
    @yes = global i1 true
    declare void @clobber()
    define void @run() {\n${cases.map((_, i) => `call void @case${i}()`).join('\n')}\nret void\n}`;
}

/** `clobber` keeps what o32 asks: the low 64 bits of the even registers from $f20 up. */
const start = (bytes: number) => `
  .globl __start, clobber
  __start: addiu $sp, $sp, -16; jal run
  li $4, 1; la $5, out; li $6, ${bytes}; li $2, 4004; syscall
  li $4, 0; li $2, 4001; syscall
  clobber: addiu $sp, $sp, -8
  .irp n, ${Array.from({ length: 32 }, (_, n) => n).join()}
  sdc1 $f\\n, 0($sp); ldi.b $w\\n, 85
  .if \\n >= 20 && \\n % 2 == 0
  lw $8, LOW($sp); insert.w $w\\n[0], $8; lw $8, 4 - LOW($sp); insert.w $w\\n[1], $8
  .endif
  .endr
  addiu $sp, $sp, 8; jr $ra`;

function lanesAt(view: DataView, start: number, lane: string, little: boolean): Lane[] {
  const bits = bitsOf(lane);
  const read = isFloat(lane) ? `getFloat${bits}` : bits === 64 ? 'getBigInt64' : `getInt${bits}`;
  const values = Array.from({ length: 128 / bits }, (_, i) => view[read](start + (i * bits) / 8, little));
  return isFloat(lane) ? values : values.map(BigInt);
}

const rounded = (lane: string, value: Lane) =>
  lane === 'float' ? Math.fround(value) : lane === 'double' ? value : BigInt.asIntN(bitsOf(lane), value);

describeWith(['llvm-mc-22', 'ld.lld-22', 'qemu-mipsel', 'qemu-mips'], 'MSA', () => {
  const folder = scratchFolder();
  const [first, object, executable] = ['start.o', 'cases.o', 'cases'].map((name) => join(folder, name));
  const features = '+fp64,+msa,+nan2008,+noabicalls';

  test.each([
    { arch: 'mipsel', optLevel: 0, output: 'object' },
    { arch: 'mipsel', optLevel: 2, output: 'assembly' },
    { arch: 'mips', optLevel: 2, output: 'assembly' },
  ])('$arch at -O$optLevel, as $output', ({ arch, optLevel, output }) => {
    const [triple, little] = [`${arch}-linux-gnu`, arch === 'mipsel'];
    const cases = CASES.filter(({ body }) => output === 'assembly' || !body.includes(' asm '));
    const pipeline = createPipeline({ target: mips, triple, cpu: 'mips32r5', features, optLevel, verify: true });
    const assemble = (input: string, to: string) =>
      mustRun(['llvm-mc-22', `-triple=${triple}`, '-mcpu=mips32r5', `-mattr=${features}`, '-filetype=obj', '-o', to], {
        input,
      });
    assemble(start(16 * cases.length).replaceAll('LOW', little ? '0' : '4'), first);
    const source = parseIR(program(cases));
    if (output === 'object') writeFileSync(object, pipeline.emitObject(source));
    else assemble(pipeline.emitAssembly(source), object);
    mustRun(['ld.lld-22', first, object, '-o', executable]);

    const { status, stdout } = spawnSync(`qemu-${arch}`, ['-cpu', 'P5600', executable], { timeout: 60_000 });
    expect(status).toBe(0);
    const view = new DataView(stdout.buffer, stdout.byteOffset);
    const table = (lanes) =>
      cases.map((each, i) => `${each.name}: ${lanes(each, i).map((x) => (Object.is(x, -0) ? '-0' : x))}`);
    expect(table(({ lane }, i) => lanesAt(view, 16 * i, lane, little))).toEqual(
      table(({ lane, expected }) => expected.map((value) => rounded(lane, value))),
    );
  });
});
