// The size of an instruction before it is emitted, found by encoding or assembling it into a file that is thrown away.
import { GiselError, NO_POSITION } from '../diagnostics.js';
import type { MachineFunction } from '../ir/function.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import { Assembler } from '../mc/assembler/assembler.js';
import { createQuotas } from '../mc/assembler/limits.js';
import { ObjectBuilder } from '../mc/object-builder.js';
import { openFormat } from '../mc/open-format.js';
import { Lowering, emitsNothing } from './lowering.js';
import { Symbols } from './symbols.js';
import { Templates } from './templates.js';

/** Beyond the reach of any short branch. */
const UNKNOWN = 2 ** 22;

class Scratch {
  readonly out: ObjectBuilder;
  readonly symbols: Symbols;
  readonly lowering: Lowering;

  constructor(fn: MachineFunction) {
    this.out = new ObjectBuilder(fn.machine, fn.module.source, openFormat(fn.module), false);
    this.symbols = new Symbols(fn.module, this.out);
    this.symbols.enter(fn, 0);
    this.lowering = new Lowering(this.symbols);
  }
}

const scratchOf = (fn: MachineFunction): Scratch => new Scratch(fn);
const templateSizes: (fn: MachineFunction) => Map<Instr, number> = () => new Map();

/** The most bytes that it can take, wherever its addresses turn out to be. */
export function encodedSize(mi: Instr): number {
  if (emitsNothing(mi)) return 0;
  if (mi.opcode === Pseudo.INLINEASM) return inlineAssemblySize(mi);
  return encodedBytes(mi).length;
}

/** Of an instruction that has machine code. An address counts as zeros, in the longest form that takes one. */
export function encodedBytes(mi: Instr): Uint8Array {
  const { out, lowering } = mi.fn.get(scratchOf);
  const { current } = out;
  const start = current.size;
  out.instruction(lowering.lower(mi));
  current.settle();
  return current.bytes.contents.subarray(start);
}

/**
 * Assembly output may hold what our assembler does not know. Such an instruction counts as the target's longest, and
 * any other such statement as out of every branch's reach.
 */
export function inlineAssemblySize(mi: Instr): number {
  const sizes = mi.fn.get(templateSizes);
  const size = sizes.get(mi) ?? assembledSize(mi);
  sizes.set(mi, size);
  return size;
}

function assembledSize(mi: Instr): number {
  const { machine, subtarget } = mi.fn;
  const { out, symbols } = new Scratch(mi.fn);
  const lines = new Templates(machine, symbols).linesOf(mi);
  const code = out.current;
  try {
    out.beginFrame({ loaded: false, debug: false }, NO_POSITION);
    const longest = machine.target.inlineAssembly?.longestStatement ?? UNKNOWN;
    // The templates of a function share the limits, as they do when they are assembled.
    new Assembler(out, longest, mi.fn.get(createQuotas)).assemble(lines, subtarget);
  } catch (error) {
    if (error instanceof GiselError) return UNKNOWN;
    throw error;
  }
  code.settle();
  // It may start anywhere, and so need more padding than it did here.
  return Math.min(code.size + code.align - 1, UNKNOWN);
}
