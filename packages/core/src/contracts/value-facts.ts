import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import type { Reg } from '../ir/register.js';
import { KnownBits } from '../support/known-bits.js';

/** What is known of registers. Every answer holds for each lane of a vector, unless that lane is poison. */
export interface KnownValues {
  readonly fn: MachineFunction;
  /** Of one lane, or else what all lanes have in common. */
  knownBits(reg: Reg, lane?: number): KnownBits;
  /** How many of the highest bits equal the sign bit: at least 1. */
  signBits(reg: Reg, lane?: number): number;
  /** Exactly one bit is set. */
  isPowerOfTwo(reg: Reg): boolean;
  /** With `signalingOnly`, a quiet NaN is allowed. */
  isNeverNaN(reg: Reg, signalingOnly?: boolean): boolean;
}

/** What a target knows of its own opcodes and intrinsics. `undefined` leaves the question to core. */
export interface ValueFacts {
  knownBits?(mi: Instr, known: KnownValues): KnownBits | undefined;
  signBits?(mi: Instr, known: KnownValues): number | undefined;
  isNeverNaN?(mi: Instr, known: KnownValues, signalingOnly: boolean): boolean | undefined;
}
