// The passes that hide the latency of memory, or save accesses to it.
import type { MachineFunction, Pass } from '@gisel/core';
import { machineScheduler, markObjects, mergeAccesses } from '@gisel/core/latency';
import type { RegClass } from '@gisel/core/target';
import { gpuOf } from '../gpu.js';
import { mostWaves, sgprLimit, vgprLimit } from '../occupancy.js';
import { Bank } from '../registers.js';
import { aliasing } from './aliasing.js';
import { mergeRules } from './merging.js';

/** As many as leave room for the waves that would fit anyway. */
function registerLimit(fn: MachineFunction, { bank }: RegClass, needed: number): number {
  const gpu = gpuOf(fn.subtarget);
  const limitFor = bank === Bank.sgpr ? sgprLimit : vgprLimit;
  let waves = mostWaves(gpu);
  while (waves > 1 && limitFor(gpu, waves) < needed) waves--;
  return limitFor(gpu, waves);
}

export const onGenericCode: readonly Pass[] = [markObjects(aliasing), mergeAccesses(mergeRules)];

export const onSelectedCode: readonly Pass[] = [machineScheduler({ aliasing, registerLimit })];
