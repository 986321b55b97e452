// Selects the operations on floats and doubles.
import { type Builder, G, type Instr, type Opcode, type Reg, s32, s64 } from '@gisel/core';
import { type Emitter, P, type SelectionRule, rule } from '@gisel/core/target';
import { ROUNDINGS } from '../instructions/float.js';
import { op } from '../instructions/index.js';
import { gprBank, vectorBank, vr128 } from '../registers.js';
import { materialize } from '../select/conditions.js';
import { insertAccess } from '../select/operands.js';
import { type RuleSource, byRoot } from '../select/rule-sources.js';
import { branchOnEquality, compareFloats, comparisonIn, comparisonOf, maskInGpr, needsParity } from './comparisons.js';
import { bitsOfConstant, byFormat, insertWithConstant, insertWithFloat, isInMemory, sourceForms } from './operands.js';
import { JOIN_HALVES, SPLIT_HALVES } from './passing.js';
import { ZERO128, fromInteger } from './pseudos.js';
import { selectFloat } from './selects.js';

const [LOAD, STORE, ROUND] = ['MOVS?_xm', 'MOVS?_mx', 'ROUNDS?_xxi'].map(byFormat);

const constant: Emitter = (b, { root }) => {
  const [result, { bits }, width] = [root.reg(0), root.object(1, 'float'), root.type(0).bits];
  if (b.bank === gprBank) b.constant(result, bits);
  else if (bits === 0n) b.insert(ZERO128, [result]);
  else insertWithConstant(b, LOAD(width), [result], width, bits);
};

const load: Emitter = (b, { root }) => void insertAccess(b, LOAD(root.mem.bits), [root.reg(0)], root);

const store: Emitter = (b, { root }) => void insertAccess(b, STORE(root.mem.bits), [], root, root.reg(0));

function binary(stem: string): Emitter {
  const forms = sourceForms(`${stem}S?_xx`);
  return (b, { root }) => {
    const [result, left, right] = root.regs(0);
    const swaps = root.opcode.isCommutative && isInMemory(left, root) && !isInMemory(right, root);
    insertWithFloat(b, root, forms, [result, swaps ? right : left], swaps ? left : right);
  };
}

/** These keep the rest of a register. That of the source is there in any case, where another would be waited for. */
function unary(opcodeFor: (bits: number) => Opcode, ...immediates: number[]): Emitter {
  return (b, { root }) => {
    b.insert(opcodeFor(root.type(1).bits), [root.reg(0), root.reg(1), root.reg(1), ...immediates]);
  };
}

/** The form that overwrites the addend suits a running sum, and the other takes the addend from memory. */
function multiplyAdd(): Emitter {
  const stems = ['VFMADD', 'VFMSUB', 'VFNMADD', 'VFNMSUB'];
  const [overFactor, overAddend] = [213, 231].map((order) => stems.map((stem) => sourceForms(`${stem}${order}S?_xxx`)));
  return (b, { root, fn: { regs } }) => {
    const [result, ...sources] = root.regs(0);
    const negated = sources.map((reg) => (regs.def(reg)?.opcode === G.FNEG ? regs.def(reg)?.reg(1) : undefined));
    const [x, y, addend] = sources.map((reg, i) => negated[i] ?? reg);
    const n = (!negated[0] === !negated[1] ? 0 : 2) + (negated[2] ? 1 : 0);
    const [first, last] = isInMemory(x, root) ? [y, x] : [x, y];
    if (regs.hasOneUse(addend) && regs.def(addend)?.opcode !== G.FCONSTANT)
      insertWithFloat(b, root, overAddend[n], [result, addend, first], last);
    else insertWithFloat(b, root, overFactor[n], [result, x, y], addend);
  };
}

function toInteger(stem: string): Emitter {
  const forms = ['L', 'Q'].map((size) => sourceForms(`${stem}S?2SI${size}_rx`));
  return (b, { root }) => {
    insertWithFloat(b, root, forms[root.type(0).bits >> 6], [root.reg(0)], root.reg(1));
  };
}

const toFloat: Emitter = (b, { root }) =>
  void b.insert(fromInteger(root.type(0).bits, root.type(1).bits), root.regs(0));

const signBitOf = (root: Instr): bigint => 1n << BigInt(root.type(0).bits - 1);

const withMask = (b: Builder, stem: string, result: Reg, source: Reg, mask: bigint): Reg =>
  insertWithConstant(b, op(`${stem}PS_xm`), [result, source], 128, mask).reg(0);

const negation: Emitter = (b, { root, fn }) => {
  const def = fn.regs.def(root.reg(1));
  if (def?.opcode === G.FABS) withMask(b, 'OR', root.reg(0), def.reg(1), signBitOf(root));
  else withMask(b, 'XOR', root.reg(0), root.reg(1), signBitOf(root));
};

const absolute: Emitter = (b, { root }) => void withMask(b, 'AND', root.reg(0), root.reg(1), signBitOf(root) - 1n);

const copySign: Emitter = (b, { root }) => {
  const [result, source] = root.regs(0);
  const signBit = signBitOf(root);
  const sign = withMask(b, 'AND', b.regOf(vr128), root.reg(2), signBit);
  const known = bitsOfConstant(root, source);
  if (known !== undefined) withMask(b, 'OR', result, sign, known & (signBit - 1n));
  else b.insert(op('ORPS_xx'), [result, withMask(b, 'AND', b.regOf(vr128), source, signBit - 1n), sign]);
};

const conditionValue: Emitter = (b, { root }) => {
  const comparison = comparisonOf(root);
  if (needsParity(comparison, root) && root.type(0) === s32)
    b.insert(op('ANDL_ri'), [root.reg(0), maskInGpr(b, root, comparison), 1]);
  else materialize(b, root.reg(0), compareFloats(b, root, comparison));
};

/** What one call returns is often passed to the next. */
const joinHalves: Emitter = (b, { root, fn }) => {
  const [result, ...halves] = root.regs(0);
  const split = fn.regs.def(halves[0]);
  if (split?.opcode === SPLIT_HALVES && halves.every((half, i) => half === split.reg(i))) b.copy(result, split.reg(2));
  else b.insert(op('MOVLHPS_xx'), [result, ...halves.map((half) => b.insert(op('MOVQ_xr'), [vr128, half]).reg(0))]);
};

const splitHalves: Emitter = (b, { root }) => {
  const [low, high, whole] = root.regs(0);
  b.insert(op('MOVQ_rx'), [low, whole]);
  b.insert(op('MOVQ_rx'), [high, b.insert(op('MOVHLPS_xx'), [vr128, whole, whole]).reg(0)]);
};

const SCALARS = [s32, s64];

function equalityBranch(root: Opcode): SelectionRule {
  const isEquality = (mi: Instr): boolean => {
    const comparison = comparisonIn(mi.reg(0), mi);
    return comparison !== undefined && needsParity(comparison, mi);
  };
  return rule(P.op(root, [], { test: isEquality }), (b, m) => {
    const comparison = comparisonIn(m.root.reg(0), m.root);
    if (comparison) branchOnEquality(b, m.root, comparison);
  });
}

/** The rule for a result in an XMM register, where the processor has `feature`. */
const inXmm =
  (emitter: () => Emitter, feature?: string): RuleSource =>
  (root, subtarget) =>
    feature === undefined || subtarget.has(feature)
      ? [rule(P.op(root, [], { type: SCALARS, bank: vectorBank }), emitter())]
      : [];

const inAnyBank =
  (emitter: () => Emitter): RuleSource =>
  (root) => [rule(P.op(root, [], { type: SCALARS }), emitter())];

const rounding = (mode: number): RuleSource => inXmm(() => unary(ROUND, mode), 'sse4.1');

const resizing = (name: string): RuleSource => inXmm(() => unary(() => op(name)));

export const floatRules = byRoot(
  [G.FCONSTANT, inAnyBank(() => constant)],
  [G.LOAD, inXmm(() => load)],
  [G.STORE, inXmm(() => store)],
  [G.FADD, inXmm(() => binary('ADD'))],
  [G.FSUB, inXmm(() => binary('SUB'))],
  [G.FMUL, inXmm(() => binary('MUL'))],
  [G.FDIV, inXmm(() => binary('DIV'))],
  [G.FMA, inXmm(multiplyAdd, 'fma')],
  [G.FSQRT, inXmm(() => unary(byFormat('SQRTS?_xx')))],
  ...ROUNDINGS.map(([root, mode]) => [root, rounding(mode)] as const),
  [G.FNEG, inXmm(() => negation)],
  [G.FABS, inXmm(() => absolute)],
  [G.FCOPYSIGN, inXmm(() => copySign)],
  [G.FPEXT, resizing('CVTSS2SD_xx')],
  [G.FPTRUNC, resizing('CVTSD2SS_xx')],
  [G.SITOFP, inXmm(() => toFloat)],
  [G.FPTOSI, inAnyBank(() => toInteger('CVTT'))],
  [[G.INTRINSIC_LRINT, G.INTRINSIC_LLRINT], inAnyBank(() => toInteger('CVT'))],
  [G.FCMP, inAnyBank(() => conditionValue)],
  [G.SELECT, inXmm(() => selectFloat)],
  [G.BRCOND, (root) => [equalityBranch(root)]],
  [JOIN_HALVES, (root) => [rule(P.op(root), joinHalves)]],
  [SPLIT_HALVES, (root) => [rule(P.op(root), splitHalves)]],
);
