// The counters of outstanding operations, and the S_WAITCNT field that sets a limit for each.
import { Builder } from '@gisel/core';
import { Gen } from '../gpu.js';
import { gatherBits, scatterBits } from '../instructions/immediates.js';
import { Op } from '../instructions/index.js';
import { R } from '../registers.js';

export enum Counter {
  /** Vector memory. From GFX10 on, only what returns a value. */
  Vm,
  Exp,
  /** LDS, GDS, scalar memory and messages. */
  Lgkm,
  /** Vector stores, from GFX10 on. It has an instruction of its own. */
  Vs,
  /** GFX12 counts these apart: image accesses with a sampler, ray tracing, and scalar memory with messages. */
  Sample,
  Bvh,
  Km,
}

export const COUNTERS = [Counter.Vm, Counter.Exp, Counter.Lgkm, Counter.Vs, Counter.Sample, Counter.Bvh, Counter.Km];
/** As sets of bits: those of vector memory that returns a value, and all that hold registers. */
export const VECTOR_LOADS = (1 << Counter.Vm) | (1 << Counter.Sample);
export const LOADS = VECTOR_LOADS | (1 << Counter.Exp) | (1 << Counter.Lgkm) | (1 << Counter.Km);

/** By counter: how many operations may still be outstanding. */
export type Limits = number[];

export const UNLIMITED = 64;

export const noLimits = (): Limits => COUNTERS.map(() => UNLIMITED);

/** The bits of S_WAITCNT's immediate that hold each of the first three. They need not be neighbours. */
export function waitFields(gen: Gen): readonly number[] {
  if (gen >= Gen.GFX11) return [0xfc00, 0x7, 0x3f0];
  return [gen >= Gen.GFX9 ? 0xc00f : 0xf, 0x70, gen >= Gen.GFX10 ? 0x3f00 : 0xf00];
}

/** A field of all ones waits for nothing, so a limit that is too large for it becomes the largest that does wait. */
function encodeLimits(limits: Limits, gen: Gen): number {
  let immediate = 0;
  waitFields(gen).forEach((field, counter) => {
    const limit = limits[counter];
    immediate |= limit === UNLIMITED ? field : scatterBits(Math.min(limit, gatherBits(field, field) - 1), field);
  });
  return immediate;
}

export function decodeLimits(immediate: number, gen: Gen): Limits {
  const limits = noLimits();
  waitFields(gen).forEach((field, counter) => {
    if ((immediate & field) !== field) limits[counter] = gatherBits(immediate, field);
  });
  if (gen >= Gen.GFX12) [limits[Counter.Sample], limits[Counter.Km]] = [limits[Counter.Vm], limits[Counter.Lgkm]];
  return limits;
}

/** GFX12's instruction for each counter. */
const OWN_WAITS = ['LOADCNT', 'EXPCNT', 'DSCNT', 'STORECNT', 'SAMPLECNT', 'BVHCNT', 'KMCNT'] as const;
/** The greatest limit that waits for anything. */
const GREATEST = 62;

export function buildWait(b: Builder, limits: Limits, gen: Gen): void {
  const isSet = (counter: Counter): boolean => limits[counter] < UNLIMITED;
  if (gen < Gen.GFX12) {
    if (isSet(Counter.Vm) || isSet(Counter.Exp) || isSet(Counter.Lgkm))
      b.insert(Op.S_WAITCNT, [encodeLimits(limits, gen)]);
    if (gen >= Gen.GFX10 && isSet(Counter.Vs)) b.insert(Op.S_WAITCNT_VSCNT, [R.sgpr_null, limits[Counter.Vs]]);
    return;
  }
  const limitOf = (counter: Counter): number => Math.min(limits[counter], GREATEST);
  // LDS can share an instruction with loads or with stores.
  const paired = isSet(Counter.Lgkm) ? [Counter.Vm, Counter.Vs].find(isSet) : undefined;
  if (paired !== undefined) {
    const opcode = paired === Counter.Vm ? Op.S_WAIT_LOADCNT_DSCNT : Op.S_WAIT_STORECNT_DSCNT;
    b.insert(opcode, [(limitOf(paired) << 8) | limitOf(Counter.Lgkm)]);
  }
  for (const counter of COUNTERS) {
    const isDone = paired !== undefined && (counter === paired || counter === Counter.Lgkm);
    if (isSet(counter) && !isDone) b.insert(Op[`S_WAIT_${OWN_WAITS[counter]}`], [limitOf(counter)]);
  }
}
