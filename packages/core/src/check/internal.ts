// What only the prover and the target kit may use. It has no published types, and may change in any release.
export { scalarTypings } from './check-rule.js';
export { findCombineCycles } from './combine-cycles.js';
export { neutralPipelines } from './neutral-target.js';
export {
  type ListedLegalityRule,
  type ListedPattern,
  type PatternList,
  legalityChains,
  patternLists,
} from './rule-lists.js';
export type { Typing } from './typings.js';
