/** Limits on the input. Each is far above what compilers write, and keeps time, memory and the stack bounded. */
export const MAX_INPUT_SIZE = 1 << 28;
export const MAX_NESTING = 256;
export const MAX_INTEGER_BITS = 1 << 13;
export const MAX_VECTOR_LENGTH = 1 << 12;
export const MAX_VECTOR_BITS = 1 << 17;
export const MAX_ADDRESS_SPACE = (1 << 24) - 1;
export const MAX_ALIGNMENT = 2 ** 32;
/** The most scalars in an aggregate that is held in registers. */
export const MAX_AGGREGATE_SCALARS = 1 << 16;
