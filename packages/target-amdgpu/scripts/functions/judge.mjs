// Says what the IR allows a function to leave in a record, by interpreting it many times. The first runs vary what the
// IR leaves open (undefined bits, NaN payloads, signs of zeros, contraction), and a bit that changes may be anything.
// The later runs also make the errors that inexact operations may make, and a float may lie anywhere between their
// results. It only knows the outcomes that it has seen, so it may refuse a right result.
import { FloatConstant, G, InstrFlag, createPipeline, floatFormatOfSize } from '@gisel/core';
import { Interpreter, POISON, UndefinedBehavior, Trap, abstractCalls } from '@gisel/core/check';
import { parseIR } from '@gisel/llvm-ir';
import { amdgpu } from '@gisel/target-amdgpu';
import { randomSource } from '../random-kernel.mjs';
import { readLane } from './records.mjs';
import { POINTEE_BYTES } from './wrapper.mjs';

const EXACT_RUNS = 6;
const INEXACT_RUNS = 10;
/** The IR gives no bound for `afn`, `arcp` or transcendental functions. This is OpenCL's for `exp`, `log` and `sqrt`. */
const APPROXIMATE_ULPS = 3;

/** Of the present run: a share of the allowed error from -1 to 1, and what `libertiesOf` has found. */
const present = { drift: () => 0, bounds: new Map(), mayRoundTwice: new Set() };

const power = (a, b) => (a === 1 || (a === -1 && Math.abs(b) === Infinity) ? 1 : a ** b);

/** Whether the function lets a denormal source or result of this format be taken for zero. */
function mayFlush({ symbol: { attributes } }, { bits }) {
  const mode = (bits === 32 && attributes.get('denormal-fp-math-f32')) || attributes.get('denormal-fp-math');
  return /preserve-sign|positive-zero/.test(mode ?? '');
}

function inexactOperations({ floating, Real }) {
  const row = (opcode, compute, isExact) => [
    opcode,
    floating(opcode === G.FPOWI ? 'f=fs' : `f=${'f'.repeat(compute.length)}`, (sources, { mi, results }) => {
      const exact = isExact ? compute(...sources) : Real.of(compute(...sources.map(({ value }) => value)));
      const isLoose = !isExact || mi.has(InstrFlag.ApproximateFunctions) || mi.has(InstrFlag.AllowReciprocal);
      const ulps = present.drift() * (isLoose ? APPROXIMATE_ULPS : (present.bounds.get(mi.position) ?? 0));
      if (ulps === 0 || !exact.isFinite || exact.isZero) return exact;
      const format = floatFormatOfSize(results[0].elementBits);
      const unit = Math.max(exact.exponent - format.fractionBits - 1, Real.decode(format, 1n).scale);
      // A power is found from its logarithm, whose error grows with its size.
      const magnification = compute === power ? Math.max(1, Math.abs(exact.exponent)) : 1;
      const inexact = exact.plus(Real.of(ulps * magnification).scaled(unit));
      return inexact.isNegative === exact.isNegative ? inexact : Real.of(0).withSign(exact.isNegative);
    }),
  ];
  const multiplyAdd = ([a, b, c], { mi, results }) => {
    const roundsTwice = present.mayRoundTwice.has(mi.position) && present.drift() < 0;
    return (roundsTwice ? a.times(b).rounded(floatFormatOfSize(results[0].elementBits)) : a.times(b)).plus(c);
  };
  const remainder = ([a, b], { mi, results }) => {
    const format = floatFormatOfSize(results[0].elementBits);
    const flushes = present.drift() !== 0 && mayFlush(mi.fn, format);
    const isDenormal = (x) => x.isFinite && x.exponent <= Real.decode(format, 1n).scale + format.fractionBits;
    const flushed = (x) => (flushes && isDenormal(x) ? Real.of(0).withSign(x.isNegative) : x);
    return flushed(flushed(a).remainder(flushed(b)));
  };
  return [
    [G.FREM, floating('f=ff', remainder)],
    [G.FMA, floating('f=fff', multiplyAdd)],
    row(G.FDIV, (a, b) => a.over(b), true),
    row(G.FSQRT, (a) => a.squareRoot(), true),
    row(G.FEXP, Math.exp),
    row(G.FEXP2, (a) => 2 ** a),
    row(G.FEXP10, (a) => 10 ** a),
    row(G.FLOG, Math.log),
    row(G.FLOG2, Math.log2),
    row(G.FLOG10, Math.log10),
    row(G.FPOW, power),
    row(G.FPOWI, power),
    row(G.FSIN, Math.sin),
    row(G.FCOS, Math.cos),
  ];
}

const operations = (kit) => [...amdgpu.semantics.operations(kit), ...inexactOperations(kit)];
const target = { ...amdgpu, semantics: { ...amdgpu.semantics, operations } };

export const translatorFor = (processor) =>
  createPipeline({ target, ...processor, optLevel: 0, plugins: [abstractCalls] });

/** What machine IR does not keep, by position: the bounds of `!fpmath`, and the calls of `llvm.fmuladd`. */
function libertiesOf(ir) {
  const [bounds, mayRoundTwice] = [new Map(), new Set()];
  for (const fn of ir.globals.filter(({ bodyStart }) => bodyStart !== undefined)) {
    for (const { call, operands, metadata, position } of ir
      .body(fn)
      .blocks.flatMap(({ instructions }) => instructions)) {
      if (call && /^llvm\.fmuladd\./.test(operands.at(-1).value?.name)) mayRoundTwice.add(position);
      for (let each = metadata; each; each = each.next)
        if (each.name === 'fpmath') bounds.set(position, numberOf(each.node.operands[0].value, 32));
    }
  }
  return { bounds, mayRoundTwice };
}

const numberOf = (lane, bits) => new FloatConstant(floatFormatOfSize(bits), lane).value;

/** The lanes of a record that a call may write. Memory has no type, so it is read as the result's floats, or as bytes. */
function outputsOf({ results, pointers }) {
  const { bytes, isFloat } = results.find((field) => field.isFloat) ?? { bytes: 1, isFloat: false };
  const pointees = pointers.map(({ pointee }) => ({ offset: pointee, lanes: POINTEE_BYTES / bytes, bytes, isFloat }));
  return [...results, ...pointees].flatMap(({ offset, lanes, bytes, isFloat }, i) =>
    Array.from({ length: lanes }, (_, lane) => ({
      offset: offset + lane * bytes,
      bytes,
      isFloat,
      name:
        i < results.length ? `lane ${lane} of result ${i}` : `byte ${lane * bytes} of pointee ${i - results.length}`,
    })),
  );
}

/** `seen` has what each run gave. */
export function allows(seen, value, { bytes, isFloat }) {
  if (seen.includes(POISON) || seen.includes(value)) return true;
  const open = seen.slice(0, EXACT_RUNS).reduce((mask, lane) => mask | (lane ^ seen[0]), 0n);
  const differsInOpenBits = ((value ^ seen[0]) & ~open) === 0n;
  if (!isFloat) return differsInOpenBits;
  const [number, ...numbers] = [value, ...seen].map((lane) => numberOf(lane, 8 * bytes));
  if (numbers.every(Number.isNaN)) return Number.isNaN(number) && differsInOpenBits;
  if (Number.isNaN(number) && numbers.some(Number.isNaN)) return true;
  return differsInOpenBits || (numbers.some((each) => each < number) && numbers.some((each) => each > number));
}

export class Judge {
  constructor(text, layout, translator) {
    const source = parseIR(text);
    this.layout = layout;
    this.outputs = outputsOf(layout);
    this.liberties = libertiesOf(source.ir);
    this.choose = () => 0n;
    this.workItem = 0n;
    const options = {
      choose: (bits) => this.choose(bits),
      stepLimit: 1e6,
      operations: [['llvm.amdgcn.workitem.id.x', () => [[this.workItem]]]],
    };
    this.interpreter = new Interpreter(translator.runPasses(source, ['irtranslator']), options);
    this.interpreter.run.takesLiberties = true;
  }

  /** A lane for each of `outputs`, or nothing if the call has no meaning. */
  interpret(record, run = 0) {
    const { interpreter, layout } = this;
    this.workItem = BigInt((record.byteOffset / layout.size) % layout.groupSize);
    const random = randomSource(run);
    const anyBits = (bits) => (bits > 0 ? (anyBits(bits - 32) << 32n) | BigInt(random() * 2 ** 32) : 0n);
    this.choose = [() => 0n, () => -1n][run % EXACT_RUNS] ?? anyBits;
    Object.assign(present, this.liberties);
    present.drift =
      run < EXACT_RUNS ? () => 0 : ([() => 1, () => -1][run - EXACT_RUNS] ?? (() => (random() < 0.5 ? 1 : -1)));
    const objects = layout.pointers.map(({ type, pointee }) => {
      const object = interpreter.memory.allocate(POINTEE_BYTES, 128, type.addressSpace || 1);
      object.write(0, record.subarray(pointee, pointee + POINTEE_BYTES));
      return object;
    });
    const args = layout.parameters.flatMap((parameter) => {
      const object = objects[layout.pointers.indexOf(parameter)];
      if (object) return [[BigInt(object.address)]];
      return parameter.fields.map(({ offset, lanes, bytes }) =>
        Array.from({ length: lanes }, (_, lane) => readLane(record, offset + lane * bytes, bytes)),
      );
    });
    try {
      const lanes = interpreter.call(layout.fn.name, args).flat();
      const { bytes } = this.outputs.at(-1);
      for (const object of objects) {
        for (let at = 0; at < POINTEE_BYTES; at += bytes) {
          const parts = Array.from({ length: bytes }, (_, i) => object.byte(at + i) ?? POISON);
          lanes.push(parts.includes(POISON) ? POISON : parts.reduceRight((high, byte) => (high << 8n) | byte));
        }
      }
      return lanes;
    } catch (error) {
      if (error instanceof UndefinedBehavior || error instanceof Trap) return undefined;
      throw error;
    } finally {
      for (const object of objects) interpreter.memory.free(object);
    }
  }

  /** For each of `outputs`, what the runs gave. It stops early once `isEnough` says so of them. */
  outcomes(record, isEnough) {
    const seen = this.outputs.map(() => []);
    for (let run = 0; run < EXACT_RUNS + INEXACT_RUNS; run++) {
      const lanes = this.interpret(record, run);
      seen.forEach((each, i) => each.push(lanes?.[i] ?? POISON));
      if (isEnough(seen)) break;
    }
    return seen;
  }
}
