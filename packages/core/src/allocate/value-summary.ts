// What the fast allocator knows of virtual registers beyond the block that it is in: one scan, and no dataflow.
import type { MachineFunction } from '../ir/function.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import { FIRST_VIRTUAL, NO_REG, type Reg, RegFlag } from '../ir/register.js';
import type { VirtualRegisters } from '../ir/virtual-registers.js';

/** A value with this many readers is treated as if it left its block, which is what llc does. */
const MANY_READERS = 8;
const DEFS_TRIED = 3;
const COPIES_FOLLOWED = 3;
/** Keeps the search for hints short at a join of thousands of blocks. */
const DEFS_VISITED = 64;

const SHARED = -1;

const isWholeCopy = (mi: Instr): boolean => mi.opcode === Pseudo.COPY && !mi.subReg(0) && !mi.subReg(1);

export class ValueSummary {
  private readonly regs: VirtualRegisters;
  /** By virtual register: one more than the id of the only block that knows it, or `SHARED`. */
  private readonly home: Int32Array;
  /** How many of its definitions have not been given a register yet. */
  private readonly pendingDefs: Int32Array;
  /** Of those that have several, in the order of the code. llc has them oldest first, which MIR does not record. */
  private readonly defLists = new Map<Reg, Instr[]>();
  private readonly firstDefs: (Instr | undefined)[];

  constructor(fn: MachineFunction) {
    const { count } = (this.regs = fn.regs);
    this.home = new Int32Array(count);
    this.pendingDefs = new Int32Array(count);
    this.firstDefs = new Array<undefined>(count).fill(undefined);
    const readers = new Uint8Array(count);
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        if (mi.opcode.isPhi || mi.opcode.isGeneric) {
          throw fn.error(mi, `cannot allocate registers while a ${mi.opcode.name} remains`);
        }
        if (!mi.opcode.isDebug) this.note(mi, block.id + 1, readers);
      }
    }
    if (fn.machine.options.matchLLVM)
      for (const value of this.defLists.keys()) this.defLists.set(value, fn.regs.defs(value));
  }

  /** Whether another block, or another iteration of a loop, may read it. */
  isShared(value: Reg): boolean {
    return this.home[value - FIRST_VIRTUAL] === SHARED;
  }

  defAllocated(value: Reg): void {
    this.pendingDefs[value - FIRST_VIRTUAL]--;
  }

  /** The physical register that `value` is a copy of, by way of instructions that are still to be allocated. */
  origin(value: Reg): Reg {
    if (this.pendingDefs[value - FIRST_VIRTUAL] === 0) return NO_REG;
    const defs = this.defLists.get(value);
    if (!defs) return this.originThrough(this.regs.def(value));
    const stop = Math.max(0, defs.length - DEFS_VISITED);
    for (let i = defs.length - 1, tried = 0; i >= stop && tried < DEFS_TRIED; i--) {
      if (defs[i].reg(0) !== value) continue;
      const origin = this.originThrough(defs[i]);
      if (origin !== NO_REG) return origin;
      tried++;
    }
    return NO_REG;
  }

  private originThrough(def: Instr | undefined): Reg {
    for (let followed = 0; followed <= COPIES_FOLLOWED && def && isWholeCopy(def); followed++) {
      const source = def.reg(1);
      if (source < FIRST_VIRTUAL) return source;
      def = this.solePendingDef(source);
    }
    return NO_REG;
  }

  private solePendingDef(value: Reg): Instr | undefined {
    if (this.pendingDefs[value - FIRST_VIRTUAL] !== 1) return undefined;
    const defs = this.defLists.get(value);
    return defs ? defs.find((mi) => mi.reg(0) === value) : this.regs.def(value);
  }

  /** Goes from the last operand to the first, to meet an instruction's sources before its results. */
  private note(mi: Instr, here: number, readers: Uint8Array): void {
    const { home, pendingDefs } = this;
    for (let i = mi.numOperands - 1; i >= 0; i--) {
      const value = mi.reg(i);
      if (value < FIRST_VIRTUAL) continue;
      const index = value - FIRST_VIRTUAL;
      if (mi.isDef(i)) {
        home[index] = home[index] === 0 || home[index] === here ? here : SHARED;
        const earlier = pendingDefs[index]++;
        if (earlier === 0) this.firstDefs[index] = mi;
        else if (earlier === 1) this.defLists.set(value, [this.firstDefs[index] as Instr, mi]);
        else this.defLists.get(value)?.push(mi);
      } else if (home[index] !== here) {
        if (!mi.hasRegFlag(i, RegFlag.Undef)) home[index] = SHARED;
      } else if (isFirstReading(mi, i) && ++readers[index] === MANY_READERS) home[index] = SHARED;
    }
  }
}

function isFirstReading(mi: Instr, i: number): boolean {
  for (let j = 0; j < i; j++) if (mi.reg(j) === mi.reg(i) && mi.isUse(j)) return false;
  return true;
}
