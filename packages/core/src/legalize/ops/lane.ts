// Operations that pick, place and rearrange the lanes of a vector.
import type { Expansion, Rewriter } from '../../contracts/rewriter.js';
import { lastReg } from '../../ir/artifacts.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Dst } from '../../ir/instr-builder.js';
import type { Instr } from '../../ir/instr.js';
import { LLT } from '../../ir/llt.js';
import { MemFlag } from '../../ir/memory.js';
import { IntPredicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import { times } from '../../support/lists.js';
import { allOnes, isPowerOf2, log2 } from '../../support/math.js';
import { commonPart, commonWhole, cutEvenly, join, joinLow, lanesOf, partsOf, regroup } from '../parts.js';
import { type Family, type Recipes, type Retyping, needs, recipes } from '../recipe.js';
import { StackSlot } from './stack-slot.js';
import { padResult, padSource, truncated, zeroExtended } from './uniform.js';

/** An index past the end gives poison, but must not reach outside the slot. */
function laneAddress(b: Rewriter, slot: StackSlot, vector: LLT, index: Reg): Reg {
  const pointer = b.typeOf(slot.address);
  const offset = b.fn.machine.dataLayout.indexType(pointer.addressSpace);
  const sized = b.typeOf(index) === offset ? index : b.resize(G.ZEXT, offset, index);
  const within = b.withConstant(isPowerOf2(vector.lanes) ? G.AND : G.UMIN, sized, vector.lanes - 1);
  return b.ptrAdd(pointer, slot.address, b.withConstant(G.MUL, within, vector.element.bytes));
}

/** The three ways to reach a lane: by its number, through memory, or by trying each. */
interface LaneOperation {
  known(b: Rewriter, mi: Instr, lanes: Reg[], index: number): void;
  inMemory(b: Rewriter, mi: Instr, slot: StackSlot, address: Reg): void;
  bySelects(b: Rewriter, mi: Instr, lanes: Reg[], isChosen: (lane: number) => Reg): void;
}

/** A target's own expansion of G_EXTRACT_VECTOR_ELT or G_INSERT_VECTOR_ELT can fall back on it. */
export const lowerLaneAccess: Expansion = (b, mi) => {
  const operation = mi.opcode === G.EXTRACT_VECTOR_ELT ? extraction : insertion;
  const vector = mi.type(1);
  const index = lastReg(mi);
  const known = b.unsignedConstant(index);
  const lanes = (): Reg[] => cutEvenly(b, mi.reg(1), vector.element);
  if (known !== undefined) {
    if (known < vector.lanes) operation.known(b, mi, lanes(), Number(known));
    else b.undef(mi.reg(0));
  } else if (vector.elementBits % 8 === 0) {
    const slot = new StackSlot(b, vector).store(mi.reg(1));
    operation.inMemory(b, mi, slot, laneAddress(b, slot, vector, index));
  } else operation.bySelects(b, mi, lanes(), (lane) => b.test(IntPredicate.eq, index, BigInt(lane)));
};

const extraction: LaneOperation = {
  known: (b, mi, lanes, index) => b.copy(mi.reg(0), lanes[index]),
  inMemory: (b, mi, slot, address) => b.load(mi.reg(0), address, slot.laneAccess(MemFlag.Load, mi.type(0))),
  bySelects: (b, mi, lanes, isChosen) =>
    b.copy(
      mi.reg(0),
      lanes.reduce((others, lane, i) => b.select(mi.type(0), isChosen(i), lane, others)),
    ),
};

const insertion: LaneOperation = {
  known: (b, mi, lanes, index) => b.merge(mi.reg(0), lanes.with(index, mi.reg(2))),
  inMemory(b, mi, slot, address) {
    b.store(mi.reg(2), address, slot.laneAccess(MemFlag.Store, mi.type(2)));
    slot.load(mi.reg(0));
  },
  bySelects: (b, mi, lanes, isChosen) =>
    b.merge(
      mi.reg(0),
      lanes.map((lane, i) => b.select(mi.type(2), isChosen(i), mi.reg(2), lane)),
    ),
};

/** The lane of the result of an extraction, or the vector of an insertion, at another index of another vector. */
function likeAt(b: Rewriter, mi: Instr, dst: Dst, vector: Reg, index: Reg): Reg {
  return b.insert(mi.opcode, [dst, vector, ...mi.regs(2, mi.numOperands - 1), index]).reg(0);
}

/** With a known index, only the part that has the lane is worked on. */
const splitAtLane: Retyping = (b, mi, part) => {
  const vector = mi.type(1);
  const known = b.unsignedConstant(lastReg(mi));
  if (known === undefined || known >= vector.lanes) {
    lowerLaneAccess(b, mi);
    return;
  }
  const grains = partsOf(b, mi.reg(1), commonPart(vector, part));
  const parts = regroup(b, grains, part, commonWhole(vector, part).bits, G.ANYEXT);
  const chosen = Math.floor(Number(known) / part.lanes);
  const index = b.constant(b.typeOf(lastReg(mi)), Number(known) % part.lanes);
  if (mi.opcode === G.EXTRACT_VECTOR_ELT) likeAt(b, mi, mi.reg(0), parts[chosen], index);
  else joinLow(b, mi.reg(0), parts.with(chosen, likeAt(b, mi, part, parts[chosen], index)));
};

const widenElement: Retyping = (b, mi, element) => {
  const vector = mi.type(1).withElement(element);
  const inserts = mi.opcode === G.INSERT_VECTOR_ELT;
  b.convertSource(mi, 1, vector, G.ANYEXT);
  if (inserts) b.convertSource(mi, 2, element, G.ANYEXT);
  b.convertResult(mi, 0, inserts ? vector : element, G.TRUNC);
};

const padVector: Retyping = (b, mi, { lanes }) => {
  padSource(b, mi, 1, lanes);
  if (mi.opcode === G.INSERT_VECTOR_ELT) padResult(b, mi, 0, lanes);
};

/** Where the chosen lane lies in `vector`, which has larger lanes: their index, that lane, and the offset in it. */
function withinLargerLane(b: Rewriter, mi: Instr, vector: Reg): { index: Reg; lane: Reg; offset: Reg } {
  const { isVector, element } = b.typeOf(vector);
  const { elementBits } = mi.type(1);
  const perLane = element.bits / elementBits;
  const index = b.withConstant(G.LSHR, lastReg(mi), log2(perLane));
  const lane = isVector ? b.binary(G.EXTRACT_VECTOR_ELT, element, vector, index) : vector;
  const offset = b.withConstant(G.SHL, b.withConstant(G.AND, lastReg(mi), perLane - 1), log2(elementBits));
  return { index, lane, offset };
}

/** Calls `visit` with the index of each of the `count` smaller lanes that make up the chosen one. */
function eachSmallerLane(b: Rewriter, mi: Instr, count: number, visit: (index: Reg, i: number) => Reg): Reg[] {
  const first = b.withConstant(G.MUL, lastReg(mi), count);
  return times(count, (i) => visit(b.withConstant(G.ADD, first, i), i));
}

function castVector(b: Rewriter, mi: Instr, type: LLT): Reg {
  const ratio = type.elementBits / mi.type(1).elementBits;
  needs(ratio > 1 ? isPowerOf2(ratio) : type.lanes % mi.type(1).lanes === 0, 'lanes that nest');
  needs(!b.isBigEndian, 'a little-endian target');
  return b.bitcast(type, mi.reg(1));
}

const bitcastExtraction: Retyping = (b, mi, type) => {
  const vector = castVector(b, mi, type);
  const count = type.lanes / mi.type(1).lanes;
  if (count < 1) {
    const { lane, offset } = withinLargerLane(b, mi, vector);
    b.trunc(mi.reg(0), b.lshr(type.element, lane, offset));
  } else {
    const parts = eachSmallerLane(b, mi, count, (index) => likeAt(b, mi, type.element, vector, index));
    b.bitcast(mi.reg(0), b.merge(type.withLanes(count), parts));
  }
};

const bitcastInsertion: Retyping = (b, mi, type) => {
  let vector = castVector(b, mi, type);
  const { element } = type;
  const count = type.lanes / mi.type(1).lanes;
  if (count < 1) {
    const { index, lane, offset } = withinLargerLane(b, mi, vector);
    const placed = b.shl(element, b.zext(element, mi.reg(2)), offset);
    const mask = b.shl(element, b.constant(element, allOnes(mi.type(2).bits)), offset);
    const changed = b.or(element, b.and(element, lane, b.not(element, mask)), placed);
    vector = type.isVector ? b.ternary(mi.opcode, type, vector, changed, index) : changed;
  } else {
    const parts = b.unmerge(element, mi.reg(2));
    eachSmallerLane(b, mi, count, (index, i) => (vector = b.ternary(mi.opcode, type, vector, parts[i], index)));
  }
  b.bitcast(mi.reg(0), vector);
};

const lowerShuffle: Expansion = (b, mi) => {
  const { element, lanes, isVector } = mi.type(1);
  const indexType = LLT.scalar(b.fn.machine.target.translation?.laneIndexBits ?? 32);
  const picked: (Reg | undefined)[] = [];
  const pick = (lane: number): Reg => {
    if (lane < 0) return b.undef(element);
    const source = mi.reg(lane < lanes ? 1 : 2);
    return isVector ? b.binary(G.EXTRACT_VECTOR_ELT, element, source, b.constant(indexType, lane % lanes)) : source;
  };
  join(
    b,
    mi.reg(0),
    mi.object(3, 'shuffle-mask').lanes.map((lane) => (picked[lane + 1] ??= pick(lane))),
  );
};

const lowerExtractSubvector: Expansion = (b, mi) =>
  join(b, mi.reg(0), lanesOf(b, mi.reg(1)).slice(mi.imm(2), mi.imm(2) + mi.type(0).lanes));

const lowerInsertSubvector: Expansion = (b, mi) =>
  b.merge(mi.reg(0), lanesOf(b, mi.reg(1)).toSpliced(mi.imm(3), mi.type(2).lanes, ...lanesOf(b, mi.reg(2))));

const ofLaneAccess: Recipes<'element' | 'vector' | 'index'> = {
  widen: { element: widenElement, index: zeroExtended },
  narrow: { index: truncated },
  split: { vector: splitAtLane },
  pad: { vector: padVector },
  lower: lowerLaneAccess,
};

export const lanes: Family = [
  recipes([G.EXTRACT_VECTOR_ELT], { ...ofLaneAccess, bitcast: { vector: bitcastExtraction } }),
  recipes([G.INSERT_VECTOR_ELT], { ...ofLaneAccess, bitcast: { vector: bitcastInsertion } }),
  recipes([G.SHUFFLE_VECTOR], { lower: lowerShuffle }),
  recipes([G.EXTRACT_SUBVECTOR], { lower: lowerExtractSubvector }),
  recipes([G.INSERT_SUBVECTOR], { lower: lowerInsertSubvector }),
  recipes([G.SPLAT_VECTOR], {
    lower: (b, mi) => b.splat(mi.reg(0), b.resize(G.ANYEXT, mi.type(0).element, mi.reg(1))),
  }),
  recipes([G.BUILD_VECTOR_TRUNC], {
    lower: (b, mi) =>
      b.merge(
        mi.reg(0),
        mi.regs(1).map((lane) => b.trunc(mi.type(0).element, lane)),
      ),
  }),
];
