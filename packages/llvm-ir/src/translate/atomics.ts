/** Atomic accesses and fences. Which widths and operations the target really has is the legalizer's concern. */
import { type Builder, G, type Instr, MemFlag, type MemOperand, type Opcode, Ordering, type Reg } from '@gisel/core';
import { buildAtomic, ceilPowerOf2 } from '@gisel/core/target';
import { integersIn } from '../model/module.js';
import type { AtomicOrdering, Atomicity, Instruction } from '../model/values.js';
import { syncScopesIn } from '../sync-scopes.js';
import { describeAccess } from './access.js';
import { rejectBfloat } from './bfloat.js';
import { NOTHING, type Rule, type Translator } from './translator.js';

const ORDERINGS: Record<AtomicOrdering, Ordering> = {
  unordered: Ordering.Unordered,
  monotonic: Ordering.Monotonic,
  acquire: Ordering.Acquire,
  release: Ordering.Release,
  acq_rel: Ordering.AcquireRelease,
  seq_cst: Ordering.SequentiallyConsistent,
};

function buildFence(b: Builder, ordering: Ordering, scope: string): void {
  const { syncScopes, irText = '' } = b.fn.module;
  if (!syncScopes.includes(scope)) syncScopes.splice(0, Infinity, ...new Set([...syncScopesIn(irText), scope]));
  b.insert(G.FENCE, [ordering, syncScopes.indexOf(scope)]);
}

export function translateAtomic(
  t: Translator,
  atomic: Atomicity,
  access: MemOperand,
  opcode: Opcode,
  operands: Reg[],
): Instr {
  const failureOrdering = atomic.failureOrdering ? ORDERINGS[atomic.failureOrdering] : Ordering.NotAtomic;
  return buildAtomic(
    t.b,
    opcode,
    operands,
    access.with({ ordering: ORDERINGS[atomic.ordering], failureOrdering, syncScope: atomic.scope }),
  );
}

/** The results of `opcode`, then the address, then the other operands. */
function buildUpdate(t: Translator, instruction: Instruction, opcode: Opcode): Reg[] {
  const { operands, align } = instruction;
  const type = t.typeOf(operands[1]);
  const results = t.freshLeaves(instruction.type);
  const sources = operands.map((operand) => t.reg(operand));
  const access = describeAccess(
    t,
    instruction,
    operands[0],
    MemFlag.Load | MemFlag.Store,
    type,
    align || ceilPowerOf2(type.bytes),
  );
  const targetFlags = t.rules.atomicFlags?.(opcode, access, (name) => integersIn(instruction.metadata, name));
  translateAtomic(t, instruction.atomic as Atomicity, access.with({ targetFlags }), opcode, [...results, ...sources]);
  return results;
}

export const ATOMIC_RULES: Record<string, Rule> = {
  cmpxchg: (t, instruction) => buildUpdate(t, instruction, G.ATOMIC_CMPXCHG_WITH_SUCCESS),
  atomicrmw: (t, instruction) => {
    const { operator } = instruction;
    if (operator !== 'xchg') rejectBfloat(t, instruction);
    return buildUpdate(t, instruction, G[`ATOMICRMW_${operator.toUpperCase()}` as keyof typeof G]);
  },
  fence: (_, instruction, b) => {
    const { ordering, scope } = instruction.atomic as Atomicity;
    buildFence(b, ORDERINGS[ordering], scope);
    return NOTHING;
  },
};
