// Puts a value in a source operand. Where it does not fit, another form of the instruction may take it.
import { type Instr, type Opcode, Pseudo, RegFlag } from '@gisel/core';
import { Op, formOf, isAvailable, opcodeNamed } from '../instructions/index.js';
import { commuted, operandsOf } from '../operand-legality.js';
import { RC } from '../register-classes.js';
import { R } from '../registers.js';
import { classIn, fits } from './fit.js';
import type { Folder } from './folder.js';
import { bySelectingHalves } from './packed.js';
import { isVccFree } from './physical.js';
import { type Value, field, isRegister, register, registerAt, setValue, sourceIndex } from './values.js';

/** Makes operand `i` the value and returns true, or else changes nothing. */
type Way = (f: Folder, mi: Instr, i: number, value: Value) => boolean;

function put(f: Folder, mi: Instr, i: number, value: Value): true {
  if (isRegister(value)) {
    const regClass = classIn(f, value, operandsOf(mi.opcode)[i]);
    if (regClass && !value.subReg) f.regs.setClass(value.reg, regClass);
    f.extendLiveRange(value.reg);
  }
  setValue(mi, i, value);
  return true;
}

const asItIs: Way = (f, mi, i, value) => fits(f, mi, i, value) && put(f, mi, i, value);

/** The long form of a multiply-accumulate whose addend need not be its result, if it has one. */
export function untiedForm({ gpu }: Folder, { opcode }: Instr): Opcode | undefined {
  const form = formOf(opcode);
  const untied = form?.row.untied && form.encoding === 'vop3' ? opcodeNamed(form.row.untied + form.suffix) : undefined;
  return untied && isAvailable(untied, gpu) ? untied : undefined;
}

export function untie(mi: Instr, untied: Opcode): void {
  mi.setOpcode(untied);
  while (mi.numExplicit < untied.operands.length) mi.addImm(0);
}

const byUntying: Way = (f, mi, i, value) => {
  const untied = untiedForm(f, mi);
  if (!untied || !fits(f, mi, i, value, untied)) return false;
  untie(mi, untied);
  return put(f, mi, i, value);
};

const asSetterOfConstant: Way = (_, mi, i, value) => {
  if (mi.opcode !== Op.S_SETREG_B32 || typeof value !== 'bigint') return false;
  mi.setOpcode(Op.S_SETREG_IMM32_B32).setImm(i, value);
  return true;
};

const isVgpr = (f: Folder, mi: Instr, i: number, regClass = RC.vgpr_32): boolean =>
  mi.isReg(i) && f.isWithin(registerAt(mi, i), regClass);

/** In a short form only the first source is free. */
const byCommuting: Way = (f, mi, i, value) => {
  const encoding = formOf(mi.opcode)?.encoding;
  const first = i - 1;
  if ((encoding !== 'vop2' && encoding !== 'vopc') || i !== sourceIndex(mi, 1)) return false;
  const opcode = commuted(mi.opcode, f.gpu);
  if (!opcode || !isVgpr(f, mi, first, opcode.operands[i].regClass) || mi.sameOperand(first, mi, i)) return false;
  if (!fits(f, mi, i, value, opcode, first)) return false;
  setValue(mi.setOpcode(opcode), i, registerAt(mi, first));
  return put(f, mi, first, value);
};

/** Before GFX10, only the short form of an addition has room for a literal, and its carry goes to VCC. */
const byShrinking: Way = (f, mi, i, value) => {
  const form = formOf(mi.opcode);
  const hasCarryOutAlone = form && mi.numDefs === 2 && '_e32' in form.row.format && sourceIndex(mi, 2) < 0;
  if (!hasCarryOutAlone || f.gpu.hasVop3Literal || isRegister(value) || field(mi, 'clamp')) return false;
  const short = opcodeNamed(`${form.base}_e32`);
  const isFirst = i === sourceIndex(mi, 0);
  const [opcode, other] = isFirst ? [short, i + 1] : [commuted(short, f.gpu), i - 1];
  if (!opcode || !isVgpr(f, mi, other) || !fits(f, mi, i, value, opcode, 1) || !isVccFree(mi)) return false;
  const carry = mi.reg(1);
  if (!f.regs.regClass(carry)) return false;
  f.rewrite(mi, opcode, [value, registerAt(mi, other)]);
  if (f.regs.useCount(carry) === 0) mi.setRegFlag(mi.numExplicit, RegFlag.Dead);
  else setValue(f.b.after(mi).insert(Pseudo.COPY, [carry, R.vcc]), 1, register(R.vcc, RegFlag.Kill));
  return true;
};

/** The cheapest first. */
const WAYS: readonly Way[] = [bySelectingHalves, asItIs, byUntying, asSetterOfConstant, byCommuting, byShrinking];

/** Operands that the table does not describe stay as they are, and so do those that SDWA cuts into pieces. */
export function substitute(f: Folder, mi: Instr, i: number, value: Value): boolean {
  const form = formOf(mi.opcode);
  if (!form || form.encoding === 'sdwa' || i >= mi.opcode.operands.length) return false;
  for (let n = 0; n < WAYS.length; n++) if (WAYS[n](f, mi, i, value)) return true;
  return false;
}
