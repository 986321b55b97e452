// What carries out a decision. Each family of opcodes lists its recipes: one for each action and role that it supports.
import type { RetypingAction } from '../contracts/legalizer.js';
import type { Expansion, Rewriter } from '../contracts/rewriter.js';
import type { Instr } from '../ir/instr.js';
import type { LLT } from '../ir/llt.js';
import type { Opcode } from '../ir/opcode.js';

/** An expansion that gives `role` the type `type`. */
export type Retyping = (b: Rewriter, mi: Instr, type: LLT, role: string) => void;

/** One retyping for all roles, or one for each. */
type ByRole<Role extends string> = Retyping | Readonly<Partial<Record<Role, Retyping>>>;

export type Recipes<Role extends string = string> = Readonly<
  Partial<Record<RetypingAction, ByRole<Role>> & Record<'lower' | 'libcall', Expansion>>
>;

export type Family = readonly (readonly [opcodes: readonly Opcode[], recipes: Recipes])[];

/** A row of a family. */
export const recipes = <Opcodes extends readonly Opcode[]>(
  opcodes: Opcodes,
  row: Recipes<Opcodes[number]['roles'][number]>,
): Family[number] => [opcodes, row];

/** An expansion has found that it does not apply. */
export class Declined extends Error {}

/** Declines unless `condition` holds. Call it before building anything. `what` completes "it needs ...". */
export function needs(condition: unknown, what: string): asserts condition {
  if (!condition) throw new Declined(what);
}
