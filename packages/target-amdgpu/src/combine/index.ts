// The three combiner passes.
import { G, type Pass, s32, s64 } from '@gisel/core';
import {
  Combines,
  E,
  P,
  type RewriteSpec,
  type CombineGroup,
  combinerPass,
  genericCombines,
  combine,
  combineGroup,
} from '@gisel/core/target';
import { canonicalValues } from './canonical.js';
import { byteConversions, legacyMinMax, reciprocalRoots } from './float-instructions.js';
import { halfMasks, halfShifts } from './halves.js';
import { medians } from './medians.js';
import { negation } from './negation.js';
import { inner, x, y } from './slots.js';

/** The selector drops a mask from a shift amount, as the hardware masks it anyway. It would not drop an extension. */
const shiftAmounts = combineGroup('amdgpu_shift_amounts', () => [
  combine(
    'mask_shift_amount',
    [G.SHL, G.LSHR, G.ASHR].map((opcode): RewriteSpec => {
      const amount = P.reg('amount');
      const narrowed = P.trunc(P.where(y, { like: amount }), { as: inner });
      return {
        match: P.op(opcode, [x, P.zext(narrowed, { as: amount })]),
        when: [({ fn: { regs }, root }) => regs.bank(root.reg(2)) === regs.bank(root.reg(0))],
        build: P.op(opcode, [x, P.and(y, E.mask(E.bits(inner)))]),
      };
    }),
  ),
]);

/** A scalar product is made word by word when banks are chosen. Often nothing reads the high one. */
const lowWords = combineGroup('amdgpu_low_words', () => [
  combine('low_word_of_pair', {
    match: P.trunc(P.op(G.MERGE_VALUES, [P.where(x, { type: s32 }), y], { type: s64 }), { type: s32 }),
    build: x,
  }),
]);

/** The target's own rules. */
export const amdgpuCombines: readonly CombineGroup[] = [
  negation,
  halfMasks,
  halfShifts,
  byteConversions,
  canonicalValues,
  reciprocalRoots,
  legacyMinMax,
  medians,
  shiftAmounts,
  lowWords,
];

export const preLegalizerCombiner: Pass = combinerPass({
  name: 'amdgpu-prelegalizer-combiner',
  stage: 'beforeLegalize',
  groups: [...genericCombines, Combines.scalarShuffles, negation, halfMasks],
  sweep: true,
  cse: true,
});

export const postLegalizerCombiner: Pass = combinerPass({
  name: 'amdgpu-postlegalizer-combiner',
  stage: 'afterLegalize',
  groups: [
    ...genericCombines,
    legacyMinMax,
    byteConversions,
    canonicalValues,
    negation,
    reciprocalRoots,
    halfMasks,
    halfShifts,
  ],
});

export const regBankCombiner: Pass = combinerPass({
  name: 'amdgpu-regbank-combiner',
  stage: 'afterBanks',
  groups: [
    Combines.parts.only('unmerge_of_merge'),
    medians,
    Combines.pointers.only('merge_offsets'),
    Combines.identities,
    Combines.knownValues.only('redundant_and'),
    Combines.constants.only('constant_fold_cast'),
    Combines.casts.only(
      'cast_round_trip',
      'merge_extensions',
      'trunc_of_extension',
      'sext_of_trunc',
      'merge_sext_inreg',
    ),
    shiftAmounts,
    lowWords,
  ],
});
