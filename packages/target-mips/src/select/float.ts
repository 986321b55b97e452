import { FloatPredicate, G, type Opcode, Outcome, type Predicate, type Subtarget, s32, s64 } from '@gisel/core';
import { type Emitter, P, type SelectionRule, out, rule } from '@gisel/core/target';
import { MIPS } from '../instructions/index.js';
import { FCC0, ZERO, fgr32, fgr64, fprBank, gpr32, gprBank } from '../registers.js';
import { isFp64, isR6 } from '../subtarget.js';

export function floatRules(subtarget: Subtarget): SelectionRule[] {
  const [a, value] = [P.reg('a'), P.float('value')];
  const [single, double] = [P.where(a, { type: s32 }), P.where(a, { type: s64, bank: fprBank })];
  const [truncateDouble, compareDouble, extractHalf] = isFp64(subtarget)
    ? [MIPS.TRUNC_W_D64, MIPS.FCMP_D64, MIPS.ExtractElementF64_64]
    : [MIPS.TRUNC_W_D32, MIPS.FCMP_D32, MIPS.ExtractElementF64];
  const compare = (left: typeof a, emitter: Emitter): SelectionRule =>
    rule(P.fcmp(P.object('predicate'), left, P.reg('b')), emitter);
  return [
    rule(P.op(G.FCONSTANT, [value], { type: s32 }), (b, m) => {
      b.bank = gprBank;
      b.insert(MIPS.MTC1, [m.root.reg(0), b.constant(s32, m.float(value).bits)]);
    }),
    rule(P.op(G.FCONSTANT, [value], { type: s64 }), (b, m) => {
      const { bits } = m.float(value);
      b.bank = gprBank;
      const high = b.constant(s32, bits >> 32n);
      b.merge(m.root.reg(0), [b.constant(s32, bits), high]);
    }),
    rule(P.op(G.UNMERGE_VALUES, [double], { results: 2 }), (b, m) => {
      for (const half of [0, 1]) b.insert(extractHalf, [m.root.reg(half), m.reg(a), half]);
    }),

    rule(P.op(G.FPTOSI, [single]), out(MIPS.MFC1, out(MIPS.TRUNC_W_S, a))),
    rule(P.op(G.FPTOSI, [double]), out(MIPS.MFC1, out(truncateDouble, a))),

    rule(P.fcmp(FloatPredicate.false, a, P.reg('b')), out(MIPS.ORi, ZERO, 0)),
    rule(P.fcmp(FloatPredicate.true, a, P.reg('b')), out(MIPS.ORi, ZERO, 1)),
    ...(isR6(subtarget)
      ? [compare(single, intoMask('S', MIPS.MFC1)), compare(double, intoMask('D', MIPS.MFC1_D64))]
      : [compare(single, intoConditionCode(MIPS.FCMP_S32)), compare(double, intoConditionCode(compareDouble))]),
  ];
}

/** The FPU cannot ask for "greater", so a predicate that allows it is the inverse of one that does not. */
export function conditionOf(predicate: Predicate): { code: number; inverted: boolean } {
  const inverted = (predicate.outcomes & Outcome.Greater) !== 0;
  const { outcomes } = inverted ? predicate.inverse : predicate;
  const bit = (outcome: Outcome, value: number): number => (outcomes & outcome ? value : 0);
  return { code: bit(Outcome.Unordered, 1) | bit(Outcome.Equal, 2) | bit(Outcome.Less, 4), inverted };
}

function intoConditionCode(compare: Opcode): Emitter {
  return (b, { root }) => {
    const { code, inverted } = conditionOf(root.object(1, 'predicate'));
    const one = b.insert(MIPS.ADDiu, [gpr32, ZERO, 1]).reg(0);
    b.insert(compare, [root.reg(2), root.reg(3), code]);
    b.insert(inverted ? MIPS.MOVT_I : MIPS.MOVF_I, [root.reg(0), ZERO, FCC0, one]);
  };
}

/** From code 1 up. */
const CONDITIONS_R6 = ['UN', 'EQ', 'UEQ', 'LT', 'ULT', 'LE', 'ULE'] as const;

/** In r6 the answer is -1 or 0, in an FPU register. */
function intoMask(size: 'S' | 'D', moveOut: Opcode): Emitter {
  return (b, { root }) => {
    const { code, inverted } = conditionOf(root.object(1, 'predicate'));
    const compare = MIPS[`CMP_${CONDITIONS_R6[code - 1]}_${size}`];
    const inFpu = b.insert(compare, [size === 'S' ? fgr32 : fgr64, root.reg(2), root.reg(3)]).reg(0);
    const mask = b.insert(moveOut, [gpr32, inFpu]).reg(0);
    b.insert(inverted ? MIPS.ADDiu : MIPS.ANDi, [root.reg(0), mask, 1]);
  };
}
