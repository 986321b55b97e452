// How vectors cross a call. The ABI knows those of 64 and of 128 bits, and the others go as LLVM passes them.
import { type Builder, type CallValue, G, LLT, type Reg, type ValuePart, s64 } from '@gisel/core';
import { type Passing, type Splitting, ceilPowerOf2, isPowerOf2, laneByLane, times } from '@gisel/core/target';
import { isLaneWidth, isNative } from '../vector/types.js';

/** The vector of one or more whole registers that it becomes. None if each lane is an argument of its own. */
function carrierOf({ type: { lanes, elementBits }, isFloat }: ValuePart): LLT | undefined {
  const of = (count: number, bits: number): LLT => LLT.vector(count, LLT.scalar(bits));
  if (isFloat && elementBits === 128) return of(2 * lanes, 64);
  if (!isPowerOf2(lanes)) return [of(ceilPowerOf2(lanes), elementBits)].find(isNative);
  if (isLaneWidth(elementBits) && lanes * elementBits >= 64) return of(lanes, elementBits);
  if (isFloat) return of(64 / elementBits, elementBits);
  return [8, 16, 32, 64].flatMap((bits) => (bits >= elementBits ? of(lanes, bits) : [])).find(isNative);
}

/** A vector of one lane fills a D register, but for a `half` and odd widths, which go as scalars. */
const isPaddedLane = ({ isOneLane = false, type, isFloat }: ValuePart): boolean =>
  isOneLane && isLaneWidth(type.bits) && !(isFloat && type.bits === 16);

export const isPassedAsVector = (part: ValuePart): boolean => part.type.isVector || isPaddedLane(part);

export const isInFloatRegisters = (part: ValuePart): boolean =>
  part.isFloat ||
  isPaddedLane(part) ||
  (part.type.isVector && (part.type.elementBits === 64 || carrierOf(part) !== undefined));

/** Changes one of: the type of the same bits, the width of the lanes, or their number. */
function convert(b: Builder, result: Reg, source: Reg): Reg {
  const [to, from] = [b.typeOf(result), b.typeOf(source)];
  if (to.bits === from.bits) return b.cast(result, source);
  if (to.lanes === from.lanes) return b.resize(G.ANYEXT, result, source);
  const lanes = times(to.lanes, (i) => (i < from.lanes ? i : -1));
  return b.insert(G.SHUFFLE_VECTOR, [result, source, b.undef(from), { kind: 'shuffle-mask', lanes }]).reg(0);
}

const carriedIn = (carrier: LLT): Splitting => ({
  count: (_, piece) => carrier.bits / piece.bits,
  split(b, { part, piece }) {
    const whole = convert(b, b.regOf(carrier), part.reg);
    return carrier === piece ? [whole] : b.unmerge(piece, whole);
  },
  join: (b, { part }, pieces) => void convert(b, part.reg, pieces.length > 1 ? b.merge(carrier, pieces) : pieces[0]),
});

const inLowestLane: Splitting = {
  count: () => 1,
  split: (b, { part }) => [b.unary(G.ANYEXT, s64, part.reg)],
  join: (b, { part }, [whole]) => void b.unary(G.TRUNC, part.reg, whole),
};

export function vectorPassing(value: CallValue, part: ValuePart): Passing {
  if (isPaddedLane(part)) return { value, part, piece: s64, splitting: part.type.bits < 64 ? inLowestLane : undefined };
  const [{ type }, carrier] = [part, carrierOf(part)];
  if (!carrier) return { value, part, piece: s64, splitting: laneByLane, untrusted: true };
  const piece = carrier.bits > 128 ? carrier.withLanes(128 / carrier.elementBits) : carrier;
  return { value, part, piece, splitting: type === piece ? undefined : carriedIn(carrier) };
}
