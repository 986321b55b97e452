import { registerPool } from '../analysis/register-pool.js';
import type { Block } from '../ir/block.js';
import { type Reg, RegFlag, isPhysical } from '../ir/register.js';

/** For a block that is made after allocation: works out its live-ins from its instructions and its successors'. */
export function findLiveIns(block: Block): void {
  const { registers } = block.fn.machine.target;
  const live = new Set<Reg>(block.successors.flatMap(({ liveIns }) => liveIns.flatMap((reg) => registers.units(reg))));
  for (let mi = block.last; mi; mi = mi.prev) {
    for (let i = 0; i < mi.numOperands; i++) {
      if (mi.isDef(i) && isPhysical(mi.reg(i))) for (const unit of registers.units(mi.reg(i))) live.delete(unit);
    }
    for (let i = 0; i < mi.numOperands && !mi.opcode.isDebug; i++) {
      if (!mi.isUse(i) || !isPhysical(mi.reg(i)) || mi.hasRegFlag(i, RegFlag.Undef)) continue;
      for (const unit of registers.units(mi.reg(i))) live.add(unit);
    }
  }
  const pool = registerPool(block.fn);
  block.liveIns.length = 0;
  block.liveIns.push(...[...live].filter((unit) => !pool.isReserved(unit)).sort((a, b) => a - b));
}
