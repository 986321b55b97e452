// The code that sets a frame up and takes it down, with the call frame information that describes it.
import type { RegisterUsage } from '../contracts/register-usage.js';
import type { SpillSlot } from '../transform/spill-slot.js';
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import { type Instr, InstrFlag } from '../ir/instr.js';
import type { Reg } from '../ir/register.js';
import { partOf } from '../contracts/target.js';
import {
  type FrameLowering,
  needsRealignment,
  usesBasePointer,
  usesFramePointer,
} from '../contracts/frame-lowering.js';

/** Requires a frame that is laid out. */
export class PrologueWriter {
  private readonly b: Builder;
  private readonly lowering: FrameLowering;
  private readonly usage: RegisterUsage;

  constructor(
    private readonly fn: MachineFunction,
    private readonly saves: readonly SpillSlot[],
    /** Is given each instruction that names a frame object. */
    private readonly resolve: (mi: Instr) => void,
  ) {
    this.b = new Builder(fn);
    this.lowering = partOf(fn.machine.target, 'frame');
    this.usage = partOf(fn.machine.target, 'registerUsage');
  }

  writePrologue(entry: Block): void {
    const { b, fn, lowering, saves, usage } = this;
    const { stackPointer, framePointer, basePointer } = lowering;
    const { frame } = fn;
    const body = entry.first;
    b.at(entry, body);
    lowering.addImmediate(b, stackPointer, -frame.stackSize);
    this.describe('def_cfa_offset', undefined, frame.stackSize);
    for (const slot of saves) {
      const reg = slot.object.calleeSaved;
      this.resolve(slot.store(b, reg, !entry.liveIns.includes(reg)));
      entry.addLiveIn(reg);
    }
    for (const { object } of saves) {
      const parts = lowering.unwindParts?.(fn, object.calleeSaved) ?? [object.calleeSaved];
      parts.forEach((part, i) => {
        this.describe('offset', part, object.offset + (i * object.size) / parts.length);
      });
    }
    if (usesFramePointer(fn)) {
      usage.copy(b, framePointer, stackPointer);
      this.describe('def_cfa_register', framePointer, undefined);
    }
    if (needsRealignment(fn)) lowering.alignDown(b, stackPointer, frame.maxAlign);
    if (usesBasePointer(fn)) usage.copy(b, basePointer, stackPointer);
    for (let mi = entry.first; mi && mi !== body; mi = mi.next) mi.flags |= InstrFlag.FrameSetup;
  }

  writeEpilogue(block: Block, exit: Instr): void {
    const { b, fn, lowering, saves } = this;
    const body = exit.prev;
    b.before(exit);
    if (usesFramePointer(fn)) this.usage.copy(b, lowering.stackPointer, lowering.framePointer);
    for (let i = saves.length - 1; i >= 0; i--) this.resolve(saves[i].load(b, saves[i].object.calleeSaved));
    lowering.addImmediate(b, lowering.stackPointer, fn.frame.stackSize);
    for (let mi = body ? body.next : block.first; mi && mi !== exit; mi = mi.next) mi.flags |= InstrFlag.FrameDestroy;
  }

  private describe(directive: string, register: Reg | undefined, offset: number | undefined): void {
    this.b.insert(Pseudo.CFI_INSTRUCTION, [{ kind: 'cfi', directive, register, offset }]);
  }
}
