// Finds what diverges, and writes it into generic code in forms that bank selection and the optimisers cannot lose:
// banks on phis, SI_BRANCH_LANES for a divergent branch, and a pseudo-instruction wherever a value must be kept for
// lanes that are not active. The graph stays that of one lane until phis are gone (see lower.ts).
import { Builder, G, type Instr, type MachineFunction, type Pass, type Reg, s1 } from '@gisel/core';
import { type Stop, Uniformity, WaveOrder, makeReducible, mergeReturns } from '@gisel/core/divergence';
import { Op } from '../instructions/index.js';
import { Bank } from '../registers.js';
import { returnsOf } from './returns.js';
import { assignPhiBanks } from './scalar-phis.js';
import { dissolveStructure } from './structured.js';
import { varianceOf } from './variance.js';

export const markDivergence: Pass = {
  name: 'amdgpu-mark-divergence',
  run(fn) {
    if (fn.entry.successors.length === 0) return;
    dissolveStructure(fn);
    makeReducible(fn);
    const uniformity = analyse(fn);
    const { waits } = uniformity;
    assignPhiBanks(uniformity);
    if (waits.branches.size === 0) return;
    const b = new Builder(fn);
    keepLeavingValues(b, uniformity);
    for (const stop of waits.branches) markBranch(b, stop);
    for (const stop of waits.order.stops)
      if (stop.block && waits.hasDivergentPhis(stop)) markMaskPhis(b, stop.block.first);
  },
};

function analyse(fn: MachineFunction): Uniformity {
  const returns = returnsOf(fn);
  const uniformity = new Uniformity(new WaveOrder(fn, returns.at(-1)?.block), varianceOf);
  if (returns.length < 2 || uniformity.waits.branches.size === 0) return uniformity;
  const tailCall = returns.find(({ opcode }) => opcode.isCall);
  if (tailCall) throw fn.error(tailCall, 'a tail call cannot be one of several returns where control flow diverges');
  return new Uniformity(new WaveOrder(fn, mergeReturns(returns)), varianceOf);
}

/** Even a VGPR gets its copy, or a pattern could look through it to the scalars that it was computed from. */
function keepLeavingValues(b: Builder, { lateReads }: Uniformity): void {
  const { regs } = b.fn;
  const kept = new Map<Reg, Reg>();
  for (const { user, operand } of lateReads) {
    const value = user.reg(operand);
    const type = regs.typeIf(value);
    // What has a class is a mask of the whole wave, from llvm.amdgcn.if and its kin.
    if (!type || (type !== s1 && regs.regClass(value)?.bank === Bank.sgpr)) continue;
    let copy = kept.get(value);
    if (copy === undefined) {
      kept.set(value, (copy = regs.create(type)));
      b.after(regs.def(value) as Instr).insert(type === s1 ? Op.SI_KEEP_MASK : Op.SI_KEEP_VALUE, [copy, value]);
    }
    user.setReg(operand, copy);
  }
}

/** The lanes that go on at once are best those of the mask, since one instruction can save EXEC and narrow it to them. */
function markBranch(b: Builder, stop: Stop): void {
  const { regs } = b.fn;
  const branch = stop.block?.firstTerminator;
  if (branch?.opcode !== G.BRCOND) return;
  const { successors } = branch.block;
  let condition = branch.reg(0);
  let taken = successors.indexOf(branch.object(1, 'block'));
  b.before(branch);
  if (branch.type(0) !== s1) condition = b.trunc(s1, condition);

  const negation = regs.def(condition);
  if (negation?.opcode === G.XOR && regs.constant(negation.reg(2)) === -1n) {
    condition = negation.reg(1);
    taken ^= 1;
  }
  const test = regs.def(condition);
  const isComparison = test?.opcode === G.ICMP || test?.opcode === G.FCMP;
  const isOnlyUse = regs.hasOneUse(condition) && regs.hasOneUse(branch.reg(0));
  if (isComparison && isOnlyUse && stop.targets[taken].place > stop.targets[taken ^ 1].place) {
    test.setObject(1, test.object(1, 'predicate').inverse);
    taken ^= 1;
  }
  branch.next?.erase();
  b.insert(Op.SI_BRANCH_LANES, [condition, successors[taken]]);
  b.branch(successors[taken ^ 1]);
  branch.erase();
}

function markMaskPhis(b: Builder, first: Instr | undefined): void {
  const { regs } = b.fn;
  for (let phi = first, next; phi?.opcode.isPhi; phi = next) {
    next = phi.next;
    const mask = phi.reg(0);
    if (regs.typeIf(mask) !== s1) continue;
    if (phi.block.predecessors.length === 1) {
      // Its source would be made a mask on the way out of a loop, where each iteration would overwrite the last.
      b.after(phi).copy(mask, phi.reg(1));
      phi.erase();
      continue;
    }
    const gathered = regs.create(s1, Bank.vcc);
    phi.setReg(0, gathered);
    b.after(phi).insert(Op.SI_JOIN_MASK, [mask, gathered]);
  }
}
