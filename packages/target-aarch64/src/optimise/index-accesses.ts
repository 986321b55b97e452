// Makes pre- and post-indexed loads and stores, which add the step of their pointer. Requires allocated code.
import { Builder, type Instr, type Pass, type Reg } from '@gisel/core';
import { fitsSigned } from '@gisel/core/target';
import { inForm } from '../instructions/index.js';
import { formAt } from '../instructions/memory.js';
import type { AccessForm } from '../instructions/row.js';
import { SP } from '../registers.js';
import {
  type OffsetAccess,
  WINDOW,
  accessBy,
  forgetKills,
  isBarrier,
  isInBody,
  refersTo,
  overlap,
} from './accesses.js';

/** NaN unless it adds a constant to a register in place. */
function stepOf(mi: Instr): number {
  const sign = mi.opcode.name === 'ADDXri' ? 1 : mi.opcode.name === 'SUBXri' ? -1 : NaN;
  const isInPlace = sign && mi.reg(0) === mi.reg(1) && mi.reg(0) !== SP && mi.isImm(2) && isInBody(mi);
  return isInPlace ? sign * mi.imm(2) : NaN;
}

/** The accesses through `base` on one side of `step`, nearest first, as far as anything else names it. */
function accessesBeside(step: Instr, base: Reg, side: 'prev' | 'next'): OffsetAccess[] {
  const found: OffsetAccess[] = [];
  for (let mi = step[side], left = WINDOW; mi && left > 0 && !isBarrier(mi); mi = mi[side]) {
    if (mi.opcode.isDebug) continue;
    left--;
    if (!refersTo(mi, base)) continue;
    const access = accessBy(mi);
    if (access?.base !== base || access.regs.some((reg) => overlap(reg, base))) break;
    found.push(access);
  }
  return found;
}

function fold(b: Builder, step: Instr, by: number, side: 'prev' | 'next'): boolean {
  const base = step.reg(0);
  const accesses = accessesBeside(step, base, side);
  // What each offset is from the pointer before its step, and what those that the step passes gain.
  const [lead, gain] = side === 'prev' ? [0, -by] : [by, by];
  const chosen = accesses.findIndex(({ offset }) => offset + lead === 0 || offset + lead === by);
  if (chosen < 0) return false;
  const [access, passed] = [accesses[chosen], accesses.slice(0, chosen)];
  const fits = access.isPair ? formAt(access, by) !== undefined : fitsSigned(by, 9);
  if (!fits || !passed.every((each) => formAt(each, each.offset + gain))) return false;

  for (const each of passed) {
    const { mi, offset } = each;
    mi.setOpcode(inForm(mi.opcode, formAt(each, offset + gain) as AccessForm)).setImm(
      mi.numOperands - 1,
      offset + gain,
    );
  }
  const { mi, regs, offset } = access;
  forgetKills(...(side === 'prev' ? ([mi, step] as const) : ([step, mi] as const)));
  const opcode = inForm(mi.opcode, offset + lead === 0 ? 'post' : 'pre');
  b.replace(mi, opcode, mi.opcode.mayStore ? [base, ...regs, base, by] : [...regs, base, base, by], mi.flags);
  step.erase();
  return true;
}

export const indexAccesses: Pass = {
  name: 'aarch64-index-accesses',
  run(fn) {
    const b = new Builder(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        const by = stepOf(mi);
        if (by && !fold(b, mi, by, 'prev')) fold(b, mi, by, 'next');
      }
    }
  },
};
