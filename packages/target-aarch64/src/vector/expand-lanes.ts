// Brings what moves lanes between scalars and native vectors to the target's own instructions.
import { G, type Opcode, type Reg, s32 } from '@gisel/core';
import { type Expansion, type Rewriter, lowerLaneAccess, times } from '@gisel/core/target';
import { asType, constantOfLanes, extractLane, half, isUndefined, scalarConstant, shuffle } from './build.js';
import { BIT_SELECT, DUP, GET_LANE, SET_LANE } from './opcodes.js';
import { filling } from './types.js';

const asWord = (b: Rewriter, lane: Reg): Reg => (b.typeOf(lane).bits < 32 ? b.anyext(s32, lane) : lane);

function getLane(b: Rewriter, dst: Reg, vector: Reg, lane: number): void {
  const { elementBits } = b.typeOf(vector);
  if (elementBits >= 32) b.insert(GET_LANE, [dst, vector, lane]);
  else b.trunc(dst, b.insert(G.ASSERT_ZEXT, [s32, b.insert(GET_LANE, [s32, vector, lane]).reg(0), elementBits]).reg(0));
}

const setLane = (b: Rewriter, vector: Reg, scalar: Reg, lane: number): Reg =>
  b.insert(SET_LANE, [b.typeOf(vector), vector, asWord(b, scalar), lane]).reg(0);

/** It starts from the constant lanes, or from the commonest scalar, and sets the others. */
export const buildVector: Expansion = (b, mi) => {
  const [{ regs }, type] = [b.fn, mi.type(0)];
  const lanes = mi.regs(1).map((lane) => (isUndefined(regs, lane) ? undefined : lane));
  const known = lanes.map((lane) => (lane === undefined ? undefined : scalarConstant(regs, lane)));
  const countOf = (scalar: Reg | undefined): number =>
    lanes.filter((lane, i) => lane === scalar && lane && known[i] === undefined).length;
  const commonest = lanes.reduce((best, lane) => (countOf(lane) > countOf(best) ? lane : best));
  const constants = known.filter((lane) => lane !== undefined);
  const repeats = commonest !== undefined && countOf(commonest) > Math.max(1, constants.length);
  let vector: Reg;
  if (repeats) vector = b.insert(DUP, [type, asWord(b, commonest)]).reg(0);
  else if (constants.length > 0)
    vector = constantOfLanes(
      b,
      type,
      known.map((lane) => lane ?? constants[0]),
    );
  else vector = b.undef(type);
  lanes.forEach((lane, i) => {
    if (lane !== undefined && (repeats ? lane !== commonest : known[i] === undefined))
      vector = setLane(b, vector, lane, i);
  });
  regs.replaceUses(mi.reg(0), vector);
};

export const unmerge: Expansion = (b, mi) => {
  const source = mi.reg(mi.numDefs);
  mi.regs(0, mi.numDefs).forEach((result, i) => {
    if (b.fn.regs.useCount(result) === 0) return;
    if (mi.type(0).isVector) b.copy(result, half(b, source, i > 0));
    else getLane(b, result, source, i);
  });
};

/** A lane that is not known goes through memory. */
export const extractElement: Expansion = (b, mi) => {
  const lane = Number(b.unsignedConstant(mi.reg(2)));
  if (lane < mi.type(1).lanes) getLane(b, mi.reg(0), mi.reg(1), lane);
  else lowerLaneAccess(b, mi);
};

export const insertElement: Expansion = (b, mi) => {
  const lane = Number(b.unsignedConstant(mi.reg(3)));
  if (lane < mi.type(1).lanes) b.copy(mi.reg(0), setLane(b, mi.reg(1), mi.reg(2), lane));
  else lowerLaneAccess(b, mi);
};

/** Only the lowest bit of the condition counts. */
export const selectWhole: Expansion = (b, mi) => {
  const type = mi.type(0);
  const everyBit = b.sextInReg(s32, b.resize(G.ANYEXT, s32, mi.reg(1)), 1);
  const mask = b.insert(DUP, [filling(type.bits, 32), everyBit]).reg(0);
  b.insert(BIT_SELECT, [mi.reg(0), asType(b, type, mask), mi.reg(2), mi.reg(3)]);
};

// prettier-ignore
const STEPS = new Map<Opcode, Opcode>([
  [G.VECREDUCE_AND, G.AND], [G.VECREDUCE_OR, G.OR], [G.VECREDUCE_XOR, G.XOR], [G.VECREDUCE_MUL, G.MUL],
]);

/** Combines the top half of the lanes with the other, until one is left. */
export const reduce: Expansion = (b, mi) => {
  const [step, type] = [STEPS.get(mi.opcode) as Opcode, mi.type(1)];
  let vector = mi.reg(1);
  for (let count = type.lanes / 2; count >= 1; count /= 2)
    vector = b.binary(
      step,
      type,
      vector,
      shuffle(
        b,
        times(type.lanes, (i) => (i < count ? count + i : -1)),
        vector,
      ),
    );
  b.resize(G.ANYEXT, mi.reg(0), extractLane(b, type.element, vector, 0));
};
