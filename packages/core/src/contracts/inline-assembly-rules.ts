// What a target says about inline assembly. Without it, a statement can have no operands in registers.
import type { GiselError } from '../diagnostics.js';
import type { LLT } from '../ir/llt.js';
import type { Reg } from '../ir/register.js';
import type { Subtarget } from '../ir/machine.js';
import type { RegClass } from '../ir/register-file.js';

/** An operand of a template, once registers are allocated. */
export interface TemplateOperand {
  /** How it is written with no modifier, and without `immediatePrefix`. */
  readonly text: string;
  /** The registers that hold it, in the order of memory; or the one that holds its address. */
  readonly regs: readonly Reg[];
  /** Of an integer constant. */
  readonly value: bigint | undefined;
  readonly isMemory: boolean;
}

/** A constraint of a statement, before it is given a place. */
export interface AssemblyOperand {
  readonly role: 'output' | 'input' | 'clobber';
  /** Of the value, unless that is an aggregate. */
  readonly type: LLT | undefined;
  /** Of the pointer through which it is passed, if it is. */
  readonly addressSpace: number | undefined;
  /** Where it goes, unless its codes are changed. */
  readonly place: 'register' | 'memory' | 'constant';
  /** The ways to pass it: letters, a register's name in braces, or the number of the output that it shares. */
  codes: readonly string[];
  /** It is written before every input has been read. */
  isEarly: boolean;
}

/** A statement that a target may change. */
export interface AssemblyStatement {
  template: string;
  /** A target that has that syntax rewrites the template in its usual one, and clears this. */
  isIntelDialect: boolean;
  /** It is an `asm goto`, so code after the template may not run. Its labels are numbered after the operands. */
  readonly mayJump: boolean;
  /** In the order of their numbers, and then the clobbers. */
  readonly operands: readonly AssemblyOperand[];
  /** Replaces each `$n` and `${n:modifier}` of the template. */
  respell(n: number, spell: (reference: string) => string): void;
  error(message: string): GiselError;
}

export interface InlineAssemblyRules {
  /** Runs first. It can express a constraint by others and by code around the template, as for an output in the flags. */
  rewrite?(statement: AssemblyStatement): void;
  /**
   * By constraint: the class for a value of that size, if it can have one. A value that is wider than its class takes
   * several registers. `r` also holds the address of a memory operand.
   */
  readonly classes: Readonly<Record<string, (bits: number, subtarget: Subtarget) => RegClass | undefined>>;
  /** By constraint, beyond `i` and `n`: the constants that it takes. */
  readonly immediates?: Readonly<Record<string, (value: number) => boolean>>;
  /** How an operand in registers is written if it has no modifier. By default, by the name of the first. */
  plain?(operand: TemplateOperand): string;
  /** What goes before a constant or a symbol that has no modifier. */
  readonly immediatePrefix?: string;
  /** The constraints for memory, beyond `m` and `o`. */
  readonly memory?: readonly string[];
  /** How the memory at an offset from a register is written. */
  address(base: string, offset: number): string;
  /** The registers that a value of that size takes from the named one on. A clobber has the size 0, and may take none. */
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
