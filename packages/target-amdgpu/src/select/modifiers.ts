// Sources of vector instructions that negate, or take the absolute value, for free.
import { type Builder, G, InstrFlag, type MachineFunction, type Reg, s16, s32 } from '@gisel/core';
import { type IntSlot, type Match, P, type RegSlot, type Term, type TypeTest } from '@gisel/core/target';
import { Modifier } from '../instructions/vector-formats.js';
import { RC, vgprClass } from '../register-classes.js';
import { constantIn, definedBy, isVgpr } from './common.js';

/** A term for a source, and the two operands that it becomes. */
export interface ModifiedSource {
  readonly term: Term;
  readonly modifiers: IntSlot;
  readonly value: (m: Match, b: Builder) => Reg;
}

/** An instruction that quiets NaNs and flushes denormals anyway may also take `-0.0 - x` as a negation. */
function negated(fn: MachineFunction, reg: Reg, canonicalizes: boolean): Reg | undefined {
  const def = fn.regs.def(fn.regs.skipCopies(reg));
  if (def?.opcode === G.FNEG) return def.reg(1);
  if (!canonicalizes || def?.opcode !== G.FSUB) return undefined;
  const minuend = fn.regs.def(def.reg(1));
  if (minuend?.opcode !== G.FCONSTANT) return undefined;
  const { value } = minuend.object(1, 'float');
  return Object.is(value, -0) || (value === 0 && def.has(InstrFlag.NoSignedZeros)) ? def.reg(2) : undefined;
}

export interface ModifierOptions {
  /** The instruction only moves bits. */
  readonly exact?: boolean;
}

function source(
  name: string,
  type: TypeTest | undefined,
  bind: (m: Match, reg: Reg, slot: RegSlot) => number,
): ModifiedSource {
  const slot = P.reg(name);
  const asRead = P.reg(`${name} as read`);
  const modifiers = P.int(`${name} modifiers`);
  const match = (reg: Reg, m: Match): boolean => {
    m.bindReg(asRead, reg);
    m.bindValue(modifiers, bind(m, reg, slot));
    return true;
  };
  // Looking through a copy may find an SGPR, which the constant bus has no room for.
  const value = (m: Match, b: Builder): Reg => {
    const reg = m.reg(slot);
    if (reg === m.reg(asRead) || isVgpr(m.fn, reg) || !isVgpr(m.fn, m.reg(asRead))) return reg;
    return b.copy(vgprClass(m.type(slot).bits) ?? RC.vgpr_32, reg);
  };
  return { term: P.custom(name, [slot, asRead, modifiers], match, { type, size: 0 }), modifiers, value };
}

/** Binds `slot` to what `reg` is the negation or absolute value of, and gives the modifiers that say so. */
function peelSign(m: Match, reg: Reg, slot: RegSlot, { exact }: ModifierOptions): number {
  const inner = negated(m.fn, reg, !exact);
  const absolute = definedBy(m.fn, inner ?? reg, G.FABS);
  m.bindReg(slot, absolute?.reg(1) ?? inner ?? reg);
  return (inner === undefined ? 0 : Modifier.Neg) | (absolute ? Modifier.Abs : 0);
}

export function floatSource(name: string, type: TypeTest | undefined, options: ModifierOptions = {}): ModifiedSource {
  return source(name, type, (m, reg, slot) => peelSign(m, reg, slot, options));
}

/** Both halves are negated or neither is, and there is no absolute value. */
export function packedSource(name: string, type: TypeTest, isFloat: boolean): ModifiedSource {
  return source(name, type, (m, reg, slot) => {
    const inner = isFloat ? negated(m.fn, reg, false) : undefined;
    m.bindReg(slot, inner ?? reg);
    return Modifier.OpSelHigh | (inner === undefined ? 0 : Modifier.Neg | Modifier.Abs);
  });
}

/** The word that a half is the high half of. */
function wordAbove(fn: MachineFunction, half: Reg): Reg | undefined {
  const def = fn.regs.def(half);
  if (def?.opcode === G.UNMERGE_VALUES && def.numOperands === 3) return def.reg(1) === half ? def.reg(2) : undefined;
  const shift = def?.opcode === G.TRUNC ? definedBy(fn, def.reg(1), G.LSHR) : undefined;
  return shift?.type(0) === s32 && constantIn(fn, shift.reg(2)) === 16n ? shift.reg(1) : undefined;
}

/** A float, or a half that the instruction extends itself. */
export function mixedSource(name: string): ModifiedSource {
  return source(name, s32, (m, reg, slot) => {
    const { fn } = m;
    const outer = peelSign(m, reg, slot, {});
    const extension = definedBy(fn, m.reg(slot), G.FPEXT);
    if (extension?.type(1) !== s16) return outer;
    m.bindReg(slot, extension.reg(1));
    // An absolute value outside the extension comes after a negation inside, and the hardware has them the other way.
    const sign = outer & Modifier.Abs ? outer : outer ^ peelSign(m, extension.reg(1), slot, {});
    const word = wordAbove(fn, m.reg(slot));
    if (word !== undefined) m.bindReg(slot, word);
    return sign | Modifier.OpSelHigh | (word === undefined ? 0 : Modifier.OpSel);
  });
}

/** A source that would gain nothing from modifiers. It makes its pattern larger than one that has them. */
export function unmodifiedSource(slot: RegSlot, type: TypeTest | undefined): Term {
  const match = (reg: Reg, m: Match): boolean => {
    m.bindReg(slot, reg);
    return !definedBy(m.fn, reg, G.FNEG) && !definedBy(m.fn, reg, G.FABS);
  };
  return P.custom(slot.name, [slot], match, { type, size: 1 });
}
