// Extensions, truncations, and casts between types of one size.
import type { Expansion } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import { LLT } from '../../ir/llt.js';
import type { Reg } from '../../ir/register.js';
import { commonPart, commonWhole, joinLow, lanesOf, partsOf, regroup } from '../parts.js';
import { type Family, type Retyping, needs, recipes } from '../recipe.js';
import { anyExtended, truncated, zeroExtended } from './uniform.js';

const narrowExtension: Retyping = (b, mi, part) => {
  const type = mi.type(0);
  needs(type.isScalar, 'a scalar');
  const grains = partsOf(b, mi.reg(1), commonPart(commonPart(mi.type(1), part), type));
  joinLow(b, mi.reg(0), regroup(b, grains, part, commonWhole(type, part).bits, mi.opcode));
};

const narrowTruncation: Retyping = (b, mi, part) => {
  needs(mi.type(1).bits % part.bits === 0 && mi.type(0).bits <= part.bits, 'a result within the lowest of equal parts');
  b.resize(G.ANYEXT, mi.reg(0), b.unmerge(part, mi.reg(1))[0]);
};

/** A bitcast is a store and a load, so on a big-endian target the first lane is the highest. */
const lowerBitcast: Expansion = (b, mi) => {
  const [to, from] = [mi.type(0), mi.type(1)];
  needs(to.isVector || from.isVector, 'a vector');
  const inMemoryOrder = (parts: Reg[]): Reg[] => (b.isBigEndian ? parts.reverse() : parts);
  const [result, source] = mi.regs(0);
  if (!to.isVector) b.merge(result, inMemoryOrder(lanesOf(b, source)));
  else if (!from.isVector) b.merge(result, inMemoryOrder(b.unmerge(to.element, source)));
  else if (to.lanes % from.lanes === 0 || from.lanes % to.lanes === 0) {
    const count = Math.min(to.lanes, from.lanes);
    const runs = b.unmerge(from.withLanes(from.lanes / count), source);
    b.merge(
      result,
      runs.map((run) => b.cast(to.withLanes(to.lanes / count), run)),
    );
  } else b.bitcast(result, b.bitcast(LLT.scalar(to.bits), source));
};

export const casts: Family = [
  recipes([G.ANYEXT, G.ZEXT, G.SEXT], { narrow: { result: narrowExtension } }),
  recipes([G.TRUNC], { narrow: { source: narrowTruncation } }),
  recipes([G.BITCAST], { lower: lowerBitcast }),
  recipes([G.INTTOPTR], { widen: { source: zeroExtended }, narrow: { source: truncated } }),
  recipes([G.PTRTOINT], { widen: { result: anyExtended }, narrow: { result: truncated } }),
];
