// Scalar floating point.
import { type Builder, G, type Instr, type Opcode, Pseudo, type Reg, SymbolRef, s128 } from '@gisel/core';
import { type Emitter, P, type SelectionRule, narrowClass, poolAccess, poolConstant, rule } from '@gisel/core/target';
import { floatImmediate, movePlan } from '../instructions/immediates.js';
import { op } from '../instructions/index.js';
import { constantOpcode } from '../instructions/pseudos.js';
import { FROM_HALF, JOIN_HALVES, SPLIT_HALVES, TO_HALF } from '../legalize/opcodes.js';
import {
  floatClassOf,
  fpr128,
  fpr16,
  fpr32,
  fpr64,
  fprBank,
  generalClassOf,
  generalLetter,
  sub16,
  sub32,
  sub64,
  zeroOf,
} from '../registers.js';
import { inPage, insertAccess } from './addresses.js';
import { isInGpr, onlyFor } from './operands.js';

const floatLetter = (bits: number): string => (bits === 64 ? 'D' : 'S');

/** Of operand `i`, by its bank. */
const letterOf = (mi: Instr, i: number): string =>
  (isInGpr(mi, mi.reg(i)) ? generalLetter : floatLetter)(mi.type(i).bits);

/** Vectors have these too. */
// prettier-ignore
export const FLOAT_ARITHMETIC: readonly (readonly [Opcode, string])[] = [
  [G.FADD, 'FADD'], [G.FSUB, 'FSUB'], [G.FMUL, 'FMUL'], [G.FDIV, 'FDIV'], [G.FSQRT, 'FSQRT'], [G.FNEG, 'FNEG'], [G.FABS, 'FABS'],
  [G.FMINNUM, 'FMINNM'], [G.FMAXNUM, 'FMAXNM'], [G.FMINIMUM, 'FMIN'], [G.FMAXIMUM, 'FMAX'],
  [G.FFLOOR, 'FRINTM'], [G.FCEIL, 'FRINTP'], [G.FRINT, 'FRINTX'], [G.FNEARBYINT, 'FRINTI'],
  [G.INTRINSIC_TRUNC, 'FRINTZ'], [G.INTRINSIC_ROUND, 'FRINTA'], [G.INTRINSIC_ROUNDEVEN, 'FRINTN'],
];

/** Those to integers saturate, and make 0 of a NaN. */
// prettier-ignore
const CONVERSIONS: readonly (readonly [Opcode, string])[] = [
  [G.FPEXT, 'FCVT'], [G.FPTRUNC, 'FCVT'], [G.SITOFP, 'SCVTF'], [G.UITOFP, 'UCVTF'], [G.LROUND, 'FCVTAS'], [G.LLROUND, 'FCVTAS'],
  [G.FPTOSI, 'FCVTZS'], [G.FPTOUI, 'FCVTZU'], [G.FPTOSI_SAT, 'FCVTZS'], [G.FPTOUI_SAT, 'FCVTZU'],
];

const arithmetic =
  (stem: string): Emitter =>
  (b, { root }) =>
    void b.insert(op(stem + letterOf(root, 0)), root.regs(0), root.flags);

const conversion =
  (stem: string): Emitter =>
  (b, { root }) =>
    void b.insert(op(stem + letterOf(root, 0) + letterOf(root, 1)), root.regs(0));

const roundToInteger: Emitter = (b, { root }) => {
  const rounded = b.insert(op(`FRINTX${letterOf(root, 1)}`), [floatClassOf(root.type(1).bits), root.reg(1)]).reg(0);
  b.insert(op(`FCVTZS${letterOf(root, 0)}${letterOf(root, 1)}`), [root.reg(0), rounded]);
};

/** By whether the product is negated, plus twice whether the addend is. */
const FUSED = ['FMADD', 'FMSUB', 'FNMSUB', 'FNMADD'];

const multiplyAdd: Emitter = (b, { root }) => {
  const negations = root
    .regs(1)
    .map((reg) => onlyFor(root, reg))
    .map((def) => (def?.opcode === G.FNEG ? def : undefined));
  const [x, y, addend] = negations.map((def) => Number(def !== undefined));
  const sources = negations.map((def, i) => def?.reg(1) ?? root.reg(1 + i));
  b.insert(op(FUSED[(x ^ y) + 2 * addend] + letterOf(root, 0)), [root.reg(0), ...sources], root.flags);
};

const moveIn = (b: Builder, result: Reg, bits: number, source: Reg): Reg =>
  b.insert(op(`FMOV${floatLetter(bits)}${generalLetter(bits)}`), [result, source]).reg(0);

function constantInto(b: Builder, result: Reg, bits: number, value: bigint): Reg {
  const integer = BigInt.asIntN(bits, value);
  if (integer === 0n) return moveIn(b, result, bits, zeroOf(bits));
  if (movePlan(integer, bits)[1].length <= 1)
    return moveIn(b, result, bits, b.insert(constantOpcode(bits), [generalClassOf(bits), integer]).reg(0));
  const entry = new SymbolRef(poolConstant(b.fn, 8, value));
  return insertAccess(b, 'LDRD', result, inPage(b, entry))
    .setMemory(poolAccess(b.fn.regs.type(result)))
    .reg(0);
}

const constant: Emitter = (b, { root }) => {
  const [result, { bits }, value] = [root.reg(0), root.type(0), root.object(1, 'float')];
  const short = floatImmediate(value);
  if (isInGpr(root, result)) b.insert(constantOpcode(bits), [result, BigInt.asIntN(bits, value.bits)]);
  else if (short !== undefined) b.insert(op(`FMOV${floatLetter(bits)}i`), [result, short]);
  else constantInto(b, result, bits, value.bits);
};

const copySign: Emitter = (b, { root, fn }) => {
  const { bits } = root.type(0);
  const whole = (reg: Reg): Reg => {
    narrowClass(fn, reg, floatClassOf(bits));
    return bits === 64 ? reg : b.insert(Pseudo.SUBREG_TO_REG, [fpr64, 0, reg, sub32]).reg(0);
  };
  const magnitude = constantInto(b, b.regOf(fpr64), 64, (1n << BigInt(bits - 1)) - 1n);
  const joined = b.insert(op('BIFv8b'), [bits === 64 ? root.reg(0) : fpr64, ...root.regs(1).map(whole), magnitude]);
  if (bits === 32) b.insert(Pseudo.EXTRACT_SUBREG, [root.reg(0), joined.reg(0), sub32]);
};

const fromHalf: Emitter = (b, { root, fn }) => {
  narrowClass(fn, root.reg(1), fpr32);
  const half = b.insert(Pseudo.EXTRACT_SUBREG, [fpr16, root.reg(1), sub16]).reg(0);
  b.insert(op(`FCVT${letterOf(root, 0)}H`), [root.reg(0), half]);
};

const toHalf: Emitter = (b, { root }) => {
  const half = b.insert(op(`FCVTH${letterOf(root, 1)}`), [fpr16, root.reg(1)]).reg(0);
  b.insert(Pseudo.SUBREG_TO_REG, [root.reg(0), 0, half, sub16]);
};

const joinHalves: Emitter = (b, { root }) => {
  const low = b.insert(Pseudo.SUBREG_TO_REG, [fpr128, 0, moveIn(b, b.regOf(fpr64), 64, root.reg(1)), sub64]).reg(0);
  b.insert(op('FMOVHighX'), [root.reg(0), low, root.reg(2)]);
};

const splitHalves: Emitter = (b, { root, fn }) => {
  narrowClass(fn, root.reg(2), fpr128);
  b.insert(op('FMOVXD'), [root.reg(0), b.insert(Pseudo.EXTRACT_SUBREG, [fpr64, root.reg(2), sub64]).reg(0)]);
  b.insert(op('FMOVXHigh'), [root.reg(1), root.reg(2)]);
};

const scalar = { type: ({ isScalar }: { isScalar: boolean }): boolean => isScalar };
const onScalars = (root: Opcode, emit: Emitter): SelectionRule => rule(P.op(root, [], scalar), emit);

export const floatRules = (): SelectionRule[] => [
  ...FLOAT_ARITHMETIC.map(([root, stem]) => onScalars(root, arithmetic(stem))),
  ...CONVERSIONS.map(([root, stem]) => onScalars(root, conversion(stem))),
  onScalars(G.INTRINSIC_LRINT, roundToInteger),
  onScalars(G.INTRINSIC_LLRINT, roundToInteger),
  onScalars(G.FMA, multiplyAdd),
  onScalars(G.FCONSTANT, constant),
  onScalars(G.FCOPYSIGN, copySign),
  rule(P.op(FROM_HALF, [], { bank: fprBank }), fromHalf),
  rule(P.op(TO_HALF), toHalf),
  rule(P.op(G.MERGE_VALUES, [], { type: s128 }), joinHalves),
  rule(P.op(G.UNMERGE_VALUES, [P.reg('x', { type: s128 })], { results: 2 }), splitHalves),
  rule(P.op(JOIN_HALVES), joinHalves),
  rule(P.op(SPLIT_HALVES), splitHalves),
];
