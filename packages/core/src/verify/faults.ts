import type { Diagnostic } from '../diagnostics.js';
import type { Block } from '../ir/block.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import { formatInstr } from '../mir-printer/instr.js';
import { formatReg } from '../mir-printer/operands.js';

/** An instruction may have a fault for each of thousands of operands, and each report holds its whole line. */
const MOST_OPERANDS_REPEATED = 32;

/** What is wrong with one function. */
export class Faults {
  private readonly found: Diagnostic[] = [];
  private shown: Instr | undefined;
  private repeats = 0;
  private omitted = 0;

  constructor(private readonly fn: MachineFunction) {}

  get count(): number {
    return this.found.length + this.omitted;
  }

  /** A pass may have made the instruction, so it is shown beside the line that it comes from. */
  at(mi: Instr, message: string): void {
    this.repeats = mi === this.shown && mi.numOperands > MOST_OPERANDS_REPEATED ? this.repeats + 1 : 0;
    this.shown = mi;
    if (this.repeats >= MOST_OPERANDS_REPEATED) this.omitted++;
    else
      this.add(
        mi,
        message,
        `in bb.${mi.block.id} of '${this.fn.name}': ${this.repeats > 0 ? mi.opcode.name : formatInstr(mi)}`,
      );
  }

  /** `message` goes on from the register of operand `i`, as in "%3 is never defined". */
  atReg(mi: Instr, i: number, message: string): void {
    this.at(mi, `${formatReg(this.fn, mi.reg(i))} ${message}`);
  }

  atBlock(block: Block, message: string): void {
    this.add(block.last, `bb.${block.id} ${message}`, `in '${this.fn.name}'`);
  }

  inSourceOrder(): Diagnostic[] {
    return this.found.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  }

  private add(mi: Instr | undefined, message: string, note: string): void {
    const { fn } = this;
    this.found.push(fn.module.source.diagnostic(fn.positionOf(mi), message, [note]));
  }
}
