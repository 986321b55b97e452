// Has the target write an epilogue. Its instructions may yet be shared, copied or put in delay slots, so each carries
// its own call frame information until `describeFrames` runs.
import { needsRealignment } from '../contracts/frame-lowering.js';
import type { EpilogueWriter } from '../contracts/frame-writers.js';
import { Builder } from '../ir/builder.js';
import { type Instr, InstrFlag } from '../ir/instr.js';
import type { CfiDirective } from '../ir/operand.js';
import { addFrameEffect } from './describe-frames.js';
import { BaseWriter, type Save } from './frame-writer.js';
import type { FrameAddress } from '../ir/unwind-state.js';

export class Epilogue extends BaseWriter implements EpilogueWriter {
  readonly exitDepth: number;
  protected frameAddress: FrameAddress;
  /** Of the stack pointer, if it is known. */
  private depth: number | undefined;
  /** An unwinder reads a register from its slot until the slot is released: a load may be hoisted past a branch. */
  private unreleased: number;

  constructor(
    private readonly exit: Instr,
    saves: readonly Save[],
    private readonly framePointerDepth: number,
    /** The bytes at the top of the frame that hold a tail call's arguments. */
    kept: number,
  ) {
    super(new Builder(exit.fn).before(exit), saves);
    const { fn } = exit;
    const { framePointer, stackPointer } = this.lowering;
    this.depth = fn.frame.hasVariableSizedObjects || needsRealignment(fn) ? undefined : this.size;
    this.exitDepth = this.entryDepth + kept;
    this.unreleased = saves.length;
    this.frameAddress = this.hasFramePointer
      ? { register: framePointer, offset: framePointerDepth }
      : { register: stackPointer, offset: this.size };
  }

  write(): void {
    const { exit, exitDepth } = this;
    const body = exit.prev;
    this.lowering.epilogue(this);
    this.requireNonePending('has an epilogue that does not restore');
    this.require(this.depth === exitDepth, `has an epilogue that does not end at depth ${exitDepth}`);
    for (let mi = exit.prev; mi && mi !== body; mi = mi.prev) mi.flags |= InstrFlag.FrameDestroy;
  }

  release(depth: number): void {
    const { stackPointer } = this.lowering;
    if (this.depth === undefined) this.resetStackPointer(depth);
    else if (depth !== this.depth) {
      this.setPointer(stackPointer, stackPointer, this.depth - depth);
      this.movedTo(depth);
    }
  }

  resetStackPointer(depth: number): void {
    this.require(this.isDescribedByFramePointer, 'has an epilogue that reads a frame pointer which is not set');
    this.setPointer(this.lowering.stackPointer, this.lowering.framePointer, this.framePointerDepth - depth);
    this.movedTo(depth);
  }

  movedTo(depth: number): void {
    const { saves } = this;
    this.depth = depth;
    if (!this.isDescribedByFramePointer) this.describeFrameAddress(this.lowering.stackPointer, depth);
    while (this.unreleased > 0 && saves[this.unreleased - 1].depth > depth) {
      this.describeSave('restore', saves[--this.unreleased]);
    }
  }

  load(saves: readonly Save[]): void {
    const { framePointer, stackPointer } = this.lowering;
    for (const save of saves) {
      const base = this.depth === undefined ? framePointer : stackPointer;
      this.address(save.slot.load(this.b, save.reg), base, (this.depth ?? this.framePointerDepth) - save.depth);
      this.restored([save]);
    }
  }

  restored(saves: readonly Save[]): void {
    const { framePointer, stackPointer } = this.lowering;
    for (const save of saves) {
      this.pending.delete(save);
      if (save.reg !== framePointer || !this.hasFramePointer) continue;
      this.require(
        this.depth !== undefined,
        'has an epilogue that restores the frame pointer before the stack pointer',
      );
      this.describeFrameAddress(stackPointer, this.depth ?? 0);
    }
  }

  protected describe(directive: CfiDirective): void {
    const last = this.exit.prev;
    const isReal = last && !last.fn.machine.target.expansions?.some((row) => row[0] === last.opcode);
    if (isReal) addFrameEffect(last, directive);
    else this.require(false, 'has an epilogue that moves or restores without a real instruction');
  }
}
