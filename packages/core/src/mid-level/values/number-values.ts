// Value numbering over the dominator tree. An instruction goes if one above it computes the same, or if the branches
// above it settle its result, as they do that of a repeated bounds check.
import { ControlFlow } from '../../analysis/control-flow.js';
import type { Dominators } from '../../analysis/dominators.js';
import type { Block } from '../../ir/block.js';
import { Builder } from '../../ir/builder.js';
import type { MachineFunction } from '../../ir/function.js';
import { G } from '../../ir/generic-opcodes.js';
import { type Instr, InstrFlag } from '../../ir/instr.js';
import type { Opcode } from '../../ir/opcode.js';
import { type Reg, isVirtual } from '../../ir/register.js';
import { Expressions, reuse } from '../../optimise/expressions.js';
import { isCall } from '../calls/sites.js';
import { condBranchOf, incoming, phisOf } from '../flow/edges.js';
import { Conditions } from './conditions.js';
import { type Valuation, constantIn, evaluate, fromTruth, substitute } from './evaluate.js';
import { isLeaf, leafBuilder, replaceResult } from './leaves.js';
import { nameCallee } from './propagate-constants.js';

/** In a block with more phis or ways in, phis are not compared with each other. */
const FEW = 16;

const UNSIGNED = new Map<Opcode, Opcode>([
  [G.SDIV, G.UDIV],
  [G.SREM, G.UREM],
]);

const CHECKED = new Map<Opcode, Opcode>([
  [G.SADDO, G.ADD],
  [G.SSUBO, G.SUB],
]);

const isPure = ({ opcode }: Instr): boolean =>
  opcode.isGeneric && opcode.isRemovable && !opcode.mayLoad && !opcode.isConvergent && opcode !== G.JUMP_TABLE;

/** Returns whether it learnt something that another walk could use. */
export const numberValues = (fn: MachineFunction): boolean => new Numbering(fn).run();

class Numbering {
  private readonly dominators: Dominators;
  private readonly expressions: Expressions;
  private readonly conditions: Conditions;
  private readonly valueOf: Valuation;
  private hasLearnt = false;

  constructor(private readonly fn: MachineFunction) {
    this.dominators = ControlFlow.of(fn).dominators;
    this.expressions = new Expressions(fn);
    this.conditions = new Conditions(fn, this.dominators);
    this.valueOf = constantIn.bind(undefined, fn);
  }

  run(): boolean {
    const { dominators, conditions } = this;
    const path: { block: Block; mark: number }[] = [];
    for (const block of dominators.treeOrder()) {
      while (path.length > 0 && !dominators.dominates(path[path.length - 1].block, block))
        conditions.forgetSince(path.pop()?.mark ?? 0);
      path.push({ block, mark: conditions.mark });
      const condBr = block.predecessors.length === 1 ? condBranchOf(block.predecessors[0]) : undefined;
      if (condBr) conditions.assumeEdge(condBr, block);
      if (block.first?.opcode.isPhi) this.visitPhis(block);
      for (let mi = block.firstNonPhi, next; mi; mi = next) {
        next = mi.next;
        if (!mi.erased) this.visit(mi);
      }
    }
    return this.hasLearnt;
  }

  serves(original: Instr, mi: Instr): boolean {
    return this.dominators.dominates(original.block, mi.block);
  }

  private visitPhis(block: Block): void {
    const kept: Instr[] = [];
    for (const phi of phisOf(block)) {
      const agrees = (other: Instr): boolean =>
        other.type(0) === phi.type(0) &&
        block.predecessors.every((from) => incoming(other, from) === incoming(phi, from));
      const isFew = kept.length <= FEW && block.predecessors.length <= FEW;
      const value = onlyInput(phi) ?? (isFew ? kept.find(agrees)?.reg(0) : undefined);
      if (value === undefined) kept.push(phi);
      else replaceResult(phi, value);
    }
  }

  private visit(mi: Instr): void {
    const { fn } = this;
    if (isLeaf(mi)) {
      this.visitLeaf(mi);
      return;
    }
    if (mi.opcode === G.COPY && fn.regs.canReplace(mi.reg(0), mi.reg(1)) && fn.regs.typeIf(mi.reg(0))) {
      replaceResult(mi, mi.reg(1));
      return;
    }
    if (this.conditions.mark > 0) this.useKnownValues(mi);
    if (isCall(mi)) nameCallee(mi);
    if (!isPure(mi) && mi.opcode !== G.LOAD) return;
    let value = mi.numDefs === 1 ? evaluate(mi, this.valueOf) : undefined;
    if (mi.opcode === G.ICMP || mi.opcode === G.FCMP)
      value ??= fromTruth(this.conditions.decide(mi.object(1, 'predicate'), mi.reg(2), mi.reg(3)));
    if (value !== undefined && this.withNewLeaves(() => substitute(fn, mi.reg(0), value))) mi.erase();
    else if (mi.opcode !== G.LOAD) this.share(this.useRanges(mi));
  }

  private visitLeaf(mi: Instr): void {
    const { entry } = this.fn;
    const original = this.expressions.findOrEnter(mi, this);
    if (original) reuse(original, mi);
    (original ?? mi).moveTo(entry, entry.first?.next);
    mi.debugLocation = undefined;
  }

  /** Numbers the constants that `build` adds. */
  private withNewLeaves<T>(build: () => T): T {
    const start = this.fn.entry.first as Instr;
    const end = start.next;
    const result = build();
    const added: Instr[] = [];
    for (let mi = start.next; mi && mi !== end; mi = mi.next) if (isLeaf(mi)) added.push(mi);
    for (const leaf of added) this.visitLeaf(leaf);
    return result;
  }

  private useKnownValues(mi: Instr): void {
    for (let i = 0; i < mi.numOperands; i++) {
      const value = mi.isUse(i) && isVirtual(mi.reg(i)) ? this.conditions.valueOf(mi.reg(i)) : undefined;
      // A register that holds the constant already is as good to store or to pass on.
      if (value === undefined || !(isPure(mi) || mi.opcode.isBranch || mi.type(i).bits === 1)) continue;
      this.withNewLeaves(() => mi.setReg(i, leafBuilder(this.fn).constant(mi.type(i), value)));
    }
  }

  /** Returns the instruction, or the simpler one that has taken its place. */
  private useRanges(mi: Instr): Instr {
    const { conditions, fn } = this;
    const { opcode } = mi;
    const isCounter =
      opcode === G.ADD && fn.regs.def(mi.reg(1))?.opcode.isPhi === true && !mi.has(InstrFlag.NoSignedWrap);
    const [unsigned, unchecked] = [UNSIGNED.get(opcode), CHECKED.get(opcode)];
    if (!(isCounter || unsigned || unchecked) || mi.type(0).isVector) return mi;
    const sources = mi.regs(mi.numDefs);
    const [a, b] = sources.map((source) => conditions.rangeOf(source));
    if (unsigned) return a.isNonNegative && b.isNonNegative ? mi.setOpcode(unsigned) : mi;
    const [low, high] = unchecked === G.SUB ? [a.low - b.high, a.high - b.low] : [a.low + b.low, a.high + b.high];
    if (!a.fits(low) || !a.fits(high)) return mi;
    this.hasLearnt = true;
    if (unchecked) {
      this.withNewLeaves(() => substitute(fn, mi.reg(1), 0n));
      new Builder(fn).replace(mi, unchecked, [mi.reg(0), ...sources]);
    }
    mi.flags |= InstrFlag.NoSignedWrap;
    return mi;
  }

  private share(mi: Instr): void {
    let original: Instr | undefined;
    if (mi.opcode.isCommutative && this.valueOf(mi.reg(mi.numOperands - 1)) === undefined) {
      original = this.expressions.find(exchangeSources(mi));
      exchangeSources(mi);
    }
    if (!original || original === mi || !this.serves(original, mi)) original = this.expressions.findOrEnter(mi, this);
    if (original) reuse(original, mi);
  }
}

function exchangeSources(mi: Instr): Instr {
  const last = mi.numOperands - 1;
  const reg = mi.reg(last);
  return mi.setReg(last, mi.reg(last - 1)).setReg(last - 1, reg);
}

/** The one value, other than itself, that a phi can receive. */
export function onlyInput(phi: Instr): Reg | undefined {
  let only: Reg | undefined;
  for (let i = 1; i < phi.numOperands; i += 2) {
    const input = phi.reg(i);
    if (input === phi.reg(0) || input === only) continue;
    if (only !== undefined) return undefined;
    only = input;
  }
  return only;
}
