// How many registers a function may use, and which of them the allocator must leave alone.
//
// What the frame will need is known only after allocation. So a few registers at the top of the budget are held back;
// the frame then takes the lowest that nothing uses, and these make sure that there are some.
import { type MachineFunction, NO_REG, type Reg } from '@gisel/core';
import type { RegisterMask } from '@gisel/core/target';
import { hasMatrixProducts } from '../finish/kinds.js';
import { infoOf } from '../function-info.js';
import { type Gpu, gpuOf } from '../gpu.js';
import { LARGEST_GROUP, sgprLimit, statedGroupSize, vgprLimit, wavesPerSimd } from '../occupancy.js';
import {
  AGPRS,
  BASE_POINTER,
  CallMask,
  FRAME_POINTER,
  R,
  SGPRS,
  STACK_POINTER,
  TTMPS,
  VGPRS,
  preservedBy,
  sgpr,
  vgpr,
} from '../registers.js';

/** The least budgets that hold registers of both kinds, saved and not, under every calling convention. */
const LEAST_WITH_CALLS = { sgprs: 72, vgprs: 48 };
const LEAST_ALONE = { sgprs: 24, vgprs: 8 };

const SPECIAL = Object.values(R).filter((reg) => ![R.vcc, R.vcc_lo, R.vcc_hi, R.scc].includes(reg));

/** What is not the same for all functions of a processor. */
interface Needs {
  readonly sgprs: number;
  readonly vgprs: number;
  readonly agprs: number;
  /** How many AGPRs the frame may put spills in, where nothing else names them. */
  readonly spillAgprs: number;
  /** It neither calls nor is called, so it knows no convention. */

  readonly isAlone: boolean;
  /** What it preserves. */
  readonly mask: RegisterMask;
  readonly pointers: readonly Reg[];
  /** `NO_REG` if there is none, and the placeholder if it is yet to be chosen. */
  readonly resource: Reg;
}

export class Budget {
  readonly sgprs: number;
  readonly vgprs: number;
  readonly spillAgprs: number;
  /** The descriptor of the stack, if it is reached through one. */

  readonly resource: Reg;
  /** These hold nothing from one of the function's own instructions to the next. */
  readonly spareSgprs: Reg;
  readonly spareVgpr: Reg;
  readonly reserved: readonly Reg[];
  readonly calleeSaved: readonly Reg[];

  constructor(gpu: Gpu, { sgprs, vgprs, agprs, spillAgprs, isAlone, mask, pointers, resource }: Needs) {
    const reserved = [...SPECIAL, ...pointers];
    const take = (reg: Reg): Reg => reserved[reserved.push(reg) - 1];
    const takeHighest = (make: typeof sgpr, limit: number, length: number, suits: (reg: Reg) => boolean): Reg => {
      let index = limit - (limit % length) - length;
      while (reserved.includes(make(index, length)) || !(isAlone || suits(make(index, length)))) index -= length;
      return take(make(index, length));
    };
    const survivesCalls = (reg: Reg): boolean => CallMask.standard.preserves(reg) && CallMask.graphics.preserves(reg);
    const needsNoSaving = (reg: Reg): boolean => !mask.preserves(reg);

    this.sgprs = sgprs;
    this.vgprs = vgprs;
    this.spillAgprs = spillAgprs;

    this.resource = resource === R.private_rsrc_reg ? takeHighest(sgpr, sgprs, 4, survivesCalls) : take(resource);
    this.spareSgprs = takeHighest(sgpr, sgprs, 4, needsNoSaving);
    // For the lanes of spilled SGPRs.
    takeHighest(vgpr, vgprs, 1, survivesCalls);
    this.spareVgpr = takeHighest(vgpr, vgprs, 1, needsNoSaving);
    if (gpu.waveSize === 32) take(R.vcc_hi);
    for (let i = sgprs; i < SGPRS.count; i++) take(sgpr(i));
    for (let i = vgprs; i < VGPRS.count; i++) take(vgpr(i));
    for (let i = agprs; i < AGPRS.count; i++) take(AGPRS.base + i);
    for (let i = 0; i < TTMPS.count; i++) take(TTMPS.base + i);
    this.reserved = reserved.filter((reg) => reg !== NO_REG);
    this.calleeSaved = mask.preserved.filter((reg) => !pointers.includes(reg));
  }
}

function numbersIn({ symbol }: MachineFunction, attribute: string): number[] {
  const numbers = symbol.attributes.get(attribute)?.split(',').map(Number) ?? [];
  return numbers.every((number) => Number.isInteger(number) && number > 0) ? numbers : [];
}

/** How many waves must fit in one SIMD: those of a work-group, and the function may ask for more. */
export function leastWaves(fn: MachineFunction, gpu: Gpu): number {
  const isGraphics = infoOf(fn).isShader && fn.symbol.callingConvention !== 'amdgpu_cs';
  const groupSize = statedGroupSize(fn.symbol) ?? (isGraphics ? gpu.waveSize : LARGEST_GROUP);
  return Math.max(wavesPerSimd(gpu, groupSize), numbersIn(fn, 'amdgpu-waves-per-eu').at(0) ?? 1);
}

function needsOf(fn: MachineFunction, gpu: Gpu): Needs {
  const { isEntry, inputs, scratchResource } = infoOf(fn);
  const isAlone = isEntry && !fn.frame.hasCalls;
  const least = isAlone ? LEAST_ALONE : LEAST_WITH_CALLS;
  const waves = leastWaves(fn, gpu);
  const asked = (attribute: string): number => numbersIn(fn, attribute).at(0) ?? Infinity;
  const given = isEntry ? inputs.get('privateSegmentBuffer')?.reg : sgpr(0, 4);
  const vgprs = Math.max(least.vgprs, Math.min(vgprLimit(gpu, waves), asked('amdgpu-num-vgpr')));
  // From gfx90a on, AGPRs come out of the same budget, and only llc's choice of banks has a use for them.
  const splits = gpu.cdna >= 2 && fn.machine.options.matchLLVM && fn.get(hasMatrixProducts);
  const share = splits ? Math.max(least.vgprs, 4 * Math.floor(vgprs / 8)) : vgprs;
  const agprs = gpu.cdna === 1 || splits ? share : 0;
  // A wave that may have a SIMD to itself has the half of the file that no VGPR's number reaches.
  const hasUpperHalf = gpu.cdna >= 2 && waves === 1 && vgprs === VGPRS.count;
  return {
    sgprs: Math.max(least.sgprs, sgprLimit(gpu, waves, asked('amdgpu-num-sgpr'))),
    vgprs: share,
    agprs,
    spillAgprs: !isAlone ? 0 : hasUpperHalf ? AGPRS.count : agprs,
    isAlone,

    mask: isEntry ? CallMask.none : preservedBy(fn.symbol.callingConvention),
    pointers: isEntry ? [STACK_POINTER] : [STACK_POINTER, FRAME_POINTER, BASE_POINTER],
    resource: gpu.usesFlatScratch ? NO_REG : (given ?? scratchResource),
  };
}

const knownBudgets = (): Map<string, Budget> => new Map();

/** Functions with the same needs share one, and so share the allocator's tables. */
function findBudget(fn: MachineFunction): Budget {
  const gpu = gpuOf(fn.subtarget);
  const needs = needsOf(fn, gpu);
  const key = [
    needs.sgprs,
    needs.vgprs,
    needs.agprs,
    needs.spillAgprs,

    needs.isAlone,
    needs.mask.name,
    needs.pointers.length,
    needs.resource,
  ].join();
  const known = fn.subtarget.get(knownBudgets);
  let budget = known.get(key);
  if (!budget) known.set(key, (budget = new Budget(gpu, needs)));
  return budget;
}

const budgetsByCalls = (): (Budget | undefined)[] => [];

/** It may be asked before the function's calls have been surveyed, and again after. */
export const budgetOf = (fn: MachineFunction): Budget =>
  (fn.get(budgetsByCalls)[Number(fn.frame.hasCalls)] ??= findBudget(fn));
