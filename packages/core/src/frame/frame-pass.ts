// Builds the stack frame of a function whose registers are allocated. Afterwards no operand names a frame object, no
// call is enclosed by pseudo-instructions, and callee-saved registers are preserved. `describeFrames` must follow.
import { calleeSavedIn, registerPool } from '../analysis/register-pool.js';
import { frameAttributes } from '../contracts/frame-attributes.js';
import {
  type FrameLowering,
  entryDepthOf,
  framePointers,
  movesStackPointer,
  needsRealignment,
} from '../contracts/frame-lowering.js';
import type { Pass } from '../contracts/pass.js';
import { preservingMask } from '../contracts/register-usage.js';
import { partOf } from '../contracts/target.js';
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import { FrameObject } from '../ir/frame.js';
import type { MachineFunction } from '../ir/function.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import { runsInlineAssembly } from '../ir/inline-assembly.js';
import type { Instr } from '../ir/instr.js';
import type { Machine } from '../ir/machine.js';
import type { RegisterMask } from '../ir/register-file.js';
import { NO_REG, type Reg, isPhysical } from '../ir/register.js';
import { alignUp } from '../support/math.js';
import { surveyCalls } from '../transform/call-sites.js';
import { SpillSlot } from '../transform/spill-slot.js';
import { Epilogue } from './epilogue.js';
import type { Save } from './frame-writer.js';
import { frameExtent, layOutFrame, orderObjects } from './layout.js';
import { StackProber } from './probes.js';
import { Prologue } from './prologue.js';
import { Scavenger } from './scavenger.js';
import { type Wrapping, shrinkWrap } from './shrink-wrap.js';

export const buildFrame: Pass = {
  name: 'prologepilog',
  run(fn) {
    const { frame, machine, name } = fn;
    const { isNaked, warningSize } = fn.get(frameAttributes);
    if (frame.maxCallFrameSize === undefined) surveyCalls(fn);
    checkAttributes(fn);
    if (machine.target.ownFrame) machine.target.ownFrame.build(fn);
    else new FrameBuilder(fn).run(isNaked);
    if (frame.stackSize <= warningSize) return;
    fn.warn(undefined, `the stack frame of '${name}' takes ${frame.stackSize} bytes, more than ${warningSize}`);
  },
};

/** Refuses a frame that cannot be as the function's attributes ask. */
function checkAttributes(fn: MachineFunction): void {
  const { frame, name } = fn;
  const { isNaked, realigns } = fn.get(frameAttributes);
  if (isNaked && (frame.hasCalls || frame.frameAddressTaken || frame.objects.some(({ removed }) => !removed))) {
    throw fn.error(undefined, `'${name}' is naked, but makes a call or needs room on the stack`);
  }
  if (realigns !== 'never' || fn.machine.target.ownFrame) return;
  for (const { align, removed, type } of frame.objects) {
    if (align <= frame.stackAlign || removed || type === 'variable-sized') continue;
    throw fn.error(undefined, `'${name}' has an object aligned to ${align} bytes, which 'no-realign-stack' rules out`);
  }
}

/** One function after another uses it. */
const writtenRegisters = ({ target }: Machine): Uint8Array => new Uint8Array(target.registers.limit);

class FrameBuilder {
  private readonly lowering: FrameLowering;
  private readonly b: Builder;
  private readonly pointers: readonly Reg[];
  /** By register: 1 if the function writes it, and then 2 for each other unit of those. */
  private readonly written: Uint8Array;
  private readonly objectUsers: Instr[] = [];
  /** The first terminator of each block that returns. */
  private readonly exits: Instr[] = [];
  /** Those around the calls for which the stack pointer moves. */
  private readonly callMarkers: Instr[] = [];
  /** By exit: how much higher than on entry the stack pointer is left, where that differs. */
  private pops: Map<Instr, number> | undefined = undefined;
  private readonly preservesMore: boolean;
  private isLeaf: boolean;
  private wrapping: Wrapping | undefined = undefined;
  private framePointerDepth = 0;

  constructor(private readonly fn: MachineFunction) {
    this.lowering = partOf(fn.machine.target, 'frame');
    this.b = new Builder(fn);
    this.pointers = framePointers(fn);
    this.written = fn.machine.get(writtenRegisters).fill(0);
    this.preservesMore = preservingMask(fn.machine, fn.symbol.callingConvention) !== undefined;
    this.isLeaf = !fn.frame.hasCalls && !fn.frame.adjustsStack && !fn.frame.hasVariableSizedObjects;
  }

  run(isNaked: boolean): void {
    const { fn } = this;
    this.lowering.beforeLayout?.(fn);
    const hasScratchValues = fn.regs.count > 0;
    this.scan();
    this.isLeaf ||= isNaked;
    for (const marker of this.callMarkers) this.moveStackPointer(marker);
    const saveSlots = isNaked ? [] : this.createSaveSlots();
    layOutFrame(fn, this.isLeaf, orderObjects(fn, this.objectUsers));
    const spareSlots = this.createSpareSlots(Number(hasScratchValues) + Number(this.mayNeedScratch(saveSlots)));
    if (fn.frame.stackSize > entryDepthOf(this.lowering)) this.writeFrame(saveSlots.map(saveIn));
    for (const [exit, bytes] of this.pops ?? []) {
      const { stackPointer } = this.lowering;
      if (bytes > 0) this.lowering.addImmediate(this.b.before(exit), stackPointer, stackPointer, bytes);
    }

    const resolve = this.resolve.bind(this);
    for (const mi of this.objectUsers) resolve(mi);
    if (fn.regs.count > 0) new Scavenger(fn, spareSlots, resolve).run();
  }

  /** Finds what is written, what addresses the frame and where the function returns. */
  private scan(): void {
    const { callSetup, callTeardown } = this.lowering;
    const adjustsForCalls = movesStackPointer(this.fn);
    let mask: RegisterMask | undefined;
    for (let block = this.fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        if (mi.opcode === callSetup || mi.opcode === callTeardown) {
          if (adjustsForCalls && mi.imm(0) > 0) this.callMarkers.push(mi);
          else mi.erase();
          continue;
        }
        // It may push, or call.
        if (runsInlineAssembly(mi)) this.isLeaf = false;
        const { packed } = mi;
        for (let i = 0; i < packed.length; i++) {
          const operand = packed[i];
          if (typeof operand === 'object') {
            if (operand instanceof FrameObject) this.objectUsers.push(mi);
            else if (operand !== mask && operand.kind === 'register-mask' && !mi.opcode.isReturn)
              this.clobber((mask = operand));
          } else if (mi.isDef(i) && isPhysical(mi.reg(i))) this.written[mi.reg(i)] = 1;
        }
      }
      if (block.last?.opcode.isReturn) this.addExit(block.firstTerminator ?? block.last);
    }
  }

  private addExit(mi: Instr): void {
    const exit = mi.opcode === Pseudo.POP_ARGUMENTS ? (mi.next as Instr) : mi;
    this.exits.push(exit);
    if (exit === mi) return;
    (this.pops ??= new Map()).set(exit, mi.imm(0));
    mi.erase();
  }

  /** A callee of another convention may not preserve all that this function must. */
  private clobber(mask: RegisterMask): void {
    for (const reg of registerPool(this.fn).calleeSaved) if (!mask.preserves(reg)) this.written[reg] = 1;
  }

  private moveStackPointer(marker: Instr): void {
    const { lowering } = this;
    const b = this.b.before(marker);
    const bytes = alignUp(marker.imm(0), this.fn.frame.stackAlign);
    if (marker.opcode === lowering.callSetup) {
      const prober = new StackProber(b);
      prober.lower(bytes);
      prober.leaveAtMost(prober.allowedAtCall);
    } else {
      const left = bytes - (marker.isImm(1) ? marker.imm(1) : 0);
      if (left > 0) lowering.addImmediate(b, lowering.stackPointer, lowering.stackPointer, left);
    }
    marker.erase();
  }

  private createSaveSlots(): SpillSlot[] {
    const { fn, pointers, written } = this;
    const { target } = fn.machine;
    const { returnAddress } = this.lowering;
    const file = target.registers;
    if (pointers.length > 1) {
      for (const reg of pointers) written[reg] = 1;
      if (typeof returnAddress === 'number') written[returnAddress] = 1;
    }
    // Code that is added later, such as a far branch, may write these anywhere.
    if (this.preservesMore) for (const reg of target.inlineAssembly?.scratch ?? []) written[reg] = 1;
    const spare = this.calleeSavedScratch();
    if (spare !== undefined) written[spare] = 1;
    for (let reg = written.indexOf(1); reg >= 0; reg = written.indexOf(1, reg + 1)) {
      for (const unit of file.units(reg)) written[unit] ||= 2;
    }
    const isWritten = (unit: number): boolean => written[unit] !== 0;
    const slots: SpillSlot[] = [];
    for (const reg of calleeSavedIn(fn)) {
      const partner = this.lowering.savedWith?.(reg) ?? NO_REG;
      if (!file.units(reg).some(isWritten) && !file.units(partner).some(isWritten)) continue;
      const regClass = file.smallestClassOf(reg);
      if (!regClass) throw fn.error(undefined, `cannot save $${file.info(reg).name}: it is in no register class`);
      const slot = new SpillSlot(fn, regClass);
      slot.object.calleeSaved = reg;
      slots.push(slot);
    }
    return slots;
  }

  /** A far frame takes a register to set up and take down, even where arguments or results fill all the others. */
  private calleeSavedScratch(): Reg | undefined {
    const { fn, lowering } = this;
    const room = fn.frame.objects.reduce((sum, { size, align }) => sum + size + align, fn.frame.maxCallFrameSize ?? 0);
    if (room < lowering.reach / 2) return undefined;
    const { order, unsaved } = registerPool(fn).candidates(lowering.pointerClass);
    const file = fn.machine.target.registers;
    const fillAll = (regs: readonly Reg[]): boolean =>
      order.slice(0, unsaved).every((each) => regs.some((reg) => isPhysical(reg) && file.overlap(reg, each)));
    const isNeeded = fillAll(fn.entry.liveIns) || this.exits.some(({ block }) => fillAll(block.last?.regs(0) ?? []));
    return isNeeded ? order.at(unsaved) : undefined;
  }

  /** Like llc, it reckons as if every callee-saved register were saved. */
  private mayNeedScratch(saveSlots: readonly SpillSlot[]): boolean {
    const { fn, lowering } = this;
    const { target } = fn.machine;
    const reach = lowering.shortestReach?.(fn) ?? lowering.reach;
    if (reach === Infinity) return false;
    let extent = frameExtent(fn);
    for (const reg of calleeSavedIn(fn)) extent += target.registers.info(reg).bits / 8;
    for (const { object } of saveSlots) extent -= object.size;
    return movesStackPointer(fn) || extent >= reach;
  }

  private createSpareSlots(count: number): SpillSlot[] {
    if (count === 0 || this.fn.get(frameAttributes).isNaked) return [];
    const slots = Array.from({ length: count }, () => new SpillSlot(this.fn, this.lowering.pointerClass));
    const objects = slots.map(({ object }) => object);
    layOutFrame(this.fn, this.isLeaf, this.fn.frame.objects, objects);
    return slots;
  }

  private writeFrame(saves: readonly Save[]): void {
    const { fn } = this;
    const { optLevel, matchLLVM } = fn.machine.options;
    const setsUpOnEntry = this.lowering.setsUpOnEntry === true || this.preservesMore || this.pops !== undefined;
    if (optLevel > 0 && !matchLLVM && !setsUpOnEntry) this.wrapping = shrinkWrap(fn, saves);
    for (const head of this.wrapping?.heads ?? [fn.entry]) this.framePointerDepth = new Prologue(head, saves).write();
    for (const exit of this.exits) {
      const kept = Math.max(0, -(this.pops?.get(exit) ?? 0));
      if (this.isFramed(exit.block)) new Epilogue(exit, saves, this.framePointerDepth, kept).write();
    }
  }

  private isFramed(block: Block): boolean {
    return !this.wrapping?.frameless.has(block);
  }

  private resolve(mi: Instr): void {
    const { b, lowering } = this;
    for (let i = 0; i < mi.numOperands; i++) {
      const object = mi.packed[i];
      if (!(object instanceof FrameObject)) continue;
      if (mi.opcode.isDebug) mi.setReg(i, NO_REG);
      else if (mi.opcode.isMeta) mi.erase();
      else if (this.isFramed(mi.block) && !mi.opcode.isReturn) {
        const base = this.baseOf(object);
        const depth = base === lowering.framePointer ? this.framePointerDepth : this.fn.frame.stackSize;
        lowering.resolve(b.before(mi), mi, i, base, object.offset + depth);
      } else if (object.isFixed) {
        lowering.resolve(b.before(mi), mi, i, lowering.stackPointer, object.offset + entryDepthOf(lowering));
      } else throw this.fn.error(mi, `${mi.opcode.name} reads the frame after it has been released`);
    }
  }

  /** Realignment leaves a gap of unknown size below the saved registers. */
  private baseOf(object: FrameObject): Reg {
    const { pointers } = this;
    const { stackPointer, framePointer, framePointerAtBottom, prefersStackPointer, reach } = this.lowering;
    if (pointers.length === 1) return stackPointer;
    if (object.isFixed) return framePointer;
    if (needsRealignment(this.fn)) return pointers.at(2) ?? stackPointer;
    if (framePointerAtBottom || movesStackPointer(this.fn)) return framePointer;
    // Short offsets tend to reach further up than down.
    return (prefersStackPointer ?? reach !== Infinity) ? stackPointer : framePointer;
  }
}

function saveIn(slot: SpillSlot): Save {
  const { calleeSaved, offset, size } = slot.object;
  return { reg: calleeSaved, depth: -offset, size, slot };
}
