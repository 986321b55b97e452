// Hands out the registers and stack slots of one call, in order.
import type { ArgumentLayout, Passing, Placement } from '../contracts/convention.js';
import type { LLT } from '../ir/llt.js';
import type { Subtarget } from '../ir/machine.js';
import type { Reg } from '../ir/register.js';
import { alignUp } from '../support/math.js';
import { pieceCount } from './pieces.js';

/**
 * Registers that are taken in turn. Where they have a name for each size, as `edi` and `rdi`, there is a list for each
 * size of piece in bits. An `Assignment` knows a sequence by its identity.
 */
export type RegisterSequence = readonly Reg[] | Readonly<Record<number, readonly Reg[] | undefined>>;

export interface AssignmentOptions {
  /** Each value on the stack takes a multiple of so many bytes, at such an offset. By default, those of a pointer. */
  readonly slot?: number;
  /** How many bytes at the start of the stack area belong to the callee. */
  readonly reserved?: number;
}

const NO_REGS: readonly Reg[] = [];

const isList = (sequence: RegisterSequence): sequence is readonly Reg[] => Array.isArray(sequence);

export class Assignment implements ArgumentLayout {
  readonly placements: Placement[] = [];
  end: number;
  align = 1;
  private readonly slot: number;
  private readonly pointer: LLT;
  private readonly counts = new Map<RegisterSequence, number>();

  constructor({ machine }: Subtarget, { slot, reserved = 0 }: AssignmentOptions = {}) {
    this.pointer = machine.dataLayout.allocaPointer;
    this.slot = slot ?? this.pointer.bytes;
    this.end = reserved;
  }

  get stackSize(): number {
    return this.end;
  }

  /** How many registers of the sequence have been given out or skipped. */
  taken(sequence: RegisterSequence): number {
    return this.counts.get(sequence) ?? 0;
  }

  /** Leaves the registers before this position unused. */
  skipTo(sequence: RegisterSequence, position: number): void {
    this.counts.set(sequence, Math.max(position, this.taken(sequence)));
  }

  /** How many registers it would take. */
  count(passing: Passing): number {
    return passing.byPointer ? 1 : pieceCount(passing);
  }

  /** Gives registers to every piece of the group, or returns false and changes nothing. */
  inRegisters(sequence: RegisterSequence, ...group: Passing[]): boolean {
    let next = this.taken(sequence);
    for (const passing of group) {
      next += this.count(passing);
      if (next > this.listFor(sequence, passing).length) return false;
    }
    for (const passing of group) this.split([sequence], passing);
    return true;
  }

  /** Puts it all on the stack. A `byValue` object also keeps its own alignment, unless `align` is given. */
  onStack(passing: Passing, align?: number, slot: number = this.slot): void {
    const own = passing.byPointer ? undefined : passing.value.byValue?.align;
    this.add(passing, NO_REGS, align ?? own ?? 1, slot);
  }

  /** Takes what registers the sequences have left, and the stack for the rest. `align` counts if it gets no register. */
  split(sequences: readonly RegisterSequence[], passing: Passing, align = 1): void {
    const count = this.count(passing);
    const regs: Reg[] = [];
    for (const sequence of sequences) {
      const list = this.listFor(sequence, passing);
      let next = this.taken(sequence);
      while (regs.length < count && next < list.length) regs.push(list[next++]);
      this.counts.set(sequence, next);
    }
    this.add(passing, regs, regs.length > 0 ? 1 : align, this.slot);
  }

  private carrierOf({ byPointer, piece }: Passing): LLT {
    return byPointer ? this.pointer : piece;
  }

  private listFor(sequence: RegisterSequence, passing: Passing): readonly Reg[] {
    return isList(sequence) ? sequence : (sequence[this.carrierOf(passing).bits] ?? NO_REGS);
  }

  private add(passing: Passing, regs: readonly Reg[], align: number, slot: number): void {
    const { value, part, piece, extension, untrusted, topAligned, byPointer, splitting } = passing;
    const { bytes } = this.carrierOf(passing);
    const left = this.count(passing) - regs.length;
    const start = left > 0 ? alignUp(this.end, Math.max(align, slot)) : 0;
    if (left > 0) {
      this.end = start + alignUp(left * bytes, slot);
      this.align = Math.max(this.align, align);
    }
    const offset = start - regs.length * bytes;
    this.placements.push({ value, part, piece, extension, untrusted, topAligned, byPointer, splitting, regs, offset });
  }
}
