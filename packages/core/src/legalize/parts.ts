// Cutting values into parts and putting them together again. Parts are always listed lowest first.
import type { Rewriter } from '../contracts/rewriter.js';
import { G } from '../ir/generic-opcodes.js';
import type { Dst } from '../ir/instr-builder.js';
import { LLT, s64 } from '../ir/llt.js';
import type { Opcode } from '../ir/opcode.js';
import type { Reg } from '../ir/register.js';
import { chunks, times } from '../support/lists.js';
import { alignUp } from '../support/math.js';

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));
const lcm = (a: number, b: number): number => (a / gcd(a, b)) * b;

/** LLVM's tests expect padding to a common multiple, which for odd widths may have millions of one-bit parts. */
const WIDEST_PADDING = 1024;

/** The largest type that both are made of, keeping the lanes of `type` where it can. */
export function commonPart(type: LLT, other: LLT): LLT {
  if (type.bits === other.bits) return type;
  if (type.isVector && other.isVector) {
    const bits = gcd(type.bits, other.bits);
    return bits < type.elementBits ? LLT.scalar(bits) : type.withLanes(Math.floor(bits / type.elementBits));
  }
  return type.elementBits === other.elementBits ? type.element : LLT.scalar(gcd(type.elementBits, other.elementBits));
}

/**
 * The smallest type that both divide, keeping the lanes of `type`. Where that would be a huge integer, only `other`
 * divides it.
 */
export function commonWhole(type: LLT, other: LLT): LLT {
  if (type.bits === other.bits) return type;
  const bits = lcm(type.bits, other.bits);
  if (type.isVector || other.isVector) return type.withLanes(bits / type.elementBits);
  if (bits > WIDEST_PADDING) return LLT.scalar(alignUp(type.bits, other.bits));
  return bits === type.bits ? type : bits === other.bits ? other : LLT.scalar(bits);
}

/** Equal parts, from an unmerge of their own: unlike `b.unmerge`, it is never shared. */
export function cutEvenly(b: Rewriter, value: Reg, part: LLT): Reg[] {
  const count = b.typeOf(value).bits / part.bits;
  return count === 1
    ? [value]
    : b.unmerge(
        times(count, () => b.fn.regs.create(part)),
        value,
      );
}

/** `value` itself if it has that type, or else a shared unmerge. */
export const partsOf = (b: Rewriter, value: Reg, part: LLT): Reg[] =>
  b.typeOf(value) === part ? [value] : b.unmerge(part, value);

export const lanesOf = (b: Rewriter, value: Reg): Reg[] => partsOf(b, value, b.typeOf(value).element);

/** The bits of any value, as one integer. */
export function asInteger(b: Rewriter, value: Reg): Reg {
  const type = b.typeOf(value);
  const integers = type.element.isPointer ? b.cast(type.withElementBits(type.elementBits), value) : value;
  return type.isVector ? b.bitcast(LLT.scalar(type.bits), integers) : integers;
}

/** A merge that also takes a single part. */
export function gather(b: Rewriter, type: LLT, parts: readonly Reg[]): Reg {
  return parts.length === 1 ? parts[0] : b.merge(type, parts);
}

/** Vectors of `lanes` lanes, then one of those that are left. */
export function cutLanes(b: Rewriter, vector: Reg, lanes: number): Reg[] {
  const type = b.typeOf(vector);
  if (type.lanes % lanes === 0) return cutEvenly(b, vector, type.withLanes(lanes));
  return chunks(cutEvenly(b, vector, type.element), lanes).map((run) => gather(b, type.withLanes(run.length), run));
}

/** The types of the parts that `cut` gives. */
export function partTypes(whole: LLT, part: LLT): LLT[] {
  const types = times(Math.floor(whole.bits / part.bits), () => part);
  const rest = whole.bits % part.bits;
  if (rest > 0) types.push(part.isVector ? whole.withLanes(rest / whole.elementBits) : LLT.scalar(rest));
  return types;
}

/** As many of `part` as fit, then one smaller part if bits are left. */
export function cut(b: Rewriter, value: Reg, part: LLT): Reg[] {
  const whole = b.typeOf(value);
  if (whole.bits % part.bits === 0) return cutEvenly(b, value, part);
  if (!part.isVector)
    return partTypes(whole, part).map((type, i) => extract(b, b.fn.regs.create(type), value, i * part.bits));
  const rest = whole.lanes % part.lanes;
  if (rest === 1 || part.lanes % rest !== 0) return cutLanes(b, value, part.lanes);
  return chunks(cutEvenly(b, value, whole.withLanes(rest)), part.lanes / rest).map((run) => gather(b, part, run));
}

/** The inverse of `cut` and `cutLanes`. */
export function join(b: Rewriter, dst: Reg, parts: readonly Reg[]): void {
  const whole = b.typeOf(dst);
  const first = b.typeOf(parts[0]);
  const last = b.typeOf(parts[parts.length - 1]);
  if (parts.length === 1) b.cast(dst, parts[0]);
  else if (first === last) b.merge(dst, parts);
  else if (whole.isVector)
    b.merge(
      dst,
      parts.flatMap((part) => cutEvenly(b, part, whole.element)),
    );
  else if (lcm(whole.bits, last.bits) > WIDEST_PADDING)
    joinLow(b, dst, parts.with(-1, b.anyext(first, parts[parts.length - 1])));
  else {
    const grain = commonPart(commonPart(whole, last), first);
    const grains = parts.flatMap((part) => partsOf(b, part, grain));
    joinLow(b, dst, regroup(b, grains, last, commonWhole(whole, last).bits, G.ANYEXT));
  }
}

/** Merges equal `grains` into `part`s that have `bits` in all. `extension` says what lies above the last grain. */
export function regroup(b: Rewriter, grains: readonly Reg[], part: LLT, bits: number, extension: Opcode): Reg[] {
  const grain = b.typeOf(grains[0]);
  const filler = (type: LLT): Reg => (extension === G.ZEXT ? b.constant(type, 0) : b.undef(type));
  const all = grains.slice();
  if (all.length * grain.bits < bits) {
    const top = grains[grains.length - 1];
    const padding = extension === G.SEXT ? b.ashr(grain, top, b.constant(s64, grain.bits - 1)) : filler(grain);
    while (all.length * grain.bits < bits) all.push(padding);
  }
  const perPart = part.bits / grain.bits;
  let blank: Reg | undefined;
  return chunks(all, perPart).map((run, i) => {
    if (i * perPart < grains.length) return gather(b, part, run);
    return (blank ??= extension === G.SEXT ? gather(b, part, run) : filler(part));
  });
}

/** Defines `dst` as the low bits of equal parts. */
export function joinLow(b: Rewriter, dst: Reg, parts: readonly Reg[]): void {
  const type = b.typeOf(dst);
  const bits = parts.length * b.typeOf(parts[0]).bits;
  if (bits === type.bits) b.merge(dst, parts);
  else if (!type.isVector) b.trunc(dst, b.merge(LLT.scalar(bits), parts));
  else {
    const whole = b.merge(type.withLanes(bits / type.elementBits), parts);
    b.unmerge(
      times(bits / type.bits, (i) => (i === 0 ? dst : b.fn.regs.create(type))),
      whole,
    );
  }
}

/** The bits of `source` from `offset` up. */
export function extract(b: Rewriter, dst: Dst, source: Reg, offset: number): Reg {
  if (b.typeOf(dst).bits === b.typeOf(source).bits) return b.cast(dst, source);
  return b.build(G.EXTRACT, [dst, source, offset]).reg(0);
}

/** `source` with undefined lanes after its own. */
export function padLanes(b: Rewriter, dst: Dst, source: Reg): Reg {
  const type = b.typeOf(dst);
  const lanes = lanesOf(b, source);
  const undefinedLane = b.undef(type.element);
  while (lanes.length < type.lanes) lanes.push(undefinedLane);
  return b.merge(dst, lanes);
}

/** The first lanes of `source`. */
export function dropLanes(b: Rewriter, dst: Dst, source: Reg): Reg {
  const type = b.typeOf(dst);
  const lanes = lanesOf(b, source);
  return type.isVector ? b.merge(dst, lanes.slice(0, type.lanes)) : b.copy(dst, lanes[0]);
}
