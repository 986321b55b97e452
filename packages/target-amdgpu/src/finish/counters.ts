// The counters of outstanding operations, and the S_WAITCNT field that sets a limit for each.
import { Gen } from '../gpu.js';

export enum Counter {
  /** Vector memory. From GFX10 on, only what returns a value. */
  Vm,
  Exp,
  /** LDS, GDS, scalar memory and messages. */
  Lgkm,
  /** Vector stores, from GFX10 on. It has an instruction of its own. */
  Vs,
}

export const COUNTERS = [Counter.Vm, Counter.Exp, Counter.Lgkm, Counter.Vs];

/** By counter: how many operations may still be outstanding. */
export type Limits = number[];

export const UNLIMITED = 64;

export const noLimits = (): Limits => [UNLIMITED, UNLIMITED, UNLIMITED, UNLIMITED];

/** The bits of S_WAITCNT's immediate that hold each of the first three. They need not be neighbours. */
export function waitFields(gen: Gen): readonly number[] {
  if (gen >= Gen.GFX11) return [0xfc00, 0x7, 0x3f0];
  return [gen >= Gen.GFX9 ? 0xc00f : 0xf, 0x70, gen >= Gen.GFX10 ? 0x3f00 : 0xf00];
}

/** A field of all ones waits for nothing, so a limit that is too large for it becomes the largest that does wait. */
export function encodeLimits(limits: Limits, gen: Gen): number {
  let immediate = 0;
  waitFields(gen).forEach((field, counter) => {
    let [value, bits] = [limits[counter], 0];
    for (let rest = field; rest !== 0; rest &= rest - 1, value >>= 1) if (value & 1) bits |= rest & -rest;
    if (limits[counter] === UNLIMITED) immediate |= field;
    else immediate |= value > 0 || bits === field ? field & (field - 1) : bits;
  });
  return immediate;
}

export function decodeLimits(immediate: number, gen: Gen): Limits {
  const limits = noLimits();
  waitFields(gen).forEach((field, counter) => {
    if ((immediate & field) === field) return;
    limits[counter] = 0;
    for (let rest = field, bit = 1; rest !== 0; rest &= rest - 1, bit <<= 1) {
      if (immediate & rest & -rest) limits[counter] |= bit;
    }
  });
  return limits;
}
