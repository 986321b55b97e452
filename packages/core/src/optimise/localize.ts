// Front ends make each constant once, in the entry block, where it would hold a register throughout. This makes it
// again in each block that reads it, and after each call. CSE and hoisting then share those copies where that pays.
import { hintsOf } from '../contracts/optimize-hints.js';
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import { FIRST_VIRTUAL, NO_REG, type Reg, isPhysical, virtualIndex } from '../ir/register.js';
import { isGlobal } from '../ir/symbols.js';

/** How many instructions deep a constant may be built. */
const DEEPEST = 2;

function isConstant(mi: Instr | undefined, depth = 0): boolean {
  switch (mi?.opcode) {
    case G.CONSTANT:
    case G.FCONSTANT:
    case G.IMPLICIT_DEF:
    case G.FRAME_INDEX:
    case G.CONSTANT_POOL:
    case G.BLOCK_ADDR:
      return true;
    case G.GLOBAL_VALUE: {
      // Finding a thread's variable may take a call.
      const { symbol } = mi.object(1, 'symbol');
      return !isGlobal(symbol) || symbol.threadLocal === undefined;
    }
    case G.PTR_ADD:
    case G.INTTOPTR:
    case G.PTRTOINT:
    case G.MERGE_VALUES:
    case G.BUILD_VECTOR:
      if (depth === DEEPEST) return false;
      for (let i = 1; i < mi.numOperands; i++) if (!isConstant(mi.fn.regs.def(mi.reg(i)), depth + 1)) return false;
      return true;
    default:
      return mi !== undefined && mi.opcode === hintsOf(mi.fn).vectorConstant;
  }
}

/** What it leaves unread is for the selector to drop. */
export function localizeConstants(fn: MachineFunction): void {
  const localizer = new Localizer(fn);
  for (let block = fn.firstBlock; block; block = block.next) localizer.visit(block);
}

class Localizer {
  private readonly b: Builder;
  /** Registers from here on are this pass's own. */
  private readonly limit: Reg;
  /** By original register: its latest copy. */
  private readonly copies: Int32Array;
  /** Copies in lower registers are from another block, or from before a call. */
  private firstInReach: Reg = NO_REG;

  constructor(private readonly fn: MachineFunction) {
    this.b = new Builder(fn);
    this.limit = FIRST_VIRTUAL + fn.regs.count;
    this.copies = new Int32Array(fn.regs.count);
  }

  visit(block: Block): void {
    const { regs } = this.fn;
    const { foldsConstant } = hintsOf(this.fn);
    const end = block.firstTerminator;
    this.firstInReach = FIRST_VIRTUAL + regs.count;
    for (let mi = block.first; mi; mi = mi.next) {
      if (mi.opcode.isDebug || isConstant(mi)) continue;
      for (let i = mi.opcode.numDefs; i < mi.numOperands; i++) {
        const reg = mi.reg(i);
        const def = reg < this.limit ? regs.def(reg) : undefined;
        if (!def || !isConstant(def) || foldsConstant?.(mi, def)) continue;
        if (mi.opcode.isPhi) {
          const from = mi.object(i + 1, 'block');
          this.b.at(from, from.firstTerminator);
        } else this.b.at(block, mi.opcode.isTerminator ? end : mi);
        // One that is only moved on takes the place of the move.
        const isMoved = mi.opcode.isPhi || (mi.opcode === G.COPY && isPhysical(mi.reg(0)));
        mi.setReg(i, isMoved ? this.repeat(def, false) : this.shared(def));
      }
      if (mi.opcode.isCall) this.firstInReach = FIRST_VIRTUAL + regs.count;
    }
  }

  private shared(def: Instr): Reg {
    const index = virtualIndex(def.reg(0));
    if (this.copies[index] < this.firstInReach) this.copies[index] = this.repeat(def, true);
    return this.copies[index];
  }

  private repeat(def: Instr, sharesParts: boolean): Reg {
    const { regs } = this.fn;
    const operands = [def.operand(0)];
    for (let i = 1; i < def.numOperands; i++) {
      const part = regs.def(def.reg(i));
      operands.push(!part ? def.operand(i) : sharesParts ? this.shared(part) : this.repeat(part, false));
    }
    operands[0] = regs.clone(def.reg(0));
    this.b.position = def.position;
    return this.b.insert(def.opcode, operands, def.flags).reg(0);
  }
}
