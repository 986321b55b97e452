// What a target says about inline assembly. Without it, a statement can have no operands in registers.
import type { Reg } from '../ir/register.js';
import type { Subtarget } from '../ir/machine.js';
import type { RegClass } from '../ir/register-file.js';

/** An operand of a template, once registers are allocated. */
export interface TemplateOperand {
  /** How it is written with no modifier. */
  readonly text: string;
  /** The registers that hold it, in the order of memory; or the one that holds its address. */
  readonly regs: readonly Reg[];
  /** Of an integer constant. */
  readonly value: bigint | undefined;
  readonly isMemory: boolean;
}

export interface InlineAssemblyRules {
  /**
   * By constraint: the class for a value of that size, if it can have one. A value that is wider than its class takes
   * several registers. `r` also holds the address of a memory operand.
   */
  readonly classes: Readonly<Record<string, (bits: number, subtarget: Subtarget) => RegClass | undefined>>;
  /** By constraint, beyond `i` and `n`: the constants that it takes. */
  readonly immediates?: Readonly<Record<string, (value: number) => boolean>>;
  /** The constraints for memory, beyond `m` and `o`. */
  readonly memory?: readonly string[];
  /** How the memory at an offset from a register is written. */
  address(base: string, offset: number): string;
  /** The registers that a value of that size takes from the named one on. A clobber has the size 0. */
  named(name: string, bits: number, subtarget: Subtarget): readonly Reg[] | undefined;
  /** Reserved registers that the target's own code overwrites, so that no global register variable can be in one. */
  readonly scratch?: readonly Reg[];
  /** By letter, beyond `a`, `c` and `n`: how an operand is written, if the modifier suits it. */
  readonly modifiers?: Readonly<Record<string, (operand: TemplateOperand, subtarget: Subtarget) => string | undefined>>;
  /** Directives that give a template the assembler's usual modes, and take them back. */
  readonly before?: readonly string[];
  readonly after?: readonly string[];
  /** The most bytes that a statement assembles to. It bounds those that the tables lack, when branches must cross them. */
  readonly longestStatement: number;
}
