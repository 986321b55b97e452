// What a wave must be given to run a function: registers and stack. Each function is measured from its finished code,
// and an entry point's needs are those of everything that it can call.
import type { GlobalFunction, Instr, MachineFunction } from '@gisel/core';
import { alignUp } from '@gisel/core/target';
import { wordsOf } from '../frame/words.js';
import { infoOf, isEntryConvention } from '../function-info.js';
import { Gen, type Gpu } from '../gpu.js';
import { LARGEST_GROUP, sgprLimit, vgprLimit, wavesPerSimd } from '../occupancy.js';
import { AGPRS, R, type RegisterArray, SGPRS, VGPRS } from '../registers.js';

export interface Resources {
  /** One more than the highest number in use. */
  sgprs: number;
  vgprs: number;
  agprs: number;
  usesVcc: boolean;
  usesFlatScratch: boolean;
  usesScratch: boolean;
  /** In bytes for each lane. */
  stackSize: number;
  /** The stack may grow past `stackSize`, by an amount that cannot be known. */
  hasDynamicStack: boolean;
}

export interface Usage {
  readonly own: Resources;
  readonly callees: readonly GlobalFunction[];
  readonly callsUnknown: boolean;
}

/** Before GFX10, a gather of packed halves runs only if the wave has the four registers that one of words would write. */
const isShortGather = ({ opcode }: Instr): boolean => /^IMAGE_GATHER4\w*_V2_V\d+$/.test(opcode.name);

export function measure(fn: MachineFunction): Usage {
  const { frame } = fn;
  const { inputs, userSgprCount, callees, callsIndirectly } = infoOf(fn);
  const named = new Set(fn.liveIns.keys());
  for (const { reg } of inputs.values()) named.add(reg);
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) {
      for (let i = 0; i < mi.numOperands; i++) if (mi.isReg(i) && mi.reg(i)) named.add(mi.reg(i));
      if (mi.opcode.mayLoad && isShortGather(mi)) named.add(wordsOf(mi.reg(0))[0] + 3);
    }
  }
  const words = [...named].flatMap(wordsOf);
  const countIn = ({ base, count }: RegisterArray): number =>
    words.reduce((most, word) => (word < base + count ? Math.max(most, word - base + 1) : most), 0);
  const usesScratch = frame.stackSize > 0 || frame.hasCalls || frame.hasVariableSizedObjects;
  const own: Resources = {
    sgprs: Math.max(countIn(SGPRS), userSgprCount),
    vgprs: Math.max(countIn(VGPRS), 1),
    agprs: countIn(AGPRS),
    usesVcc: words.includes(R.vcc_lo) || words.includes(R.vcc_hi),
    usesFlatScratch: usesScratch && inputs.has('flatScratchInit'),
    usesScratch,
    stackSize: frame.stackSize,
    hasDynamicStack: frame.hasVariableSizedObjects,
  };
  return { own, callees: [...callees], callsUnknown: callsIndirectly };
}

function include(total: Resources, { sgprs, vgprs, agprs, usesVcc, hasDynamicStack }: Resources): void {
  total.agprs = Math.max(total.agprs, agprs);
  total.sgprs = Math.max(total.sgprs, sgprs);
  total.vgprs = Math.max(total.vgprs, vgprs);
  total.usesVcc ||= usesVcc;
  total.hasDynamicStack ||= hasDynamicStack;
}

/** An unknown function may be any in the module, or one that takes all that a full work-group leaves each wave. */
function includeUnknown(total: Resources, usages: ReadonlyMap<GlobalFunction, Usage>, gpu: Gpu): void {
  const waves = wavesPerSimd(gpu, LARGEST_GROUP);
  const [sgprs, vgprs] = [sgprLimit(gpu, waves), vgprLimit(gpu, waves)];
  include(total, { ...total, sgprs, vgprs, usesVcc: true, hasDynamicStack: true });
  for (const [symbol, { own }] of usages) if (!isEntryConvention(symbol.callingConvention)) include(total, own);
}

/** The needs of `root` with those of all that it calls. */
export function resolve(root: Usage, usages: ReadonlyMap<GlobalFunction, Usage>, gpu: Gpu): Resources {
  const total = { ...root.own };
  /** The deepest stack below each function; -1 while the walk is within it. */
  const depths = new Map<Usage, number>([[root, -1]]);
  const path = [{ usage: root, next: 0, below: 0 }];
  let callsUnknown = false;
  for (let step = path.at(-1); step; step = path.at(-1)) {
    const { usage } = step;
    if (step.next === usage.callees.length) {
      include(total, usage.own);
      callsUnknown ||= usage.callsUnknown;
      depths.set(usage, (total.stackSize = usage.own.stackSize + step.below));
      path.pop();
      continue;
    }
    const callee = usages.get(usage.callees[step.next]);
    const depth = callee && depths.get(callee);
    if (callee && depth === undefined) {
      depths.set(callee, -1);
      path.push({ usage: callee, next: 0, below: 0 });
      continue;
    }
    if (depth === undefined) callsUnknown = true;
    else if (depth < 0) total.hasDynamicStack = true;
    else step.below = Math.max(step.below, depth);
    step.next++;
  }
  if (callsUnknown) includeUnknown(total, usages, gpu);
  return total;
}

/** Where the AGPRs start, on a processor that has them in one file with the VGPRs. */
export const accumulationOffset = ({ vgprs }: Resources): number => alignUp(vgprs, 4);

/** gfx908 has two files, and gives a wave as much of one as of the other. */
export function totalVgprs(resources: Resources, { cdna }: Gpu): number {
  const { vgprs, agprs } = resources;
  return cdna >= 2 && agprs > 0 ? accumulationOffset(resources) + agprs : Math.max(vgprs, agprs);
}

/** Before GFX10, VCC, the XNACK mask and the flat scratch base are the last SGPRs of a wave's allocation. */
export function totalSgprs(
  { sgprs, usesVcc, usesFlatScratch }: Resources,
  { gen, xnack, hasArchitectedScratch, subtarget }: Gpu,
): number {
  // These chips fill a wave's first SGPRs wrongly unless it has just this many.
  if (subtarget.has('sgpr-init-bug')) return 96;
  if (gen < Gen.GFX10 && (usesFlatScratch || hasArchitectedScratch)) return sgprs + (gen >= Gen.GFX8 ? 6 : 4);
  return sgprs + (gen < Gen.GFX10 && xnack ? 4 : usesVcc ? 2 : 0);
}
