// The scalar ALU and program control.
import { G, IntPredicate, type Predicate, type Reg } from '@gisel/core';
import { P, type RegClass } from '@gisel/core/target';
import { RC } from '../register-classes.js';
import { R } from '../registers.js';
import { AG } from './generic.js';
import {
  type Columns,
  type Encoding,
  type GpuOperand,
  type Numbers,
  type Row,
  type Shape,
  type ValueType,
  bitsOf,
  def,
  family,
  fields,
  isFloat,
  numberedAfter,
  only10And11,
  only8And9,
  rowsFor,
  since10,
  since11,
  since12,
  since8,
  since9,
  typesOf,
  until10,
  until11,
  use,
} from './row.js';

const classFor = (type: ValueType): RegClass => (bitsOf(type) === 64 ? RC.sreg_64 : RC.sreg_32);
export const scalarSource = (value: ValueType, i: number): GpuOperand =>
  use(`src${i}`, classFor(value), { value, constants: 'literal' });

export function operation(encoding: Encoding, usualSources: number): (row: Row) => Shape {
  return (row) => {
    const [result, ...sources] = typesOf(row, usualSources);
    const operands = [def('sdst', classFor(result), { value: result }), ...sources.map(scalarSource)];
    if (row.accumulates) operands.push(use('old', classFor(result), { tiedTo: 'sdst' }));
    return { encoding, operands, reads: [result, ...sources].some(isFloat) ? [R.mode] : [] };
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
const sopc = family({ '': (row) => ({ encoding: 'sopc', operands: typesOf(row, 1).map(scalarSource) }) }, setsScc);
const sopk = family({ '': () => ({ encoding: 'sopk', operands: [def('sdst', RC.sreg_32), ...fields('imm')] }) });
const sopp = family({ '': () => ({ encoding: 'sopp', operands: fields('imm') }) }, { traits: ['side-effects'] });

const branchOn = (numbers: Numbers, condition: Reg): Row<''> =>
  sopp('', { ...numbers, operands: fields('target'), traits: ['branch'], reads: [condition] });
const compareWithConstant = [use('src0', RC.sreg_32), ...fields('imm')];
const updateWithConstant = [def('sdst', RC.sreg_32), use('src0', RC.sreg_32, { tiedTo: 'sdst' }), ...fields('imm')];
const address = [use('src0', RC.sreg_64)];
const waitForCount: Columns = { operands: compareWithConstant, traits: ['side-effects'], on: only10And11 };
const comparesConstant: Columns = { ...setsScc, operands: compareWithConstant, on: until11 };
const setsMode: Columns = { traits: ['side-effects'], reads: [R.mode], writes: [R.mode] };

const splitBarrier: Columns = { on: since12, traits: ['side-effects', 'convergent'] };
/** GFX12 has an instruction for each counter. */
const WAITS = { LOADCNT: 0x40, STORECNT: 0x41, SAMPLECNT: 0x42, BVHCNT: 0x43, EXPCNT: 0x44, DSCNT: 0x46, KMCNT: 0x47 };

/** Those that also update EXEC at the end of a block. The 64-bit rows have the next numbers. */
const MASKING = {
  AND: { gfx8: 0x0c, gfx10: 0x0e, gfx11: 0x16, selects: G.AND, swapped: true },
  OR: { gfx8: 0x0e, gfx10: 0x10, gfx11: 0x18, selects: G.OR, swapped: true },
  XOR: { gfx8: 0x10, gfx10: 0x12, gfx11: 0x1a, selects: G.XOR, swapped: true },
  ANDN2: { gfx8: 0x12, gfx10: 0x14, gfx11: 0x22, selects: (a, b) => P.and(a, P.not(b)) },
} satisfies Record<string, Columns>;

const INVERTING = {
  ORN2: { gfx8: 0x14, gfx10: 0x16, gfx11: 0x24, selects: (a, b) => P.or(a, P.not(b)) },
  NAND: {
    gfx8: 0x16,
    gfx10: 0x18,
    gfx11: 0x1c,
    selects: (a, b) => P.not(P.and(a, b, { oneUse: true })),
    swapped: true,
  },
  NOR: { gfx8: 0x18, gfx10: 0x1a, gfx11: 0x1e, selects: (a, b) => P.not(P.or(a, b, { oneUse: true })), swapped: true },
  XNOR: {
    gfx8: 0x1a,
    gfx10: 0x1c,
    gfx11: 0x20,
    selects: (a, b) => P.not(P.xor(a, b, { oneUse: true })),
    swapped: true,
  },
} satisfies Record<string, Columns>;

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

const shiftAndAdd = (numbers: Numbers, amount: number): Row<''> =>
  arithmetic('i32', { ...numbers, on: since9, selects: (a, b) => P.add(P.shl(a, amount, { oneUse: true }), b) });

// prettier-ignore
export const SCALAR = {
  S_MOV_B32: move('i32', { gfx8: 0x00, gfx10: 0x03, gfx11: 0x00 }),
  S_MOV_B64: move('i64', { gfx8: 0x01, gfx10: 0x04, gfx11: 0x01 }),
  S_CMOV_B32: sop1('i32', { gfx8: 0x02, gfx10: 0x05, gfx11: 0x02, reads: [R.scc] }),
  S_CMOV_B64: sop1('i64', { gfx8: 0x03, gfx10: 0x06, gfx11: 0x03, reads: [R.scc] }),
  S_NOT_B32: sop1('i32', { gfx8: 0x04, gfx10: 0x07, gfx11: 0x1e, ...setsScc, selects: (a) => P.not(a) }),
  S_NOT_B64: sop1('i64', { gfx8: 0x05, gfx10: 0x08, gfx11: 0x1f, ...setsScc, selects: (a) => P.not(a) }),
  S_WQM_B32: sop1('i32', { gfx8: 0x06, gfx10: 0x09, gfx11: 0x1c, ...setsScc, selects: 's.wqm' }),
  S_WQM_B64: sop1('i64', { gfx8: 0x07, gfx10: 0x0a, gfx11: 0x1d, ...setsScc, selects: 's.wqm' }),
  S_QUADMASK_B32: sop1('i32', { gfx8: 0x28, gfx10: 0x2c, gfx11: 0x1a, ...setsScc, selects: 's.quadmask' }),
  S_QUADMASK_B64: sop1('i64', { gfx8: 0x29, gfx10: 0x2d, gfx11: 0x1b, ...setsScc, selects: 's.quadmask' }),
  S_BREV_B32: sop1('i32', { gfx8: 0x08, gfx10: 0x0b, gfx11: 0x04, selects: G.BITREVERSE }),
  S_BREV_B64: sop1('i64', { gfx8: 0x09, gfx10: 0x0c, gfx11: 0x05, selects: G.BITREVERSE }),
  S_BCNT0_I32_B32: sop1('i32', { gfx8: 0x0a, gfx10: 0x0d, gfx11: 0x16, ...setsScc }),
  S_BCNT0_I32_B64: sop1('i32 i64', { gfx8: 0x0b, gfx10: 0x0e, gfx11: 0x17, ...setsScc }),
  S_BCNT1_I32_B32: sop1('i32', { gfx8: 0x0c, gfx10: 0x0f, gfx11: 0x18, ...setsScc, selects: G.CTPOP }),
  S_BCNT1_I32_B64: sop1('i32 i64', { gfx8: 0x0d, gfx10: 0x10, gfx11: 0x19, ...setsScc, selects: G.CTPOP }),
  S_FF0_I32_B32: sop1('i32', { gfx8: 0x0e, gfx10: 0x11, on: until10 }),
  S_FF0_I32_B64: sop1('i32 i64', { gfx8: 0x0f, gfx10: 0x12, on: until10 }),
  S_FF1_I32_B32: sop1('i32', { gfx8: 0x10, gfx10: 0x13, gfx11: 0x08, selects: [G.CTTZ_ZERO_UNDEF, AG.FFBL_B32] }),
  S_FF1_I32_B64: sop1('i32 i64', { gfx8: 0x11, gfx10: 0x14, gfx11: 0x09, selects: [G.CTTZ_ZERO_UNDEF, AG.FFBL_B32] }),
  S_FLBIT_I32_B32: sop1('i32', { gfx8: 0x12, gfx10: 0x15, gfx11: 0x0a, selects: [G.CTLZ_ZERO_UNDEF, AG.FFBH_U32] }),
  S_FLBIT_I32_B64: sop1('i32 i64', { gfx8: 0x13, gfx10: 0x16, gfx11: 0x0b, selects: [G.CTLZ_ZERO_UNDEF, AG.FFBH_U32] }),
  S_FLBIT_I32: sop1('i32', { gfx8: 0x14, gfx10: 0x17, gfx11: 0x0c, selects: 'sffbh' }),
  S_FLBIT_I32_I64: sop1('i32 i64', { gfx8: 0x15, gfx10: 0x18, gfx11: 0x0d }),
  S_SEXT_I32_I8: sop1('i32', { gfx8: 0x16, gfx10: 0x19, gfx11: 0x0e, selects: (a) => P.sextInReg(a, 8) }),
  S_SEXT_I32_I16: sop1('i32', { gfx8: 0x17, gfx10: 0x1a, gfx11: 0x0f, selects: (a) => P.sextInReg(a, 16) }),
  S_BITSET0_B32: sop1('i32', { gfx8: 0x18, gfx10: 0x1b, gfx11: 0x10, accumulates: true }),
  S_BITSET0_B64: sop1('i64 i32', { gfx8: 0x19, gfx10: 0x1c, gfx11: 0x11, accumulates: true }),
  S_BITSET1_B32: sop1('i32', { gfx8: 0x1a, gfx10: 0x1d, gfx11: 0x12, accumulates: true }),
  S_BITSET1_B64: sop1('i64 i32', { gfx8: 0x1b, gfx10: 0x1e, gfx11: 0x13, accumulates: true }),
  S_BITREPLICATE_B64_B32: sop1('i64 i32', { gfx8: 0x37, gfx10: 0x3b, gfx11: 0x14, on: since9, selects: 's.bitreplicate' }),
  S_ABS_I32: sop1('i32', { gfx8: 0x30, gfx10: 0x34, gfx11: 0x15, ...setsScc, selects: [G.ABS, (a) => P.op(G.SMAX, [a, P.neg(a)])] }),
  S_MOVRELS_B32: sop1('i32', { gfx8: 0x2a, gfx10: 0x2e, gfx11: 0x40, reads: [R.m0], operands: [def('sdst', RC.sreg_32), use('src0', RC.sreg_32)] }),
  S_MOVRELS_B64: sop1('i64', { gfx8: 0x2b, gfx10: 0x2f, gfx11: 0x41, reads: [R.m0], operands: [def('sdst', RC.sreg_64), use('src0', RC.sreg_64)] }),
  S_MOVRELD_B32: sop1('i32', { gfx8: 0x2c, gfx10: 0x30, gfx11: 0x42, reads: [R.m0], operands: [use('sdst', RC.sreg_32), scalarSource('i32', 0)] }),
  S_MOVRELD_B64: sop1('i64', { gfx8: 0x2d, gfx10: 0x31, gfx11: 0x43, reads: [R.m0], operands: [use('sdst', RC.sreg_64), scalarSource('i64', 0)] }),
  S_SENDMSG_RTN_B32: sop1('i32', { gfx11: 0x4c, on: since11, operands: [def('sdst', RC.sreg_32), ...fields('message')], traits: ['side-effects'] }),
  S_SENDMSG_RTN_B64: sop1('i64', { gfx11: 0x4d, on: since11, operands: [def('sdst', RC.sreg_64), ...fields('message')], traits: ['side-effects'] }),
  S_GETPC_B64: sop1('i64', { gfx8: 0x1c, gfx10: 0x1f, gfx11: 0x47, operands: [def('sdst', RC.sreg_64)] }),
  S_SETPC_B64: sop1('i64', { gfx8: 0x1d, gfx10: 0x20, gfx11: 0x48, operands: address, traits: ['branch', 'barrier'] }),
  S_SETPC_B64_return: sop1('i64', { gfx8: 0x1d, gfx10: 0x20, gfx11: 0x48, operands: address, traits: ['return'] }),
  S_SWAPPC_B64: sop1('i64', { gfx8: 0x1e, gfx10: 0x21, gfx11: 0x49, traits: ['call'] }),
  S_AND_SAVEEXEC_B32: move('i32', { gfx10: 0x3c, gfx11: 0x20, ...savesExec, on: since10 }),
  S_OR_SAVEEXEC_B32: sop1('i32', { gfx10: 0x3d, gfx11: 0x22, ...savesExec, on: since10 }),
  S_XOR_SAVEEXEC_B32: sop1('i32', { gfx10: 0x3e, gfx11: 0x24, ...savesExec, on: since10 }),
  S_ANDN2_SAVEEXEC_B32: sop1('i32', { gfx10: 0x3f, gfx11: 0x30, ...savesExec, on: since10 }),
  S_ORN2_SAVEEXEC_B32: sop1('i32', { gfx10: 0x40, gfx11: 0x32, ...savesExec, on: since10 }),
  S_NAND_SAVEEXEC_B32: sop1('i32', { gfx10: 0x41, gfx11: 0x26, ...savesExec, on: since10 }),
  S_NOR_SAVEEXEC_B32: sop1('i32', { gfx10: 0x42, gfx11: 0x28, ...savesExec, on: since10 }),
  S_XNOR_SAVEEXEC_B32: sop1('i32', { gfx10: 0x43, gfx11: 0x2a, ...savesExec, on: since10 }),
  S_AND_SAVEEXEC_B64: move('i64', { gfx8: 0x20, gfx10: 0x24, gfx11: 0x21, ...savesExec }),
  S_OR_SAVEEXEC_B64: sop1('i64', { gfx8: 0x21, gfx10: 0x25, gfx11: 0x23, ...savesExec }),
  S_XOR_SAVEEXEC_B64: sop1('i64', { gfx8: 0x22, gfx10: 0x26, gfx11: 0x25, ...savesExec }),
  S_ANDN2_SAVEEXEC_B64: sop1('i64', { gfx8: 0x23, gfx10: 0x27, gfx11: 0x31, ...savesExec }),
  S_ORN2_SAVEEXEC_B64: sop1('i64', { gfx8: 0x24, gfx10: 0x28, gfx11: 0x33, ...savesExec }),
  S_NAND_SAVEEXEC_B64: sop1('i64', { gfx8: 0x25, gfx10: 0x29, gfx11: 0x27, ...savesExec }),
  S_NOR_SAVEEXEC_B64: sop1('i64', { gfx8: 0x26, gfx10: 0x2a, gfx11: 0x29, ...savesExec }),
  S_XNOR_SAVEEXEC_B64: sop1('i64', { gfx8: 0x27, gfx10: 0x2b, ...savesExec }),

  S_ADD_U32: arithmetic('i32', { gfx8: 0x00, swapped: true }),
  S_ADD_I32: arithmetic('i32', { gfx8: 0x02, swapped: true, selects: G.ADD }),
  S_ADDC_U32: arithmetic('i32', { gfx8: 0x04, swapped: true, reads: [R.scc] }),
  S_SUB_U32: arithmetic('i32', { gfx8: 0x01 }),
  S_SUB_I32: arithmetic('i32', { gfx8: 0x03, selects: G.SUB }),
  S_SUBB_U32: arithmetic('i32', { gfx8: 0x05, reads: [R.scc] }),
  S_ABSDIFF_I32: arithmetic('i32', { gfx8: 0x2a, gfx10: 0x2c, gfx11: 0x06 }),
  S_MIN_I32: arithmetic('i32', { gfx8: 0x06, gfx11: 0x12, swapped: true, selects: G.SMIN }),
  S_MIN_U32: arithmetic('i32', { gfx8: 0x07, gfx11: 0x13, swapped: true, selects: G.UMIN }),
  S_MAX_I32: arithmetic('i32', { gfx8: 0x08, gfx11: 0x14, swapped: true, selects: G.SMAX }),
  S_MAX_U32: arithmetic('i32', { gfx8: 0x09, gfx11: 0x15, swapped: true, selects: G.UMAX }),
  S_MUL_I32: sop2('i32', { gfx8: 0x24, gfx10: 0x26, gfx11: 0x2c, swapped: true, selects: G.MUL }),
  S_MUL_HI_I32: sop2('i32', { gfx8: 0x2d, gfx10: 0x36, gfx11: 0x2e, on: since9, swapped: true, selects: G.SMULH }),
  S_MUL_HI_U32: sop2('i32', { gfx8: 0x2c, gfx10: 0x35, gfx11: 0x2d, on: since9, swapped: true, selects: G.UMULH }),
  S_CSELECT_B32: sop2('i32', { gfx8: 0x0a, gfx11: 0x30, reads: [R.scc] }),
  S_CSELECT_B64: sop2('i64', { gfx8: 0x0b, gfx11: 0x31, reads: [R.scc] }),
  ...rowsFor('S_', MASKING, '_B32', (columns) => logic('i32', columns)),
  ...rowsFor('S_', MASKING, '_B64', (columns) => logic('i64', numberedAfter(columns, 1))),
  ...rowsFor('S_', INVERTING, '_B32', (columns) => arithmetic('i32', columns)),
  ...rowsFor('S_', INVERTING, '_B64', (columns) => arithmetic('i64', numberedAfter(columns, 1))),
  S_LSHL_B32: arithmetic('i32', { gfx8: 0x1c, gfx10: 0x1e, gfx11: 0x08, selects: G.SHL }),
  S_LSHL_B64: arithmetic('i64 i64 i32', { gfx8: 0x1d, gfx10: 0x1f, gfx11: 0x09, selects: G.SHL }),
  S_LSHR_B32: arithmetic('i32', { gfx8: 0x1e, gfx10: 0x20, gfx11: 0x0a, selects: G.LSHR }),
  S_LSHR_B64: arithmetic('i64 i64 i32', { gfx8: 0x1f, gfx10: 0x21, gfx11: 0x0b, selects: G.LSHR }),
  S_ASHR_I32: arithmetic('i32', { gfx8: 0x20, gfx10: 0x22, gfx11: 0x0c, selects: G.ASHR }),
  S_ASHR_I64: arithmetic('i64 i64 i32', { gfx8: 0x21, gfx10: 0x23, gfx11: 0x0d, selects: G.ASHR }),
  S_LSHL1_ADD_U32: shiftAndAdd({ gfx8: 0x2e, gfx11: 0x0e }, 1),
  S_LSHL2_ADD_U32: shiftAndAdd({ gfx8: 0x2f, gfx11: 0x0f }, 2),
  S_LSHL3_ADD_U32: shiftAndAdd({ gfx8: 0x30, gfx11: 0x10 }, 3),
  S_LSHL4_ADD_U32: shiftAndAdd({ gfx8: 0x31, gfx11: 0x11 }, 4),
  S_BFM_B32: sop2('i32', { gfx8: 0x22, gfx10: 0x24, gfx11: 0x2a }),
  S_BFM_B64: sop2('i64 i32 i32', { gfx8: 0x23, gfx10: 0x25, gfx11: 0x2b }),
  S_BFE_U32: arithmetic('i32', { gfx8: 0x25, gfx10: 0x27, gfx11: 0x26 }),
  S_BFE_I32: arithmetic('i32', { gfx8: 0x26, gfx10: 0x28, gfx11: 0x27 }),
  S_BFE_U64: arithmetic('i64 i64 i32', { gfx8: 0x27, gfx10: 0x29, gfx11: 0x28 }),
  S_BFE_I64: arithmetic('i64 i64 i32', { gfx8: 0x28, gfx10: 0x2a, gfx11: 0x29 }),
  S_PACK_LL_B32_B16: sop2('i32', { gfx8: 0x32, on: since9 }),
  S_PACK_LH_B32_B16: sop2('i32', { gfx8: 0x33, on: since9 }),
  S_PACK_HH_B32_B16: sop2('i32', { gfx8: 0x34, on: since9 }),
  

  S_CMP_EQ_I32: sopc('i32', { gfx8: 0x00, swapped: 'S_CMP_EQ_I32' }),
  S_CMP_LG_I32: sopc('i32', { gfx8: 0x01, swapped: 'S_CMP_LG_I32' }),
  S_CMP_GT_I32: sopc('i32', { gfx8: 0x02, swapped: 'S_CMP_LT_I32' }),
  S_CMP_GE_I32: sopc('i32', { gfx8: 0x03, swapped: 'S_CMP_LE_I32' }),
  S_CMP_LT_I32: sopc('i32', { gfx8: 0x04, swapped: 'S_CMP_GT_I32' }),
  S_CMP_LE_I32: sopc('i32', { gfx8: 0x05, swapped: 'S_CMP_GE_I32' }),
  S_CMP_EQ_U32: sopc('i32', { gfx8: 0x06, swapped: 'S_CMP_EQ_U32' }),
  S_CMP_LG_U32: sopc('i32', { gfx8: 0x07, swapped: 'S_CMP_LG_U32' }),
  S_CMP_GT_U32: sopc('i32', { gfx8: 0x08, swapped: 'S_CMP_LT_U32' }),
  S_CMP_GE_U32: sopc('i32', { gfx8: 0x09, swapped: 'S_CMP_LE_U32' }),
  S_CMP_LT_U32: sopc('i32', { gfx8: 0x0a, swapped: 'S_CMP_GT_U32' }),
  S_CMP_LE_U32: sopc('i32', { gfx8: 0x0b, swapped: 'S_CMP_GE_U32' }),
  S_CMP_EQ_U64: sopc('i64', { gfx8: 0x12, gfx11: 0x10, on: since8, swapped: true }),
  S_CMP_LG_U64: sopc('i64', { gfx8: 0x13, gfx11: 0x11, on: since8, swapped: true }),
  S_BITCMP0_B32: sopc('i32', { gfx8: 0x0c }),
  S_BITCMP1_B32: sopc('i32', { gfx8: 0x0d }),
  S_BITCMP0_B64: sopc('i64 i32', { gfx8: 0x0e }),
  S_BITCMP1_B64: sopc('i64 i32', { gfx8: 0x0f }),
  S_SET_GPR_IDX_ON: sopc('i32', { gfx8: 0x11, on: only8And9, operands: [scalarSource('i32', 0), ...fields('mode')], traits: ['side-effects'], reads: [R.m0, R.mode], writes: [R.m0, R.mode] }),

  S_MOVK_I32: sopk('', { gfx8: 0x00 }),
  S_CMOVK_I32: sopk('', { gfx8: 0x01, gfx10: 0x02, reads: [R.scc] }),
  S_ADDK_I32: sopk('', { gfx8: 0x0e, gfx10: 0x0f, ...setsScc, operands: updateWithConstant }),
  S_MULK_I32: sopk('', { gfx8: 0x0f, gfx10: 0x10, ...setsScc, operands: updateWithConstant }),
  S_CMPK_EQ_I32: sopk('', { gfx8: 0x02, gfx10: 0x03, ...comparesConstant }),
  S_CMPK_LG_I32: sopk('', { gfx8: 0x03, gfx10: 0x04, ...comparesConstant }),
  S_CMPK_GT_I32: sopk('', { gfx8: 0x04, gfx10: 0x05, ...comparesConstant }),
  S_CMPK_GE_I32: sopk('', { gfx8: 0x05, gfx10: 0x06, ...comparesConstant }),
  S_CMPK_LT_I32: sopk('', { gfx8: 0x06, gfx10: 0x07, ...comparesConstant }),
  S_CMPK_LE_I32: sopk('', { gfx8: 0x07, gfx10: 0x08, ...comparesConstant }),
  S_CMPK_EQ_U32: sopk('', { gfx8: 0x08, gfx10: 0x09, ...comparesConstant }),
  S_CMPK_LG_U32: sopk('', { gfx8: 0x09, gfx10: 0x0a, ...comparesConstant }),
  S_CMPK_GT_U32: sopk('', { gfx8: 0x0a, gfx10: 0x0b, ...comparesConstant }),
  S_CMPK_GE_U32: sopk('', { gfx8: 0x0b, gfx10: 0x0c, ...comparesConstant }),
  S_CMPK_LT_U32: sopk('', { gfx8: 0x0c, gfx10: 0x0d, ...comparesConstant }),
  S_CMPK_LE_U32: sopk('', { gfx8: 0x0d, gfx10: 0x0e, ...comparesConstant }),
  S_GETREG_B32: sopk('', { gfx8: 0x11, gfx10: 0x12, gfx11: 0x11, traits: ['side-effects'], reads: [R.mode] }),
  S_SETREG_B32: sopk('', { gfx8: 0x12, gfx10: 0x13, gfx11: 0x12, ...setsMode, operands: compareWithConstant }),
  S_SETREG_IMM32_B32: sopk('', { gfx8: 0x14, gfx10: 0x15, gfx11: 0x13, ...setsMode, operands: fields('value imm') }),
  S_WAITCNT_VSCNT: sopk('', { gfx10: 0x17, gfx11: 0x18, ...waitForCount }),
  S_WAITCNT_VMCNT: sopk('', { gfx10: 0x18, gfx11: 0x19, ...waitForCount }),
  S_WAITCNT_EXPCNT: sopk('', { gfx10: 0x19, gfx11: 0x1a, ...waitForCount }),
  S_WAITCNT_LGKMCNT: sopk('', { gfx10: 0x1a, gfx11: 0x1b, ...waitForCount }),

  S_NOP: sopp('', { gfx8: 0x00, selects: 's.nop' }),
  S_ENDPGM: sopp('', { gfx8: 0x01, gfx11: 0x30, traits: ['return', 'side-effects'] }),
  S_CODE_END: sopp('', { gfx10: 0x1f, on: since10, operands: [] }),
  S_BRANCH: sopp('', { gfx8: 0x02, gfx11: 0x20, operands: fields('target'), traits: ['branch', 'barrier'], selects: G.BR }),
  S_CBRANCH_SCC0: branchOn({ gfx8: 0x04, gfx11: 0x21 }, R.scc),
  S_CBRANCH_SCC1: branchOn({ gfx8: 0x05, gfx11: 0x22 }, R.scc),
  S_CBRANCH_VCCZ: branchOn({ gfx8: 0x06, gfx11: 0x23 }, R.vcc),
  S_CBRANCH_VCCNZ: branchOn({ gfx8: 0x07, gfx11: 0x24 }, R.vcc),
  S_CBRANCH_EXECZ: branchOn({ gfx8: 0x08, gfx11: 0x25 }, R.exec),
  S_CBRANCH_EXECNZ: branchOn({ gfx8: 0x09, gfx11: 0x26 }, R.exec),
  S_BARRIER: sopp('', { gfx8: 0x0a, gfx11: 0x3d, on: until11, operands: [], traits: ['side-effects', 'convergent'], selects: 's.barrier' }),
  S_BARRIER_WAIT: sopp('', { gfx12: 0x14, ...splitBarrier, selects: 's.barrier.wait' }),
  S_BARRIER_SIGNAL_IMM: sop1('i32', { gfx12: 0x4e, ...splitBarrier, operands: fields('barrier'), selects: 's.barrier.signal' }),
  S_WAKEUP: sopp('', { gfx8: 0x03, gfx11: 0x34, on: since8, operands: [] }),
  S_DELAY_ALU: sopp('', { gfx11: 0x07, on: since11 }),
  S_WAITCNT: sopp('', { gfx8: 0x0c, gfx11: 0x09, selects: 's.waitcnt' }),
  S_WAITCNT_DEPCTR: sopp('', { gfx10: 0x23, gfx11: 0x08, on: since10 }),
  ...rowsFor('S_WAIT_', WAITS, '', (gfx12, name) => sopp('', { gfx12, on: since12, selects: `s.wait.${name.toLowerCase()}` })),
  S_WAIT_LOADCNT_DSCNT: sopp('', { gfx12: 0x48, on: since12 }),
  S_WAIT_STORECNT_DSCNT: sopp('', { gfx12: 0x49, on: since12 }),
  S_SETHALT: sopp('', { gfx8: 0x0d, gfx11: 0x02, selects: 's.sethalt' }),
  S_SLEEP: sopp('', { gfx8: 0x0e, gfx11: 0x03, selects: 's.sleep' }),
  S_SETPRIO: sopp('', { gfx8: 0x0f, gfx11: 0x35, selects: 's.setprio' }),
  S_SENDMSG: sopp('', { gfx8: 0x10, gfx11: 0x36, reads: [R.exec, R.m0] }),
  S_SENDMSGHALT: sopp('', { gfx8: 0x11, gfx11: 0x37, reads: [R.exec, R.m0] }),
  S_TRAP: sopp('', { gfx8: 0x12, gfx11: 0x10 }),
  S_ICACHE_INV: sopp('', { gfx8: 0x13, gfx11: 0x3c, operands: [] }),
  S_INCPERFLEVEL: sopp('', { gfx8: 0x14, gfx11: 0x38, selects: 's.incperflevel' }),
  S_DECPERFLEVEL: sopp('', { gfx8: 0x15, gfx11: 0x39, selects: 's.decperflevel' }),
  S_TTRACEDATA: sopp('', { gfx8: 0x16, gfx11: 0x3a, operands: [], reads: [R.m0] }),
  S_SET_GPR_IDX_OFF: sopp('', { gfx8: 0x1c, ...setsMode, on: only8And9, operands: [] }),
  S_INST_PREFETCH: sopp('', { gfx10: 0x20, gfx11: 0x04, on: only10And11 }),
  S_CLAUSE: sopp('', { gfx10: 0x21, gfx11: 0x05, on: since10 }),
  S_ROUND_MODE: sopp('', { gfx10: 0x24, gfx11: 0x11, ...setsMode, on: since10 }),
  S_DENORM_MODE: sopp('', { gfx10: 0x25, gfx11: 0x12, ...setsMode, on: since10 }),
};
