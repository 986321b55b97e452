// What core needs to know of a processor with a flags register, and of one with two-address instructions.
import type { Operand } from '../ir/instr-builder.js';
import type { Instr } from '../ir/instr.js';
import type { Opcode } from '../ir/opcode.js';
import type { Reg } from '../ir/register.js';

/** What could stand for an instruction: an opcode, then its operands as a builder takes them, results first. */
export type InstrForm = readonly [Opcode, ...Operand[]];

/** A comparison, and an earlier instruction of its block whose flags could be kept until then. */
export interface FlagsReuse {
  /** It writes the flags, and nothing else that is read. */
  readonly compare: Instr;
  readonly setter: Instr;
  /** The instructions that read the setter's flags ahead of the comparison, such as a `setcc` whose result it tests. */
  readonly readers: readonly Instr[];
}

/**
 * Rows list the register in `reads` and `writes`. It must be neither reserved nor allocatable. Copies, spills, reloads
 * and the addressing of frame objects go anywhere, so they must leave it alone.
 */
export interface FlagRules {
  readonly register: Reg;
  /**
   * An instruction with the results of `mi` that does not write the flags, such as `mov r, 0` for `xor r, r`. It is
   * used where the flags are live. A constant that writes the flags is rematerialized only if it has such a form.
   */
  withoutFlags?(mi: Instr): InstrForm | undefined;
  /**
   * The condition that holds after the setter exactly when `condition` holds after the comparison. The comparison goes
   * if each of its readers has one. Core itself sees that the two are the same instruction.
   */
  equivalent?(condition: number, reuse: FlagsReuse): number | undefined;
  /** The condition that readers with no condition operand test, such as `adc`. Without it they are left alone. */
  readonly carry?: number;
}

/** Above -O0, a target that gives these is spared the copy before a two-address instruction wherever they allow. */
export interface TwoAddressRules {
  /**
   * `mi` with its tied source exchanged for the one after it, and with the same results and flags: a conditional move
   * on the opposite condition, for one. Rows with the trait 'commutative' need no such form.
   */
  commuted?(mi: Instr): InstrForm | undefined;
  /** An instruction with the results of `mi` and no tied source, such as `lea`. Nothing reads the flags of `mi`. */
  threeAddress?(mi: Instr): InstrForm | undefined;
}
