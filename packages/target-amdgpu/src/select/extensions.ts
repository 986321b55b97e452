// Extensions and truncations. A value of less than a word has a whole register, whose other bits are undefined.
import { type Builder, G, type Instr, LLT, type Opcode, Pseudo, type Reg, RegFlag, s32, s64 } from '@gisel/core';
import {
  type Emitter,
  type Match,
  type Node,
  P,
  type RegClass,
  type SelectionRule,
  out,
  rule,
} from '@gisel/core/target';
import { SDWA_PRESERVE, SdwaSelect } from '../instructions/immediates.js';
import { Op } from '../instructions/index.js';
import { v2s16 } from '../legalize/types.js';
import { RC } from '../register-classes.js';
import { sub, subRegIf } from '../registers.js';
import {
  HIGH_HALF,
  LOW_HALF,
  type On,
  classBeside,
  constrain,
  copyPart,
  emit,
  emitIgnoringScc,
  gpuFor,
  inSgpr,
  inVgpr,
  isLaneMask,
  isSgpr,
  join,
  scalarConstant,
  upToBits,
  vectorConstant,
  x,
} from './common.js';

/** How many low bits are extended. */
const widthOf = (mi: Instr): number => (mi.opcode === G.SEXT_INREG ? mi.imm(2) : mi.type(1).bits);
const width = ({ root }: Match): bigint => BigInt(widthOf(root));
const mask = (m: Match): bigint => (1n << width(m)) - 1n;
/** A scalar bit field is its offset, and its width from bit 16 on. */
const field = (m: Match): bigint => width(m) << 16n;
const hasInlineMask = ({ root }: Match): boolean => widthOf(root) <= 6;
const ofWidth =
  (bits: number) =>
  ({ root }: Match): boolean =>
    widthOf(root) === bits;

/** The source as the low word of a pair whose high word is undefined. */
function widened(b: Builder, dst: Reg | RegClass, mi: Instr): Reg {
  const undefinedWord = emit(b, Pseudo.IMPLICIT_DEF, classBeside(mi, mi.reg(1), 32));
  const pair = join(b, dst, [mi.reg(1), undefinedWord]);
  return (mi.opcode === G.SEXT_INREG ? pair.setSubReg(1, sub(0)) : pair).reg(0);
}

const scalarField =
  (opcode: Opcode): Emitter =>
  (b, m) => {
    const source = opcode.operands[0].regClass === RC.sreg_64 ? widened(b, RC.sreg_64, m.root) : m.root.reg(1);
    emit(b, opcode, m.root.reg(0), source, field(m));
  };

const zeroExtendToPair: Emitter = (b, { root }) => {
  const high = scalarConstant(b, 0, HIGH_HALF);
  let low = root.reg(1);
  if (widthOf(root) === 16)
    low = b.copy(RC.sgpr_32, emitIgnoringScc(b, Op.S_AND_B32, RC.sreg_32, low, scalarConstant(b, 0xffff)));
  join(b, root.reg(0), [constrain(b, low, LOW_HALF), high]);
};

const zeroExtendHalfToVgprs: Emitter = (b, { root }) => {
  const zero = scalarConstant(b, 0);
  const low = emit(b, Op.V_AND_B32_e64, RC.vgpr_32, scalarConstant(b, 0xffff), root.reg(1));
  join(b, root.reg(0), [low, b.copy(RC.vgpr_32, zero)]);
};

const signExtendHalfToPair: Emitter = (b, { root }) => {
  const amount = scalarConstant(b, 31);
  const signs = emitIgnoringScc(
    b,
    Op.S_ASHR_I32,
    RC.sreg_32,
    emit(b, Op.S_SEXT_I32_I16, RC.sreg_32, root.reg(1)),
    amount,
  );
  const high = b.copy(RC.sgpr_32, signs);
  join(b, root.reg(0), [emit(b, Op.S_SEXT_I32_I16, LOW_HALF, root.reg(1)), high]);
};

const signExtendWordToPair: Emitter = (b, { root }) => {
  const signs = emitIgnoringScc(b, Op.S_ASHR_I32, RC.sreg_32, root.reg(1), 31n);
  join(b, root.reg(0), [constrain(b, root.reg(1), LOW_HALF), b.copy(HIGH_HALF, signs)]);
};

const signExtendWordToVgprs: Emitter = (b, { root }) => {
  join(b, root.reg(0), [root.reg(1), emit(b, Op.V_ASHRREV_I32_e64, RC.vgpr_32, 31n, root.reg(1))]);
};

const anyExtendWordToPair: Emitter = (b, { root }) => {
  join(b, root.reg(0), [constrain(b, root.reg(1), LOW_HALF), emit(b, Pseudo.IMPLICIT_DEF, HIGH_HALF)]);
};

const withZeroAbove: Emitter = (b, { root }) => join(b, root.reg(0), [root.reg(1), vectorConstant(b, 0)]);

const signExtendLowWord: Emitter = (b, { root }) => {
  const signs = emitIgnoringScc(b, Op.S_ASHR_I32, RC.sreg_32, root.reg(1), 31n);
  b.fn.regs.def(signs)?.setSubReg(1, sub(0));
  join(b, root.reg(0), [root.reg(1), signs]).setSubReg(1, sub(0));
};

/** Banks turn the extension of a lane mask into a selection, so none is left here. */
const ofValue = (root: Opcode, constraints: Parameters<typeof P.op>[2]): Node =>
  P.op(root, [x], { ...constraints, test: (mi) => !isLaneMask(mi.fn, mi.reg(1)) });

function zeroExtensions(): SelectionRule[] {
  const scalar = ofValue(G.ZEXT, inSgpr(upToBits(32)));
  const vector = ofValue(G.ZEXT, inVgpr(upToBits(32)));
  const pair = ofValue(G.ZEXT, inSgpr(s64));
  const halfMask = out(Op.S_MOV_B32, 0xffffn);
  return [
    rule(scalar, out(Op.S_AND_B32, halfMask, x), ofWidth(16)),
    rule(scalar, out(Op.S_AND_B32, x, mask), hasInlineMask),
    rule(scalar, scalarField(Op.S_BFE_U32)),
    rule(vector, out(Op.V_AND_B32_e64, halfMask, x), ofWidth(16)),
    rule(vector, out(Op.V_AND_B32_e32, mask, x), hasInlineMask),
    rule(vector, out(Op.V_BFE_U32_e64, x, 0n, width)),
    rule(ofValue(G.ZEXT, inVgpr(s64)), zeroExtendHalfToVgprs, ofWidth(16)),
    rule(ofValue(G.ZEXT, inVgpr(s64)), withZeroAbove, ofWidth(32)),
    rule(pair, zeroExtendToPair, ofWidth(16)),
    rule(pair, zeroExtendToPair, ofWidth(32)),
    rule(pair, scalarField(Op.S_BFE_U64), (m) => width(m) < 32n),
  ];
}

function signExtensions(root: Opcode): SelectionRule[] {
  const word = ofValue(root, inSgpr(s32));
  const pair = ofValue(root, inSgpr(s64));
  const inRegister = root === G.SEXT_INREG;
  return [
    rule(word, out(Op.S_SEXT_I32_I8, x), ofWidth(8)),
    rule(word, out(Op.S_SEXT_I32_I16, x), ofWidth(16)),
    rule(ofValue(root, inSgpr(upToBits(32))), scalarField(Op.S_BFE_I32)),
    rule(ofValue(root, inVgpr(upToBits(32))), out(Op.V_BFE_I32_e64, x, 0n, width)),
    ...(inRegister ? [] : [rule(ofValue(root, inVgpr(s64)), signExtendWordToVgprs, ofWidth(32))]),
    rule(pair, inRegister ? signExtendLowWord : signExtendWordToPair, ofWidth(32)),
    ...(inRegister ? [] : [rule(pair, signExtendHalfToPair, ofWidth(16))]),
    rule(pair, scalarField(Op.S_BFE_I64), (m) => width(m) < 32n),
    ...(inRegister ? [rule(pair, out(Op.S_BFE_I64, x, field))] : []),
  ];
}

const truncateTuple: Emitter = (b, { root }) => {
  copyPart(b, root.reg(0), root.reg(1), sub(0, Math.ceil(root.type(0).bits / 32)));
};

const truncateLanes: Emitter = (b, { fn, root }) => {
  const result = root.reg(0);
  const half = classBeside(root, result, 32);
  const [low, high] = [0, 1].map((i) => copyPart(b, half, root.reg(1), sub(i)));
  if (isSgpr(fn, result)) {
    const shifted = emitIgnoringScc(b, Op.S_LSHL_B32, half, high, 16n);
    emitIgnoringScc(
      b,
      Op.S_OR_B32,
      result,
      shifted,
      emitIgnoringScc(b, Op.S_AND_B32, half, low, scalarConstant(b, 0xffff)),
    );
  } else if (gpuFor(b).hasSdwa) {
    const move = b.insert(Op.V_MOV_B32_sdwa, [
      result,
      0,
      high,
      0,
      SdwaSelect.HighHalf,
      SDWA_PRESERVE,
      SdwaSelect.LowHalf,
    ]);
    move.addReg(low, RegFlag.Implicit).tie(0, move.numOperands - 1);
  } else {
    const shifted = emit(b, Op.V_LSHLREV_B32_e64, half, 16n, high);
    emit(b, Op.V_OR_B32_e64, result, shifted, emit(b, Op.V_AND_B32_e64, half, low, vectorConstant(b, 0xffff)));
  }
};

export function extensionRules(on: On): void {
  on(G.ZEXT, zeroExtensions);
  on([G.SEXT, G.SEXT_INREG], (_, root) => signExtensions(root));
  on(G.ANYEXT, (gpu, root) => [
    rule(ofValue(root, inSgpr(s64)), anyExtendWordToPair, ofWidth(32)),
    ...(gpu.has16BitInsts ? [rule(ofValue(root, inVgpr(s64)), withZeroAbove, ofWidth(16))] : []),
    rule(ofValue(root, { type: upToBits(32) }), out(Pseudo.COPY, x)),
    rule(
      ofValue(root, { type: s64 }),
      (b, m) => widened(b, m.root.reg(0), m.root),
      (m) => width(m) <= 32n,
    ),
  ]);
  on(G.TRUNC, (_, root) => [
    rule(P.trunc(P.where(x, { type: upToBits(32) }), { type: (type) => type.isScalar }), out(Pseudo.COPY, x)),
    rule(P.trunc(P.where(x, { type: LLT.vector(2, s32) }), { type: v2s16 }), truncateLanes),
    rule(
      P.op(root, [], { type: (type) => type.isScalar && subRegIf(0, Math.ceil(type.bits / 32)) !== undefined }),
      truncateTuple,
    ),
  ]);
}
