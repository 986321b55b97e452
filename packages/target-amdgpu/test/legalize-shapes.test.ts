// What the legalizer makes of operations that only move bits, on many types, against the interpreter.
import { G, LLT, Ordering, s1, s8, s16, s32, s64 } from '@gisel/core';
import { type LegalizationCase, checkLegalization } from '@gisel/core/check';
import { describe, expect, test } from 'vitest';
import { Pointer } from '../src/address-spaces.js';
import { amdgpu } from '../src/index.js';

const PIPELINES = [
  { target: amdgpu, triple: 'amdgcn-mesa-mesa3d', cpu: 'tahiti', optLevel: 0 },
  { target: amdgpu, triple: 'amdgcn-mesa-mesa3d', cpu: 'fiji', optLevel: 2 },
  { target: amdgpu, triple: 'amdgcn-amd-amdhsa', cpu: 'gfx1030', optLevel: 2 },
] as const;

/** Each processor takes every so many cases, unless this asks for all of them. */
const STRIDE = process.env.GISEL_THOROUGH ? 1 : 5;

const SCALARS = [1, 7, 8, 16, 24, 32, 33, 48, 64, 96, 112, 128, 256].map((bits) => LLT.scalar(bits));
const VECTORS = [s1, s8, s16, s32, s64].flatMap((lane) => [2, 3, 4, 8, 16].map((lanes) => lane.withLanes(lanes)));
const INTEGERS = [...SCALARS, ...VECTORS];
const TYPES = [...INTEGERS, Pointer.global, Pointer.local, Pointer.global.withLanes(2), Pointer.local.withLanes(3)];
const SPACES = [Pointer.global, Pointer.local, Pointer.private, Pointer.flat];

const pairs = (related: (a: LLT, b: LLT) => boolean) =>
  INTEGERS.flatMap((a) => INTEGERS.filter((b) => related(a, b)).map((b) => [a, b]));
const times = <T>(count: number, item: T) => new Array<T>(count).fill(item);
const isPartOf = (part: LLT, whole: LLT) =>
  part.bits < whole.bits && (whole.isVector ? part.element === whole.element : part.isScalar);
const joining = (part: LLT, whole: LLT) =>
  whole.isScalar ? G.MERGE_VALUES : part.isVector ? G.CONCAT_VECTORS : G.BUILD_VECTOR;

const FAMILIES: Record<string, () => LegalizationCase[]> = {
  'loads and stores': () =>
    [G.LOAD, G.STORE].flatMap((opcode) =>
      TYPES.filter(({ bits }) => bits <= 256).flatMap((type) =>
        SPACES.flatMap((pointer) =>
          [1, 4, 16].map((baseAlign) => ({ opcode, operands: [type, pointer], memory: { baseAlign } })),
        ),
      ),
    ),
  'extending loads and truncating stores': () =>
    [G.LOAD, G.SEXTLOAD, G.ZEXTLOAD, G.STORE].flatMap((opcode) =>
      pairs((type, value) => value.isScalar && type.isScalar && type.bits < value.bits && value.bits <= 128).flatMap(
        ([type, value]) =>
          [1, 8].map((baseAlign) => ({ opcode, operands: [value, Pointer.global], memory: { type, baseAlign } })),
      ),
    ),
  casts: () => [
    ...pairs((a, b) => a.lanes === b.lanes && a.bits < b.bits).flatMap(([narrow, wide]) => [
      ...[G.ANYEXT, G.ZEXT, G.SEXT].map((opcode) => ({ opcode, operands: [wide, narrow] })),
      { opcode: G.TRUNC, operands: [narrow, wide] },
    ]),
    ...pairs((a, b) => a !== b && a.bits === b.bits).map((operands) => ({ opcode: G.BITCAST, operands })),
  ],
  'merges and unmerges': () =>
    pairs(
      (part, whole) => isPartOf(part, whole) && whole.bits % part.bits === 0 && whole.bits <= 16 * part.bits,
    ).flatMap(([part, whole]) => [
      { opcode: joining(part, whole), operands: [whole, ...times(whole.bits / part.bits, part)] },
      { opcode: G.UNMERGE_VALUES, operands: [...times(whole.bits / part.bits, part), whole] },
    ]),
  slices: () =>
    pairs((part, whole) => isPartOf(part, whole) && whole.bits <= 128).flatMap(([part, whole]) =>
      [0n, BigInt(whole.bits - part.bits)].flatMap((offset) => [
        { opcode: G.EXTRACT, operands: [part, whole, offset] },
        { opcode: G.INSERT, operands: [whole, whole, part, offset] },
      ]),
    ),
  lanes: () =>
    TYPES.filter(({ isVector }) => isVector).flatMap((vector) => [
      ...[s32, { type: s32, constant: BigInt(vector.lanes - 1) }].flatMap((index) => [
        { opcode: G.EXTRACT_VECTOR_ELT, operands: [vector.element, vector, index] },
        { opcode: G.INSERT_VECTOR_ELT, operands: [vector, vector, vector.element, index] },
      ]),
      ...(vector.element.isScalar ? [{ opcode: G.VECREDUCE_UMAX, operands: [vector.element, vector] }] : []),
      {
        opcode: G.SHUFFLE_VECTOR,
        operands: [vector.withLanes(3), vector, vector, { kind: 'shuffle-mask', lanes: [vector.lanes + 1, -1, 0] }],
      },
    ]),
  'selects and freezes': () =>
    TYPES.flatMap((type) => [
      { opcode: G.SELECT, operands: [type, s1, type, type] },
      { opcode: G.SELECT, operands: [type, type.withElement(s1), type, type] },
      { opcode: G.FREEZE, operands: [type, type] },
    ]),
  atomics: () =>
    [G.ATOMICRMW_NAND, G.ATOMICRMW_MIN, G.ATOMICRMW_USUB_SAT, G.ATOMICRMW_XCHG, G.ATOMIC_CMPXCHG].flatMap((opcode) =>
      [s8, s16, s32, s64].flatMap((type) =>
        [Pointer.local, Pointer.private].map((pointer) => ({
          opcode,
          operands: [type, pointer, ...times(opcode.operands.length - 2, type)],
          memory: { ordering: Ordering.Monotonic },
        })),
      ),
    ),
  'runs of bytes': () =>
    [G.MEMCPY, G.MEMMOVE, G.MEMSET].flatMap((opcode) =>
      [s32, ...[0n, 7n, 23n, 77n].map((constant) => ({ type: s32, constant }))].flatMap((size) =>
        [1, 16].map((baseAlign) => ({
          opcode,
          operands: [Pointer.local, opcode === G.MEMSET ? s8 : Pointer.local, size, 0n],
          memory: { baseAlign },
        })),
      ),
    ),
};

describe.each(PIPELINES.map((pipeline, i) => ({ pipeline, i })))('on $pipeline.cpu', ({ pipeline, i }) => {
  test.each(Object.entries(FAMILIES))(
    '%s keep their meaning',
    (_, casesOf) => {
      const isRefused = ({ memory, operands }) => pipeline.cpu === 'tahiti' && memory && operands[1] === Pointer.flat;
      const cases = casesOf().filter((each, n) => (n + i) % STRIDE === 0 && !isRefused(each));
      expect(cases.length).toBeGreaterThan(0);
      for (const each of cases) checkLegalization(pipeline, each, { samples: 12 });
    },
    120_000,
  );
});
