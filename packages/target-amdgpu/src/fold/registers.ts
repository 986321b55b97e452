// The readers of a copy read its source instead.
import { type Instr, Pseudo, RegFlag, isVirtual } from '@gisel/core';
import { Kind, kindOf } from '../finish/kinds.js';
import { Op } from '../instructions/index.js';
import { readsPhysical } from '../physical-operands.js';
import { Bank, R } from '../registers.js';
import type { Folder } from './folder.js';
import { carriesOutOfLoop, sameLanes } from './lanes.js';
import { substitute } from './substitute.js';
import { type RegisterValue, register, setValue } from './values.js';

/** Whether operand `i` is the VGPR that it takes one lane of. */
export const readsOneLane = ({ opcode }: Instr, i: number): boolean =>
  i === 1 && (opcode === Op.V_READFIRSTLANE_B32 || opcode === Op.V_READLANE_B32);

export function forwardRegister(f: Folder, copy: Instr, { reg, subReg, flags }: RegisterValue): void {
  const result = copy.reg(0);
  const source = register(reg, flags & RegFlag.Undef, subReg);
  // A copy between sizes, as between a boolean and a lane mask, is a conversion.
  if ((subReg ?? f.regs.regClass(reg))?.bits !== f.regs.regClass(result)?.bits) return;
  const isScalar = f.bankOf(reg) === Bank.sgpr;
  const broadcasts = isScalar && f.bankOf(result) !== Bank.sgpr;
  const dependsOnLanes = readsPhysical(copy, R.exec);
  // A scalar pointer is added to an offset half by half. llc leaves it in VGPRs at this point.
  const foldsParts = broadcasts && !subReg && !copy.fn.machine.options.matchLLVM;

  for (const user of f.regs.users(result)) {
    if (user.opcode.isPhi) continue;
    if (dependsOnLanes ? !sameLanes(copy, user) : broadcasts && carriesOutOfLoop(copy, user)) continue;
    for (let i = 0; i < user.numExplicit; i++) {
      if (user.reg(i) !== result || !user.isUse(i)) continue;
      if (user.subReg(i)) {
        if (foldsParts && kindOf(user.opcode) === Kind.VectorAlu && !readsOneLane(user, i))
          substitute(f, user, i, register(reg, source.flags, user.subReg(i)));
      } else if (user.opcode === Pseudo.COPY) {
        if (!isVirtual(user.reg(0)) || copy.numOperands > 2) continue;
        f.extendLiveRange(reg);
        setValue(user, i, source);
      } else if (isScalar && readsOneLane(user, i)) {
        if (!sameLanes(copy, user)) continue;
        f.extendLiveRange(reg);
        f.rewriteAsMove(user, source);
      } else substitute(f, user, i, source);
    }
  }
}
