// The scalar ALU and program control.
import { G, IntPredicate, type Predicate } from '@gisel/core';
import { P, type RegClass } from '@gisel/core/target';
import { RC } from '../register-classes.js';
import { R } from '../registers.js';
import { AG } from './generic.js';
import {
  type Columns,
  type Encoding,
  type GpuOperand,
  type Row,
  type Shape,
  type ValueType,
  bitsOf,
  def,
  family,
  fields,
  isFloat,
  later,
  only8And9,
  rowsFor,
  since10,
  since8,
  since9,
  typesOf,
  use,
} from './row.js';

const classFor = (type: ValueType): RegClass => (bitsOf(type) === 64 ? RC.sreg_64 : RC.sreg_32);
const source = (value: ValueType, i: number): GpuOperand =>
  use(`src${i}`, classFor(value), { value, constants: 'literal' });

function operation(encoding: Encoding, usualSources: number): (row: Row) => Shape {
  return (row) => {
    const [result, ...sources] = typesOf(row, usualSources);
    const operands = [def('sdst', classFor(result), { value: result }), ...sources.map(source)];
    if (row.accumulates) operands.push(use('old', classFor(result), { tiedTo: 'sdst' }));
    return { encoding, operands, reads: isFloat(result) ? [R.mode] : [] };
  };
}

/** A copy of an instruction that may end a block, for code that changes EXEC there. */
function withTerminator(plain: (row: Row) => Shape): Record<'' | '_term', (row: Row) => Shape> {
  return { '': plain, _term: (row) => ({ ...plain(row), encoding: 'pseudo', traits: ['terminator'] }) };
}

const setsScc: Columns = { writes: [R.scc] };
const sop1 = family({ '': operation('sop1', 1) });
const move = family(withTerminator(operation('sop1', 1)));
const sop2 = family({ '': operation('sop2', 2) });
const logic = family(withTerminator(operation('sop2', 2)), setsScc);
const arithmetic = family({ '': operation('sop2', 2) }, setsScc);
const savesExec: Columns = { writes: [R.exec, R.scc], reads: [R.exec], traits: ['side-effects'] };
const sopc = family({ '': (row) => ({ encoding: 'sopc', operands: typesOf(row, 1).map(source) }) }, setsScc);
const sopk = family({ '': () => ({ encoding: 'sopk', operands: [def('sdst', RC.sreg_32), ...fields('imm')] }) });
const sopp = family({ '': () => ({ encoding: 'sopp', operands: fields('imm') }) }, { traits: ['side-effects'] });

const branchOn = (...reads: number[]): Row<''> => sopp('', { operands: fields('target'), traits: ['branch'], reads });
const compareWithConstant = [use('src0', RC.sreg_32), ...fields('imm')];
const updateWithConstant = [def('sdst', RC.sreg_32), use('src0', RC.sreg_32, { tiedTo: 'sdst' }), ...fields('imm')];
const address = [use('src0', RC.sreg_64)];
const waitForCount: Columns = { operands: compareWithConstant, traits: ['side-effects'], on: since10 };
const setsMode: Columns = { traits: ['side-effects'], reads: [R.mode], writes: [R.mode] };

/** Those that also update EXEC at the end of a block. */
const MASKING = {
  AND: { selects: G.AND, swapped: true },
  OR: { selects: G.OR, swapped: true },
  XOR: { selects: G.XOR, swapped: true },
  ANDN2: { selects: (a, b) => P.and(a, P.not(b)) },
} satisfies Record<string, Columns>;

const INVERTING = {
  ORN2: { selects: (a, b) => P.or(a, P.not(b)) },
  NAND: { selects: (a, b) => P.not(P.and(a, b, { oneUse: true })), swapped: true },
  NOR: { selects: (a, b) => P.not(P.or(a, b, { oneUse: true })), swapped: true },
  XNOR: {
    selects: (a, b) => P.not(P.xor(a, b, { oneUse: true })),
    swapped: true,
  },
} satisfies Record<string, Columns>;

const BITWISE = { ...MASKING, ...INVERTING };

/** Each condition, with the one that holds of the sources exchanged. */
const CONDITIONS = { EQ: 'EQ', LG: 'LG', GT: 'LT', GE: 'LE', LT: 'GT', LE: 'GE' };

/** The name of the scalar comparison for each predicate, up to its size. */
export const SCALAR_CONDITIONS = new Map<Predicate, string>([
  [IntPredicate.eq, 'EQ_U'],
  [IntPredicate.ne, 'LG_U'],
  [IntPredicate.sgt, 'GT_I'],
  [IntPredicate.sge, 'GE_I'],
  [IntPredicate.slt, 'LT_I'],
  [IntPredicate.sle, 'LE_I'],
  [IntPredicate.ugt, 'GT_U'],
  [IntPredicate.uge, 'GE_U'],
  [IntPredicate.ult, 'LT_U'],
  [IntPredicate.ule, 'LE_U'],
]);

const shiftAndAdd = (amount: number): Row<''> =>
  arithmetic('i32', { on: since9, selects: (a, b) => P.add(P.shl(a, amount, { oneUse: true }), b) });

export const SCALAR = {
  S_MOV_B32: move('i32'),
  S_MOV_B64: move('i64'),
  S_CMOV_B32: sop1('i32', { reads: [R.scc] }),
  S_CMOV_B64: sop1('i64', { reads: [R.scc] }),
  S_NOT_B32: sop1('i32', { ...setsScc, selects: (a) => P.not(a) }),
  S_NOT_B64: sop1('i64', { ...setsScc, selects: (a) => P.not(a) }),
  S_WQM_B32: sop1('i32', { ...setsScc, selects: 's.wqm' }),
  S_WQM_B64: sop1('i64', { ...setsScc, selects: 's.wqm' }),
  S_QUADMASK_B32: sop1('i32', { ...setsScc, selects: 's.quadmask' }),
  S_QUADMASK_B64: sop1('i64', { ...setsScc, selects: 's.quadmask' }),
  S_BREV_B32: sop1('i32', { selects: G.BITREVERSE }),
  S_BREV_B64: sop1('i64', { selects: G.BITREVERSE }),
  S_BCNT0_I32_B32: sop1('i32', setsScc),
  S_BCNT0_I32_B64: sop1('i32 i64', setsScc),
  S_BCNT1_I32_B32: sop1('i32', { ...setsScc, selects: G.CTPOP }),
  S_BCNT1_I32_B64: sop1('i32 i64', { ...setsScc, selects: G.CTPOP }),
  S_FF0_I32_B32: sop1('i32'),
  S_FF0_I32_B64: sop1('i32 i64'),
  S_FF1_I32_B32: sop1('i32', { selects: [G.CTTZ_ZERO_UNDEF, AG.FFBL_B32] }),
  S_FF1_I32_B64: sop1('i32 i64', { selects: [G.CTTZ_ZERO_UNDEF, AG.FFBL_B32] }),
  S_FLBIT_I32_B32: sop1('i32', { selects: [G.CTLZ_ZERO_UNDEF, AG.FFBH_U32] }),
  S_FLBIT_I32_B64: sop1('i32 i64', { selects: [G.CTLZ_ZERO_UNDEF, AG.FFBH_U32] }),
  S_FLBIT_I32: sop1('i32', { selects: 'sffbh' }),
  S_FLBIT_I32_I64: sop1('i32 i64'),
  S_SEXT_I32_I8: sop1('i32', { selects: (a) => P.sextInReg(a, 8) }),
  S_SEXT_I32_I16: sop1('i32', { selects: (a) => P.sextInReg(a, 16) }),
  S_BITSET0_B32: sop1('i32', { accumulates: true }),
  S_BITSET0_B64: sop1('i64 i32', { accumulates: true }),
  S_BITSET1_B32: sop1('i32', { accumulates: true }),
  S_BITSET1_B64: sop1('i64 i32', { accumulates: true }),
  S_BITREPLICATE_B64_B32: sop1('i64 i32', { on: since9, selects: 's.bitreplicate' }),
  S_ABS_I32: sop1('i32', { ...setsScc, selects: [G.ABS, (a) => P.op(G.SMAX, [a, P.neg(a)])] }),
  S_MOVRELS_B32: sop1('i32', { reads: [R.m0], operands: [def('sdst', RC.sreg_32), use('src0', RC.sreg_32)] }),
  S_MOVRELS_B64: sop1('i64', { reads: [R.m0], operands: [def('sdst', RC.sreg_64), use('src0', RC.sreg_64)] }),
  S_MOVRELD_B32: sop1('i32', { reads: [R.m0], operands: [use('sdst', RC.sreg_32), source('i32', 0)] }),
  S_MOVRELD_B64: sop1('i64', { reads: [R.m0], operands: [use('sdst', RC.sreg_64), source('i64', 0)] }),
  S_GETPC_B64: sop1('i64', { operands: [def('sdst', RC.sreg_64)] }),
  S_SETPC_B64: sop1('i64', { operands: address, traits: ['branch', 'barrier'] }),
  S_SETPC_B64_return: sop1('i64', { operands: address, traits: ['return'] }),
  S_SWAPPC_B64: sop1('i64', { traits: ['call'] }),
  ...rowsFor('S_', BITWISE, '_SAVEEXEC_B32', () => sop1('i32', { ...savesExec, on: since10 })),
  ...rowsFor('S_', BITWISE, '_SAVEEXEC_B64', () => sop1('i64', savesExec)),
  S_AND_SAVEEXEC_B32: move('i32', { ...savesExec, on: since10 }),
  S_AND_SAVEEXEC_B64: move('i64', savesExec),

  S_ADD_U32: arithmetic('i32', { swapped: true }),
  S_ADD_I32: arithmetic('i32', { swapped: true, selects: G.ADD }),
  S_ADDC_U32: arithmetic('i32', { swapped: true, reads: [R.scc] }),
  S_SUB_U32: arithmetic('i32'),
  S_SUB_I32: arithmetic('i32', { selects: G.SUB }),
  S_SUBB_U32: arithmetic('i32', { reads: [R.scc] }),
  S_ABSDIFF_I32: arithmetic('i32'),
  S_MIN_I32: arithmetic('i32', { swapped: true, selects: G.SMIN }),
  S_MIN_U32: arithmetic('i32', { swapped: true, selects: G.UMIN }),
  S_MAX_I32: arithmetic('i32', { swapped: true, selects: G.SMAX }),
  S_MAX_U32: arithmetic('i32', { swapped: true, selects: G.UMAX }),
  S_MUL_I32: sop2('i32', { swapped: true, selects: G.MUL }),
  S_MUL_HI_I32: sop2('i32', { on: since9, swapped: true, selects: G.SMULH }),
  S_MUL_HI_U32: sop2('i32', { on: since9, swapped: true, selects: G.UMULH }),
  S_CSELECT_B32: sop2('i32', { reads: [R.scc] }),
  S_CSELECT_B64: sop2('i64', { reads: [R.scc] }),
  ...rowsFor('S_', MASKING, '_B32', (columns) => logic('i32', columns)),
  ...rowsFor('S_', MASKING, '_B64', (columns) => logic('i64', columns)),
  ...rowsFor('S_', INVERTING, '_B32', (columns) => arithmetic('i32', columns)),
  ...rowsFor('S_', INVERTING, '_B64', (columns) => arithmetic('i64', columns)),
  S_LSHL_B32: arithmetic('i32', { selects: G.SHL }),
  S_LSHL_B64: arithmetic('i64 i64 i32', { selects: G.SHL }),
  S_LSHR_B32: arithmetic('i32', { selects: G.LSHR }),
  S_LSHR_B64: arithmetic('i64 i64 i32', { selects: G.LSHR }),
  S_ASHR_I32: arithmetic('i32', { selects: G.ASHR }),
  S_ASHR_I64: arithmetic('i64 i64 i32', { selects: G.ASHR }),
  S_LSHL1_ADD_U32: shiftAndAdd(1),
  S_LSHL2_ADD_U32: shiftAndAdd(2),
  S_LSHL3_ADD_U32: shiftAndAdd(3),
  S_LSHL4_ADD_U32: shiftAndAdd(4),
  S_BFM_B32: sop2('i32'),
  S_BFM_B64: sop2('i64 i32 i32'),
  S_BFE_U32: arithmetic('i32'),
  S_BFE_I32: arithmetic('i32'),
  S_BFE_U64: arithmetic('i64 i64 i32'),
  S_BFE_I64: arithmetic('i64 i64 i32'),
  S_PACK_LL_B32_B16: sop2('i32', { on: since9 }),
  S_PACK_LH_B32_B16: sop2('i32', { on: since9 }),
  S_PACK_HH_B32_B16: sop2('i32', { on: since9 }),
  S_FMAC_F32: sop2('f32', { on: later, swapped: true, accumulates: true }),

  ...rowsFor('S_CMP_', CONDITIONS, '_I32', (other) => sopc('i32', { swapped: `S_CMP_${other}_I32` })),
  ...rowsFor('S_CMP_', CONDITIONS, '_U32', (other) => sopc('i32', { swapped: `S_CMP_${other}_U32` })),
  S_CMP_EQ_U64: sopc('i64', { on: since8, swapped: true }),
  S_CMP_LG_U64: sopc('i64', { on: since8, swapped: true }),
  S_BITCMP0_B32: sopc('i32'),
  S_BITCMP1_B32: sopc('i32'),
  S_BITCMP0_B64: sopc('i64 i32'),
  S_BITCMP1_B64: sopc('i64 i32'),
  S_SET_GPR_IDX_ON: sopc('i32', {
    on: only8And9,
    operands: [source('i32', 0), ...fields('mode')],
    traits: ['side-effects'],
    reads: [R.m0, R.mode],
    writes: [R.m0, R.mode],
  }),

  S_MOVK_I32: sopk(''),
  S_CMOVK_I32: sopk('', { reads: [R.scc] }),
  S_ADDK_I32: sopk('', { ...setsScc, operands: updateWithConstant }),
  S_MULK_I32: sopk('', { ...setsScc, operands: updateWithConstant }),
  ...rowsFor('S_CMPK_', CONDITIONS, '_I32', () => sopk('', { ...setsScc, operands: compareWithConstant })),
  ...rowsFor('S_CMPK_', CONDITIONS, '_U32', () => sopk('', { ...setsScc, operands: compareWithConstant })),
  S_GETREG_B32: sopk('', { traits: ['side-effects'], reads: [R.mode] }),
  S_SETREG_B32: sopk('', { ...setsMode, operands: compareWithConstant }),
  S_SETREG_IMM32_B32: sopk('', { ...setsMode, operands: fields('value imm') }),
  S_WAITCNT_VSCNT: sopk('', waitForCount),
  S_WAITCNT_VMCNT: sopk('', waitForCount),
  S_WAITCNT_EXPCNT: sopk('', waitForCount),
  S_WAITCNT_LGKMCNT: sopk('', waitForCount),

  S_NOP: sopp('', { selects: 's.nop' }),
  S_ENDPGM: sopp('', { traits: ['return', 'side-effects'] }),
  S_CODE_END: sopp('', { on: since10, operands: [] }),
  S_BRANCH: sopp('', { operands: fields('target'), traits: ['branch', 'barrier'], selects: G.BR }),
  S_CBRANCH_SCC0: branchOn(R.scc),
  S_CBRANCH_SCC1: branchOn(R.scc),
  S_CBRANCH_VCCZ: branchOn(R.vcc),
  S_CBRANCH_VCCNZ: branchOn(R.vcc),
  S_CBRANCH_EXECZ: branchOn(R.exec),
  S_CBRANCH_EXECNZ: branchOn(R.exec),
  S_BARRIER: sopp('', { operands: [], traits: ['side-effects', 'convergent'], selects: 's.barrier' }),
  S_WAITCNT: sopp('', { selects: 's.waitcnt' }),
  S_WAITCNT_DEPCTR: sopp('', { on: since10 }),
  S_SETHALT: sopp('', { selects: 's.sethalt' }),
  S_SLEEP: sopp('', { selects: 's.sleep' }),
  S_SETPRIO: sopp('', { selects: 's.setprio' }),
  S_SENDMSG: sopp('', { reads: [R.exec, R.m0] }),
  S_SENDMSGHALT: sopp('', { reads: [R.exec, R.m0] }),
  S_TRAP: sopp(''),
  S_ICACHE_INV: sopp('', { operands: [] }),
  S_INCPERFLEVEL: sopp('', { selects: 's.incperflevel' }),
  S_DECPERFLEVEL: sopp('', { selects: 's.decperflevel' }),
  S_TTRACEDATA: sopp('', { operands: [], reads: [R.m0] }),
  S_SET_GPR_IDX_OFF: sopp('', { ...setsMode, on: only8And9, operands: [] }),
  S_INST_PREFETCH: sopp('', { on: since10 }),
  S_CLAUSE: sopp('', { on: since10 }),
  S_ROUND_MODE: sopp('', { ...setsMode, on: since10 }),
  S_DENORM_MODE: sopp('', { ...setsMode, on: since10 }),
};
