// The row of an arithmetic instruction, scalar or vector: its types, and a function from one lane's sources to its
// result. The function gives the exact value; rounding, wrapping, saturation and flushing follow from the result type.
import type { Place, Row } from '../decode/table.js';
import type { Lane, Type, Value } from '../machine/operand.js';

export interface Traits {
  /** The last source is the old value of the destination. */
  readonly accumulates?: boolean;
  /** It reads `lane.flag`: from SCC, from a mask operand, or always from VCC. */
  readonly flagIn?: 'operand' | 'vcc';
  /**
   * It sets `lane.flag`, for SCC or a mask operand; or SCC says whether the result is not zero. With 'exec' a
   * comparison's mask goes to EXEC, and so does a scalar result, whose destination gets the old EXEC.
   */
  readonly flagOut?: 'operand' | 'nonzero' | 'exec';
  /** Which source is the literal that always follows. */
  readonly literalAt?: number;
  /** For one that ignores the denormal mode. */
  readonly denormals?: 'flushedInSingles' | 'kept' | 'keptOnGfx8';
  /** Which operands M0 displaces: a bit for each source, then one for the result. */
  readonly indexed?: number;
  /** On GFX9 a 16-bit result clears the other half of its register, unless this is set. */
  readonly keepsHalfOnGfx9?: boolean;
  /** Each source is a single or a half, as the instruction says, and the result goes to this bit of its register. */
  readonly mixesInto?: number;
  /** Its two results are words, each from a word of every source. */
  readonly packsWords?: boolean;
  /** It is encoded for the vector unit, but reads and writes scalar registers. */
  readonly isScalar?: boolean;
  /** The instruction holds the truth table of what it computes. */
  readonly isBitwiseTable?: boolean;
}

export interface Operation extends Row, Traits {
  readonly result: Type | 'none';
  readonly sources: readonly Type[];
  readonly compute: (a: Value, b: Value, c: Value, lane: Lane) => Value;
}

export const ACCUMULATES: Traits = { accumulates: true };
export const KEEPS_HALF: Traits = { keepsHalfOnGfx9: true };

export const INDEXED_SOURCE = 1;
export const INDEXED_RESULT = 8;

/** The function of a row whose sources and result are all numbers. */
export type Compute = (a: number, b: number, c: number, lane: Lane) => number;

type Of<T> = T extends 'u64' | 'i64' ? bigint : number;

/** Gives the maker of rows that have these types. */
export function typed<R extends Type | 'none', const S extends readonly Type[]>(result: R, ...sources: S) {
  return (
    name: string,
    places: readonly Place[],
    compute: (a: Of<S[0]>, b: Of<S[1]>, c: Of<S[2]>, lane: Lane) => Of<R>,
    traits: Traits = {},
  ): Operation => ({ name, places, result, sources, compute: compute as unknown as Operation['compute'], ...traits });
}

export const same = <T>(value: T): T => value;

/** Sets the flag to whether the exact `sum` is outside 32 unsigned bits. */
export function carrying(sum: number, lane: Lane): number {
  lane.flag = Number(sum !== sum >>> 0);
  return sum;
}

/** A row with no result but its flag. */
export function predicate<const S extends readonly Type[]>(...sources: S) {
  return (
    name: string,
    places: readonly Place[],
    holds: (a: Of<S[0]>, b: Of<S[1]>, lane: Lane) => boolean,
  ): Operation =>
    typed('none', ...sources)(name, places, (a, b, _c, lane) => (lane.flag = Number(holds(a, b, lane))), {
      flagOut: 'operand',
    });
}
