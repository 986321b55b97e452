// What the families of rows share: questions about banks, and small pieces of rewrites.
import {
  type Builder,
  type Dst,
  G,
  type Instr,
  type LLT,
  type Opcode,
  POISON_FLAGS,
  type Reg,
  isVirtual,
  s1,
  s32,
} from '@gisel/core';
import { type OperandBanks, type RegBank, assignedBank } from '@gisel/core/target';
import { Bank } from '../registers.js';

export const { sgpr, vgpr, vcc, agpr } = Bank;

/** The bank of an operand, if it has one yet. */
export const bankAt = (mi: Instr, i: number): RegBank | undefined => assignedBank(mi.fn, mi.reg(i));

export const isScalarAt = (mi: Instr, i: number): boolean => bankAt(mi, i) === sgpr;

/** No operand from `start` on is known to be outside the SGPRs. */
export function isScalar(mi: Instr, start = 0): boolean {
  for (let i = start; i < mi.numOperands; i++) if ((bankAt(mi, i) ?? sgpr) !== sgpr) return false;
  return true;
}

export const hasScalarSource = (mi: Instr): boolean => isScalarAt(mi, 1);

/** The result, or the stored value, has 64 bits. */
export const is64Bit = (mi: Instr): boolean => mi.type(0).bits === 64;

/** Makes the builder put new values in `bank`. */
export function into(b: Builder, bank: RegBank | undefined): Builder {
  b.bank = bank;
  return b;
}

/** A bank for each virtual register of `mi`, from the index of its operand. */
export function eachOperand(mi: Instr, bankFor: (i: number) => RegBank | undefined): OperandBanks {
  const banks: (RegBank | undefined)[] = [];
  for (let i = 0; i < mi.numOperands; i++) if (isVirtual(mi.reg(i))) banks.push(bankFor(i));
  return banks;
}

/** As the vector unit has its operands: booleans as lane masks, and all else in VGPRs. */
export const perLane = (mi: Instr): OperandBanks => eachOperand(mi, (i) => (mi.type(i) === s1 ? vcc : vgpr));

/** The type of each of the 32-bit registers that hold a value. */
export const wordOf = (type: LLT): LLT =>
  type.isVector && type.elementBits <= 32 ? type.withLanes(32 / type.elementBits) : s32;

/** The two words of a 64-bit value, the lower first: in `bank`, or else where the value is. */
export function wordsOf(b: Builder, value: Reg, bank = assignedBank(b.fn, value)): Reg[] {
  const outer = b.bank;
  const word = wordOf(b.typeOf(value));
  const words = wordsAtHand(into(b, bank), b.fn.regs.def(value), word) ?? b.unmerge(word, value);
  b.bank = outer;
  return words;
}

/** Most values that are split were joined a moment ago. llc keeps the unmerge. */
function wordsAtHand({ fn, bank }: Builder, def: Instr | undefined, word: LLT): Reg[] | undefined {
  if ((def?.opcode !== G.MERGE_VALUES && def?.opcode !== G.BUILD_VECTOR) || fn.machine.options.matchLLVM)
    return undefined;
  return def.type(1) === word && bankAt(def, 1) === bank && bankAt(def, 2) === bank ? def.regs(1) : undefined;
}

/** Replaces `mi` with its result's parts. */
export function replaceWithParts(b: Builder, mi: Instr, parts: readonly Reg[]): void {
  b.merge(mi.reg(0), parts);
  mi.erase();
}

/** Extends to a word. A lane mask has no bits to keep, so each lane chooses its value. */
export function extendToWord(b: Builder, extension: Opcode, source: Reg, result: Dst = s32): Reg {
  if (assignedBank(b.fn, source) !== vcc) return b.resize(extension, result, source);
  return b.select(result, source, b.constant(s32, extension === G.SEXT ? -1 : 1), b.constant(s32, 0));
}

export function widenSource(b: Builder, mi: Instr, i: number, extension: Opcode): void {
  if (mi.type(i) !== s32) mi.setReg(i, extendToWord(b, extension, mi.reg(i)));
}

/** `nuw` and its kin are not true of the wider value, though llc keeps them. */
export const widenedFlags = ({ fn, flags }: Instr): number =>
  fn.machine.options.matchLLVM ? flags : flags & ~POISON_FLAGS;

/** Makes result `i` a word, and cuts the value from it. The builder is left after `mi`. */
export function widenResult(b: Builder, mi: Instr, i: number): void {
  if (mi.type(i) === s32) return;
  const [narrow, word] = [mi.reg(i), b.fn.regs.create(s32, bankAt(mi, i))];
  mi.setReg(i, word);
  mi.flags = widenedFlags(mi);
  b.after(mi).trunc(narrow, word);
}

/** The value of a constant, through copies. */
export function constantOf(b: Builder, reg: Reg): number | undefined {
  const value = b.fn.regs.constant(b.fn.regs.skipCopies(reg));
  return value === undefined ? undefined : Number(value);
}

/** Looks through copies in the builder's block. One in a loop may hold what each lane had when it left the loop. */
export function skipLocalCopies({ fn: { regs }, block }: Builder, reg: Reg): Reg {
  for (let def = regs.def(reg); def?.opcode === G.COPY && def.block === block; def = regs.def(reg)) {
    if (!regs.typeIf(def.reg(1))) break;
    reg = def.reg(1);
  }
  return reg;
}
