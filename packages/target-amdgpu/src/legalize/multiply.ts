// Wide products, from the instruction that adds a 32 x 32-bit product to 64 bits. A column is all the products of one
// weight. It is added to two neighbouring digits of the result at once, so its carries belong two digits up.
import { G, type Reg, s1, s32, s64 } from '@gisel/core';
import { type Expansion, type Rewriter, ValueTracker, cutEvenly } from '@gisel/core/target';
import { Gen, gpuOf } from '../gpu.js';
import { AG } from '../instructions/generic.js';

/** None for a digit that is known to be zero. */
type Digits = (Reg | undefined)[];
type Product = readonly [Reg, Reg];

function digitsOf(b: Rewriter, value: Reg): Digits {
  const { max } = ValueTracker.of(b.fn).knownBits(value);
  return cutEvenly(b, value, s32).map((digit, i) => (BigInt.asUintN(32, max >> BigInt(32 * i)) ? digit : undefined));
}

class LongMultiplication {
  private readonly sums: Digits = [];
  /** For each digit, the carries that have yet to be added to it. */
  private readonly carries: Reg[][];
  private wideZero: Reg | undefined = undefined;
  private narrowZero: Reg | undefined = undefined;

  constructor(
    private readonly b: Rewriter,
    private readonly x: Digits,
    private readonly y: Digits,
  ) {
    this.carries = Array.from({ length: x.length + 2 }, () => []);
  }

  /** An even column starts two digits afresh; the odd one below it then straddles those and the two before. */
  digits(): Reg[] {
    const { length } = this.x;
    for (let even = 0; even <= length; even += 2) {
      const columns = [even, even - 1].filter((column) => column >= 0 && column < length);
      for (const column of columns) {
        if (column < length - 1) this.addColumn(column);
        else this.addTopColumn(column);
      }
      for (const column of columns.reverse()) this.addCarries(column);
    }
    return this.x.map((_, i) => this.sum(i));
  }

  private productsOf(column: number): Product[] {
    return this.x.slice(0, column + 1).flatMap((left, i) => {
      const right = this.y[column - i];
      return left === undefined || right === undefined ? [] : [[left, right] as const];
    });
  }

  private addColumn(column: number): void {
    const { b, sums } = this;
    const isFresh = column % 2 === 0;
    let total = isFresh ? this.zero64() : b.merge(s64, [this.sum(column), this.sum(column + 1)]);
    this.productsOf(column).forEach((product, i) => {
      const [next, carry] = b.pair(AG.MAD_U64_U32, s64, s1, ...product, total);
      if (i > 0 || !isFresh) this.carries[column + 2].push(carry);
      total = next;
    });
    [sums[column], sums[column + 1]] = b.unmerge(s32, total);
  }

  /** Only low halves count here. Plain additions take in carries for free, and from GFX10 are the faster anyway. */
  private addTopColumn(column: number): void {
    const { b } = this;
    const carries = this.carries[column];
    const prefersMad = gpuOf(b.fn.subtarget).gen < Gen.GFX10;
    const products = this.productsOf(column);
    let sum = this.sums[column];
    let done = 0;
    while (done < products.length && (carries.length > 0 || !prefersMad)) {
      const term = b.mul(s32, ...products[done++]);
      if (sum === undefined || ValueTracker.of(b.fn).knownBits(sum).max === 0n) sum = term;
      else if (carries.length === 0) sum = b.add(s32, sum, term);
      else [sum] = b.pair(G.UADDE, s32, s1, sum, term, ...carries.splice(-1));
    }
    if (done < products.length) {
      let total = sum === undefined ? this.zero64() : b.anyext(s64, sum);
      for (const product of products.slice(done)) [total] = b.pair(AG.MAD_U64_U32, s64, s1, ...product, total);
      [sum] = b.unmerge(s32, total);
    }
    this.sums[column] = sum;
  }

  /** Counts all but the last, which comes in as the carry of the one addition that can carry in its turn. */
  private addCarries(digit: number): void {
    const { b } = this;
    const carries = this.carries[digit];
    const last = carries.pop();
    if (last === undefined) return;
    let count = carries.length > 0 ? b.zext(s32, carries[0]) : this.zero32();
    for (const carry of carries.slice(1)) [count] = b.pair(G.UADDE, s32, s1, count, this.zero32(), carry);
    const [sum, carry] = b.pair(G.UADDE, s32, s1, count, this.sum(digit), last);
    this.sums[digit] = sum;
    this.carries[digit + 1].push(carry);
  }

  private sum(digit: number): Reg {
    return this.sums[digit] ?? this.zero32();
  }

  private zero32(): Reg {
    return (this.narrowZero ??= this.b.constant(s32, 0));
  }

  private zero64(): Reg {
    return (this.wideZero ??= this.b.constant(s64, 0));
  }
}

/** Of a scalar that is several words. */
export const multiplyByMads: Expansion = (b, mi) =>
  b.merge(mi.reg(0), new LongMultiplication(b, digitsOf(b, mi.reg(1)), digitsOf(b, mi.reg(2))).digits());
