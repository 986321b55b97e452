import type { MachineFunction } from '../ir/function.js';
import type { Machine } from '../ir/machine.js';
import type { RegisterFile } from '../ir/register-file.js';
import type { Reg } from '../ir/register.js';

/** The target's `ambientRegisters`, and all that overlap them. Nearly every instruction of a GPU names one. */
export class AmbientRegisters {
  readonly isEmpty: boolean;
  /** By register: 1 if it is one, -1 if not, and 0 until that is asked. */
  private readonly verdicts: Int8Array;

  constructor(
    private readonly file: RegisterFile,
    private readonly listed: readonly Reg[],
  ) {
    this.isEmpty = listed.length === 0;
    this.verdicts = new Int8Array(file.limit);
  }

  has(reg: Reg): boolean {
    return (this.verdicts[reg] || this.decide(reg)) > 0;
  }

  private decide(reg: Reg): number {
    return (this.verdicts[reg] = this.listed.some((each) => this.file.overlap(each, reg)) ? 1 : -1);
  }
}

const create = ({ target }: Machine): AmbientRegisters =>
  new AmbientRegisters(target.registers, target.optimizeHints?.ambientRegisters ?? []);

export const ambientRegistersOf = (fn: MachineFunction): AmbientRegisters => fn.machine.get(create);
