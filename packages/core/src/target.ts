// For authors of targets, passes and front ends: the tables that describe a target, and the tools that passes share.

// Registers and instructions
export {
  type OpcodeOf,
  type OpcodeRow,
  type OperandSpec,
  type Trait,
  type TypedRow,
  generic,
  signature,
} from './ir/opcode.js';
export {
  type Define,
  type OperandShape,
  computes,
  defineBySyntax,
  immediate,
  result,
  source,
} from './target/by-syntax.js';
export type { Checking, FixedBits, Omission } from './target/checking.js';
export {
  type Field,
  type InstructionRow,
  InstructionSet,
  type MachineOperandSpec,
  type RowPattern,
} from './target/instructions.js';
export * from './target/registers.js';
export type { IntrinsicInfo, TranslationRules } from './target/target.js';

// Patterns
export * as E from './pattern/expression.js';
export type { Match, SlotValue } from './pattern/match.js';
export type { Pattern } from './pattern/pattern-set.js';
export type {
  Constraints,
  CustomTerm,
  FloatSlot,
  IntConstraints,
  IntSlot,
  MemoryConstraints,
  Node,
  NodeConstraints,
  ObjectSlot,
  RegSlot,
  Slot,
  Term,
  TypeTest,
} from './pattern/term.js';
export * as P from './pattern/terms.js';
export { splatSource } from './pattern/values.js';

// Calls
export {
  type ArgumentLayout,
  type Convention,
  conventionCalls,
  transferResult,
  withHiddenArgument,
} from './calls/convention.js';
export type { Placement } from './calls/placement.js';

// Combining
export { type CombineHints, combinerPass } from './combine/combiner.js';
export type {
  CodeRewrite,
  CombineGroup,
  CombineRule,
  Guard,
  Rewrite,
  RewriteSpec,
  TermRewrite,
} from './combine/rule.js';
export { FAST_MATH, combine, combineGroup } from './combine/rule.js';
export { extendingLoads } from './combine/rules/extending-loads.js';
export { Combines, genericCombines } from './combine/rules/index.js';
export type { Site } from './combine/site.js';
export type { OptimizeHints } from './optimise/hints.js';

// Legalizing
export { eraseWithDeadSources } from './legalize/artifacts/artifact.js';
export { type ScalarProcessor, scalarDefaults } from './legalize/defaults.js';
export { ATOMIC_UPDATES, atomicWithin, updateAlone } from './legalize/ops/atomic.js';
export { type InliningLimits, inlineBlockMemory } from './legalize/ops/block-memory.js';
export { divideInLoop } from './legalize/ops/divide.js';
export { convertToIntegerByShifting } from './legalize/ops/float-convert.js';
export { callLibrary } from './legalize/ops/library.js';
export { cutEvenly, dropLanes, padLanes } from './legalize/parts.js';
export { type Expansion, needs } from './legalize/recipe.js';
export type { Rewriter } from './legalize/rewriter.js';
export type { Access, Condition, LegalityRules, NewType, Query, RuleBook } from './legalize/rules.js';
export { RuleChain } from './legalize/rules.js';
export { dissolveValues } from './legalize/table-legalizer.js';

// Banks and selection
export { assignedBank, bankOf } from './banks/bank-of.js';
export type { BankRewrite, BankRowOptions, BankRows, BankRowsFor, BankRules, OperandBanks } from './banks/rules.js';
export { leaningTo, open } from './banks/rules.js';
export { splitInBank } from './banks/split.js';
export { constrainOperands, narrowClass } from './select/constrain.js';
export type { Emitter, Output, OutputOperand, SelectionRule, SelectionRules } from './select/rules.js';
export { baseAndOffset, out, rule } from './select/rules.js';

// Allocation, the frame and layout
export type { PseudoExpansion, PseudoExpansions } from './allocate/expand-pseudos.js';
export { fastAllocator } from './allocate/fast-allocator.js';
export { globalAllocator } from './allocate/global/global-allocator.js';
export { findLiveIns } from './allocate/live-ins.js';
export type { LaneMasking, RegisterUsage } from './allocate/register-usage.js';
export { type FrameLowering, type OwnFrame, usesFramePointer } from './frame/frame-lowering.js';
export { type BranchRules, findPredecessors, oppositeOf, takeSuccessors } from './layout/branches.js';

// Output
export type {
  AssemblyDialect,
  AssemblyOutput,
  CodeOutput,
  ElfFormat,
  ObjectOutput,
  Relocation,
  RelocationEntry,
  Speller,
  Supplement,
} from './emit/formats.js';
export { READ_ONLY, type Section, SectionFlag, SectionType, TEXT } from './emit/sections.js';
export type { InlineAssemblyRules, TemplateOperand } from './inline-assembly/rules.js';
export { inlineAssemblySize } from './inline-assembly/size.js';
export type { MirDialect, MirFields, MirValue } from './text/dialect.js';
export { formatFloat } from './text/literals.js';

// Whole parts of a scalar target
export { frameAddressRules, frameOrBaseAndOffset, tlsModelOf } from './scalar/addresses.js';
export { scalarBanks } from './scalar/banks.js';
export { type RegisterConvention, type ValueRegisters, registerCalls } from './scalar/calls.js';
export { againstZero, derivedComparisons, orZero, selectByMask } from './scalar/conditions.js';
export { type FarBranches, farBranchPass } from './scalar/far-branches.js';
export { type FrameInstructions, callMarkers, scalarFrame } from './scalar/frame.js';
export { scalarLegality } from './scalar/legality.js';
export { type MoveTables, scalarMoves } from './scalar/moves.js';
export { storeVariadicRegisters, variadicArea } from './scalar/varargs.js';

// Analyses and helpers
export { KnownBits } from './analysis/known-bits.js';
export { type ValueFacts, ValueTracker } from './analysis/value-tracker.js';
export { Dominators, postOrder, reversePostOrder } from './ir/cfg.js';
export { Frequencies } from './ir/frequencies.js';
export { type Loop, findLoops } from './ir/loops.js';
export { isTriviallyDead } from './ir/virtual-registers.js';
export * from './support/math.js';
export { Extensible, lazy } from './support/memo.js';

/** @internal */
export * from './internal.js';
