// Comparisons with constants, of pointers and of floats, fused with the branches and selects that read them.
import {
  type Builder,
  G,
  type Instr,
  IntPredicate as Is,
  type Opcode,
  type Predicate,
  type Subtarget,
  s32,
} from '@gisel/core';
import { type Match, type Node, P, type SelectionRule, out, rule } from '@gisel/core/target';
import { MIPS } from '../instructions/index.js';
import { FCC0, fprBank, p0 } from '../registers.js';
import { type Test, asBit, asBranch, asMoves, equalities, orderings } from '../select/conditions.js';
import { conditionOf } from '../select/float.js';
import { isFp64, isR2, isR6 } from '../subtarget.js';
import { isRun, positionOf, sizeOf, word } from './bit-fields.js';

export function fusedConditionRules(subtarget: Subtarget): SelectionRule[] {
  const [pointer, b, target] = [P.reg('a', { type: p0 }), P.reg('b'), P.object('target')];
  const [bounds, constants, fields] = [boundsTests(), constantTests(), fieldTests(subtarget)];
  const nulls = equalities(pointer, 0, pointer);
  const branches = [
    ...[...bounds, ...fields, ...orderings(pointer, b)].map(asBranch),
    rule(P.op(G.BRCOND, [P.icmp(Is.eq, pointer, b), target]), out(MIPS.BEQ, pointer, b, target)),
    rule(P.op(G.BRCOND, [P.icmp(Is.ne, pointer, b), target]), out(MIPS.BNE, pointer, b, target)),
  ];
  const values = [...[...nulls, ...constants].map(asBit), ...boundsAsValues()];
  if (isR6(subtarget)) return [...branches, ...values];
  const a = P.reg('a');
  const others = [...equalities(a, 0, a), ...equalities(a, b, out(MIPS.XOR, a, b)), ...orderings(a, b)];
  const moves = asMoves([...bounds, signTest(), ...constants, ...fields, ...others], [s32, p0], subtarget);
  return [...branches, ...values, ...moves, ...floatRules()];
}

const immediate = P.int('limit', { min: -0x8000, max: 0x7fff });
/** One more than it is an immediate, and does not wrap round to 0. */
const belowImmediate = word('limit', (limit) => limit >= -0x8001 && limit < 0x7fff && limit !== -1);
const successor = (m: Match): number => m.int(belowImmediate) + 1;

const LESS: readonly (readonly [Predicate, Opcode])[] = [
  [Is.slt, MIPS.SLTi],
  [Is.ult, MIPS.SLTiu],
];

function boundsTests(): Test[] {
  const a = P.reg('a');
  return LESS.flatMap(([less, set]) => [
    { comparison: P.icmp(less.inverse, a, immediate), witness: out(set, a, immediate), inverted: true },
    { comparison: P.icmp(less.swapped, a, belowImmediate), witness: out(set, a, successor), inverted: true },
  ]);
}

function signTest(): Test {
  const a = P.reg('a');
  return { comparison: P.icmp(Is.sgt, a, -1), witness: out(MIPS.SLTi, a, 0), inverted: true };
}

function boundsAsValues(): SelectionRule[] {
  const a = P.reg('a');
  return LESS.flatMap(([less, set]) => [
    rule(P.icmp(less, a, immediate), out(set, a, immediate)),
    rule(P.icmp(less.inverse, a, immediate), out(MIPS.XORi, out(set, a, immediate), 1)),
    rule(P.icmp(less.swapped.inverse, a, belowImmediate), out(set, a, successor)),
  ]);
}

function constantTests(): Test[] {
  const a = P.reg('a');
  const [positive, negative] = [P.int('limit', { min: 1, max: 0xffff }), P.int('limit', { min: -0x7fff, max: -1 })];
  const negated = (m: Match): number => -m.int(negative);
  return [
    ...equalities(a, positive, out(MIPS.XORi, a, positive)),
    ...equalities(a, negative, out(MIPS.ADDiu, a, negated)),
  ];
}

/** Whether any of a run of bits is set, where no immediate reaches them. */
function fieldTests(subtarget: Subtarget): Test[] {
  const a = P.reg('a');
  const power = word('limit', (limit) => (limit & (limit - 1)) === 0 && limit >>> 15 !== 0);
  const ones = word('limit', (limit) => (limit & (limit + 1)) === 0 && limit >= 0x7fff);
  const run = word('mask', (mask) => isRun(mask) && mask >>> 16 !== 0);
  const above = (slot: typeof power, excess: number): Test['witness'] =>
    out(MIPS.SRL, a, (m) => positionOf(m.int(slot) + excess));
  const field = out(
    MIPS.EXT,
    a,
    (m) => positionOf(m.int(run)),
    (m) => sizeOf(m.int(run)),
  );
  return [
    { comparison: P.icmp(Is.ult, a, power), witness: above(power, 0), inverted: true },
    { comparison: P.icmp(Is.ugt, a, ones), witness: above(ones, 1), inverted: false },
    ...(isR2(subtarget) ? equalities(P.and(a, run, { oneUse: true }), 0, field) : []),
  ];
}

/** Sets the FPU's condition code. Returns whether it is set when the comparison fails. */
function compareFloats(b: Builder, comparison: Instr): boolean {
  const { code, inverted } = conditionOf(comparison.object(1, 'predicate'));
  const ofDoubles = isFp64(b.fn.subtarget) ? MIPS.FCMP_D64 : MIPS.FCMP_D32;
  b.insert(comparison.type(2).bits === 32 ? MIPS.FCMP_S32 : ofDoubles, [comparison.reg(2), comparison.reg(3), code]);
  return inverted;
}

function floatRules(): SelectionRule[] {
  const [condition, ifTrue, ifFalse] = [P.reg('condition'), P.reg('ifTrue'), P.reg('ifFalse')];
  const comparison: Node = P.op(G.FCMP, [], { as: condition });
  return [
    rule(P.op(G.BRCOND, [comparison, P.object('target')]), (b, m) => {
      b.insert(compareFloats(b, m.instr(condition)) ? MIPS.BC1F : MIPS.BC1T, [FCC0, m.root.object(1, 'block')]);
    }),
    rule(P.select(comparison, ifTrue, ifFalse), (b, m) => {
      const { root, fn } = m;
      const double = isFp64(fn.subtarget) ? 'D64' : 'D32';
      const form = b.bank !== fprBank ? 'I' : root.type(0).bits === 32 ? 'S' : double;
      const move = MIPS[`${compareFloats(b, m.instr(condition)) ? 'MOVF' : 'MOVT'}_${form}`];
      b.insert(move, [root.reg(0), m.reg(ifTrue), FCC0, m.reg(ifFalse)]);
    }),
  ];
}
