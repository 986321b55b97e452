// Copies, spills and reloads, and instructions that reach into a spill slot themselves.
import { type Builder, type FrameObject, type Instr, NO_REG, type Opcode, type Reg } from '@gisel/core';
import type { RegClass, RegisterUsage } from '@gisel/core/target';
import { letterOf } from './instructions/describe.js';
import { WIDE, bySize, instructions, op } from './instructions/index.js';
import { type Operand, at } from './instructions/row.js';
import { gprBank, gr64, partOf, registers, vr128 } from './registers.js';

const [STORE, LOAD] = [bySize('MOV_mr'), bySize('MOV_rm')];

const isGeneral = (reg: Reg): boolean => registers.smallestClassOf(reg)?.bank === gprBank;

/** A narrow value is copied with all 32 bits, so as not to wait for what was there. */
function copy(b: Builder, to: Reg, from: Reg): boolean {
  if (isGeneral(to) && isGeneral(from)) {
    if (gr64.contains(to) && gr64.contains(from)) b.insert(op('MOVQ_rr'), [to, from]);
    else b.insert(op('MOVL_rr'), [partOf(to, 32), partOf(from, 32)]);
  } else if (vr128.contains(to) && vr128.contains(from)) b.insert(op('MOVAPS_xx'), [to, from]);
  else if (vr128.contains(to) && isGeneral(from))
    b.insert(op(gr64.contains(from) ? 'MOVQ_xr' : 'MOVD_xr'), [to, atLeast32(from)]);
  else if (isGeneral(to) && vr128.contains(from))
    b.insert(op(gr64.contains(to) ? 'MOVQ_rx' : 'MOVD_rx'), [atLeast32(to), from]);
  else return false;
  return true;
}

const atLeast32 = (reg: Reg): Reg => (gr64.contains(reg) ? reg : partOf(reg, 32));

/** A function may distrust its caller's alignment, and saves registers before it realigns the stack. */
const vectorMove = ({ align, calleeSaved }: FrameObject, letters: string): Opcode =>
  op(`${align >= 16 && calleeSaved === NO_REG ? 'MOVAPS' : 'MOVUPS'}_${letters}`);

/** The opcode that differs from that of `mi` only in having memory for operand `i`. */
export function memoryForm({ opcode }: Instr, i: number, regClass: RegClass): Opcode | undefined {
  const line = instructions.row(opcode)?.line;
  const n = line?.operands.findIndex(({ index }) => index === i) ?? -1;
  // In memory, a bit's number may reach beyond the operand.
  if (!line || n < 0 || /^bt/.test(line.stem) || line.operands.some(({ kind }) => kind.startsWith('m')))
    return undefined;
  const wide = opcode.name.endsWith(WIDE) ? WIDE : '';
  const letters = line.operands.map(({ kind }, each) => (each === n ? 'm' : letterOf(kind))).join('');
  const form = instructions.named(`${line.stem.toUpperCase()}_${letters}${wide}`);
  const operands = form && instructions.row(form)?.line?.operands;
  const isAlike = ({ isRead, isWritten }: Operand, each: number): boolean =>
    isRead === line.operands[each].isRead && isWritten === line.operands[each].isWritten;
  if (!operands?.every(isAlike)) return undefined;
  const bits = Number(operands[n].kind.slice(1));
  return (operands[n].isWritten ? bits === regClass.bits : bits <= regClass.bits) ? form : undefined;
}

export const moves: Pick<RegisterUsage, 'copy' | 'spill' | 'reload' | 'folding'> = {
  copy,
  spill: (b, reg, regClass, slot) =>
    b.insert(regClass.bank === gprBank ? STORE(regClass.bits) : vectorMove(slot, 'mx'), [...at(slot), reg]),
  reload: (b, reg, regClass, slot) =>
    b.insert(regClass.bank === gprBank ? LOAD(regClass.bits) : vectorMove(slot, 'xm'), [reg, ...at(slot)]),
  folding: { memoryForm, address: (slot) => at(slot) as (Reg | FrameObject)[] },
};
