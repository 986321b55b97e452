// What only gisel's own packages, and the parts of core that are bundled apart, may use. It has no published types, and
// may change in any release. It is exported through './target.js', as each further file would cost start-up time.

// For the readers of LLVM IR and MIR
export { GroupKind, type OperandGroup, buildInlineAssembly } from './inline-assembly/statement.js';
export { CseTable } from './ir/cse.js';
export { checkOptions, hasMethod, wrongArgument } from './support/arguments.js';
export { shortList } from './support/lists.js';
export { annotationsOf } from './text/annotations.js';
export { guessSuccessors } from './text/body.js';
export { MirKeywords } from './text/keywords.js';
export { formatInteger, formatLocalName, formatOffset, formatString } from './text/literals.js';
export { formatCfiRegister, formatConstraint, formatObject, formatSymbol } from './text/operands.js';

// For the checkers, the prover and the target kit, which take rules apart
export { CombinerPass } from './combine/combiner.js';
export { describeRule as describeLegalityRule } from './legalize/failure.js';
export { matches as matchesQuery } from './legalize/rules.js';
export { queryOf } from './legalize/table.js';
export { withGenericRules } from './optimise/combiners.js';
export { isSlot, resultCount, subterms, typeFits } from './pattern/term.js';
export { type TypeContext, isImmediate, operandType, roleOf } from './pattern/typing.js';
export { describeRule as describeSelectionRule } from './select/explain.js';
export { SelectionTable } from './select/table.js';
