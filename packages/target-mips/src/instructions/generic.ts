// Generic instructions of MIPS's own: a 64-bit sum, as two words, plus or minus the whole product of two more.
import type { Semantics } from '@gisel/core/check';
import { generic } from '@gisel/core/target';
import { instructions } from './formats.js';

/** Low and high = the two factors, then low and high. */
const ACCUMULATE = generic('value value = value value value value');

export const accumulating = instructions.add({
  G_MIPS_MADD: ACCUMULATE,
  G_MIPS_MADDU: ACCUMULATE,
  G_MIPS_MSUB: ACCUMULATE,
  G_MIPS_MSUBU: ACCUMULATE,
});

const by =
  (sign: bigint) =>
  ([a, b, low, high]: readonly bigint[]): bigint[] => {
    const sum = (high << 32n) + BigInt.asUintN(32, low) + sign * a * b;
    return [sum, sum >> 32n];
  };

export const semantics: Semantics = {
  operations: ({ signed, unsigned }) => [
    [accumulating.G_MIPS_MADD, signed(by(1n))],
    [accumulating.G_MIPS_MADDU, unsigned(by(1n))],
    [accumulating.G_MIPS_MSUB, signed(by(-1n))],
    [accumulating.G_MIPS_MSUBU, unsigned(by(-1n))],
  ],
};
