// Bank selection meets a loop's phi before the value that comes round to it, so it must be told which are scalar. Being
// uniform is not enough: one that the vector unit computes, such as a float, is better left in a VGPR. A wrong guess
// costs a move between the banks, and nothing else.
import { G, type Instr, type Opcode, type Reg, isVirtual, s1 } from '@gisel/core';
import { type Uniformity, Variance } from '@gisel/core/divergence';
import { lazy } from '@gisel/core/target';
import { readsUnchangedMemory } from '../banks/unchanged-memory.js';
import { AG } from '../instructions/generic.js';
import { Bank } from '../registers.js';
import { isPlainLoad, varianceOf } from './variance.js';

// prettier-ignore
const scalarOpcodes = lazy(() => new Set<Opcode>([
  G.COPY, G.PHI, G.CONSTANT, G.FCONSTANT, G.IMPLICIT_DEF, G.FREEZE, G.ARITH_FENCE, G.FRAME_INDEX, G.GLOBAL_VALUE,
  G.ADD, G.SUB, G.MUL, G.UMULH, G.SMULH, G.UADDO, G.UADDE, G.USUBO, G.USUBE, G.PTR_ADD, G.PTRMASK,
  G.AND, G.OR, G.XOR, G.SHL, G.LSHR, G.ASHR, G.UBFX, G.SBFX, G.CTPOP, G.BITREVERSE, AG.FFBH_U32, AG.FFBL_B32,
  G.ICMP, G.SELECT, G.SMIN, G.SMAX, G.UMIN, G.UMAX, G.ABS, G.FNEG, G.FABS, AG.MAD_U64_U32, AG.S_BUFFER_LOAD,
  G.ANYEXT, G.ZEXT, G.SEXT, G.SEXT_INREG, G.TRUNC, G.BITCAST, G.INTTOPTR, G.PTRTOINT,
  G.ASSERT_ZEXT, G.ASSERT_SEXT, G.ASSERT_ALIGN,
  G.MERGE_VALUES, G.UNMERGE_VALUES, G.BUILD_VECTOR, G.CONCAT_VECTORS, G.EXTRACT_VECTOR_ELT, G.INSERT_VECTOR_ELT,
]));

function needsVectorUnit(mi: Instr): boolean {
  if (isPlainLoad(mi)) return mi.mem.align < 4 || !readsUnchangedMemory(mi);
  return !scalarOpcodes().has(mi.opcode) && varianceOf(mi) !== Variance.Never;
}

/** The uniform values that the vector unit computes, or that come from such. */
function findVectorValues(uniformity: Uniformity): Set<Reg> {
  const { fn, stops } = uniformity.waits.order;
  const found = new Set<Reg>();
  const add = (mi: Instr): void => {
    for (let i = 0; i < mi.numDefs; i++)
      if (isVirtual(mi.reg(i)) && !uniformity.isDivergent(mi.reg(i))) found.add(mi.reg(i));
  };
  for (const { block } of stops) for (let mi = block?.first; mi; mi = mi.next) if (needsVectorUnit(mi)) add(mi);
  for (const reg of found) for (const user of fn.regs.users(reg)) if (varianceOf(user) !== Variance.Never) add(user);
  return found;
}

/** Gives a bank to each phi that does not simply follow its sources. */
export function assignPhiBanks(uniformity: Uniformity): void {
  const { fn, stops } = uniformity.waits.order;
  const { regs } = fn;
  const vectorValues = lazy(() => findVectorValues(uniformity));
  for (const stop of stops) {
    for (let phi = stop.block?.first; phi?.opcode.isPhi; phi = phi.next) {
      const reg = phi.reg(0);
      const isDivergent = uniformity.isDivergent(reg);
      const isSettled = regs.bank(reg) !== undefined || regs.regClass(reg) !== undefined;
      if (isSettled || (!isDivergent && stop.cycle?.header !== stop)) continue;
      const perLane = regs.type(reg) === s1 ? Bank.vcc : Bank.vgpr;
      regs.setBank(reg, isDivergent || vectorValues().has(reg) ? perLane : Bank.sgpr);
    }
  }
}
