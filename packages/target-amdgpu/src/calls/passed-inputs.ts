// The inputs that a caller passes on besides the arguments. Each has a fixed register, which is free for an argument
// if the callee has an attribute to say that it does without.
import { type Builder, type GlobalFunction, type LLT, type MachineFunction, type Reg, s32, s64 } from '@gisel/core';
import type { RegisterCopy } from '@gisel/core/target';
import { Pointer } from '../address-spaces.js';
import { infoOf } from '../function-info.js';
import { gpuOf } from '../gpu.js';
import { type Input, entryValue } from '../inputs.js';
import { sgpr, vgpr } from '../registers.js';

interface ScalarInput {
  readonly input: Input;
  readonly first: number;
  readonly type: LLT;
  readonly intrinsic: string;
  readonly waiver: string;
}

const row = (input: Input, first: number, type: LLT, name: string): ScalarInput => ({
  input,
  first,
  type,
  intrinsic: `llvm.amdgcn.${name}`,
  waiver: `amdgpu-no-${name.replaceAll('.', '-')}`,
});

const SCALAR_INPUTS = [
  row('dispatchPtr', 4, Pointer.constant, 'dispatch.ptr'),
  row('queuePtr', 6, Pointer.constant, 'queue.ptr'),
  row('implicitArgPtr', 8, Pointer.constant, 'implicitarg.ptr'),
  row('dispatchID', 10, s64, 'dispatch.id'),
  row('workGroupIDX', 12, s32, 'workgroup.id.x'),
  row('workGroupIDY', 13, s32, 'workgroup.id.y'),
  row('workGroupIDZ', 14, s32, 'workgroup.id.z'),
  row('LDSKernelId', 15, s32, 'lds.kernel.id'),
];

const AXES = ['x', 'y', 'z'] as const;
export const WORK_ITEM_IDS: readonly Input[] = ['workItemIDX', 'workItemIDY', 'workItemIDZ'];
/** The work-item ids share this register. */
export const WORK_ITEM_VGPR = 31;
const ID_BITS = 10;
const ARGUMENT_SGPRS = 30;

/** An unknown function may need anything. */
const needs = (callee: GlobalFunction | undefined, waiver: string): boolean => !callee?.attributes.has(waiver);

export function packWorkItemIds(fn: MachineFunction, reg: Reg, count: number): void {
  const { inputs } = infoOf(fn);
  for (let axis = 0; axis < count; axis++)
    inputs.set(WORK_ITEM_IDS[axis], { reg, mask: ((1 << ID_BITS) - 1) << (ID_BITS * axis) });
}

export function receiveInputs(fn: MachineFunction): void {
  const { inputs } = infoOf(fn);
  for (const { input, first, type, waiver } of SCALAR_INPUTS)
    if (needs(fn.symbol, waiver)) inputs.set(input, { reg: sgpr(first, type.bits / 32) });
  packWorkItemIds(fn, vgpr(WORK_ITEM_VGPR), AXES.length);
}

/** The SGPRs that are left for arguments. */
export function argumentSgprs(fn: MachineFunction, callee: GlobalFunction | undefined): Reg[] {
  let taken = gpuOf(fn.subtarget).usesFlatScratch ? 0 : 0b1111;
  for (const { first, type, waiver } of SCALAR_INPUTS)
    if (needs(callee, waiver)) taken |= (type.bits === 64 ? 3 : 1) << first;
  const free: Reg[] = [];
  for (let i = 0; i < ARGUMENT_SGPRS; i++) if (!((taken >> i) & 1)) free.push(sgpr(i));
  return free;
}

/** A kernel reads them by intrinsics, so that it asks the hardware for them as for any that it uses itself. */
export function sendInputs(b: Builder, callee: GlobalFunction | undefined, copies: RegisterCopy[]): void {
  const { isKernel, inputs } = infoOf(b.fn);
  const isPassed = (waiver: string): boolean => needs(callee, waiver) && needs(b.fn.symbol, waiver);
  for (const { input, first, type, intrinsic, waiver } of SCALAR_INPUTS) {
    // Our functions find their LDS without knowing the kernel, which therefore has no number.
    if (isPassed(waiver) && (isKernel ? input !== 'LDSKernelId' : inputs.has(input)))
      copies.push({ to: sgpr(first, type.bits / 32), from: b.intrinsic(intrinsic, [type], []).reg(0) });
  }
  const axes = AXES.filter((axis) => isPassed(`amdgpu-no-workitem-id-${axis}`));
  const packed = vgpr(WORK_ITEM_VGPR);
  if (axes.length === 0) return;
  if (isKernel) {
    const ids = axes.map((axis) => {
      const id = b.intrinsic(`llvm.amdgcn.workitem.id.${axis}`, [s32], []).reg(0);
      return axis === 'x' ? id : b.shl(s32, id, b.constant(s32, ID_BITS * AXES.indexOf(axis)));
    });
    copies.push({ to: packed, from: ids.reduce((all, id) => b.or(s32, all, id)) });
  } else if (inputs.has('workItemIDX')) copies.push({ to: packed, from: entryValue(b, packed, s32, true) });
}
