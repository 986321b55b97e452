// An instruction as printers and encoders get it, from the compiler or from the assembler.
import { type GiselError, NO_POSITION, type Position, type SourceFile } from '../diagnostics.js';
import type { Subtarget } from '../ir/machine.js';
import type { Opcode } from '../ir/opcode.js';
import { NO_REG, type Reg } from '../ir/register.js';
import type { InstructionRow } from './instructions.js';
import type { Expr } from './mc-symbols.js';

/** As a `Builder` takes them: a number is a register, unless the row lists an immediate there. */
export type McOperand = number | bigint | Expr;

/** What is blamed for a fault: a place in the input, or a statement of inline assembly. */
export type Origin = Position | { error(message: string): GiselError };

export const errorAt = (source: SourceFile, origin: Origin, message: string): GiselError =>
  typeof origin === 'number' ? source.error(origin, message) : origin.error(message);

/** It has the operands that its row lists, and no others. One object is used again and again, so keep none. */
export class McInst {
  private values: McOperand[] = [];
  /** A bit for each operand that is a register. */
  private registers = 0;

  /** @internal */
  constructor(
    public opcode: Opcode,
    public row: InstructionRow,
    public subtarget: Subtarget,
    /** @internal */
    readonly source: SourceFile,
    /** @internal */
    public origin: Origin = NO_POSITION,
  ) {}

  isReg(i: number): boolean {
    return ((this.registers >> i) & 1) === 1;
  }

  isImm(i: number): boolean {
    return !this.isReg(i) && typeof this.values[i] !== 'object';
  }

  /** `NO_REG` for an operand of another kind. */
  reg(i: number): Reg {
    return this.isReg(i) ? (this.values[i] as Reg) : NO_REG;
  }

  /** Rounded beyond 53 bits: there, use `bigImm`. */
  imm(i: number): number {
    const value = this.values[i];
    if (typeof value === 'object' || this.isReg(i))
      throw this.error(`operand ${i} of ${this.opcode.name} must be a number`);
    return typeof value === 'number' ? value : Number(value);
  }

  bigImm(i: number): bigint {
    const value = this.values[i];
    return typeof value === 'bigint' ? value : BigInt(this.imm(i));
  }

  /** The address in operand `i`, if it holds one. */
  expr(i: number): Expr | undefined {
    const value = this.values[i];
    return typeof value === 'object' ? value : undefined;
  }

  /** @internal */
  get hasAddress(): boolean {
    for (let i = 0; i < this.opcode.operands.length; i++) if (typeof this.values[i] === 'object') return true;
    return false;
  }

  /** Operand `i`, to give to another instruction. */
  operand(i: number): McOperand {
    return this.isImm(i) ? this.bigImm(i) : this.values[i];
  }

  /** The number in machine code of a register, or an immediate, by its name in the row. It is NaN for an address. */
  number(name: string): number {
    const i = this.opcode.operandIndex(name);
    if (!this.isReg(i)) return this.isImm(i) ? this.imm(i) : NaN;
    return this.subtarget.machine.target.registers.info(this.reg(i)).encoding ?? NaN;
  }

  setReg(i: number, reg: Reg): void {
    this.values[i] = reg;
    this.registers |= 1 << i;
  }

  /** An immediate or an address. */
  setValue(i: number, value: number | bigint | Expr): void {
    this.values[i] = value;
    this.registers &= ~(1 << i);
  }

  /** Another instruction, for the same processor and from the same place. */
  sibling(opcode: Opcode, operands: readonly McOperand[]): McInst {
    const row = this.subtarget.machine.target.instructions.row(opcode);
    if (!row) throw this.error(`${opcode.name} has no machine form`);
    return new McInst(opcode, row, this.subtarget, this.source, this.origin).setOperands(operands);
  }

  /** Those that are not given are 0. */
  setOperands(operands: readonly McOperand[]): this {
    this.opcode.operands.forEach(({ kind }, i) => {
      const operand = operands.at(i);
      if (typeof operand === 'number' && kind !== 'imm') this.setReg(i, operand);
      else this.setValue(i, operand ?? 0);
    });
    return this;
  }

  /** @internal */
  copy(): McInst {
    const inst = new McInst(this.opcode, this.row, this.subtarget, this.source, this.origin);
    inst.registers = this.registers;
    inst.values = this.values.slice(0, this.opcode.operands.length);
    return inst;
  }

  /** An error at the line that it was compiled from, or at its place in inline assembly. */
  error(message: string): GiselError {
    return errorAt(this.source, this.origin, message);
  }
}
