// Combines of merges whose parts come from unmerges, and of extracts from merges.
import { isMerge, lastReg, resultIndex } from '../../ir/artifacts.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import type { LLT } from '../../ir/llt.js';
import type { Reg } from '../../ir/register.js';
import { isPowerOf2 } from '../../support/math.js';
import { extract } from '../parts.js';
import type { ArtifactCombiner } from './combiner.js';
import { traceBits } from './trace.js';

/** Result `index` of `unmerge`. */
interface Part {
  readonly unmerge: Instr;
  readonly index: number;
}

function asPart(c: ArtifactCombiner, reg: Reg): Part | undefined {
  const found = traceBits(c.b, reg);
  if (found === undefined) return undefined;
  const unmerge = c.regs.def(found);
  return unmerge?.opcode === G.UNMERGE_VALUES ? { unmerge, index: resultIndex(unmerge, found) } : undefined;
}

/** Whether `sources` are `first` and the results that follow it. */
function continues(c: ArtifactCombiner, sources: readonly Reg[], first: Part, allowUndefined = false): boolean {
  return sources.every((reg, i) => {
    const part = asPart(c, reg);
    if (part?.unmerge === first.unmerge) return part.index === first.index + i;
    return allowUndefined && c.regs.def(reg)?.opcode === G.IMPLICIT_DEF;
  });
}

const isMadeOf = (whole: LLT, part: LLT): boolean => whole.isVector === part.isVector && whole.bits % part.bits === 0;

export function combineMerge(c: ArtifactCombiner, mi: Instr): boolean {
  const first = asPart(c, mi.reg(1));
  if (!first) return false;
  const sources = mi.regs(1);
  const type = mi.type(0);
  const whole = lastReg(first.unmerge);
  const wholeType = c.regs.type(whole);
  if (type === wholeType && first.index === 0) {
    return continues(c, sources, first, type.isVector) && c.forward(mi.reg(0), whole);
  }
  if (first.index % sources.length === 0 && isMadeOf(wholeType, type)) {
    if (wholeType.bits === type.bits || !continues(c, sources, first)) return false;
    return c.forward(mi.reg(0), c.b.before(mi).unmerge(type, whole)[first.index / sources.length]);
  }
  return isMadeOf(type, wholeType) && mergeWholes(c, mi, sources, first.unmerge.numOperands - 1);
}

/** A merge of all the parts of several values is a merge of those values. */
function mergeWholes(c: ArtifactCombiner, mi: Instr, sources: readonly Reg[], partsEach: number): boolean {
  const wholes: Reg[] = [];
  for (let i = 0; i < sources.length; i += partsEach) {
    const part = asPart(c, sources[i]);
    if (part?.index !== 0 || part.unmerge.numOperands - 1 !== partsEach) return false;
    if (!continues(c, sources.slice(i, i + partsEach), part)) return false;
    wholes.push(lastReg(part.unmerge));
  }
  if (wholes.length < 2 || wholes.some((reg) => c.regs.type(reg) !== c.regs.type(wholes[0]))) return false;
  c.b.before(mi).merge(mi.reg(0), wholes);
  return true;
}

/** An extract that lies within one part of a merge reads that part. */
export function combineExtract(c: ArtifactCombiner, mi: Instr): boolean {
  const merge = c.sourceDef(mi, 1);
  if (merge?.opcode === G.IMPLICIT_DEF) return c.redefined(c.b.undef(mi.reg(0)));
  if (!merge || !isMerge(merge.opcode)) return false;
  const { bits } = merge.type(1);
  const offset = mi.imm(2);
  const within = offset % bits;
  if (within + mi.type(0).bits > bits) return false;
  // Parts of an odd width would move a slice off its word boundary, and no target selects it there.
  if (within !== 0 && !isPowerOf2(bits) && bits % 32 !== 0) return false;
  return c.redefined(extract(c.b, mi.reg(0), merge.reg(1 + Math.floor(offset / bits)), within));
}
