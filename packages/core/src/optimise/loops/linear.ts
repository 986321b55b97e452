// Sums of multiples of registers, in arithmetic that wraps: the form in which loops reason about their counters.
import type { Builder } from '../../ir/builder.js';
import { G } from '../../ir/generic-opcodes.js';
import type { LLT } from '../../ir/llt.js';
import type { Opcode } from '../../ir/opcode.js';
import { NO_REG, type Reg } from '../../ir/register.js';

export interface Variable {
  readonly reg: Reg;
  /** G_SEXT or G_ZEXT, where the register is narrower than the sum. */
  readonly extension: Opcode | undefined;
}

export interface Multiple extends Variable {
  readonly factor: bigint;
  /** A further factor that is no constant, such as the length of a row. */
  readonly by: Variable | undefined;
}

/** The same for equal variables, and 0 for none. */
export const keyOf = (variable: Variable | undefined): number =>
  variable ? 3 * variable.reg + (variable.extension === G.SEXT ? 1 : variable.extension ? 2 : 0) : 0;

const order = (a: Multiple, b: Multiple): number => keyOf(a) - keyOf(b) || keyOf(a.by) - keyOf(b.by);

/** Numbers are not cut to the width of the value until it is built. */
export class Linear {
  constructor(
    readonly constant: bigint,
    /** In order, and none with a factor of 0. A pointer counts as its address. */
    readonly multiples: readonly Multiple[] = [],
  ) {}

  static of(reg: Reg, extension: Opcode | undefined): Linear {
    return new Linear(0n, [{ reg, extension, factor: 1n, by: undefined }]);
  }

  get isConstant(): boolean {
    return this.multiples.length === 0;
  }

  get isZero(): boolean {
    return this.isConstant && this.constant === 0n;
  }

  plus(other: Linear): Linear {
    if (other.isConstant) return new Linear(this.constant + other.constant, this.multiples);
    const merged: Multiple[] = [];
    for (const each of [...this.multiples, ...other.multiples].sort(order)) {
      const like = merged.length > 0 && order(merged[merged.length - 1], each) === 0 ? merged.pop() : undefined;
      const factor = each.factor + (like?.factor ?? 0n);
      if (factor !== 0n) merged.push({ ...each, factor });
    }
    return new Linear(this.constant + other.constant, merged);
  }

  minus(other: Linear): Linear {
    return this.plus(other.times(-1n));
  }

  times(by: bigint): Linear {
    if (by === 0n) return new Linear(0n);
    return new Linear(
      this.constant * by,
      this.multiples.map((each) => ({ ...each, factor: each.factor * by })),
    );
  }

  /** None if that would multiply three registers together. */
  timesVariable(by: Variable | undefined): Linear | undefined {
    if (!by) return this;
    if (this.multiples.some((each) => each.by)) return undefined;
    const products = new Linear(
      0n,
      this.multiples.map((each) => ({ ...each, by })),
    );
    return products.plus(Linear.of(by.reg, by.extension).times(this.constant));
  }

  /** If `type` is a pointer, just one of the registers must be, with a factor of 1. */
  build(b: Builder, type: LLT): Reg {
    const integer = type.isPointer ? b.fn.machine.dataLayout.indexType(type.addressSpace) : type;
    const widened = ({ reg, extension }: Variable): Reg => (extension ? b.unary(extension, integer, reg) : reg);
    let base = NO_REG;
    let sum = NO_REG;
    for (const multiple of this.multiples.toSorted((p, q) => Number(q.factor - p.factor))) {
      const { reg, factor, by } = multiple;
      if (b.typeOf(reg).isPointer) {
        base = reg;
        continue;
      }
      const subtracts = factor < 0n && sum !== NO_REG;
      const scale = subtracts ? -factor : factor;
      const wide = by ? b.mul(integer, widened(multiple), widened(by)) : widened(multiple);
      const part = scale === 1n ? wide : b.mul(integer, wide, b.constant(integer, scale));
      sum = sum === NO_REG ? part : subtracts ? b.sub(integer, sum, part) : b.add(integer, sum, part);
    }
    const add = (left: Reg, right: Reg): Reg => (base ? b.ptrAdd(type, left, right) : b.add(type, left, right));
    const variable = base && sum ? add(base, sum) : base || sum;
    if (variable && this.constant === 0n) return variable;
    const constant = b.constant(integer, this.constant);
    return variable ? add(variable, constant) : constant;
  }
}
