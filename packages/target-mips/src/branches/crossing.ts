// Dependences: whether an instruction may change places with a run of others, in either direction.
import { type Instr, InstrFlag, Pseudo, isPhysical } from '@gisel/core';
import { MIPS } from '../instructions/index.js';
import { SP, ZERO, registers } from '../registers.js';

/** Nothing moves across it, and it stays where it is. */
export function isFixed(mi: Instr): boolean {
  const { opcode } = mi;
  if (opcode.hasSideEffects || opcode.isCall || opcode.isTerminator || mi.has(InstrFlag.Bundled)) return true;
  return opcode === Pseudo.INLINEASM || opcode === MIPS.RDHWR;
}

/** What lies below the stack pointer may be overwritten at any time, so moving it counts as a store to anywhere. */
const stores = (mi: Instr): boolean => mi.opcode.mayStore || (mi.isDef(0) && mi.reg(0) === SP);
const accesses = (mi: Instr): boolean => mi.opcode.mayLoad || stores(mi);

/** Requires that no register that either reads be written between them. */
function mustKeepOrder(a: Instr, b: Instr): boolean {
  if (a.memory.length !== 1 || b.memory.length !== 1) return stores(a) || stores(b) || !(isPlain(a) || isPlain(b));
  if (!a.mem.isSimple && !b.mem.isSimple) return true;
  if (!stores(a) && !stores(b)) return false;
  if (a.reg(1) !== b.reg(1) || !hasExactPlace(a) || !hasExactPlace(b)) return true;
  return a.imm(2) < b.imm(2) + b.mem.bytes && b.imm(2) < a.imm(2) + a.mem.bytes;
}

const isPlain = ({ memory }: Instr): boolean => memory.length === 1 && memory[0].isSimple;
const hasExactPlace = (mi: Instr): boolean => mi.isImm(2) && mi.mem.bytes > 0 && mi.mem.align >= mi.mem.bytes;

/** The instructions that have been stepped over. */
export class Crossing {
  /** By register unit: the last run that did so. */
  private readonly read = new Int32Array(registers.limit);
  private readonly written = new Int32Array(registers.limit);
  private readonly memoryUsers: Instr[] = [];
  private run = 0;

  start(): void {
    this.run++;
    this.memoryUsers.length = 0;
  }

  add(mi: Instr): void {
    for (let i = 0; i < mi.numOperands; i++) this.addOperand(mi, i);
    if (accesses(mi)) this.memoryUsers.push(mi);
  }

  addOperand(mi: Instr, i: number): void {
    if (!isPhysical(mi.reg(i)) || mi.reg(i) === ZERO) return;
    const table = mi.isDef(i) ? this.written : this.read;
    for (const unit of registers.units(mi.reg(i))) table[unit] = this.run;
  }

  allows(mi: Instr): boolean {
    const { read, written, run } = this;
    if (mi.opcode.isMeta) return false;
    for (let i = 0; i < mi.numOperands; i++) {
      if (!isPhysical(mi.reg(i))) continue;
      for (const unit of registers.units(mi.reg(i))) {
        if (written[unit] === run || (read[unit] === run && mi.isDef(i))) return false;
      }
    }
    return !accesses(mi) || !this.memoryUsers.some((other) => mustKeepOrder(mi, other));
  }
}
