// Sets the flags from a condition. `ccmp` joins a comparison to those before it, so `a < b && c != d` needs no register.
import { type Builder, FloatPredicate, G, type Instr, IntPredicate, type Predicate, type Reg } from '@gisel/core';
import { conditionDef } from '@gisel/core/target';
import { fitsLogical } from '../instructions/immediates.js';
import { sized } from '../instructions/index.js';
import { Condition, invert } from '../instructions/operands.js';
import { CMN, CMP, insertArithmetic, insertWithConstant, isModified } from './forms.js';
import { bigConstantIn, bitsIn, constantIn, onlyFor, shiftedIn } from './operands.js';

const { EQ, NE, HS, LO, MI, PL, VS, VC, HI, LS, GE, LT, GT, LE } = Condition;
const [I, F] = [IntPredicate, FloatPredicate];

/** Unordered floats leave C and V set. `one` and `ueq` take a second comparison. */
// prettier-ignore
const CONDITIONS = new Map<Predicate, Condition>([
  [I.eq, EQ], [I.ne, NE], [I.ult, LO], [I.ule, LS], [I.ugt, HI], [I.uge, HS], [I.slt, LT], [I.sle, LE], [I.sgt, GT], [I.sge, GE],
  [F.oeq, EQ], [F.une, NE], [F.olt, MI], [F.uge, PL], [F.ole, LS], [F.ugt, HI], [F.ogt, GT], [F.ule, LE], [F.oge, GE], [F.ult, LT],
  [F.uno, VS], [F.ord, VC],
]);

const conditionOf = (predicate: Predicate): Condition => CONDITIONS.get(predicate) ?? EQ;

const [N, Z, C, V] = [8, 4, 2, 1];
/** By condition: flags under which it holds. */
const SATISFYING = [Z, 0, C, 0, N, 0, V, 0, C, 0, 0, N, 0, Z];

const [TST_MASK, TST, CCMP, CCMP_CONSTANT, CCMN_CONSTANT] = ['TST?ri', 'TST?rs', 'CCMP?r', 'CCMP?i', 'CCMN?i'].map(
  (name) => sized(name),
);
const [FCMP, FCMP_ZERO, FCCMP] = ['FCMP?', 'FCMP?z', 'FCCMP?'].map((name) => sized(name, 'SD'));

const LONGEST_CHAIN = 4;

export const isComparison = ({ opcode }: Instr): boolean => opcode === G.ICMP || opcode === G.FCMP;

/** A comparison that `ccmp` can make. */
function chainableIn(user: Instr, reg: Reg): Instr | undefined {
  const def = onlyFor(user, reg);
  return def && isComparison(def) && CONDITIONS.has(def.object(1, 'predicate')) ? def : undefined;
}

/** Of a conjunction or disjunction: the condition that is tested first, and the comparison that is joined to it. */
function chainOf(mi: Instr, depth: number): readonly [Reg, Instr] | undefined {
  if ((mi.opcode !== G.AND && mi.opcode !== G.OR) || depth === 0) return undefined;
  for (let i = 1; i <= 2; i++) {
    const last = chainableIn(mi, mi.reg(3 - i));
    const first = last && onlyFor(mi, mi.reg(i));
    if (first && (isComparison(first) || isCondition(first, depth - 1))) return [mi.reg(i), last];
  }
  return undefined;
}

/** Whether it is logic on comparisons, which the flags can do. */
export function isCondition(mi: Instr, depth = LONGEST_CHAIN): boolean {
  const isOnBit = (mi.opcode === G.XOR || mi.opcode === G.AND) && constantIn(mi, mi.reg(2)) === 1;
  const source = isOnBit && depth > 0 ? onlyFor(mi, mi.reg(1)) : undefined;
  return source ? isComparison(source) || isCondition(source, depth - 1) : chainOf(mi, depth) !== undefined;
}

/** Builds, before `root`, what sets the flags from `condition`. Returns what holds of them if that is not zero. */
export function setFlags(b: Builder, root: Instr, condition: Reg): Condition {
  const def = conditionDef(root, condition);
  if (def && isComparison(def)) return compare(b, root, def);
  if (!def || !isCondition(def)) return compareWithConstant(b, root, I.ne, condition, 0) ?? NE;
  const chain = chainOf(def, LONGEST_CHAIN);
  if (!chain) return invert(setFlags(b, root, def.reg(1)), def.opcode === G.XOR);
  return compareIf(b, chain[1], setFlags(b, root, chain[0]), def.opcode === G.OR);
}

/** The same for what a G_ICMP or a G_FCMP compares. */
export function compare(b: Builder, root: Instr, comparison: Instr): Condition {
  const predicate = comparison.object(1, 'predicate');
  const [left, right] = [comparison.reg(2), comparison.reg(3)];
  if (comparison.opcode === G.FCMP) return compareFloats(b, predicate, left, right);
  const withConstant =
    compareWithConstant(b, root, predicate, left, constantIn(root, right)) ??
    compareWithConstant(b, root, predicate.swapped, right, constantIn(root, left));
  if (withConstant !== undefined) return withConstant;
  const swaps = isModified(root, left) && !isModified(root, right);
  insertArithmetic(b, root, CMP, [], swaps ? right : left, swaps ? left : right);
  return conditionOf(swaps ? predicate.swapped : predicate);
}

// prettier-ignore
const OFF_BY_ONE = new Map<Predicate, readonly [Predicate, number]>([
  [I.slt, [I.sle, -1]], [I.ult, [I.ule, -1]], [I.sgt, [I.sge, 1]], [I.ugt, [I.uge, 1]],
  [I.sle, [I.slt, 1]], [I.ule, [I.ult, 1]], [I.sge, [I.sgt, -1]], [I.uge, [I.ugt, -1]],
]);

function compareWithConstant(
  b: Builder,
  root: Instr,
  predicate: Predicate,
  x: Reg,
  constant: number,
): Condition | undefined {
  const def = constant === 0 && predicate.isEquality ? onlyFor(root, x) : undefined;
  if (def?.opcode === G.AND) testBits(b, def);
  else if (def?.opcode === G.ADD) insertArithmetic(b, root, CMN, [], def.reg(1), def.reg(2));
  else if (!insertWithConstant(b, CMP, [], x, constant)) {
    // `x < c` is `x <= c - 1`. A constant that fits only so is far from the ends of its type, so it cannot wrap.
    const [other, step] = OFF_BY_ONE.get(predicate) ?? [predicate, NaN];
    return insertWithConstant(b, CMP, [], x, constant + step) ? conditionOf(other) : undefined;
  }
  return conditionOf(predicate);
}

function testBits(b: Builder, and: Instr): void {
  const [[, x, y], { bits }] = [and.regs(0), and.type(0)];
  const mask = bigConstantIn(and, y);
  const [first, last] = shiftedIn(and, x) ? [y, x] : [x, y];
  const shifted = shiftedIn(and, last);
  if (mask !== undefined && fitsLogical(mask, bits)) b.insert(TST_MASK(bits), [x, mask]);
  else b.insert(TST(bits), [first, shifted?.reg ?? last, shifted?.by ?? 0]);
}

function compareFloats(b: Builder, predicate: Predicate, x: Reg, y: Reg): Condition {
  const bits = bitsIn(b, x);
  if (predicate === F.true || predicate === F.false) {
    b.insert(FCMP(bits), [x, x]);
    b.insert(FCCMP(bits), [x, x, Z, VC]);
    return invert(EQ, predicate === F.false);
  }
  const def = b.fn.regs.def(y);
  if (def?.opcode === G.FCONSTANT && def.object(1, 'float').bits === 0n) b.insert(FCMP_ZERO(bits), [x]);
  else b.insert(FCMP(bits), [x, y]);
  if (CONDITIONS.has(predicate)) return conditionOf(predicate);
  // Unordered numbers count as equal.
  b.insert(FCCMP(bits), [x, y, Z, VC]);
  return invert(EQ, predicate === F.one);
}

/** Makes the comparison unless `before` has settled the matter: by holding if `isOr`, and otherwise by failing. */
function compareIf(b: Builder, comparison: Instr, before: Condition, isOr: boolean): Condition {
  const condition = conditionOf(comparison.object(1, 'predicate'));
  const [x, y] = comparison.regs(2);
  const [bits, constant] = [bitsIn(b, x), constantIn(comparison, y)];
  const rest = [SATISFYING[invert(condition, !isOr)], invert(before, isOr)];
  if (comparison.opcode === G.FCMP) b.insert(FCCMP(bits), [x, y, ...rest]);
  else if (Math.abs(constant) < 32)
    b.insert((constant < 0 ? CCMN_CONSTANT : CCMP_CONSTANT)(bits), [x, Math.abs(constant), ...rest]);
  else b.insert(CCMP(bits), [x, y, ...rest]);
  return condition;
}
