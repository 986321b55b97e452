import type { FloatConstant } from '../ir/float.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import type { LLT } from '../ir/llt.js';
import type { ObjectOperand, OperandKind, OperandOfKind } from '../ir/operand.js';
import { NO_REG, type Reg } from '../ir/register.js';
import type { FloatSlot, IntSlot, ObjectSlot, RegSlot, Slot } from './term.js';

/** An integer is a number where it is small. */
export type SlotValue = number | bigint | ObjectOperand;

/** What a pattern bound. One object serves every attempt on a function, and the next attempt overwrites it. */
export class Match {
  /** The instruction that the whole pattern stands for. */
  root!: Instr;
  /** @internal By slot. */
  readonly regs: Reg[] = [];
  /** @internal By slot. */
  readonly values: (SlotValue | undefined)[] = [];
  /** @internal The instruction of each node, the root first. */
  readonly nodes: Instr[] = [];
  private readonly coveredList: Instr[] = [];
  private coveredSoFar = 0;

  /** @internal */
  constructor(readonly fn: MachineFunction) {}

  /** For a constant, the register that it was read from. */
  reg(slot: Slot): Reg {
    return this.regs[slot.index];
  }

  type(slot: Slot): LLT {
    return this.fn.regs.type(this.regs[slot.index]);
  }

  /** The instruction of the node that was named `as: slot`. */
  instr(slot: RegSlot): Instr {
    return this.fn.regs.def(this.regs[slot.index]) as Instr;
  }

  /** Rounded beyond 53 bits: there, use `big`. */
  int(slot: IntSlot): number {
    return Number(this.values[slot.index]);
  }

  big(slot: IntSlot): bigint {
    return BigInt(this.values[slot.index] as number | bigint);
  }

  float(slot: FloatSlot): FloatConstant {
    return this.values[slot.index] as FloatConstant;
  }

  /** None if the operand is of another kind. */
  object<Kind extends OperandKind>(slot: ObjectSlot, kind: Kind): OperandOfKind<Kind> | undefined {
    const value = this.values[slot.index] as ObjectOperand;
    return value.kind === kind ? (value as OperandOfKind<Kind>) : undefined;
  }

  /** What was bound, as a builder takes it: the value of a constant, or else the register. */
  operand(slot: Slot): Reg | bigint | ObjectOperand {
    return this.operandAt(slot.index, false);
  }

  /** @internal Where the opcode declares an immediate, a builder takes a number for one. */
  operandAt(index: number, isImmediate: boolean): Reg | bigint | ObjectOperand {
    const value = this.values[index];
    return typeof value === 'number' && !isImmediate ? BigInt(value) : (value ?? this.regs[index]);
  }

  /** How many instructions the pattern stands for. Constants do not count. */
  get coveredCount(): number {
    return this.coveredSoFar;
  }

  /** The root is the first. */
  covered(i: number): Instr {
    return this.coveredList[i];
  }

  /** For custom terms: says that the match stands for `mi` too. */
  cover(mi: Instr): void {
    this.coveredList[this.coveredSoFar++] = mi;
  }

  /** For custom terms. */
  bindReg(slot: Slot, reg: Reg): void {
    this.set(slot.index, reg, undefined);
  }

  /** For custom terms. A number is an integer. */
  bindValue(slot: Slot, value: SlotValue): void {
    this.set(slot.index, NO_REG, value);
  }

  /** @internal */
  set(index: number, reg: Reg, value: SlotValue | undefined): void {
    while (this.regs.length <= index) {
      this.regs.push(NO_REG);
      this.values.push(undefined);
    }
    this.regs[index] = reg;
    this.values[index] = value;
  }

  /** @internal */
  start(root: Instr): void {
    this.root = this.nodes[0] = this.coveredList[0] = root;
    this.coveredSoFar = 1;
  }
}
