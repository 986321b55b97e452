// Builds the stack frame of a function whose registers are allocated. Afterwards no operand names a frame object, no
// call is enclosed by pseudo-instructions, and callee-saved registers are preserved.
import { surveyCalls } from '../transform/call-sites.js';
import { SpillSlot } from '../transform/spill-slot.js';
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import type { FrameObject } from '../ir/frame.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import { NO_REG, type Reg, isPhysical, isVirtual } from '../ir/register.js';
import type { Pass } from '../contracts/pass.js';
import { alignUp } from '../support/math.js';
import { partOf } from '../contracts/target.js';
import { type FrameLowering, framePointers, movesStackPointer, needsRealignment } from '../contracts/frame-lowering.js';
import { type FramedRegions, findFramedRegions, usesFrame } from './framed-regions.js';
import { frameExtent, layOutFrame } from './layout.js';
import { PrologueWriter } from './prologue.js';
import { Scavenger } from './scavenger.js';

/** Above -O0, paths that need no frame get none. `describeFrames` must then follow, once the blocks are in order. */
export const buildFrame: Pass = {
  name: 'prologepilog',
  run(fn) {
    if (fn.frame.maxCallFrameSize === undefined) surveyCalls(fn);
    const { ownFrame } = fn.machine.target;
    const { optLevel, matchLLVM } = fn.machine.options;
    if (ownFrame) ownFrame.build(fn);
    else new FrameBuilder(fn).run(optLevel > 0 && !matchLLVM);
  },
};

class FrameBuilder {
  private readonly lowering: FrameLowering;
  private readonly b: Builder;
  private readonly pointers: readonly Reg[];
  /** By register: 1 if the function writes it. */
  private readonly written: Uint8Array;
  private readonly objectUsers: Instr[] = [];
  private readonly exits: Block[] = [];
  /** None where the frame is set up on entry. */
  private regions: FramedRegions | undefined = undefined;

  constructor(private readonly fn: MachineFunction) {
    this.lowering = partOf(fn.machine.target, 'frame');
    this.b = new Builder(fn);
    this.pointers = framePointers(fn);
    this.written = new Uint8Array(fn.machine.target.registers.limit);
  }

  run(shrinkWraps: boolean): void {
    const { fn } = this;
    this.lowering.beforeLayout?.(fn);
    const hasScratchValues = fn.regs.count > 0;
    this.scan();
    const saves = fn.symbol.attributes.has('naked') ? [] : this.createSaveSlots();
    layOutFrame(fn);
    const spareSlots = this.createSpareSlots(Number(hasScratchValues) + Number(this.mayNeedScratch(saves)));

    if (shrinkWraps && fn.frame.stackSize > 0) this.shrinkWrap(saves);

    const resolve = this.resolve.bind(this);
    for (const mi of this.objectUsers) resolve(mi);
    if (fn.frame.stackSize > 0) {
      const writer = new PrologueWriter(fn, saves, resolve);
      for (const head of this.regions?.heads ?? [fn.entry]) writer.writePrologue(head);
      for (const block of this.exits) {
        if (block.firstTerminator && this.isFramed(block)) writer.writeEpilogue(block, block.firstTerminator);
      }
    }
    if (fn.regs.count > 0) new Scavenger(fn, spareSlots, resolve).run();
  }

  /** Finds what is written, what addresses the frame and where the function returns, and lowers call frames. */
  private scan(): void {
    const { callSetup, callTeardown, stackPointer } = this.lowering;
    const adjustsForCalls = movesStackPointer(this.fn);
    for (let block = this.fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        if (mi.opcode === callSetup || mi.opcode === callTeardown) {
          const bytes = adjustsForCalls ? alignUp(mi.imm(0), this.fn.frame.stackAlign) : 0;
          if (bytes > 0)
            this.lowering.addImmediate(this.b.before(mi), stackPointer, mi.opcode === callSetup ? -bytes : bytes);
          mi.erase();
          continue;
        }
        for (let i = 0; i < mi.numOperands; i++) {
          if (mi.isDef(i) && isPhysical(mi.reg(i))) this.written[mi.reg(i)] = 1;
          else if (mi.objectIf(i, 'frame-object')) this.objectUsers.push(mi);
        }
      }
      if (block.last?.opcode.isReturn) this.exits.push(block);
    }
  }

  private createSaveSlots(): SpillSlot[] {
    const { fn, pointers, written } = this;
    const { target } = fn.machine;
    const file = target.registers;
    if (pointers.length > 1) for (const reg of [...pointers, this.lowering.returnAddress]) written[reg] = 1;
    const units = new Uint8Array(file.limit);
    for (let reg = written.indexOf(1); reg >= 0; reg = written.indexOf(1, reg + 1)) {
      for (const unit of file.units(reg)) units[unit] = 1;
    }
    const saves: SpillSlot[] = [];
    for (const reg of partOf(target, 'registerUsage').calleeSaved(fn)) {
      if (!file.units(reg).some((unit) => units[unit] === 1)) continue;
      const regClass = file.smallestClassOf(reg);
      if (!regClass) throw fn.error(undefined, `cannot save $${file.info(reg).name}: it is in no register class`);
      const slot = new SpillSlot(fn, regClass);
      slot.object.calleeSaved = reg;
      saves.push(slot);
    }
    return saves;
  }

  private shrinkWrap(saves: readonly SpillSlot[]): void {
    const { fn } = this;
    const file = fn.machine.target.registers;
    const saved = saves.map(({ object }) => object.calleeSaved);
    const guarded = new Uint8Array(file.limit);
    for (const reg of [...saved, ...this.pointers]) for (const unit of file.units(reg)) guarded[unit] = 1;
    this.regions = findFramedRegions(fn, (mi) => {
      if (mi.opcode.isMeta) return false;
      // What a return reads implicitly is as the caller left it, with or without a frame.
      for (let i = mi.opcode.isReturn ? mi.numExplicit : mi.numOperands; i-- > 0;) {
        const reg = mi.reg(i);
        if (isVirtual(reg)) return true;
        if (isPhysical(reg)) for (const unit of file.units(reg)) if (guarded[unit] === 1) return true;
      }
      return usesFrame(mi);
    });
    for (let block = fn.firstBlock; block && this.regions; block = block.next) {
      if (!this.isFramed(block)) for (const reg of saved) block.addLiveIn(reg);
    }
  }

  private isFramed({ id }: Block): boolean {
    return !this.regions || this.regions.headOf[id] !== undefined;
  }

  /** Like llc, it reckons as if every callee-saved register were saved. */
  private mayNeedScratch(saves: readonly SpillSlot[]): boolean {
    const { fn, lowering } = this;
    const { target } = fn.machine;
    let extent = frameExtent(fn);
    for (const reg of partOf(target, 'registerUsage').calleeSaved(fn)) extent += target.registers.info(reg).bits / 8;
    for (const { object } of saves) extent -= object.size;
    return movesStackPointer(fn) || extent >= (lowering.shortestReach?.(fn) ?? lowering.reach);
  }

  private createSpareSlots(count: number): SpillSlot[] {
    if (count === 0) return [];
    const slots = Array.from({ length: count }, () => new SpillSlot(this.fn, this.lowering.pointerClass));
    const objects = slots.map(({ object }) => object);
    layOutFrame(this.fn, objects);
    return slots;
  }

  private resolve(mi: Instr): void {
    const { b, lowering } = this;
    for (let i = 0; i < mi.numOperands; i++) {
      const object = mi.objectIf(i, 'frame-object');
      if (!object) continue;
      if (mi.opcode.isDebug) mi.setReg(i, NO_REG);
      else if (mi.opcode.isMeta) mi.erase();
      else if (this.isFramed(mi.block))
        lowering.resolve(b.before(mi), mi, i, this.baseOf(object), object.offset + this.fn.frame.stackSize);
      else lowering.resolve(b.before(mi), mi, i, lowering.stackPointer, object.offset);
    }
  }

  private baseOf(object: FrameObject): Reg {
    const { pointers } = this;
    const { stackPointer, framePointer } = this.lowering;
    // Registers are saved before the other pointers are set, and restored after the stack pointer is.
    if (object.calleeSaved !== NO_REG || pointers.length === 1) return stackPointer;
    if (object.isFixed || !needsRealignment(this.fn)) return framePointer;
    return pointers.at(2) ?? stackPointer;
  }
}
