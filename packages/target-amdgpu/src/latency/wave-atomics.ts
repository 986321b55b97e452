// Where all lanes update one address, the first of them makes one update for the whole wave. Each lane then gets the old
// value that it would have seen if the lanes had taken turns. Requires generic code in SSA form, before the legalizer.
import { Builder, G, type Instr, type MachineFunction, MemFlag, type Opcode, type Pass, s32, s64 } from '@gisel/core';
import { Uniformity, Variance, WaveOrder, makeReducible } from '@gisel/core/divergence';
import { AddressSpace } from '../address-spaces.js';
import { returnsOf } from '../divergence/returns.js';
import { isPlainLoad, varianceOf } from '../divergence/variance.js';
import { callIntrinsic } from '../intrinsics.js';
import { type Combination, WaveScanner } from './wave-scans.js';

/** How two operands become one, and what an operand does to memory. */
interface Update extends Combination {
  readonly applies: Opcode;
}

const update = (applies: Opcode, identity: Update['identity'], opcode = applies): Update => ({
  applies,
  opcode,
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

function updateOnce(mi: Instr, isUniform: boolean): void {
  const { fn } = mi;
  const update = UPDATES.get(mi.opcode) as Update;
  const [result, address, value] = mi.regs(0);
  const type = mi.type(0);
  const isRead = fn.regs.useCount(result) > 0;
  const scanner = new WaveScanner(mi, value, update, isRead);
  const { total, below } = isUniform ? scanner.ofUniform() : scanner.ofDivergent();

  const b = new Builder(fn).before(mi);
  const unknown = b.undef(type);
  const head = mi.block;
  const join = head.splitAt(mi);
  const first = fn.createBlock(head);
  for (const successor of [first, join]) head.addSuccessor(successor);
  b.at(head).branchIf(scanner.isFirst, first);
  b.branch(join);
  const old = b.at(first).insert(mi.opcode, [type, address, total]).setMemory(mi.mem).reg(0);
  b.branch(join);
  first.addSuccessor(join);
  if (isRead) {
    const joined = b.before(mi).insert(G.PHI, [type, unknown, head, old, first]).reg(0);
    b.binary(update.applies, result, callIntrinsic(b, 'readfirstlane', type, [joined]), below);
  }
  mi.erase();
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
    if (isUniform || mi.mem.addressSpace !== AddressSpace.Local) updateOnce(mi, isUniform);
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
