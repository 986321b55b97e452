// What rules in code do with their operands.
import { type Builder, G, type Instr, type Opcode, type Operand, Pseudo, type Reg } from '@gisel/core';
import { canFoldInto, narrowClass } from '@gisel/core/target';
import { gprBank, gr64, integerClassOf, sub16, sub32, sub8 } from '../registers.js';
import { AddressMode, constantIn } from './addresses.js';

export const bitsIn = ({ fn }: Builder, reg: Reg): number => fn.regs.type(reg).bits;

export const isRead = ({ fn }: Builder, reg: Reg): boolean => fn.regs.useCount(reg) > 0;

/** Like `constantIn`, and the constant may have been cast to a pointer. */
export function immediateIn(user: Instr, reg: Reg): number {
  const def = user.fn.regs.def(reg);
  return constantIn(user, def?.opcode === G.INTTOPTR ? def.reg(1) : reg);
}

/** The low `bits` of an integer, or the integer with any bits on top. */
export function resized(b: Builder, reg: Reg, bits: number): Reg {
  const present = bitsIn(b, reg);
  if (present === bits) return reg;
  narrowClass(b.fn, reg, integerClassOf(present));
  if (present < bits) return b.insert(Pseudo.SUBREG_TO_REG, [gr64, 0, reg, sub32]).reg(0);
  return b
    .insert(Pseudo.EXTRACT_SUBREG, [integerClassOf(bits), reg, bits === 8 ? sub8 : bits === 16 ? sub16 : sub32])
    .reg(0);
}

/** What `reg` was extended or cut from, if the two have the same low half, or else itself. */
export function uncast({ fn }: Builder, reg: Reg): Reg {
  const def = fn.regs.def(reg);
  const isCast = def?.opcode === G.TRUNC || def?.opcode === G.ANYEXT;
  return isCast && fn.regs.bank(def.reg(1)) === gprBank ? def.reg(1) : reg;
}

/** The low `bits` of `reg`, of which there are at most 32. */
export const lowPart = (b: Builder, reg: Reg, bits: number): Reg =>
  bitsIn(b, reg) === bits ? reg : resized(b, uncast(b, reg), bits);

const isLoad = ({ opcode }: Instr): boolean => opcode === G.LOAD || opcode === G.ZEXTLOAD || opcode === G.SEXTLOAD;

/** The load of any kind that defines `reg`, if `root` can do it instead. */
export function foldableLoad(reg: Reg, root: Instr): Instr | undefined {
  const def = root.fn.regs.def(reg);
  return def && isLoad(def) && canFoldInto(def, root) ? def : undefined;
}

/** The same, if it fills its register. */
export function foldableWhole(reg: Reg, root: Instr): Instr | undefined {
  const load = foldableLoad(reg, root);
  return load && load.mem.bits === load.type(0).bits ? load : undefined;
}

/** Builds an instruction that makes the access of `access`, whose address goes between `before` and `after`. */
export function insertAccess(
  b: Builder,
  opcode: Opcode,
  before: readonly Operand[],
  access: Instr,
  ...after: Operand[]
): Instr {
  const pointer = access.reg(Math.max(1, access.numDefs));
  const mi = b.insert(opcode, [...before, ...AddressMode.of(pointer, access).operands, ...after]);
  mi.memory = access.memory;
  return mi;
}

/** The low `bits` of a constant, as a signed number. */
export const wrapped = (value: number, bits: number): number =>
  bits >= 32 ? value | 0 : (value << (32 - bits)) >> (32 - bits);
