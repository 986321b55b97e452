// A target is a plain object with a part for each stage of the compiler.
/** @import { Target } from '@gisel/core' */
/** @import { Omission } from '@gisel/core/target' */
import { G, s32 } from '@gisel/core';
import { P, derivedComparisons, out, rule, scalarBanks, scalarLegality, selectByMask } from '@gisel/core/target';
import { calls, frame, registerUsage } from './abi.js';
import { ADDI, BEQZ, BNEZ, J, instructions } from './instructions.js';
import { bank, registers } from './registers.js';

/** What the processor has beyond the basics. Core expands everything else, or calls a library for it. */
const legality = scalarLegality([s32], ({ on }) => {
  on(G.UMULH, G.SDIV, G.UDIV, G.SREM, G.UREM).legal({ value: s32 });
});

/** Selections that are not the pattern of one instruction. */
function rules() {
  const object = P.object('object');
  return [rule(P.op(G.FRAME_INDEX, [object]), out(ADDI, object, 0)), selectByMask(), ...derivedComparisons()];
}

/**
 * What `gisel target check` would otherwise report.
 * @returns {Omission[]}
 */
const omissions = () => [
  { of: [G.ATOMIC_CMPXCHG], because: 'the processor has no atomic instructions' },
  { of: [G.GET_ROUNDING, G.SET_ROUNDING, G.INTRINSIC_FPTRUNC_ROUND], because: 'floats always round to nearest' },
  {
    of: [G.GET_FPENV, G.SET_FPENV, G.RESET_FPENV, G.GET_FPMODE, G.SET_FPMODE, G.RESET_FPMODE],
    because: 'there is no floating-point unit',
  },
];

/** @type {Target} */
export default {
  name: 'my-processor',
  architectures: ['riscv32'],
  defaultTriple: 'riscv32-unknown-elf',
  dataLayout: () => 'e-m:e-p:32:32-i64:64-n32-S128',
  codeAlign: 4,
  registers,
  instructions,
  translation: { jumpTables: true, fencedAtomicBits: 32 },
  calls,
  legality,
  banks: scalarBanks(bank),
  selection: { rules },
  registerUsage,
  frame,
  branches: { jump: () => J, opposites: [[BNEZ, BEQZ]] },
  assembly: { comment: '#' },
  checking: { omissions },
};
