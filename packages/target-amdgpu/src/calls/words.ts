// Values travel in 32-bit words. A scalar takes as many as it needs, lowest first, and so does each lane of a vector,
// except that 16-bit lanes go in pairs on processors that can compute with them.
import { type Builder, type CallValue, type Dst, G, LLT, type Reg, type ValuePart, s16, s32 } from '@gisel/core';
import type { Passing, Splitting } from '@gisel/core/target';
import { Pointer } from '../address-spaces.js';
import { type Gpu, gpuOf } from '../gpu.js';
import { callIntrinsic } from '../intrinsics.js';
import { v2s16 } from '../legalize/types.js';
import { bankOfPhysical } from '../register-classes.js';
import { Bank } from '../registers.js';

type Extension = CallValue['extension'];

const EXTENSIONS = { sign: G.SEXT, zero: G.ZEXT };
const ASSERTIONS = { sign: G.ASSERT_SEXT, zero: G.ASSERT_ZEXT };

const goesInPairs = (type: LLT, gpu: Gpu): boolean => type.isVector && type.elementBits === 16 && gpu.has16BitInsts;

/** A fat pointer's descriptor travels before its offset. */
const rotated = (words: readonly Reg[], by: number): Reg[] => [...words.slice(by), ...words.slice(0, by)];

const inWords: Splitting = {
  count: (type, word) => (word === v2s16 ? Math.ceil(type.lanes / 2) : type.lanes * Math.ceil(type.elementBits / 32)),
  split: (b, { value, part, regs }) =>
    toWords(b, part, value.extension).map((word, i) =>
      i < regs.length && bankOfPhysical(regs[i]) === Bank.sgpr ? firstLane(b, word) : word,
    ),
  // A narrow value on the stack may have been stored without the rest of its word.
  join: (b, { value, part, regs }, words) => fromWords(b, part, words, regs.length > 0 ? value.extension : undefined),
};

export function passingOf(value: CallValue, part: ValuePart, gpu: Gpu): Passing {
  return { value, part, piece: value.byValue ? s32 : wordType(part.type, gpu), splitting: inWords };
}

function firstLane(b: Builder, word: Reg): Reg {
  const bits = b.typeOf(word) === s32 ? word : b.cast(s32, word);
  return callIntrinsic(b, 'readfirstlane', s32, [bits]);
}

/** The type of each word. One that is the value's own needs no conversion. */
function wordType(type: LLT, gpu: Gpu): LLT {
  if (goesInPairs(type, gpu)) return v2s16;
  return type.elementBits === 32 ? type.element : s32;
}

function toWords(b: Builder, { reg, type }: ValuePart, extension: Extension): Reg[] {
  if (!type.isVector) return scalarToWords(b, reg, extension);
  if (!goesInPairs(type, gpuOf(b.fn.subtarget)))
    return b.unmerge(type.element, reg).flatMap((lane) => scalarToWords(b, lane, extension));
  if (type === v2s16) return [reg];
  if (type.lanes % 2 === 0) return b.unmerge(v2s16, reg);
  const lanes = [...b.unmerge(s16, reg), b.undef(s16)];
  return groupsOf(lanes, 2).map((pair) => b.merge(v2s16, pair));
}

function scalarToWords(b: Builder, reg: Reg, extension: Extension): Reg[] {
  const { bits } = b.typeOf(reg);
  if (b.typeOf(reg) === Pointer.bufferFat) return rotated(b.unmerge(s32, reg), 1);
  if (bits % 32 !== 0)
    reg = b.unary(extension ? EXTENSIONS[extension] : G.ANYEXT, LLT.scalar(32 * Math.ceil(bits / 32)), reg);
  return bits <= 32 ? [reg] : b.unmerge(s32, reg);
}

/** Defines the part's register. `extension` is what is known of the spare bits. */
function fromWords(b: Builder, { reg, type }: ValuePart, words: readonly Reg[], extension: Extension): void {
  if (!type.isVector) scalarFromWords(b, reg, words, extension);
  else if (!goesInPairs(type, gpuOf(b.fn.subtarget))) {
    const lanes = groupsOf(words, words.length / type.lanes);
    b.merge(
      reg,
      lanes.map((lane) => (type.elementBits === 32 ? lane[0] : scalarFromWords(b, type.element, lane))),
    );
  } else if (type.lanes % 2 === 0) b.merge(reg, words);
  else b.merge(reg, words.flatMap((pair) => b.unmerge(s16, pair)).slice(0, type.lanes));
}

function scalarFromWords(b: Builder, dst: Dst, words: readonly Reg[], extension?: Extension): Reg {
  const { bits } = b.typeOf(dst);
  if (b.typeOf(dst) === Pointer.bufferFat) return b.merge(dst, rotated(words, -1));
  if (bits % 32 === 0) return b.merge(dst, words);
  if (words.length > 1) return b.trunc(dst, b.merge(LLT.scalar(32 * words.length), words));
  return b.trunc(dst, extension ? b.insert(ASSERTIONS[extension], [s32, words[0], bits]).reg(0) : words[0]);
}

function groupsOf(regs: readonly Reg[], size: number): Reg[][] {
  return Array.from({ length: regs.length / size }, (_, i) => regs.slice(i * size, (i + 1) * size));
}
