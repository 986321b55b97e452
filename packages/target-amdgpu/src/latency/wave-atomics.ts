// Where all lanes update one address, the first of them makes one update for the whole wave. Each lane then gets the old
// value that it would have seen if the lanes had taken turns. Requires generic code in SSA form, before the legalizer.
import {
  type Block,
  Builder,
  G,
  type Instr,
  IntPredicate,
  LLT,
  type MachineFunction,
  MemFlag,
  NO_REG,
  type Opcode,
  type Pass,
  type Reg,
  s1,
  s32,
  s64,
} from '@gisel/core';
import { Uniformity, Variance, WaveOrder, makeReducible } from '@gisel/core/divergence';
import { AddressSpace } from '../address-spaces.js';
import { returnsOf } from '../divergence/returns.js';
import { isPlainLoad, varianceOf } from '../divergence/variance.js';
import { gpuOf } from '../gpu.js';
import { intrinsicOpcode } from '../intrinsics.js';

interface Update {
  /** What it does to memory. */
  readonly applies: Opcode;
  /** What makes one operand of two. */
  readonly combines: Opcode;
  readonly identity: (bits: bigint) => bigint;
}

const update = (applies: Opcode, identity: Update['identity'], combines = applies): Update => ({
  applies,
  combines,
  identity,
});

const UPDATES = new Map<Opcode, Update>([
  [G.ATOMICRMW_ADD, update(G.ADD, () => 0n)],
  [G.ATOMICRMW_SUB, update(G.SUB, () => 0n, G.ADD)],
  [G.ATOMICRMW_XOR, update(G.XOR, () => 0n)],
  [G.ATOMICRMW_OR, update(G.OR, () => 0n)],
  [G.ATOMICRMW_AND, update(G.AND, () => -1n)],
  [G.ATOMICRMW_UMAX, update(G.UMAX, () => 0n)],
  [G.ATOMICRMW_UMIN, update(G.UMIN, () => -1n)],
  [G.ATOMICRMW_MAX, update(G.SMAX, (bits) => 1n << (bits - 1n))],
  [G.ATOMICRMW_MIN, update(G.SMIN, (bits) => (1n << (bits - 1n)) - 1n)],
]);

/** A flat address may be one of each lane's own stack. */
const SPACES: readonly number[] = [AddressSpace.Global, AddressSpace.Local];
/** Their helper lanes are active, but must have no effect. */
const WITH_HELPER_LANES = ['amdgpu_ps', 'amdgpu_gfx'];

const isCandidate = (mi: Instr): boolean =>
  UPDATES.has(mi.opcode) &&
  SPACES.includes(mi.mem.addressSpace) &&
  !mi.mem.has(MemFlag.Volatile) &&
  [s32, s64].includes(mi.type(0));

const call = (b: Builder, name: string, type: LLT, args: readonly Reg[]): Reg =>
  b.intrinsic(`llvm.amdgcn.${name}`, [type], args, 0, intrinsicOpcode(`llvm.amdgcn.${name}`)).reg(0);

/** The operands of all active lanes, combined; and in each lane those of the lanes below, if that is wanted. */
interface Scan {
  readonly total: Reg;
  readonly below: Reg;
}

class WaveAtomic {
  private readonly b: Builder;
  private readonly type: LLT;
  private readonly update: Update;
  private readonly isRead: boolean;
  private readonly active: Reg;
  /** How many active lanes lie below each. */
  private readonly rank: Reg;
  private readonly isFirst: Reg;

  constructor(private readonly mi: Instr) {
    const { fn } = mi;
    const b = (this.b = new Builder(fn).before(mi));
    this.type = mi.type(0);
    this.update = UPDATES.get(mi.opcode) as Update;
    this.isRead = fn.regs.useCount(mi.reg(0)) > 0;
    const { waveSize } = gpuOf(fn.subtarget);
    this.active = call(b, 'ballot', LLT.scalar(waveSize), [b.constant(s1, -1)]);
    const zero = b.constant(s32, 0);
    const halves = waveSize === 32 ? [this.active] : b.unmerge(s32, this.active);
    this.rank = halves.reduce((sum, half, i) => call(b, i === 0 ? 'mbcnt.lo' : 'mbcnt.hi', s32, [half, sum]), zero);
    this.isFirst = b.compare(IntPredicate.eq, s1, this.rank, zero);
  }

  rewrite(isUniform: boolean): void {
    const { b, mi, type } = this;
    const { total, below } = isUniform ? this.scanUniform() : this.scanByLanes();
    const [result, address] = mi.regs(0);
    const unknown = b.undef(type);
    const [head, first, join] = this.split();
    head.addSuccessor(join);
    b.at(head).branchIf(this.isFirst, first);
    b.branch(join);
    const old = b.at(first).insert(mi.opcode, [type, address, total]).setMemory(mi.mem).reg(0);
    b.branch(join);
    b.before(mi);
    if (this.isRead) {
      const joined = b.insert(G.PHI, [type, unknown, head, old, first]).reg(0);
      b.binary(this.update.applies, result, call(b, 'readfirstlane', type, [joined]), below);
    }
    mi.erase();
  }

  /** Puts a new block on the way to the atomic. Returns those before it, itself, and that of the atomic. */
  private split(): [Block, Block, Block] {
    const { fn, block: head } = this.mi;
    const rest = head.splitAt(this.mi);
    const middle = fn.createBlock(head);
    head.addSuccessor(middle);
    middle.addSuccessor(rest);
    return [head, middle, rest];
  }

  private identity(): Reg {
    return this.b.constant(this.type, this.update.identity(BigInt(this.type.bits)));
  }

  private scanUniform(): Scan {
    const { b, type, isRead } = this;
    const { combines } = this.update;
    const value = this.mi.reg(2);
    if (combines !== G.ADD && combines !== G.XOR)
      return { total: value, below: isRead ? b.select(type, this.isFirst, this.identity(), value) : NO_REG };
    const repeated = (times: Reg): Reg => {
      const factor = b.resize(G.ZEXT, type, combines === G.XOR ? b.and(s32, times, b.constant(s32, 1)) : times);
      return b.fn.regs.constant(value) === 1n ? factor : b.mul(type, value, factor);
    };
    const count = b.resize(G.ZEXT, s32, b.unary(G.CTPOP, b.typeOf(this.active), this.active));
    return { total: repeated(count), below: isRead ? repeated(this.rank) : NO_REG };
  }

  /** A scalar loop over the active lanes. */
  private scanByLanes(): Scan {
    const { b, mi, type, active, isRead } = this;
    const mask = b.typeOf(active);
    const [identity, unknown] = [this.identity(), b.undef(type)];
    const [head, loop, rest] = this.split();
    loop.addSuccessor(loop);
    b.at(head).branch(loop);
    const [left, total, below] = [mask, type, type].map((each) => b.regOf(each));
    const carried = (start: Reg, next: Reg): Reg =>
      b
        .at(loop)
        .insert(G.PHI, [b.typeOf(next), start, head, next, loop])
        .reg(0);
    const [lanes, sum] = [carried(active, left), carried(identity, total)];
    const sums = isRead ? carried(unknown, below) : NO_REG;
    const lane = b.resize(G.ZEXT, s32, b.unary(G.CTTZ_ZERO_UNDEF, mask, lanes));
    if (isRead) b.copy(below, call(b, 'writelane', type, [sum, lane, sums]));
    b.binary(this.update.combines, total, sum, call(b, 'readlane', type, [mi.reg(2), lane]));
    b.and(left, lanes, b.add(mask, lanes, b.constant(mask, -1)));
    b.branchIf(b.compare(IntPredicate.ne, s1, left, b.constant(mask, 0)), loop);
    b.branch(rest);
    b.before(mi);
    return { total, below };
  }
}

/** The legalizer will make a buffer's load of one through a fat pointer, and a buffer may give each lane its own address. */
const varianceBeforeLegalizing = (mi: Instr): Variance =>
  isPlainLoad(mi) && mi.mem.addressSpace >= AddressSpace.BufferFatPointer ? Variance.Always : varianceOf(mi);

function combineAtomics(fn: MachineFunction, atomics: readonly Instr[]): void {
  makeReducible(fn);
  const uniformity = new Uniformity(new WaveOrder(fn, returnsOf(fn).at(-1)?.block), varianceBeforeLegalizing);
  const lateReaders = new Set(Array.from(uniformity.lateReads, ({ user }) => user));
  const plans = atomics
    .filter((mi) => !lateReaders.has(mi) && !uniformity.isDivergent(mi.reg(1)))
    .map((mi) => ({ mi, isUniform: !uniformity.isDivergent(mi.reg(2)) }));
  // LDS takes the lanes in turn more quickly than a loop does.
  for (const { mi, isUniform } of plans)
    if (isUniform || mi.mem.addressSpace !== AddressSpace.Local) new WaveAtomic(mi).rewrite(isUniform);
}

export const combineWaveAtomics: Pass = {
  name: 'amdgpu-atomic-optimizer',
  run(fn) {
    if (!fn.properties.isSSA || !fn.mayContainAny(UPDATES.keys())) return;
    if (WITH_HELPER_LANES.includes(fn.symbol.callingConvention)) return;
    // From the last to the first, so that each split of a block moves little.
    const atomics = fn.blocks().flatMap((block) => block.instructions().filter(isCandidate).reverse());
    if (atomics.length > 0) combineAtomics(fn, atomics);
  },
};
