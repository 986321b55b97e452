// How a target says what its C ABI does with structs and unions that are passed or returned by value.
import type { MemoryShape, ValuePart } from './call-lowering.js';

/** A scalar at an offset. */
export type AggregateField = Pick<ValuePart, 'type' | 'isFloat' | 'offset'>;

/** A struct, a union or an array of at least one byte. */
export interface Aggregate extends MemoryShape {
  /** All of its scalars, nested ones too. One of more than 64 bytes lists none. */
  readonly fields: readonly AggregateField[];
  readonly hasUnion: boolean;
}

export type AggregatePassing =
  /** These pieces of its bytes travel as so many scalars would. The last may reach past its end. */
  | {
      readonly kind: 'pieces';
      readonly pieces: readonly AggregateField[];
      /** They are of one type, and travel as one value that `isArray`. */
      readonly asArray?: boolean;
    }
  /** It lies among the arguments, as `byValue` describes. */
  | { readonly kind: 'byValue'; readonly align: number }
  /** The address of a copy travels in its place. For a result, that is a first, `structReturn` argument. */
  | { readonly kind: 'byPointer' };

export type AggregateRole = 'argument' | 'variadic' | 'result';
