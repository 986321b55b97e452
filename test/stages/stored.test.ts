// MIR that users have kept must go on compiling to right code. The files in stored/ were written by commit 2aa495c, from
// scalar.c and kernel.ll, with -stop-after. They are named TARGET.LEVEL.PASS.mir.gz, and are never written again.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { type PipelineOptions, createPipeline } from '@gisel/core';
import { parseMIR } from '@gisel/mir-io';
import { loadCodeObject } from '@gisel/sim-amdgpu';
import { amdgpu } from '@gisel/target-amdgpu';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';
import { Toolchain, toolsFor } from '../support/programs.js';
import { describeWith } from '../support/tools.js';

const FOLDER = join(import.meta.dirname, 'stored');
const BUILDS: Record<string, PipelineOptions> = {
  'mips.O0': { target: mips, optLevel: 0 },
  'mips.O2': { target: mips, optLevel: 2, relocationModel: 'pic' },
  'amdgpu.O0': { target: amdgpu, optLevel: 0, cpu: 'gfx1100' },
  'amdgpu.O2': { target: amdgpu, optLevel: 2, cpu: 'gfx900' },
};

const filesOf = (target: string) => readdirSync(FOLDER).filter((file) => file.startsWith(target));

function resume(file: string, emit: 'emitAssembly' | 'emitObject') {
  const [target, level, startAfter] = file.split('.');
  const pipeline = createPipeline({ ...BUILDS[`${target}.${level}`], verify: true });
  const text = gunzipSync(readFileSync(join(FOLDER, file))).toString();
  return pipeline[emit](parseMIR(text, pipeline, { file }), { startAfter });
}

describeWith(toolsFor('mipsel'), 'MIPS', () => {
  const tools = new Toolchain();
  test.each(filesOf('mips'))('%s', (file) => {
    const output = tools.execute({ arch: 'mipsel' }, tools.save(resume(file, 'emitAssembly')));
    expect(output).toBe('14.5 33 366503875922.5\n-96 1 45 92 -4\n');
  });
});

function resultOfLane(id: number) {
  let [steps, last] = [0, 0];
  for (let n = id; n > 1; steps++) [last, n] = [n, (n % 2 ? 3 * n + 1 : n) >> 1];
  const chosen = [[2, 3, 5, 7][id >> 4], 0, Math.trunc(id * 1.5), 0][id % 4];
  return ((id + 1) % 64) ** 2 + steps + last + chosen - 9 + 1000 + 1001;
}

test.each(filesOf('amdgpu'))('%s', (file) => {
  const [output, input] = [new Int32Array(64), Int32Array.of(1000, 0)];
  const args = [{ buffer: output }, { buffer: input }, { value: Int16Array.of(-9) }, { value: Float32Array.of(1.5) }];
  loadCodeObject(resume(file, 'emitObject')).run({ kernel: 'main', groups: [1], groupSize: [64], args });
  expect([...output]).toEqual(Array.from(output, (_, id) => resultOfLane(id)));
  expect(input[1]).toBe((63 * 64) / 2);
});
