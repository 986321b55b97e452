// For authors of targets, passes and front ends: the tables that describe a target, and the tools that passes share.

// Registers and instructions
export { type OpcodeOf, type OpcodeRow, type OperandSpec, type Trait, type TypedRow, generic } from './ir/opcode.js';
export {
  type Define,
  type OperandShape,
  computes,
  defineBySyntax,
  immediate,
  result,
  source,
} from './contracts/by-syntax.js';
export type { Checking, FixedBits, Omission } from './contracts/checking.js';
export {
  type InstructionRow,
  InstructionSet,
  type MachineOperandSpec,
  type RowPattern,
} from './contracts/instructions.js';
export * from './ir/register-file.js';
export {
  type Construct,
  type SupportRows,
  type SupportTable,
  type Treatment,
  type Verdict,
  obeyedIf,
  refused,
} from './contracts/support-table.js';
export type { IntrinsicInfo, StackGuard, SystemParts, TranslationRules } from './contracts/target.js';

export type { Semantics } from './check/interpret/operations.js';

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
export { Assignment, type AssignmentOptions, type RegisterSequence } from './calls/assignment.js';
export type { Aggregate, AggregateField, AggregatePassing, AggregateRole } from './contracts/aggregates.js';
export { chooseCalls, overrideCalls } from './contracts/call-lowering.js';
export { conventionCalls } from './calls/convention.js';
export { preservedAcross } from './calls/preserving.js';
export { laneByLane } from './calls/pieces.js';
export { saveRegisters, storeVariadicRegisters } from './calls/variadic.js';
export type * from './contracts/convention.js';
export { type LibraryValue, type TypedValue, callLibrary } from './calls/library.js';
export type { LibraryRoutine, RuntimeLibrary } from './contracts/runtime-library.js';

// Combining
export { combinerPass } from './combine/combiner-pass.js';
export type { CombineHints } from './contracts/combiner.js';
export type {
  CodeRewrite,
  CombineGroup,
  CombineRule,
  Guard,
  Rewrite,
  RewriteSpec,
  TermRewrite,
} from './contracts/combine-rules.js';
export { FAST_MATH, combine, combineGroup } from './contracts/combine-rules.js';
export { extendingLoads } from './combine/rules/extending-loads.js';
export { Combines, genericCombines } from './combine/rules/index.js';
export type { Site } from './contracts/combine-site.js';
export type { OptimizeHints } from './contracts/optimize-hints.js';

// Legalizing
export { eraseWithDeadSources } from './ir/artifacts.js';
export { type ScalarProcessor, scalarDefaults } from './legalize/defaults.js';
export { ATOMIC_UPDATES, atomicWithin, updateAlone, updateInLoop } from './legalize/ops/atomic.js';
export { type InliningLimits, inlineBlockMemory } from './legalize/ops/block-memory.js';
export { divideInLoop } from './legalize/ops/divide.js';
export { convertToIntegerByShifting } from './legalize/ops/float-convert.js';
export { registerNameIn, throughNamedRegister } from './legalize/ops/named-register.js';
export { lowerLaneAccess } from './legalize/ops/lane.js';
export { cutEvenly, dropLanes, padLanes } from './legalize/parts.js';
export type { Expansion } from './contracts/rewriter.js';
export { needs } from './legalize/recipe.js';
export type { Rewriter } from './contracts/rewriter.js';
export type { Access, Condition, LegalityRules, NewType, Query, RuleBook } from './contracts/legality-rules.js';
export { RuleChain } from './contracts/legality-rules.js';

// Banks and selection
export { assignedBank, bankOf } from './banks/bank-of.js';
export type {
  BankRewrite,
  BankRowOptions,
  BankRows,
  BankRowsFor,
  BankRules,
  OperandBanks,
} from './contracts/bank-rules.js';
export { leaningTo, open } from './contracts/bank-rules.js';
export { splitInBank } from './banks/split.js';
export { constrainOperands, narrowClass } from './select/constrain.js';
export { canFoldInto } from './select/folding.js';
export { poolAccess, poolConstant } from './ir/constant-pool.js';
export { sequence } from './select/sequence.js';
export type { FlagRules, FlagsReuse, InstrForm, TwoAddressRules } from './contracts/flag-rules.js';
export type { Emitter, Output, OutputOperand, SelectionRule, SelectionRules } from './contracts/selection-rules.js';
export { baseAndOffset, out, rule } from './contracts/selection-rules.js';

// Allocation, the frame and layout
export type { PseudoExpansion, PseudoExpansions } from './contracts/pseudo-expansions.js';
export { fastAllocator } from './allocate/fast-allocator.js';
export { globalAllocator } from './allocate/global/global-allocator.js';
export { findLiveIns } from './transform/live-ins.js';
export type { LaneMasking, RegisterUsage, SpillFolding } from './contracts/register-usage.js';
export {
  type FrameLowering,
  type OwnFrame,
  type StackProbes,
  framePointers,
  usesFramePointer,
} from './contracts/frame-lowering.js';
export type { EpilogueWriter, FrameWriter, PrologueWriter, SavedRegister } from './contracts/frame-writers.js';
export type { CfiDirective } from './ir/operand.js';
export { landingPadsOf } from './ir/exceptions.js';
export { addFrameEffect } from './frame/describe-frames.js';
export type { BranchRules, ConditionCodes } from './contracts/branch-rules.js';
export { findPredecessors, invertBranch, oppositeOf, takeSuccessors } from './layout/branches.js';

// Output
export type {
  AssemblerHooks,
  AssemblyDialect,
  AssemblyParser,
  OperandPrinter,
  OperandSyntax,
} from './contracts/assembly.js';
export type { ElfFormat, RelocationEntry, RelocationTypes } from './contracts/elf.js';
export type {
  CodeWriter,
  Encoding,
  EntryState,
  Field,
  FixupKind,
  FixupSpec,
  MachineCode,
  Modifier,
  ShortForm,
} from './contracts/encoding.js';
export { fields } from './contracts/encoding.js';
export type {
  AssemblyOperand,
  AssemblyStatement,
  InlineAssemblyRules,
  TemplateOperand,
} from './contracts/inline-assembly-rules.js';
export type { McInst, McOperand } from './contracts/mc-inst.js';
export type { ObjectFormat } from './contracts/object-format.js';
export { Expr, McSymbol, type Section, SectionFlag, type SectionType } from './contracts/mc-symbols.js';
export type {
  AssemblyStreamer,
  EmitterHook,
  JumpTableEntry,
  ModuleOutput,
  ObjectStreamer,
  Streamer,
} from './contracts/streamer.js';
export { type BranchReach, findFarBranches, sizeBound } from './emit/far-branches.js';
export { registerPool } from './analysis/register-pool.js';
export { GroupKind, type OperandGroup, buildInlineAssembly } from './ir/inline-assembly.js';
export { inlineAssemblySize } from './emit/sizes.js';
export { READ_ONLY, TEXT } from './mc/elf/sections.js';
export type { MirDialect, MirFields, MirValue } from './contracts/mir-dialect.js';
export { formatFloat } from './mir-printer/literals.js';

// Whole parts of a scalar target
export {
  type FrameRecord,
  frameAddressRules,
  frameOrBaseAndOffset,
  isDefinedElsewhere,
  tlsModelOf,
} from './scalar-kit/addresses.js';
export { loadByExchange, storeByExchange } from './scalar-kit/atomics.js';
export { scalarBanks } from './scalar-kit/banks.js';
export { callsReturningTwice, indirectTargetsOf } from './scalar-kit/branch-targets.js';
export {
  type CallOpcodes,
  type RegisterConvention,
  type ValueRegisters,
  byHalves,
  callInstructions,
  inTwoWords,
  registerCalls,
  withImplicitUses,
} from './scalar-kit/calls.js';
export { againstZero, derivedComparisons, orZero, selectByMask } from './scalar-kit/conditions.js';
export { copyDispatches } from './scalar-kit/copy-dispatches.js';
export { conditionDef, loopAround } from './scalar-kit/folding.js';
export { type Move, type Moves, forwardMoves } from './scalar-kit/forward-moves.js';
export { guessBranches } from './scalar-kit/guess-branches.js';
export { type FarBranches, farBranchPass } from './scalar-kit/far-branches.js';
export { type FrameInstructions, type ScalarFrame, callMarkers, scalarFrame } from './scalar-kit/frame.js';
export { loadCombines, narrowMaskedOperation } from './scalar-kit/combines.js';
export { propertyNote } from './scalar-kit/property-note.js';
export { flatMemory, scalarLegality } from './scalar-kit/legality.js';
export { type MoveTables, scalarMoves } from './scalar-kit/moves.js';
export { splitVectorArguments } from './scalar-kit/vector-arguments.js';
export { asArgument, unsupportedVaArg, variadicArea } from './scalar-kit/varargs.js';
export { hasVectors, isMask, laneBitsOf, partCount } from './scalar-kit/vectors.js';
export { checkFeatures, requireFeature, wordTable } from './scalar-kit/processors.js';

// Analyses and helpers
export { KnownBits } from './support/known-bits.js';
export type { KnownValues, ValueFacts } from './contracts/value-facts.js';
export { ValueTracker } from './analysis/value-tracker.js';
export { Dominators } from './analysis/dominators.js';
export { ControlFlow } from './analysis/control-flow.js';
export { Frequencies } from './analysis/frequencies.js';
export { type Loop, type LoopNest, findLoops } from './analysis/loops.js';
export {
  alignUp,
  alignmentAt,
  allOnes,
  bitLength,
  ceilPowerOf2,
  fitsSigned,
  fitsUnsigned,
  isPowerOf2,
  log2,
} from './support/math.js';
export { times } from './support/lists.js';
export { lazy } from './support/memo.js';

/** @internal */
export * from './internal.js';
