// What known bits cannot say of an integer: that its high bits are equal, or that just one bit is set.
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { Reg } from '../ir/register.js';
import { popCount } from '../support/math.js';
import { originsOf } from './lanes.js';
import type { ValueTracker } from './value-tracker.js';

export function signBitsOf(mi: Instr, reg: Reg, lane: number, tracker: ValueTracker): number | undefined {
  const bits = mi.fn.regs.type(reg).elementBits;
  const origins = originsOf(mi, reg, lane);
  if (origins) {
    return origins.reduce(
      (least, [each, from]) => (least > 1 ? Math.min(least, tracker.signBits(each, from)) : 1),
      bits,
    );
  }
  const source = (i: number): number => tracker.signBits(mi.reg(i), lane);
  const amount = (): { ones: bigint; max: bigint } => tracker.knownBits(mi.reg(2), lane);
  switch (mi.opcode) {
    case G.SEXT:
    case G.TRUNC:
      return source(1) + bits - mi.type(1).elementBits;
    case G.ASSERT_SEXT:
    case G.SEXT_INREG:
      return Math.max(source(1), bits - mi.imm(2) + 1);
    case G.SEXTLOAD:
      return bits - (mi.mem.type?.elementBits ?? bits) + 1;
    case G.AND:
    case G.OR:
    case G.XOR:
    case G.SMIN:
    case G.SMAX:
    case G.UMIN:
    case G.UMAX:
      return Math.min(source(1), source(2));
    case G.ADD:
    case G.SUB:
      return Math.min(source(1), source(2)) - 1;
    case G.ASHR:
      return Math.min(bits, source(1) + Number(amount().ones));
    case G.SHL:
      return source(1) - Number(amount().max);
    case G.SBFX: {
      const width = tracker.knownBits(mi.reg(3), lane).max;
      return width > 0 ? bits - Number(width) + 1 : undefined;
    }
    default:
      return undefined;
  }
}

export function isPowerOfTwo(mi: Instr, reg: Reg, lane: number, tracker: ValueTracker): boolean {
  const { regs } = mi.fn;
  const bits = regs.type(reg).elementBits;
  switch (mi.opcode) {
    // The bit cannot be shifted out without poison.
    case G.SHL:
      if (regs.constant(mi.reg(1)) === BigInt.asIntN(bits, 1n)) return true;
      break;
    case G.LSHR:
      if (regs.constant(mi.reg(1)) === -(1n << BigInt(bits - 1))) return true;
      break;
    case G.ZEXT:
      return tracker.isPowerOfTwo(mi.reg(1));
    case G.BUILD_VECTOR:
      return mi.regs(1).every((each) => tracker.isPowerOfTwo(each));
  }
  return popCount(tracker.knownBits(reg, lane).constant ?? 0n) === 1;
}
