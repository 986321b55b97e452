// A compile that goes through MIR text after every pass gives the same code as one that never stops.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type PipelineOptions, createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { parseMIR, printMIR } from '@gisel/mir-io';
import { aarch64 } from '@gisel/target-aarch64';
import { amdgpu } from '@gisel/target-amdgpu';
import { mips } from '@gisel/target-mips';
import { x86 } from '@gisel/target-x86';
import { expect, test } from 'vitest';
import riscv from '../../examples/target-riscv/src/index.js';
import { describeWith, mustRun } from '../support/tools.js';

/** Returns the MIR after each pass. */
function expectSameCode(options: PipelineOptions, ir: string) {
  const pipeline = createPipeline(options);
  const stages = new Map<string, string>();
  let module = parseIR(ir);
  for (const pass of pipeline.passNames) {
    stages.set(pass, printMIR(pipeline.runPasses(module, [pass])));
    module = parseMIR(stages.get(pass), pipeline);
  }
  const resumed = pipeline.emitAssembly(module, { startAfter: pipeline.passNames.at(-1) });
  // A range keeps -O0 from taking its one walk, which has no passes to stop after.
  expect(resumed).toBe(pipeline.emitAssembly(parseIR(ir), { startAfter: 'irtranslator' }));
  return stages;
}

function expectLlcToRead(stages: Map<string, string>, passes: string[], ...flags: string[]) {
  for (const input of [...passes.map((pass) => stages.get(pass)), [...stages.values()].at(-1)]) {
    expect(mustRun(['llc-22', '-x=mir', '-run-pass=none', ...flags, '-o', '-'], { input })).toMatch(/^name: +main$/m);
  }
}

describeWith(['clang-22', 'llc-22'], 'stopping after every pass', () => {
  const scalar = (triple: string, ...flags: string[]) =>
    mustRun([
      'clang-22',
      `--target=${triple}`,
      ...flags,
      '-gline-tables-only',
      '-S',
      '-emit-llvm',
      '-o-',
      join(import.meta.dirname, 'scalar.c'),
    ]);

  test.each([0, 2])('MIPS at -O%i', (optLevel) => {
    const ir = scalar('mipsel-linux-gnu', '-O2', '-fPIC');
    const stages = expectSameCode({ target: mips, optLevel, relocationModel: 'pic' }, ir);
    expectLlcToRead(stages, [
      'irtranslator',
      'regbankselect',
      'finalize-isel',
      'twoaddressinstruction',
      'prologepilog',
    ]);
  });

  test.each([0, 2])('RISC-V at -O%i', (optLevel) => {
    expectSameCode({ target: riscv, optLevel }, scalar('riscv64-linux-gnu', '-O2', '-fno-pic'));
  });

  test.each([0, 2])('x86-64 at -O%i', (optLevel) => {
    const ir = scalar('x86_64-linux-gnu', '-O2', '-fPIC', '-fstack-protector-strong', '-fcf-protection');
    expectSameCode({ target: x86, optLevel, relocationModel: 'pic' }, ir);
  });

  test.each([0, 2])('AArch64 at -O%i', (optLevel) => {
    const ir = scalar('aarch64-linux-gnu', '-O2', '-fPIC', '-fstack-protector-strong', '-mbranch-protection=standard');
    expectSameCode({ target: aarch64, optLevel, relocationModel: 'pic' }, ir);
  });

  test.each([
    [0, 'gfx1100'],
    [2, 'gfx900'],
  ])('AMDGPU at -O%i', (optLevel, cpu) => {
    const kernel = readFileSync(join(import.meta.dirname, 'kernel.ll'), 'utf8');
    const ir = kernel.replace('  %s1 =', '  call void asm sideeffect "s_nop 0", "v,s"(i32 %near, i32 %groups)\n$&');
    const stages = expectSameCode({ target: amdgpu, optLevel, cpu }, ir);
    expectLlcToRead(stages, ['irtranslator', 'legalizer', 'prologepilog'], `-mcpu=${cpu}`);
  });
});
