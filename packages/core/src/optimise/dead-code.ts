// Erases every instruction of SSA code that no effect depends on, cycles of phis included, and flags as dead the
// physical registers that instructions write by the way and nothing reads.
import { type AmbientRegisters, ambientRegistersOf } from '../analysis/ambient.js';
import { ControlFlow } from '../analysis/control-flow.js';
import { unreachableBlocks } from '../analysis/order.js';
import type { Block } from '../ir/block.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import { FIRST_VIRTUAL, type Reg, RegFlag, isPhysical, virtualIndex } from '../ir/register.js';
import { eraseDead, mustLoad } from '../ir/virtual-registers.js';

export function removeDeadCode(fn: MachineFunction): void {
  new Sweep(fn).run();
}

const hasEffect = (mi: Instr): boolean => !mi.opcode.isRemovable || mustLoad(mi);

enum Need {
  Unknown,
  /** The walk has passed its definition. */
  Doubtful,
  Needed,
}

class Sweep {
  /** By virtual register: a `Need`. */
  private readonly needs: Need[];
  /** Those that were not known to be needed when they were met: a phi above them may yet ask for them. */
  private readonly doubtful: Instr[] = [];
  private readonly pending: Reg[] = [];
  /** By register unit: the block in which it is live at the point that the walk has reached. */
  private readonly liveIn = new Map<number, Block | undefined>();

  private readonly ambient: AmbientRegisters;

  constructor(private readonly fn: MachineFunction) {
    this.ambient = ambientRegistersOf(fn);
    this.needs = new Array<Need>(fn.regs.count).fill(Need.Unknown);
  }

  run(): void {
    const reachable = ControlFlow.of(this.fn).postOrder;
    for (const block of unreachableBlocks(this.fn, reachable)) this.walk(block);
    for (const block of reachable) this.walk(block);
    const dead = this.doubtful.filter((mi) => mi.scratch === 0);
    // All go first, so that none counts as a reader of another.
    for (const mi of dead) mi.erase();
    for (const mi of dead) eraseDead(mi);
  }

  /** An instruction's `scratch` is 1 once its sources have been asked for. */
  private walk(block: Block): void {
    for (const { liveIns } of block.successors) for (const reg of liveIns) this.setLive(reg, block);
    for (let mi = block.last; mi; mi = mi.prev) {
      if (mi.opcode.isDebug) continue;
      let isNeeded = hasEffect(mi);
      let isRead = false;
      let namesPhysical = false;
      for (let i = 0; i < mi.numOperands; i++) {
        const reg = mi.reg(i);
        namesPhysical ||= isPhysical(reg) && !this.ambient.has(reg);
        if (!mi.isDef(i)) continue;
        if (reg >= FIRST_VIRTUAL) {
          isNeeded ||= this.needs[virtualIndex(reg)] === Need.Needed;
          if (!isNeeded) this.needs[virtualIndex(reg)] = Need.Doubtful;
          isRead ||= this.fn.regs.useCount(reg) > 0;
        } else if (this.isUnread(mi, i)) mi.setRegFlag(i, RegFlag.Dead);
        else isNeeded = true;
      }
      if (!isNeeded && !isRead) {
        eraseDead(mi);
        continue;
      }
      mi.scratch = 0;
      if (isNeeded) this.need(mi);
      else this.doubtful.push(mi);
      if (!namesPhysical) continue;
      for (let i = 0; i < mi.numOperands; i++)
        if (mi.isDef(i) && isPhysical(mi.reg(i))) this.setLive(mi.reg(i), undefined);
      for (let i = 0; i < mi.numOperands; i++) if (mi.isUse(i) && isPhysical(mi.reg(i))) this.setLive(mi.reg(i), block);
    }
  }

  /** A register that an instruction names may be an argument, whose call does not list it. */
  private isUnread(mi: Instr, i: number): boolean {
    if (!mi.hasRegFlag(i, RegFlag.Implicit) || hasEffect(mi)) return false;
    const { fn } = this;
    const { registers, registerUsage } = fn.machine.target;
    const reg = mi.reg(i);
    if (registers.units(reg).some((unit) => this.liveIn.get(unit) === mi.block)) return false;
    return !this.ambient.has(reg) && !registerUsage?.reserved(fn).includes(reg);
  }

  private setLive(reg: Reg, block: Block | undefined): void {
    for (const unit of this.fn.machine.target.registers.units(reg)) this.liveIn.set(unit, block);
  }

  private need(root: Instr): void {
    this.askForSources(root);
    for (let reg = this.pending.pop(); reg; reg = this.pending.pop()) {
      const def = this.fn.regs.def(reg);
      if (def?.scratch === 0) this.askForSources(def);
    }
  }

  private askForSources(mi: Instr): void {
    mi.scratch = 1;
    for (let i = 0; i < mi.numOperands; i++) {
      const reg = mi.reg(i);
      if (reg < FIRST_VIRTUAL || !mi.isUse(i)) continue;
      if (this.needs[virtualIndex(reg)] === Need.Doubtful) this.pending.push(reg);
      this.needs[virtualIndex(reg)] = Need.Needed;
    }
  }
}
