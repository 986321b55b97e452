// Call frame information, as the `.cfi_*` directives give it.
import { needsUnwindInfo } from '../contracts/frame-attributes.js';
import type { McSymbol } from '../contracts/mc-symbols.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import { dwarfOperands } from '../mc/dwarf/frames.js';
import type { Output, Unwinder } from '../mc/object-format.js';
import type { FrameHandler } from '../mc/streamer.js';

export class DwarfUnwinder implements Unwinder {
  constructor(private readonly out: Output) {}

  begin(fn: MachineFunction, _: McSymbol, handler?: FrameHandler): boolean {
    const tables = { loaded: needsUnwindInfo(fn), debug: fn.module.debugInfo !== undefined, handler };
    const unwinds = (tables.loaded || tables.debug) && !fn.machine.target.assembly?.omitsUnwindInfo;
    if (unwinds) this.out.beginFrame(tables, fn.symbol.position);
    return unwinds;
  }

  step(mi: Instr): void {
    const { registers } = mi.fn.machine.target;
    const cfi = mi.object(0, 'cfi');
    this.out.frameDirective(cfi.directive, dwarfOperands(registers, cfi), mi.position);
  }

  end(fn: MachineFunction): void {
    this.out.endFrame(fn.symbol.position);
  }
}
