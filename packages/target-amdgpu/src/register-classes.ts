// Register classes, under their names in MIR, and the class that holds a value of some size in some bank.
import type { Reg } from '@gisel/core';
import type { RegBank, RegClass } from '@gisel/core/target';
import {
  AGPRS,
  Bank,
  Halves,
  R,
  type RegisterArray,
  SGPRS,
  TTMPS,
  TUPLE_LENGTHS,
  VGPRS,
  registers,
} from './registers.js';

function tuplesOf(array: RegisterArray, length: number, step = array.alignment(length)): Reg[] {
  const members: Reg[] = [];
  for (let i = 0; i + length <= array.count; i += step) members.push(registers.tuple(array.base + i, length));
  return members;
}

const run = (first: Reg, count: number): Reg[] => Array.from({ length: count }, (_, i) => first + i);

const add = (
  name: string,
  bits: number,
  bank: RegBank | undefined,
  members: () => Reg[],
  allocatable = true,
): RegClass =>
  registers.addClass(name, { bits, bank, members, allocatable, spillAlign: Math.min(4, Math.ceil(bits / 8)) });

/** The SGPRs of one size, the special registers that every such class but the plainest has, and some more. */
function scalars(name: string, length: 1 | 2, ...more: Reg[]): RegClass {
  const pairs = [R.vcc, R.flat_scr, R.xnack_mask];
  const apertures = [R.src_shared_base, R.src_shared_limit, R.src_private_base, R.src_private_limit];
  const special = (): Reg[] =>
    length === 2
      ? [...pairs, ...apertures]
      : [...pairs, ...apertures]
          .flatMap((pair) => registers.info(pair).parts ?? [])
          .concat(R.sgpr_null, R.src_vccz, R.src_execz, R.src_scc, R.sp_reg, R.fp_reg);
  const members = (): Reg[] => [...tuplesOf(SGPRS, length), ...special(), ...tuplesOf(TTMPS, length), ...more];
  return add(name, length * 32, Bank.sgpr, members);
}

const union = (name: string, bank: RegBank | undefined, a: RegClass, b: RegClass, allocatable = true): RegClass =>
  add(name, a.bits, bank, () => [...a.members, ...b.members], allocatable);

// Classes by their length in words.
const sgprs: RegClass[] = [];
const sregs: RegClass[] = [];
const vgprs: RegClass[] = [];
const agprs: RegClass[] = [];
const eitherVectors: RegClass[] = [];

sregs[1] = scalars('sreg_32', 1, R.exec_lo, R.exec_hi, R.m0);
sregs[2] = scalars('sreg_64', 2, R.sgpr_null64, R.exec);

for (const length of [1, ...TUPLE_LENGTHS]) {
  const bits = length * 32;
  const placeholders = length === 4 ? [R.private_rsrc_reg] : [];
  sgprs[length] = add(`sgpr_${bits}`, bits, Bank.sgpr, () => [...tuplesOf(SGPRS, length), ...placeholders]);
  vgprs[length] = add(length > 1 ? `vreg_${bits}` : 'vgpr_32', bits, Bank.vgpr, () => tuplesOf(VGPRS, length));
  agprs[length] = add(length > 1 ? `areg_${bits}` : 'agpr_32', bits, Bank.agpr, () => tuplesOf(AGPRS, length));
  eitherVectors[length] = union(`av_${bits}`, Bank.vgpr, vgprs[length], agprs[length]);
  if (length === 1) continue;
  const evenVgprs = add(`vreg_${bits}_align2`, bits, Bank.vgpr, () => tuplesOf(VGPRS, length, 2));
  const evenAgprs = add(`areg_${bits}_align2`, bits, Bank.agpr, () => tuplesOf(AGPRS, length, 2));
  union(`av_${bits}_align2`, Bank.vgpr, evenVgprs, evenAgprs);
  if (length === 2) continue;
  const withTrapRegisters = (): Reg[] => [...sgprs[length].members, ...tuplesOf(TTMPS, length)];
  sregs[length] = add(`sreg_${bits}`, bits, Bank.sgpr, withTrapRegisters, false);
}

export const RC = {
  sgpr_32: sgprs[1],
  sreg_32: sregs[1],
  sreg_32_xm0: scalars('sreg_32_xm0', 1, R.exec_lo, R.exec_hi),
  sreg_32_xexec: scalars('sreg_32_xexec', 1, R.m0),
  sreg_32_xexec_hi: scalars('sreg_32_xexec_hi', 1, R.exec_lo, R.m0),
  sreg_32_xm0_xexec: scalars('sreg_32_xm0_xexec', 1),
  sreg_32_xexec_hi_and_sreg_32_xm0: scalars('sreg_32_xexec_hi_and_sreg_32_xm0', 1, R.exec_lo),
  sgpr_64: sgprs[2],
  sreg_64: sregs[2],
  sreg_64_xexec: scalars('sreg_64_xexec', 2, R.sgpr_null64),
  sreg_64_xexec_xnull: scalars('sreg_64_xexec_xnull', 2),
  /** The pairs that a call does not preserve, which can hold the target of a tail call. */
  ccr_sgpr_64: add('ccr_sgpr_64', 64, Bank.sgpr, () => sgprs[2].members.slice(0, 15)),
  sgpr_128: sgprs[4],
  sgpr_256: sgprs[8],
  vgpr_32: vgprs[1],
  vreg_64: vgprs[2],
  vreg_128: vgprs[4],
  agpr_32: agprs[1],
  av_32: eitherVectors[1],
  /** Sources of vector instructions. */
  vs_32: union('vs_32', undefined, vgprs[1], sregs[1], false),
  vs_64: union('vs_64', undefined, vgprs[2], sregs[2], false),
  sgpr_lo16: add('sgpr_lo16', 16, Bank.sgpr, () => run(Halves.sgprLow, SGPRS.count), false),
  vgpr_16: add('vgpr_16', 16, Bank.vgpr, () => [...run(Halves.vgprLow, 256), ...run(Halves.vgprHigh, 256)]),
  agpr_lo16: add('agpr_lo16', 16, Bank.agpr, () => run(Halves.agprLow, AGPRS.count), false),
  /** A boolean that is yet to become a lane mask. It has no registers. */
  vreg_1: add('vreg_1', 1, Bank.vgpr, () => []),
  scc_class: add('scc_class', 1, Bank.sgpr, () => [R.scc], false),
};

const wordsIn = (bits: number): number => Math.ceil(bits / 32);

export const sgprClass = (bits: number): RegClass | undefined => (bits <= 64 ? sregs : sgprs).at(wordsIn(bits));
export const vgprClass = (bits: number): RegClass | undefined => vgprs.at(wordsIn(bits));
export const agprClass = (bits: number): RegClass | undefined => agprs.at(wordsIn(bits));
/** VGPRs and AGPRs alike. */
export const vectorClass = (bits: number): RegClass | undefined => eitherVectors.at(wordsIn(bits));

/** The widest class for a value in the sgpr, vgpr or agpr bank. Lane masks have `Gpu.laneMaskClass`. */
export function classInBank(bank: RegBank, bits: number): RegClass | undefined {
  return bank === Bank.vgpr ? vgprClass(bits) : bank === Bank.agpr ? agprClass(bits) : sgprClass(bits);
}

/** The bank of a physical register. */
export function bankOfPhysical(reg: Reg): RegBank {
  const { parts, within } = registers.info(reg);
  const first = within?.reg ?? parts?.[0] ?? reg;
  if (first >= VGPRS.base && first < VGPRS.base + VGPRS.count) return Bank.vgpr;
  return first >= AGPRS.base && first < AGPRS.base + AGPRS.count ? Bank.agpr : Bank.sgpr;
}
