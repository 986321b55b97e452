// What the writing of prologues and of epilogues share: the plan of the frame, and where its pointers are at present.
import { type FrameLowering, entryDepthOf, usesFramePointer } from '../contracts/frame-lowering.js';
import type { FrameWriter, SavedRegister } from '../contracts/frame-writers.js';
import { partOf } from '../contracts/target.js';
import type { Builder } from '../ir/builder.js';
import type { Instr } from '../ir/instr.js';
import type { CfiDirective } from '../ir/operand.js';
import type { Reg } from '../ir/register.js';
import type { SpillSlot } from '../transform/spill-slot.js';
import { type FrameAddress, cfi, redefinition } from '../ir/unwind-state.js';

export interface Save extends SavedRegister {
  readonly slot: SpillSlot;
}

export abstract class BaseWriter implements FrameWriter {
  readonly entryDepth: number;
  readonly size: number;
  readonly hasFramePointer: boolean;
  protected readonly lowering: FrameLowering;
  /** Those that the target has yet to save, or to restore. */
  protected readonly pending: Set<SavedRegister>;
  /** What an unwinder has been told. */
  protected abstract frameAddress: FrameAddress;

  constructor(
    readonly b: Builder,
    readonly saves: readonly Save[],
  ) {
    this.lowering = partOf(b.fn.machine.target, 'frame');
    this.entryDepth = entryDepthOf(this.lowering);
    this.size = b.fn.frame.stackSize;
    this.hasFramePointer = usesFramePointer(b.fn);
    this.pending = new Set(saves);
  }

  abstract movedTo(depth: number): void;

  /** Tells an unwinder what holds after the last instruction. */
  protected abstract describe(directive: CfiDirective): void;

  protected get isDescribedByFramePointer(): boolean {
    return this.hasFramePointer && this.frameAddress.register === this.lowering.framePointer;
  }

  protected describeFrameAddress(register: Reg, offset: number): void {
    const next = { register, offset };
    const directive = redefinition(this.frameAddress, next);
    if (directive) this.describe(directive);
    this.frameAddress = next;
  }

  protected describeSave(directive: 'offset' | 'restore', { reg, depth, size }: SavedRegister): void {
    const parts = this.lowering.unwindParts?.(this.b.fn, reg) ?? [reg];
    for (let i = 0; i < parts.length; i++) {
      this.describe(cfi(directive, parts[i], directive === 'offset' ? (i * size) / parts.length - depth : undefined));
    }
  }

  protected setPointer(to: Reg, from: Reg, bytes: number): void {
    const { b } = this;
    if (bytes !== 0) this.lowering.addImmediate(b, to, from, bytes);
    else this.require(partOf(b.fn.machine.target, 'registerUsage').copy(b, to, from), 'has no copy between pointers');
  }

  /** Makes a spill or reload reach its slot at `offset` from `base`. */
  protected address(mi: Instr, base: Reg, offset: number): void {
    const { b } = this;
    const { block, cursor } = b;
    for (let i = 0; i < mi.numOperands; i++) {
      if (mi.objectIf(i, 'frame-object')) this.lowering.resolve(b.before(mi), mi, i, base, offset);
    }
    b.at(block, cursor);
  }

  protected requireNonePending(problem: string): void {
    const { registers } = this.b.fn.machine.target;
    for (const { reg } of this.pending) this.require(false, `${problem} $${registers.info(reg).name}`);
  }

  /** A mistake here would give code that runs and cannot be unwound, so it is caught at once. */
  protected require(holds: boolean, problem: string): void {
    const { fn } = this.b;
    if (!holds) throw fn.error(undefined, `the frame of the ${fn.machine.target.name} target ${problem}`);
  }
}
