// Compiles a kernel with gisel or with llc, and runs one group of it on the simulator.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { loadCodeObject } from '@gisel/sim-amdgpu';
import { amdgpu } from '@gisel/target-amdgpu';
import { mustRun } from '../../../../test/support/tools.js';

export type Machine = { cpu: string; features?: string };

export const WAVE64 = '+wavefrontsize64';
export const waveSizeOf = ({ cpu, features }: Machine) => (cpu.startsWith('gfx1') && features !== WAVE64 ? 32 : 64);

export const ourObject = (ir: string, machine: Machine, optLevel = 2) =>
  createPipeline({ target: amdgpu, ...machine, optLevel, verify: true }).emitObject(parseIR(ir));

export function llcObject(ir: string, { cpu, features = '' }: Machine, folder: string) {
  const object = join(folder, 'llc.o');
  mustRun(
    ['llc-22', '-mtriple=amdgcn-amd-amdhsa', `-mcpu=${cpu}`, `-mattr=${features}`, '-filetype=obj', '-o', object],
    { input: ir },
  );
  return readFileSync(object);
}

export function launch(object: Uint8Array, kernel: string, lanes: number, ...buffers: ArrayBufferView[]) {
  loadCodeObject(object).run({ kernel, groups: [1], groupSize: [lanes], args: buffers.map((buffer) => ({ buffer })) });
}
