// G_EXTRACT and G_INSERT, which read and replace a run of bits at a fixed place.
import type { Expansion, Rewriter } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { LLT } from '../../ir/llt.js';
import type { Reg } from '../../ir/register.js';
import { allOnes } from '../../support/math.js';
import { asInteger, lanesOf, partsOf } from '../parts.js';
import { type Family, type Retyping, needs, recipes } from '../recipe.js';
import { anyExtended } from './uniform.js';

const isRunOfLanes = (whole: LLT, part: LLT, offset: number): boolean =>
  whole.isVector &&
  offset % whole.elementBits === 0 &&
  (part.element === whole.element || (!part.isVector && part.bits % whole.elementBits === 0 && whole.element.isScalar));

function extractByShifting(b: Rewriter, mi: Instr, whole: Reg): void {
  const type = mi.type(0);
  const shifted = mi.imm(2) === 0 ? whole : b.withConstant(G.LSHR, whole, mi.imm(2));
  if (type.isScalar) b.trunc(mi.reg(0), shifted);
  else b.reinterpret(mi.reg(0), b.trunc(LLT.scalar(type.bits), shifted));
}

const lowerExtract: Expansion = (b, mi) => {
  const [part, whole, offset] = [mi.type(0), mi.type(1), mi.imm(2)];
  if (!isRunOfLanes(whole, part, offset)) {
    extractByShifting(b, mi, asInteger(b, mi.reg(1)));
    return;
  }
  const lanes = lanesOf(b, mi.reg(1)).slice(offset / whole.elementBits, (offset + part.bits) / whole.elementBits);
  if (lanes.length === 1) b.copy(mi.reg(0), lanes[0]);
  else b.merge(mi.reg(0), lanes);
};

const widenExtracted: Retyping = (b, mi, type) => {
  needs(mi.type(0).isScalar && !mi.type(1).isVector, 'scalars');
  const source = asInteger(b, mi.reg(1));
  const resizes = mi.imm(2) === 0 || type.bits > mi.type(1).bits;
  extractByShifting(b, mi, resizes ? b.resize(G.ANYEXT, type, source) : source);
};

const lowerInsert: Expansion = (b, mi) => {
  const [whole, part, offset] = [mi.type(0), mi.type(2), mi.imm(3)];
  if (isRunOfLanes(whole, part, offset) && (!part.isPointer || part === whole.element)) {
    const lanes = lanesOf(b, mi.reg(1));
    const inserted = partsOf(b, mi.reg(2), whole.element);
    b.merge(mi.reg(0), lanes.toSpliced(offset / whole.elementBits, inserted.length, ...inserted));
    return;
  }
  const integer = LLT.scalar(whole.bits);
  const old = asInteger(b, mi.reg(1));
  const extended = b.zext(integer, asInteger(b, mi.reg(2)));
  const placed = offset === 0 ? extended : b.withConstant(G.SHL, extended, offset);
  const kept = b.withConstant(G.AND, old, ~(allOnes(part.bits) << BigInt(offset)));
  b.reinterpret(mi.reg(0), b.or(integer, kept, placed));
};

export const slices: Family = [
  recipes([G.EXTRACT], { widen: { result: widenExtracted, source: anyExtended }, lower: lowerExtract }),
  recipes([G.INSERT], { widen: { value: anyExtended }, lower: lowerInsert }),
];
