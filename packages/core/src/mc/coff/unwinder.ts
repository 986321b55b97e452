// Turns the call frame information of a prologue into the steps that Windows on x64 knows. It requires a prologue that
// is at the function's entry: pushes, then one allocation, then perhaps a frame pointer and stores of registers.
import type { McSymbol } from '../../contracts/mc-symbols.js';
import type { MachineFunction } from '../../ir/function.js';
import { Pseudo } from '../../ir/generic-opcodes.js';
import { type Instr, InstrFlag } from '../../ir/instr.js';
import type { CfiDirective } from '../../ir/operand.js';
import type { Unwinder } from '../object-format.js';
import type { AssemblyPrinter } from '../printer/assembly-printer.js';
import type { Step, UnwindStreamer } from './unwind-tables.js';

const SLOT = 8;

const directiveOf = (mi: Instr | undefined): CfiDirective | undefined =>
  mi?.opcode === Pseudo.CFI_INSTRUCTION && mi.has(InstrFlag.FrameSetup) ? mi.objectIf(0, 'cfi') : undefined;

function stepsOf(fn: MachineFunction): Map<Instr, Step> {
  const steps = new Map<Instr, Step>();
  let depth = SLOT;
  for (let mi = fn.firstBlock?.first; mi; mi = mi.next) {
    const cfi = directiveOf(mi);
    if (!cfi) continue;
    const { directive, register: reg, offset = depth } = cfi;
    if (directive === 'def_cfa_offset') {
      const next = directiveOf(mi.next);
      const isPush = offset === depth + SLOT && next?.directive === 'offset' && next.offset === -offset;
      steps.set(mi, isPush ? { name: 'pushreg', reg: next.register } : { name: 'stackalloc', bytes: offset - depth });
      depth = offset;
      if (isPush && mi.next) mi = mi.next;
    } else if (directive === 'offset' && reg !== undefined) {
      const isVector = fn.machine.target.registers.info(reg).bits > 8 * SLOT;
      steps.set(mi, { name: isVector ? 'savexmm' : 'savereg', reg, bytes: depth + offset });
    } else if (directive === 'def_cfa' || directive === 'def_cfa_register')
      steps.set(mi, { name: 'setframe', reg, bytes: depth - offset });
    else throw fn.error(mi, `Windows' unwind information cannot express '${directive}'`);
  }
  return steps;
}

/** Every function with a frame is described, `nounwind` or not: `longjmp` unwinds too, and takes any other for a leaf. */
export class PrologueUnwinder implements Unwinder {
  private steps = new Map<Instr, Step>();

  constructor(private readonly out: UnwindStreamer) {}

  begin(fn: MachineFunction, symbol: McSymbol): boolean {
    this.steps = stepsOf(fn);
    if (this.steps.size > 0) this.out.begin(symbol, fn.symbol.position);
    return this.steps.size > 0;
  }

  step(mi: Instr): void {
    const { steps, out } = this;
    const step = steps.get(mi);
    if (!step) return;
    const { position } = mi.fn.symbol;
    out.step(step, position);
    steps.delete(mi);
    if (steps.size === 0) out.endPrologue(position);
  }

  end(fn: MachineFunction): void {
    this.out.end(fn.symbol.position);
  }
}

/** Prints the steps, for an assembler to make the tables. */
export const unwindPrinter = (
  out: AssemblyPrinter,
  { registers }: MachineFunction['machine']['target'],
): UnwindStreamer => ({
  begin: (symbol) => out.directive(`.seh_proc\t${out.nameOf(symbol)}`),
  step({ name, reg, bytes }) {
    const operands = [reg && registers.info(reg).assembly, bytes].filter((each) => each !== undefined);
    out.directive(`.seh_${name}\t${operands.join(', ')}`);
  },
  endPrologue: () => out.directive('.seh_endprologue'),
  end: () => out.directive('.seh_endproc'),
});
