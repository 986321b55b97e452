// Chooses what a kernel asks the hardware for: only the inputs that its code reads. They are packed into the first
// registers in a fixed order, so their places are known only once the whole function is. Runs before the legalizer,
// which reads them.
import { G, type Instr, type MachineFunction, type Pass } from '@gisel/core';
import { AddressSpace } from '../address-spaces.js';
import { AtomicRisk, hasRisk } from '../atomic-risks.js';
import { infoOf } from '../function-info.js';
import { Gen, gpuOf } from '../gpu.js';
import { type Input, INPUT_INTRINSICS } from '../inputs.js';
import { intrinsicName } from '../intrinsics.js';
import { sgpr, vgpr } from '../registers.js';
import { codeObjectVersion } from '../runtime/target-id.js';
import { WORK_ITEM_IDS, packWorkItemIds } from './passed-inputs.js';
import { reserveSharedMemory } from './shared-memory.js';

/** In the hardware's order, each with its length in words. */
export const USER_SGPRS: readonly (readonly [Input, number])[] = [
  ['privateSegmentBuffer', 4],
  ['dispatchPtr', 2],
  ['queuePtr', 2],
  ['kernargSegmentPtr', 2],
  ['dispatchID', 2],
  ['flatScratchInit', 2],
];

export const WORK_GROUP_IDS: readonly Input[] = ['workGroupIDX', 'workGroupIDY', 'workGroupIDZ'];

const READS = new Map<string | undefined, Input>(
  Object.entries(INPUT_INTRINSICS).map(([name, input]) => [intrinsicName(name), input]),
);

const hasAperture = (space: number): boolean => space === AddressSpace.Local || space === AddressSpace.Private;

/** Before GFX9, the apertures and the queue are among the hidden arguments. */
function readsAperturesOrQueue(mi: Instr): boolean {
  if (mi.opcode === G.ADDRSPACE_CAST) return hasAperture(mi.type(1).addressSpace);
  const name = mi.intrinsic;
  if (name === 'llvm.amdgcn.is.shared' || name === 'llvm.amdgcn.is.private') return true;
  const testsForStack = mi.memory.some((access) => hasRisk(access, AtomicRisk.Private));
  return testsForStack || mi.opcode === G.TRAP || mi.opcode === G.UBSANTRAP;
}

function findWanted(fn: MachineFunction): Set<Input> {
  const { hasArchitectedScratch, hasFlat, hasApertureRegs, usesFlatScratch } = gpuOf(fn.subtarget);
  const wanted = new Set<Input>();
  let exposesStack = usesFlatScratch;
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) {
      const input = READS.get(mi.intrinsic);
      if (input && fn.regs.useCount(mi.reg(0)) > 0) wanted.add(input);
      else if (!hasApertureRegs && readsAperturesOrQueue(mi))
        wanted.add(codeObjectVersion(fn.module) === 4 ? 'queuePtr' : 'implicitArgPtr');
      exposesStack ||=
        mi.opcode.isCall || (mi.opcode === G.ADDRSPACE_CAST && mi.type(1).addressSpace === AddressSpace.Private);
    }
  }
  if (wanted.has('implicitArgPtr')) wanted.add('kernargSegmentPtr');
  const hasRuntime = ['amdhsa', 'mesa3d'].includes(fn.machine.triple.system);
  if (hasRuntime && !usesFlatScratch) wanted.add('privateSegmentBuffer');
  if (hasFlat && !hasArchitectedScratch && (usesFlatScratch || (hasRuntime && exposesStack)))
    wanted.add('flatScratchInit');
  return wanted;
}

function placeKernelInputs(fn: MachineFunction): void {
  const info = infoOf(fn);
  const { gen, waveSize, hasArchitectedScratch, packsWorkItemIds } = gpuOf(fn.subtarget);
  const wanted = findWanted(fn);
  info.readsHiddenArguments = wanted.has('implicitArgPtr');
  let next = 0;
  const place = (input: Input, length: number): void => {
    info.inputs.set(input, { reg: sgpr(next, length) });
    next += length;
  };
  for (const [input, length] of USER_SGPRS) if (wanted.has(input)) place(input, length);
  const groupIds = WORK_GROUP_IDS.filter((input) => wanted.has(input));
  // The first GFX11 chips start a wave of 32 lanes wrongly unless it is given at least 16 SGPRs. All get them.
  if (gen === Gen.GFX11 && waveSize === 32) next = 16 - groupIds.length;
  info.userSgprCount = next;
  for (const input of groupIds) place(input, 1);
  if (!hasArchitectedScratch) place('privateSegmentWaveByteOffset', 1);

  const axes = wanted.has('workItemIDZ') ? 3 : wanted.has('workItemIDY') ? 2 : 1;
  if (packsWorkItemIds && axes > 1) packWorkItemIds(fn, vgpr(0), axes);
  else for (let axis = 0; axis < axes; axis++) info.inputs.set(WORK_ITEM_IDS[axis], { reg: vgpr(axis) });
}

export const placeEntryInputs: Pass = {
  name: 'amdgpu-place-inputs',
  run(fn) {
    const { isKernel, inputs } = infoOf(fn);
    reserveSharedMemory(fn);
    if (isKernel && inputs.size === 0) placeKernelInputs(fn);
  },
};
