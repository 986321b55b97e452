// The `latency` column of the rows. A GCN wave issues once in four cycles, which hides most arithmetic; an RDNA wave can
// issue in every cycle. The figures for memory are guesses at a miss in the first cache.
import { Gen, type Gpu } from '../gpu.js';
import type { Form } from './row.js';

const TRANSCENDENTAL = /^V_(EXP|LOG|RCP|RSQ|SQRT|SIN|COS)_(?!F64)/;

/** It runs on a unit of its own. */
export const isTranscendental = (base: Form['base']): boolean => TRANSCENDENTAL.test(base);

/** The first row whose pattern matches the name counts. */
const LATENCIES: readonly (readonly [names: RegExp, gcn: number, rdna: number])[] = [
  [/^(GLOBAL|FLAT|SCRATCH|T?BUFFER|IMAGE)_/, 80, 320],
  [/^DS_/, 16, 40],
  [/^S_(BUFFER_)?LOAD_/, 10, 32],
  [/^V_(S?MFMA|S?WMMA)/, 8, 32],
  [/^V_\w+_F64/, 1, 22],
  [TRANSCENDENTAL, 1, 10],
  [/^V_(MUL_(LO|HI)_[IU]32|MAD_[IU]64)/, 1, 8],
  [/^V_/, 1, 5],
  [/^S_/, 1, 2],
];

export function latencyOf(base: Form['base'], { gen }: Gpu): number {
  const [, gcn, rdna] = LATENCIES.find(([names]) => names.test(base)) ?? [undefined, 1, 1];
  return gen >= Gen.GFX10 ? rdna : gcn;
}
