// The rules that hold on every target.
import type { CombineGroup } from '../../contracts/combine-rules.js';
import { arithmetic } from './arithmetic.js';
import { blockMemory } from './block-memory.js';
import { casts } from './casts.js';
import { comparisons, signedSteps } from './comparisons.js';
import { constants, operandOrder } from './constants.js';
import { division, smallerDivisions } from './division.js';
import { loadExtensions } from './extending-loads.js';
import { floats } from './floats.js';
import { copies, identities } from './identities.js';
import { indices } from './indices.js';
import { knownValues } from './known-values.js';
import { logic } from './logic.js';
import { memory } from './memory.js';
import { narrowValues } from './narrow-values.js';
import { parts } from './parts.js';
import { pointers } from './pointers.js';
import { selects } from './selects.js';
import { bitFields, funnelShifts, shifts } from './shifts.js';
import { undefinedValues } from './undefined-values.js';
import { scalarShuffles, vectors } from './vectors.js';

/** Those that remove work come first, and those that only reshape it last. */
const FOR_EVERY_TARGET = {
  copies,
  loadExtensions,
  memory,
  undefinedValues,
  identities,
  knownValues,
  casts,
  parts,
  vectors,
  selects,
  constants,
  shifts,
  arithmetic,
  division,
  pointers,
  logic,
  funnelShifts,
  bitFields,
  floats,
  operandOrder,
};

/** What an optimising combiner pass runs, in order. */
export const genericCombines: readonly CombineGroup[] = Object.values(FOR_EVERY_TARGET);

/** LLVM's combiners have nothing like these, so no pass that is asked for by LLVM's name runs them. */
const FOR_WHOLE_PIPELINES = { blockMemory, indices, narrowValues, smallerDivisions };

export const pipelineCombines: readonly CombineGroup[] = Object.values(FOR_WHOLE_PIPELINES);

/** For the mid-level optimiser: those that simplify, without those that trade a clear form for a fast one. */
// prettier-ignore
export const midLevelCombines: readonly CombineGroup[] = [
  copies, undefinedValues, identities, comparisons, knownValues, casts, parts, constants, shifts, signedSteps, arithmetic,
  pointers, logic, operandOrder,
];

/** Every group that core has, for a pass to choose from. */
export const Combines: Readonly<
  Record<
    keyof typeof FOR_EVERY_TARGET | keyof typeof FOR_WHOLE_PIPELINES | 'scalarShuffles' | 'comparisons' | 'signedSteps',
    CombineGroup
  >
> = {
  ...FOR_EVERY_TARGET,
  ...FOR_WHOLE_PIPELINES,
  scalarShuffles,
  comparisons,
  signedSteps,
};
