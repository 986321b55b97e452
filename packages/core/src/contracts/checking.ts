// What a target tells `gisel target check`. No compile reads it.
import type { LLT } from '../ir/llt.js';
import type { Subtarget } from '../ir/machine.js';
import type { Opcode } from '../ir/opcode.js';

/** Findings that are known, and accepted. */
export interface Omission {
  /** Generic opcodes, or the names that findings give to rules and instructions. Each must be needed. */
  readonly of: readonly (Opcode | string)[];
  /** Only where this holds of the opcode's types, in the order of its roles. */
  readonly where?: (types: readonly LLT[]) => boolean;
  readonly because: string;
}

/** What tells an instruction from others: of the bits in `mask`, just those in `bits` are set. */
export interface FixedBits {
  /** Forms of one instruction have one name, and may share their bits. */
  readonly name: string;
  /** Instructions of different formats never clash. */
  readonly format?: string;
  readonly mask: number;
  readonly bits: number;
}

export interface Checking {
  omissions?(subtarget: Subtarget): readonly Omission[];
  /** Those in which pointers are tried. By default, 0 alone. */
  readonly addressSpaces?: readonly number[];
  /** For instructions that are not encoded from the `encoding` of their rows. */
  encodings?(subtarget: Subtarget): readonly FixedBits[];
}
