// What rules in code ask of their operands.
import { type Builder, G, type Instr, type Opcode, Pseudo, type Reg } from '@gisel/core';
import { type Emitter, P, type SelectionRule, bankOf, loopAround, narrowClass, rule } from '@gisel/core/target';
import { Extend, Shift } from '../instructions/operands.js';
import { generalClassOf, gpr32, gpr64, gprBank, sub32, zeroOf } from '../registers.js';

/** How many instructions a rule looks through. A chain of them may be of any length. */
export const MAX_DEPTH = 8;

/** A rule for each of these opcodes, where the result is in a general register. */
export const onIntegers = (emit: Emitter, ...roots: Opcode[]): SelectionRule[] =>
  roots.map((root) => rule(P.op(root, [], { bank: gprBank }), emit));

export const bitsIn = ({ fn }: Builder, reg: Reg): number => fn.regs.type(reg).bits;

export const isInGpr = ({ fn }: Builder | Instr, reg: Reg): boolean => bankOf(fn, reg) === gprBank;

function constantDef({ fn: { regs } }: Instr, reg: Reg): Instr | undefined {
  const def = regs.def(reg);
  const integer = def?.opcode === G.INTTOPTR ? regs.def(def.reg(1)) : def;
  return integer?.opcode === G.CONSTANT ? integer : undefined;
}

/** NaN unless it is a constant. It is rounded beyond 53 bits. */
export const constantIn = (user: Instr, reg: Reg): number => constantDef(user, reg)?.imm(1) ?? NaN;

export const bigConstantIn = (user: Instr, reg: Reg): bigint | undefined => constantDef(user, reg)?.bigImm(1);

export function orZero(user: Instr, reg: Reg): Reg {
  const { regs } = user.fn;
  const def = regs.def(reg);
  const isZero = def?.opcode === G.FCONSTANT ? def.object(1, 'float').bits === 0n : constantIn(user, reg) === 0;
  return isZero && regs.bank(reg) === gprBank ? zeroOf(regs.type(reg).bits) : reg;
}

/** The low half of an integer, or the integer with any bits on top. */
export function resized(b: Builder, reg: Reg, bits: number): Reg {
  const { regs } = b.fn;
  const present = bitsIn(b, reg);
  if (present === bits) return reg;
  const def = regs.def(reg);
  const isCast = def?.opcode === G.TRUNC || def?.opcode === G.ANYEXT || def?.opcode === G.SEXT;
  if (isCast) return def.reg(1);
  narrowClass(b.fn, reg, generalClassOf(present));
  if (present < bits) return b.insert(Pseudo.SUBREG_TO_REG, [gpr64, 0, reg, sub32]).reg(0);
  return b.insert(Pseudo.EXTRACT_SUBREG, [gpr32, reg, sub32]).reg(0);
}

/** What defines `reg`, if `user` may do that work again: it would not then be done more often, in a loop. */
export function nearby(user: Instr, reg: Reg): Instr | undefined {
  const { fn, block } = user;
  const def = fn.regs.def(reg);
  if (!def || def.block === block) return def;
  return fn.machine.options.optLevel > 0 && loopAround(def.block) === loopAround(block) ? def : undefined;
}

/** The same, if nothing else needs it. */
export const onlyFor = (user: Instr, reg: Reg): Instr | undefined =>
  user.fn.regs.hasOneUse(reg) ? nearby(user, reg) : undefined;

/** A register, and what an instruction does to it on the way in: a `Shift` or an `Extend`, with its amount. */
export interface Modified {
  readonly reg: Reg;
  readonly by: number;
}

const SHIFTS = new Map<Opcode, Shift>([
  [G.SHL, Shift.LSL],
  [G.LSHR, Shift.LSR],
  [G.ASHR, Shift.ASR],
  [G.ROTR, Shift.ROR],
]);

export function shiftedIn(user: Instr, reg: Reg, mayRotate = false): Modified | undefined {
  const def = nearby(user, reg);
  const kind = def && SHIFTS.get(def.opcode);
  if (!def || kind === undefined || (kind === Shift.ROR && !mayRotate)) return undefined;
  const amount = constantIn(def, def.reg(2));
  return amount >= 0 && amount < def.type(0).bits ? { reg: def.reg(1), by: kind + amount } : undefined;
}

const MASKS = new Map([
  [0xff, Extend.UXTB],
  [0xffff, Extend.UXTH],
  [0xffffffff, Extend.UXTW],
]);
const SIGN_EXTENSIONS = new Map([
  [8, Extend.SXTB],
  [16, Extend.SXTH],
  [32, Extend.SXTW],
]);

/** Its register may have 64 bits, of which the top half does not count. */
export function extensionBy(def: Instr | undefined): Modified | undefined {
  let by: Extend | undefined;
  if (def?.opcode === G.AND) by = MASKS.get(constantIn(def, def.reg(2)));
  else if (def?.opcode === G.SEXT_INREG) by = SIGN_EXTENSIONS.get(def.imm(2));
  else if (def?.opcode === G.ZEXT) by = Extend.UXTW;
  else if (def?.opcode === G.SEXT) by = Extend.SXTW;
  return def && by !== undefined ? { reg: def.reg(1), by } : undefined;
}

/** An extension that may then be shifted left by up to 4. */
export function extendedIn(user: Instr, reg: Reg): Modified | undefined {
  const shifted = shiftedIn(user, reg);
  const amount = shifted?.by ?? 0;
  const outer = amount <= 4 ? extensionBy(nearby(user, shifted?.reg ?? reg)) : undefined;
  if (!outer) return undefined;
  const inner = extensionBy(onlyFor(user, outer.reg));
  const isSigned = ({ by }: Modified): boolean => by >= Extend.SXTB.valueOf();
  const isNarrower = inner && inner.by % 32 < outer.by % 32 && (isSigned(outer) || !isSigned(inner));
  const { reg: source, by } = isNarrower ? inner : outer;
  return { reg: source, by: by + amount };
}
