// What the passes that merge loads and stores know of them.
import { type FrameObject, type Instr, InstrFlag, NO_REG, type Reg, RegFlag, isPhysical } from '@gisel/core';
import { instructions } from '../instructions/index.js';
import type { Access } from '../instructions/row.js';
import { registers } from '../registers.js';

/** How many instructions may lie between two that are merged. */
export const WINDOW = 24;

/** A load or store at a constant offset. */
export interface OffsetAccess extends Access {
  readonly mi: Instr;
  /** Those that are loaded or stored. */
  readonly regs: readonly Reg[];
  readonly base: Reg | FrameObject;
  readonly offset: number;
}

/** Unwinders know prologues and epilogues instruction by instruction. */
export const isInBody = (mi: Instr): boolean => !mi.has(InstrFlag.FrameSetup) && !mi.has(InstrFlag.FrameDestroy);

export function accessBy(mi: Instr): OffsetAccess | undefined {
  const access = mi.memory.length > 0 ? instructions.row(mi.opcode)?.access : undefined;
  if (access?.form !== 'ui' && access?.form !== 'ur') return undefined;
  const at = access.isPair ? 2 : 1;
  if (mi.numOperands !== at + 2 || !mi.isImm(at + 1) || !isInBody(mi)) return undefined;
  const { stem, form, bytes, isPair } = access;
  const base = mi.objectIf(at, 'frame-object') ?? mi.reg(at);
  return { stem, form, bytes, isPair, mi, regs: mi.regs(0, at), base, offset: mi.imm(at + 1) };
}

export const overlap = (a: Reg, b: Reg): boolean =>
  a === b || (isPhysical(a) && isPhysical(b) && registers.overlap(a, b));

export function refersTo(mi: Instr, reg: Reg, onlyResults = false): boolean {
  for (let i = 0; i < mi.numOperands; i++)
    if (mi.reg(i) !== NO_REG && overlap(mi.reg(i), reg) && (!onlyResults || mi.isDef(i))) return true;
  return false;
}

/** Nothing is moved past it. */
export const isBarrier = ({ opcode }: Instr): boolean => opcode.isCall || opcode.hasSideEffects || opcode.isTerminator;

/** For instructions that a reader of these registers is moved past. */
export function forgetKills(first: Instr, last: Instr): void {
  for (let mi: Instr | undefined = first; mi && mi !== last.next; mi = mi.next)
    for (let i = 0; i < mi.numOperands; i++) if (mi.isUse(i)) mi.setRegFlag(i, RegFlag.Kill, false);
}
