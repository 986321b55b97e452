// Makes operations out of what they do to one lane. These take care of vectors, poison, flags, rounding and NaNs.
import { type FloatFormat, InstrFlag, type LLT, Outcome, floatFormatOfSize } from '../../index.js';
import { allOnes } from '../../target.js';
import { Real } from './real.js';
import type { Operation, Step } from './step.js';
import { type Lane, POISON, isDefined } from './value.js';

/** One result, or several. Each is cut to the width of its type. */
type Lanes = Lane | readonly Lane[];

/** `bits` is the width of the first source. */
export type IntegerFunction = (sources: readonly bigint[], bits: number, step: Step) => Lanes;

function lanewise(compute: (sources: readonly bigint[], step: Step, lane: number) => Lanes): Operation {
  return (sources, step: Step) => {
    const { lanes } = step.results[0];
    for (const source of sources) step.require(source.length === lanes, 'as many lanes in each operand');
    const results = step.results.map((): Lane[] => []);
    for (let lane = 0; lane < lanes; lane++) {
      const inputs = sources.map((source) => source[lane]);
      const outputs = isDefined(inputs) ? compute(inputs, step, lane) : POISON;
      for (let i = 0; i < results.length; i++) {
        const output = typeof outputs === 'object' ? outputs[i] : outputs;
        results[i].push(output === POISON ? output : BigInt.asUintN(step.results[i].elementBits, output));
      }
    }
    return results;
  };
}

/** On sources that are read as unsigned. */
export const unsigned = (compute: IntegerFunction): Operation =>
  lanewise((sources, step) => compute(sources, step.sources[0].elementBits, step));

export const signed = (compute: IntegerFunction): Operation =>
  unsigned((sources, bits, step) =>
    compute(
      sources.map((source, i) => BigInt.asIntN(step.sources[i].elementBits, source)),
      bits,
      step,
    ),
  );

/** What a comparison gives: 1 in a scalar, and all ones in a lane of a vector. */
export const boolean = (holds: boolean, type: LLT): bigint => (holds ? (type.isVector ? -1n : 1n) : 0n);

/** A condition of several bits must be 0, 1 or all ones. */
export function truth(lane: Lane, type: LLT): boolean | typeof POISON {
  if (lane === 0n) return false;
  return lane === 1n || lane === allOnes(type.elementBits) || POISON;
}

export function formatOf(type: LLT, step: Step): FloatFormat {
  const format = floatFormatOfSize(type.elementBits);
  step.require(format && type.element.isScalar, 'the size of a floating-point format');
  return format;
}

const FLOAT_PROMISES = InstrFlag.NoNaNs | InstrFlag.NoInfs | InstrFlag.NoSignedZeros;

/** Applies `nnan`, `ninf` and `nsz` to a source or a result. */
function underFlags(value: Real, step: Step): Real | typeof POISON {
  if ((value.isNaN && step.has(InstrFlag.NoNaNs)) || (value.isInfinite && step.has(InstrFlag.NoInfs))) return POISON;
  const flips = value.isZero && step.has(InstrFlag.NoSignedZeros) && step.choose(1) === 1n;
  return flips ? value.negated() : value;
}

/** For an operation that only moves bits, NaNs' too: fast-math flags speak of its result alone. */
export const moving =
  (operation: Operation): Operation =>
  (sources, step) => {
    const results = operation(sources, step);
    if ((step.mi.flags & FLOAT_PROMISES) === 0) return results;
    const format = formatOf(step.results[0], step);
    const checked = results[0].map((lane) => {
      const value = lane === POISON ? lane : underFlags(Real.decode(format, lane), step);
      return value === POISON ? value : value.isZero ? value.encode(format) : lane;
    });
    return [checked];
  };

function mayContract({ mi }: Step): boolean {
  return mi.has(InstrFlag.Contract) || mi.fn.machine.options.settings['fp-contract'] === 'fast';
}

function read(letter: string, bits: bigint, step: Step, i: number, lane: number): Real | typeof POISON {
  const type = step.sources[i];
  if (letter !== 'f') return Real.of(letter === 's' ? BigInt.asIntN(type.elementBits, bits) : bits);
  const { takesLiberties, activation } = step.run;
  const exact = takesLiberties && mayContract(step) && activation.unrounded.get(step.sourceRegs[i])?.[lane];
  return underFlags(exact && step.choose(1) === 1n ? exact : Real.decode(formatOf(type, step), bits), step);
}

/** Any NaN will do, but it is quiet unless `maySignal`. */
function someNaN(format: FloatFormat, step: Step, maySignal: boolean): bigint {
  const bits = step.choose(format.bits) | Real.NAN.encode(format);
  const staysSignaling = maySignal && BigInt.asUintN(format.fractionBits, bits) !== 0n;
  return staysSignaling ? bits : bits | (1n << BigInt(format.fractionBits - 1));
}

function writeFloat(exact: Real, step: Step, i: number, lane: number, maySignal: boolean): Lane {
  const { run } = step;
  const format = formatOf(step.results[i], step);
  const value = underFlags(exact.rounded(format), step);
  if (value === POISON) return value;
  run.wasInexact ||= !value.isFinite || value.compare(exact) !== Outcome.Equal;
  if (run.takesLiberties && mayContract(step)) {
    const lanes = run.activation.unrounded.get(step.resultRegs[i]) ?? [];
    lanes[lane] = exact;
    run.activation.unrounded.set(step.resultRegs[i], lanes);
  }
  return value.isNaN ? someNaN(format, step, maySignal) : value.encode(format);
}

function writeInteger(letter: string, value: Real, type: LLT): Lane {
  if (letter === 'b') return boolean(!value.isZero, type);
  const { integer } = value;
  const kept = letter === 's' ? BigInt.asIntN(type.elementBits, integer) : BigInt.asUintN(type.elementBits, integer);
  return value.isFinite && kept === integer ? integer : POISON;
}

/**
 * `shape` has a letter for each result, then `=`, then one for each source: `f` is a float, `s` and `u` are signed and
 * unsigned integers, and `b` is a boolean. `q` is a float result that is never a signaling NaN, whatever a rewrite
 * does. A float result is rounded to nearest; an integer one is cut towards zero, and is poison if it does not fit.
 */
export function floating(
  shape: string,
  compute: (sources: readonly Real[], step: Step) => Real | readonly Real[],
): Operation {
  const [outputs, inputs] = shape.split('=');
  return lanewise((lanes, step, lane) => {
    const sources: Real[] = [];
    for (let i = 0; i < inputs.length; i++) {
      const source = read(inputs[i], lanes[i], step, i, lane);
      if (source === POISON) return source;
      sources.push(source);
    }
    const maySignal = step.run.takesLiberties && sources.some(({ kind }) => kind === 'signaling');
    const results = compute(sources, step);
    return (results instanceof Real ? [results] : results).map((value, i) =>
      'fq'.includes(outputs[i])
        ? writeFloat(value, step, i, lane, maySignal && outputs[i] === 'f')
        : writeInteger(outputs[i], value, step.results[i]),
    );
  });
}

/** A function of as many floats as `compute` takes, to the precision of a double at best. */
export const approximate = (compute: (...sources: number[]) => number): Operation =>
  floating(`f=${'f'.repeat(compute.length)}`, (sources) => Real.of(compute(...sources.map(({ value }) => value))));

export const kit = { unsigned, signed, moving, floating, approximate, Real };

/** What a target makes its operations with. It is handed in, so that a compile loads none of this. */
export type OperationKit = typeof kit;
