// Alias queries on memory operands, which outlive selection. Two accesses are apart if their address spaces or their
// objects are, or their offsets from one base.
import type { Instr } from '../ir/instr.js';
import { MemFlag, type MemOperand } from '../ir/memory.js';
import type { Parameter } from '../ir/symbols.js';

/** The bytes that an instruction touches. Only those with equal bases can be compared. */
export interface Extent {
  readonly base: string | number;
  readonly offset: number;
  readonly size: number;
}

/** What a target knows of its memory. */
export interface AliasRules {
  /** Whether one byte may be in both of two different address spaces. */
  spacesOverlap(a: number, b: number): boolean;
  /** Nothing writes to it while the program runs. */
  isConstantSpace(space: number): boolean;
  /** The parameter whose value a generic instruction makes, if it is known to make one. */
  parameterOf(mi: Instr): Parameter | undefined;
  /** Of a selected load or store. */
  extentOf(mi: Instr): Extent | undefined;
}

const mayAlias = (rules: AliasRules, a: MemOperand, b: MemOperand): boolean =>
  (a.objects & b.objects) !== 0 &&
  (a.addressSpace === b.addressSpace || rules.spacesOverlap(a.addressSpace, b.addressSpace));

const isInvariant = (rules: AliasRules, access: MemOperand): boolean =>
  access.has(MemFlag.Invariant) || rules.isConstantSpace(access.addressSpace);

/** It makes one access, which is neither volatile nor atomic, and has no other effect. */
export const isSimpleAccess = ({ opcode, memory }: Instr): boolean =>
  memory.length === 1 && memory[0].isSimple && !opcode.hasSideEffects && !opcode.isCall;

/** No load passes it, unless alias analysis allows that. */
export const mayClobber = (mi: Instr): boolean =>
  mi.opcode.mayStore || mi.opcode.hasSideEffects || mi.opcode.isCall || (mi.opcode.mayLoad && !isSimpleAccess(mi));

const areApart = (a: Extent | undefined, b: Extent | undefined): boolean =>
  a !== undefined && a.base === b?.base && (a.offset + a.size <= b.offset || b.offset + b.size <= a.offset);

/** Whether a simple access may change places with another instruction that touches memory or has an effect. */
export function mayPass(
  rules: AliasRules,
  access: Instr,
  other: Instr,
  extentOf: (mi: Instr) => Extent | undefined,
): boolean {
  const { opcode, mem } = access;
  if (!opcode.mayStore && !mayClobber(other)) return true;
  // An effect may end the program before an address turns out to be wrong.
  const mayExit = other.opcode.hasSideEffects || other.opcode.isCall;
  if (!opcode.mayStore && isInvariant(rules, mem)) return !mayExit || mem.has(MemFlag.Dereferenceable);
  if (!isSimpleAccess(other)) return false;
  if (!other.opcode.mayStore && isInvariant(rules, other.mem)) return true;
  return !mayAlias(rules, mem, other.mem) || areApart(extentOf(access), extentOf(other));
}
