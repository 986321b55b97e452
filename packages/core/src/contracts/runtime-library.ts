// What a target says of the routines that generated code calls: the compiler's runtime and the C library.
import type { LLT } from '../ir/llt.js';

/** How a target's routine differs from the one that libgcc or the C library has under the usual name. */
export interface LibraryRoutine {
  readonly name?: string;
  /** As LLVM IR spells it. By default, `ccc`. */
  readonly callingConvention?: string;
  /** The types of its integer parameters, by position. An argument is extended or truncated to its type. */
  readonly parameters?: readonly (LLT | undefined)[];
  /** Likewise for an integer result. */
  readonly result?: LLT;
  /** Floating-point values of these types travel as the integers that have their bits. */
  readonly asIntegers?: readonly LLT[];
}

export interface RuntimeLibrary {
  /** C's `int`. By default it has 16 bits if pointers have fewer than 32, and otherwise 32. */
  readonly int?: LLT;
  /** What `__ltdf2` and the other comparisons return. By default, `int`. */
  readonly comparison?: LLT;
  /** The type whose routines end in `l`, as `sinl` does. Otherwise 80 bits have `sinl`, and 128 have `sinf128`. */
  readonly longDouble?: LLT;
  /** How a 32-bit unsigned argument fills a wider register. By default with its sign, as on RISC-V and MIPS. */
  readonly unsignedExtension?: 'sign' | 'zero';
  /** By the usual name: another name, a row, or `null` if there is no such routine, which makes its use an error. */
  readonly routines?: Readonly<Record<string, string | LibraryRoutine | null>>;
}
