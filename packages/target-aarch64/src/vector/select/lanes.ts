// Moves between lanes and scalars or memory, and reductions.
import { type Builder, G, type Instr, type Opcode, type Reg } from '@gisel/core';
import { type Emitter, P, type SelectionRule, canFoldInto, rule } from '@gisel/core/target';
import { op } from '../../instructions/index.js';
import { laneLetter } from '../../instructions/vector-shapes.js';
import { floatClassOf, fpr128 } from '../../registers.js';
import { addressOf, insertAccess } from '../../select/addresses.js';
import { isInGpr, orZero } from '../../select/operands.js';
import { isUndefined } from '../build.js';
import { DUP, GET_LANE, SET_LANE } from '../opcodes.js';
import { at, emit, enlarged, foldable, lowPart, onVectors, sourceOf } from './operands.js';

/** The load that gives `scalar`, if it reads just a lane of the result of `user`, which may do that itself. */
function loadOfLane(user: Instr, scalar: Reg): Instr | undefined {
  const def = foldable(user, scalar);
  const isLoad = def?.opcode === G.LOAD || def?.opcode === G.ZEXTLOAD || def?.opcode === G.SEXTLOAD;
  return isLoad && def.mem.bits === user.type(0).elementBits && def.mem.isSimple && canFoldInto(def, user)
    ? def
    : undefined;
}

/** The register and the lane of it where a scalar is, unless it is only in a general register. */
function placeOf(b: Builder, user: Instr, scalar: Reg): [Reg, number] | undefined {
  const def = sourceOf(user, scalar);
  if (def?.opcode === GET_LANE && def.type(1).elementBits === user.type(0).elementBits)
    return [enlarged(b, def.reg(1)), def.imm(2)];
  return isInGpr(b, scalar) ? undefined : [enlarged(b, scalar), 0];
}

const duplicate: Emitter = (b, { root }) => {
  const [[result, scalar], type] = [root.regs(0), root.type(0)];
  const load = loadOfLane(root, scalar);
  const place = load ? undefined : placeOf(b, root, scalar);
  if (load) b.insert(op(at('LD1R', type)), [result, load.reg(1)]).setMemory(load.mem);
  else if (place) emit(b, at('DUP', type, 'e'), result, ...place);
  else emit(b, at('DUP', type, 'g'), result, scalar);
};

/** The first lane of a vector that has no others is a scalar register. */
function setOnlyLane(b: Builder, root: Instr, load: Instr | undefined): void {
  const [scalar, { element }] = [root.reg(2), root.type(0)];
  let low = scalar;
  if (load) {
    const address = addressOf(b, root, load.reg(1), element.bytes);
    low = insertAccess(b, `LDR${laneLetter(element).toUpperCase()}`, floatClassOf(element.bits), address)
      .setMemory(load.mem)
      .reg(0);
  } else if (isInGpr(b, scalar)) low = emit(b, element.bits > 32 ? 'FMOVDX' : 'FMOVSW', undefined, scalar);
  enlarged(b, low, root.reg(0));
}

const setLane: Emitter = (b, { root, fn }) => {
  const [[result, vector, scalar], type, lane] = [root.regs(0), root.type(0), root.imm(3)];
  const [load, letter] = [loadOfLane(root, scalar), laneLetter(type)];
  if (lane === 0 && isUndefined(fn.regs, vector)) {
    setOnlyLane(b, root, load);
    return;
  }
  const [whole, before] = [type.bits === 128 ? result : b.regOf(fpr128), enlarged(b, vector)];
  const place = load ? undefined : placeOf(b, root, scalar);
  if (load) b.insert(op(`LD1${letter}e`), [whole, before, lane, load.reg(1)]).setMemory(load.mem);
  else if (place) emit(b, `INSv${letter}e`, whole, before, lane, ...place);
  else emit(b, `INSv${letter}g`, whole, before, lane, orZero(root, scalar));
  if (whole !== result) lowPart(b, result, whole, 64);
};

const getLane: Emitter = (b, { root }) => {
  const [[result, vector], lane, { element }] = [root.regs(0), root.imm(2), root.type(1)];
  const isLow = lane === 0 && element.bits >= 32;
  if (!isInGpr(b, result)) {
    if (isLow) lowPart(b, result, vector, element.bits);
    else enlarged(b, emit(b, `DUP${laneLetter(element)}e`, undefined, enlarged(b, vector), lane), result);
  } else if (isLow)
    emit(b, element.bits > 32 ? 'FMOVXD' : 'FMOVWS', result, lowPart(b, undefined, vector, element.bits));
  else emit(b, `UMOVg${laneLetter(element)}`, result, enlarged(b, vector), lane);
};

/** The extraction that gives source `i`, if its lane has so many bits. */
function laneIn(user: Instr, i: number, bits: number): Instr | undefined {
  const def = foldable(user, user.reg(i));
  return def?.opcode === GET_LANE && def.type(1).elementBits === bits ? def : undefined;
}

const storeLane: Emitter = (b, { root }) => {
  const source = laneIn(root, 0, root.mem.bits) as Instr;
  const [vector, lane, letter] = [source.reg(1), source.imm(2), laneLetter(source.type(1))];
  const store =
    lane === 0
      ? insertAccess(
          b,
          `STR${letter.toUpperCase()}`,
          lowPart(b, undefined, vector, root.mem.bits),
          addressOf(b, root, root.reg(1), root.mem.bytes),
        )
      : b.insert(op(`ST1${letter}e`), [enlarged(b, vector), lane, root.reg(1)]);
  store.setMemory(root.mem);
};

const signedLane: Emitter = (b, { root }) => {
  const source = laneIn(root, 1, root.imm(2)) as Instr;
  emit(b, `SMOVW${laneLetter(source.type(1))}`, root.reg(0), enlarged(b, source.reg(1)), source.imm(2));
};

const extractHalf: Emitter = (b, { root }) => {
  const [result, whole] = root.regs(0);
  if (root.imm(2) === 0) lowPart(b, result, whole, 64);
  else emit(b, 'DUPde', result, whole, 1);
};

// prettier-ignore
const REDUCTIONS: readonly (readonly [Opcode, string])[] = [
  [G.VECREDUCE_ADD, 'ADD'], [G.VECREDUCE_SMIN, 'SMIN'], [G.VECREDUCE_SMAX, 'SMAX'], [G.VECREDUCE_UMIN, 'UMIN'],
  [G.VECREDUCE_UMAX, 'UMAX'], [G.VECREDUCE_FADD, 'FADD'], [G.VECREDUCE_FMAX, 'FMAXNM'], [G.VECREDUCE_FMIN, 'FMINNM'],
  [G.VECREDUCE_FMAXIMUM, 'FMAX'], [G.VECREDUCE_FMINIMUM, 'FMIN'],
];

/** Where no instruction goes across the lanes, one goes over their pairs. */
const reduce =
  (stem: string): Emitter =>
  (b, { root }) => {
    const [[result, source], type] = [root.regs(0), root.type(1)];
    const pairs = (): Reg => emit(b, at(`${stem}P`, type), undefined, source, source);
    if (type.lanes > 2 && stem === 'FADD') emit(b, 'FADDPv2sr', result, lowPart(b, undefined, pairs(), 64));
    else if (type.lanes > 2) enlarged(b, emit(b, at(`${stem}V`, type, 'r'), undefined, source), result);
    else if (stem.startsWith('F') || type.bits === 128) emit(b, at(`${stem}P`, type, 'r'), result, source);
    else lowPart(b, result, pairs(), 32);
  };

export const laneRules = (): SelectionRule[] => [
  ...onVectors(duplicate, DUP),
  ...onVectors(setLane, SET_LANE),
  ...onVectors(extractHalf, G.EXTRACT_SUBVECTOR),
  rule(P.op(GET_LANE), getLane),
  rule(P.op(G.STORE), storeLane, ({ root }) => laneIn(root, 0, root.mem.bits) !== undefined && root.mem.isSimple),
  rule(P.op(G.SEXT_INREG), signedLane, ({ root }) => root.imm(2) < 32 && laneIn(root, 1, root.imm(2)) !== undefined),
  ...REDUCTIONS.map(([root, stem]) => rule(P.op(root), reduce(stem))),
];
