// Vectors that fill a Q register can be held, moved and cut into two words. Core computes on them lane by lane.
import { G, type Instr, LLT, s64 } from '@gisel/core';
import { type BankRowsFor, type LegalityRules, P, type SelectionRule, isPowerOf2, rule } from '@gisel/core/target';
import { isAlignedEnough } from '../legalize/memory.js';
import { JOIN_HALVES, SPLIT_HALVES } from '../legalize/opcodes.js';
import { isAddress } from '../legalize/types.js';
import { fprBank, gprBank } from '../registers.js';
import { vectorIntrinsicLegality } from './intrinsics.js';

export const v2s64 = LLT.vector(2, s64);

const fillsRegister = ({ isVector, bits, elementBits }: LLT): boolean =>
  isVector && bits === 128 && elementBits >= 8 && isPowerOf2(elementBits);

export const vectorLegality: LegalityRules = (rules, subtarget) => {
  const { on } = rules;
  vectorIntrinsicLegality(rules, subtarget);
  on(G.IMPLICIT_DEF, G.FREEZE, G.PHI).legal({ value: fillsRegister });
  on(G.LOAD, G.STORE).legal({
    value: fillsRegister,
    address: isAddress,
    memory: (access) => access.bits === 128 && !access.isAtomic && isAlignedEnough(access, subtarget),
  });
  on(G.BITCAST, G.PTRTOINT, G.INTTOPTR).legal({ result: fillsRegister, source: fillsRegister });
  on(G.BUILD_VECTOR).legal({ result: v2s64 });
  on(G.UNMERGE_VALUES).legal({ result: s64, source: v2s64 });
};

const isOnVector = (mi: Instr): boolean => mi.type(0).isVector;

export function vectorBankRows(on: BankRowsFor): void {
  on(G.LOAD, G.STORE).map([fprBank, gprBank], { if: isOnVector });
  on(G.BITCAST, G.PTRTOINT, G.INTTOPTR).map([fprBank], { if: isOnVector });
  on(G.BUILD_VECTOR).map([fprBank, gprBank]);
  on(G.UNMERGE_VALUES).map([gprBank, gprBank, fprBank]);
}

export const vectorRules = (): SelectionRule[] => [
  rule(P.op(G.BUILD_VECTOR), (b, { root }) => void b.insert(JOIN_HALVES, root.regs(0))),
  rule(P.op(G.UNMERGE_VALUES), (b, { root }) => void b.insert(SPLIT_HALVES, root.regs(0))),
];
