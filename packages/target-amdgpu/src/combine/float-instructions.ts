// Floating-point idioms that are one instruction.
import { FloatPredicate, G, InstrFlag, type LLT, s16, s32 } from '@gisel/core';
import { E, FAST_MATH, type Guard, type Node, P, combine, combineGroup } from '@gisel/core/target';
import { gpuOf } from '../gpu.js';
import { AG, FROM_BYTE } from '../instructions/generic.js';
import { intrinsicName } from '../intrinsics.js';
import { c, x, y } from './slots.js';

const keep = { keep: FAST_MATH };
const contract = { flags: InstrFlag.Contract };

export const reciprocalRoots = combineGroup('amdgpu_reciprocal_roots', () => {
  const rcp = (source: P.TermLike): Node => P.intrinsic(intrinsicName('rcp'), [source], contract);
  const sqrt = (source: P.TermLike): Node => P.op(G.FSQRT, [source], contract);
  const notSingle = P.where(x, { type: (type) => type !== s32 });
  const finite = { flags: InstrFlag.Contract | InstrFlag.NoInfs };
  // At 0 it is infinite, even where nothing in the original was.
  const keepSome = { keep: FAST_MATH & ~InstrFlag.NoInfs };
  const rsq = P.intrinsic(intrinsicName('rsq'), [x], keepSome);
  return [
    /** The 32-bit instruction takes a denormal for 0. The other order differs from it at -0 and -infinity. */
    combine(
      'rcp_of_sqrt',
      { match: rcp(sqrt(notSingle)), build: rsq },
      { match: P.where(sqrt(P.where(rcp(notSingle), finite)), finite), build: rsq },
    ),
    /** Only in half precision is the instruction as accurate as a division must be. */
    combine('divide_by_sqrt', {
      match: P.fdiv(y, P.where(sqrt(x), { oneUse: true }), { ...contract, type: s16 }),
      build: P.fmul(rsq, y, keepSome),
    }),
  ];
});

export const byteConversions = combineGroup('amdgpu_byte_conversions', () => {
  const word = { type: s32 };
  /** Each width of `x`, with the same low bits in a word. */
  const widths: [(type: LLT) => boolean, P.TermLike][] = [
    [(type) => type === s32, x],
    [(type) => type === s16, P.anyext(x, word)],
    [(type) => type.isScalar && type.bits > 32, P.trunc(x, word)],
  ];
  /** Byte `to` of `x` is byte `from` of its shift. */
  const moves = [0, 1, 2, 3].flatMap((from) => [1, 2, 3].filter((to) => to !== from).map((to) => [from, to]));
  return [
    combine(
      'convert_byte',
      [G.UITOFP, G.SITOFP].flatMap((opcode) =>
        widths.flatMap(([type, source]) => {
          const converted = P.op(AG.CVT_F32_UBYTE0, [source], { ...word, ...keep });
          const when = [E.activeBits(x).le(8)];
          return [
            { match: P.op(opcode, [P.where(x, { type })], word), when, build: converted },
            {
              match: P.op(opcode, [P.where(x, { type })], { type: s16 }),
              when,
              build: P.op(G.FPTRUNC, [converted], keep),
            },
          ];
        }),
      ),
    ),
    combine(
      'convert_shifted_byte',
      moves.map(([from, to]) => ({
        match: P.op(FROM_BYTE[from], [P.op(to > from ? G.LSHR : G.SHL, [x, 8 * Math.abs(to - from)])], word),
        build: P.op(FROM_BYTE[to], [x], keep),
      })),
      {
        match: P.op(AG.CVT_F32_UBYTE0, [P.zext(P.lshr(P.where(x, { type: s16 }), c))], word),
        when: [E.unsigned(c).eq(8)],
        build: P.op(AG.CVT_F32_UBYTE1, [P.anyext(x, word)], keep),
      },
    ),
  ];
});

/** Up to GFX7, `a < b ? a : b` and `a > b ? a : b` are instructions. A comparison with a NaN is false. */
export const legacyMinMax = combineGroup('amdgpu_legacy_min_max', () => {
  const hasThem: Guard = ({ fn }) => gpuOf(fn.subtarget).hasLegacyMinMax;
  const { olt, ole, ogt, oge } = FloatPredicate;
  // Where the two are equal either will do, unless they are zeros of different signs.
  const forms = [
    { predicate: olt, opcode: AG.FMIN_LEGACY, flags: 0 },
    { predicate: ole, opcode: AG.FMIN_LEGACY, flags: InstrFlag.NoSignedZeros },
    { predicate: ogt, opcode: AG.FMAX_LEGACY, flags: 0 },
    { predicate: oge, opcode: AG.FMAX_LEGACY, flags: InstrFlag.NoSignedZeros },
  ];
  return [
    combine(
      'select_to_legacy_min_max',
      forms.flatMap(({ predicate, opcode, flags }) => {
        const once = { oneUse: true };
        const choice = { type: s32, flags };
        return [
          P.select(P.fcmp(predicate, x, y, once), x, y, choice),
          P.select(P.fcmp(predicate.swapped, y, x, once), x, y, choice),
          P.select(P.fcmp(predicate.inverse, x, y, once), y, x, choice),
          P.select(P.fcmp(predicate.inverse.swapped, y, x, once), y, x, choice),
        ].map((match) => ({ match, when: [hasThem], build: P.op(opcode, [x, y], keep) }));
      }),
    ),
  ];
});
