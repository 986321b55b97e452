import { realignsForFree } from '../contracts/frame-lowering.js';
import type { RegisterUsage } from '../contracts/register-usage.js';
import { partOf } from '../contracts/target.js';
import type { Builder } from '../ir/builder.js';
import type { FrameObject } from '../ir/frame.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import { LLT } from '../ir/llt.js';
import { MemFlag, MemOperand } from '../ir/memory.js';
import type { RegClass } from '../ir/register-file.js';
import { type Reg, RegFlag } from '../ir/register.js';

/** A new place in the frame for a register of one class. */
export class SpillSlot {
  readonly object: FrameObject;
  private readonly usage: RegisterUsage;
  readonly storing: readonly MemOperand[];
  readonly loading: readonly MemOperand[];

  constructor(
    fn: MachineFunction,
    readonly regClass: RegClass,
  ) {
    const { frame, machine } = fn;
    const { spillAlign } = regClass;
    const baseAlign = spillAlign <= frame.stackAlign || realignsForFree(fn) ? spillAlign : frame.stackAlign;
    const base = (this.object = frame.createObject(Math.ceil(regClass.bits / 8), baseAlign, 'spill-slot'));
    const type = LLT.scalar(base.size * 8);
    this.usage = partOf(machine.target, 'registerUsage');
    const addressSpace = machine.dataLayout.allocaAddressSpace;
    this.storing = [new MemOperand({ flags: MemFlag.Store, type, baseAlign, base, addressSpace })];
    this.loading = [new MemOperand({ flags: MemFlag.Load, type, baseAlign, base, addressSpace })];
  }

  store(b: Builder, reg: Reg, isLastUse: boolean): Instr {
    const mi = this.usage.spill(b, reg, this.regClass, this.object);
    mi.memory = this.storing;
    if (isLastUse) for (let i = 0; i < mi.numOperands; i++) if (mi.reg(i) === reg) mi.setRegFlag(i, RegFlag.Kill);
    return mi;
  }

  load(b: Builder, reg: Reg): Instr {
    const mi = this.usage.reload(b, reg, this.regClass, this.object);
    mi.memory = this.loading;
    return mi;
  }
}
