// Selection for the native vectors. Loads and stores of whole ones are those of scalars.
import { G } from '@gisel/core';
import type { SelectionRule } from '@gisel/core/target';
import { bitsOf } from '../build.js';
import { VECTOR_CONSTANT } from '../opcodes.js';
import { arithmeticRules } from './arithmetic.js';
import { comparisonRules } from './comparisons.js';
import { emitConstant } from './constants.js';
import { intrinsicRules } from './intrinsics.js';
import { laneRules } from './lanes.js';
import { narrowingRules } from './narrowing.js';
import { onVectors } from './operands.js';
import { selectShuffle } from './shuffles.js';

export const vectorRules = (): SelectionRule[] => [
  ...[arithmeticRules, comparisonRules, narrowingRules, laneRules, intrinsicRules].flatMap((rules) => rules()),
  ...onVectors(selectShuffle, G.SHUFFLE_VECTOR),
  ...onVectors((b, { root }) => void emitConstant(b, root.reg(0), root.type(0).bits, bitsOf(root)), VECTOR_CONSTANT),
];
