// Physical registers: each one that is read holds a value, from the block's live-ins or from an earlier instruction.
// Reading a register of which any part is live is allowed, since the rest may be of no interest.
import { calleeSavedIn } from '../analysis/register-pool.js';
import { registerPool } from '../analysis/register-pool.js';
import type { MachineFunction } from '../ir/function.js';
import { type Instr, InstrFlag } from '../ir/instr.js';
import type { RegisterFile } from '../ir/register-file.js';
import { type Reg, RegFlag, isPhysical } from '../ir/register.js';
import type { Faults } from './faults.js';

export function checkPhysicalLiveness(fn: MachineFunction, faults: Faults): void {
  const { registers, registerUsage, frame } = fn.machine.target;
  // Without these, nothing says which registers always hold a value.
  if (!registerUsage || !frame) return;
  const live = new LiveUnits(registers);
  const untouched = fn.frame.isLaidOut ? untouchedRegisters(fn, calleeSavedIn(fn)) : [];
  for (let block = fn.firstBlock; block; block = block.next) {
    live.reset(block.liveIns, untouched);
    for (let mi = block.first; mi; mi = mi.next) {
      if (mi.opcode.isDebug) continue;
      // A bundle runs as one: what any of it defines, all of it may read.
      const inBundle = mi.has(InstrFlag.Bundled);
      if (!inBundle) for (let part = mi.next; part?.has(InstrFlag.Bundled); part = part.next) live.define(part);
      for (let i = 0; i < mi.numOperands; i++) {
        if (!mi.isUse(i) || !isPhysical(mi.reg(i)) || live.holdsPartOf(mi.reg(i))) continue;
        if (inBundle || mi.regFlags(i) & (RegFlag.Undef | RegFlag.Internal) || isExcused(mi, i)) continue;
        faults.atReg(
          mi,
          i,
          "holds no value here: it is not among the block's live-ins, or has been killed or clobbered",
        );
      }
      live.step(mi);
    }
  }
}

/** The callee-saved registers that the prologue leaves alone keep the caller's values throughout. */
function untouchedRegisters({ frame }: MachineFunction, calleeSaved: readonly Reg[]): Reg[] {
  const saved = new Set([...frame.fixed, ...frame.objects].map((object) => object.calleeSaved));
  return calleeSaved.filter((reg) => !saved.has(reg));
}

/** It is reserved, or the instruction also reads a wider register, which is checked in its place. */
function isExcused(mi: Instr, i: number): boolean {
  const { registers } = mi.fn.machine.target;
  const reg = mi.reg(i);
  const pool = registerPool(mi.fn);
  if (pool.isReserved(reg) || registers.units(reg).some((unit) => pool.isReserved(unit))) return true;
  for (let j = mi.numExplicit; j < mi.numOperands; j++) {
    const other = mi.reg(j);
    if (!mi.isUse(j) || !isPhysical(other)) continue;
    if (registers.info(other).bits > registers.info(reg).bits && registers.overlap(other, reg)) return true;
  }
  return false;
}

class LiveUnits {
  private readonly units = new Set<number>();

  constructor(private readonly file: RegisterFile) {}

  reset(liveIns: readonly Reg[], untouched: readonly Reg[]): void {
    this.units.clear();
    for (const reg of liveIns) this.add(reg);
    for (const reg of untouched) this.add(reg);
  }

  holdsPartOf(reg: Reg): boolean {
    for (const unit of this.file.units(reg)) if (this.units.has(unit)) return true;
    return false;
  }

  step(mi: Instr): void {
    for (let i = 0; i < mi.numOperands; i++) {
      if (isPhysical(mi.reg(i))) {
        if (mi.regFlags(i) & (RegFlag.Kill | RegFlag.Dead))
          for (const unit of this.file.units(mi.reg(i))) this.units.delete(unit);
        continue;
      }
      const mask = mi.objectIf(i, 'register-mask');
      if (mask) for (const unit of this.units) if (!mask.preservesUnit(unit)) this.units.delete(unit);
    }
    this.define(mi);
  }

  define(mi: Instr): void {
    for (let i = 0; i < mi.numOperands; i++) {
      if (mi.isDef(i) && isPhysical(mi.reg(i)) && !mi.hasRegFlag(i, RegFlag.Dead)) this.add(mi.reg(i));
    }
  }

  private add(reg: Reg): void {
    for (const unit of this.file.units(reg)) this.units.add(unit);
  }
}
