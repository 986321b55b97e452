// Selected code against llc's own selector, under QEMU, on each kind of processor.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type PipelineOptions, createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';
import { describeWith, mustRun, scratchFolder } from '../../../test/support/tools.js';
import { cases } from './selection/cases.js';
import { idioms } from './selection/idioms.js';

const fixture = (name: string) => join(import.meta.dirname, 'selection', name);

function compile(ir: string, options: Partial<PipelineOptions>) {
  return createPipeline({ target: mips, optLevel: 0, verify: true, ...options }).emitObject(parseIR(ir));
}

function moduleOfCases(cases: Map<string, string>, prefix: string) {
  const functions = [...cases.values()].map(
    (body, i) => `define void @${prefix}${i}(ptr %m) {\n${body.replaceAll('SELF', prefix + i)}\n}`,
  );
  return ['@pairs = external global i8', ...functions].join('\n');
}

const pairTable = (cases: Map<string, string>) =>
  [
    ...[...cases].map((_, i) => `void ours${i}(u64 *), reference${i}(u64 *);`),
    `const struct pair pairs[] = {${[...cases.keys()].map((name, i) => `{"${name}", ours${i}, reference${i}}`)}, {0}};`,
  ].join('\n');

describeWith(['llc-22', 'clang-22', 'ld.lld-22', 'qemu-mipsel', 'qemu-mips'], 'every scalar rule', () => {
  const folder = scratchFolder();

  test.each([
    [0, 'mipsel', 'mips32', 'fp32', 'static', '24Kf'],
    [0, 'mips', 'mips32', 'fpxx', 'pic', '24Kf'],
    [0, 'mips', 'mips32r2', 'fp32', 'static', '24Kf'],
    [0, 'mipsel', 'mips32r2', 'fp64', 'pic', '24Kf'],
    [0, 'mips', 'mips32r6', 'fp64', 'static', 'mips32r6-generic'],
    [0, 'mipsel', 'mips32r6', 'fp64', 'pic', 'mips32r6-generic'],
    [2, 'mipsel', 'mips32', 'fpxx', 'static', '24Kf'],
    [2, 'mips', 'mips32r2', 'fp32', 'static', '24Kf'],
    [2, 'mipsel', 'mips32r2', 'fp64', 'pic', '24Kf'],
    [2, 'mips', 'mips32r6', 'fp64', 'pic', 'mips32r6-generic'],
  ] as const)('-O%i %s %s %s %s', { timeout: 120_000 }, (optLevel, architecture, cpu, fpu, relocationModel, model) => {
    const triple = `${architecture}-linux-gnu`;
    const features = fpu === 'fp32' ? '' : `+${fpu}`;
    const all = optLevel === 0 ? cases : new Map([...cases, ...idioms]);
    const here = { cwd: folder };
    writeFileSync(
      join(folder, 'ours.o'),
      compile(moduleOfCases(all, 'ours'), { optLevel, triple, cpu, features, relocationModel }),
    );
    const llc = ['llc-22', '-O0', '-fast-isel=0', `-mtriple=${triple}`, `-mcpu=${cpu}`, `-mattr=${features}`];
    mustRun([...llc, '-filetype=obj', '-o', 'reference.o'], { ...here, input: moduleOfCases(all, 'reference') });
    const clang = ['clang-22', `--target=${triple}`, `-march=${cpu}`, `-m${fpu}`, '-ffreestanding', '-fno-pic'];
    mustRun([...clang, '-include', fixture('compare.c'), '-xc', '-c', '-', '-o', 'main.o'], {
      ...here,
      input: pairTable(all),
    });
    mustRun([...clang, '-c', fixture('system-call.s')], here);
    mustRun(['ld.lld-22', 'main.o', 'system-call.o', 'ours.o', 'reference.o', '-o', 'program'], here);
    expect(mustRun([`qemu-${architecture}`, '-cpu', model, './program'], here)).toBe('done\n');
  });
});

describeWith(['mipsel-linux-gnu-gcc', 'qemu-mipsel'], 'addresses that belong to a thread or a frame', () => {
  const folder = scratchFolder();
  const models = ['', '(localdynamic)', '(initialexec)', '(localexec)'];
  const ir = [
    ...models.flatMap((model, i) => [
      `@variable${i} = thread_local${model} global [2 x i32] [i32 0, i32 ${i + 10}]`,
      `define ptr @address${i}() { ret ptr getelementptr (i32, ptr @variable${i}, i32 1) }`,
    ]),
    'define ptr @thread_pointer() { %p = call ptr @llvm.thread.pointer()  ret ptr %p }',
    'define ptr @frame_address() { %p = call ptr @llvm.frameaddress(i32 0)  ret ptr %p }',
    'define ptr @return_address() { call ptr @address0()  %p = call ptr @llvm.returnaddress(i32 0)  ret ptr %p }',
  ].join('\n');

  test.each(['static', 'pic'] as const)('%s', { timeout: 60_000 }, (relocationModel) => {
    writeFileSync(join(folder, 'ours.o'), compile(ir, { cpu: 'mips32r2', features: '+fpxx', relocationModel }));
    mustRun(['mipsel-linux-gnu-gcc', '-static', '-pthread', fixture('threads.c'), 'ours.o', '-o', 'program'], {
      cwd: folder,
    });
    expect(mustRun(['qemu-mipsel', './program'], { cwd: folder })).toBe('done\n');
  });
});
