// The term language that combine rules, selection rules and instruction rows share. A term is plain data: the matcher
// runs it, the combiner builds from it, and checkers make instances of it. `terms.ts` has the constructors.
import type { Instr } from '../ir/instr.js';
import type { LLT } from '../ir/llt.js';
import type { Opcode } from '../ir/opcode.js';
import type { ObjectOperand } from '../ir/operand.js';
import type { RegBank } from '../ir/register-file.js';
import type { Reg } from '../ir/register.js';
import type { Expr } from './expression.js';
import type { Match } from './match.js';

/** One type, any of several, or a test. */
export type TypeTest = LLT | readonly LLT[] | ((type: LLT) => boolean);

/** What any term may ask of the register that it stands for. */
export interface Constraints {
  readonly type?: TypeTest;
  /** Has the type of that slot. */
  readonly like?: Slot;
  /** A register that already has a class is in that class's bank. */
  readonly bank?: RegBank | readonly RegBank[];
  readonly oneUse?: boolean;
  /** Whether copies may stand between the definition and the use. By default, as the pattern set says. */
  readonly throughCopies?: boolean;
}

/** Slots of one name are one slot: where it occurs twice in a pattern, both must match the same. */
interface Named extends Constraints {
  readonly name: string;
  /** Its place in a `Match`. */
  readonly index: number;
}

/** Any register. */
export interface RegSlot extends Named {
  readonly kind: 'reg';
  /** Where the slot occurs again: a copy of the first register also matches, as does one computed in the same way. */
  readonly byValue?: boolean;
}

export interface IntConstraints extends Constraints {
  /** Reads the constant zero-extended. By default it is sign-extended. */
  readonly unsigned?: boolean;
  /** Inclusive. */
  readonly min?: number;
  readonly max?: number;
  readonly test?: (value: bigint) => boolean;
}

/** An immediate operand, or a register that holds an integer constant. */
export interface IntSlot extends Named, IntConstraints {
  readonly kind: 'int';
}

/** A floating-point operand, or a register that holds such a constant. */
export interface FloatSlot extends Named {
  readonly kind: 'float';
}

/** An operand that is neither a register nor an integer: a predicate, a symbol, a block. */
export interface ObjectSlot extends Named {
  readonly kind: 'object';
}

export type Slot = RegSlot | IntSlot | FloatSlot | ObjectSlot;

/** This integer, read as signed or as unsigned. */
export interface IntLiteral extends Constraints {
  readonly kind: 'int-literal';
  readonly value: bigint;
}

/** This floating-point value exactly: 0 is not -0. */
export interface FloatLiteral extends Constraints {
  readonly kind: 'float-literal';
  readonly value: number;
}

export interface ObjectLiteral extends Constraints {
  readonly kind: 'object-literal';
  readonly value: ObjectOperand;
}

/** An integer constant that a rule builds, cut to the width of its type. It has no place in a pattern. */
export interface Computed extends Constraints {
  readonly kind: 'computed';
  readonly value: Expr;
}

export interface MemoryConstraints {
  /** The size of the access. 'value' is that of the register loaded or stored. */
  readonly bits?: number | 'value';
  /** The least alignment, in bytes. 'natural' is the size of the access. */
  readonly align?: number | 'natural';
  readonly addressSpaces?: readonly number[];
  readonly atomic?: boolean;
}

export interface NodeConstraints extends Constraints {
  /** Gives the result a name. */
  readonly as?: RegSlot;
  /** `InstrFlag`s that it must all have. */
  readonly flags?: number;
  /** Where it is built: the flags that it takes over from the root of the match, if that has them. */
  readonly keep?: number;
  readonly memory?: MemoryConstraints;
  /** Whether its first two register sources may match in either order. By default, as the opcode says. */
  readonly commutes?: boolean;
  /** How many results an intrinsic or an unmerge has. By default 1. */
  readonly results?: number;
  /** Which result its user reads. By default the first. */
  readonly result?: number;
  readonly test?: (mi: Instr) => boolean;
}

/** An instruction. Its constraints apply to its result, or to the first operand of one that has none. */
export interface Node extends NodeConstraints {
  readonly kind: 'node';
  readonly opcode: Opcode;
  readonly intrinsic?: string;
  /** What follows the results and an intrinsic's name. An empty list matches any operands. */
  readonly operands: readonly Term[];
}

/**
 * A register that code takes apart, such as an address or a source with modifiers. Where one that binds slots occurs
 * twice in a pattern, both must be the same register.
 */
export interface CustomTerm extends Constraints {
  readonly kind: 'custom';
  readonly name: string;
  /** The slots that `match` binds when it succeeds. */
  readonly outputs: readonly Slot[];
  /** Must not change the function. `user` is the instruction that reads `reg`. */
  readonly match: (reg: Reg, match: Match, user: Instr) => boolean;
  /** What it adds to `termSize`. */
  readonly size: number;
}

export type Term = Slot | IntLiteral | FloatLiteral | ObjectLiteral | Computed | Node | CustomTerm;

export const isSlot = (term: Term): term is Slot => 'index' in term;

export function typeFits(test: TypeTest, type: LLT): boolean {
  if (typeof test === 'function') return test(type);
  return test === type || (Array.isArray(test) && test.includes(type));
}

export function resultCount(node: Node): number {
  return node.results ?? (node.intrinsic === undefined ? node.opcode.numDefs : 1);
}

/** The index in the instruction of the first of `node.operands`. */
export const firstSource = (node: Node): number => resultCount(node) + (node.intrinsic === undefined ? 0 : 1);

/** `term` and all that it contains, each before its operands. */
export function subterms(term: Term): Term[] {
  return term.kind === 'node' ? [term, ...term.operands.flatMap(subterms)] : [term];
}

/** Every occurrence of a slot, with those that name a result and those that code binds. */
export function slotsOf(term: Term): Slot[] {
  return subterms(term).flatMap((each) => {
    if (each.kind === 'node') return each.as ?? [];
    return each.kind === 'custom' ? each.outputs : isSlot(each) ? each : [];
  });
}

/** How much a term covers, and how particular it is. Of two that match, the larger is the better choice. */
export function termSize(term: Term): number {
  switch (term.kind) {
    case 'node': {
      const conditions = (term.memory ? 1 : 0) + (term.flags || term.test ? 1 : 0);
      return term.operands.reduce((size, operand) => size + termSize(operand), 3 + conditions);
    }
    case 'int':
      return (term.min ?? term.max ?? term.test) === undefined ? 3 : 4;
    case 'float':
      return 3;
    case 'int-literal':
    case 'float-literal':
      return 5;
    case 'object-literal':
      return 1;
    case 'custom':
      return term.size;
    default:
      return 0;
  }
}
