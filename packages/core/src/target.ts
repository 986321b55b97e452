// For authors of targets, passes and front ends: the tables that describe a target, and the tools that passes share.
export { Dominators, postOrder, reversePostOrder } from './ir/cfg.js';
export { type CseScope, CseTable } from './ir/cse.js';
export { type OpcodeRow, type OperandSpec, type Trait, type TypedRow, generic, signature } from './ir/opcode.js';
export { isTriviallyDead } from './ir/virtual-registers.js';
export * from './support/math.js';
export { lazy } from './support/memo.js';
export { type Field, type InstructionRow, InstructionSet, type MachineOperandSpec } from './target/instructions.js';
export * from './target/registers.js';
export type { IntrinsicInfo } from './target/target.js';
export type { MatchOptions } from './pattern/compile.js';
export { Match, type SlotValue } from './pattern/match.js';
export { type Pattern, PatternSet } from './pattern/pattern-set.js';
export type * from './pattern/term.js';
export { termSize } from './pattern/term.js';
export * as P from './pattern/terms.js';
