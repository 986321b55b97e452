// What gives or passes on a value without computing: constants, undefined values, phis, selects and casts.
import { G, LLT, s1, s16, s32, s64, s128 } from '@gisel/core';
import type { RuleBook } from '@gisel/core/target';
import { Pointer } from '../address-spaces.js';
import {
  DOUBLE_VECTORS,
  WORD_VECTORS,
  isClassType,
  isPointer,
  isSmallOddVector,
  isScalar,
  oneMoreLane,
  s1024,
  v2s16,
  v2s32,
  v4s16,
} from './types.js';

const s256 = LLT.scalar(256);
const v16s32 = s32.withLanes(16);

/** A lane mask, or the scalar condition code. */
export const CONDITIONS = [s1, s32];

export function valueRules(rules: RuleBook): void {
  const { on } = rules;
  on(G.CONSTANT)
    .legal({ value: [s1, s16, s32, s64] }, { value: isPointer })
    .clamp('value', s32, s64)
    .roundToPowerOf2('value');
  on(G.FCONSTANT)
    .legal({ value: [s16, s32, s64] })
    .clamp('value', s16, s64);
  on(G.CONSTANT_FOLD_BARRIER).lower();

  on(G.IMPLICIT_DEF, G.FREEZE, G.ARITH_FENCE)
    .legal({ value: isClassType }, { value: [s1, s16] })
    .noShorterThan('value', v16s32)
    .noLongerThan('value', s32.withLanes(32))
    .pad('value', oneMoreLane('value'), { value: isSmallOddVector })
    .lanesAtLeast('value', s32)
    .atMost('value', s1024)
    .roundToPowerOf2('value', 32)
    .noLongerThan('value', v16s32)
    .scalarize('value');

  on(G.PHI)
    .legal(
      { value: [s1, s16, s32, s64, s128, s256, v2s16, v4s16, ...WORD_VECTORS, ...DOUBLE_VECTORS] },
      { value: isPointer },
    )
    .clamp('value', s16, s256)
    .roundToPowerOf2('value', 32)
    .noLongerThan('value', v16s32)
    .pad('value', oneMoreLane('value'), { value: isSmallOddVector })
    .scalarize('value');

  selectRules(rules);
  castRules(rules);
}

function selectRules({ on }: RuleBook): void {
  const pointerPairs = [Pointer.local, Pointer.private].map((pointer) => pointer.withLanes(2));
  on(G.SELECT)
    .legal({ value: [s16, s32, s64, v2s16, v4s16, v2s32, ...pointerPairs], condition: CONDITIONS })
    .legal({ value: isPointer, condition: CONDITIONS })
    .clamp('value', s16, s64)
    .scalarize('condition')
    .pad('value', oneMoreLane('value'), { value: isSmallOddVector })
    .scalarize('value', { value: ({ lanes }) => lanes % 2 === 1 })
    .noLongerThan('value', v2s32)
    .noLongerThan('value', pointerPairs[0])
    .noLongerThan('value', pointerPairs[1])
    .scalarize('value')
    .roundToPowerOf2('value');
}

function castRules({ on }: RuleBook): void {
  on(G.ANYEXT, G.ZEXT, G.SEXT)
    .legal({ result: s64, source: [s1, s16, s32] }, { result: s32, source: [s1, s16] }, { result: s16, source: s1 })
    .scalarize('result')
    .clamp('result', s32, s64)
    .roundToPowerOf2('source', 32);
  // A truncation to lanes that no register holds is left for its users to remove.
  on(G.TRUNC)
    .legal({ result: isScalar }, { result: v2s16, source: v2s32 })
    .noLongerThan('result', v2s16)
    .scalarize('result', { result: ({ element }) => element === s16 || element.bits >= 32 })
    .legal();
  on(G.BITCAST).legal({ result: isClassType, source: isClassType }).lower();
}
