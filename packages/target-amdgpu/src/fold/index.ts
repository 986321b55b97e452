// Operand folding. Selection puts every constant in a register and copies freely between banks; this pass moves those
// values into the operands that can take them, and erases the moves that are then unused.
//
// It requires selected code in SSA form, and visits each definition before its uses, so one walk is enough. It keeps
// every instruction encodable, but for the stack objects that frame-objects.ts leaves to the layout of the frame.
import { ControlFlow } from '@gisel/core/target';
import { type Instr, type Pass, Pseudo, isVirtual } from '@gisel/core';
import { foldChoice } from './bitwise.js';
import { forwardConstant } from './constants.js';
import { Folder, isMove } from './folder.js';
import { computeAddressInVgpr } from './frame-objects.js';
import { dropMaskOfLowHalf } from './high-bits.js';
import { dropRepeatedM0 } from './m0.js';
import { foldOutputModifier } from './output-modifiers.js';
import { forwardRegister } from './registers.js';
import { isRegister, valueAt } from './values.js';

/** Erases a move that nothing reads, then the moves that fed only it, then a sequence that fed only those. */
function eraseIfUnused({ regs }: Folder, move: Instr): void {
  let mi: Instr | undefined = move;
  for (; mi && isMove(mi) && regs.useCount(mi.reg(0)) === 0; mi = regs.def(mi.reg(1))) mi.erase();
  if (mi?.opcode === Pseudo.REG_SEQUENCE && regs.useCount(mi.reg(0)) === 0) mi.erase();
}

function foldMove(f: Folder, move: Instr): void {
  const value = valueAt(move, 1);
  if (value === undefined || !isVirtual(move.reg(0)) || move.subReg(0)) return;
  if (!isRegister(value)) forwardConstant(f, move, value);
  // A physical register may have changed by the time of a use.
  else if (!isVirtual(value.reg) || value.reg === move.reg(0)) return;
  else forwardRegister(f, move, value);
  eraseIfUnused(f, move);
  if (!move.erased) computeAddressInVgpr(f, move);
}

export const foldOperands: Pass = {
  name: 'si-fold-operands',
  run(fn) {
    if (!fn.properties.isSSA)
      throw fn.error(undefined, `'${fn.name}' must be in SSA form for its operands to be folded`);
    const f = new Folder(fn);
    for (const block of ControlFlow.of(fn).reversePostOrder) {
      for (let mi = block.first; mi; mi = mi.next) {
        if (mi.erased) continue;
        foldChoice(f, mi);
        if (isMove(mi)) foldMove(f, mi);
        else if (!dropMaskOfLowHalf(f, mi)) foldOutputModifier(f, mi);
      }
      dropRepeatedM0(block);
    }
  },
};
