// Exceptions are values in the optimiser, and only inlining and lowering have to know more.
import { ControlFlow } from '../../analysis/control-flow.js';
import { resultsOf } from '../../calls/abstract.js';
import { branchRarely, buildAbstractLanding } from '../../calls/unwinding.js';
import type { Block } from '../../ir/block.js';
import { Builder } from '../../ir/builder.js';
import { type Handler, addClauses, handlerOf, landingOf } from '../../ir/exceptions.js';
import type { MachineFunction } from '../../ir/function.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { s1, s32 } from '../../ir/llt.js';
import type { Reg } from '../../ir/register.js';
import { addIncoming, condBranchOf, link, splitPredecessors } from '../flow/edges.js';
import { leafBuilder } from '../values/leaves.js';
import { callHas, callsIn } from './sites.js';

/** The block in which the ways out of a call meet. Its phis are the results of the call, and of its landing. */
export class Join {
  private readonly results: Instr[];
  private readonly landed: Instr[];

  constructor(
    readonly block: Block,
    results: readonly Reg[],
    landed: readonly Reg[],
  ) {
    const b = new Builder(block.fn);
    const phiFor = (reg: Reg): Instr => b.at(block, block.first).insert(G.PHI, [reg]);
    this.results = results.map(phiFor);
    this.landed = landed.map(phiFor);
  }

  returnFrom(b: Builder, results: readonly Reg[]): void {
    this.enter(b, results, this.landed.length > 0 ? [leafBuilder(b.fn).constant(s1, 0)] : []);
  }

  unwindFrom(b: Builder, exception: Reg, selector: Reg): void {
    this.enter(b, [], [leafBuilder(b.fn).constant(s1, 1), exception, selector]);
  }

  private enter(b: Builder, results: readonly Reg[], landed: readonly Reg[]): void {
    const complete = (phi: Instr, value: Reg | undefined): Instr =>
      addIncoming(phi, value ?? leafBuilder(b.fn).undef(phi.type(0)), b.block);
    this.results.forEach((phi, i) => complete(phi, results.at(i)));
    this.landed.forEach((phi, i) => complete(phi, landed.at(i)));
    link(b, this.block);
  }
}

/** Ends the builder's block with a test of whether its call threw. If so, control goes to `join`. */
function land(b: Builder, handler: Handler, rest: Block, join: Join): void {
  const { fn, block } = b;
  const [exception, selector] = [fn.regs.create(fn.machine.dataLayout.pointerType()), fn.regs.create(s32)];
  const pad = fn.createBlock();
  b.branchIf(buildAbstractLanding(b, handler, exception, selector), pad);
  b.branch(rest);
  branchRarely(block, pad, rest);
  join.unwindFrom(b.at(pad), exception, selector);
}

/** For a call that has been inlined into another, whose exceptions `handler` took. */
export function unwindToHandler(call: Instr, handler: Handler, join: Join): void {
  const own = landingOf(call);
  if (own) {
    const has = new Set(handlerOf(own).clauses.map((clause) => (clause.kind === 'catch' ? clause.type : clause.kind)));
    addClauses(
      own,
      handler.clauses.filter(
        (clause) => clause.kind === 'filter' || !has.has(clause.kind === 'catch' ? clause.type : clause.kind),
      ),
    );
  } else if (!callHas(call, 'nounwind')) {
    const b = new Builder(call.fn).before(call);
    const rest = call.block.splitAt(call.next);
    land(b.at(call.block), handler, rest, join);
  }
}

/**
 * Afterwards a landing comes right after its call, and only a branch on it follows. That leads to two blocks with no
 * other way in, of which one dominates the readers of the results and the other those of the exception.
 */
export function isolateLandings(fn: MachineFunction): void {
  const calls = callsIn(fn).filter((call) => landingOf(call));
  if (calls.length === 0) return;
  for (const { block } of calls.filter(endsInCondBranch)) {
    for (const to of block.successors.slice())
      if (to.predecessors.length > 1 || to.first?.opcode.isPhi) splitPredecessors(to, [block]);
  }
  const { dominators } = ControlFlow.of(fn);
  const readsWithin = (reg: Reg, head: Block): boolean =>
    fn.regs
      .users(reg)
      .every((user) =>
        user
          .regs(0)
          .every(
            (read, i) =>
              read !== reg || dominators.dominates(head, user.opcode.isPhi ? user.object(i + 1, 'block') : user.block),
          ),
      );
  const isIsolated = (call: Instr): boolean => {
    const condBr = endsInCondBranch(call) ? condBranchOf(call.block) : undefined;
    if (!condBr || !resultsOf(call).every((reg) => readsWithin(reg, condBr.ifFalse))) return false;
    return resultsOf(call.next as Instr)
      .slice(1)
      .every((reg) => readsWithin(reg, condBr.ifTrue));
  };
  for (const call of calls.filter((each) => !isIsolated(each)).reverse()) rejoin(call);
}

function endsInCondBranch({ next, block, fn }: Instr): boolean {
  const condBr = condBranchOf(block);
  if (!condBr || condBr.branch.prev !== next || block.successors.length !== 2) return false;
  return condBr.condition === next?.reg(0) && fn.regs.hasOneUse(condBr.condition);
}

/** Gives the call a branch of its own, whose two ways meet again at once. */
function rejoin(call: Instr): void {
  const { fn, block } = call;
  const landing = landingOf(call) as Instr;
  const results = resultsOf(call);
  results.forEach((reg, i) => call.setReg(i, fn.regs.clone(reg)));
  landing.erase();
  const join = new Join(block.splitAt(call.next), results, resultsOf(landing));
  const b = new Builder(fn).before(call);
  const rest = fn.createBlock(block);
  land(b.at(block), handlerOf(landing), rest, join);
  join.returnFrom(b.at(rest), resultsOf(call));
}
