// The values that the hardware, or a caller, leaves in registers besides the arguments. Call lowering, or MIR's
// `argumentInfo`, says where they are.
import { type Builder, type Dst, type LLT, NO_REG, type Reg, s32, s64 } from '@gisel/core';
import { log2 } from '@gisel/core/target';
import { infoOf } from './function-info.js';
import { Gen, gpuOf } from './gpu.js';
import { RC, sgprClass } from './register-classes.js';
import { TTMPS } from './registers.js';

/** As MIR names them. */
// prettier-ignore
export const INPUTS = [
  'privateSegmentBuffer', 'dispatchPtr', 'queuePtr', 'kernargSegmentPtr', 'dispatchID', 'flatScratchInit', 'privateSegmentSize',
  'workGroupIDX', 'workGroupIDY', 'workGroupIDZ', 'workGroupInfo', 'LDSKernelId', 'privateSegmentWaveByteOffset',
  'implicitArgPtr', 'implicitBufferPtr', 'workItemIDX', 'workItemIDY', 'workItemIDZ',
] as const;

export type Input = (typeof INPUTS)[number];

/** The `llvm.amdgcn` intrinsics that read them. */
export const INPUT_INTRINSICS: Readonly<Record<string, Input>> = {
  'workitem.id.x': 'workItemIDX',
  'workitem.id.y': 'workItemIDY',
  'workitem.id.z': 'workItemIDZ',
  'workgroup.id.x': 'workGroupIDX',
  'workgroup.id.y': 'workGroupIDY',
  'workgroup.id.z': 'workGroupIDZ',
  'dispatch.ptr': 'dispatchPtr',
  'dispatch.id': 'dispatchID',
  'queue.ptr': 'queuePtr',
  'kernarg.segment.ptr': 'kernargSegmentPtr',
  'implicitarg.ptr': 'implicitArgPtr',
  'implicit.buffer.ptr': 'implicitBufferPtr',
  'lds.kernel.id': 'LDSKernelId',
};

export interface InputPlace {
  readonly reg: Reg;
  /** Its bits, if it shares the register. */
  readonly mask?: number;
}

/** The virtual register that holds what `reg` did on entry. */
export function entryValue(b: Builder, reg: Reg, type: LLT, isPerLane: boolean): Reg {
  const { fn, block, cursor } = b;
  let standIn = fn.liveIns.get(reg) ?? NO_REG;
  if (standIn === NO_REG) {
    standIn = fn.regs.createInClass(
      isPerLane ? RC.vgpr_32 : type.bits === 64 ? RC.sgpr_64 : (sgprClass(type.bits) ?? RC.sgpr_32),
    );
    fn.addLiveIn(reg, standIn);
  }
  if (!fn.regs.typeIf(standIn)) fn.regs.setType(standIn, type);
  if (!fn.regs.def(standIn)) {
    fn.entry.addLiveIn(reg);
    b.at(fn.entry, fn.entry.first).copy(standIn, reg);
    b.at(block, cursor);
  }
  return standIn;
}

/** GFX12 keeps these where every function can read them. */
const ARCHITECTED: Readonly<Partial<Record<Input, InputPlace>>> = {
  workGroupIDX: { reg: TTMPS.base + 9 },
  workGroupIDY: { reg: TTMPS.base + 7, mask: 0xffff },
  workGroupIDZ: { reg: TTMPS.base + 7, mask: 0xffff0000 },
};

/** An input that the function was not given is undefined, except that a kernel with no arguments has them at 0. */
export function readInput(b: Builder, dst: Dst, input: Input): Reg {
  const architected = gpuOf(b.fn.subtarget).gen >= Gen.GFX12 ? ARCHITECTED[input] : undefined;
  const place = architected ?? infoOf(b.fn).inputs.get(input);
  if (!place) return input === 'kernargSegmentPtr' ? b.constant(dst, 0) : b.undef(dst);
  const value = architected
    ? b.copy(s32, place.reg)
    : entryValue(b, place.reg, b.typeOf(dst), input.startsWith('workItem'));
  if (place.mask === undefined) return b.copy(dst, value);
  const shift = log2(place.mask & -place.mask);
  const shifted = shift === 0 ? value : b.lshr(s32, value, b.constant(s32, shift));
  return b.and(dst, shifted, b.constant(s32, place.mask >>> shift));
}

/** The address of the arguments that the runtime puts after a kernel's own, plus `offset`. */
export function hiddenArgumentAddress(b: Builder, type: LLT, offset: number): Reg {
  const { inputs, hiddenArgumentsOffset } = infoOf(b.fn);
  const isGiven = inputs.has('implicitArgPtr');
  const base = readInput(b, type, isGiven ? 'implicitArgPtr' : 'kernargSegmentPtr');
  const distance = isGiven ? offset : hiddenArgumentsOffset + offset;
  return distance === 0 ? base : b.ptrAdd(b.regOf(type), base, b.constant(s64, distance));
}
