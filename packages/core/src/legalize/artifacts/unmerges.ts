// Combines of an unmerge with the merge, unmerge or cast that feeds it.
import { isCast, isMerge, lastReg, originOf, resultIndex, resultsOf } from '../../ir/artifacts.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import type { LLT } from '../../ir/llt.js';
import type { Opcode } from '../../ir/opcode.js';
import { chunks, times } from '../../support/lists.js';
import type { ArtifactCombiner } from './combiner.js';
import { findBits } from './trace.js';

export function combineUnmerge(c: ArtifactCombiner, mi: Instr): boolean {
  const source = originOf(c.regs, lastReg(mi));
  const inner = c.regs.def(source);
  if (!inner) return false;
  if (inner.opcode === G.MERGE_VALUES) return unmergeMerge(c, mi, inner, undefined);
  if (inner.opcode === G.IMPLICIT_DEF) return unmergeUndefined(c, mi, inner);
  if (forwardKnownParts(c, mi)) return true;
  c.b.before(mi);
  if (inner.opcode === G.UNMERGE_VALUES) return unmergeOnce(c, mi, inner, resultIndex(inner, source));
  if (!isCast(inner.opcode)) return isMerge(inner.opcode) && unmergeMerge(c, mi, inner, undefined);
  const merge = c.sourceDef(inner, 1);
  if (merge && castsPartByPart(inner, merge.opcode, mi.type(0))) return unmergeMerge(c, mi, merge, inner);
  return inner.opcode === G.TRUNC && unmergeTrunc(c, mi, inner);
}

function unmergeUndefined(c: ArtifactCombiner, mi: Instr, whole: Instr): true {
  const part = c.b.before(whole).undef(mi.type(0));
  c.b.before(mi);
  for (const result of resultsOf(mi)) c.forward(result, part);
  return true;
}

/** Replaces each result that an earlier register already holds. Returns whether no result is still needed. */
function forwardKnownParts(c: ArtifactCombiner, mi: Instr): boolean {
  let all = true;
  for (let i = 0; i < mi.numOperands - 1; i++) {
    const result = mi.reg(i);
    if (c.regs.useCount(result) === 0) continue;
    const found = findBits(c.b, result);
    if (found === undefined) {
      all = false;
      continue;
    }
    // A copy is about to define it, and the unmerge may stay.
    if (!c.regs.canReplace(result, found)) mi.setReg(i, c.regs.create(mi.type(i)));
    c.b.before(mi);
    c.forward(result, found);
    c.again();
  }
  return all;
}

/** Unmerges the source of `inner` straight into the small parts, unless the rules would only undo that. */
function unmergeOnce(c: ArtifactCombiner, mi: Instr, inner: Instr, index: number): boolean {
  const { legality } = c.b;
  const whole = lastReg(inner);
  const wholeType = c.regs.type(whole);
  const { action, role } = legality.decide(G.UNMERGE_VALUES, [inner.type(0), wholeType]);
  if (action === 'legal') {
    if (!inner.type(0).isVector || !legality.isLegal(G.UNMERGE_VALUES, [mi.type(0), wholeType])) return false;
  } else if (
    action === 'split' || action === 'narrow' ? role === 'source' : action !== 'lower' && action !== 'unsupported'
  ) {
    return false;
  }
  const results = resultsOf(mi);
  const parts = c.b.unmerge(mi.type(0), whole);
  results.forEach((result, i) => c.forward(result, parts[index * results.length + i]));
  return true;
}

/** Whether casting what a `merge` gives and unmerging that into `part`s is casting each of its sources. */
function castsPartByPart(cast: Instr, merge: Opcode, part: LLT): boolean {
  const type = cast.type(0);
  if (merge === G.BUILD_VECTOR) return part === type.element;
  if (merge !== G.CONCAT_VECTORS || !part.isVector) return false;
  return cast.opcode === G.TRUNC ? part.bits <= type.elementBits : part.bits >= type.elementBits;
}

function unmergeMerge(c: ArtifactCombiner, mi: Instr, merge: Instr, cast: Instr | undefined): boolean {
  const { b } = c;
  const results = resultsOf(mi);
  const sources = merge.regs(1);
  if (sources.length > results.length) {
    if (cast || sources.length % results.length !== 0) return false;
    chunks(sources, sources.length / results.length).forEach((run, i) => c.redefined(b.merge(results[i], run)));
  } else if (sources.length < results.length) {
    if (results.length % sources.length !== 0) return false;
    chunks(results, results.length / sources.length).forEach((run, i) => {
      const type = cast?.type(0).withLanes(merge.type(1).lanes);
      b.unmerge(run, cast && type ? b.unary(cast.opcode, b.regOf(type), sources[i]) : sources[i]);
      for (const result of run) c.redefined(result);
    });
  } else if (!cast && mi.type(0) === merge.type(1)) results.forEach((result, i) => c.forward(result, sources[i]));
  else {
    results.forEach((result, i) => {
      if (c.regs.useCount(result) > 0)
        c.redefined(cast ? b.unary(cast.opcode, result, sources[i]) : b.cast(result, sources[i]));
    });
  }
  return true;
}

/** Unmerges what was truncated: lanes are then truncated part by part, and a scalar just has parts to spare. */
function unmergeTrunc(c: ArtifactCombiner, mi: Instr, trunc: Instr): boolean {
  const { b } = c;
  const results = resultsOf(mi);
  const part = mi.type(0);
  const wide = trunc.type(1);
  if (wide.isVector) {
    const widePart = wide.withLanes(part.lanes);
    if (part.element !== trunc.type(0).element || c.isUnsupported(G.UNMERGE_VALUES, widePart, wide)) return false;
    if (b.legality.decide(G.TRUNC, [part, widePart]).action === 'pad') return false;
    b.unmerge(widePart, trunc.reg(1)).forEach((each, i) => c.redefined(b.trunc(results[i], each)));
    return true;
  }
  if (part.isVector || wide.bits % part.bits !== 0 || c.isUnsupported(G.UNMERGE_VALUES, part, wide)) return false;
  const all = times(wide.bits / part.bits, (i) => results.at(i) ?? b.regOf(part));
  for (const result of b.unmerge(all, trunc.reg(1))) c.redefined(result);
  return true;
}
