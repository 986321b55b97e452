// Combines a value of each active lane into one, and gives each lane the combination of those below it. It builds generic
// code before the legalizer.
import {
  type Block,
  Builder,
  G,
  type Instr,
  IntPredicate,
  LLT,
  NO_REG,
  type Opcode,
  type Reg,
  s1,
  s32,
} from '@gisel/core';
import { Gen, gpuOf } from '../gpu.js';
import { callIntrinsic } from '../intrinsics.js';

/** An associative and commutative operation. */
export interface Combination {
  readonly opcode: Opcode;
  readonly identity: (bits: bigint) => bigint;
}

export interface Scan {
  readonly total: Reg;
  /** `NO_REG` unless it is wanted. */
  readonly below: Reg;
}

/** DPP moves values within rows of this many lanes. */
const ROW = 16;
const ROW_SHIFT_RIGHT = 0x110;

/** Its code goes before `place`, which may end up in another block. */
export class WaveScanner {
  /** It holds in the lowest active lane. */
  readonly isFirst: Reg;
  private readonly b: Builder;
  private readonly type: LLT;
  private readonly active: Reg;
  /** How many active lanes lie below each. */
  private readonly rank: Reg;
  private readonly identity: Reg;

  constructor(
    private readonly place: Instr,
    private readonly value: Reg,
    private readonly combination: Combination,
    private readonly wantsBelow: boolean,
  ) {
    const b = (this.b = new Builder(place.fn).before(place));
    const { waveSize } = gpuOf(place.fn.subtarget);
    this.type = b.typeOf(value);
    this.identity = b.constant(this.type, combination.identity(BigInt(this.type.bits)));
    this.active = callIntrinsic(b, 'ballot', LLT.scalar(waveSize), [b.constant(s1, -1)]);
    const zero = b.constant(s32, 0);
    const halves = waveSize === 32 ? [this.active] : b.unmerge(s32, this.active);
    this.rank = halves.reduce(
      (sum, half, i) => callIntrinsic(b, i === 0 ? 'mbcnt.lo' : 'mbcnt.hi', s32, [half, sum]),
      zero,
    );
    this.isFirst = b.compare(IntPredicate.eq, s1, this.rank, zero);
  }

  /** Where every lane has the same value, it is enough to count them. */
  ofUniform(): Scan {
    const { b, type, value, wantsBelow } = this;
    const { opcode } = this.combination;
    if (opcode !== G.ADD && opcode !== G.XOR)
      return { total: value, below: wantsBelow ? b.select(type, this.isFirst, this.identity, value) : NO_REG };
    const repeated = (times: Reg): Reg => {
      const factor = b.resize(G.ZEXT, type, opcode === G.XOR ? b.and(s32, times, b.constant(s32, 1)) : times);
      return b.fn.regs.constant(value) === 1n ? factor : b.mul(type, value, factor);
    };
    const count = b.resize(G.ZEXT, s32, b.unary(G.CTPOP, b.typeOf(this.active), this.active));
    return { total: repeated(count), below: wantsBelow ? repeated(this.rank) : NO_REG };
  }

  /** By rows if the whole wave is active, as it mostly is, and else a lane at a time. */
  ofDivergent(): Scan {
    const { b, place, type, active } = this;
    const { fn, block: head } = place;
    const rest = head.splitAt(place);
    const loop = fn.createBlock(head);
    const ways = [{ block: loop, scan: this.byLanes(head, loop, rest) }];
    if (gpuOf(fn.subtarget).gen >= Gen.GFX8) {
      const block = fn.createBlock(head);
      b.at(block);
      ways.push({ block, scan: this.byRows() });
      b.branch(rest);
      block.addSuccessor(rest);
      head.addSuccessor(block);
      b.at(head).branchIf(b.compare(IntPredicate.eq, s1, active, b.constant(b.typeOf(active), -1)), block);
    }
    head.addSuccessor(loop);
    b.at(head).branch(loop);
    const join = (part: keyof Scan): Reg =>
      b
        .before(place)
        .insert(G.PHI, [type, ...ways.flatMap(({ block, scan }) => [scan[part], block])])
        .reg(0);
    return { total: join('total'), below: this.wantsBelow ? join('below') : NO_REG };
  }

  private combine(one: Reg, other: Reg): Reg {
    return this.b.binary(this.combination.opcode, this.type, one, other);
  }

  private byRows(): Scan {
    const { b, type, identity, wantsBelow } = this;
    const shifted = (value: Reg, lanes: number): Reg =>
      callIntrinsic(b, 'update.dpp', type, [identity, value, BigInt(ROW_SHIFT_RIGHT + lanes), 0xfn, 0xfn, 0n]);
    const upToLane = [1, 2, 4, 8].reduce((sum, lanes) => this.combine(sum, shifted(sum, lanes)), this.value);
    const rowBefore = (end: number): Reg => callIntrinsic(b, 'readlane', type, [upToLane, b.constant(s32, end - 1)]);
    let [total, rowsBelow] = [rowBefore(ROW), identity];
    for (let start = ROW; start < b.typeOf(this.active).bits; start += ROW) {
      if (wantsBelow)
        rowsBelow = b.select(
          type,
          b.compare(IntPredicate.uge, s1, this.rank, b.constant(s32, start)),
          total,
          rowsBelow,
        );
      total = this.combine(total, rowBefore(start + ROW));
    }
    return { total, below: wantsBelow ? this.combine(rowsBelow, shifted(upToLane, 1)) : NO_REG };
  }

  /** Fills `loop`, which is scalar. The edge into it is the caller's to add. */
  private byLanes(head: Block, loop: Block, exit: Block): Scan {
    const { b, type, active, wantsBelow } = this;
    const mask = b.typeOf(active);
    const [left, total, below] = [mask, type, type].map((each) => b.regOf(each));
    const carried = (start: Reg, next: Reg): Reg =>
      b
        .at(loop)
        .insert(G.PHI, [b.typeOf(next), start, head, next, loop])
        .reg(0);
    const [lanes, sum] = [carried(active, left), carried(this.identity, total)];
    const sums = wantsBelow ? carried(this.value, below) : NO_REG;
    const lane = b.resize(G.ZEXT, s32, b.unary(G.CTTZ_ZERO_UNDEF, mask, lanes));
    if (wantsBelow) b.copy(below, callIntrinsic(b, 'writelane', type, [sum, lane, sums]));
    b.copy(total, this.combine(sum, callIntrinsic(b, 'readlane', type, [this.value, lane])));
    b.and(left, lanes, b.add(mask, lanes, b.constant(mask, -1)));
    b.branchIf(b.compare(IntPredicate.ne, s1, left, b.constant(mask, 0)), loop);
    b.branch(exit);
    loop.addSuccessor(loop);
    loop.addSuccessor(exit);
    return { total, below };
  }
}
