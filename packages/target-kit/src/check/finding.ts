import type { LLT, Opcode } from '@gisel/core';

export type FindingKind =
  | 'part'
  | 'legality'
  | 'banks'
  | 'selection'
  | 'move'
  | 'frame'
  | 'no-syntax'
  | 'no-encoding'
  | 'failure'
  | 'cycle'
  | 'idle-rule'
  | 'encoding'
  | 'stale-omission';

export interface Finding {
  readonly kind: FindingKind;
  /** The name of an opcode, a rule or an instruction, by which an omission can accept it. */
  readonly subject: string;
  /** The types or other circumstances in which it shows. */
  readonly cases: readonly string[];
  /** What to add or change. */
  readonly advice: string;
}

export interface Report {
  /** The target's name, triple and processor. */
  readonly title: string;
  /** How many functions were compiled. */
  readonly trials: number;
  readonly findings: readonly Finding[];
  /** What has not been checked, and why. */
  readonly notes: readonly string[];
  /** What the target leaves out on purpose, and how many cases that accounts for. */
  readonly omitted: readonly { readonly because: string; readonly cases: number }[];
}

/** An opcode with a type for each role. */
export interface Form {
  readonly opcode: Opcode;
  readonly types: readonly LLT[];
}

/** One case of a finding. */
export interface Fault extends Omit<Finding, 'cases'> {
  readonly detail: string;
  /** The instruction that was tried, and the one that it led to. An omission may name either. */
  readonly forms?: readonly Form[];
}

/** As a legality rule spells it. */
export function describeTypes({ opcode, types }: Form): string {
  return types.length === 0
    ? 'always'
    : `{ ${opcode.roles.map((role, i) => `${role}: ${types[i].toString()}`).join(', ')} }`;
}

/** As a target's code spells it. */
export const inCode = ({ name }: Opcode): string => name.replace(/^G_/, 'G.');
