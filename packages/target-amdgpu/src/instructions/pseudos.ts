// Instructions that later passes replace with real ones.
import { G } from '@gisel/core';
import type { RegClass } from '@gisel/core/target';
import { RC, sgprClass, vgprClass } from '../register-classes.js';
import { R, TUPLE_LENGTHS } from '../registers.js';
import {
  type Columns,
  type GpuOperand,
  type Row,
  type Shape,
  def,
  family,
  fields,
  maskDef,
  maskUse,
  use,
} from './row.js';

const listed = family({ '': () => ({ encoding: 'pseudo', operands: [] }) });
const pseudo = (operands: readonly GpuOperand[], columns?: Columns): Row<''> => listed('', { operands, ...columns });

const perLane: Columns = { reads: [R.exec] };
const changesExec: Columns = { reads: [R.exec], writes: [R.exec, R.scc] };
const divergentBranch: Columns = { ...changesExec, traits: ['branch', 'side-effects'] };
const stackAdjustment: Columns = { traits: ['side-effects'], writes: [R.scc] };
const target = fields('target');

const constant = (regClass: RegClass, value: 'i32' | 'i64', source: RegClass): GpuOperand[] => [
  def('vdst', regClass),
  use('src0', source, { value, constants: 'literal' }),
];

const wholeWaveCopy = (...traits: 'convergent'[]): Row<''> =>
  pseudo([def('vdst', undefined, { earlyClobber: traits.length > 0 }), use('src0', undefined)], { ...perLane, traits });

const pinnedCopy = pseudo([def('dst', undefined), use('src0', undefined)], { ...perLane, traits: ['convergent'] });

/** A form for each length of vector, in elements. */
function byLength(
  shape: (length: number) => GpuOperand[],
  lengths: readonly number[],
): Record<`_V${number}`, () => Shape> {
  const forms: Record<string, () => Shape> = {};
  for (const length of lengths) forms[`_V${length}`] = () => ({ encoding: 'pseudo', operands: shape(length) });
  return forms;
}

const WORDS = [1, ...TUPLE_LENGTHS];
const index = use('index', RC.sreg_32, { value: 'i32', constants: 'literal' });

/** Replaces one element of a vector. `part` is the element that an index of 0 stands for. */
function indexedWrite(vector: RegClass | undefined, element: RegClass, ...more: GpuOperand[]): GpuOperand[] {
  const value = use('value', element, { value: element.bits === 64 ? 'i64' : 'i32', constants: 'literal' });
  return [def('vdst', vector), use('vector', vector, { tiedTo: 'vdst' }), value, ...more, ...fields('part')];
}

const indexMode: Columns = { reads: [R.m0, R.exec], writes: [R.m0] };

export const PSEUDOS = {
  S_MOV_B64_IMM_PSEUDO: pseudo([def('sdst', RC.sreg_64), ...fields('value')]),
  V_MOV_B64_PSEUDO: pseudo(constant(RC.vreg_64, 'i64', RC.vs_64), perLane),
  AV_MOV_B32_IMM_PSEUDO: pseudo(constant(RC.av_32, 'i32', RC.vs_32), perLane),
  S_GETPC_B64_pseudo: pseudo([def('sdst', RC.sreg_64)], { selects: 's.getpc' }),
  SI_PC_ADD_REL_OFFSET: pseudo([def('sdst', RC.sreg_64), ...fields('low high')], { writes: [R.scc] }),

  S_INDIRECT_REG_WRITE_MOVREL_B32: family(byLength((n) => indexedWrite(sgprClass(32 * n), RC.sreg_32), WORDS))('', {
    reads: [R.m0],
  }),
  S_INDIRECT_REG_WRITE_MOVREL_B64: family(
    byLength((n) => indexedWrite(sgprClass(64 * n), RC.sreg_64), [1, 2, 4, 8, 16]),
  )('', { reads: [R.m0] }),
  V_INDIRECT_REG_WRITE_MOVREL_B32: family(byLength((n) => indexedWrite(vgprClass(32 * n), RC.vs_32), WORDS))('', {
    reads: [R.m0, R.exec],
  }),
  V_INDIRECT_REG_WRITE_GPR_IDX_B32: family(byLength((n) => indexedWrite(vgprClass(32 * n), RC.vs_32, index), WORDS))(
    '',
    indexMode,
  ),
  V_INDIRECT_REG_READ_GPR_IDX_B32: family(
    byLength((n) => [def('vdst', RC.vgpr_32), use('vector', vgprClass(32 * n)), index, ...fields('part')], WORDS),
  )('', indexMode),

  // Divergent control flow
  /** The lanes of the mask go to the target, and the others go on. */
  SI_BRANCH_LANES: pseudo([maskUse('condition'), ...target], { ...perLane, traits: ['branch', 'side-effects'] }),
  /** Copies, inside a loop, of what is read after it. Each lane keeps what it had in its own last iteration. */
  SI_KEEP_VALUE: pinnedCopy,
  SI_KEEP_MASK: pinnedCopy,
  /** A copy of a phi of lane masks that takes each bit from the edge by which its lane came. */
  SI_JOIN_MASK: pinnedCopy,
  SI_IF: pseudo([maskDef('saved'), maskUse('condition'), ...target], divergentBranch),
  SI_ELSE: pseudo([maskDef('saved'), maskUse('lanes'), ...target], divergentBranch),
  SI_LOOP: pseudo([maskUse('left'), ...target], divergentBranch),
  SI_IF_BREAK: pseudo([maskDef('left'), maskUse('condition'), maskUse('leftBefore')], { writes: [R.scc] }),
  SI_END_CF: pseudo([maskUse('saved')], { ...changesExec, traits: ['load', 'store', 'side-effects'] }),
  SI_WATERFALL_LOOP: pseudo(target, { ...perLane, traits: ['branch', 'side-effects'] }),
  SI_MASKED_UNREACHABLE: pseudo([], { traits: ['meta', 'side-effects'], selects: 'unreachable' }),
  WAVE_BARRIER: pseudo([], { traits: ['meta', 'side-effects', 'convergent'], selects: 'wave.barrier' }),
  SCHED_BARRIER: pseudo(fields('mask'), { traits: ['meta', 'side-effects', 'convergent'], selects: 'sched.barrier' }),
  ATOMIC_FENCE: pseudo(fields('ordering scope'), { traits: ['side-effects'], selects: G.FENCE }),
  /** Waits until the counters in a set of bits are 0, unless they are known to be. */
  SI_DRAIN: pseudo(fields('counters'), { traits: ['side-effects'] }),

  /** The greatest or the least value of the active lanes. Its loop needs a lane mask and a word of its own. */
  SI_WAVE_REDUCE: pseudo(
    [
      def('sdst', RC.sgpr_32, { earlyClobber: true }),
      def('lanes', undefined, { earlyClobber: true }),
      def('each', RC.sgpr_32, { earlyClobber: true }),
      use('src0', RC.vgpr_32),
      ...fields('isMaximum'),
    ],
    { ...perLane, writes: [R.scc], traits: ['convergent'] },
  ),

  // Lanes that are not active
  WQM: wholeWaveCopy(),
  SOFT_WQM: wholeWaveCopy(),
  /** The lanes that are no helpers. */
  SI_LIVE_MASK: pseudo([maskDef('sdst')], { ...perLane, traits: ['side-effects'] }),
  /** The active lanes that are not in the mask go on only as helpers. */
  SI_DEMOTE_I1: pseudo([maskUse('condition'), ...fields('unused')], { ...changesExec, traits: ['side-effects'] }),
  STRICT_WWM: wholeWaveCopy('convergent'),
  STRICT_WQM: wholeWaveCopy('convergent'),
  V_SET_INACTIVE_B32: pseudo(
    [
      def('vdst', RC.vgpr_32),
      ...[0, 1].flatMap((i) => [
        ...fields(`mods${i}`),
        use(`src${i}`, RC.vs_32, { value: 'i32', constants: 'literal' }),
      ]),
      maskUse('src2'),
    ],
    { ...perLane, traits: ['convergent'] },
  ),

  // The frame decides where the slot of a spilled register is.
  SI_SPILL_SAVE: pseudo([use('data', undefined), ...fields('slot')], { traits: ['store'] }),
  SI_SPILL_RESTORE: pseudo([def('data', undefined), ...fields('slot')], { traits: ['load'] }),

  // Calls
  ADJCALLSTACKUP: pseudo(fields('size popped'), stackAdjustment),
  ADJCALLSTACKDOWN: pseudo(fields('size popped'), stackAdjustment),
  SI_CALL: pseudo([def('link', RC.sreg_64), use('src0', RC.sreg_64), ...fields('callee')], {
    traits: ['call', 'convergent', 'variadic'],
  }),
  SI_TCRETURN: pseudo([use('src0', RC.ccr_sgpr_64), ...fields('callee stackChange')], {
    traits: ['call', 'return', 'convergent', 'variadic'],
  }),
  SI_CS_CHAIN_TC_W32: pseudo(
    [
      use('src0', RC.ccr_sgpr_64),
      ...fields('callee stackChange'),
      use('lanes', RC.sreg_32, { value: 'i32', constants: 'literal' }),
    ],
    { traits: ['call', 'return', 'convergent', 'variadic'] },
  ),
  SI_RETURN: pseudo([], { traits: ['return'] }),
  /** A shader's results are taken over by the code that the driver appends. */
  SI_RETURN_TO_EPILOG: pseudo([], { traits: ['return', 'variadic', 'meta'] }),
};
