// From an instruction of machine IR to one of machine code.
import { McInst } from '../contracts/mc-inst.js';
import type { GiselError } from '../diagnostics.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import { runsInlineAssembly } from '../ir/inline-assembly.js';
import type { Instr } from '../ir/instr.js';
import { type Reg, isVirtual } from '../ir/register.js';
import type { Symbols } from './symbols.js';

/** Whether it stands for no machine code. */
export function emitsNothing(mi: Instr): boolean {
  if (mi.opcode !== Pseudo.INLINEASM) return mi.opcode.isMeta || mi.opcode === Pseudo.BUNDLE;
  return !runsInlineAssembly(mi);
}

export function unexpanded(mi: Instr): GiselError {
  return mi.fn.error(mi, `${mi.opcode.name} has no machine form: a pass that comes before emission has not run`);
}

export function physical(mi: Instr, i: number): Reg {
  const reg = mi.reg(i);
  if (isVirtual(reg)) throw unexpanded(mi);
  return reg;
}

export class Lowering {
  private inst: McInst | undefined = undefined;

  constructor(private readonly symbols: Symbols) {}

  /** The result is good until the next call. */
  lower(mi: Instr): McInst {
    const { opcode } = mi;
    const { fn } = mi.block;
    const row = fn.machine.target.instructions.row(opcode);
    if (!row || opcode.isGeneric) throw unexpanded(mi);
    const inst = (this.inst ??= new McInst(opcode, row, fn.subtarget, fn.module.source));
    inst.opcode = opcode;
    inst.row = row;
    inst.subtarget = fn.subtarget;
    inst.origin = mi.position >= 0 ? mi.position : fn.symbol.position;
    const { packed } = mi;
    for (let i = 0, count = opcode.operands.length; i < count; i++) {
      const operand = packed[i];
      if (typeof operand === 'number') {
        if (mi.isReg(i)) inst.setReg(i, physical(mi, i));
        else inst.setValue(i, mi.imm(i));
      } else if (typeof operand !== 'bigint') inst.setValue(i, this.symbols.addressIn(mi, i));
      else inst.setValue(i, Number.isSafeInteger(Number(operand)) ? Number(operand) : operand);
    }
    return inst;
  }
}
