// Floating-point operations that the FPU lacks.
import { G, type Instr, s32, s64 } from '@gisel/core';
import { type Rewriter, callLibrary } from '@gisel/core/target';

/** The high word of the double 2^52, whose low word then counts in units. */
const TWO_TO_THE_52 = 0x43300000;

/** (2^52 + x) - 2^52 is exact in a double. */
export function fromUnsigned(b: Rewriter, mi: Instr): void {
  const isDouble = mi.type(0) === s64;
  const raised = b.merge(s64, [mi.reg(1), b.constant(s32, TWO_TO_THE_52)]);
  const whole = isDouble ? mi.reg(0) : s64;
  const { isStrictFloat } = b.fn;
  const difference = b.fsub(isStrictFloat ? s64 : whole, raised, b.fconstant(s64, 2 ** 52));
  // When rounding down, equal numbers differ by -0.
  const exact = isStrictFloat ? b.unary(G.FABS, whole, difference) : difference;
  if (!isDouble) b.unary(G.FPTRUNC, mi.reg(0), exact);
}

/** FLT_ROUNDS numbers the modes as the FPU does, except that the first two change places. */
export function readRoundingMode(b: Rewriter, mi: Instr): void {
  const mode = b.regOf(s32);
  callLibrary(b, 'fegetround', mode, []);
  b.xor(mi.reg(0), mode, b.withConstant(G.XOR, b.withConstant(G.LSHR, mode, 1), 1));
}
