// Finds short code for any shuffle of any number of registers. One instruction is tried first. Failing that, each of a
// few strategies reduces the mask to simpler ones, with fewer sources, no zeros or wider lanes, and the cheapest wins.
import type { Reg, Subtarget } from '@gisel/core';
import { times } from '@gisel/core/target';
import {
  ANY,
  BYTES,
  type FixedShuffle,
  LANE_SIZES,
  type Mask,
  ZERO,
  byBytes,
  byLanes,
  fixedShuffles,
  isInPlace,
  sourceOf,
  sourcesFor,
  sourcesOf,
  unpack,
} from './shuffle-masks.js';
import { type Sse, unpackStem } from './sse.js';

export interface Plan {
  /** In instructions. A constant counts for half of one. */
  readonly cost: number;
  emit(v: Sse, sources: readonly Reg[]): Reg;
}

type Lanes = readonly number[];

const source = (n: number): Plan => ({ cost: 0, emit: (_, sources) => sources[n] });
const constant = (bytes: Lanes): Plan => ({ cost: 0.5, emit: (v) => v.constantOfLanes(8, bytes.map(BigInt)) });
const ZEROS = constant([]);

const step = (emit: (v: Sse, ...inputs: Reg[]) => Reg, ...inputs: Plan[]): Plan => ({
  cost: [...new Set(inputs)].reduce((sum, { cost }) => sum + cost, 1),
  emit(v, sources) {
    const first = inputs[0].emit(v, sources);
    return emit(v, ...inputs.map((input) => (input === inputs[0] ? first : input.emit(v, sources))));
  },
});

const instruction = (stem: string, ...inputs: Plan[]): Plan => step((v, ...regs) => v.op(stem, ...regs), ...inputs);

/** For the instructions that take the places of four lanes as an immediate. */
function picking(stem: string, lanes: Lanes, ...inputs: Plan[]): Plan {
  const immediate = lanes.reduce((all, lane, i) => all | (((lane < 0 ? i : lane) & 3) << (2 * i)), 0);
  return step((v, ...regs) => v.withImmediate(stem, immediate, ...regs), ...inputs);
}

const permuting = (stem: string, lanes: Lanes, input: Plan): Plan =>
  lanes.every((lane, i) => lane < 0 || lane % 4 === i) ? input : picking(stem, lanes, input);

/** `plan`, with what `inputs` compute for its sources. */
const applied = (plan: Plan, inputs: readonly Plan[]): Plan => ({
  cost: inputs.reduce((sum, { cost }) => sum + cost, plan.cost),
  emit: (v, sources) =>
    plan.emit(
      v,
      inputs.map((input) => input.emit(v, sources)),
    ),
});

const cheapest = (plans: readonly (Plan | undefined | false)[]): Plan | undefined =>
  plans.reduce<Plan | undefined>((best, plan) => (plan && (!best || plan.cost < best.cost) ? plan : best), undefined);

const distinct = (lanes: Lanes): number[] => [...new Set(lanes.filter((lane) => lane >= 0))];
const halvesOf = (lanes: Lanes): Lanes[] => [lanes.slice(0, lanes.length / 2), lanes.slice(lanes.length / 2)];
const only = (mask: Mask, keeps: (byte: number) => boolean, rest: number): Mask =>
  mask.map((byte) => (byte < 0 || keeps(byte) ? byte : rest));
const clearing = (mask: Mask, input: Plan): Plan =>
  instruction('PAND', input, constant(mask.map((byte) => (byte === ZERO ? 0 : 0xff))));

/** What takes no instruction. */
function leaf(mask: Mask): Plan | undefined {
  let found = -1;
  for (let i = 0; i < BYTES; i++) {
    if (mask[i] < 0) continue;
    if (mask[i] % BYTES !== i || (found >= 0 && found !== sourceOf(mask[i]))) return undefined;
    found = sourceOf(mask[i]);
  }
  return found < 0 ? ZEROS : mask.includes(ZERO) ? undefined : source(found);
}

/** Plans the sources of `instruction` with `planOf`. One that does not matter is the other again. */
function through(
  { mask, emit }: FixedShuffle,
  wanted: Mask,
  planOf: (mask: Mask) => Plan | undefined,
): Plan | undefined {
  const needed = sourcesFor(mask, wanted)?.filter((each) => each.some((byte) => byte !== ANY));
  const first = needed && planOf(needed[0]);
  const second = first && (needed.length > 1 ? planOf(needed[1]) : first);
  return second && step(emit, first, second);
}

/** `pshufd` brings each half the two doublewords that it needs, if that is enough, and the half is then put in order. */
function wordsByDoublewords(words: Lanes, input: Plan): Plan | undefined {
  const doublewords: number[] = [];
  const placed: number[][] = [];
  for (const [half, own] of halvesOf(words).entries()) {
    const needed = distinct(own.map((word) => word >> 1));
    if (needed.length > 2) return undefined;
    const isHere = needed.every((doubleword) => doubleword >> 1 === half);
    const pair = isHere ? [2 * half, 2 * half + 1] : [needed[0], needed.at(-1) ?? ANY];
    const indexIn = (word: number, i: number): number =>
      pair[i >> 1] === word >> 1 ? i >> 1 : pair.indexOf(word >> 1);
    doublewords.push(...pair);
    placed.push(own.map((word, i) => (word < 0 ? ANY : 2 * indexIn(word, i) + (word & 1))));
  }
  return permuting('PSHUFHW', placed[1], permuting('PSHUFLW', placed[0], permuting('PSHUFD', doublewords, input)));
}

/** First, in the halves `from`, the words that go to one half of the result are brought into one doubleword. */
function wordsByGathering(words: Lanes, input: Plan, from: Lanes): Plan | undefined {
  const moved = [...words];
  for (const half of from) {
    const groups = halvesOf(words).map((own) => distinct(own.filter((word) => word >> 2 === half)));
    if (groups.some(({ length }) => length > 2)) return undefined;
    const order = groups.flatMap((group) => [group.at(0) ?? ANY, group.at(-1) ?? ANY]);
    input = permuting(half === 0 ? 'PSHUFLW' : 'PSHUFHW', order, input);
    words.forEach((word, i) => {
      const first = 2 * (i >> 2);
      if (word >> 2 === half) moved[i] = 4 * half + first + (order[first + (i & 1)] === word ? i & 1 : 1 - (i & 1));
    });
  }
  return wordsByDoublewords(moved, input);
}

/** `shufps` takes two lanes from each source, and a further one can bring any two lanes together. */
function byShufps(doublewords: Lanes): Plan {
  const registerOf = (lane: number): Plan => (lane < 0 ? ZEROS : source(lane >> 2));
  const [low, high] = halvesOf(doublewords).map(([x, y]): [Plan, Lanes] =>
    x === ANY || y === ANY || x >> 2 === y >> 2
      ? [registerOf(x === ANY ? y : x), [x, y]]
      : [picking('SHUFPS', [x, x, y, y], registerOf(x), registerOf(y)), [0, 2]],
  );
  return picking('SHUFPS', [...low[1], ...high[1]], low[0], high[0]);
}

const shufflesOf = (subtarget: Subtarget): FixedShuffle[] => fixedShuffles(subtarget.has('ssse3'));

/** Two packs take every fourth byte, and three every eighth. */
const MOST_PACKS = 3;

export class ShufflePlanner {
  private readonly plans = new Map<string, Plan>();
  private readonly fixed: readonly FixedShuffle[];

  constructor(private readonly subtarget: Subtarget) {
    this.fixed = subtarget.get(shufflesOf);
  }

  plan(mask: Mask): Plan {
    const key = mask.join();
    let plan = this.plans.get(key);
    if (!plan) this.plans.set(key, (plan = this.single(mask) ?? this.search(mask)));
    return plan;
  }

  /** At most one instruction. */
  private single(mask: Mask): Plan | undefined {
    const free = leaf(mask);
    const sources = sourcesOf(mask);
    if (free ?? sources.length > 2) return free;
    const input = source(sources[0]);
    const permutes = sources.length === 1 && !mask.includes(ZERO);
    const [doublewords, words] = [byLanes(mask, 4), byLanes(mask, 2)];
    if (permutes && doublewords) return picking('PSHUFD', doublewords, input);
    const short =
      permutes &&
      words &&
      wordsByDoublewords(
        words.map((word) => (word < 0 ? word : word % 8)),
        input,
      );
    if (short && short.cost <= 1) return short;
    for (const each of this.fixed) {
      const plan = through(each, mask, leaf);
      if (plan) return plan;
    }
    if (sources.length === 1 && isInPlace(mask)) return clearing(mask, input);
    const paired = doublewords && byShufps(doublewords);
    if (paired && paired.cost < 2) return paired;
    if (sources.length > 1 || !this.subtarget.has('ssse3')) return undefined;
    return instruction('PSHUFB', input, constant(mask.map((byte) => (byte < 0 ? 0x80 : byte % BYTES))));
  }

  private search(given: Mask): Plan {
    const [doublewords, words] = [byLanes(given, 4), byLanes(given, 2)];
    // Without the freedom of half a word, no mask that this one leads to has narrower lanes.
    const mask = words ? byBytes(words, 2) : given;
    const sources = sourcesOf(mask);
    const plans = [
      ...this.fixed.map((each) => sources.length <= 2 && through(each, given, (side) => this.single(side))),
      doublewords && byShufps(doublewords),
      words ? this.packingWords(words) : this.packingBytes(given, MOST_PACKS),
    ];
    if (mask.includes(ZERO)) plans.push(clearing(mask, this.plan(mask.map((byte) => Math.max(byte, ANY)))));
    else if (sources.length > 1) plans.push(...this.combining(mask, sources, words ? 2 : 1));
    else plans.push(words ? this.permutingWords(words, sources[0]) : this.permutingBytes(mask, sources[0]));
    return cheapest(plans) as Plan;
  }

  /** The ways to reduce the number of sources. */
  private combining(mask: Mask, sources: Lanes, grain: number): (Plan | undefined)[] {
    const countsOf = (each: FixedShuffle): number[] =>
      sourcesFor(each.mask, mask)?.map((side) => sourcesOf(side).length) ?? [];
    const unpacks = LANE_SIZES.filter((size) => size >= grain)
      .map((size) => unpack(size, 0))
      .filter((each) => Math.max(...countsOf(each)) < sources.length)
      .sort((x, y) => Math.max(...countsOf(x)) - Math.max(...countsOf(y)));
    // With many sources, trying every way would take too long.
    const plans = unpacks
      .slice(0, sources.length > 2 ? 1 : undefined)
      .map((each) => through(each, mask, (side) => this.plan(side)));
    const first = sources.slice(0, sources.length >> 1);
    if (sources.length <= 3 || plans.length === 0)
      plans.push(this.blending(mask, (byte) => first.includes(sourceOf(byte))));
    if (!isInPlace(mask)) plans.push(this.blendingFirst(mask));
    return plans;
  }

  /** Shuffles the bytes that pass the test, and the others, and blends the two. */
  private blending(mask: Mask, isFirst: (byte: number) => boolean): Plan {
    const sides = (rest: number): Plan[] =>
      [isFirst, (byte: number) => !isFirst(byte)].map((keeps) => this.plan(only(mask, keeps, rest)));
    const words = this.subtarget.has('sse4.1') ? byLanes(mask, 2) : undefined;
    if (!words) return instruction('POR', ...sides(ZERO));
    const immediate = words.reduce((all, word, i) => (word < 0 || isFirst(2 * word) ? all : all | (1 << i)), 0);
    return step((v, x, y) => v.withImmediate('PBLENDW', immediate, x, y), ...sides(ANY));
  }

  /** If no two sources give a byte from the same place, they are blended where they lie, and one register is permuted. */
  private blendingFirst(mask: Mask): Plan | undefined {
    const blend = new Array<number>(BYTES).fill(ANY);
    for (const byte of distinct(mask)) {
      if (blend[byte % BYTES] !== ANY) return undefined;
      blend[byte % BYTES] = byte;
    }
    return applied(this.plan(mask.map((byte) => (byte < 0 ? byte : byte % BYTES))), [this.plan(blend)]);
  }

  private permutingWords(words: Lanes, n: number): Plan {
    const own = words.map((word) => (word < 0 ? word : word % 8));
    const direct = cheapest([[], [0], [1], [0, 1]].map((from) => wordsByGathering(own, source(n), from)));
    return direct ?? this.blending(byBytes(words, 2), (byte) => byte % BYTES < BYTES / 2);
  }

  /** Without `pshufb`, each byte becomes a word: beside itself if the result has such pairs, and else beside a zero. */
  private permutingBytes(mask: Mask, n: number): Plan {
    const asWords = (bytes: Lanes, beside: Plan): Plan => {
      const words = bytes.map((byte) => (byte < 0 ? byte : byte % BYTES));
      const needs = (half: number): boolean => words.some((word) => word >> 3 === half);
      const halves = times(2, (half) =>
        needs(half) ? instruction(unpackStem(half, 8), source(n), beside) : source(n),
      );
      return applied(this.plan(byBytes(words, 2)), halves);
    };
    const pairs = times(BYTES / 2, (i) => distinct(mask.slice(2 * i, 2 * i + 2)));
    if (pairs.every(({ length }) => length < 2))
      return asWords(
        pairs.map((pair) => pair.at(0) ?? ANY),
        source(n),
      );
    const [low, high] = halvesOf(mask).map((half) => distinct(half).length > 0 && asWords(half, ZEROS));
    return instruction('PACKUSWB', ...([low || high, high || low] as Plan[]));
  }

  /** For bytes at a regular distance. */
  private packingBytes(mask: Mask, packs: number): Plan | undefined {
    const [low, high] = halvesOf(mask).map((half) => {
      const wide = half.flatMap((byte) => [byte, byte === ANY ? ANY : ZERO]);
      if (wide.every((byte) => byte === ANY)) return false;
      const moved = this.single(wide.map((byte) => Math.max(byte, ANY)));
      const direct = this.single(wide) ?? (moved && clearing(wide, moved));
      return direct ?? (packs > 1 ? this.packingBytes(wide, packs - 1) : undefined);
    });
    if (low === undefined || high === undefined) return undefined;
    return instruction('PACKUSWB', ...([low || high, high || low] as Plan[]));
  }

  private packingWords(words: Lanes): Plan | undefined {
    const [low, high] = halvesOf(words).map((half) => {
      const raised = this.single(
        byBytes(
          half.flatMap((word) => [ANY, word]),
          2,
        ),
      );
      return raised && step((v, x) => v.shift('PSRAD', x, 16), raised);
    });
    return low && high && instruction('PACKSSDW', low, high);
  }
}
