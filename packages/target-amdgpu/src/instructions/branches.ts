import type { Opcode } from '@gisel/core';
import { lazy } from '@gisel/core/target';
import { Op } from './index.js';

/** For each conditional branch, the one that is taken where it is not. */
export const oppositeBranches = lazy(() => {
  const pairs = [
    [Op.S_CBRANCH_SCC0, Op.S_CBRANCH_SCC1],
    [Op.S_CBRANCH_VCCZ, Op.S_CBRANCH_VCCNZ],
    [Op.S_CBRANCH_EXECZ, Op.S_CBRANCH_EXECNZ],
  ];
  return new Map<Opcode, Opcode>(pairs.flatMap(([a, b]) => [[a, b] as const, [b, a] as const]));
});
