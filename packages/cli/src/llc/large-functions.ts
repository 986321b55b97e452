// A few lines of IR can stand for a great deal of code, as a copy of a long array does. The launcher, which goes by the
// size of the file, must then hear that this is no short run.
import type { PassListener } from '@gisel/core';

/** In virtual registers. */
const LARGE = 5000;

export const largeFunctions: PassListener & { onFirst: (() => void) | undefined } = {
  onFirst: undefined,
  after(_, fn) {
    if (!fn || fn.regs.count < LARGE) return;
    this.onFirst?.();
    this.onFirst = undefined;
  },
};
