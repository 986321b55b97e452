// Arithmetic, logic and shifts, with the forms that extend their sources or add to their results.
import { type Builder, G, type Instr, type Opcode, type Reg } from '@gisel/core';
import type { Emitter, SelectionRule } from '@gisel/core/target';
import { FLOAT_ARITHMETIC } from '../../select/float.js';
import { isInGpr } from '../../select/operands.js';
import { NEON } from '../build.js';
import { DUP } from '../opcodes.js';
import { selectInverse } from './comparisons.js';
import {
  at,
  complementIn,
  emit,
  emitLong,
  enlarged,
  foldable,
  onBytes,
  onVectors,
  rightShiftBy,
  sourceOf,
  splatIn,
} from './operands.js';

// prettier-ignore
const DIRECT: readonly (readonly [Opcode, string])[] = [
  [G.SMIN, 'SMIN'], [G.SMAX, 'SMAX'], [G.UMIN, 'UMIN'], [G.UMAX, 'UMAX'], [G.ABS, 'ABS'], [G.ABDS, 'SABD'], [G.ABDU, 'UABD'],
  [G.SADDSAT, 'SQADD'], [G.UADDSAT, 'UQADD'], [G.SSUBSAT, 'SQSUB'], [G.USUBSAT, 'UQSUB'], [G.SSHLSAT, 'SQSHL'], [G.USHLSAT, 'UQSHL'],
  [G.CTLZ, 'CLZ'], [G.CTLZ_ZERO_UNDEF, 'CLZ'], [G.CTPOP, 'CNT'], [G.BITREVERSE, 'RBIT'],
  ...FLOAT_ARITHMETIC.filter(([root]) => root !== G.FMUL),
  [G.SITOFP, 'SCVTF'], [G.UITOFP, 'UCVTF'], [G.FPTOSI, 'FCVTZS'], [G.FPTOUI, 'FCVTZU'], [G.FPTOSI_SAT, 'FCVTZS'], [G.FPTOUI_SAT, 'FCVTZU'],
];

const direct =
  (mnemonic: string): Emitter =>
  (b, { root }) =>
    void emit(b, at(mnemonic, root.type(0)), root.reg(0), ...root.regs(1));

/** The letter of an extension, or of an absolute difference. */
// prettier-ignore
const SIGNS = new Map<Opcode | undefined, string>([[G.ZEXT, 'U'], [G.ANYEXT, 'U'], [G.SEXT, 'S'], [G.ABDU, 'U'], [G.ABDS, 'S']]);

const isExtension = (def: Instr | undefined): def is Instr => def?.opcode === G.ZEXT || def?.opcode === G.SEXT;
const signOf = ({ opcode }: Instr): string => SIGNS.get(opcode) ?? '';
const neonName = (def: Instr | undefined): string =>
  def?.opcode === G.INTRINSIC ? (def.intrinsic ?? '').replace(NEON, '') : '';

/** The letter and the sources of an absolute difference. */
function absoluteDifferenceIn(def: Instr | undefined): [string, Reg[]] | undefined {
  if (def?.opcode === G.ABDS || def?.opcode === G.ABDU) return [signOf(def), def.regs(1)];
  return def && /^[su]abd$/.test(neonName(def)) ? [neonName(def)[0].toUpperCase(), def.regs(2)] : undefined;
}

/** A register and a lane of it, if that is in every lane of `reg`. */
function splatOfLane(b: Builder, user: Instr, reg: Reg): (() => [Reg, number]) | undefined {
  const def = user.type(0).elementBits >= 32 ? foldable(user, reg) : undefined;
  if (def?.opcode === DUP && !isInGpr(b, def.reg(1))) return () => [enlarged(b, def.reg(1)), 0];
  const lanes = def?.opcode === G.SHUFFLE_VECTOR ? def.object(3, 'shuffle-mask').lanes : [-1];
  const isSplat = lanes[0] >= 0 && lanes[0] < lanes.length && lanes.every((lane) => lane === lanes[0]);
  return def && isSplat ? () => [enlarged(b, def.reg(1)), lanes[0]] : undefined;
}

function emitProduct(b: Builder, mnemonic: string, root: Instr, addend: readonly Reg[], [x, y]: readonly Reg[]): void {
  const [first, second] = [x, y].map((reg) => splatOfLane(b, root, reg));
  const lane = second ?? first;
  if (lane) emit(b, at(mnemonic, root.type(0), 'e'), root.reg(0), ...addend, second ? x : y, ...lane());
  else emit(b, at(mnemonic, root.type(0)), root.reg(0), ...addend, x, y);
}

const multiplyAdd: Emitter = (b, { root }) => {
  const negations = root
    .regs(1, 3)
    .map((reg) => (foldable(root, reg)?.opcode === G.FNEG ? sourceOf(root, reg) : undefined));
  const factors = negations.map((def, i) => def?.reg(1) ?? root.reg(1 + i));
  emitProduct(b, !negations[0] === !negations[1] ? 'FMLA' : 'FMLS', root, [root.reg(3)], factors);
};

/** Returns false unless an instruction both computes `term` and adds it to `sum`, or takes it from that. */
function accumulate(b: Builder, root: Instr, sum: Reg, term: Reg): boolean {
  const [result, type, def, adds] = [root.reg(0), root.type(0), foldable(root, term), root.opcode !== G.SUB];
  if (!def) return false;
  const [name, amount] = [neonName(def).toUpperCase(), rightShiftBy(def)];
  const [difference, longDifference] = [def, def.opcode === G.ZEXT ? foldable(root, def.reg(1)) : undefined].map(
    absoluteDifferenceIn,
  );
  if (def.opcode === G.MUL) emitProduct(b, adds ? 'MLA' : 'MLS', root, [sum], def.regs(1));
  else if (/^[SU]MULL$/.test(name)) emitLong(b, name[0] + (adds ? 'MLAL' : 'MLSL'), result, [sum], def.regs(2));
  else if (!adds) return false;
  else if (amount > 0) emit(b, at(def.opcode === G.LSHR ? 'USRA' : 'SSRA', type, 'i'), result, sum, def.reg(1), amount);
  else if (difference) emit(b, at(`${difference[0]}ABA`, type), result, sum, ...difference[1]);
  else if (longDifference) emitLong(b, `${longDifference[0]}ABAL`, result, [sum], longDifference[1]);
  else if (/^[SU]ADDLP$/.test(name)) emit(b, at(`${name[0]}ADALP`, type), result, sum, def.reg(2));
  else return false;
  return true;
}

const addOrSubtract: Emitter = (b, { root }) => {
  const [[result, x, y], adds] = [root.regs(0), root.opcode === G.ADD];
  if (accumulate(b, root, x, y) || (adds && accumulate(b, root, y, x))) return;
  const [mnemonic, left, right] = [adds ? 'ADD' : 'SUB', sourceOf(root, x), sourceOf(root, y)];
  if (!adds && splatIn(root, x) === 0) emit(b, at('NEG', root.type(0)), result, y);
  else if (isExtension(right) && left?.opcode === right.opcode)
    emitLong(b, `${signOf(right)}${mnemonic}L`, result, [], [left.reg(1), right.reg(1)]);
  else if (isExtension(right)) emitLong(b, `${signOf(right)}${mnemonic}W`, result, [x], [right.reg(1)]);
  else if (adds && isExtension(left)) emitLong(b, `${signOf(left)}ADDW`, result, [y], [left.reg(1)]);
  else emit(b, at(mnemonic, root.type(0)), result, x, y);
};

const logic =
  (plain: string, inverting: string): Emitter =>
  (b, { root }) => {
    const [result, x, y] = root.regs(0);
    const [notX, notY] = [x, y].map((reg) => complementIn(root, reg));
    const inverted = notY ?? notX;
    emit(b, onBytes(inverted ? inverting : plain, root.type(0)), result, notX && !notY ? y : x, inverted ?? y);
  };

const exclusiveOr: Emitter = (b, { root }) => {
  const [result, x, y] = root.regs(0);
  if (splatIn(root, y) !== -1) emit(b, onBytes('EOR', root.type(0)), result, x, y);
  else if (!selectInverse(b, result, foldable(root, x))) emit(b, onBytes('NOT', root.type(0)), result, x);
};

const shiftLeft: Emitter = (b, { root }) => {
  const [[result, x, y], type] = [root.regs(0), root.type(0)];
  const [amount, source] = [splatIn(root, y), sourceOf(root, x)];
  if (!(amount >= 0 && amount < type.elementBits)) emit(b, at('USHL', type), result, x, y);
  else if (!isExtension(source) || 2 * amount > type.elementBits) emit(b, at('SHL', type, 'i'), result, x, amount);
  else if (2 * amount === type.elementBits) emitLong(b, 'SHLL', result, [], [source.reg(1)]);
  else emitLong(b, `${signOf(source)}SHLL`, result, [], [source.reg(1)], amount);
};

/** By a register, it is a shift left by a negative amount. */
const shiftRight: Emitter = (b, { root }) => {
  const [[result, x, y], type, sign] = [root.regs(0), root.type(0), root.opcode === G.LSHR ? 'U' : 'S'];
  const amount = rightShiftBy(root);
  if (amount > 0) emit(b, at(`${sign}SHR`, type, 'i'), result, x, amount);
  else emit(b, at(`${sign}SHL`, type), result, x, emit(b, at('NEG', type), undefined, y));
};

const extend: Emitter = (b, { root }) => {
  const [result, source] = root.regs(0);
  const difference = root.opcode === G.ZEXT ? absoluteDifferenceIn(foldable(root, source)) : undefined;
  if (difference) emitLong(b, `${difference[0]}ABDL`, result, [], difference[1]);
  else emitLong(b, root.opcode === G.FPEXT ? 'FCVTL' : `${signOf(root)}XTL`, result, [], [source]);
};

export const arithmeticRules = (): SelectionRule[] => [
  ...DIRECT.flatMap(([root, mnemonic]) => onVectors(direct(mnemonic), root)),
  ...onVectors(addOrSubtract, G.ADD, G.SUB),
  ...onVectors(
    (b, { root }) => emitProduct(b, root.opcode === G.MUL ? 'MUL' : 'FMUL', root, [], root.regs(1)),
    G.MUL,
    G.FMUL,
  ),
  ...onVectors(multiplyAdd, G.FMA),
  ...onVectors(logic('AND', 'BIC'), G.AND),
  ...onVectors(logic('ORR', 'ORN'), G.OR),
  ...onVectors(exclusiveOr, G.XOR),
  ...onVectors(shiftLeft, G.SHL),
  ...onVectors(shiftRight, G.LSHR, G.ASHR),
  ...onVectors(extend, G.ZEXT, G.SEXT, G.ANYEXT, G.FPEXT),
];
