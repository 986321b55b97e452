// What only gisel's own packages, and the parts of core that are bundled apart, may use. It has no published types, and
// may change in any release. It is exported through './target.js', as each further file would cost start-up time.

// For the builder, and the readers of LLVM IR and MIR
export { abstractLowering, argumentsOf, regsOf, resultsOf, signatureOf, withRegs } from './calls/abstract.js';
export { branchRarely, buildAbstractLanding, buildLanding, buildResume, buildSelector } from './calls/unwinding.js';
export {
  type Catch,
  type Clause,
  type Handler,
  type TypeInfo,
  addClauses,
  handlerOf,
  landingOf,
  selectorFor,
  typeIn,
} from './ir/exceptions.js';
export { buildAtomic } from './transform/atomics.js';
export { refusalOf, requireFunctionSupport, requireSupport, treatmentOf } from './contracts/support.js';
export { checkCallee } from './calls/callee-attributes.js';
export { CODE_MODELS } from './contracts/support-table.js';
export { mayContract } from './ir/contraction.js';
export { Extensible } from './support/memo.js';
export { type Switch, type SwitchCase, lowerSwitch } from './switch/lower-switch.js';
export { CseTable } from './ir/cse.js';
export { checkOptions, hasMethod, wrongArgument } from './support/arguments.js';
export { shortList } from './support/lists.js';
export { annotationsOf } from './mir-printer/annotations.js';
export { guessSuccessors } from './mir-printer/body.js';
export { MirKeywords } from './mir-printer/keywords.js';
export { formatInteger, formatLocalName, formatOffset, formatString, formatVerbatim } from './mir-printer/literals.js';
export { formatCfiRegister, formatConstraint, formatObject, formatReg, formatSymbol } from './mir-printer/operands.js';

// For the checkers, the prover and the target kit, which take rules apart
export type { Observer } from './ir/function.js';
export { virtualIndex } from './ir/register.js';
export { popCount, trailingZeros } from './support/math.js';
export { CombinerPass } from './combine/combiner-pass.js';
export { describeRule as describeLegalityRule } from './legalize/failure.js';
export { matches as matchesQuery } from './contracts/legality-rules.js';
export { queryOf } from './legalize/table.js';
export { withGenericRules } from './combine/generic-rules.js';
export { isSlot, resultCount, subterms, typeFits } from './pattern/term.js';
export { type TypeContext, isImmediate, operandType, roleOf } from './pattern/typing.js';
export { describeRule as describeSelectionRule } from './select/explain.js';
export { SelectionTable } from './select/table.js';

// For a front end that goes over a function in one walk
export { comparand } from './stencil/basics.js';
export { type OpenBook } from './stencil/book.js';
export { Folds, type Leaf, type Operands, type Operation, type Source, Unstampable } from './stencil/operation.js';
export { walkSwitch } from './stencil/switch.js';
export { Kind as ValueKind, Value as WalkValue } from './stencil/value.js';
export type { Walk, WalkableBody } from './stencil/walk.js';

// For the mid-level optimiser
export { postOrder, reversePostOrder, unreachableBlocks } from './analysis/order.js';
export { setTail } from './calls/abstract.js';
export { midLevelCombines } from './combine/rules/index.js';
export { GiselError } from './diagnostics.js';
export { CERTAIN } from './ir/block.js';
export { Builder } from './ir/builder.js';
export { FloatConstant, FloatFormats, floatFormatOfSize } from './ir/float.js';
export { FLOAT_FOLDS, foldInteger } from './ir/fold.js';
export { MachineFunction } from './ir/function.js';
export { G, Pseudo } from './ir/generic-opcodes.js';
export { templateOf } from './ir/inline-assembly.js';
export { InstrFlag } from './ir/instr.js';
export { LLT, s1, s8, s32 } from './ir/llt.js';
export { MemFlag, MemOperand } from './ir/memory.js';
export { SymbolRef } from './ir/operand.js';
export { IntPredicate, Outcome } from './ir/predicate.js';
export { FIRST_VIRTUAL, NO_REG, isVirtual } from './ir/register.js';
export { isGlobal, sizeOfItem } from './ir/symbols.js';
export { removeDeadCode } from './optimise/dead-code.js';
export { Expressions, reuse } from './optimise/expressions.js';
export { lastAtMost } from './support/lists.js';
export { addTo, addToCount, numberIn } from './support/maps.js';
export { repeatedByte } from './support/math.js';

// For the scheduler's strategies that hide latency
export { Constraint } from './analysis/mobility.js';
export { ANY_OBJECT } from './ir/memory.js';
export { RegFlag } from './ir/register.js';
export { buildGraph, isScheduled, reorderBlock } from './schedule/graph.js';
export { PressureSets } from './schedule/pressure.js';

// For the object formats other than ELF
export { needsUnwindInfo } from './contracts/frame-attributes.js';
export { errorAt } from './contracts/mc-inst.js';
export { NO_POSITION } from './diagnostics.js';
export { directivesBetween, stateAfter } from './ir/unwind-state.js';
export { debugSections } from './mc/dwarf/sections.js';
export { dwarfOperands } from './mc/dwarf/frames.js';
export { GlobalVariable } from './ir/symbols.js';
export { checkedAlignment, checkedSize, integers } from './mc/assembler/data-directives.js';
export { sectionDirectives } from './mc/assembler/section-directives.js';
export { common, marks, symbolAndComma } from './mc/assembler/symbol-directives.js';
export { bytesOf } from './support/byte-string.js';
export { Bytes } from './mc/bytes.js';
export { applyFixup, fits, relocationType } from './mc/fixups.js';
export { quoted } from './mc/printer/spelling.js';

// For DWARF
export { DWARF_VERSION } from './mc/dwarf/line-table.js';
export { needsRealignment } from './contracts/frame-lowering.js';
export { partOf } from './contracts/target.js';
