// Whether one function may stand for another. Whatever the replacement does, the original must be able to do too, unless
// it gives poison there or has undefined behaviour. The replacement runs with several choices of its undefined bits, and
// for each a search looks for choices that make the original agree. So an input passes only with a witness.
import { GiselError, InstrFlag, type LLT, floatFormatOfSize, formatBody } from '../index.js';
import { Interpreter } from './interpret/interpreter.js';
import type { MemoryObject } from './interpret/memory.js';
import { mayReadFloats } from './interpret/operations.js';
import { Real } from './interpret/real.js';
import { type OperationRow, Trap, UndefinedBehavior } from './interpret/step.js';
import { type Lane, POISON, type Value, formatValue } from './interpret/value.js';
import { fromWords, toWords } from './interpret/words.js';
import type { Sampler } from './samples.js';
import type { TrialFunction } from './trial-function.js';

/** Both functions, an input on which they differ, and how. */
export class Counterexample extends GiselError {}

export interface RefinementOptions {
  /** Further opcodes and intrinsics, for the interpreter. */
  readonly operations?: readonly OperationRow[];
  /** Takes the results for floats, which may be this many units in the last place from the original's. */
  readonly ulps?: number;
}

/** How a function with its memory ends. `lanes` are those of its results, then the bytes of its buffers. */
type Ending = { readonly lanes: readonly Lane[]; readonly wasInexact: boolean } | UndefinedBehavior | Trap;

/** What the `index`th choice of a run is. */
type Chooser = (index: number, bits: number) => bigint;

const zeros: Chooser = () => 0n;

/** Which lanes of an ending count. */
type Observed = (lane: number) => boolean;

/** A buffer has this much room around the bytes that an access names. */
const MARGIN = 16;
/** The original's choices are all tried if they have no more bits than this. */
const FEW_BITS = 8;
const STEP_LIMIT = 1_000_000;
/** With these flags, a result is settled only where nothing is rounded. */
const ALGEBRAIC = InstrFlag.Reassociate | InstrFlag.AllowReciprocal | InstrFlag.ApproximateFunctions;

const lanesOf = (types: readonly LLT[]): LLT[] =>
  types.flatMap((type) => new Array<LLT>(type.lanes).fill(type.element));

/** One function, ready to be run many times. */
class Subject {
  /** The choices of the last run, and their widths. */
  choices: bigint[] = [];
  widths: number[] = [];
  readonly pointers = new Map<number, bigint>();
  readonly objects: MemoryObject[] = [];
  private readonly interpreter: Interpreter;
  private chooser: Chooser = zeros;

  constructor(
    readonly trial: TrialFunction,
    { operations }: RefinementOptions,
    isOriginal: boolean,
  ) {
    const { fn, buffers, argumentTypes: types } = trial;
    const choose = (bits: number): bigint => this.choose(bits);
    this.interpreter = new Interpreter(fn.module, { choose, operations, stepLimit: STEP_LIMIT });
    this.interpreter.run.takesLiberties = isOriginal;
    for (const [i, { size, align }] of buffers) {
      const start = Math.max(MARGIN, 2 * align) + align;
      const object = this.interpreter.memory.allocate(start + size + MARGIN, 4 * MARGIN * align, types[i].addressSpace);
      this.objects.push(object);
      this.pointers.set(i, BigInt(object.address + start));
    }
  }

  run(args: readonly Value[], contents: readonly Uint8Array[], chooser: Chooser): Ending {
    const { interpreter, objects } = this;
    this.chooser = chooser;
    this.choices = [];
    this.widths = [];
    interpreter.run.wasInexact = false;
    objects.forEach((object, i) => object.write(0, contents[i]));
    try {
      const lanes: Lane[] = [];
      for (const result of this.call(args)) lanes.push(...result);
      for (const object of objects) for (let i = 0; i < object.size; i++) lanes.push(object.byte(i) ?? POISON);
      return { lanes, wasInexact: interpreter.run.wasInexact };
    } catch (error) {
      if (error instanceof UndefinedBehavior || error instanceof Trap) return error;
      throw error;
    }
  }

  private choose(bits: number): bigint {
    const choice = BigInt.asUintN(bits, this.chooser(this.choices.length, bits));
    this.choices.push(choice);
    this.widths.push(bits);
    return choice;
  }

  private call(args: readonly Value[]): readonly Value[] {
    const { fn, inWords, argumentTypes, resultTypes } = this.trial;
    if (!inWords) return this.interpreter.call(fn, args);
    const words = args.flatMap((arg, i) => toWords(arg, argumentTypes[i], () => this.choose(32)));
    return fromWords(this.interpreter.call(fn, words), lanesOf(resultTypes));
  }
}

export class Refinement {
  private readonly types: readonly LLT[];
  private readonly original: Subject;
  private readonly replacement: Subject;
  private readonly resultLanes: readonly LLT[];
  /** Each result, and memory. Their readers are different ones, and need not see the same choices. */
  private readonly observations: readonly Observed[];
  private readonly isAlgebraic: boolean;
  private readonly hasFloats: boolean;

  /** `title` says what made the replacement. */
  constructor(
    private readonly title: string,
    original: TrialFunction,
    replacement: TrialFunction,
    private readonly sampler: Sampler,
    private readonly options: RefinementOptions,
  ) {
    const body = original.fn.entry.instructions();
    this.types = original.argumentTypes;
    this.resultLanes = lanesOf(original.resultTypes);
    const owners = original.resultTypes.flatMap(({ lanes }, i) => new Array<number>(lanes).fill(i));
    const observers = new Set([...owners, undefined]);
    this.observations = [...observers].map((observer) => (lane) => owners.at(lane) === observer);
    this.isAlgebraic = body.some((mi) => mi.flags & ALGEBRAIC);
    this.hasFloats = body.some((mi) => mayReadFloats(mi.opcode));
    this.original = new Subject(original, options, true);
    this.replacement = new Subject(replacement, options, false);
  }

  /** How many inputs there are, with or without poison among them. */
  inputCount(withPoison: boolean): number {
    if (this.original.objects.length > 0) return Infinity;
    return this.types.reduce((count, type) => count * (2 ** type.elementBits + Number(withPoison)) ** type.lanes, 1);
  }

  /** Throws a `Counterexample` at the first input that shows a difference. */
  checkAll(withPoison: boolean): void {
    for (let number = this.inputCount(withPoison) - 1; number >= 0; number--) {
      let rest = number;
      const digit = (limit: number): Lane => {
        const base = limit + Number(withPoison);
        const value = rest % base;
        rest = (rest - value) / base;
        return value === limit ? POISON : BigInt(value);
      };
      this.check(
        this.types.map(({ lanes, elementBits }) => Array.from({ length: lanes }, () => digit(2 ** elementBits))),
        [],
      );
    }
  }

  checkSamples(count: number, withPoison: boolean): void {
    const { sampler, original } = this;
    for (let n = 0; n < count; n++) {
      const drawn: bigint[] = [];
      const draw = (bits: number): Lane => {
        if (withPoison && sampler.oneIn(24)) return POISON;
        // Equal and neighbouring arguments would otherwise be rare.
        const echo = drawn.length > 0 && sampler.oneIn(8);
        const lane = echo
          ? sampler.pick(drawn) + BigInt(sampler.pick([-1, 0, 0, 1]))
          : sampler.lane(bits, this.hasFloats);
        drawn.push(lane);
        return BigInt.asUintN(bits, lane);
      };
      const args = this.types.map(({ lanes, elementBits }, i): Value => {
        const pointer = original.pointers.get(i);
        return pointer === undefined ? Array.from({ length: lanes }, () => draw(elementBits)) : [pointer];
      });
      const mask = sampler.pick([0xff, 0xff, 0x81, 1, 0]);
      this.check(
        args,
        original.objects.map(({ size }) => new Uint8Array(size).map(() => sampler.below(256) & mask)),
      );
    }
  }

  private check(args: readonly Value[], contents: readonly Uint8Array[]): void {
    const { original, replacement, sampler } = this;
    const plain = original.run(args, contents, zeros);
    if (plain instanceof UndefinedBehavior) return;
    const choosers: Chooser[] = [zeros, () => -1n, (_, bits) => sampler.uniform(bits)];
    const isOpen = original.choices.length > 0;
    for (const chooser of choosers) {
      const got = replacement.run(args, contents, chooser);
      const isFound = (observed: Observed): boolean => this.search(args, contents, got, observed);
      const agrees = this.distance(plain, got, () => true) === 0n || (isOpen && this.observations.every(isFound));
      if (!agrees) throw this.counterexample(args, contents, plain, got);
      if (replacement.choices.length === 0) return;
    }
  }

  /** Looks for choices with which the original allows `got`: likely ones, then all if they are few, or else bit by bit. */
  private search(args: readonly Value[], contents: readonly Uint8Array[], got: Ending, observed: Observed): boolean {
    const { original } = this;
    const distance = (chooser: Chooser): bigint => this.distance(original.run(args, contents, chooser), got, observed);
    const mirrored = this.replacement.choices;
    const lanes =
      'lanes' in got
        ? got.lanes.filter((_, i) => i < this.resultLanes.length && observed(i)).filter((lane) => lane !== POISON)
        : [];
    const likely: Chooser[] = [(i) => mirrored.at(i) ?? 0n, (i) => lanes.at(i % lanes.length) ?? 0n, () => -1n];
    if ([...likely, ...lanes.map((lane) => () => lane)].some((chooser) => distance(chooser) === 0n)) return true;

    let best = distance(zeros);
    const total = original.widths.reduce((sum, bits) => sum + bits, 0);
    let { choices, widths } = original;
    for (let number = 1n; total <= FEW_BITS && number < 1 << total; number++) {
      let rest = number;
      const next: Chooser = (_, bits) => {
        const choice = rest;
        rest >>= BigInt(bits);
        return choice;
      };
      if (distance(next) === 0n) return true;
    }
    for (let at = 0; at < widths.length; at++) {
      for (let bit = 0; bit < widths[at]; bit++) {
        const flipped = choices.with(at, choices[at] ^ (1n << BigInt(bit)));
        const found = distance((i) => flipped.at(i) ?? 0n);
        if (found === 0n) return true;
        if (isCloser(found, best)) [best, choices, widths] = [found, original.choices, original.widths];
      }
    }
    return false;
  }

  /** The bits in which `got` is not what `wanted` allows, the first lane lowest. */
  private distance(wanted: Ending, got: Ending, observed: Observed): bigint {
    if (wanted instanceof UndefinedBehavior) return 0n;
    if (!('lanes' in wanted && 'lanes' in got)) return wanted instanceof Trap && got instanceof Trap ? 0n : -1n;
    if (this.isAlgebraic && (wanted.wasInexact || got.wasInexact)) return 0n;
    // Lanes that share a word share its poison.
    if (this.replacement.trial.inWords && wanted.lanes.includes(POISON)) return 0n;
    let distance = 0n;
    for (let i = wanted.lanes.length - 1; i >= 0; i--) {
      const [a, b] = [wanted.lanes[i], got.lanes[i]];
      if (!observed(i) || (distance === 0n && a === b)) continue;
      const type = this.resultLanes.at(i);
      const bits = type?.bits ?? 8;
      const differing = a === POISON ? 0n : b === POISON ? -1n : type && this.isNear(a, b, bits) ? 0n : a ^ b;
      distance = (distance << BigInt(bits)) | BigInt.asUintN(bits, differing);
    }
    return distance;
  }

  private isNear(a: bigint, b: bigint, bits: number): boolean {
    const { ulps } = this.options;
    const format = ulps === undefined ? undefined : floatFormatOfSize(bits);
    if (ulps === undefined || !format) return false;
    const [x, y] = [a, b].map((each) => Real.decode(format, each));
    if (x.isNaN || y.isNaN) return x.isNaN && y.isNaN;
    const rank = (value: Real, pattern: bigint): bigint =>
      value.isNegative ? -BigInt.asUintN(bits - 1, pattern) : pattern;
    return Math.abs(Number(rank(x, a) - rank(y, b))) <= ulps;
  }

  private counterexample(args: readonly Value[], contents: readonly Uint8Array[], wanted: Ending, got: Ending): Error {
    const hex = (bytes: Iterable<Lane | number>): string =>
      Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join(' ');
    const describe = (ending: Ending): string => {
      if (!('lanes' in ending))
        return ending.diagnostics.flatMap(({ message, notes = [] }) => [message, ...notes]).join(': ');
      const bytes = ending.lanes.slice(this.resultLanes.length);
      const results = ending.lanes.slice(0, this.resultLanes.length).map((lane) => formatValue([lane]));
      return `(${results.join(', ')})${bytes.length > 0 ? ` and leaves in memory ${hex(bytes)}` : ''}`;
    };
    const notes = [
      `for the arguments (${args.map(formatValue).join(', ')})`,
      ...contents.map((bytes, i) => `with ${hex(bytes)} at 0x${this.original.objects[i].address.toString(16)}`),
      `the original gives ${describe(wanted)}`,
      `the replacement gives ${describe(got)}`,
      `the original is\n${formatBody(this.original.trial.fn)}`,
      `the replacement is\n${formatBody(this.replacement.trial.fn)}`,
    ];
    return new Counterexample([{ severity: 'error', message: `${this.title} changes what is computed`, notes }]);
  }
}

/** Low bits are settled first, since carries go upwards: the closer is right at the lowest bit where the two differ. */
function isCloser(distance: bigint, best: bigint): boolean {
  const differing = distance ^ best;
  return (differing & -differing & best) !== 0n;
}
