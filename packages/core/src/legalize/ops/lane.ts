// Operations that pick, place and rearrange the lanes of a vector.
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import type { LLT } from '../../ir/llt.js';
import { MemFlag } from '../../ir/memory.js';
import { IntPredicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import { isPowerOf2 } from '../../support/math.js';
import { lastReg } from '../artifacts/artifact.js';
import { cutEvenly, join, lanesOf } from '../parts.js';
import { type Expansion, type Family, recipes } from '../recipe.js';
import type { Rewriter } from '../rewriter.js';
import { StackSlot } from './stack-slot.js';
import { truncated, zeroExtended } from './uniform.js';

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

function lowerLaneOperation(operation: LaneOperation): Expansion {
  return (b, mi) => {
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
}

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

const lowerShuffle: Expansion = (b, mi) => {
  const all = [...lanesOf(b, mi.reg(1)), ...lanesOf(b, mi.reg(2))];
  join(
    b,
    mi.reg(0),
    mi.object(3, 'shuffle-mask').lanes.map((lane) => (lane < 0 ? b.undef(mi.type(0).element) : all[lane])),
  );
};

const lowerExtractSubvector: Expansion = (b, mi) =>
  join(b, mi.reg(0), lanesOf(b, mi.reg(1)).slice(mi.imm(2), mi.imm(2) + mi.type(0).lanes));

const lowerInsertSubvector: Expansion = (b, mi) =>
  b.merge(mi.reg(0), lanesOf(b, mi.reg(1)).toSpliced(mi.imm(3), mi.type(2).lanes, ...lanesOf(b, mi.reg(2))));

const ofIndex = { widen: { index: zeroExtended }, narrow: { index: truncated } };

export const lanes: Family = [
  recipes([G.EXTRACT_VECTOR_ELT], { ...ofIndex, lower: lowerLaneOperation(extraction) }),
  recipes([G.INSERT_VECTOR_ELT], { ...ofIndex, lower: lowerLaneOperation(insertion) }),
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
