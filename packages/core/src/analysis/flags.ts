// Who reads and writes the flags register, on which condition, and where it is live.
import type { Block } from '../ir/block.js';
import type { Instr } from '../ir/instr.js';
import { NO_REG, type Reg, RegFlag } from '../ir/register.js';

/** How far to look for the next reader or writer. Looking further would be quadratic. */
const LOOK_AHEAD = 32;

/** `NO_REG` for a target that has none. */
const flagsRegisterOf = ({ fn }: Block): Reg => fn.machine.target.flags?.register ?? NO_REG;

/** The index of the operand by which `mi` writes the flags, or -1. */
export function flagsDef(mi: Instr): number {
  const flags = flagsRegisterOf(mi.block);
  if (flags !== NO_REG) for (let i = mi.numOperands - 1; i >= 0; i--) if (mi.reg(i) === flags && mi.isDef(i)) return i;
  return -1;
}

export function readsFlags(mi: Instr): boolean {
  const flags = flagsRegisterOf(mi.block);
  return flags !== NO_REG && mi.reads(flags);
}

/** No call preserves them. */
export const changesFlags = (mi: Instr): boolean => mi.opcode.isCall || flagsDef(mi) >= 0;

/** It writes the flags, and something may read them. */
export function setsLiveFlags(mi: Instr): boolean {
  const def = flagsDef(mi);
  return def >= 0 && !mi.hasRegFlag(def, RegFlag.Dead);
}

export function areFlagsLiveOut(block: Block): boolean {
  const flags = flagsRegisterOf(block);
  return block.successors.some(({ liveIns }) => liveIns.includes(flags));
}

/** Before `cursor`, or else at the end of `block`. */
export function mayFlagsBeLive(block: Block, cursor: Instr | undefined): boolean {
  for (let mi = cursor, left = LOOK_AHEAD; mi; mi = mi.next) {
    if (mi.opcode.isDebug) continue;
    if (readsFlags(mi) || left-- === 0) return true;
    if (changesFlags(mi)) return false;
  }
  return areFlagsLiveOut(block);
}

/** The first terminator of `block`, or the instruction that sets the flags for its terminators. */
export function exitSequenceOf(block: Block): Instr | undefined {
  const end = block.firstTerminator;
  if (flagsRegisterOf(block) === NO_REG || !mayFlagsBeLive(block, end)) return end;
  for (let mi = end?.prev, left = LOOK_AHEAD; mi && left > 0; mi = mi.prev) {
    if (changesFlags(mi)) return mi;
    if (!mi.opcode.isDebug) left--;
  }
  return end;
}

/** The index of the condition operand of `mi`, or -1. */
export function conditionOperand(mi: Instr): number {
  const conditions = mi.fn.machine.target.branches?.conditions;
  return conditions ? mi.opcode.operandIndex(conditions.operand) : -1;
}
