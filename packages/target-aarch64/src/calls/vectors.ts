// How vectors cross a call. The ABI knows those of 64 and of 128 bits.
import { type CallValue, type ValuePart, s64 } from '@gisel/core';
import { type Passing, isPowerOf2, laneByLane } from '@gisel/core/target';

export function vectorPassing(value: CallValue, part: ValuePart): Passing {
  const { elementBits, bits } = part.type;
  if (elementBits < 8 || elementBits > 64 || !isPowerOf2(elementBits))
    return { value, part, piece: s64, splitting: laneByLane };
  return { value, part, piece: bits <= 64 ? s64 : part.type.withLanes(128 / elementBits) };
}
