// Locked instructions and fences.
import { type Builder, G, type Instr, type Opcode, Ordering, Pseudo, type Reg } from '@gisel/core';
import { type Emitter, P, rule } from '@gisel/core/target';
import { bySize, op } from '../instructions/index.js';
import { Condition } from '../instructions/row.js';
import { CMPXCHG_PAIR } from '../legalize/atomics.js';
import { RAX, RBX, RCX, RDX, integerClassOf, partOf } from '../registers.js';
import { materialize } from './conditions.js';
import { type MemoryForms, insertWithSource, memoryForms } from './memory.js';
import { insertAccess, isRead, lowPart } from './operands.js';
import { byRoot } from './rule-sources.js';

const [XCHG, XADD, CMPXCHG, NEG] = ['XCHG_rm', 'LOCK_XADD_rm', 'LOCK_CMPXCHG_mr', 'NEG_r'].map(bySize);

/** An instruction that leaves what it found in the register of its source. */
function exchange(b: Builder, root: Instr, opcode: Opcode, source: Reg): void {
  const { bits } = root.mem;
  const found = insertAccess(b, opcode, [bits < 32 ? integerClassOf(bits) : root.reg(0), source], root).reg(0);
  if (bits < 32) b.insert(op(bits === 8 ? 'MOVZBL_rr' : 'MOVZWL_rr'), [root.reg(0), found]);
}

const swap: Emitter = (b, { root }) => exchange(b, root, XCHG(root.mem.bits), lowPart(b, root.reg(2), root.mem.bits));

const update =
  (forms: MemoryForms): Emitter =>
  (b, { root }) => {
    const { bits } = root.mem;
    if (!isRead(b, root.reg(0))) {
      insertWithSource(b, forms, root, root.reg(2));
      return;
    }
    const source = lowPart(b, root.reg(2), bits);
    const added = root.opcode === G.ATOMICRMW_SUB ? b.insert(NEG(bits), [integerClassOf(bits), source]).reg(0) : source;
    exchange(b, root, XADD(bits), added);
  };

const compareExchange: Emitter = (b, { root }) => {
  const { bits } = root.mem;
  const [, expected, desired] = root.regs(root.numDefs);
  const accumulator = partOf(RAX, root.type(0).bits);
  const source = lowPart(b, desired, bits);
  b.copy(accumulator, expected);
  insertAccess(b, CMPXCHG(bits), [], root, source);
  b.copy(root.reg(0), accumulator);
  if (root.numDefs === 2 && isRead(b, root.reg(1))) materialize(b, root.reg(1), Condition.E);
};

const compareExchangePair: Emitter = (b, { root }) => {
  [RAX, RDX, RBX, RCX].forEach((reg, i) => b.copy(reg, root.reg(4 + i)));
  insertAccess(b, op('LOCK_CMPXCHG16B_m'), [], root);
  [RAX, RDX].forEach((reg, i) => b.copy(root.reg(i), reg));
  if (isRead(b, root.reg(2))) materialize(b, root.reg(2), Condition.E);
};

/** The processor reorders only a store with a later load. */
const fence: Emitter = (b, { root }) => {
  const isSingleThread = root.imm(1) === 0;
  const isFull = root.imm(0) === Ordering.SequentiallyConsistent.valueOf() && !isSingleThread;
  b.insert(isFull ? op('MFENCE') : Pseudo.MEMBARRIER, []);
};

const EMITTERS: readonly (readonly [Opcode, () => Emitter])[] = [
  [G.ATOMICRMW_XCHG, () => swap],
  [G.ATOMICRMW_ADD, () => update(memoryForms('LOCK_ADD'))],
  [G.ATOMICRMW_SUB, () => update(memoryForms('LOCK_SUB'))],
  [G.ATOMICRMW_AND, () => update(memoryForms('LOCK_AND'))],
  [G.ATOMICRMW_OR, () => update(memoryForms('LOCK_OR'))],
  [G.ATOMICRMW_XOR, () => update(memoryForms('LOCK_XOR'))],
  [G.ATOMIC_CMPXCHG, () => compareExchange],
  [G.ATOMIC_CMPXCHG_WITH_SUCCESS, () => compareExchange],
  [CMPXCHG_PAIR, () => compareExchangePair],
  [G.FENCE, () => fence],
];

export const atomicRules = byRoot(
  ...EMITTERS.map(([root, emitter]) => [root, () => [rule(P.op(root), emitter())]] as const),
);
