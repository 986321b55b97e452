// Instruction selection. Most of it is the `selects` column of the instruction tables, which rows.ts turns into rules;
// the other files have what takes several instructions, or a look at the operands.
import { type MachineFunction, type Opcode, Pseudo, RegFlag } from '@gisel/core';
import { type SelectionRules, lazy } from '@gisel/core/target';
import { infoOf } from '../function-info.js';
import { gpuOf } from '../gpu.js';
import type { GpuOperand } from '../instructions/row.js';
import { classInBank } from '../register-classes.js';
import { Bank, R } from '../registers.js';
import { bufferRules } from './buffers.js';
import type { On } from './common.js';
import { conditionRules } from './conditions.js';
import { extensionRules } from './extensions.js';
import { floatRules } from './floats.js';
import { imageRules } from './images.js';
import { indexingRules } from './indexing.js';
import { integerRules } from './integers.js';
import { intrinsicRules } from './intrinsics.js';
import { laneRules } from './lanes.js';
import { matrixRules } from './matrix.js';
import { memoryRules } from './memory.js';
import { joinByWords } from './misaligned.js';
import { partRules } from './parts.js';
import { rowRules } from './rows.js';
import { valueRules } from './values.js';

const FAMILIES = [
  valueRules,
  integerRules,
  floatRules,
  conditionRules,
  extensionRules,
  partRules,
  indexingRules,
  memoryRules,
  bufferRules,
  imageRules,
  intrinsicRules,
  laneRules,
  matrixRules,
];

const makers = lazy(() => {
  const byRoot = new Map<Opcode, Parameters<On>[1][]>();
  const on: On = (roots, make) => {
    for (const root of [roots].flat()) byRoot.set(root, [...(byRoot.get(root) ?? []), make]);
  };
  for (const family of FAMILIES) family(on);
  return byRoot;
});

/** Rows name the whole of VCC, and registers for the stack that were yet to be chosen. */
function nameActualRegisters(fn: MachineFunction): void {
  const { stackPointer, framePointer, scratchResource } = infoOf(fn);
  const { vcc } = gpuOf(fn.subtarget);
  const { vcc: wholeVcc, sp_reg: sp, fp_reg: fp, private_rsrc_reg: resource } = R;
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) {
      for (let i = 0; i < mi.numOperands; i++) {
        const reg = mi.reg(i);
        if (reg === wholeVcc && reg !== vcc && mi.hasRegFlag(i, RegFlag.Implicit)) mi.setReg(i, vcc);
        else if (reg === sp && reg !== stackPointer) mi.setReg(i, stackPointer);
        else if (reg === fp && reg !== framePointer) mi.setReg(i, framePointer);
        else if (reg === resource && reg !== scratchResource) mi.setReg(i, scratchResource);
      }
    }
  }
}

export const selection: SelectionRules = {
  rulesAt(root, subtarget) {
    const gpu = gpuOf(subtarget);
    const written = (makers().get(root) ?? []).flatMap((make) => make(gpu, root));
    return [...written, ...rowRules(root, gpu)].filter(({ match }) => match.opcode === root);
  },
  classFor: (type, bank, subtarget) =>
    bank === Bank.vcc ? gpuOf(subtarget).laneMaskClass : classInBank(bank, type.bits),
  operandClass({ kind, value }: GpuOperand, subtarget) {
    if (value !== 'mask') return undefined;
    return kind === 'def' ? gpuOf(subtarget).anyMaskClass : gpuOf(subtarget).laneMaskClass;
  },
  afterwards: nameActualRegisters,
  finishers: new Map([[Pseudo.REG_SEQUENCE, joinByWords]]),
};
