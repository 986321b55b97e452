// What the allocator gives a register to: the life of a value, or a piece of one.
import type { Instr } from '../../ir/instr.js';
import type { Loop } from '../../ir/loops.js';
import { NO_REG, type Reg } from '../../ir/register.js';
import type { RegClass } from '../../target/registers.js';
import type { SpillSlot } from '../spill-slot.js';

/** How one instruction treats a value. A mention is the instruction's index, shifted, with these. */
export enum Access {
  /** A write to a part counts, since it keeps the rest. */
  Read = 1,
  Write = 2,
  EarlyClobber = 4,
  /** The instruction is a copy. */
  Copy = 8,
}

export const mentionOf = (index: number, access: number): number => (index << 4) | access;
export const indexOf = (mention: number): number => mention >> 4;

/** Adds a mention at the end of a sorted list, which has one for each instruction. */
export function addMention(mentions: number[], mention: number): void {
  const last = mentions.length - 1;
  if (last >= 0 && indexOf(mentions[last]) === indexOf(mention)) mentions[last] |= mention;
  else mentions.push(mention);
}

export class LiveRange {
  /** Sorted, except in the piece for a loop. */
  segments: number[] = [];
  mentions: number[] = [];
  reg: Reg = NO_REG;
  /** What it would cost to keep it in memory, in instructions run. */
  cost = 0;
  /** A range may take the register of a lighter one. */
  weight = 0;
  priority = 0;
  evictions = 0;
  /** Its place among the ranges that have been queued. */
  id = 0;

  /** The range that this is a piece of, or itself. */
  readonly whole: LiveRange;
  /** Of a piece: the loop that it spans. Other pieces lie within a block. */
  loop: Loop | undefined = undefined;
  /** Of a whole range: the instruction that can make its value anywhere. */
  constant: Instr | undefined = undefined;
  /** Of a whole range that is split: where its value is, between the pieces. */
  slot: SpillSlot | undefined = undefined;

  constructor(
    public regClass: RegClass,
    whole?: LiveRange,
  ) {
    this.whole = whole ?? this;
  }
}
