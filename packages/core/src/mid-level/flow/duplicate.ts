// Gives some of the edges into a region a copy of it. That is all that jump threading, loop rotation and peeling do to
// the graph. A value then has several definitions, which `finish` brings back to SSA form, for all the copies at once.
import { ControlFlow } from '../../analysis/control-flow.js';
import type { Block } from '../../ir/block.js';
import { Builder } from '../../ir/builder.js';
import type { MachineFunction } from '../../ir/function.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { type Reg, isVirtual } from '../../ir/register.js';
import { Copier } from '../copy.js';
import { addIncoming, incoming, phisOf, removeUnreachable, retarget } from './edges.js';
import { Ssa } from '../../ssa/ssa.js';

export class Duplicator {
  /** For each register that has been copied: its definitions by block, the original first. */
  private readonly definitions = new Map<Reg, Map<Block, Reg>>();
  private readonly b: Builder;

  constructor(private readonly fn: MachineFunction) {
    this.b = new Builder(fn);
  }

  /**
   * Only the first block of `region` may be entered from outside, and none may be a copy. Edges from the copy to that
   * block go to the original. Returns the copy of each block.
   */
  duplicate(region: readonly Block[], sources: readonly Block[]): ReadonlyMap<Block, Block> {
    const { fn, b } = this;
    const [head] = region;
    const copier = new Copier(fn, b);
    const copies = new Map<Block, Block>();
    let last = sources[sources.length - 1];
    for (const block of region) {
      copies.set(block, (last = fn.createBlock(last)));
      if (block !== head) copier.blocks.set(block, last);
      for (let mi = block.first; mi; mi = mi.next) this.renameResults(mi, copier, last);
    }
    const copyOf = (block: Block): Block => copies.get(block) as Block;
    for (const block of region) {
      const copy = copyOf(block);
      b.at(copy);
      // A phi with one input stays a phi: it reads at the end of its source, before the others have written.
      for (const phi of phisOf(block)) {
        const own = b.insert(G.PHI, [copier.reg(phi.reg(0))], phi.flags);
        if (block === head) for (const from of sources) addIncoming(own, incoming(phi, from), from);
        else for (const from of block.predecessors) addIncoming(own, copier.reg(incoming(phi, from)), copyOf(from));
      }
      for (let mi = block.firstNonPhi; mi; mi = mi.next) copier.copy(mi);
      block.successors.forEach((successor, i) => {
        copy.addSuccessor(copier.block(successor), block.probabilities[i]);
        if (copier.blocks.has(successor)) return;
        for (const phi of phisOf(successor)) addIncoming(phi, copier.reg(incoming(phi, block)), copy);
      });
    }
    for (const source of sources) retarget(source, head, copyOf(head));
    return copies;
  }

  /** Returns whether anything was copied. */
  finish(): boolean {
    const { fn } = this;
    const changed = removeUnreachable(fn);
    if (this.definitions.size === 0) return changed;
    const ssa = new Ssa(fn, ControlFlow.of(fn).dominators);
    for (const [reg, values] of this.definitions) if (fn.regs.useCount(reg) > 0) this.repair(reg, values, ssa);
    return true;
  }

  private renameResults(mi: Instr, copier: Copier, copy: Block): void {
    for (let i = 0; i < mi.numOperands; i++) {
      const reg = mi.reg(i);
      if (!mi.isDef(i) || !isVirtual(reg)) continue;
      const renamed = this.fn.regs.clone(reg);
      copier.regs.set(reg, renamed);
      this.definitions.set(reg, (this.definitions.get(reg) ?? new Map([[mi.block, reg]])).set(copy, renamed));
    }
  }

  private repair(reg: Reg, values: Map<Block, Reg>, ssa: Ssa): void {
    const { regs } = this.fn;
    const home = regs.def(reg)?.block;
    const users = regs.users(reg).filter((user) => user.block !== home || user.opcode.isPhi);
    if (users.length === 0) return;
    for (const block of values.keys()) if (!ssa.dominators.isReachable(block)) values.delete(block);
    const variable = ssa.variable(regs.type(reg), values);
    for (const user of users) {
      for (let i = 0; i < user.numOperands; i++) {
        if (user.reg(i) !== reg || !user.isUse(i)) continue;
        const value = user.opcode.isPhi ? variable.onExit(user.object(i + 1, 'block')) : variable.onEntry(user.block);
        if (value !== reg) user.setReg(i, value);
      }
    }
  }
}
