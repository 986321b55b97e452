// The types that registers hold, and the ways in which rules bring other types nearer to them.
import { LLT, s16, s32, s64 } from '@gisel/core';
import type { NewType } from '@gisel/core/target';
import { TUPLE_LENGTHS } from '../registers.js';

export const v2s16 = LLT.vector(2, s16);
export const v4s16 = LLT.vector(4, s16);
export const v2s32 = LLT.vector(2, s32);

/** The largest tuple of registers. */
export const s1024 = LLT.scalar(1024);

export const hasTuple = (bits: number): boolean => bits === 32 || TUPLE_LENGTHS.includes(bits / 32);

export const isScalar = (type: LLT): boolean => type.isScalar;
export const isPointer = (type: LLT): boolean => type.isPointer;

const fillsRegisters = (bits: number): boolean => bits % 32 === 0 && bits <= s1024.bits;

/** Whole registers, with no lane smaller than half of one. There need not be a tuple of that length. */
export const isRegisterType = (type: LLT): boolean =>
  fillsRegisters(type.bits) && (!type.isVector || [16, 32, 64, 128, 256].includes(type.elementBits));

export const lacksTuple = (type: LLT): boolean => isRegisterType(type) && !hasTuple(type.bits);

const vectorsOf = (element: LLT, lanes: readonly number[]): LLT[] => lanes.map((count) => element.withLanes(count));

export const WORD_VECTORS = vectorsOf(s32, TUPLE_LENGTHS);
export const DOUBLE_VECTORS = vectorsOf(s64, [2, 3, 4, 5, 6, 7, 8, 16]);

const CLASS_TYPES = [
  ...[32, 64, 96, 128, 160, 192, 224, 256, 512, 1024].map((bits) => LLT.scalar(bits)),
  ...vectorsOf(s16, [2, 4, 6, 8, 10, 12, 16]),
  ...WORD_VECTORS,
  ...DOUBLE_VECTORS,
  ...vectorsOf(LLT.scalar(128), [2, 4]),
];

/** A type that some register class lists. Pointers count as integers. */
export const isClassType = (type: LLT): boolean => CLASS_TYPES.includes(type.withElementBits(type.elementBits));

/** An odd number of small lanes, the last of which leaves a register partly empty. */
export const isSmallOddVector = (type: LLT): boolean =>
  type.isVector && type.lanes % 2 === 1 && type.elementBits > 1 && type.elementBits < 32 && type.bits % 32 !== 0;

/** Selection knows the large accesses only as vectors of 32 or 64 bits. */
export const travelsAsWords = ({ bits, isVector, element }: LLT): boolean =>
  (isVector && element.isPointer) || (bits > 64 && (!isVector || (element.bits !== 32 && element.bits !== 64)));

/** Whether loads and stores move it as `wordsFor` it. */
export function isCastForMemory(type: LLT): boolean {
  if (travelsAsWords(type) && isRegisterType(type)) return true;
  const hasOddLanes = type.isVector && type.elementBits !== 16 && type.elementBits % 32 !== 0;
  return hasOddLanes && (type.bits <= 32 || fillsRegisters(type.bits));
}

/** The same bits as one scalar of at most a word, or else as words. */
export const wordsFor = ({ bits }: LLT): LLT => (bits <= 32 ? LLT.scalar(bits) : s32.withLanes(bits / 32));

/** Makes a way to retype a role from a function of its present type. */
const retyping =
  (change: (type: LLT) => LLT) =>
  <Role extends string>(role: Role): NewType<Role> =>
  (query) =>
    change(query[role]);

export const oneMoreLane = retyping((type) => type.withLanes(type.lanes + 1));

export const asWords = retyping(wordsFor);

/** Adds lanes until some tuple has that size. */
export const nextTuple = retyping((type) => {
  let { lanes } = type;
  while (lanes * type.elementBits < s1024.bits && !hasTuple(lanes * type.elementBits)) lanes++;
  return type.withLanes(lanes);
});
