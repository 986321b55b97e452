// What a source operand holds, as a value that can be carried to another operand.
import { type FrameObject, type Instr, type Reg, RegFlag, type SymbolRef } from '@gisel/core';
import type { SubRegIndex } from '@gisel/core/target';

export interface RegisterValue {
  readonly kind: 'reg';
  readonly reg: Reg;
  readonly subReg: SubRegIndex | undefined;
  readonly flags: number;
}

/** The same in every lane and at every moment. */
export type Constant = bigint | FrameObject | SymbolRef;
export type Value = Constant | RegisterValue;

export const isRegister = (value: Value): value is RegisterValue => typeof value === 'object' && value.kind === 'reg';

export const isFrameObject = (value: Value): value is FrameObject =>
  typeof value === 'object' && value.kind === 'frame-object';

export const register = (reg: Reg, flags = 0, subReg?: SubRegIndex): RegisterValue => ({
  kind: 'reg',
  reg,
  subReg,
  flags,
});

export const registerAt = (mi: Instr, i: number): RegisterValue => register(mi.reg(i), mi.regFlags(i), mi.subReg(i));

/** None for an operand that is never folded, such as a block. */
export function valueAt(mi: Instr, i: number): Value | undefined {
  if (mi.isReg(i)) return registerAt(mi, i);
  return mi.isImm(i) ? mi.bigImm(i) : (mi.objectIf(i, 'frame-object') ?? mi.objectIf(i, 'symbol'));
}

export function holds(mi: Instr, i: number, value: Value): boolean {
  if (typeof value === 'bigint') return mi.isImm(i) && mi.bigImm(i) === value;
  return isRegister(value) ? mi.reg(i) === value.reg && mi.subReg(i) === value.subReg : mi.operand(i) === value;
}

const CARRIED_FLAGS = [RegFlag.Kill, RegFlag.Dead, RegFlag.Undef];

export function setValue(mi: Instr, i: number, value: Value): void {
  if (typeof value === 'bigint') mi.setImm(i, value);
  else if (!isRegister(value)) mi.setObject(i, value);
  else {
    if (mi.reg(i) !== value.reg) mi.setReg(i, value.reg);
    mi.setSubReg(i, value.subReg);
    for (const flag of CARRIED_FLAGS) mi.setRegFlag(i, flag, (value.flags & flag) !== 0);
  }
}

/** What a sub-register of a register with this number holds, sign-extended. */
export const bitsAt = (value: bigint, part: SubRegIndex | undefined): bigint =>
  part ? BigInt.asIntN(part.bits, value >> BigInt(part.offset)) : value;

/** The places of a vector instruction's sources depend on its form. -1 if there is no such source. */
export const sourceIndex = (mi: Instr, place: 0 | 1 | 2): number => mi.opcode.operandIndex(SOURCES[place]);
const SOURCES = ['src0', 'src1', 'src2'];

/** An immediate field such as `clamp`, or 0 if this form has none. */
export function field(mi: Instr, name: string): number {
  const i = mi.opcode.operandIndex(name);
  return i < 0 ? 0 : mi.imm(i);
}

/** The `Modifier` bits of source `i`. */
export const modifiersOf = (mi: Instr, i: number): number =>
  i > 0 && mi.opcode.operands[i - 1].name.startsWith('mods') ? mi.imm(i - 1) : 0;

/** Whether nothing reads what it writes without naming it, such as SCC. */
export function implicitResultsAreDead(mi: Instr): boolean {
  for (let i = mi.numExplicit; i < mi.numOperands; i++) {
    if (mi.isDef(i) && !mi.hasRegFlag(i, RegFlag.Dead)) return false;
  }
  return true;
}
