// Call frame information, in DWARF's encoding, for `.eh_frame`, which is loaded, or `.debug_frame`, which is not.
import { GiselError } from '../../diagnostics.js';
import type { CfiDirective } from '../../ir/operand.js';
import { NO_REG, type Reg } from '../../ir/register.js';
import type { RegisterFile } from '../../ir/register-file.js';
import type { ElfFormat } from '../formats.js';
import { type Section, SectionFlag, SectionType } from '../sections.js';
import type { Bytes } from './bytes.js';

export const EH_FRAME: Section = { name: '.eh_frame', type: SectionType.Bits, flags: SectionFlag.Alloc };

/** A directive, and the offset in its function from which it holds. */
export interface UnwindStep {
  readonly offset: number;
  readonly directive: CfiDirective;
}

/** The opcode of each directive. Offsets take the signed form, in units of one byte. */
const OPCODES: Record<string, number | undefined> = {
  restore: 0x06,
  undefined: 0x07,
  same_value: 0x08,
  remember_state: 0x0a,
  restore_state: 0x0b,
  def_cfa_register: 0x0d,
  offset: 0x11,
  def_cfa: 0x12,
  def_cfa_offset: 0x13,
};
const ADVANCE_SHORT = 0x40;
const ADVANCE_LONG = 0x04;
const PC_RELATIVE_SIGNED_WORD = 0x1b;

export class UnwindTable {
  /** Starts with the entry that every function's refers to. */
  constructor(
    private readonly out: Bytes,
    private readonly registers: RegisterFile,
    private readonly wordSize: number,
    { stackPointer, returnAddress }: NonNullable<ElfFormat['unwind']>,
    private readonly isLoaded: boolean,
  ) {
    this.entry(() => {
      out
        .integer(4, isLoaded ? 0 : -1)
        .integer(1, 1)
        .string(isLoaded ? 'zR' : '');
      out.variable(1, false).variable(1, true).integer(1, this.number(returnAddress));
      if (isLoaded) out.variable(1, false).integer(1, PC_RELATIVE_SIGNED_WORD);
      this.directive({ kind: 'cfi', directive: 'def_cfa', register: stackPointer, offset: 0 });
    });
  }

  /**
   * Returns the offset of the field that must hold the function's distance, if the table is loaded, or else its address.
   * In the latter case the four bytes before it must hold the offset of the table.
   */
  addFunction(size: number, steps: readonly UnwindStep[]): number {
    const { out } = this;
    const addressOffset = out.length + 8;
    this.entry(() => {
      if (this.isLoaded) out.integer(4, out.length).integer(4, 0).integer(4, size).variable(0, false);
      else out.integer(4, 0).integer(this.wordSize, 0).integer(this.wordSize, size);
      let reached = 0;
      for (const { offset, directive } of steps) {
        const distance = offset - reached;
        if (distance >= ADVANCE_SHORT) out.integer(1, ADVANCE_LONG).integer(4, distance);
        else if (distance > 0) out.integer(1, ADVANCE_SHORT | distance);
        reached = offset;
        this.directive(directive);
      }
    });
    return addressOffset;
  }

  private entry(writeBody: () => void): void {
    const start = this.out.skip(4);
    writeBody();
    this.out.set(start, 4, this.out.align(this.wordSize) - start - 4);
  }

  private directive({ directive, register = NO_REG, offset }: CfiDirective): void {
    const opcode = OPCODES[directive];
    if (opcode === undefined) throw new GiselError(`'.cfi_${directive}' is not supported in an object file`);
    this.out.integer(1, opcode);
    if (register !== NO_REG) this.out.variable(this.number(register), false);
    if (offset !== undefined) this.out.variable(offset, true);
  }

  private number(reg: Reg): number {
    const { dwarf, name } = this.registers.info(reg);
    if (dwarf === undefined) throw new GiselError(`$${name} has no number in call frame information`);
    return dwarf;
  }
}
