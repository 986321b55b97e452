// A VGPR keeps a value for each lane that was active when it was written, and an SGPR keeps only the latest.
// So one can stand for the other only while the active lanes stay the same.
import type { Block, Instr, MachineFunction } from '@gisel/core';
import { ControlFlow, type Loop, type LoopNest } from '@gisel/core/target';
import { clobbers } from '../physical-operands.js';
import { R } from '../registers.js';
import { SEARCH_LIMIT } from './physical.js';

/** Whether `later` certainly runs with the lanes that `earlier` ran with. */
export function sameLanes(earlier: Instr, later: Instr): boolean {
  let mi = earlier.next;
  for (let left = SEARCH_LIMIT; mi && mi !== later; mi = mi.next) {
    if (!mi.opcode.isDebug && (--left < 0 || clobbers(mi, R.exec))) return false;
  }
  return mi === later;
}

const loopAround = (block: Block): Loop | undefined => block.fn.get(loopsOf).of(block);
const loopsOf = (fn: MachineFunction): LoopNest => ControlFlow.of(fn).loops;

/**
 * Whether `copy` saves a scalar that changes in a loop for a `user` outside it. Lanes leave the loop at different
 * times, each with its own value.
 */
export function carriesOutOfLoop(copy: Instr, user: Instr): boolean {
  const def = copy.fn.regs.def(copy.reg(1));
  if (!def || user.block === copy.block || !loopAround(copy.block)) return false;
  const home = loopAround(def.block);
  let loop = loopAround(user.block);
  while (loop && loop !== home) loop = loop.parent;
  return loop !== home;
}
