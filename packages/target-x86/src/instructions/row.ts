// A line of the instruction tables, in the manner of Intel's manual.
import {
  type FrameObject,
  NO_REG,
  type Opcode,
  type Operand as BuilderOperand,
  type Reg,
  type SymbolRef,
} from '@gisel/core';
import type { InstructionRow, Trait } from '@gisel/core/target';

export interface Columns {
  /** What it does with EFLAGS. One that keeps some of them as they were only writes: nothing may count on those. */
  readonly flags?: 'reads' | 'writes' | 'both';
  readonly reads?: readonly Reg[];
  readonly writes?: readonly Reg[];
  /** Beyond the loads and stores that its operands imply. */
  readonly traits?: readonly Trait[];
  readonly feature?: string;
  readonly raisesFloatExceptions?: boolean;
  /** The generic opcodes, or intrinsics without `llvm.x86.`, that it computes from its sources in their order. */
  readonly selects?: Opcode | string | readonly (Opcode | string)[];

  /** What assembly calls it, if not the name that it is listed under. A line before the last is a prefix. */
  readonly mnemonic?: string;
  /** Its operands are listed against Intel's order, so that the register that it writes is its result. */
  readonly isReversed?: boolean;
  /** For a branch: the encoding that it has wherever that reaches. */
  readonly short?: string;
}

/**
 * `operands` are in Intel's order, destination first. `=` marks one that is written, and `+` one that is also read.
 *
 * | Operand            | Is                                                                      | Letter |
 * | ------------------ | ----------------------------------------------------------------------- | ------ |
 * | `r8` to `r64`      | A general register                                                      | `r`    |
 * | `x`, `st`          | An XMM register, and one of the x87's                                   | `x`, `s` |
 * | `top`              | The top of the x87's stack, which is not encoded                        | `t`    |
 * | `m8` to `m128`, `m` | Memory of that many bits, and an address that is not accessed          | `m`    |
 * | `ml`               | An address that is not accessed, of 32-bit registers                    | `m`    |
 * | `rm32`, `xm64`     | Either: the line stands for two opcodes                                 |        |
 * | `i8` to `i64`      | An immediate, signed or not. `s32` is one that is extended by its sign | `i`    |
 * | `cc`, `rel`        | A condition, which ends the mnemonic's stem, and a branch's target      |        |
 * | `%cl`              | Itself                                                                  | `c`    |
 *
 * `encoding` lists alternatives, parted by `|`, of which the first that applies is used; see emit/encoder.ts.
 * An opcode is named after its mnemonic and the letters of its operands: `ADDL_rm`.
 */
export type Line = readonly [operands: string, encoding: string, columns?: Columns];

/** By mnemonic. */
export type Table = Readonly<Record<string, readonly Line[]>>;

/** One of the operands of a line. */
export interface Operand {
  /** Without its mark, and with `rm` and `xm` decided. */
  readonly kind: string;
  readonly isRead: boolean;
  readonly isWritten: boolean;
  /** Where it is among the opcode's operands: the result, if it is one; the first of five for memory; -1 if nowhere. */
  readonly index: number;
}

export interface X86Row extends InstructionRow {
  /** None for a pseudo-instruction. */
  readonly line?: {
    /** The key of its table. */
    readonly stem: string;
    readonly operands: readonly Operand[];
    readonly columns: Columns;
  };
}

/** The operands of an address, from the first. A register that it lacks is `NO_REG`. */
export enum Address {
  Base,
  Scale,
  Index,
  Displacement,
  Segment,
  Length,
}

export enum Segment {
  None,
  Fs,
  Gs,
}

/** The operands of the address `base + displacement`. */
export const at = (base: Reg | FrameObject, displacement: number | SymbolRef = 0): BuilderOperand[] => [
  base,
  1,
  NO_REG,
  displacement,
  Segment.None,
];

/** By their encodings. Each is next to its opposite. */
// prettier-ignore
export enum Condition { O, NO, B, AE, E, NE, BE, A, S, NS, P, NP, L, GE, LE, G }

// eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- the lowest bit inverts a condition
export const invert = (condition: Condition, when = true): Condition => condition ^ Number(when);
