// Integer comparisons, and the branches and selects that read them. The processor can only ask "less than" and
// "differs", so each predicate is one of those, with its operands or its answer turned round.
import { G, IntPredicate as Is, type LLT, type Opcode, type Predicate, type Subtarget, s32, s64 } from '@gisel/core';
import { type Node, type OutputOperand, P, type SelectionRule, type Slot, out, rule } from '@gisel/core/target';
import { branches as branchRules } from '../branches/branches.js';
import { MIPS } from '../instructions/index.js';
import { ZERO, fprBank, gprBank } from '../registers.js';
import { isFp64, isR6 } from '../subtarget.js';

/** `comparison` holds exactly when `witness` is not zero or, if `inverted`, when it is. */
export interface Test {
  readonly comparison: Node;
  readonly witness: OutputOperand;
  readonly inverted: boolean;
}

/** The predicates that allow equality. The strict ones are the patterns of slt and sltu. */
export function orderings(a: Slot, b: Slot): Test[] {
  const from = (less: Predicate, set: Opcode): Test[] => [
    { comparison: P.icmp(less.inverse, a, b), witness: out(set, a, b), inverted: true },
    { comparison: P.icmp(less.swapped.inverse, a, b), witness: out(set, b, a), inverted: true },
  ];
  return [...from(Is.slt, MIPS.SLT), ...from(Is.ult, MIPS.SLTu)];
}

export function equalities(a: Slot | Node, b: Slot | 0, witness: OutputOperand): Test[] {
  return [
    { comparison: P.icmp(Is.ne, a, b), witness, inverted: false },
    { comparison: P.icmp(Is.eq, a, b), witness, inverted: true },
  ];
}

export function conditionRules(subtarget: Subtarget): SelectionRule[] {
  const target = P.object('target');
  const jump = rule(P.op(G.BR, [target]), out(branchRules.jump(subtarget), target));
  return [jump, ...comparisons(), ...branches(), ...(isR6(subtarget) ? selectsR6() : conditionalMoves(subtarget))];
}

export const asBit = ({ comparison, witness, inverted }: Test): SelectionRule =>
  rule(comparison, inverted ? out(MIPS.SLTiu, witness, 1) : out(MIPS.SLTu, ZERO, witness));

export function asBranch({ comparison, witness, inverted }: Test): SelectionRule {
  const target = P.object('target');
  return rule(P.op(G.BRCOND, [comparison, target]), out(inverted ? MIPS.BEQ : MIPS.BNE, witness, ZERO, target));
}

function comparisons(): SelectionRule[] {
  const [a, b] = [P.reg('a'), P.reg('b')];
  return [
    ...[...equalities(P.where(a, { type: s32 }), 0, a), ...equalities(a, b, out(MIPS.XOR, a, b))].map(asBit),
    ...orderings(a, b).map(({ comparison, witness }) => rule(comparison, out(MIPS.XORi, witness, 1))),
  ];
}

function branches(): SelectionRule[] {
  const [a, b, target] = [P.reg('a', { type: s32 }), P.reg('b'), P.object('target')];
  return [
    ...[...equalities(a, 0, a), ...orderings(a, b)].map(asBranch),
    rule(P.op(G.BRCOND, [a, target]), out(MIPS.BNE, a, ZERO, target)),
  ];
}

/** The rows themselves select a move on a condition that is already in a register. */
function conditionalMoves(subtarget: Subtarget): SelectionRule[] {
  const [a, b] = [P.reg('a', { type: s32 }), P.reg('b')];
  return asMoves(
    [...equalities(a, 0, a), ...equalities(a, b, out(MIPS.XOR, a, b)), ...orderings(a, b)],
    s32,
    subtarget,
  );
}

/** `words` are the types that are selected between in general registers. */
export function asMoves(tests: readonly Test[], words: LLT | readonly LLT[], subtarget: Subtarget): SelectionRule[] {
  const [ifTrue, ifFalse] = [P.reg('ifTrue'), P.reg('ifFalse')];
  const [onZeroDouble, onNonZeroDouble] = isFp64(subtarget)
    ? [MIPS.MOVZ_I_D64, MIPS.MOVN_I_D64]
    : [MIPS.MOVZ_I_D32, MIPS.MOVN_I_D32];
  const moves = [
    { bank: gprBank, type: words, onZero: MIPS.MOVZ_I_I, onNonZero: MIPS.MOVN_I_I },
    { bank: fprBank, type: s32, onZero: MIPS.MOVZ_I_S, onNonZero: MIPS.MOVN_I_S },
    { bank: fprBank, type: s64, onZero: onZeroDouble, onNonZero: onNonZeroDouble },
  ];
  return moves.flatMap(({ bank, type, onZero, onNonZero }) =>
    tests.map(({ comparison, witness, inverted }) =>
      rule(
        P.select(comparison, ifTrue, ifFalse, { bank, type }),
        out(inverted ? onZero : onNonZero, ifTrue, witness, ifFalse),
      ),
    ),
  );
}

function selectsR6(): SelectionRule[] {
  const [condition, ifTrue, ifFalse] = [P.reg('condition'), P.reg('ifTrue'), P.reg('ifFalse')];
  const select = P.select(condition, ifTrue, ifFalse);
  return [
    rule(
      P.where(select, { bank: gprBank }),
      out(MIPS.OR, out(MIPS.SELNEZ, ifTrue, condition), out(MIPS.SELEQZ, ifFalse, condition)),
    ),
    rule(P.where(select, { type: s32 }), out(MIPS.SEL_S, out(MIPS.MTC1, condition), ifFalse, ifTrue)),
    rule(P.where(select, { type: s64 }), out(MIPS.SEL_D, out(MIPS.MTC1_D64, condition), ifFalse, ifTrue)),
  ];
}
