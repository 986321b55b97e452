/** What addiu must add to `highHalf`, as lui loads it, to give `value`. */
export const lowHalf = (value: number): number => (value << 16) >> 16;

export const highHalf = (value: number): number => (value - lowHalf(value)) >>> 16;
