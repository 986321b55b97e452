import { GiselError } from '../diagnostics.js';
import type { Instr } from '../ir/instr.js';
import { Ordering } from '../ir/memory.js';
import { isVirtual } from '../ir/register.js';

export interface Explanation {
  readonly message: string;
  readonly notes: readonly string[];
}

export const HOW_TO_EXPLAIN = "for a target's author, -explain-rules or the option explainRules shows the rules";

/**
 * A target's rules have no answer for an instruction, or never finish with it. Unless the pipeline has `explainRules`,
 * the diagnostic speaks of the program, and not of the rules.
 */
export class RuleError extends GiselError {
  /** @internal */
  constructor(
    readonly fault: 'legality' | 'banks' | 'selection' | 'cycle',
    readonly instr: Instr,
    /** What a target's author is told. The last note says which rule to add. */
    readonly explanation: Explanation,
    /** In a cycle, the rules or steps that it is made of. */
    readonly steps: readonly string[] = [],
    /** What anyone else is told. */
    plain: Explanation = unsupported(instr),
  ) {
    const { fn } = instr;
    const { message, notes } = fn.machine.options.explainRules ? explanation : plain;
    super(fn.error(instr, message, notes).diagnostics);
  }
}

/** `missing` is what an expansion needed and did not find. For an intrinsic, that is about the program's own operands. */
export function unsupported(mi: Instr, missing?: string): Explanation {
  const { name, machine, subtarget } = mi.fn;
  const processor = subtarget.cpu === 'generic' ? machine.target.name : subtarget.cpu;
  return {
    message: `in '${name}', this needs ${describeOperation(mi)}, which is not supported on ${processor}`,
    notes: [
      ...(mi.intrinsic && missing ? [`the intrinsic needs ${missing}`] : []),
      'write it with other operations or types, or choose a processor that has it',
      HOW_TO_EXPLAIN,
    ],
  };
}

/** Such as "'fpow' of 64 bits", or "an atomic 'load' of 32 bits in address space 3". */
function describeOperation(mi: Instr): string {
  const { fn, opcode, intrinsic } = mi;
  const access = mi.memory.at(0);
  const types = mi.regs(0).flatMap((reg) => (isVirtual(reg) ? (fn.regs.typeIf(reg) ?? []) : []));
  const values = types.filter((type) => !type.isPointer).sort((a, b) => b.bits - a.bits);
  const pointer = types.find((type) => type.isPointer);
  const type = access?.type ?? values.at(0);
  const operation = opcode.name.replace(/^G_(INTRINSIC_)?/, '').replaceAll('_', ' ');
  const words = [
    access && access.ordering !== Ordering.NotAtomic && !opcode.name.includes('ATOMIC') && 'an atomic',
    `'${intrinsic ?? operation.toLowerCase()}'`,
    type && (type.isVector ? `of ${type.lanes} lanes of ${type.elementBits} bits` : `of ${type.bits} bits`),
    access && pointer && `in address space ${pointer.addressSpace}`,
  ];
  return words.filter(Boolean).join(' ');
}
