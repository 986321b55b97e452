// A pattern as a flat list of steps, and the one loop that runs them. A match that fails allocates nothing, unless it
// needs `bigint` arithmetic.
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { Opcode } from '../ir/opcode.js';
import { type ObjectOperand, sameObjectOperand } from '../ir/operand.js';
import type { RegBank } from '../ir/register-file.js';
import { NO_REG } from '../ir/register.js';
import type { Match, SlotValue } from './match.js';
import {
  type CustomTerm,
  type IntSlot,
  type MemoryConstraints,
  type RegSlot,
  type TypeTest,
  typeFits,
} from './term.js';
import { holdSameValue, splatSource } from './values.js';

export enum Action {
  /** Finds the definition of an operand, which becomes node `index`. */
  Enter,
  Arity,
  Intrinsic,
  Flags,
  Memory,
  Test,
  Type,
  SameType,
  Bank,
  OneUse,
  Reg,
  Int,
  Float,
  Object,
  IntIs,
  FloatIs,
  ObjectIs,
  Custom,
  /** A custom term has occurred before, at operand `result` of node `index`. */
  SameReg,
}

/** Looks at operand `operand` of the instruction of node `node`. */
export class Step {
  throughCopies = false;
  splats = false;
  /** The slot has occurred before, so the step compares instead of binding. */
  repeated = false;
  /** Which result of the node entered must be the operand. */
  result = 0;

  constructor(
    readonly action: Action,
    readonly node: number,
    readonly operand: number,
    /** A slot, a node, a count or flags, as the action needs. */
    readonly index: number,
    readonly argument: unknown,
  ) {}
}

export function runProgram(steps: readonly Step[], root: Instr, match: Match): boolean {
  const { regs } = match.fn;
  match.start(root);
  for (let i = 0; i < steps.length; i++) {
    const step = steps[i];
    const mi = match.nodes[step.node];
    const reg = mi.reg(step.operand);
    switch (step.action) {
      case Action.Enter: {
        const source = step.throughCopies ? regs.skipCopies(reg) : reg;
        const def = regs.def(source);
        if (!def || def.opcode !== step.argument || def.reg(step.result) !== source) return false;
        match.cover((match.nodes[step.index] = def));
        break;
      }
      case Action.Arity:
        if (mi.numExplicit !== step.index) return false;
        break;
      case Action.Intrinsic:
        if (mi.objectIf(step.operand, 'intrinsic')?.name !== step.argument) return false;
        break;
      case Action.Flags:
        if ((mi.flags & step.index) !== step.index) return false;
        break;
      case Action.Memory:
        if (!accessFits(step.argument as MemoryConstraints, mi)) return false;
        break;
      case Action.Test:
        if (!(step.argument as (mi: Instr) => boolean)(mi)) return false;
        break;
      case Action.Type: {
        const type = regs.typeIf(reg);
        if (type !== step.argument && !(type && typeFits(step.argument as TypeTest, type))) return false;
        break;
      }
      case Action.SameType:
        if (regs.typeIf(reg) !== regs.typeIf(match.regs[step.index])) return false;
        break;
      case Action.Bank: {
        const banks = step.argument as (RegBank | undefined)[];
        const bank = regs.bank(reg) ?? regs.regClass(reg)?.bank;
        if (banks[0] !== bank && !banks.includes(bank)) return false;
        break;
      }
      case Action.OneUse:
        if (!regs.hasOneUse(reg)) return false;
        break;
      case Action.Reg:
        if (!mi.isReg(step.operand)) return false;
        if (!step.repeated) match.set(step.index, reg, undefined);
        else if (reg !== match.regs[step.index]) {
          if (!(step.argument as RegSlot).byValue || !holdSameValue(regs, reg, match.regs[step.index])) return false;
        }
        break;
      case Action.Custom:
        if (reg === NO_REG || !(step.argument as CustomTerm).match(reg, match, mi)) return false;
        break;
      case Action.SameReg:
        if (reg !== match.nodes[step.index].reg(step.result)) return false;
        break;
      default:
        if (!matchValue(step, mi, match)) return false;
    }
  }
  return true;
}

function accessFits({ bits, align, addressSpaces, atomic }: MemoryConstraints, mi: Instr): boolean {
  if (mi.memory.length !== 1) return false;
  const access = mi.memory[0];
  return (
    (bits === undefined || access.bits === (bits === 'value' ? mi.type(0).bits : bits)) &&
    (align === undefined || access.align >= (align === 'natural' ? access.bytes : align)) &&
    (addressSpaces === undefined || addressSpaces.includes(access.addressSpace)) &&
    (atomic === undefined || access.isAtomic === atomic)
  );
}

/** The steps whose operand is a constant: in the instruction itself, or in the register that it reads. */
function matchValue(step: Step, mi: Instr, match: Match): boolean {
  const { action, operand, argument } = step;
  const reg = mi.reg(operand);
  const isInteger = action === Action.Int || action === Action.IntIs;
  let holder: Instr | undefined = mi;
  let at = operand;
  if (mi.isReg(operand)) {
    if (action === Action.Object || action === Action.ObjectIs) return false;
    const { regs } = match.fn;
    const opcode: Opcode = isInteger ? G.CONSTANT : G.FCONSTANT;
    const source = step.throughCopies ? regs.skipCopies(reg) : reg;
    holder = step.splats
      ? splatSource(regs, source, opcode, action === Action.FloatIs ? 'defined' : 'all')
      : regs.def(source);
    if (holder?.opcode !== opcode) return false;
    at = 1;
  }
  if (holder.isImm(at) !== isInteger) return false;
  const packed = holder.packed[at];
  let value: SlotValue = typeof packed === 'number' ? holder.imm(at) : packed;
  if (typeof value === 'object') {
    if (action === Action.FloatIs) return value.kind === 'float' && Object.is(value.value, argument);
    if (action === Action.ObjectIs) return sameObjectOperand(value, argument as ObjectOperand);
    if (action === Action.Float && value.kind !== 'float') return false;
  } else if (action === Action.IntIs) {
    const wanted = argument as bigint;
    return equal(value, wanted) || (value < 0 && wanted > 0 && equal(zeroExtended(value, holder), wanted));
  } else {
    const { unsigned, min, max, test } = argument as IntSlot;
    if (unsigned && value < 0) value = zeroExtended(value, holder);
    if ((min !== undefined && value < min) || (max !== undefined && value > max)) return false;
    if (test && !test(BigInt(value))) return false;
  }
  if (step.repeated) return sameValue(value, match.values[step.index]);
  match.set(step.index, reg, value);
  return true;
}

const equal = (a: number | bigint, b: number | bigint): boolean => a <= b && a >= b;

/** An immediate of any instruction but G_CONSTANT has 64 bits. */
function zeroExtended(negative: number | bigint, holder: Instr): number | bigint {
  const bits = holder.opcode === G.CONSTANT ? holder.type(0).bits : 64;
  return bits <= 32 ? Number(negative) + 2 ** bits : BigInt.asUintN(bits, BigInt(negative));
}

function sameValue(a: SlotValue, b: SlotValue | undefined): boolean {
  if (typeof a === 'object') return typeof b === 'object' && sameObjectOperand(a, b);
  return b !== undefined && typeof b !== 'object' && equal(a, b);
}
