// Values that are made, chosen, put together and taken apart.
import { G, type Opcode, Pseudo } from '../../../index.js';
import { moving, truth } from '../kit.js';
import type { Operation, OperationRow, Step } from '../step.js';
import { type Lane, POISON, type Value, bitsAt, valueAt } from '../value.js';

const same: Operation = (sources) => sources;

const cut = (lane: Lane, { results }: Step): Lane =>
  lane === POISON ? lane : BigInt.asUintN(results[0].elementBits, lane);

const anything: Operation = (_, step) =>
  step.results.map(({ lanes, elementBits }) => Array.from({ length: lanes }, () => step.choose(elementBits)));

const select: Operation = ([conditions, ifTrue, ifFalse], step) => [
  ifTrue.map((lane, i) => {
    const holds = truth(conditions[conditions.length > 1 ? i : 0], step.sources[0]);
    return holds === POISON ? holds : holds ? lane : ifFalse[i];
  }),
];

/** As a store and a load would do it: on a big-endian processor, the first lane is the highest. */
const bitcast: Operation = ([source], { isBigEndian, sources, results }) => {
  const lanes = valueAt(isBigEndian ? source.toReversed() : source, sources[0].elementBits, 0, results[0]);
  return [isBigEndian ? lanes.reverse() : lanes];
};

const join: Operation = (parts, { sources, results }) => [valueAt(parts.flat(), sources[0].elementBits, 0, results[0])];

const insert: Operation = ([whole, part], { sources, immediate }) => {
  const bits = sources[0].elementBits;
  const lanes = whole.map((lane, i) => {
    const start = Math.max(immediate, i * bits);
    const count = Math.min(immediate + sources[1].bits, (i + 1) * bits) - start;
    if (count <= 0) return lane;
    const field = bitsAt(part, sources[1].elementBits, start - immediate, count);
    if (count === bits || field === POISON) return field;
    const at = BigInt(start - i * bits);
    return lane === POISON ? lane : lane ^ ((BigInt.asUintN(count, lane >> at) ^ field) << at);
  });
  return [lanes];
};

const extractLane: Operation = ([vector, [index]], step: Step) => {
  step.require(step.results[0] === step.sources[0].element, 'a result of the type of a lane');
  return [[index !== POISON && index < vector.length ? vector[Number(index)] : POISON]];
};

const insertLane: Operation = ([vector, [lane], [index]], step: Step) => {
  step.require(step.sources[1] === step.sources[0].element, 'a source of the type of a lane');
  return [index !== POISON && index < vector.length ? vector.with(Number(index), lane) : vector.map(() => POISON)];
};

const shuffle: Operation = (sources, { mi }) => {
  const lanes = sources.flat();
  return [mi.object(3, 'shuffle-mask').lanes.map((lane) => (lane < 0 ? POISON : lanes[lane]))];
};

export function partOperations(): OperationRow[] {
  const lanes: Operation = (sources, step) => [sources.map(([lane]) => cut(lane, step))];
  const nothing: Operation = () => [];
  return [
    [G.COPY, same],
    [G.CONSTANT_FOLD_BARRIER, same],
    [G.ARITH_FENCE, same],
    [G.IMPLICIT_DEF, anything],
    [Pseudo.IMPLICIT_DEF, anything],
    [G.READCYCLECOUNTER, anything],
    [G.READSTEADYCOUNTER, anything],
    [G.CONSTANT, (_, step) => [[cut(step.mi.bigImm(1), step)]]],
    [G.FCONSTANT, (_, { mi }) => [[mi.object(1, 'float').bits]]],
    [G.FREEZE, ([a], step) => [a.map((lane) => (lane === POISON ? step.choose(step.results[0].elementBits) : lane))]],
    [G.SELECT, moving(select)],
    [G.BITCAST, bitcast],

    [G.MERGE_VALUES, join],
    [G.CONCAT_VECTORS, join],
    [G.BUILD_VECTOR, lanes],
    [G.BUILD_VECTOR_TRUNC, lanes],
    [G.SPLAT_VECTOR, ([[lane]], step) => [new Array<Lane>(step.results[0].lanes).fill(cut(lane, step))]],
    [
      G.UNMERGE_VALUES,
      ([a], step) => step.results.map((to, i) => valueAt(a, step.sources[0].elementBits, i * to.bits, to)),
    ],
    [G.EXTRACT, ([a], step) => [valueAt(a, step.sources[0].elementBits, step.immediate, step.results[0])]],
    [G.INSERT, insert],
    [G.EXTRACT_VECTOR_ELT, extractLane],
    [G.INSERT_VECTOR_ELT, insertLane],
    [G.EXTRACT_SUBVECTOR, ([a], { immediate, results }) => [a.slice(immediate, immediate + results[0].lanes)]],
    [G.INSERT_SUBVECTOR, ([a, part], { immediate }) => [a.toSpliced(immediate, part.length, ...part)]],
    [G.SHUFFLE_VECTOR, shuffle],

    ...[G.FENCE, G.PREFETCH, Pseudo.MEMBARRIER, Pseudo.FAKE_USE, Pseudo.LIFETIME_START, Pseudo.LIFETIME_END].map(
      (opcode): OperationRow => [opcode, nothing],
    ),
  ];
}

// prettier-ignore
const REDUCTIONS: readonly (readonly [Opcode, Opcode])[] = [
  [G.VECREDUCE_ADD, G.ADD], [G.VECREDUCE_MUL, G.MUL], [G.VECREDUCE_AND, G.AND], [G.VECREDUCE_OR, G.OR], [G.VECREDUCE_XOR, G.XOR],
  [G.VECREDUCE_SMAX, G.SMAX], [G.VECREDUCE_SMIN, G.SMIN], [G.VECREDUCE_UMAX, G.UMAX], [G.VECREDUCE_UMIN, G.UMIN],
  [G.VECREDUCE_FADD, G.FADD], [G.VECREDUCE_FMUL, G.FMUL], [G.VECREDUCE_SEQ_FADD, G.FADD], [G.VECREDUCE_SEQ_FMUL, G.FMUL],
  [G.VECREDUCE_FMAX, G.FMAXNUM], [G.VECREDUCE_FMIN, G.FMINNUM], [G.VECREDUCE_FMAXIMUM, G.FMAXIMUM], [G.VECREDUCE_FMINIMUM, G.FMINIMUM],
];

/** Lanes are taken in order, after any starting value. */
export function reductions(operationOf: (opcode: Opcode) => Operation): OperationRow[] {
  return REDUCTIONS.map(([reduction, opcode]) => [
    reduction,
    (sources, step) => {
      const inner = step.asBinary(step.sources[0].element);
      const lanes = sources.flat().map((lane): Value => [lane]);
      return [lanes.reduce((a, b) => operationOf(opcode)([a, b], inner)[0])];
    },
  ]);
}
