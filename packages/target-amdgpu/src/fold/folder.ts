// What the folds of one function share: questions about its registers, and edits that keep their flags true.
import {
  Builder,
  type Instr,
  type MachineFunction,
  type Opcode,
  Pseudo,
  type Reg,
  RegFlag,
  type VirtualRegisters,
  isVirtual,
} from '@gisel/core';
import { type RegBank, type RegClass, lazy } from '@gisel/core/target';
import { type Gpu, gpuOf } from '../gpu.js';
import { Op } from '../instructions/index.js';
import { RC, agprClass, bankOfPhysical, sgprClass, vectorClass, vgprClass } from '../register-classes.js';
import { Bank, registers } from '../registers.js';
import { type RegisterValue, type Value, bitsAt, isRegister, registerAt, setValue } from './values.js';

const moves = lazy(
  () =>
    new Set([
      Op.S_MOV_B32,
      Op.S_MOV_B64,
      Op.S_MOV_B64_IMM_PSEUDO,
      Op.V_MOV_B32_e32,
      Op.V_MOV_B32_e64,
      Op.V_MOV_B64_PSEUDO,
      Op.V_ACCVGPR_READ_B32_e64,
      Op.V_ACCVGPR_WRITE_B32_e64,
      Op.AV_MOV_B32_IMM_PSEUDO,
    ]),
);

/** Whether operand 0 gets the value of operand 1. A move with further operands may be one that an index redirects. */
export const isMove = ({ opcode, numOperands }: Instr): boolean =>
  opcode === Pseudo.COPY || (numOperands === 2 + opcode.reads.length && moves().has(opcode));

export class Folder {
  readonly regs: VirtualRegisters;
  readonly gpu: Gpu;
  readonly b: Builder;
  private readonly extended = new Set<Reg>();

  constructor(readonly fn: MachineFunction) {
    this.regs = fn.regs;
    this.gpu = gpuOf(fn.subtarget);
    this.b = new Builder(fn);
  }

  bankOf(reg: Reg): RegBank | undefined {
    return isVirtual(reg) ? this.regs.regClass(reg)?.bank : bankOfPhysical(reg);
  }

  /** The class of a virtual register, or of a part of one. None for SGPRs that do not start where a tuple may. */
  classOf({ reg, subReg }: RegisterValue): RegClass | undefined {
    const whole = this.regs.regClass(reg);
    if (!whole || !subReg) return whole;
    const { bits, offset } = subReg;
    if (bits % 32 !== 0) return undefined;
    if (whole.bank !== Bank.sgpr) {
      return [vgprClass, agprClass, vectorClass].find((inBank) => inBank(whole.bits)?.includes(whole))?.(bits);
    }
    if (offset % (bits > 64 ? 128 : bits) !== 0) return undefined;
    return bits === 32 ? RC.sgpr_32 : bits === 64 ? RC.sgpr_64 : sgprClass(bits);
  }

  /** Whether a register is certain to be in `regClass`, wherever it is allocated. */
  isWithin(value: RegisterValue, regClass: RegClass): boolean {
    const { reg, subReg } = value;
    if (!isVirtual(reg)) return regClass.contains(subReg ? registers.subRegister(reg, subReg) : reg);
    const own = this.classOf(value);
    return own !== undefined && regClass.includes(own);
  }

  /** The number that operand `i` is, or that a move has put in its register. */
  numberAt(mi: Instr, i: number): bigint | undefined {
    if (mi.isImm(i)) return mi.bigImm(i);
    const def = this.regs.def(mi.reg(i));
    return def && isMove(def) && def.isImm(1) && !def.subReg(0) ? bitsAt(def.bigImm(1), mi.subReg(i)) : undefined;
  }

  /** Makes `mi` another instruction with the same first result. Fields that `rest` does not reach are 0. */
  rewrite(mi: Instr, opcode: Opcode, rest: readonly Value[]): void {
    const values = [registerAt(mi, 0), ...rest];
    while (values.length < opcode.operands.length) values.push(0n);
    const operands = values.map((value) => (isRegister(value) ? value.reg : value));
    this.b.replace(mi, opcode, operands, mi.flags);
    values.forEach((value, i) => {
      if (isRegister(value)) setValue(mi, i, value);
    });
  }

  /** Makes `mi` a plain copy of a register, or a move of a 32-bit constant. */
  rewriteAsMove(mi: Instr, value: Value): void {
    const move = this.bankOf(mi.reg(0)) === Bank.sgpr ? Op.S_MOV_B32 : Op.V_MOV_B32_e32;
    this.rewrite(mi, isRegister(value) ? Pseudo.COPY : move, [value]);
  }

  /** Lets `reg` be read later than it was: no use is marked as its last any more. */
  extendLiveRange(reg: Reg): void {
    if (this.extended.has(reg)) return;
    this.extended.add(reg);
    this.clearKills(reg);
  }

  clearKills(reg: Reg): void {
    for (const user of this.regs.users(reg)) {
      for (let i = 0; i < user.numOperands; i++) if (user.reg(i) === reg) user.setRegFlag(i, RegFlag.Kill, false);
    }
  }

  /** Whether the readers of the result of `mi` could read all of operand `i` instead. */
  canBypass(mi: Instr, i: number): boolean {
    const regClass = this.regs.regClass(mi.reg(0));
    if (!regClass || mi.subReg(0) || mi.subReg(i) || !isVirtual(mi.reg(i))) return false;
    return this.isWithin(registerAt(mi, i), regClass);
  }

  /** Erases `mi`, whose readers read operand `i` instead. */
  bypass(mi: Instr, i: number): void {
    if (!mi.hasRegFlag(i, RegFlag.Kill)) {
      this.extendLiveRange(mi.reg(i));
      this.clearKills(mi.reg(0));
    } else this.extended.delete(mi.reg(i));
    this.regs.replaceUses(mi.reg(0), mi.reg(i));
    mi.erase();
  }
}
