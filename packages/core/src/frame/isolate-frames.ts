// Prepares selected SSA code for shrink-wrapping, which two things would otherwise defeat.
//
// An early return usually shares its last block with the paths that make calls, so each region that needs the frame gets
// its own copy of that block. And a value that crosses a call would be in a callee-saved register from its definition on,
// so it enters a region through a `frame-boundary` copy, which the allocator does not coalesce.
import { registerPool } from '../analysis/register-pool.js';
import type { Pass } from '../contracts/pass.js';
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import { type Instr, InstrFlag } from '../ir/instr.js';
import type { Opcode } from '../ir/opcode.js';
import { type Reg, RegFlag, isVirtual } from '../ir/register.js';
import { isRematerializable, rematerialize } from '../transform/rematerialize.js';
import { findFramedRegions, usesFrame } from './framed-regions.js';

/** The most instructions in a returning block that is copied, phis included. */
const LONGEST_EXIT = 8;

export const isolateFrames: Pass = {
  name: 'isolate-frames',
  run(fn) {
    const { frame, branches } = fn.machine.target;
    if (!frame || frame.setsUpOnEntry || !branches || !fn.properties.isSSA) return;
    const regions = findFramedRegions(fn, usesFrame, (from, to) => isShortExit(to) && isDirect(from));
    if (!regions) return;
    for (const head of regions.heads) {
      const region = new Region(fn, head, regions.headOf);
      region.detachExits(branches.jump(fn.subtarget));
      region.copyValuesIn();
    }
  },
};

function isShortExit({ first, last }: Block): boolean {
  if (!last?.opcode.isReturn) return false;
  let left = LONGEST_EXIT;
  for (let mi = first; mi; mi = mi.next) if (!mi.opcode.isDebug && (left-- === 0 || usesFrame(mi))) return false;
  return true;
}

/** Its branches name the blocks that they lead to. */
function isDirect(block: Block): boolean {
  for (let mi = block.firstTerminator; mi; mi = mi.next) {
    if (!mi.opcode.isDebug && mi.kind(mi.opcode.operands.length - 1) !== 'block') return false;
  }
  return true;
}

class Region {
  private readonly b: Builder;
  private readonly blocks: Block[];

  constructor(
    private readonly fn: MachineFunction,
    private readonly head: Block,
    private readonly headOf: (Block | undefined)[],
  ) {
    this.b = new Builder(fn);
    this.blocks = fn.blocks().filter((block) => this.holds(block));
  }

  detachExits(jump: Opcode): void {
    const exits = new Set(this.blocks.flatMap(({ successors }) => successors.filter((to) => !this.holds(to))));
    for (const exit of exits) {
      const own = exit.predecessors.every((from) => this.holds(from)) ? exit : this.detach(exit, jump);
      this.headOf[own.id] = this.head;
      this.blocks.push(own);
    }
  }

  copyValuesIn(): void {
    const { head, fn } = this;
    const inside = new Map<Reg, Reg>();
    const readers: Instr[] = [];
    for (const block of this.blocks) {
      for (let mi = block === head ? head.firstNonPhi : block.first; mi; mi = mi.next) {
        let readsOutside = false;
        for (let i = 0; i < mi.numOperands; i++) {
          const reg = mi.reg(i);
          if (!mi.isUse(i) || !this.comesFromOutside(reg)) continue;
          readsOutside = true;
          if (!mi.opcode.isDebug && !inside.has(reg)) inside.set(reg, fn.regs.clone(reg));
        }
        if (readsOutside) readers.push(mi);
      }
    }
    for (const mi of readers) rename(mi, inside);
    const b = this.b.at(head, head.firstNonPhi);
    for (const [outer, inner] of inside) {
      const def = fn.regs.def(outer) as Instr;
      if (def.opcode.isPhi || !isRematerializable(def)) b.insert(Pseudo.COPY, [inner, outer], InstrFlag.FrameBoundary);
      else rematerialize(b, def, inner);
    }
  }

  private holds({ id }: Block): boolean {
    return this.headOf[id] === this.head;
  }

  /** Only values that could get a callee-saved register matter. The head's phis are written before it is entered. */
  private comesFromOutside(reg: Reg): boolean {
    const { fn } = this;
    const def = isVirtual(reg) ? fn.regs.def(reg) : undefined;
    if (!def || (this.holds(def.block) && !(def.opcode.isPhi && def.block === this.head))) return false;
    const regClass = fn.regs.regClass(reg);
    const candidates = regClass && registerPool(fn).candidates(regClass);
    return candidates !== undefined && candidates.unsaved < candidates.order.length;
  }

  /** Returns a copy of `exit` that takes over the edges from this region. */
  private detach(exit: Block, jump: Opcode): Block {
    const { b, fn } = this;
    const copy = fn.createBlock();
    copy.name = exit.name;
    const renamed = new Map<Reg, Reg>();
    for (let mi = exit.first; mi; mi = mi.next) {
      const clone = b.before(mi).at(copy).duplicate(mi);
      for (let i = 0; i < mi.numOperands; i++) {
        if (mi.isDef(i) && isVirtual(mi.reg(i))) renamed.set(mi.reg(i), fn.regs.clone(mi.reg(i)));
      }
      rename(clone, renamed);
    }
    for (const from of exit.predecessors.splice(0)) {
      const to = this.holds(from) ? copy : exit;
      to.predecessors.push(from);
      if (to === exit) continue;
      from.successors[from.successors.indexOf(exit)] = copy;
      from.replaceBranchTarget(exit, copy);
      if (from.next === exit && !from.last?.opcode.isBarrier) b.at(from).insert(jump, [copy]);
    }
    this.prunePhis(exit);
    this.prunePhis(copy);
    return copy;
  }

  /** Leaves only the inputs from the block's predecessors. */
  private prunePhis(block: Block): void {
    const predecessors = new Set(block.predecessors);
    for (const phi of block.instructions().filter(({ opcode }) => opcode.isPhi)) {
      const pruned = this.b.before(phi).blank(phi.opcode).addReg(phi.reg(0), RegFlag.Def);
      for (let i = 1; i < phi.numOperands; i += 2) {
        if (predecessors.has(phi.object(i + 1, 'block'))) pruned.addOperandOf(phi, i).addOperandOf(phi, i + 1);
      }
      phi.erase();
    }
  }
}

function rename(mi: Instr, names: ReadonlyMap<Reg, Reg>): void {
  for (let i = 0; i < mi.numOperands; i++) {
    const name = names.get(mi.reg(i));
    if (name !== undefined) mi.setReg(i, name);
  }
}
