import { amdgpu } from '@gisel/target-amdgpu';
import { checkTarget } from '@gisel/target-kit';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';
import riscv from '../../../examples/target-riscv/src/index.js';

test.each([
  ['MIPS', { target: mips }],
  ['RISC-V', { target: riscv }],
  ['AMDGPU', { target: amdgpu, cpu: 'gfx900' }],
])('%s has no findings', (_, options) => {
  const { findings, trials } = checkTarget(options);
  expect(findings).toEqual([]);
  expect(trials).toBeGreaterThan(2000);
});
