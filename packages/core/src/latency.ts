// For targets that wait for memory in order, and so must hide its latency themselves. No other target loads this entry
// point: it is bundled apart.
export { type AliasRules, type Extent, isSimpleAccess } from './alias/accesses.js';
export { markObjects } from './alias/points-to.js';
export { type ChainRules, type Link, findChains, leaderOf, sharedFacts } from './latency/chains.js';
export { type MergeRules, mergeAccesses } from './latency/merge-accesses.js';
export { promoteArrays } from './latency/promote-arrays.js';
export { type SchedulingModel, machineScheduler } from './latency/scheduler.js';
