// The passes that hide the latency of memory, or save accesses to it.
import type { MachineFunction, Pass } from '@gisel/core';
import { machineScheduler, markObjects, mergeAccesses } from '@gisel/core/latency';
import type { RegClass } from '@gisel/core/target';
import { insertAluDelays } from '../finish/alu-delays.js';
import { insertClauses } from '../finish/hard-clauses.js';
import { gpuOf } from '../gpu.js';
import { mostWaves, sgprLimit, vgprLimit } from '../occupancy.js';
import { Bank } from '../registers.js';
import { aliasing } from './aliasing.js';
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

export const onGenericCode: readonly Pass[] = [
  markObjects(aliasing),
  placeLds,
  mergeAccesses(mergeRules),
  combineWaveAtomics,
];

export const onSelectedCode: readonly Pass[] = [pairLdsAccesses, machineScheduler({ aliasing, registerLimit })];

export const onFinishedCode: readonly Pass[] = [insertClauses, insertAluDelays];
