// Rearranges SSA code so that fewer of the copies that phis turn into are left over, and those run less often.
//
// The next value of a phi is computed after the last reader of the present one, so that the two can share a register.
// An edge that leaves a loop for a join gets a block of its own, so that its copies do not run on every iteration.
import { ControlFlow } from '../analysis/control-flow.js';
import { flagsDef, mayFlagsBeLive } from '../analysis/flags.js';
import type { Loop } from '../analysis/loops.js';
import { mayMoveInBlock } from '../analysis/mobility.js';
import type { BranchRules } from '../contracts/branch-rules.js';
import type { Pass } from '../contracts/pass.js';
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import type { Reg } from '../ir/register.js';
import { changeForm, formWithoutFlags } from '../transform/forms.js';

/** How many instructions a computation may be moved past. */
const FURTHEST = 48;

export const preparePhis: Pass = {
  name: 'ease-phis',
  run(fn) {
    if (!fn.properties.isSSA) return;
    const { branches, registerUsage } = fn.machine.target;
    let loops: readonly (Loop | undefined)[] | undefined;
    for (const block of fn.blocks()) {
      if (!block.first?.opcode.isPhi) continue;
      for (let phi: Instr | undefined = block.first; phi?.opcode.isPhi; phi = phi.next) {
        for (let i = 1; i < phi.numOperands; i += 2) delay(fn.regs.def(phi.reg(i)), phi.reg(0));
      }
      if (!branches || registerUsage?.lanes || block.predecessors.length < 2) continue;
      const critical = block.predecessors.filter(({ successors }) => successors.length > 1);
      if (critical.length === 0) continue;
      const innermost = (loops ??= ControlFlow.of(fn).loops.innermost);
      const exits = critical.filter((from) => leaves(innermost[from.id], innermost[block.id]));
      if (exits.length > 0) splitEdges(fn, branches, exits, block);
    }
  },
};

function leaves(from: Loop | undefined, to: Loop | undefined): boolean {
  let around = to;
  while (from && around && around.depth > from.depth) around = around.parent;
  return from !== undefined && around !== from;
}

/** Moves `def` below the last reader of `present` that comes before its own first reader. */
function delay(def: Instr | undefined, present: Reg): void {
  if (!def?.reads(present) || !mayMoveInBlock(def)) return;
  const next = def.reg(0);
  let last: Instr | undefined;
  let mi = def.next;
  const end = def.block.firstTerminator;
  for (let left = FURTHEST; mi && left > 0 && mi !== end; mi = mi.next) {
    if (mi.opcode.isDebug) continue;
    if (mi.reads(next) || mi.opcode.isCall) break;
    if (mi.reads(present)) last = mi;
    left--;
  }
  if (!last) return;
  const wouldSpoilFlags = flagsDef(def) >= 0 && mayFlagsBeLive(def.block, last.next);
  if (!wouldSpoilFlags || changeForm(def, formWithoutFlags(def))) def.moveTo(def.block, last.next);
}

/** Leaves alone the edges of computed branches. */
function splitEdges(fn: MachineFunction, branches: BranchRules, sources: readonly Block[], to: Block): void {
  const b = new Builder(fn);
  const between = new Map<Block, Block>();
  for (const from of sources) {
    if (from.successors.length !== 2 || from.successors[0] === from.successors[1]) continue;
    const fallsThrough = from.next === to && !from.last?.opcode.isBarrier;
    const named: (readonly [Instr, number])[] = [];
    for (let mi = from.firstTerminator; mi; mi = mi.next) {
      for (let i = 0; i < mi.numOperands; i++) if (mi.objectIf(i, 'block') === to) named.push([mi, i]);
    }
    if (!fallsThrough && named.length === 0) continue;
    const block = fn.createBlock(fallsThrough ? from : fn.lastBlock);
    for (const [branch, i] of named) branch.setObject(i, block);
    b.at(block).insert(branches.jump(fn.subtarget), [to]);
    from.successors[from.successors.indexOf(to)] = block;
    block.predecessors.push(from);
    block.successors.push(to);
    block.probabilities.push(undefined);
    for (const reg of to.liveIns) block.addLiveIn(reg);
    between.set(from, block);
  }
  // All at once, since a join may be wide.
  to.predecessors.forEach((from, i) => (to.predecessors[i] = between.get(from) ?? from));
  for (let phi = to.first; phi?.opcode.isPhi; phi = phi.next) {
    for (let i = 2; i < phi.numOperands; i += 2) {
      const block = between.get(phi.object(i, 'block'));
      if (block) phi.setObject(i, block);
    }
  }
}
