// No processor has a register for every type, so a function that is to be legalized takes and gives its values as a
// calling convention would: lane by lane, in words of 32 bits, lowest first. Pointers go as they are.
import { type Builder, G, LLT, type Reg, s32 } from '../../index.js';
import { type Value, bitsAt, valueAt } from './value.js';

const wordsPerLane = ({ element }: LLT): number => (element.isPointer ? 1 : Math.ceil(element.bits / 32));
const padded = (type: LLT): LLT => LLT.scalar(32 * wordsPerLane(type));

export function buildFromWords(b: Builder, type: LLT, argument: (type: LLT) => Reg): Reg {
  const { element } = type;
  const lanes = Array.from({ length: type.lanes }, () => {
    if (element.isPointer) return argument(element);
    const words = Array.from({ length: wordsPerLane(type) }, () => argument(s32));
    const whole = words.length > 1 ? b.merge(padded(type), words) : words[0];
    return element === padded(type) ? whole : b.trunc(element, whole);
  });
  return type.isVector ? b.merge(type, lanes) : lanes[0];
}

export function buildWords(b: Builder, reg: Reg): Reg[] {
  const type = b.typeOf(reg);
  return (type.isVector ? b.unmerge(type.element, reg) : [reg]).flatMap((lane) => {
    if (type.element.isPointer) return lane;
    const whole = type.element === padded(type) ? lane : b.unary(G.ANYEXT, padded(type), lane);
    return wordsPerLane(type) > 1 ? b.unmerge(s32, whole) : whole;
  });
}

/** `filler` gives the bits above a lane. */
export function toWords(value: Value, type: LLT, filler: () => bigint): Value[] {
  if (type.element.isPointer) return value.map((lane) => [lane]);
  const { bits } = padded(type);
  return value.flatMap((lane) => {
    const isWhole = typeof lane !== 'bigint' || bits === type.elementBits;
    const whole = isWhole ? lane : lane | (filler() << BigInt(type.elementBits));
    return valueAt([whole], bits, 0, s32.withLanes(bits / 32)).map((word) => [word]);
  });
}

/** One value for each of `lanes`, which are no vectors. */
export function fromWords(words: readonly Value[], lanes: readonly LLT[]): Value[] {
  const rest = words.flat();
  return lanes.map((type) => [
    bitsAt(rest.splice(0, wordsPerLane(type)), type.isPointer ? type.bits : 32, 0, type.bits),
  ]);
}
