// Sources of vector instructions that negate, or take the absolute value, for free.
import { type Builder, G, InstrFlag, type MachineFunction, type Reg } from '@gisel/core';
import { type IntSlot, type Match, P, type RegSlot, type Term, type TypeTest } from '@gisel/core/target';
import { Modifier } from '../instructions/vector-formats.js';
import { RC, vgprClass } from '../register-classes.js';
import { definedBy, isVgpr } from './common.js';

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
  /** Its encoding has a second result where the absolute-value bits would be. */
  readonly withoutAbs?: boolean;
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

export function floatSource(
  name: string,
  type: TypeTest | undefined,
  { exact, withoutAbs }: ModifierOptions = {},
): ModifiedSource {
  return source(name, type, (m, reg, slot) => {
    const inner = negated(m.fn, reg, !exact);
    const absolute = withoutAbs ? undefined : definedBy(m.fn, inner ?? reg, G.FABS);
    m.bindReg(slot, absolute?.reg(1) ?? inner ?? reg);
    return (inner === undefined ? 0 : Modifier.Neg) | (absolute ? Modifier.Abs : 0);
  });
}

/** Both halves are negated or neither is, and there is no absolute value. */
export function packedSource(name: string, type: TypeTest, isFloat: boolean): ModifiedSource {
  return source(name, type, (m, reg, slot) => {
    const inner = isFloat ? negated(m.fn, reg, false) : undefined;
    m.bindReg(slot, inner ?? reg);
    return Modifier.OpSelHigh | (inner === undefined ? 0 : Modifier.Neg | Modifier.NegHigh);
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
