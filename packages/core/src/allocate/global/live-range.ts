// What the allocator gives a register to: the life of a value, or a piece of one.
import type { Instr } from '../../ir/instr.js';
import type { RegClass } from '../../ir/register-file.js';
import { NO_REG, type Reg } from '../../ir/register.js';
import { shortNumberList } from '../../support/lists.js';
import type { SpillSlot } from '../../transform/spill-slot.js';
import type { SegmentSet } from './segments.js';

/** How one instruction treats a value. A use is the instruction's index, shifted, with these. */
export enum Access {
  /** A write to less than a subrange counts, since it keeps the rest. */
  Read = 1,
  Write = 2,
  EarlyClobber = 4,
  /** The instruction is a copy. */
  Copy = 8,
}

export const useOf = (index: number, access: number): number => (index << 4) | access;
export const indexOf = (use: number): number => use >> 4;

/** Adds a use at the end of a sorted list, which has one for each instruction. */
export function addUse(uses: number[], use: number): void {
  const last = uses.length - 1;
  if (last >= 0 && indexOf(uses[last]) === indexOf(use)) uses[last] |= use;
  else uses.push(use);
}

/** In a sorted list: where the first use at or after instruction `index` is, or else the list's length. */
export function firstUseFrom(uses: readonly number[], index: number): number {
  let low = 0;
  let high = uses.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (indexOf(uses[middle]) >= index) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The life of one unit of a tuple, or of all of any other register. Its lists are sorted. */
export class Subrange {
  segments: number[] = shortNumberList();
  uses: number[] = shortNumberList();
  /** The subrange that this is a piece of, or itself. */
  readonly whole: Subrange;
  /** Of a piece: the positions at which it is reloaded, or rematerialized. */
  loads: number[] | undefined = undefined;
  /** Its segments cover more than its life, which would have taken too long to trace. */
  isApproximate = false;
  /** The instruction that can make its value anywhere. */
  constant: Instr | undefined = undefined;
  /** Once it is split: where its value is, between the pieces. */
  slot: SpillSlot | undefined = undefined;
  /** While coalescing: the segments of all that has joined it. */
  joined: SegmentSet | undefined = undefined;

  constructor(whole?: Subrange) {
    this.whole = whole ?? this;
  }
}

/** What a range is split into if it gets no register. */
export enum Stage {
  Regions,
  Loops,
  Runs,
  Halves,
  /** It must have a register. */
  Done,
}

export class LiveRange {
  reg: Reg = NO_REG;
  /** The register that the target would like for it. */
  hint: Reg = NO_REG;
  // With -0, V8 holds these as doubles from the start. Else it converts every range when one first has a fraction.
  /** What it would cost to keep it in memory, in instructions run. */
  cost = -0;
  /** The positions that it covers, over all subranges. */
  length = 0;
  /** A range may take the register of a lighter one. */
  weight = -0;
  priority = -0;
  evictions = 0;
  /** Its place among the ranges that have been queued. */
  id = -1;
  stage = Stage.Regions;
  /** The depth of the loops that it would be cut into. */
  depth = 1;
  /** The pieces that it would be cut into, once someone has asked what that costs. */
  plan: LiveRange[] | undefined = undefined;
  /** The range that this is a piece of, or has been coalesced into, or else itself. */
  whole: LiveRange = this;
  /** Where its register begins in that of `whole`, in bits. */
  offset = 0;

  constructor(
    public regClass: RegClass,
    /** They share the register evenly, lowest first. */
    public subranges: Subrange[],
    readonly isPerLane: boolean,
  ) {}

  get subrangeBits(): number {
    return this.regClass.bits / this.subranges.length;
  }
}
