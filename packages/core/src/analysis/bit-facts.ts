// The known bits of each generic instruction's result, from those of its sources.
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { Reg } from '../ir/register.js';
import { KnownBits } from '../support/known-bits.js';
import { bitLength } from '../support/math.js';
import { ALL_LANES, originsOf } from './lanes.js';
import type { ValueTracker } from './value-tracker.js';

export function knownBitsOf(mi: Instr, reg: Reg, lane: number, tracker: ValueTracker): KnownBits | undefined {
  const origins = originsOf(mi, reg, lane);
  if (origins) return common(origins, (origin) => tracker.knownBits(origin[0], origin[1]));
  const type = mi.fn.regs.type(reg);
  const bits = type.elementBits;
  const source = (i: number): KnownBits => tracker.knownBits(mi.reg(i), lane);
  // In a sum, one source of which nothing is known leaves nothing to learn from the other.
  const sum = (of: (left: KnownBits) => KnownBits): KnownBits => {
    const left = source(1);
    return left.isUnknown ? left : of(left);
  };
  switch (mi.opcode) {
    case G.CONSTANT:
      return KnownBits.exactly(bits, mi.bigImm(1));
    case G.FRAME_INDEX:
      return KnownBits.aligned(bits, mi.object(1, 'frame-object').align);
    case G.ASSERT_ALIGN:
      return source(1).both(KnownBits.aligned(bits, mi.imm(2)));

    case G.AND:
    case G.PTRMASK:
      return source(1).and(source(2).anyext(bits));
    case G.OR:
      return source(1).or(source(2));
    case G.XOR:
      return sum((left) => left.xor(source(2)));
    case G.PTR_ADD:
      if (mi.fn.machine.dataLayout.nonIntegral.includes(type.addressSpace)) return undefined;
      return sum((left) => left.add(source(2).sext(bits)));
    case G.ADD:
      return sum((left) => left.add(source(2)));
    case G.SUB:
      return sum((left) => left.sub(source(2)));
    case G.MUL:
      return source(1).mul(source(2));
    case G.UMULH:
      return KnownBits.atMost(bits, (source(1).max * source(2).max) >> BigInt(bits));
    case G.UMIN:
      return source(1).umin(source(2));
    case G.UMAX:
      return source(1).umax(source(2));
    case G.SMIN:
      return source(1).flipSign().umin(source(2).flipSign()).flipSign();
    case G.SMAX:
      return source(1).flipSign().umax(source(2).flipSign()).flipSign();
    case G.ABS:
      return KnownBits.atMost(bits, 1n << BigInt(bits - tracker.signBits(mi.reg(1), lane)));
    case G.ICMP:
    case G.FCMP:
      // What a true lane of a vector holds is the target's choice.
      return type.isVector ? undefined : KnownBits.atMost(bits, 1);
    case G.FREEZE:
      return mi.fn.properties.legalized && !type.isVector && isTruthValue(mi, LOGIC_DEPTH)
        ? KnownBits.atMost(bits, 1)
        : undefined;
    case G.UADDO:
    case G.SADDO:
    case G.USUBO:
    case G.SSUBO:
    case G.UMULO:
    case G.SMULO:
    case G.UADDE:
    case G.SADDE:
    case G.USUBE:
    case G.SSUBE:
      return reg === mi.reg(1) && !type.isVector ? KnownBits.atMost(bits, 1) : undefined;

    case G.SHL:
      return shifted(source(1), source(2), (value, amount) => value.shl(amount));
    case G.LSHR:
      return shifted(source(1), source(2), (value, amount) => value.lshr(amount));
    case G.ASHR:
      return shifted(source(1), source(2), (value, amount) => value.ashr(amount));
    case G.UBFX:
    case G.SBFX:
      return bitField(source(1), source(2), source(3), mi.opcode === G.SBFX);
    case G.BSWAP:
      return source(1).reversed(8);
    case G.BITREVERSE:
      return source(1).reversed(1);
    case G.CTPOP:
      return KnownBits.atMost(bits, bitLength(source(1).max));
    case G.CTLZ:
    case G.CTTZ:
      return KnownBits.atMost(bits, mi.type(1).elementBits);

    case G.ANYEXT:
    case G.TRUNC:
      return source(1).anyext(bits);
    case G.ZEXT:
    case G.PTRTOINT:
    case G.INTTOPTR:
      return source(1).zext(bits);
    case G.SEXT:
      return source(1).sext(bits);
    case G.ASSERT_ZEXT:
      return source(1).anyext(mi.imm(2)).zext(bits);
    case G.ASSERT_SEXT:
    case G.SEXT_INREG:
      return source(1).anyext(mi.imm(2)).sext(bits);
    case G.ZEXTLOAD:
      return new KnownBits(mi.mem.type?.elementBits ?? bits).zext(bits);

    case G.MERGE_VALUES:
      return mi.regs(1).reduce((low, part) => low.concat(tracker.knownBits(part)), new KnownBits(0));
    case G.UNMERGE_VALUES: {
      const last = mi.numOperands - 1;
      if (type.isVector || mi.type(last).isVector) return undefined;
      return tracker.knownBits(mi.reg(last)).slice(mi.regs(0).indexOf(reg) * bits, bits);
    }
    case G.BUILD_VECTOR_TRUNC:
      return common(lane === ALL_LANES ? mi.regs(1) : [mi.reg(1 + lane)], (each) =>
        tracker.knownBits(each).anyext(bits),
      );
    default:
      return undefined;
  }
}

const LOGIC_DEPTH = 4;

/** A processor has no poison: once they are legal, comparisons and the logic between them give 0 or 1, come what may. */
function isTruthValue(mi: Instr | undefined, depth: number): boolean {
  if (!mi || depth < 0) return false;
  if (mi.opcode === G.ICMP || mi.opcode === G.FCMP) return true;
  const isLogic = mi.opcode === G.FREEZE || mi.opcode === G.AND || mi.opcode === G.OR || mi.opcode === G.XOR;
  return isLogic && mi.regs(1).every((reg) => isTruthValue(mi.fn.regs.def(reg), depth - 1));
}

/** What is known whichever of the choices holds. */
function common<T>(choices: readonly T[], known: (choice: T) => KnownBits): KnownBits {
  let result = known(choices[0]);
  for (let i = 1; i < choices.length && !result.isUnknown; i++) result = result.either(known(choices[i]));
  return result;
}

/** Wider values are not worth trying every amount on. */
const MAX_AMOUNTS = 128;

/** An amount past the width gives poison, so only those below it count. */
function shifted(
  value: KnownBits,
  amount: KnownBits,
  shift: (value: KnownBits, amount: number) => KnownBits,
): KnownBits | undefined {
  const least = Number(amount.ones);
  if (amount.max === amount.ones) return least < value.bits ? shift(value, least) : undefined;
  const greatest = Math.min(Number(amount.max), value.bits - 1);
  if (least > greatest || greatest - least > MAX_AMOUNTS) return undefined;
  let result = shift(value, least);
  for (let each = least + 1; each <= greatest && !result.isUnknown; each++) {
    if ((BigInt(each) & (amount.zeros | amount.ones)) === amount.ones) result = result.either(shift(value, each));
  }
  return result;
}

function bitField(value: KnownBits, offset: KnownBits, width: KnownBits, signed: boolean): KnownBits | undefined {
  const { bits } = value;
  if (width.max === 0n || width.max > bits) return undefined;
  const field = shifted(value, offset, (whole, amount) => whole.lshr(amount))?.anyext(Number(width.max));
  if (width.constant !== undefined) return signed ? field?.sext(bits) : field?.zext(bits);
  return signed ? undefined : new KnownBits(Number(width.max)).zext(bits);
}
