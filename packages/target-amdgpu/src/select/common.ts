// What the families of rules share: their shape, tests of banks, and small pieces of selected code.
import {
  type Builder,
  type Dst,
  FIRST_VIRTUAL,
  G,
  type Instr,
  isVirtual,
  type LLT,
  type MachineFunction,
  type Opcode,
  type Operand,
  Pseudo,
  type Reg,
  RegFlag,
  s1,
  s16,
  s32,
  s64,
} from '@gisel/core';
import {
  type Constraints,
  type Match,
  type Node,
  type Output,
  P,
  type RegBank,
  type RegClass,
  type SelectionRule,
  type SubRegIndex,
  bankOf,
  narrowClass,
} from '@gisel/core/target';
import { type Gpu, gpuOf } from '../gpu.js';
import { Op } from '../instructions/index.js';
import { RC, classInBank } from '../register-classes.js';
import { Bank, R, sub } from '../registers.js';

/** Says that `make` gives rules for these roots. It runs when one of them is first met on a processor. */
export type On = (
  roots: Opcode | readonly Opcode[],
  make: (gpu: Gpu, root: Opcode) => readonly SelectionRule[],
) => void;

export interface OutputRule extends SelectionRule {
  readonly result: Output;
}

/** A rule whose result is the same operation, and so keeps the flags. */
export const same = (match: Node, result: Output, when?: (m: Match) => boolean): OutputRule => ({
  match,
  result,
  when,
  keepsFlags: true,
});

export const [x, y, z] = [P.reg('x'), P.reg('y'), P.reg('z')];

export const inSgpr = (type?: Constraints['type']): Constraints => ({ bank: Bank.sgpr, type });
export const inVgpr = (type?: Constraints['type']): Constraints => ({ bank: Bank.vgpr, type });
export const ofBits =
  (bits: number) =>
  (type: LLT): boolean =>
    type.bits === bits;
export const upToBits =
  (bits: number) =>
  (type: LLT): boolean =>
    type.bits <= bits;

/** The sizes of floats that the vector unit computes on. */
export const scalarFloatTypes = (gpu: Gpu): LLT[] => (gpu.has16BitInsts ? [s16, s32, s64] : [s32, s64]);

export const gpuFor = ({ fn }: { readonly fn: MachineFunction }): Gpu => gpuOf(fn.subtarget);

/** A register loses its bank when a user gives it a class, so the lane masks are noted before that. */
function findLaneMasks({ regs, subtarget }: MachineFunction): ReadonlySet<Reg> {
  const masks = new Set<Reg>();
  const { anyMaskClass } = gpuOf(subtarget);
  for (let reg = FIRST_VIRTUAL; reg < FIRST_VIRTUAL + regs.count; reg++) {
    const regClass = regs.typeIf(reg) === s1 ? regs.regClass(reg) : undefined;
    const hasMaskClass = regClass && anyMaskClass.includes(regClass) && regs.def(reg)?.opcode !== G.TRUNC;
    if (hasMaskClass ?? regs.bank(reg) === Bank.vcc) masks.add(reg);
  }
  return masks;
}

export const isLaneMask = (fn: MachineFunction, reg: Reg): boolean =>
  fn.regs.typeIf(reg) === s1 && fn.get(findLaneMasks).has(reg);

export const definesMask = ({ fn, root }: Match): boolean => isLaneMask(fn, root.reg(0));
export const isSgpr = (fn: MachineFunction, reg: Reg): boolean => bankOf(fn, reg) === Bank.sgpr;
export const isVgpr = (fn: MachineFunction, reg: Reg): boolean => bankOf(fn, reg) === Bank.vgpr;

/** The class for `bits` bits in the bank of `reg`. */
export function classBeside(mi: Instr, reg: Reg, bits: number): RegClass {
  const bank = bankOf(mi.fn, reg);
  const regClass = bank && classInBank(bank, bits);
  if (!regClass) throw mi.fn.error(mi, `cannot select ${mi.opcode.name}: no register class holds ${bits} bits there`);
  return regClass;
}

/** The instruction that gives `reg` its value, through copies, if it has that opcode. */
export function definedBy({ regs }: MachineFunction, reg: Reg, opcode: Opcode): Instr | undefined {
  const def = regs.def(regs.skipCopies(reg));
  return def?.opcode === opcode ? def : undefined;
}

/** The constant in `reg`, through copies and changes of size. */
export function constantIn({ regs }: MachineFunction, reg: Reg): bigint | undefined {
  const steps: Instr[] = [];
  let def = regs.def(reg);
  for (; def && KEEP_CONSTANTS.includes(def.opcode); def = regs.def(def.reg(1)))
    if (def.opcode !== G.COPY) steps.push(def);
  if (def?.opcode !== G.CONSTANT) return undefined;
  return steps.reduceRight(
    (value, step) =>
      step.opcode === G.ZEXT ? BigInt.asUintN(step.type(1).bits, value) : BigInt.asIntN(step.type(0).bits, value),
    def.bigImm(1),
  );
}

const KEEP_CONSTANTS: readonly Opcode[] = [G.COPY, G.TRUNC, G.SEXT, G.ZEXT, G.INTTOPTR];

/** Builds a machine instruction and gives its first result. */
export const emit = (b: Builder, opcode: Opcode, ...operands: Operand[]): Reg => b.insert(opcode, operands).reg(0);

/** Likewise, where nothing reads the SCC that it writes. */
export function emitIgnoringScc(b: Builder, opcode: Opcode, ...operands: Operand[]): Reg {
  const mi = b.insert(opcode, operands);
  if (opcode.writes[0] === R.scc) mi.setRegFlag(opcode.operands.length, RegFlag.Dead);
  return mi.reg(0);
}

export const scalarConstant = (b: Builder, value: number, dst: Dst = RC.sreg_32): Reg =>
  emit(b, Op.S_MOV_B32, dst, BigInt(value));
export const vectorConstant = (b: Builder, value: number): Reg => emit(b, Op.V_MOV_B32_e32, RC.vgpr_32, BigInt(value));

export const moveTo = (bank: RegBank | undefined): Opcode => (bank === Bank.sgpr ? Op.S_MOV_B32 : Op.V_MOV_B32_e32);

export const copyPart = (b: Builder, dst: Dst, whole: Reg, index: SubRegIndex): Reg =>
  b.insert(Pseudo.COPY, [dst, whole]).setSubReg(1, index).reg(0);

/** Joins parts of `words` words each, lowest first. */
export function join(b: Builder, dst: Dst, parts: readonly Reg[], words = 1): Instr {
  const operands: Operand[] = [dst];
  parts.forEach((part, i) => operands.push(part, sub(i * words, words)));
  return b.insert(Pseudo.REG_SEQUENCE, operands);
}

/** Narrows a virtual register to a class, where it can be. */
export function constrain(b: Builder, reg: Reg, regClass: RegClass): Reg {
  if (isVirtual(reg)) narrowClass(b.fn, reg, regClass);
  return reg;
}

/** The classes of the halves of an SGPR pair. */
export const LOW_HALF = RC.sreg_32_xexec_hi_and_sreg_32_xm0;
export const HIGH_HALF = RC.sreg_32_xm0;

/** The form of a scalar instruction that has the size of a lane mask. */
export const forWave = (gpu: Gpu, wave32: Opcode, wave64: Opcode): Opcode => (gpu.waveSize === 32 ? wave32 : wave64);
