// Chooses where the frame is set up, now that it is known which registers it saves.
import { frameAttributes } from '../contracts/frame-attributes.js';
import { framePointers, needsRealignment } from '../contracts/frame-lowering.js';
import type { SavedRegister } from '../contracts/frame-writers.js';
import { partOf } from '../contracts/target.js';
import type { Block } from '../ir/block.js';
import type { MachineFunction } from '../ir/function.js';
import { isPhysical, isVirtual } from '../ir/register.js';
import { findFramedRegions, usesFrame } from './framed-regions.js';
import { freeScratchRegisters } from './probes.js';

/** What a prologue may need at once: the limit of a loop of probes, and a constant. */
const PROLOGUE_SCRATCH = 2;

export interface Wrapping {
  /** Each gets a prologue. */
  readonly heads: readonly Block[];
  readonly frameless: ReadonlySet<Block>;
}

/** Undefined where the frame is to be set up on entry. */
export function shrinkWrap(fn: MachineFunction, saves: readonly SavedRegister[]): Wrapping | undefined {
  const file = fn.machine.target.registers;
  const saved = saves.map(({ reg }) => reg);
  const guarded = new Uint8Array(file.limit);
  for (const reg of [...saved, ...framePointers(fn)]) for (const unit of file.units(reg)) guarded[unit] = 1;
  const regions = findFramedRegions(fn, (mi) => {
    if (mi.opcode.isMeta) return false;
    // What a return reads implicitly is as the caller left it, with or without a frame.
    for (let i = mi.opcode.isReturn ? mi.numExplicit : mi.numOperands; i-- > 0;) {
      const reg = mi.reg(i);
      if (isVirtual(reg)) return true;
      if (isPhysical(reg)) for (const unit of file.units(reg)) if (guarded[unit] === 1) return true;
    }
    return usesFrame(mi);
  });
  if (!regions?.heads.every(hasRoomForPrologue)) return undefined;
  const frameless = new Set(fn.blocks().filter(({ id }) => !regions.headOf[id]));
  for (const block of frameless) for (const reg of saved) block.addLiveIn(reg);
  return { heads: regions.heads, frameless };
}

/** There is no frame yet in which to put a register aside. */
function hasRoomForPrologue(head: Block): boolean {
  const { fn, liveIns } = head;
  const { target } = fn.machine;
  const { clobbers, reach } = partOf(target, 'frame');
  if (clobbers?.some((reg) => liveIns.some((live) => target.registers.overlap(live, reg)))) return false;
  const probes = fn.get(frameAttributes).probeInterval !== undefined;
  const needsScratch = probes || fn.frame.stackSize >= reach || needsRealignment(fn);
  return !needsScratch || freeScratchRegisters(head).length >= PROLOGUE_SCRATCH;
}
