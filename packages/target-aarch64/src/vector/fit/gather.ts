// Builds a native vector whose lanes come from any others and from scalars.
import type { Builder, LLT, Reg } from '@gisel/core';
import { times } from '@gisel/core/target';
import { concat, half, insertLane, scalarConstant, shuffle } from '../build.js';

export interface Place {
  readonly part: Reg;
  readonly index: number;
}

/** A lane of a native vector, a scalar, or anything. */
export type Lane = Place | Reg | undefined;

const isPlace = (lane: Lane): lane is Place => typeof lane === 'object';

/** Pointers become integers, and the bit of a mask fills its lane. */
function asElement(b: Builder, { element }: LLT, scalar: Reg): Reg {
  const type = b.typeOf(scalar);
  if (type === element) return scalar;
  const known = scalarConstant(b.fn.regs, scalar);
  if (known !== undefined) return b.constant(element, BigInt.asIntN(type.bits, known));
  return type.isPointer ? b.cast(element, scalar) : b.sext(element, scalar);
}

function fromScalars(b: Builder, type: LLT, lanes: readonly (Reg | undefined)[]): Reg {
  if (lanes.every((lane) => lane === undefined)) return b.undef(type);
  const elements = new Map(
    [...new Set(lanes)].map((lane) => [lane, lane ? asElement(b, type, lane) : b.undef(type.element)]),
  );
  return b.merge(
    type,
    lanes.map((lane) => elements.get(lane) as Reg),
  );
}

/** Gives what builds them, if the lanes are a register or half of one, in order. */
function asRun(b: Builder, lanes: readonly Lane[]): (() => Reg) | undefined {
  const first = lanes.findIndex((lane) => lane !== undefined);
  const head = lanes.at(first);
  if (!isPlace(head)) return undefined;
  const [start, count] = [head.index - first, b.typeOf(head.part).lanes];
  const continues = (lane: Lane, i: number): boolean =>
    lane === undefined || (isPlace(lane) && lane.part === head.part && lane.index === start + i);
  if (start < 0 || start % lanes.length !== 0 || !lanes.every(continues)) return undefined;
  if (count === lanes.length) return () => head.part;
  return count < lanes.length ? () => concat(b, head.part) : () => half(b, head.part, start > 0);
}

function asHalves(b: Builder, type: LLT, lanes: readonly Lane[]): Reg | undefined {
  if (type.bits === 64 || type.lanes === 2) return undefined;
  const halves = [lanes.slice(0, type.lanes / 2), lanes.slice(type.lanes / 2)];
  // Halves of Q registers are better moved by one shuffle.
  const isSmall = lanes.every((lane) => !isPlace(lane) || b.typeOf(lane.part).bits === 64);
  const [low, high] = halves.map((each) => (isSmall ? asRun(b, each) : undefined));
  return low && high && concat(b, low(), high());
}

/** Shuffles take two sources of the size of their result. */
function fromPlaces(b: Builder, type: LLT, lanes: readonly (Place | undefined)[]): Reg {
  const sources = [...new Set(lanes.flatMap((lane) => lane?.part ?? []))];
  const count = Math.max(type.lanes, ...sources.map((part) => b.typeOf(part).lanes));
  const [first, ...others] = sources.map((part) => (b.typeOf(part).lanes < count ? concat(b, part) : part));
  const sourceOf = (i: number): number => (lanes.at(i) ? sources.indexOf((lanes[i] as Place).part) : -1);
  const maskWith = (n: number): number[] =>
    times(count, (i) => {
      const [source, index = 0] = [sourceOf(i), lanes.at(i)?.index];
      if (source < 0 || source > n) return -1;
      return source === n ? count + index : n === 1 ? index : i;
    });
  const whole =
    others.length === 0
      ? shuffle(b, maskWith(1), first)
      : others.reduce((sofar, next, n) => shuffle(b, maskWith(n + 1), sofar, next), first);
  return count > type.lanes ? half(b, whole) : whole;
}

export function gather(b: Builder, type: LLT, lanes: readonly Lane[]): Reg {
  const scalars = lanes.map((lane) => (isPlace(lane) ? undefined : lane));
  if (!lanes.some(isPlace)) return fromScalars(b, type, scalars);
  const present = scalars.filter((lane) => lane !== undefined);
  const isKnown = present.every((lane) => scalarConstant(b.fn.regs, lane) !== undefined);
  if (present.length > 1 && (isKnown || new Set(present).size === 1)) {
    const part = fromScalars(b, type, scalars);
    return gather(
      b,
      type,
      lanes.map((lane, index) => (scalars[index] ? { part, index } : lane)),
    );
  }
  const places = lanes.map((lane) => (isPlace(lane) ? lane : undefined));
  const vector = asRun(b, places)?.() ?? asHalves(b, type, places) ?? fromPlaces(b, type, places);
  return scalars.reduce<Reg>(
    (sofar, lane, i) => (lane ? insertLane(b, sofar, asElement(b, type, lane), i) : sofar),
    vector,
  );
}
