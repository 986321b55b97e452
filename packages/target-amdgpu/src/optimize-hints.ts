// What core's optimising passes need to know of these processors.
import { G, type Instr, type Opcode, isVirtual } from '@gisel/core';
import { type OptimizeHints, bankOf } from '@gisel/core/target';
import { gpuOf } from './gpu.js';
import { isInlineConstant } from './inline-constants.js';
import { Op } from './instructions/index.js';
import { Bank, R } from './registers.js';

/** A mask of lanes, or a scalar that is taken from the active ones. */
function seesOtherLanes(mi: Instr): boolean {
  const readsExec = mi.reads(R.exec) || mi.reads(R.exec_lo);
  for (let i = 0; i < mi.numDefs; i++) {
    const bank = isVirtual(mi.reg(i)) ? bankOf(mi.fn, mi.reg(i)) : undefined;
    if (bank === Bank.vcc || (readsExec && bank !== Bank.vgpr)) return true;
  }
  return false;
}

// prettier-ignore
const ARITHMETIC: ReadonlySet<Opcode> = new Set([
  G.ADD, G.SUB, G.MUL, G.AND, G.OR, G.XOR, G.SHL, G.LSHR, G.ASHR, G.UBFX, G.SBFX, G.SMIN, G.SMAX, G.UMIN, G.UMAX,
  G.SELECT, G.ICMP, G.FCMP, G.FADD, G.FSUB, G.FMUL, G.FMA, G.FLDEXP,
]);

/** Any source of arithmetic may be an inline constant. */
function foldsConstant(user: Instr, constant: Instr): boolean {
  const { opcode, fn } = constant;
  const { bits } = constant.type(0);
  if ((opcode !== G.CONSTANT && opcode !== G.FCONSTANT) || bits < 32 || !ARITHMETIC.has(user.opcode)) return false;
  const value = opcode === G.CONSTANT ? constant.bigImm(1) : constant.object(1, 'float').bits;
  return isInlineConstant(value, bits === 64 ? 'i64' : 'i32', gpuOf(fn.subtarget));
}

export const optimizeHints: OptimizeHints = {
  foldsOffset: (_, offset) => offset >= 0 && offset < 2048,
  foldsConstant,
  // The legalizer expands them all.
  mostInlinedStores: 0,
  ambientRegisters: [R.exec, R.mode],
  seesOtherLanes,
  // A barrier's mask says what may pass it, but nothing has to.
  isSchedulingBarrier: ({ opcode }) => opcode === Op.SCHED_BARRIER || opcode === Op.S_SETPRIO,
};
