// What the kinds share: a pipeline for each machine, and what counts as a fault.
import { GiselError, InternalFault, createPipeline } from '@gisel/core';
import { aarch64 } from '@gisel/target-aarch64';
import { amdgpu } from '@gisel/target-amdgpu';
import { mips } from '@gisel/target-mips';
import { x86 } from '@gisel/target-x86';
import riscv from '../../../../examples/target-riscv/dist/index.js';

const made = new Map();

export function once(key, make) {
  if (!made.has(key)) made.set(key, make());
  return made.get(key);
}

/** One for each processor and object format. */
export const CPU_TRIPLES = [
  'x86_64-linux-gnu',
  'x86_64-w64-mingw32',
  'x86_64-pc-windows-msvc',
  'aarch64-linux-gnu',
  'arm64-apple-macosx13.0',
  'mipsel-linux-gnu',
  'riscv64-linux-gnu',
];

export const targetOf = (triple) =>
  [aarch64, amdgpu, mips, riscv, x86].find(({ architectures }) => architectures.includes(triple.split('-')[0]));
export const optionsFor = (machine) => ({ ...machine, target: targetOf(machine.triple) });
export const pipelineFor = (machine) => once(JSON.stringify(machine), () => createPipeline(optionsFor(machine)));

export function outcomeOf(action, Refusal = GiselError) {
  try {
    action();
    return 'accepted';
  } catch (error) {
    if (error instanceof Refusal && !(error instanceof InternalFault)) return 'refused';
    throw error;
  }
}

/** As a string of LLVM IR. */
export const quoted = (text) =>
  `"${text.replace(/["\\\0-\x1f]/g, (char) => `\\${char.charCodeAt(0).toString(16).padStart(2, '0')}`)}"`;
