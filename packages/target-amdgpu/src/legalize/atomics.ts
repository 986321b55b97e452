// Atomic operations. The hardware has the integer ones on one or two words, and a few on floats. The rest loop around a
// compare-and-exchange, and so do those that atomic-risks.ts has marked as remote.
import { G, type Instr, LLT, Ordering, s1, s32, s64 } from '@gisel/core';
import {
  ATOMIC_UPDATES,
  type Expansion,
  type Query,
  type Rewriter,
  type RuleBook,
  atomicWithin,
  updateAlone,
  updateInLoop,
} from '@gisel/core/target';
import { AddressSpace, Pointer } from '../address-spaces.js';
import { AtomicRisk, hasRisk, withoutRisk } from '../atomic-risks.js';
import { infoOf } from '../function-info.js';
import { type Gpu, gpuOf } from '../gpu.js';
import { AG } from '../instructions/generic.js';
import { hasRow } from '../instructions/index.js';
import { isGlobal } from './access.js';
import { hasHiddenArguments } from './hidden-arguments.js';

const WORDS = [s32, s64];
const SHARED = [Pointer.local, Pointer.region];

const isVectorMemory = ({ addressSpace }: LLT): boolean => isGlobal(addressSpace) || addressSpace === AddressSpace.Flat;

/** These come before every other rule for memory, which would split the access or take it as it is. */
export function atomicLimits({ on }: RuleBook): void {
  const isPrivate = ({ address }: Query<'address'>): boolean => address === Pointer.private;
  on(G.LOAD, G.STORE).custom(
    (_, mi) => mi.setMemory(mi.mem.with({ ordering: Ordering.NotAtomic, syncScope: '' })),
    (access) => isPrivate(access) && access.memory.isAtomic && (access.memory.bits > 32 || !access.memory.isAligned),
  );
  on(G.LOAD, G.STORE, G.ATOMIC_CMPXCHG, ...ATOMIC_UPDATES).custom(
    (b, mi) => {
      throw b.fn.error(mi, 'an atomic access must be aligned to its size');
    },
    (access) => access.memory.isAtomic && !access.memory.isAligned && !isPrivate(access),
  );
}

export function atomicRules({ on }: RuleBook, gpu: Gpu): void {
  const asItIs = avoidingRisks((b) => b.keep());
  const reaches =
    (row: string) =>
    ({ addressSpace }: LLT): boolean =>
      addressSpace === AddressSpace.Flat ? hasRow(`FLAT_ATOMIC_${row}`, gpu) : isGlobal(addressSpace);
  const where = (row: string, value: LLT): false | { value: LLT; address: typeof isVectorMemory } =>
    hasRow(`BUFFER_ATOMIC_${row}`, gpu) && { value, address: reaches(row) };
  // gfx90a flushes denormal floats as it adds them.
  const addFloats: Expansion = (b, mi) =>
    gpu.cdna === 2 && hasRisk(mi.mem, AtomicRisk.Denormal) && !infoOf(b.fn).flushesDenormals(32)
      ? updateInLoop(b, mi)
      : asItIs(b, mi);

  on(G.FENCE).legal();
  on(G.ATOMIC_CMPXCHG_WITH_SUCCESS).lower();
  on(G.ATOMIC_CMPXCHG, G.ATOMICRMW_XCHG).bitcast('value', ({ value }) => LLT.scalar(value.bits), {
    value: ({ isScalar }) => !isScalar,
  });
  // No other lane can see private memory.
  on(G.ATOMIC_CMPXCHG, ...ATOMIC_UPDATES).custom(updateAlone, { address: Pointer.private });
  on(G.ATOMIC_CMPXCHG)
    .legal({ value: WORDS, address: SHARED })
    .custom(avoidingRisks(exchangeWithPair), { value: WORDS, address: isVectorMemory });
  // prettier-ignore
  on(
    G.ATOMICRMW_XCHG, G.ATOMICRMW_ADD, G.ATOMICRMW_SUB, G.ATOMICRMW_AND, G.ATOMICRMW_OR, G.ATOMICRMW_XOR, G.ATOMICRMW_MAX,
    G.ATOMICRMW_MIN, G.ATOMICRMW_UMAX, G.ATOMICRMW_UMIN, G.ATOMICRMW_UINC_WRAP, G.ATOMICRMW_UDEC_WRAP,
  ).legal({ value: WORDS, address: SHARED }).custom(asItIs, { value: WORDS, address: isVectorMemory });
  on(G.ATOMICRMW_FADD)
    .legal(gpu.hasLdsFloatAdd && { value: s32, address: SHARED })
    .legal(hasRow('DS_ADD_F64', gpu) && { value: s64, address: Pointer.local })
    .custom(addFloats, where('ADD_F32', s32))
    .custom(asItIs, where('ADD_F64', s64));
  on(G.ATOMICRMW_FMIN, G.ATOMICRMW_FMAX)
    .legal({ value: WORDS, address: Pointer.local })
    .custom(asItIs, where('FMIN', s32), where('MIN_F64', s64));
  on(G.ATOMIC_CMPXCHG, ...ATOMIC_UPDATES).custom(atomicWithin(s32), { value: ({ bits }) => bits < 32 });
  on(...ATOMIC_UPDATES).lower({ value: ({ bits }) => bits <= 64 });
}

/** `native` makes the hardware's instruction. */
export function avoidingRisks(native: Expansion): Expansion {
  return (b, mi) => {
    const { mem } = mi;
    if (hasRisk(mem, AtomicRisk.Remote) && mi.opcode !== G.ATOMIC_CMPXCHG) updateInLoop(b, mi);
    else if (hasRisk(mem, AtomicRisk.Private)) testForStack(b, mi);
    else native(b, mi);
  };
}

/** Lanes whose address is on their stack do without the atomic instruction. */
function testForStack(b: Rewriter, mi: Instr): void {
  const { fn, opcode, block: head } = mi;
  if (!gpuOf(fn.subtarget).hasApertureRegs && !infoOf(fn).isEntry && !hasHiddenArguments(fn)) {
    throw fn.error(mi, 'this atomic may point at the stack, which its function has waived the means to tell', [
      "give it '!noalias.addrspace', or drop 'amdgpu-no-implicitarg-ptr' and 'amdgpu-no-queue-ptr' from the function",
    ]);
  }
  const [result, address, ...data] = mi.regs(0);
  const type = mi.type(0);
  const access = withoutRisk(mi.mem, AtomicRisk.Private);
  const exit = head.splitAt(mi);
  const [elsewhere, onStack] = [fn.createBlock(head), fn.createBlock(head)];
  for (const block of [onStack, elsewhere]) {
    head.addSuccessor(block);
    block.addSuccessor(exit);
  }
  b.at(head).branchIf(b.intrinsic('llvm.amdgcn.is.private', [s1], [address]).reg(0), onStack);
  b.branch(elsewhere);

  const offset = b.at(onStack).intrinsic('llvm.amdgcn.addrspacecast.nonnull', [Pointer.private], [address]).reg(0);
  const alone = b.insert(opcode, [type, offset, ...data]);
  alone.setMemory(access.with({ base: undefined, offset: 0, addressSpace: AddressSpace.Private }));
  b.branch(exit);

  const shared = b.at(elsewhere).insert(opcode, [type, address, ...data]);
  shared.setMemory(access);
  // Without a reader, the instruction need not return.
  if (fn.regs.useCount(result) > 0)
    b.before(mi).insert(G.PHI, [result, alone.reg(0), onStack, shared.reg(0), elsewhere]);
}

function exchangeWithPair(b: Rewriter, mi: Instr): void {
  const [result, address, expected, desired] = mi.regs(0);
  const pair = b.merge(mi.type(0).withLanes(2), [desired, expected]);
  b.insert(AG.ATOMIC_CMPXCHG, [result, address, pair]).setMemory(withoutRisk(mi.mem, AtomicRisk.Remote));
}
