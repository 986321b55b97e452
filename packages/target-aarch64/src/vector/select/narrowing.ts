// What narrows lanes. Each such instruction has a second form that fills the top half of its result.
import { G, type Instr, type Opcode, type Operand, type Reg } from '@gisel/core';
import type { Emitter, SelectionRule } from '@gisel/core/target';
import { isUndefined } from '../build.js';
import { vectorIntrinsic } from '../intrinsics.js';
import { at, emit, enlarged, foldable, onVectors, rightShiftBy, sourceOf, splatIn } from './operands.js';

interface Narrowing {
  readonly mnemonic: string;
  readonly sources: readonly Operand[];
  readonly amount?: number;
}

// prettier-ignore
const PLAIN = new Map<Opcode, string>([
  [G.TRUNC, 'XTN'], [G.TRUNC_SSAT_S, 'SQXTN'], [G.TRUNC_SSAT_U, 'SQXTUN'], [G.TRUNC_USAT_U, 'UQXTN'], [G.FPTRUNC, 'FCVTN'],
]);

/** What `reg` bounds, if it is the result of this opcode and this constant. */
function bounded(mi: Instr, reg: Reg | undefined, opcode: Opcode, bound: number): Reg | undefined {
  const def = reg === undefined ? undefined : sourceOf(mi, reg);
  return def?.opcode === opcode && splatIn(mi, def.reg(2)) === bound ? def.reg(1) : undefined;
}

/** A truncation of what has been clamped to the range of its result. */
function saturating(mi: Instr): Narrowing | undefined {
  const [source, size] = [mi.reg(1), 2 ** mi.type(0).elementBits];
  const clamped = (least: number, most: number): Reg | undefined =>
    bounded(mi, bounded(mi, source, G.SMIN, most), G.SMAX, least) ??
    bounded(mi, bounded(mi, source, G.UMIN, least === 0 ? most : NaN), G.SMAX, least) ??
    bounded(mi, bounded(mi, source, G.SMAX, least), G.SMIN, most);
  const ways = {
    SQXTN: clamped(-size / 2, size / 2 - 1),
    SQXTUN: clamped(0, size - 1),
    UQXTN: bounded(mi, source, G.UMIN, size - 1),
  };
  for (const [mnemonic, reg] of Object.entries(ways)) if (reg !== undefined) return { mnemonic, sources: [reg] };
  return undefined;
}

function narrowingBy(mi: Instr | undefined): Narrowing | undefined {
  if (mi?.opcode === G.INTRINSIC) {
    const mnemonic = vectorIntrinsic(mi.intrinsic)?.mnemonic.toUpperCase() ?? '';
    const amount = mi.isImm(mi.numOperands - 1) ? mi.imm(mi.numOperands - 1) : undefined;
    const isRight =
      mi.type(2) === mi.type(0).withElementBits(2 * mi.type(0).elementBits) && /(XTU?|SHRU?|H)N$/.test(mnemonic);
    const fits = amount === undefined || (amount > 0 && amount <= mi.type(0).elementBits);
    return isRight && fits ? { mnemonic, sources: mi.regs(2, amount ? 3 : undefined), amount } : undefined;
  }
  const mnemonic = mi && PLAIN.get(mi.opcode);
  if (!mi || !mnemonic) return undefined;
  const [shift, { elementBits }] = [sourceOf(mi, mi.reg(1)), mi.type(0)];
  const amount = rightShiftBy(shift);
  if (mi.opcode !== G.TRUNC) return { mnemonic, sources: [mi.reg(1)] };
  if (!shift || !(amount <= elementBits)) return saturating(mi) ?? { mnemonic, sources: [mi.reg(1)] };
  const sum = amount === elementBits && foldable(mi, mi.reg(1)) ? foldable(mi, shift.reg(1)) : undefined;
  if (sum?.opcode === G.ADD && !sum.regs(1).some((reg) => foldable(mi, reg)?.opcode === G.INTRINSIC))
    return { mnemonic: 'ADDHN', sources: sum.regs(1) };
  return { mnemonic: 'SHRN', sources: [shift.reg(1)], amount };
}

const operandsOf = ({ sources, amount }: Narrowing): Operand[] => (amount ? [...sources, amount] : [...sources]);

const narrow: Emitter = (b, { root }) => {
  const narrowing = narrowingBy(root) as Narrowing;
  emit(b, at(narrowing.mnemonic, root.type(0), narrowing.amount ? 'i' : ''), root.reg(0), ...operandsOf(narrowing));
};

/** The low or the high half of each lane of two registers is one `uzp`. */
function unzipping({ mnemonic, amount }: Narrowing, laneBits: number): string | undefined {
  return mnemonic === 'XTN' ? 'UZP1' : mnemonic === 'SHRN' && amount === laneBits ? 'UZP2' : undefined;
}

const concatenate: Emitter = (b, { root, fn }) => {
  const [[result, low, high], type] = [root.regs(0), root.type(0)];
  const [first, second] = [low, high].map((reg) => narrowingBy(foldable(root, reg)));
  const [uzp, other] = [first, second].map((each) => each && unzipping(each, type.elementBits));
  if (isUndefined(fn.regs, high)) enlarged(b, low, result);
  else if (first && second && uzp && uzp === other) emit(b, at(uzp, type), result, first.sources[0], second.sources[0]);
  else if (second)
    emit(b, at(`${second.mnemonic}2`, type, second.amount ? 'i' : ''), result, enlarged(b, low), ...operandsOf(second));
  else emit(b, 'ZIP1v2d', result, enlarged(b, low), enlarged(b, high));
};

export const narrowingRules = (): SelectionRule[] => [
  ...onVectors(narrow, ...PLAIN.keys()),
  ...onVectors(concatenate, G.CONCAT_VECTORS),
];
