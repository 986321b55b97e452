// Reaching one lane of a vector. The hardware can index a tuple by a register, a word or two at a time.
import { G, type Instr, type LLT, s32, s64 } from '@gisel/core';
import type { Query, Rewriter, RuleBook } from '@gisel/core/target';
import { asWords, hasTuple, lacksTuple, nextTuple } from './types.js';

const REDUCTIONS = Object.values(G).filter(({ name }) => name.startsWith('G_VECREDUCE_'));

const isIndexable = ({ elementBits, bits }: LLT): boolean =>
  (elementBits === 32 || elementBits === 64) && hasTuple(bits);

const asLargestLanes = ({ vector }: Query<'vector'>): LLT => {
  const lane = vector.elementBits % 64 === 0 ? s64 : s32;
  return lane.withLanes(vector.bits / lane.bits);
};

export function laneRules({ on }: RuleBook): void {
  on(G.EXTRACT_VECTOR_ELT, G.INSERT_VECTOR_ELT)
    .custom(pickKnownLane, { vector: isIndexable, index: s32 })
    .custom(pickAsInteger, { element: ({ isPointer, bits }) => isPointer && bits > 64 })
    .bitcast('vector', asWords('vector'), {
      vector: ({ bits, elementBits }) => bits % 32 === 0 && elementBits < 32 && 32 % elementBits === 0,
    })
    .bitcast('vector', asLargestLanes, { element: ({ bits }) => bits > 64 && bits % 32 === 0 })
    .atLeast('element', s32)
    .roundToMultiple('element', s32)
    .clamp('index', s32)
    .noLongerThan('vector', s32.withLanes(32))
    .pad('vector', nextTuple('vector'), { vector: lacksTuple })
    .lower();
  on(G.SHUFFLE_VECTOR, G.SPLAT_VECTOR, G.EXTRACT_SUBVECTOR, G.INSERT_SUBVECTOR).lower();
  on(...REDUCTIONS).lower();
}

/** A constant index names a sub-register. Any other is left for selection. */
function pickKnownLane(b: Rewriter, mi: Instr): void {
  const index = b.unsignedConstant(mi.reg(mi.numOperands - 1));
  const { element, lanes } = mi.type(1);
  if (index === undefined) b.keep();
  else if (index >= lanes) b.undef(mi.reg(0));
  else if (mi.opcode === G.EXTRACT_VECTOR_ELT) b.copy(mi.reg(0), b.unmerge(element, mi.reg(1))[Number(index)]);
  else {
    const unshared = Array.from({ length: lanes }, () => b.regOf(element));
    b.merge(mi.reg(0), b.unmerge(unshared, mi.reg(1)).with(Number(index), mi.reg(2)));
  }
}

/** Pointers cannot be cast to smaller lanes, but integers can. */
function pickAsInteger(b: Rewriter, mi: Instr): void {
  const integers = (i: number): LLT => mi.type(i).withElementBits(mi.type(i).elementBits);
  for (let i = 1; i < mi.numOperands - 1; i++) b.convertSource(mi, i, integers(i), G.PTRTOINT);
  b.convertResult(mi, 0, integers(0), G.INTTOPTR);
}
