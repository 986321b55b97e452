// What MIPS has. Core's defaults bring everything else down to that.
import { G, type LLT, s32, s64 } from '@gisel/core';
import { type LegalityRules, type RuleBook, scalarDefaults } from '@gisel/core/target';
import { SP, p0 } from '../registers.js';
import { hasFpu, hasMsa, isR2, isR6 } from '../subtarget.js';
import { fromUnsigned, readRoundingMode } from './float.js';
import { memoryRules } from './memory.js';
import { msaRules } from './msa.js';

const WORDS = [s32, p0];
const FLOATS = [s32, s64];
/** A 64-bit value is a double, or else a pair of words that bank selection takes apart. */
const VALUES = [s32, p0, s64];

export const legality: LegalityRules = (rules, subtarget) => {
  if (hasMsa(subtarget)) msaRules(rules);
  integerRules(rules, isR2(subtarget));
  rules.on(G.SDIVREM, G.UDIVREM).legal(!isR6(subtarget) && { value: s32 });
  const fpu = hasFpu(subtarget);
  if (fpu) floatRules(rules);
  rules.on(G.GET_ROUNDING).custom(readRoundingMode, { value: s32 });
  memoryRules(rules, isR6(subtarget), fpu);
  controlRules(rules, fpu ? VALUES : WORDS);
  scalarDefaults(rules, { word: s32, stackPointer: SP });
};

function integerRules({ on }: RuleBook, r2: boolean): void {
  on(G.CONSTANT, G.FREEZE).legal({ value: WORDS });
  on(G.ADD, G.SUB, G.MUL, G.SMULH, G.UMULH, G.SDIV, G.UDIV, G.SREM, G.UREM, G.AND, G.OR, G.XOR).legal({ value: s32 });
  on(G.SHL, G.LSHR, G.ASHR).legal({ value: s32, amount: s32 });
  on(G.ROTR).legal(r2 && { value: s32, amount: s32 });
  on(G.BSWAP).legal(r2 && { value: s32 });
  on(G.CTLZ).legal({ result: s32, source: s32 });
  on(G.ICMP).legal({ result: s32, source: WORDS }).atLeast('result', s32, { source: p0 });
  on(G.PTR_ADD).legal({ value: p0, offset: s32 });
  on(G.INTTOPTR).legal({ result: p0, source: s32 });
  on(G.PTRTOINT).legal({ result: s32, source: p0 });
  on(G.FRAME_INDEX, G.GLOBAL_VALUE, G.CONSTANT_POOL, G.BLOCK_ADDR, G.JUMP_TABLE).legal({ value: p0 });
}

function floatRules({ on }: RuleBook): void {
  on(G.FCONSTANT, G.FADD, G.FSUB, G.FMUL, G.FDIV, G.FNEG, G.FABS, G.FSQRT).legal({ value: FLOATS });
  on(G.FCMP).legal({ result: s32, source: FLOATS });
  on(G.FPEXT).legal({ result: s64, source: s32 });
  on(G.FPTRUNC).legal({ result: s32, source: s64 });
  on(G.FPTOSI).legal({ result: s32, source: FLOATS });
  on(G.FPTOUI).lower({ result: s32, source: FLOATS });
  on(G.SITOFP).legal({ result: FLOATS, source: s32 });
  on(G.UITOFP).custom(fromUnsigned, { result: FLOATS, source: s32 });
  on(G.MERGE_VALUES).legal({ result: s64, source: s32 });
  on(G.UNMERGE_VALUES).legal({ result: s32, source: s64 });
}

function controlRules({ on }: RuleBook, values: readonly LLT[]): void {
  on(G.IMPLICIT_DEF, G.PHI, G.ARITH_FENCE).legal({ value: values });
  on(G.SELECT).legal({ value: values, condition: s32 }).atLeast('condition', s32, { value: values });
  on(G.BRCOND).legal({ condition: s32 });
  on(G.BRJT).legal({ address: p0, index: s32 });
  on(G.BRINDIRECT, G.VASTART).legal({ address: p0 });
  on(G.BR, G.TRAP, G.DEBUGTRAP, G.UBSANTRAP, G.FENCE).legal();
}
