import type { Rewriter } from '../../contracts/rewriter.js';
import type { FrameObject } from '../../ir/frame.js';
import type { Dst } from '../../ir/instr-builder.js';
import type { LLT } from '../../ir/llt.js';
import { MemFlag, MemOperand } from '../../ir/memory.js';
import type { Reg } from '../../ir/register.js';
import { alignmentAt, ceilPowerOf2 } from '../../support/math.js';

/** Room on the stack for one value, for what only memory can do. */
export class StackSlot {
  readonly address: Reg;
  private readonly object: FrameObject;

  constructor(
    private readonly b: Rewriter,
    type: LLT,
  ) {
    const { frame, machine } = b.fn;
    this.object = frame.createObject(type.bytes, Math.min(ceilPowerOf2(type.bytes), frame.stackAlign));
    this.address = b.frameIndex(machine.dataLayout.allocaPointer, this.object);
  }

  /** `stored` is the type in memory. */
  store(value: Reg, offset = 0, stored: LLT = this.b.typeOf(value)): this {
    this.b.store(value, this.b.addressWithin(this.address, offset), this.access(MemFlag.Store, stored, offset));
    return this;
  }

  load(dst: Dst, offset = 0, stored: LLT = this.b.typeOf(dst)): Reg {
    return this.b.load(dst, this.b.addressWithin(this.address, offset), this.access(MemFlag.Load, stored, offset));
  }

  /** An access to a lane whose number is not known. */
  laneAccess(flags: MemFlag, lane: LLT): MemOperand {
    const { addressSpace } = this.b.typeOf(this.address);
    return new MemOperand({ flags, type: lane, baseAlign: alignmentAt(this.object.align, lane.bytes), addressSpace });
  }

  private access(flags: MemFlag, type: LLT, offset: number): MemOperand {
    const { addressSpace } = this.b.typeOf(this.address);
    return new MemOperand({ flags, type, base: this.object, baseAlign: this.object.align, offset, addressSpace });
  }
}
