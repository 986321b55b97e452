// The rounding mode and the rest of the environment, which the x87 and SSE each have. The layouts are glibc's.
import { G, LLT, type Reg, s16, s32, s64 } from '@gisel/core';
import type { Expansion, LegalityRules, Rewriter } from '@gisel/core/target';
import { giveTo, loadScratch, onScratch, storeScratch, takeFrom } from './scratch.js';

/** Where the two bits of the rounding mode are in the x87's control word, and in MXCSR. */
export const ROUNDING_CONTROL = 10;
const MXCSR_ROUNDING = 13;
const MXCSR_EXCEPTIONS = 0x3f;
const [DEFAULT_CONTROL, DEFAULT_MXCSR, ALL_EMPTY] = [0x37fn, 0x1f80n, 0xffffn];
/** Tables of four entries of two bits: from the processor's modes to those of FLT_ROUNDS, and back. */
const [TO_C, FROM_C] = [0b00_10_11_01, 0b01_10_00_11];
/** An environment is the x87's, and then MXCSR. */
const X87_BITS = 224;
const s256 = LLT.scalar(X87_BITS + 32);

const lookUp = (b: Rewriter, table: number, index: Reg): Reg =>
  b.zextInReg(s32, b.lshr(s32, b.constant(s32, table), b.withConstant(G.SHL, b.zextInReg(s32, index, 2), 1)), 2);

const getRounding: Expansion = (b, mi) =>
  b.resize(G.ZEXT, mi.reg(0), lookUp(b, TO_C, b.withConstant(G.LSHR, takeFrom(b, 'STMXCSR', s32), MXCSR_ROUNDING)));

const setRounding: Expansion = (b, mi) => {
  const mode = lookUp(b, FROM_C, b.resize(G.ZEXT, s32, mi.reg(0)));
  const change = (store: string, load: string, type: LLT, place: number): void => {
    const rest = b.withConstant(G.AND, takeFrom(b, store, type), ~(3 << place));
    giveTo(b, load, b.or(type, rest, b.withConstant(G.SHL, b.resize(G.ZEXT, type, mode), place)));
  };
  change('FNSTCW', 'FLDCW', s16, ROUNDING_CONTROL);
  change('STMXCSR', 'LDMXCSR', s32, MXCSR_ROUNDING);
};

/** Storing the x87's masks its exceptions, so it is loaded again. */
const getEnvironment: Expansion = (b, mi) => {
  onScratch(b, 'FNSTENV', X87_BITS);
  onScratch(b, 'FLDENV', X87_BITS);
  onScratch(b, 'STMXCSR', 32, X87_BITS / 8);
  loadScratch(b, mi.reg(0));
};

function setEnvironment(b: Rewriter, environment: Reg): void {
  storeScratch(b, environment);
  onScratch(b, 'FLDENV', X87_BITS);
  onScratch(b, 'LDMXCSR', 32, X87_BITS / 8);
}

const resetEnvironment: Expansion = (b) =>
  setEnvironment(b, b.constant(s256, DEFAULT_CONTROL | (ALL_EMPTY << 64n) | (DEFAULT_MXCSR << BigInt(X87_BITS))));

/** The lower half of a mode is the control word, and the upper MXCSR. */
const getMode: Expansion = (b, mi) => {
  const half = LLT.scalar(mi.type(0).bits / 2);
  const halves = [takeFrom(b, 'FNSTCW', s16), takeFrom(b, 'STMXCSR', s32)].map((reg) => b.resize(G.ZEXT, half, reg));
  b.merge(mi.reg(0), halves);
};

/** The exceptions that have been raised are no part of the mode. */
function setMode(b: Rewriter, mode: Reg): void {
  const [control, mxcsr] = b.unmerge(LLT.scalar(b.typeOf(mode).bits / 2), mode);
  giveTo(b, 'FLDCW', b.resize(G.ZEXT, s16, control));
  const raised = b.withConstant(G.AND, takeFrom(b, 'STMXCSR', s32), MXCSR_EXCEPTIONS);
  giveTo(b, 'LDMXCSR', b.or(s32, raised, b.withConstant(G.AND, b.resize(G.ZEXT, s32, mxcsr), ~MXCSR_EXCEPTIONS)));
}

export const environmentLegality: LegalityRules = ({ on }) => {
  on(G.GET_ROUNDING).custom(getRounding, { value: s32 });
  on(G.SET_ROUNDING).custom(setRounding, { value: s32 });
  on(G.GET_FPENV).custom(getEnvironment, { value: s256 });
  on(G.SET_FPENV).custom((b, mi) => setEnvironment(b, mi.reg(0)), { value: s256 });
  on(G.RESET_FPENV).custom(resetEnvironment);
  on(G.GET_FPMODE).custom(getMode, { value: [s32, s64] });
  on(G.SET_FPMODE).custom((b, mi) => setMode(b, mi.reg(0)), { value: [s32, s64] });
  on(G.RESET_FPMODE).custom((b) => setMode(b, b.constant(s64, DEFAULT_CONTROL | (DEFAULT_MXCSR << 32n))));
};
