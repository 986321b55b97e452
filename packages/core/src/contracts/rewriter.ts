// The builder that expansions work with.
import { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import { G } from '../ir/generic-opcodes.js';
import type { Dst } from '../ir/instr-builder.js';
import { type Instr, POISON_FLAGS } from '../ir/instr.js';
import { type LLT, s1 } from '../ir/llt.js';
import type { Opcode } from '../ir/opcode.js';
import type { Predicate } from '../ir/predicate.js';
import type { Reg } from '../ir/register.js';
import { allOnes } from '../support/math.js';
import type { Legality } from './legalizer.js';

/** What one iteration of a loop hands to the next. */
export interface Iteration {
  readonly next: readonly Reg[];
  readonly again: Reg;
}

export class Rewriter extends Builder {
  /** @internal The running expansion has said that its instruction stays. */
  kept = false;

  /** @internal */
  constructor(
    fn: MachineFunction,
    readonly legality: Legality,
  ) {
    super(fn);
  }

  get isBigEndian(): boolean {
    return this.fn.machine.dataLayout.isBigEndian;
  }

  /** Accepts the instruction as it is. */
  keep(): void {
    this.kept = true;
  }

  /** Whether the target has the operation, or code of its own for it. */
  supports(opcode: Opcode, ...types: LLT[]): boolean {
    const { action } = this.legality.decide(opcode, types);
    return action === 'legal' || action === 'custom' || action === 'libcall';
  }

  /** The constant that a scalar register holds, through copies and casts that leave no bit undefined. */
  unsignedConstant(reg: Reg): bigint | undefined {
    const { regs } = this.fn;
    const casts: Instr[] = [];
    let def = regs.def(regs.skipCopies(reg));
    while (def?.opcode === G.TRUNC || def?.opcode === G.ZEXT || def?.opcode === G.SEXT) {
      casts.push(def);
      def = regs.def(regs.skipCopies(def.reg(1)));
    }
    if (def?.opcode !== G.CONSTANT) return undefined;
    const value = casts.reduceRight(
      (inner, cast) =>
        cast.opcode === G.ZEXT ? BigInt.asUintN(cast.type(1).bits, inner) : BigInt.asIntN(cast.type(0).bits, inner),
      def.bigImm(1),
    );
    return BigInt.asUintN(regs.type(reg).bits, value);
  }

  /** Drops `nuw` and its kin from an instruction whose operands change. LLVM keeps them, true or not. */
  dropPoisonFlags(mi: Instr): void {
    if (!this.fn.machine.options.matchLLVM) mi.flags &= ~POISON_FLAGS;
  }

  /** Makes source `i` of `mi` a `type`, by a conversion before it. */
  convertSource(mi: Instr, i: number, type: LLT, conversion: Opcode): void {
    if (conversion !== G.ZEXT && conversion !== G.SEXT) this.dropPoisonFlags(mi);
    if ((conversion === G.ZEXT || conversion === G.ANYEXT) && this.widenComparison(mi.reg(i), type))
      this.fn.changed(mi);
    else mi.setReg(i, this.unary(conversion, type, mi.reg(i)));
  }

  /**
   * Most conditions are comparisons with one reader, and both ends are widened to one type. Doing that at once gives
   * the same code as a truncation and an extension that cancel, for much less work.
   */
  private widenComparison(condition: Reg, type: LLT): boolean {
    const { regs } = this.fn;
    const def = regs.def(condition);
    if ((def?.opcode !== G.ICMP && def?.opcode !== G.FCMP) || !type.isScalar || !regs.hasOneUse(condition))
      return false;
    const step = this.legality.decideFor(def);
    if (step.action !== 'widen' || step.role !== 'result' || step.type !== type) return false;
    regs.setType(condition, type);
    return true;
  }

  /** Makes result `i` of `mi` a `type`, and converts it back after `mi`. */
  convertResult(mi: Instr, i: number, type: LLT, conversion: Opcode): void {
    const result = this.detachResult(mi, i, type);
    this.insert(conversion, [result, mi.reg(i)]);
  }

  /** Gives `mi` a new result `i`, and moves after it. Returns the old one, which is the caller's to define. */
  detachResult(mi: Instr, i: number, type: LLT): Reg {
    const result = mi.reg(i);
    this.dropPoisonFlags(mi);
    mi.setReg(i, this.fn.regs.create(type));
    this.after(mi);
    return result;
  }

  /** `a opcode value`, at the type of `a`. */
  withConstant(opcode: Opcode, a: Reg, value: number | bigint, dst: Dst = this.typeOf(a)): Reg {
    return this.binary(opcode, dst, a, this.constant(this.typeOf(a), value));
  }

  /** Clears all but the low `bits` of each lane. */
  zextInReg(dst: Dst, source: Reg, bits: number): Reg {
    return this.withConstant(G.AND, source, allOnes(bits), dst);
  }

  /** A comparison that gives one bit for each lane. A number stands for an integer constant. */
  test(predicate: Predicate, a: Reg, b: Reg | bigint): Reg {
    const type = this.typeOf(a);
    return this.compare(predicate, type.withElement(s1), a, typeof b === 'bigint' ? this.constant(type, b) : b);
  }

  /** Builds an instruction with two results. */
  pair(opcode: Opcode, first: Dst, second: Dst, ...sources: Reg[]): [Reg, Reg] {
    const mi = this.insert(opcode, [first, second, ...sources]);
    return [mi.reg(0), mi.reg(1)];
  }

  /** The same bits as any type of their size. Unlike `cast`, it goes between pointers and vectors. */
  reinterpret(dst: Dst, source: Reg): Reg {
    const [to, from] = [this.typeOf(dst), this.typeOf(source)];
    if (to.element.isPointer === from.element.isPointer || to.lanes === from.lanes) return this.cast(dst, source);
    const pointers = to.element.isPointer ? to : from;
    return this.cast(dst, this.cast(pointers.withElementBits(pointers.elementBits), source));
  }

  /** Has `mi`, and what `body` builds before it, run only if `condition` holds. They must define nothing for others. */
  onlyIf(mi: Instr, condition: Reg, body: () => void): void {
    const head = mi.block;
    const exit = head.splitAt(mi.next);
    const guarded = head.splitAt(mi);
    head.addSuccessor(guarded);
    head.addSuccessor(exit);
    guarded.addSuccessor(exit);
    this.at(head).branchIf(condition, guarded);
    this.branch(exit);
    this.before(mi);
    body();
  }

  /** Builds, before `mi`, a loop that runs at least once. Returns the values that its last iteration handed on. */
  loop(mi: Instr, initial: readonly Reg[], body: (current: Reg[]) => Iteration): readonly Reg[] {
    const head = mi.block;
    const exit = head.splitAt(mi);
    const loop = this.fn.createBlock(head);
    head.addSuccessor(loop);
    loop.addSuccessor(loop);
    loop.addSuccessor(exit);
    this.at(loop);
    const phis = initial.map((value) => this.insert(G.PHI, [this.typeOf(value), value, head]));
    const { next, again } = body(phis.map((phi) => phi.reg(0)));
    phis.forEach((phi, i) => phi.addReg(next[i]).addObject(loop));
    this.branchIf(again, loop);
    this.branch(exit);
    this.before(mi);
    return next;
  }
}

/**
 * Rewrites one instruction, with `b` placed before it. It either edits `mi`, or builds what defines its results instead,
 * and then `mi` is erased for it. What it builds or edits is legalized in turn.
 */
export type Expansion = (b: Rewriter, mi: Instr) => void;
