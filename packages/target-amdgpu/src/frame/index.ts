// What the allocator and the frame pass ask of the target.
import type { Reg } from '@gisel/core';
import type { OwnFrame, RegClass, RegisterUsage } from '@gisel/core/target';
import { preferredRegister } from '../finish/shrink.js';
import { infoOf } from '../function-info.js';
import { gpuOf } from '../gpu.js';
import { Op } from '../instructions/index.js';
import { RC, classInBank, sgprClass } from '../register-classes.js';
import { Bank, R, VGPRS } from '../registers.js';
import { budgetOf } from './budget.js';
import { buildFrame } from './build.js';
import { copy } from './copies.js';
import { isVectorWord, wordsOf } from './words.js';

function partClass({ bank }: RegClass, count: number): RegClass | undefined {
  if (bank !== Bank.sgpr) return bank && classInBank(bank, 32 * count);
  return count === 1 ? RC.sgpr_32 : count === 2 ? RC.sgpr_64 : sgprClass(32 * count);
}

const isOddTuple = (words: readonly Reg[]): boolean =>
  words.length > 1 && isVectorWord(words[0]) && (words[0] - VGPRS.base) % 2 === 1;

const withWholeWave = (): (Reg[] | undefined)[] => [];

export const registerUsage: RegisterUsage = {
  reserved(fn) {
    const { reserved } = budgetOf(fn);
    const { wholeWaveRegisters } = infoOf(fn);
    return wholeWaveRegisters.length === 0
      ? reserved
      : (fn.get(withWholeWave)[Number(fn.frame.hasCalls)] ??= [...reserved, ...wholeWaveRegisters]);
  },
  reservesOverlaps: true,
  allows: (reg, subtarget) => !gpuOf(subtarget).alignsVectorTuples || !isOddTuple(wordsOf(reg)),
  partClass,
  hint: preferredRegister,
  lanes: {
    mask: R.exec,
    isPerLane: ({ bank }) => bank === Bank.vgpr || bank === Bank.agpr,
  },
  calleeSaved: (fn) => budgetOf(fn).calleeSaved,
  copy,
  spill: (b, reg, _, slot) => b.insert(Op.SI_SPILL_SAVE, [reg, slot]),
  reload: (b, reg, _, slot) => b.insert(Op.SI_SPILL_RESTORE, [reg, slot]),
};

export const ownFrame: OwnFrame = {
  get callSetup() {
    return Op.ADJCALLSTACKUP;
  },
  build: buildFrame,
};
