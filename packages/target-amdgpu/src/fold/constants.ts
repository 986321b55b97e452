// The readers of a move of a constant take the constant instead, also where they read it out of a REG_SEQUENCE.
import { type Instr, type Opcode, Pseudo, type Reg, isVirtual } from '@gisel/core';
import { type SubRegIndex, lazy } from '@gisel/core/target';
import { isInlineConstant } from '../inline-constants.js';
import { Op } from '../instructions/index.js';
import { RC } from '../register-classes.js';
import { Bank } from '../registers.js';
import { foldBitwise } from './bitwise.js';
import { classIn } from './fit.js';
import type { Folder } from './folder.js';
import { absorbFrameObject } from './frame-objects.js';
import { sameLanes } from './lanes.js';
import { readsOneLane } from './registers.js';
import { forwardSplat } from './splats.js';
import { substitute } from './substitute.js';
import { type Constant, bitsAt, isFrameObject, registerAt } from './values.js';

/** The first whose result has the right class replaces a copy of a constant. */
const movesByClass = lazy((): Opcode[] => [
  Op.S_MOV_B32,
  Op.V_MOV_B32_e32,
  Op.S_MOV_B64,
  Op.V_MOV_B64_PSEUDO,
  Op.V_ACCVGPR_WRITE_B32_e64,
  Op.AV_MOV_B32_IMM_PSEUDO,
]);

function turnIntoMove(f: Folder, copy: Instr, value: Constant): boolean {
  const [result, source] = [registerAt(copy, 0), registerAt(copy, 1)];
  // The allocator will give the source this very register.
  if (!isVirtual(result.reg) && f.regs.regClass(source.reg)?.contains(result.reg)) return false;
  const move = movesByClass().find(({ operands: [{ regClass }] }) => regClass && f.isWithin(result, regClass));
  const sourceClass = move && classIn(f, source, move.operands[1]);
  if (!sourceClass || result.subReg) return false;
  if (move.operands[0].regClass?.includes(RC.agpr_32)) {
    // An AGPR can be written only with an inline constant, or from a VGPR.
    const isInline = typeof value === 'bigint' && isInlineConstant(value, 'i32', f.gpu);
    if (!isInline && (move === Op.AV_MOV_B32_IMM_PSEUDO || f.bankOf(source.reg) === Bank.sgpr)) return false;
  }
  if (!source.subReg) f.regs.setClass(source.reg, sourceClass);
  f.rewrite(copy, move, [source]);
  return true;
}

function offer(f: Folder, move: Instr, user: Instr, i: number, value: Constant, isOnlyUse: boolean): void {
  if (readsOneLane(user, i)) {
    if (sameLanes(move, user)) f.rewriteAsMove(user, value);
  } else if (!isFrameObject(value) || !absorbFrameObject(user, i, value, isOnlyUse)) {
    if (user.opcode !== Pseudo.COPY || turnIntoMove(f, user, value)) substitute(f, user, i, value);
  }
}

/** A register that holds a constant: all of it, or just `part`. */
interface Holder {
  readonly reg: Reg;
  readonly part: SubRegIndex | undefined;
  readonly value: Constant;
}

/** What an operand that reads `subReg` of the holder gets, if that is known. */
function seenThrough({ part, value }: Holder, subReg: SubRegIndex | undefined): Constant | undefined {
  if (subReg === part) return value;
  return !part && typeof value === 'bigint' ? bitsAt(value, subReg) : undefined;
}

export function forwardConstant(f: Folder, move: Instr, constant: Constant): void {
  const holders: Holder[] = [{ reg: move.reg(0), part: undefined, value: constant }];
  for (const holder of holders) {
    const isOnlyUse = f.regs.hasOneUse(holder.reg);
    for (const user of f.regs.users(holder.reg)) {
      // Nothing folds into a phi, which may have very many operands.
      if (user.opcode.isPhi) continue;
      const isSequence = user.opcode === Pseudo.REG_SEQUENCE;
      if (isSequence && !isVirtual(user.reg(0))) continue;
      if (isSequence) forwardSplat(f, user);
      for (let i = 0; i < user.numExplicit; i++) {
        const value = user.reg(i) === holder.reg && user.isUse(i) ? seenThrough(holder, user.subReg(i)) : undefined;
        if (value === undefined) continue;
        const part = isSequence ? user.objectIf(i + 1, 'sub-register') : undefined;
        if (part) holders.push({ reg: user.reg(0), part, value });
        else offer(f, move, user, i, value, isOnlyUse);
      }
      if (typeof constant === 'bigint') foldBitwise(f, user);
    }
  }
}
