// Gives a branch that does not reach its target another opcode.
import type { Pass } from '../contracts/pass.js';
import { type BranchReach, findFarBranches, sizeBound } from '../emit/far-branches.js';
import type { Opcode } from '../ir/opcode.js';

export interface FarBranches {
  /** The short forms reach less than this many bytes, either way. */
  readonly reach: number;
  /** For each short form, one with the same operands that reaches anywhere. */
  readonly longForms: ReadonlyMap<Opcode, Opcode>;
  /** The most bytes that an instruction takes: one number if the rows have encodings to measure, or else by opcode. */
  readonly sizeOf: number | ((opcode: Opcode) => number);
}

/**
 * For branches that an assembler cannot lengthen far enough, in assembly and object files alike. It must come after
 * every pass that adds code or moves it.
 */
export function farBranchPass({ reach, longForms, sizeOf }: FarBranches): Pass {
  const range = [1 - reach, reach - 1] as const;
  const longFormOf = (opcode: Opcode): Opcode => longForms.get(opcode) ?? opcode;
  const isMeasured = typeof sizeOf === 'number';
  const branches: BranchReach = {
    rangeOf: ({ opcode }) => (longForms.has(opcode) ? range : undefined),
    growthOf: ({ opcode }) => (isMeasured ? sizeOf : sizeOf(longFormOf(opcode)) - sizeOf(opcode)),
    sizeOf: isMeasured ? undefined : ({ opcode }) => sizeOf(opcode),
  };
  return {
    name: 'branch-relaxation',
    run(fn) {
      if (isMeasured && sizeBound(fn, sizeOf) < reach) return;
      for (const mi of findFarBranches(fn, branches)) mi.setOpcode(longFormOf(mi.opcode));
    },
  };
}
