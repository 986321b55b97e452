// What holds of every instruction: its operands are those that its opcode lists, and its registers have what the
// function's stage promises.
import { Pseudo } from '../ir/generic-opcodes.js';
import { type Instr, InstrFlag } from '../ir/instr.js';
import { MemFlag } from '../ir/memory.js';
import type { OperandSpec } from '../ir/opcode.js';
import type { RegClass } from '../ir/register-file.js';
import { NO_REG, RegFlag, isPhysical, isVirtual } from '../ir/register.js';
import type { Faults } from './faults.js';

export function checkOperands(mi: Instr, faults: Faults): void {
  const { opcode, numOperands, numExplicit } = mi;
  const { operands: specs, name } = opcode;
  const { properties } = mi.fn;
  if (opcode.isGeneric && properties.selected) faults.at(mi, `${name} is generic, but the function is selected`);
  if (opcode.isPhi && properties.noPhis) faults.at(mi, "a phi in a function that is marked 'noPhis'");
  if (numExplicit < specs.length) {
    const count = `${opcode.isVariadic ? 'at least ' : ''}${specs.length} operand${specs.length === 1 ? '' : 's'}`;
    faults.at(mi, `${name} takes ${count} (${specs.map((spec) => spec.name).join(', ')}), not ${numExplicit}`);
    return;
  }
  for (let i = 0; i < numOperands; i++) {
    const spec = specAt(mi, i, numExplicit);
    if (spec) checkListed(mi, i, spec, faults);
    else if (i < numExplicit && !opcode.isVariadic && !mayBeExtra(mi, i)) {
      faults.at(mi, `${name} has no operand ${i}`);
    }
    if (mi.reg(i) !== NO_REG) {
      const problem = (isVirtual(mi.reg(i)) ? virtualProblem : physicalProblem)(mi, i, spec?.regClass);
      if (problem !== undefined) faults.atReg(mi, i, problem);
    } else if (mi.objectIf(i, 'frame-object')?.removed && !opcode.isDebug) {
      faults.at(mi, `operand ${i} is a stack object that has been removed`);
    }
  }
  if (mi.mayHaveTies) checkTies(mi, faults);
  if (mi.has(InstrFlag.NoConvergent) && !opcode.isConvergent && !opcode.isCall) {
    faults.at(mi, `${name} is not convergent, so it cannot be marked 'noconvergent'`);
  }
  if (opcode === Pseudo.INLINEASM) return;
  for (let i = 0; i < mi.memory.length; i++) {
    if (mi.memory[i].has(MemFlag.Load) && !opcode.mayLoad) faults.at(mi, `${name} does not load from memory`);
    if (mi.memory[i].has(MemFlag.Store) && !opcode.mayStore) faults.at(mi, `${name} does not store to memory`);
  }
}

function specAt({ opcode }: Instr, i: number, numExplicit: number): OperandSpec | undefined {
  const { operands, hasVariadicDefs } = opcode;
  if (i >= numExplicit) return undefined;
  if (hasVariadicDefs) return operands[i === numExplicit - 1 ? operands.length - 1 : 0];
  return i < operands.length ? operands[i] : undefined;
}

function mayBeExtra(mi: Instr, i: number): boolean {
  const kind = mi.kind(i);
  return (
    kind === 'register-mask' || kind === 'opaque' || kind === 'cfi' || mi.objectIf(i, 'symbol')?.symbol.kind === 'label'
  );
}

function checkListed(mi: Instr, i: number, { kind, name }: OperandSpec, faults: Faults): void {
  let problem: string | undefined;
  if (kind === 'def') problem = mi.isDef(i) ? undefined : 'must be a result';
  else if (mi.isDef(i)) problem = 'is not a result';
  else if (kind === 'imm' && mi.isReg(i)) problem = 'cannot be a register';
  if (problem !== undefined) faults.at(mi, `operand ${i} (${name}) of ${mi.opcode.name} ${problem}`);
}

function virtualProblem(mi: Instr, i: number, wanted: RegClass | undefined): string | undefined {
  const { regs, properties } = mi.fn;
  const reg = mi.reg(i);
  const regClass = regs.regClass(reg);
  if (properties.noVRegs) return "is virtual, but the function is marked 'noVRegs'";
  if (regClass) return classProblem(mi, i, regClass, wanted);
  // A debug instruction may name a value that has since been deleted.
  if (mi.opcode.isDebug && !regs.def(reg)) return undefined;
  if (properties.selected) return 'has no class, but the function is selected';
  if (!regs.typeIf(reg)) return 'has neither a type nor a class';
  if (properties.regBankSelected && !regs.bank(reg)) return 'has no bank, but banks are assigned';
  if (wanted) return `has no class, but operand ${i} of ${mi.opcode.name} needs ${wanted.name}`;
  if (mi.subReg(i)) return 'has no class, and so no sub-registers';
  return mi.isUse(i) && mi.hasRegFlag(i, RegFlag.Undef) ? "has no class, so it cannot be 'undef'" : undefined;
}

function classProblem(mi: Instr, i: number, regClass: RegClass, wanted: RegClass | undefined): string | undefined {
  const subReg = mi.subReg(i);
  if (!subReg) {
    if (!wanted || wanted.includes(regClass)) return undefined;
    return `is in ${regClass.name}, but operand ${i} of ${mi.opcode.name} needs ${wanted.name}`;
  }
  const part = mi.fn.machine.target.registers.subRegister(regClass.members[0], subReg);
  if (part === NO_REG) return `is in ${regClass.name}, which has no part ${subReg.name}`;
  if (!wanted || wanted.contains(part)) return undefined;
  return `has a part ${subReg.name} outside ${wanted.name}, which operand ${i} needs`;
}

function physicalProblem(mi: Instr, i: number, wanted: RegClass | undefined): string | undefined {
  if (mi.subReg(i)) return 'is physical, and so takes no sub-register';
  if (!wanted || wanted.contains(mi.reg(i))) return undefined;
  return `is not in ${wanted.name}, which operand ${i} of ${mi.opcode.name} needs`;
}

function checkTies(mi: Instr, faults: Faults): void {
  for (let i = 0; i < mi.numOperands; i++) {
    const def = mi.tiedDef(i);
    if (def < 0) continue;
    if (!mi.isUse(i) || !mi.isDef(def))
      faults.at(mi, `operand ${i} is tied to operand ${def}, so both must be registers`);
    else if (isPhysical(mi.reg(i)) && isPhysical(mi.reg(def)) && mi.reg(i) !== mi.reg(def)) {
      faults.atReg(mi, i, `is tied to operand ${def}, which is another register`);
    }
  }
}
