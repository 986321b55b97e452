// The interpreter of generic machine IR, and the checkers that rest on it. No compile loads this entry point: it is
// bundled apart, and reaches the rest of core only through './index.js' and './target.js'.
export {
  type CaseOperand,
  type LegalizationCase,
  type LegalizationOptions,
  checkLegalization,
} from './check/check-legalization.js';
export { abstractCalls } from './check/interpret/abstract-calls.js';
export { Thrown } from './check/interpret/exceptions.js';
export { Interpreter, type InterpreterOptions } from './check/interpret/interpreter.js';
export type { OperationKit } from './check/interpret/kit.js';
export type { Memory, MemoryObject } from './check/interpret/memory.js';
export type { Semantics } from './check/interpret/operations.js';
export type { Real } from './check/interpret/real.js';
export { type Operation, type OperationRow, type Step, Trap, UndefinedBehavior } from './check/interpret/step.js';
export { type Lane, POISON, type Value } from './check/interpret/value.js';
export { Counterexample, type RefinementOptions } from './check/refinement.js';
export { type RewriteReport, type RuleOptions, checkRule } from './check/check-rule.js';

/** @internal */
export * from './check/internal.js';
