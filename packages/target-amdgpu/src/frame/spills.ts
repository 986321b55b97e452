// Where spilled registers go. Each word of an SGPR gets one lane of a VGPR, whatever lanes are active. When the VGPRs
// run out, it passes through the lanes of a temporary one to the stack. A vector register goes to idle AGPRs, where there
// are any, or else to the stack.

import { type FrameObject, type Instr, NO_REG, type Reg } from '@gisel/core';
import { Op } from '../instructions/index.js';
import { copyWord } from './copies.js';
import type { Direction, Stack } from './stack.js';
import { isVectorWord, wordsOf } from './words.js';

export class Spills {
  /** The VGPRs that are written in lanes that may not be active. */
  readonly wholeWave: Reg[] = [];
  /** The AGPRs that stand for a slot. */

  readonly accumulators = new Map<FrameObject, Reg[]>();
  private readonly carriers: Reg[] = [];
  /** Lanes are numbered on from one carrier to the next. */
  private readonly firstLanes = new Map<FrameObject, number | undefined>();
  private laneCount = 0;
  private window = NO_REG;

  constructor(private readonly stack: Stack) {}

  /** Finds room for the slots that `spills` use, before the frame is laid out. The busiest get the AGPRs. */
  placeAll(spills: readonly Instr[]): void {
    const accesses = new Map<FrameObject, number>();
    for (const mi of spills) {
      const slot = mi.object(1, 'frame-object');
      if (isVectorWord(wordsOf(mi.reg(0))[0])) accesses.set(slot, (accesses.get(slot) ?? 0) + 1);
      else this.place(slot);
    }
    for (const [slot] of [...accesses].sort(([, a], [, b]) => b - a)) {
      const words = this.stack.spare.takeAccumulators(Math.ceil(slot.size / 4));
      slot.removed = words.length > 0;
      if (slot.removed) this.accumulators.set(slot, words);
    }
  }

  /** For the slot of an SGPR. */
  place(slot: FrameObject): void {
    if (this.firstLanes.has(slot)) return;
    const { carriers, wholeWave } = this;
    const { spare, gpu } = this.stack;
    const end = this.laneCount + Math.ceil(slot.size / 4);
    const carrier = end > carriers.length * gpu.waveSize ? spare.takeLanes() : NO_REG;
    if (carrier !== NO_REG) {
      carriers.push(carrier);
      wholeWave.push(carrier);
    }
    slot.removed = end <= carriers.length * gpu.waveSize;
    this.firstLanes.set(slot, slot.removed ? this.laneCount : undefined);
    if (slot.removed) this.laneCount = end;
    else if (this.window === NO_REG) wholeWave.push((this.window = spare.vector()));
  }

  transfer(direction: Direction, reg: Reg, slot: FrameObject): void {
    const { stack, window } = this;
    const words = wordsOf(reg);
    if (isVectorWord(words[0])) {
      const homes = this.accumulators.get(slot);
      if (!homes) stack.transfer(direction, reg, slot);
      else if (direction === 'LOAD') for (const [i, word] of words.entries()) copyWord(stack.b, word, homes[i]);
      else for (const [i, word] of words.entries()) copyWord(stack.b, homes[i], word);

      return;
    }
    const first = this.firstLanes.get(slot);
    const { waveSize } = stack.gpu;
    const moveWindow = (): void => {
      stack.transfer(direction, window, slot);
    };
    if (first === undefined && direction === 'LOAD') stack.inWholeWave(moveWindow);
    words.forEach((word, i) => {
      const carrier = first === undefined ? window : this.carriers[Math.floor((first + i) / waveSize)];
      const lane = BigInt(((first ?? 0) + i) % waveSize);
      if (direction === 'LOAD') stack.b.insert(Op.V_READLANE_B32, [word, carrier, lane]);
      else stack.b.insert(Op.V_WRITELANE_B32, [carrier, word, lane, carrier]);
    });
    if (first === undefined && direction === 'STORE') stack.inWholeWave(moveWindow);
  }
}
