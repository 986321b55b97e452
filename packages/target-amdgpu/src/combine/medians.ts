// A value held between two constants is the median of the three, or a clamp if they are 0 and 1. Both exist only on
// the vector unit, so these rules wait for banks.
import { G, type FloatConstant, InstrFlag, type Opcode, s16, s32 } from '@gisel/core';
import {
  E,
  FAST_MATH,
  type Guard,
  type Node,
  type NodeConstraints,
  P,
  type RewriteSpec,
  combine,
  combineGroup,
} from '@gisel/core/target';
import { infoOf } from '../function-info.js';
import { gpuOf } from '../gpu.js';
import { AG } from '../instructions/generic.js';
import { Bank } from '../registers.js';

const vector = { bank: Bank.vgpr };
const x = P.reg('x', vector);
/** The first bound hides an infinity from the second, whose flags are the ones kept. */
const keep = { keep: FAST_MATH & ~InstrFlag.NoInfs };
const noNaNs = { flags: InstrFlag.NoNaNs };

const hasMedian: Guard = ({ fn, resultType }) =>
  resultType === s32 || (resultType === s16 && gpuOf(fn.subtarget).hasMed3F16);
const isNeverNaN: Guard = (site) => site.known.isNeverNaN(site.reg(x));
const isNeverSignaling: Guard = (site) => site.known.isNeverNaN(site.reg(x), true);
const inIeeeMode: Guard = ({ fn }) => infoOf(fn).mode.ieee;
const clampsNaNToZero: Guard = ({ fn }) => infoOf(fn).mode.dx10Clamp;

/** The lower bound applied first, then the upper bound applied first. */
function bounded(min: Opcode, max: Opcode, low: P.TermLike, high: P.TermLike, first?: NodeConstraints): [Node, Node] {
  return [P.op(min, [P.op(max, [x, low], first), high], vector), P.op(max, [P.op(min, [x, high], first), low], vector)];
}

function integerMedians(): RewriteSpec[] {
  const low = P.int('low', vector);
  const high = P.int('high', vector);
  const forms = [
    { min: G.SMIN, max: G.SMAX, median: AG.SMED3, value: E.signed },
    { min: G.UMIN, max: G.UMAX, median: AG.UMED3, value: E.unsigned },
  ];
  return forms.flatMap(({ min, max, median, value }) =>
    bounded(min, max, low, high).map((match) => ({
      match,
      when: [hasMedian, value(low).le(value(high))],
      build: P.op(median, [x, low, high]),
    })),
  );
}

/** Without NaNs, every way of bounding will do. With them, only the IEEE operations with the lower bound first. */
function floatBounds(low: P.TermLike, high: P.TermLike, build: Node, always: Guard[], forNaNs: Guard[]): RewriteSpec[] {
  const pairs = [
    [G.FMINNUM, G.FMAXNUM],
    [G.FMINNUM_IEEE, G.FMAXNUM_IEEE],
  ];
  const [lowFirst] = bounded(G.FMINNUM_IEEE, G.FMAXNUM_IEEE, low, high);
  return [
    ...pairs.flatMap(([min, max]) => [
      ...bounded(min, max, low, high, noNaNs).map((match) => ({ match, when: always, build })),
      ...bounded(min, max, low, high).map((match) => ({ match, when: [...always, isNeverNaN], build })),
    ]),
    {
      match: lowFirst,
      when: [...always, inIeeeMode, ...forNaNs],
      build: P.where(build, { keep: keep.keep & ~InstrFlag.NoNaNs }),
    },
  ];
}

const isInline = ({ value, bits }: FloatConstant): boolean => bits === 0n || [0.5, 1, 2, 4].includes(Math.abs(value));

function floatMedians(): RewriteSpec[] {
  const low = P.float('low', vector);
  const high = P.float('high', vector);
  const inOrder: Guard = (site) => site.float(low).value <= site.float(high).value;
  /** A minimum or maximum could hold a literal. The median needs it in a register, which it should be in anyway. */
  const costsNoLiteral: Guard = (site) =>
    [low, high].every(
      (bound) => isInline(site.float(bound)) || !site.fn.regs.hasOneUse(site.fn.regs.skipCopies(site.reg(bound))),
    );
  return floatBounds(low, high, P.op(AG.FMED3, [x, low, high], keep), [hasMedian, inOrder, costsNoLiteral], []);
}

export const medians = combineGroup('amdgpu_medians', () => {
  const zero = P.floatLiteral(0);
  const one = P.floatLiteral(1);
  const clamp = P.op(AG.CLAMP, [x], keep);
  const endingInZero = [
    [x, one, zero],
    [one, x, zero],
  ];
  const orders = [...endingInZero, [x, zero, one], [zero, x, one], [zero, one, x], [one, zero, x]];
  return [
    combine('min_max_to_median', integerMedians()),
    combine('min_max_to_clamp', floatBounds(zero, one, clamp, [], [clampsNaNToZero, isNeverSignaling])),
    combine('min_max_to_float_median', floatMedians()),
    /** With a NaN, the median is the minimum of all three, in which a signaling one loses all but the last source. */
    combine(
      'median_to_clamp',
      orders.flatMap((sources) => [
        { match: P.op(AG.FMED3, sources, noNaNs), build: clamp },
        {
          match: P.op(AG.FMED3, sources),
          when: [inIeeeMode, clampsNaNToZero, ...(endingInZero.includes(sources) ? [] : [isNeverSignaling])],
          build: clamp,
        },
      ]),
    ),
  ];
});
