// The passes that hide the latency of memory, or save accesses to it.
import type { MachineFunction, Pass } from '@gisel/core';
import { machineScheduler, markObjects, mergeAccesses, promoteArrays } from '@gisel/core/latency';
import type { RegClass } from '@gisel/core/target';
import { insertAluDelays } from '../finish/alu-delays.js';
import { insertClauses } from '../finish/hard-clauses.js';
import { leastWaves } from '../frame/budget.js';
import { gpuOf } from '../gpu.js';
import { mostWaves, sgprLimit, vgprLimit } from '../occupancy.js';
import { Bank } from '../registers.js';
import { aliasing } from './aliasing.js';
import { readWithoutUpdating } from './idempotent-atomics.js';
import { mergeRules } from './merging.js';
import { pairLdsAccesses } from './pair-lds.js';
import { placeLds } from './place-lds.js';
import { combineWaveAtomics } from './wave-atomics.js';

/** As many as leave room for the waves that would fit anyway. */
function registerLimit(fn: MachineFunction, { bank }: RegClass, needed: number): number {
  const gpu = gpuOf(fn.subtarget);
  const limitFor = bank === Bank.sgpr ? sgprLimit : vgprLimit;
  let waves = mostWaves(gpu);
  while (waves > 1 && limitFor(gpu, waves) < needed) waves--;
  return limitFor(gpu, waves);
}

/** A quarter of the VGPRs that the function may have. */
function wordsForArrays(fn: MachineFunction): number {
  const gpu = gpuOf(fn.subtarget);
  const asked = Number(fn.symbol.attributes.get('amdgpu-num-vgpr')) || Infinity;
  return fn.subtarget.has('promote-alloca') ? Math.min(asked, vgprLimit(gpu, leastWaves(fn, gpu))) / 4 : 0;
}

/** The combiner may turn arithmetic on integers into that on a pointer, which would then seem to stay in its object. */
export const beforeCombining: readonly Pass[] = [markObjects(aliasing)];

export const onGenericCode: readonly Pass[] = [
  promoteArrays(wordsForArrays),
  readWithoutUpdating,
  placeLds,
  mergeAccesses(mergeRules),
  combineWaveAtomics,
];

export const onSelectedCode: readonly Pass[] = [pairLdsAccesses, machineScheduler({ aliasing, registerLimit })];

export const onFinishedCode: readonly Pass[] = [insertClauses, insertAluDelays];
