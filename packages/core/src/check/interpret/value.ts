// What a register holds while a function is interpreted.
import type { LLT } from '../../index.js';

/** The result of an operation whose promise was broken. It spreads to all that is computed from it. */
export const POISON = 'poison';

/** The bits of a scalar, a pointer or one lane of a vector, as an unsigned number. */
export type Lane = bigint | typeof POISON;

/** One entry for each lane: a scalar has one. */
export type Value = readonly Lane[];

export const isDefined = (lanes: readonly Lane[]): lanes is readonly bigint[] => !lanes.includes(POISON);

/** Lanes of `bits` bits each as one number, the first lowest. */
function joinLanes(lanes: readonly bigint[], bits: number): bigint {
  return lanes.reduceRight((high, lane) => (high << BigInt(bits)) | lane, 0n);
}

/** The `count` bits at `offset` of lanes that lie side by side. They are poison if any lane that they touch is. */
export function bitsAt(lanes: Value, laneBits: number, offset: number, count: number): Lane {
  const touched = lanes.slice(Math.floor(offset / laneBits), Math.ceil((offset + count) / laneBits));
  return isDefined(touched) ? BigInt.asUintN(count, joinLanes(touched, laneBits) >> BigInt(offset % laneBits)) : POISON;
}

/** The value of `type` that lies at `offset` in the bits of other lanes. */
export function valueAt(lanes: Value, laneBits: number, offset: number, { lanes: length, elementBits }: LLT): Lane[] {
  return Array.from({ length }, (_, i) => bitsAt(lanes, laneBits, offset + i * elementBits, elementBits));
}

export function formatValue(value: Value): string {
  const lanes = value.map((lane) => (lane === POISON ? lane : `0x${lane.toString(16)}`));
  return lanes.length === 1 ? lanes[0] : `<${lanes.join(', ')}>`;
}
