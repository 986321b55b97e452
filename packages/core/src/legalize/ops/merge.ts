// Merges, unmerges and the vectors' kin of them, where the target has them only for some types.
import type { Rewriter } from '../../contracts/rewriter.js';
import { lastReg, resultsOf } from '../../ir/artifacts.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { LLT } from '../../ir/llt.js';
import type { Reg } from '../../ir/register.js';
import { chunks, times } from '../../support/lists.js';
import { alignUp } from '../../support/math.js';
import { asInteger, commonPart, commonWhole, dropLanes, gather, joinLow, lanesOf, partsOf } from '../parts.js';
import { type Family, type Retyping, needs, recipes } from '../recipe.js';

/** Shifts each part to its place in a `type`, which is at least as wide as the result. */
function mergeByShifting(b: Rewriter, mi: Instr, type: LLT): void {
  const [result, first, ...others] = mi.regs(0);
  const whole = others.reduce(
    (low, part, i) => {
      const dst = i === others.length - 1 && type === mi.type(0) ? result : type;
      return b.or(dst, low, b.withConstant(G.SHL, b.zext(type, asInteger(b, part)), (i + 1) * mi.type(1).bits));
    },
    b.zext(type, asInteger(b, first)),
  );
  if (type.bits > mi.type(0).bits) b.trunc(result, whole);
  else if (whole !== result) b.cast(result, whole);
}

const widenMerge: Retyping = (b, mi, part) => {
  const { bits } = mi.type(0);
  if (part.bits >= bits) {
    mergeByShifting(b, mi, part);
    return;
  }
  const grain = commonPart(mi.type(1), part);
  const grains = mi.regs(1).flatMap((source) => partsOf(b, source, grain));
  const filler = b.undef(grain);
  while (grains.length * grain.bits < alignUp(bits, part.bits)) grains.push(filler);
  joinLow(
    b,
    mi.reg(0),
    chunks(grains, part.bits / grain.bits).map((run) => b.merge(part, run)),
  );
};

/** Shifts each result down from its place in the integer `whole`. */
function unmergeByShifting(b: Rewriter, mi: Instr, whole: Reg): void {
  const type = mi.type(0);
  resultsOf(mi).forEach((result, i) => {
    const shifted = i === 0 ? whole : b.withConstant(G.LSHR, whole, i * type.bits);
    if (type.isScalar) b.trunc(result, shifted);
    else b.cast(result, b.trunc(LLT.scalar(type.bits), shifted));
  });
}

const widenUnmerge: Retyping = (b, mi, part) => {
  const type = mi.type(0);
  needs(type.isScalar && !b.typeOf(lastReg(mi)).isVector, 'scalars');
  const whole = b.typeOf(lastReg(mi));
  const wide = part.bits >= whole.bits ? part : commonWhole(whole, part);
  const source = wide === whole && wide !== part ? lastReg(mi) : asInteger(b, lastReg(mi));
  const extended = wide.bits === whole.bits ? source : b.anyext(wide, source);
  if (wide === part) {
    unmergeByShifting(b, mi, extended);
    return;
  }
  const results = resultsOf(mi);
  const parts = b.unmerge(part, extended);
  const grain = commonPart(part, type);
  if (grain === type) {
    const each = part.bits / type.bits;
    parts.forEach((one, i) =>
      b.unmerge(
        times(each, (n) => results.at(i * each + n) ?? b.regOf(type)),
        one,
      ),
    );
    return;
  }
  const runs = chunks(
    parts.flatMap((one) => partsOf(b, one, grain)),
    type.bits / grain.bits,
  );
  results.forEach((result, i) => b.merge(result, runs[i]));
};

const liesBetween = (part: LLT, middle: LLT, whole: LLT): boolean =>
  part.bits < middle.bits && middle.bits % part.bits === 0 && whole.bits % middle.bits === 0;

const unmergeInTwoSteps: Retyping = (b, mi, middle) => {
  needs(liesBetween(mi.type(0), middle, b.typeOf(lastReg(mi))), 'a type between the parts and the whole');
  const runs = chunks(resultsOf(mi), middle.bits / mi.type(0).bits);
  b.unmerge(middle, lastReg(mi)).forEach((part, i) => b.unmerge(runs[i], part));
};

const mergeInTwoSteps: Retyping = (b, mi, middle) => {
  needs(liesBetween(mi.type(1), middle, mi.type(0)), 'a type between the parts and the whole');
  b.merge(
    mi.reg(0),
    chunks(mi.regs(1), middle.bits / mi.type(1).bits).map((run) => b.merge(middle, run)),
  );
};

const concatenateSmaller: Retyping = (b, mi, part) => {
  needs(mi.type(0).bits % part.bits === 0, 'a result that is made of such parts');
  const lanes = mi.regs(1).flatMap((source) => lanesOf(b, source));
  b.merge(
    mi.reg(0),
    chunks(lanes, part.lanes).map((run) => gather(b, part, run)),
  );
};

const padBuild: Retyping = (b, mi, type) => {
  const lanes = mi.regs(1);
  while (lanes.length < type.lanes) lanes.push(b.undef(type.element));
  dropLanes(b, mi.reg(0), b.merge(type, lanes));
};

const widenBuild: Retyping = (b, mi, type) => {
  for (let i = 1; i < mi.numOperands; i++) b.convertSource(mi, i, type.element, G.ANYEXT);
  b.convertResult(mi, 0, type, G.TRUNC);
};

export const merges: Family = [
  recipes([G.MERGE_VALUES], {
    widen: { source: widenMerge },
    lower: (b, mi) => mergeByShifting(b, mi, LLT.scalar(mi.type(0).bits)),
  }),
  recipes([G.UNMERGE_VALUES], {
    widen: { result: widenUnmerge },
    split: { source: unmergeInTwoSteps },
    pad: {},
    lower: (b, mi) => unmergeByShifting(b, mi, asInteger(b, lastReg(mi))),
  }),
  recipes([G.BUILD_VECTOR], { widen: { result: widenBuild }, split: { result: mergeInTwoSteps }, pad: padBuild }),
  recipes([G.CONCAT_VECTORS], { split: { result: mergeInTwoSteps, source: concatenateSmaller } }),
];
