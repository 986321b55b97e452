import type { Target } from '@gisel/core';
import type { TargetEntry } from '../targets.js';

/** Each is fetched when it is first chosen. */
export const LOADERS: Record<TargetEntry['family'], () => Promise<{ readonly default: Target }>> = {
  x86: () => import('@gisel/target-x86'),
  aarch64: () => import('@gisel/target-aarch64'),
  mips: () => import('@gisel/target-mips'),
  amdgpu: () => import('@gisel/target-amdgpu'),
  riscv: () => import('gisel-target-riscv'),
};
