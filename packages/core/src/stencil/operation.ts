// What a front end asks the walk to compile: an operation on values, described once by the generic code for it.
import type { Block } from '../ir/block.js';
import type { Builder } from '../ir/builder.js';
import type { LLT } from '../ir/llt.js';
import type { SymbolRef } from '../ir/operand.js';
import type { RegClass } from '../ir/register-file.js';
import type { Reg } from '../ir/register.js';
import type { Stencil } from './stencil.js';

/** A scalar, pointer or vector within a value. */
export interface Leaf {
  readonly type: LLT;
  readonly isFloat: boolean;
}

/** What a source may be, other than a value in registers, without being computed first. */
export enum Folds {
  Nothing,
  Integer,
  /** A frame object or a symbol, or an offset from a frame object or a register. */
  Address,
  /** It is always a symbol, as the callee of a direct call is. */
  Symbol,
}

export interface Source {
  readonly leaves: readonly Leaf[];
  readonly folds: Folds;
}

/** What stands for an operation's sources while its generic code is built. */
export interface Operands {
  /** By source: a register for each leaf. */
  readonly regs: readonly (readonly Reg[])[];
  /** The source that is always a symbol. */
  symbol(): SymbolRef;
  /** Where a branch goes. */
  target(): Block;
}

/** It may depend on nothing that the operation's key leaves out. */
export interface Recipe {
  /** At most three fold anything. */
  readonly sources: readonly Source[];
  readonly result: readonly Leaf[];
  /** Returns a register for each leaf of the result. */
  build(b: Builder, operands: Operands): readonly Reg[];
  /** For a return, which depends on how the function was entered. */
  readonly entry?: {
    readonly callingConvention: string;
    readonly parameters: readonly (readonly Leaf[])[];
    /** Returns a register for each leaf of each parameter. */
    build(b: Builder): readonly Reg[];
  };
}

/** What is known of an operation in every module. Null stands for a stencil that cannot be made. */
export interface Variants {
  readonly stencils: Map<number, Stencil | null>;
  /** One for each register of the result. */
  readonly resultClasses: readonly RegClass[];
}

export interface Operation {
  readonly recipe: Recipe;
  readonly variants: Variants;
}

/** The form that a source takes in one stencil. */
export enum Mode {
  Register,
  Zero,
  /** An integer, or an offset from a register. */
  Positive,
  Negative,
  Frame,
  FrameOffset,
  /** This and those above it are the kinds of symbol. */
  Symbol,
}

export const MODE_LIMIT = 1024;

/** Thrown where the walk cannot go on. The function then takes the staged pipeline. */
export class Unstampable extends Error {}
