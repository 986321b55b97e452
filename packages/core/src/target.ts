// For authors of targets, passes and front ends: the tables that describe a target, and the tools that passes share.
export type { Expansion, Expansions } from './allocate/expand-pseudos.js';
export { globalAllocator } from './allocate/global/global-allocator.js';
export { findLiveIns } from './allocate/live-ins.js';
export type { LaneMasking, RegisterUsage } from './allocate/register-usage.js';
export { type FrameLowering, type OwnFrame, usesFramePointer } from './frame/frame-lowering.js';
export { assignedBank, bankOf } from './banks/bank-of.js';
export type { BankRewrite, BankRowOptions, BankRows, BankRowsFor, BankRules, OperandBanks } from './banks/rules.js';
export { leaningTo, open } from './banks/rules.js';
export { splitInBank } from './banks/split.js';
export { Dominators, postOrder, reversePostOrder } from './ir/cfg.js';
export { type CseScope, CseTable } from './ir/cse.js';
export { Frequencies } from './ir/frequencies.js';
export { type Loop, findLoops } from './ir/loops.js';
export {
  type OpcodeOf,
  type OpcodeRow,
  type OperandSpec,
  type Trait,
  type TypedRow,
  generic,
  signature,
} from './ir/opcode.js';
export { type BranchRules, findPredecessors, oppositeOf, takeSuccessors } from './layout/branches.js';
export { type ScalarProcessor, scalarDefaults } from './legalize/defaults.js';
export { divideInLoop } from './legalize/ops/divide.js';
export { convertToIntegerByShifting } from './legalize/ops/float-convert.js';
export { callLibrary } from './legalize/ops/library.js';
export { eraseWithDeadSources } from './legalize/artifacts/artifact.js';
export { ATOMIC_UPDATES, atomicWithin, updateAlone } from './legalize/ops/atomic.js';
export { type InliningLimits, inlineBlockMemory } from './legalize/ops/block-memory.js';
export { cutEvenly, dropLanes, padLanes } from './legalize/parts.js';
export { type Expansion as LegalizingExpansion, needs } from './legalize/recipe.js';
export type { Rewriter } from './legalize/rewriter.js';
export type { Access, Condition, LegalityRules, NewType, Query, RuleBook, TypeTest } from './legalize/rules.js';
export { RuleChain } from './legalize/rules.js';
export { constrainOperands } from './select/constrain.js';
export { isTriviallyDead } from './ir/virtual-registers.js';
export type { Emitter, Output, OutputOperand, SelectionRule, SelectionRules } from './select/rules.js';
export { narrowClass } from './select/constrain.js';
export { baseAndOffset, out, rule } from './select/rules.js';
export { checkOptions, hasMethod, wrongArgument } from './support/arguments.js';
export * from './support/math.js';
export { Extensible, lazy } from './support/memo.js';
export type { Checking, FixedBits, Omission } from './target/checking.js';
export { type Field, type InstructionRow, InstructionSet, type MachineOperandSpec } from './target/instructions.js';
export * from './target/registers.js';
export type { IntrinsicInfo, TranslationRules } from './target/target.js';
export type { MatchOptions } from './pattern/compile.js';
export { Match, type SlotValue } from './pattern/match.js';
export { type Pattern, PatternSet } from './pattern/pattern-set.js';
export type * from './pattern/term.js';
export { isSlot, resultCount, subterms, termSize, typeFits } from './pattern/term.js';
export { type TypeContext, isImmediate, operandType, roleOf } from './pattern/typing.js';
export * as P from './pattern/terms.js';
export { type Annotations, annotationsOf } from './text/annotations.js';
export { guessSuccessors } from './text/body.js';
export type { MirDialect, MirFields, MirValue } from './text/dialect.js';
export { MirKeywords } from './text/keywords.js';
export { formatFloat, formatInteger, formatLocalName, formatOffset, formatString } from './text/literals.js';
export { formatCfiRegister, formatConstraint, formatObject, formatSymbol } from './text/operands.js';
export {
  type ArgumentLayout,
  type Convention,
  conventionCalls,
  transferResult,
  withHiddenArgument,
} from './calls/convention.js';
export type { Placement } from './calls/placement.js';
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
export { GroupKind, type OperandGroup, buildInlineAssembly } from './inline-assembly/statement.js';
export * as E from './pattern/expression.js';
export { splatSource } from './pattern/values.js';
export { KnownBits } from './analysis/known-bits.js';
export { type ValueFacts, ValueTracker } from './analysis/value-tracker.js';
export { type CombineHints, combinerPass } from './combine/combiner.js';
export type {
  CodeRewrite,
  Guard,
  Rewrite,
  RewriteSpec,
  CombineRule,
  CombineGroup,
  TermRewrite,
} from './combine/rule.js';
export { FAST_MATH, combine, combineGroup } from './combine/rule.js';
export { extendingLoads } from './combine/rules/extending-loads.js';
export { Combines, genericCombines } from './combine/rules/index.js';
export type { Site } from './combine/site.js';
export { type Define, type OperandShape, defineBySyntax, immediate, result, source } from './target/by-syntax.js';
export { frameAddressRules, frameOrBaseAndOffset, tlsModelOf } from './scalar/addresses.js';
export { scalarBanks } from './scalar/banks.js';
export { type RegisterConvention, type ValueRegisters, registerCalls } from './scalar/calls.js';
export { againstZero, derivedComparisons, orZero, selectByMask } from './scalar/conditions.js';
export { type FarBranches, farBranchPass } from './scalar/far-branches.js';
export { type FrameInstructions, callMarkers, scalarFrame } from './scalar/frame.js';
export { scalarLegality } from './scalar/legality.js';
export { type MoveTables, scalarMoves } from './scalar/moves.js';
export { storeVariadicRegisters, variadicArea } from './scalar/varargs.js';
export { ControlFlow } from './analysis/control-flow.js';
export type { OptimiseHints } from './optimise/hints.js';
export { shortList } from './support/lists.js';
export { fastAllocator } from './allocate/fast-allocator.js';

// For './check.js', which is bundled apart.
/** @internal */
export { CombinerPass } from './combine/combiner.js';
/** @internal */
export { describeRule as describeLegalityRule } from './legalize/failure.js';
/** @internal */
export { matches as matchesQuery } from './legalize/rules.js';
/** @internal */
export { queryOf } from './legalize/table.js';
/** @internal */
export { withGenericRules } from './optimise/combiners.js';
/** @internal */
export { describeRule as describeSelectionRule } from './select/explain.js';
/** @internal */
export { SelectionTable } from './select/table.js';
