import type { Instr } from '../../ir/instr.js';

const WIDEST = 2048;

/** For an expansion whose size is the square of the width. */
export function checkQuadraticWidth(mi: Instr, what: string): void {
  const { bits } = mi.type(0);
  if (bits > WIDEST) throw mi.fn.error(mi, `${what} of ${bits} bits is wider than the limit of ${WIDEST}`);
}
