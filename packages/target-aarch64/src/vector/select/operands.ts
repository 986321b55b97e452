// What the rules for vectors ask of their operands, and how they name instructions.
import { type Builder, G, type Instr, type LLT, type Opcode, type Operand, Pseudo, type Reg } from '@gisel/core';
import { type Emitter, P, type RegClass, type SelectionRule, narrowClass, rule } from '@gisel/core/target';
import { op } from '../../instructions/index.js';
import { shapeName } from '../../instructions/vector-shapes.js';
import { floatClassOf, fpr128, fpr64, registers, sub64 } from '../../registers.js';
import { nearby } from '../../select/operands.js';
import { constantLanes, constantOfLanes, defOf, halfIn, splatConstant } from '../build.js';
import { DUP } from '../opcodes.js';

const VECTOR = { type: ({ isVector }: LLT): boolean => isVector };

export const onVectors = (emit: Emitter, ...roots: Opcode[]): SelectionRule[] =>
  roots.map((root) => rule(P.op(root, [], VECTOR), emit));

/** Where a result goes: a register, or with `undefined` a new one. */
export type Result = Reg | undefined;

export function emit(b: Builder, name: string, result: Result, ...sources: Operand[]): Reg {
  const opcode = op(name);
  return b.insert(opcode, [result ?? (opcode.operands[0].regClass as RegClass), ...sources]).reg(0);
}

/** The name of the row for a mnemonic whose result has this type. */
export const at = (mnemonic: string, type: LLT, form = ''): string => mnemonic + shapeName(type) + form;

/** Likewise for one that does not tell lanes apart. */
export const onBytes = (mnemonic: string, { bytes }: LLT): string => `${mnemonic}v${bytes}b`;

const bitsOf = ({ fn: { regs } }: Builder, reg: Reg): number => regs.regClass(reg)?.bits ?? regs.type(reg).bits;

/** A float register as the low part of a larger one. The rest may be anything. */
export function enlarged(b: Builder, reg: Reg, result?: Reg): Reg {
  const [bits, whole] = [bitsOf(b, reg), result === undefined ? 128 : bitsOf(b, result)];
  const low = result === undefined && bits === 64 ? halfIn(b.fn.regs, reg) : undefined;
  if (low?.isHigh === false) return low.whole;
  if (bits === whole) return result === undefined ? reg : b.copy(result, reg);
  narrowClass(b.fn, reg, floatClassOf(bits));
  return b.insert(Pseudo.SUBREG_TO_REG, [result ?? fpr128, 0, reg, registers.subRegIndexAt(0, bits) ?? sub64]).reg(0);
}

/** The low `bits` of a float register. */
export function lowPart(b: Builder, result: Result, reg: Reg, bits: number): Reg {
  if (bitsOf(b, reg) === bits) return result === undefined ? reg : b.copy(result, reg);
  narrowClass(b.fn, reg, bitsOf(b, reg) === 64 ? fpr64 : fpr128);
  return b
    .insert(Pseudo.EXTRACT_SUBREG, [result ?? floatClassOf(bits), reg, registers.subRegIndexAt(0, bits) ?? sub64])
    .reg(0);
}

export const sourceOf = (user: Instr, reg: Reg): Instr | undefined => defOf(user.fn.regs, reg);

/** What defines `reg`, if `user` may do that work in its place. */
export function foldable(user: Instr, reg: Reg): Instr | undefined {
  const def = user.fn.regs.hasOneUse(reg) ? nearby(user, reg) : undefined;
  const passesOn = def?.opcode === G.ASSERT_ZEXT || (def?.opcode === G.COPY && sourceOf(user, reg) !== def);
  return passesOn ? foldable(user, def.reg(1)) : def;
}

export const splatIn = (user: Instr, reg: Reg): number => splatConstant(user.fn.regs, reg);

/** What `reg` is the complement of. */
export function complementIn(user: Instr, reg: Reg): Reg | undefined {
  const def = sourceOf(user, reg);
  return def?.opcode === G.XOR && splatIn(def, def.reg(2)) === -1 ? def.reg(1) : undefined;
}

/** The amount of a shift right by a constant. NaN for anything else. */
export function rightShiftBy(def: Instr | undefined): number {
  const amount = def?.opcode === G.LSHR || def?.opcode === G.ASHR ? splatIn(def, def.reg(2)) : NaN;
  return def && amount > 0 && amount < def.type(0).elementBits ? amount : NaN;
}

/** Gives what builds a Q register with `reg` as its top half, if that costs no more than `reg` does. */
function asTopHalf(b: Builder, reg: Reg): (() => Reg) | undefined {
  const { regs } = b.fn;
  const [part, def, known] = [halfIn(regs, reg), defOf(regs, reg), constantLanes(regs, reg)];
  const whole = regs.type(reg).withLanes(2 * regs.type(reg).lanes);
  if (part?.isHigh) return () => part.whole;
  if (known) return () => constantOfLanes(b, whole, [...known, ...known]);
  return def?.opcode === DUP ? () => b.insert(DUP, [whole, def.reg(1)]).reg(0) : undefined;
}

/** An instruction that widens D registers, in its second form if they are top halves. */
export function emitLong(
  b: Builder,
  mnemonic: string,
  result: Reg,
  wide: readonly Reg[],
  narrow: readonly Reg[],
  ...amount: number[]
): void {
  const tops = narrow.flatMap((reg) => asTopHalf(b, reg) ?? []);
  const isUpper = tops.length === narrow.length && narrow.some((reg) => halfIn(b.fn.regs, reg));
  const name = at(mnemonic + (isUpper ? '2' : ''), b.typeOf(result), amount.length > 0 ? 'i' : '');
  emit(b, name, result, ...wide, ...(isUpper ? tops.map((make) => make()) : narrow), ...amount);
}
