// Has the target write a prologue. Its call frame information takes the form of instructions, which nothing crosses.
import { movesStackPointer, needsRealignment, usesBasePointer } from '../contracts/frame-lowering.js';
import type { PrologueWriter } from '../contracts/frame-writers.js';
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import { InstrFlag } from '../ir/instr.js';
import type { CfiDirective } from '../ir/operand.js';
import { BaseWriter, type Save } from './frame-writer.js';
import { StackProber } from './probes.js';
import type { FrameAddress } from '../ir/unwind-state.js';

/** Requires a frame that is laid out. */
export class Prologue extends BaseWriter implements PrologueWriter {
  protected frameAddress: FrameAddress;
  private depth: number;
  private readonly prober: StackProber;

  constructor(
    private readonly head: Block,
    saves: readonly Save[],
  ) {
    super(new Builder(head.fn).at(head, head.first), saves);
    this.depth = this.entryDepth;
    this.frameAddress = { register: this.lowering.stackPointer, offset: this.depth };
    const saved = saves.map(({ reg }) => reg);
    this.prober = new StackProber(this.b, saved);
    // Pushing a return address is a probe.
    if (this.depth === 0) this.prober.unprobed = this.prober.allowedAtCall;
  }

  /** Returns the depth at which the frame pointer points, if there is one. */
  write(): number {
    const { b, head, lowering, prober } = this;
    const { fn, first: body } = head;
    lowering.prologue(this);
    this.requireNonePending('has a prologue that does not save');
    this.require(this.depth === this.size, `has a prologue that ends at depth ${this.depth}, not ${this.size}`);
    this.require(this.isDescribedByFramePointer === this.hasFramePointer, 'does not set the frame pointer');

    if (needsRealignment(fn)) prober.alignDown(Math.max(fn.frame.maxAlign, fn.frame.stackAlign));
    if (usesBasePointer(fn)) this.setPointer(lowering.basePointer, lowering.stackPointer, 0);
    if (movesStackPointer(fn)) prober.leaveAtMost(0);
    else if (fn.frame.hasCalls) prober.leaveAtMost(prober.allowedAtCall);

    for (const { reg } of this.saves) head.addLiveIn(reg);
    for (let block: Block | undefined = head; block && block !== b.block.next; block = block.next) {
      for (let mi = block.first; mi && mi !== body; mi = mi.next) mi.flags |= InstrFlag.FrameSetup;
    }
    return this.frameAddress.offset;
  }

  allocate(depth: number): void {
    const start = this.depth;
    this.require(depth >= start, `has a prologue that allocates up to depth ${depth} from ${start}`);
    this.prober.allocate(depth - start, (reg, bytes) => {
      if (!this.isDescribedByFramePointer) this.describeFrameAddress(reg, start + bytes);
    });
    this.depth = depth;
  }

  movedTo(depth: number): void {
    this.prober.unprobed += depth - this.depth;
    this.depth = depth;
    if (!this.isDescribedByFramePointer) this.describeFrameAddress(this.lowering.stackPointer, depth);
  }

  store(saves: readonly Save[]): void {
    for (const { reg, depth, slot } of saves) {
      const mi = slot.store(this.b, reg, !this.head.liveIns.includes(reg));
      this.address(mi, this.lowering.stackPointer, this.depth - depth);
    }
    this.saved(saves);
  }

  saved(saves: readonly Save[]): void {
    for (const save of saves) {
      this.require(save.depth <= this.depth, 'has a prologue that saves a register below the stack pointer');
      this.pending.delete(save);
      this.prober.unprobed = Math.min(this.prober.unprobed, this.depth - save.depth);
      this.describeSave('offset', save);
    }
  }

  setFramePointer(depth = this.depth): void {
    const { framePointer, framePointerAtBottom, reach, stackPointer } = this.lowering;
    const isFree =
      this.hasFramePointer && !this.saves.some((save) => save.reg === framePointer && this.pending.has(save));
    this.require(isFree, 'sets the frame pointer before saving it, or in a function that has none');
    const isAsStated = framePointerAtBottom ? depth === this.size : depth <= (this.saves.at(-1)?.depth ?? 0);
    this.require(
      isAsStated || reach === Infinity,
      "does not point the frame pointer where 'framePointerAtBottom' says",
    );
    this.setPointer(framePointer, stackPointer, this.depth - depth);
    this.describeFrameAddress(framePointer, depth);
  }

  protected describe(directive: CfiDirective): void {
    this.b.insert(Pseudo.CFI_INSTRUCTION, [directive]);
  }
}
