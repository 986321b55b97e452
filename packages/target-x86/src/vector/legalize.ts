// What the legalizer knows of vectors: those that fill a register can be held, moved and cut into two words.
// Core computes on any vector lane by lane, so this alone is complete; lower.ts runs first, and leaves it little.
import { G, type Instr, LLT, type Opcode, s64 } from '@gisel/core';
import {
  type BankRowsFor,
  type Emitter,
  type LegalityRules,
  P,
  type SelectionRule,
  isPowerOf2,
  rule,
} from '@gisel/core/target';
import { JOIN_HALVES, SPLIT_HALVES } from '../float/passing.js';
import { op } from '../instructions/index.js';
import { isAddress } from '../legalize/types.js';
import { gprBank, vectorBank } from '../registers.js';
import { insertAccess } from '../select/operands.js';
import { byRoot } from '../select/rule-sources.js';

export const v2s64 = LLT.vector(2, s64);

export const fillsRegister = ({ isVector, bits, elementBits }: LLT): boolean =>
  isVector && bits === 128 && elementBits >= 8 && isPowerOf2(elementBits);

export const vectorLegality: LegalityRules = ({ on }) => {
  on(G.IMPLICIT_DEF, G.FREEZE, G.PHI).legal({ value: fillsRegister });
  on(G.LOAD, G.STORE).legal({
    value: fillsRegister,
    address: isAddress,
    memory: ({ bits, isAtomic }) => bits === 128 && !isAtomic,
  });
  on(G.BITCAST, G.PTRTOINT, G.INTTOPTR).legal({ result: fillsRegister, source: fillsRegister });
  on(G.BUILD_VECTOR).legal({ result: v2s64 });
  on(G.UNMERGE_VALUES).legal({ result: s64, source: v2s64 });
};

const isOnVector = (mi: Instr): boolean => mi.type(0).isVector;

export function vectorBankRows(on: BankRowsFor): void {
  on(G.LOAD, G.STORE).map([vectorBank, gprBank], { if: isOnVector });
  on(G.BITCAST, G.PTRTOINT, G.INTTOPTR).map([vectorBank], { if: isOnVector });
  on(G.BUILD_VECTOR).map([vectorBank, gprBank]);
  on(G.UNMERGE_VALUES).map([gprBank, gprBank, vectorBank]);
}

const move = ({ mem }: Instr, letters: string): Opcode => op(`${mem.align >= 16 ? 'MOVAPS' : 'MOVUPS'}_${letters}`);

const onVector =
  (emit: Emitter) =>
  (root: Opcode): SelectionRule[] => [rule(P.op(root, [], { type: fillsRegister }), emit)];

export const vectorRules = byRoot(
  [G.LOAD, onVector((b, { root }) => void insertAccess(b, move(root, 'xm'), [root.reg(0)], root))],
  [G.STORE, onVector((b, { root }) => void insertAccess(b, move(root, 'mx'), [], root, root.reg(0)))],
  [G.BUILD_VECTOR, onVector((b, { root }) => void b.insert(JOIN_HALVES, root.regs(0)))],
  [G.UNMERGE_VALUES, (opcode) => [rule(P.op(opcode), (b, { root }) => void b.insert(SPLIT_HALVES, root.regs(0)))]],
);
