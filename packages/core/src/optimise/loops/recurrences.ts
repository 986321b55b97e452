// Finds the values of a generic loop that grow by the same amount in each iteration. It trusts the flags that promise
// no wrapping, so it must run before the legalizer.
import type { Block } from '../../ir/block.js';
import type { MachineFunction } from '../../ir/function.js';
import { G } from '../../ir/generic-opcodes.js';
import { type Instr, InstrFlag } from '../../ir/instr.js';
import type { Opcode } from '../../ir/opcode.js';
import type { Reg } from '../../ir/register.js';
import { Linear, keyOf } from './linear.js';

/** A loop that is entered from one block, and goes round from one. */
export interface SimpleLoop {
  readonly preheader: Block;
  readonly header: Block;
  readonly latch: Block;
  /** Its blocks, less those of inner loops, in reverse post-order. */
  readonly body: readonly Block[];
  contains(block: Block): boolean;
}

/** In iteration `k`, counted from 0, the value is `start + k * step`. Both are known before the loop. */
export interface Recurrence {
  readonly start: Linear;
  readonly step: Linear;
}

/** How many instructions deep a value is followed. */
const DEEPEST = 10;
const MOST_MULTIPLES = 4;
const ZERO = new Linear(0n);

export const incomingFrom = (phi: Instr, block: Block): Reg => phi.reg(phi.object(2, 'block') === block ? 1 : 3);

export class Recurrences {
  private readonly sums = new Map<number, Linear | undefined>();

  constructor(
    private readonly fn: MachineFunction,
    private readonly loop: SimpleLoop,
  ) {}

  /** Of `reg`, or of what `extension` would make of it. */
  of(reg: Reg, extension?: Opcode): Recurrence | undefined {
    const sum = this.sum(reg, extension, 0);
    if (!sum) return undefined;
    let start = sum;
    let step = ZERO;
    for (const multiple of sum.multiples) {
      const phi = this.headerPhi(multiple.reg);
      if (!phi) continue;
      const self = Linear.of(multiple.reg, multiple.extension);
      const first = this.sum(incomingFrom(phi, this.loop.preheader), multiple.extension, 0);
      const growth = this.sum(incomingFrom(phi, this.loop.latch), multiple.extension, 0)?.minus(self);
      if (!first || !growth || growth.multiples.some((each) => this.headerPhi(each.reg) ?? this.isPointer(each.reg))) {
        return undefined;
      }
      const [entering, growing] = [first, growth].map((each) => each.times(multiple.factor).timesVariable(multiple.by));
      if (!entering || !growing) return undefined;
      start = start.minus(new Linear(0n, [multiple])).plus(entering);
      step = step.plus(growing);
    }
    return { start, step };
  }

  private isPointer(reg: Reg): boolean {
    return this.fn.regs.type(reg).isPointer;
  }

  private headerPhi(reg: Reg): Instr | undefined {
    const def = this.fn.regs.def(reg);
    return def?.opcode === G.PHI && def.block === this.loop.header ? def : undefined;
  }

  /** The value in terms of the header's phis and of registers from before the loop. */
  private sum(reg: Reg, extension: Opcode | undefined, depth: number): Linear | undefined {
    const key = keyOf({ reg, extension });
    if (this.sums.has(key)) return this.sums.get(key);
    const def = this.fn.regs.def(reg);
    const type = this.fn.regs.typeIf(reg);
    if (!def || !type || type.isVector) return undefined;
    const isOutside = !this.loop.contains(def.block);
    // Outside, only a constant is worth taking apart: the rest is computed already.
    const isWorthFollowing = !isOutside || this.addsConstant(def);
    let sum = isWorthFollowing && depth < DEEPEST ? this.follow(def, extension, depth + 1) : undefined;
    if (def.opcode === G.CONSTANT && !type.isPointer) {
      sum = new Linear(extension === G.ZEXT ? BigInt.asUintN(type.bits, def.bigImm(1)) : def.bigImm(1));
    } else if (isOutside || this.headerPhi(reg)) sum ??= Linear.of(reg, extension);
    else if (sum && sum.multiples.length > MOST_MULTIPLES) sum = undefined;
    this.sums.set(key, sum);
    return sum;
  }

  private addsConstant(mi: Instr): boolean {
    return (mi.opcode === G.ADD || mi.opcode === G.PTR_ADD) && this.fn.regs.constant(mi.reg(2)) !== undefined;
  }

  private follow(mi: Instr, extension: Opcode | undefined, depth: number): Linear | undefined {
    const { opcode } = mi;
    if (opcode === G.SEXT || opcode === G.ZEXT) return extension ? undefined : this.sum(mi.reg(1), opcode, depth);
    if (opcode === G.OR) {
      if (!mi.has(InstrFlag.Disjoint)) return undefined;
    } else if (opcode === G.PTR_ADD) {
      if (mi.type(2).bits !== mi.type(0).bits) return undefined;
    } else if (opcode !== G.ADD && opcode !== G.SUB && opcode !== G.MUL && opcode !== G.SHL) return undefined;
    else if (extension && !mi.has(extension === G.SEXT ? InstrFlag.NoSignedWrap : InstrFlag.NoUnsignedWrap)) {
      return undefined;
    }
    const left = this.sum(mi.reg(1), extension, depth);
    if (opcode === G.SHL) {
      const amount = this.fn.regs.constant(mi.reg(2));
      return amount !== undefined && amount >= 0 && amount < mi.type(0).bits ? left?.times(1n << amount) : undefined;
    }
    const right = left && this.sum(mi.reg(2), extension, depth);
    if (!left || !right) return undefined;
    if (opcode === G.MUL) return this.product(left, right) ?? this.product(right, left);
    return opcode === G.SUB ? left.minus(right) : left.plus(right);
  }

  /** `right` must be a constant, or a multiple of one register from before the loop. */
  private product(left: Linear, right: Linear): Linear | undefined {
    if (right.isConstant) return left.times(right.constant);
    const [only] = right.multiples;
    if (right.constant !== 0n || right.multiples.length > 1 || only.by || this.headerPhi(only.reg)) return undefined;
    return left.times(only.factor).timesVariable(only);
  }
}
