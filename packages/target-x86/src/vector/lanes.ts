// Makes a register from lanes, and takes a lane out of one.
import { FIRST_VIRTUAL, G, type Instr, type MachineFunction, NO_REG, type Opcode, type Reg, s32 } from '@gisel/core';
import { times } from '@gisel/core/target';
import { vr128 } from '../registers.js';
import { ANY, BYTES, ZERO } from './shuffle-masks.js';
import { ShufflePlanner } from './shuffles.js';
import { type Pick, type Place, type Sse, letter } from './sse.js';

/** It may also be a generic scalar. */
export type Lane = Pick | Reg;

const plannerOf = ({ subtarget }: MachineFunction): ShufflePlanner => new ShufflePlanner(subtarget);

function bytesOf(v: Sse, bits: number, picks: readonly Pick[]): Pick[] {
  const size = bits / 8;
  return times(BYTES, (i) => {
    const [pick, byte] = [picks.at(Math.floor(i / size)), i % size];
    if (typeof pick === 'bigint') return (pick >> BigInt(8 * byte)) & 0xffn;
    return pick && (v.constants.get(pick.part) === 0n ? 0n : { part: pick.part, index: pick.index * size + byte });
  });
}

/** The same bytes, taken from where earlier shuffles took them. */
const traced = (v: Sse, bytes: readonly Pick[]): Pick[] =>
  bytes.map((byte) => {
    if (typeof byte !== 'object') return byte;
    const [known, earlier] = [v.constants.get(byte.part), v.shuffles.get(byte.part)];
    return known !== undefined ? (known >> BigInt(8 * byte.index)) & 0xffn : earlier ? earlier[byte.index] : byte;
  });

function planFor(v: Sse, bytes: readonly Pick[]): { cost: number; emit: () => Reg } {
  const values = bytes.map((byte) => (typeof byte === 'bigint' ? byte : 0n));
  const hasConstant = values.some((value) => value !== 0n);
  // `NO_REG` stands for the register with the constants.
  const sources: Reg[] = [];
  const mask = bytes.map((byte, i) => {
    if (byte === undefined) return ANY;
    if (typeof byte === 'bigint' && !hasConstant) return ZERO;
    const { part, index } = typeof byte === 'object' ? byte : { part: NO_REG, index: i };
    if (!sources.includes(part)) sources.push(part);
    return sources.indexOf(part) * BYTES + index;
  });
  const plan = v.b.fn.get(plannerOf).plan(mask);
  return {
    cost: plan.cost,
    emit: () =>
      plan.emit(
        v,
        sources.map((part) => part || v.constantOfLanes(8, values)),
      ),
  };
}

const sourceCount = (bytes: readonly Pick[]): number =>
  new Set(bytes.flatMap((byte) => (typeof byte === 'object' ? byte.part : []))).size;

/**
 * Lanes beyond those given do not matter. It joins with the shuffles that made its sources if that adds no more than
 * `slack` instructions, since those may then be needless.
 */
export function shuffle(v: Sse, bits: number, picks: readonly Pick[], slack = 0): Reg {
  const direct = bytesOf(v, bits, picks);
  const joined = traced(v, direct);
  const [plan, other] = [planFor(v, direct), sourceCount(joined) <= 2 ? planFor(v, joined) : undefined];
  const isJoined = other !== undefined && other.cost <= plan.cost + slack;
  const firstNew = FIRST_VIRTUAL + v.b.fn.regs.count;
  const result = (isJoined ? other : plan).emit();
  if (result >= firstNew) v.shuffles.set(result, isJoined ? joined : direct);
  return result;
}

/** Of one register, by the numbers of its lanes. */
export const permute = (v: Sse, bits: number, part: Reg, indices: readonly number[]): Reg =>
  shuffle(
    v,
    bits,
    indices.map((index) => ({ part, index })),
  );

const isWithin = ({ id }: Opcode, first: Opcode, last: Opcode): boolean => id >= first.id && id <= last.id;
const computesOnFloats = (opcode: Opcode): boolean =>
  isWithin(opcode, G.FADD, G.STRICT_FLDEXP) || isWithin(opcode, G.FPEXT, G.FPTRUNC);

const givesFloat = (mi: Instr | undefined): boolean =>
  mi !== undefined &&
  (mi.opcode === G.COPY
    ? vr128.contains(mi.reg(1)) && !mi.type(0).isVector
    : mi.opcode !== G.FCMP && (computesOnFloats(mi.opcode) || isWithin(mi.opcode, G.SITOFP, G.UITOFP)));

const takesFloat = (mi: Instr): boolean =>
  mi.opcode === G.COPY
    ? vr128.contains(mi.reg(0)) && !mi.type(1).isVector
    : computesOnFloats(mi.opcode) || isWithin(mi.opcode, G.FPTOSI, G.FPTOUI_SAT);

/** Of a value with more readers, none is looked at. */
const MOST_READERS = 16;

/** Types do not tell floats from integers, but the instructions around a value do. A wrong answer costs only a move. */
export function looksLikeFloat(fn: MachineFunction, reg: Reg, depth = 2): boolean {
  const def = fn.regs.def(reg);
  const users = fn.regs.useCount(reg) <= MOST_READERS ? fn.regs.users(reg) : [];
  if (givesFloat(def) || users.some(takesFloat)) return true;
  const movers = [def, ...users].filter((mi) => mi?.opcode === G.PHI || mi?.opcode === G.SELECT) as Instr[];
  const neighbours = movers.flatMap((mi) => (mi.numOperands <= MOST_READERS ? mi.regs(0) : []));
  return depth > 0 && neighbours.some((each) => each !== NO_REG && each !== reg && looksLikeFloat(fn, each, depth - 1));
}

/** A register with the scalar in its first lane. */
function fromScalar(v: Sse, scalar: Reg): Reg {
  const { fn } = v.b;
  const { bits, isScalar } = fn.regs.type(scalar);
  const isLoaded = fn.regs.def(scalar)?.opcode === G.LOAD && fn.regs.useCount(scalar) <= 1;
  if (isScalar && bits >= 32 && (isLoaded || looksLikeFloat(fn, scalar))) return v.b.copy(vr128, scalar);
  return v.insert(bits === 64 ? 'MOVQ_xr' : 'MOVD_xr', v.fromInteger(scalar)).reg(0);
}

/** Without `pinsrb`, bytes are joined into words first. */
function pairedBytes(v: Sse, lanes: readonly Lane[]): Lane[] {
  const { b } = v;
  const extended = (lane: Lane): Reg =>
    typeof lane === 'number' ? b.zext(s32, lane) : b.constant(s32, typeof lane === 'bigint' ? lane & 0xffn : 0);
  return times(Math.ceil(lanes.length / 2), (i) => {
    const [low, high] = [lanes[2 * i], lanes.at(2 * i + 1)];
    if (high === undefined) return typeof low === 'bigint' ? low & 0xffn : low;
    if (typeof high === 'bigint' && typeof low !== 'number')
      return (high << 8n) | (typeof low === 'bigint' ? low & 0xffn : 0n);
    return b.or(s32, extended(low), b.shl(s32, extended(high), b.constant(s32, 8)));
  });
}

export function assemble(v: Sse, bits: number, lanes: readonly Lane[]): Reg {
  const scalars = lanes.filter((lane) => typeof lane === 'number');
  const isRepeated = new Set(scalars).size === 1 && scalars.length > 1;
  const canInsert = bits === 16 || (bits === 8 && v.hasSse41);
  if (scalars.length > 0 && !isRepeated && canInsert) {
    const others = lanes.map((lane) => (typeof lane === 'number' ? undefined : lane));
    const start = typeof lanes[0] === 'number' && others.every((lane) => lane === undefined) ? lanes[0] : undefined;
    return lanes.reduce<Reg>(
      (part, lane, i) =>
        typeof lane !== 'number' || (i === 0 && start)
          ? part
          : v.insert(`PINSR${letter(bits)}_xri`, part, v.fromInteger(lane), i).reg(0),
      start ? v.insert('MOVD_xr', v.fromInteger(start)).reg(0) : shuffle(v, bits, others),
    );
  }
  if (bits === 8 && scalars.length > 1 && !isRepeated && lanes.every((lane) => typeof lane !== 'object'))
    return assemble(v, 16, pairedBytes(v, lanes));
  const parts = new Map([...new Set(scalars)].map((scalar) => [scalar, fromScalar(v, scalar)]));
  return shuffle(
    v,
    bits,
    lanes.map((lane) => (typeof lane === 'number' ? { part: parts.get(lane) as Reg, index: 0 } : lane)),
  );
}

/** Defines the generic scalar `dst`, which may have fewer bits than the lane. */
export function extract(v: Sse, dst: Reg, bits: number, { part, index }: Place, staysInXmm: boolean): void {
  const { b } = v;
  const [known, type] = [v.constants.get(part), b.typeOf(dst)];
  if (known !== undefined) b.constant(dst, known >> BigInt(index * bits));
  else if (staysInXmm && type.isScalar && type.bits >= 32) v.toScalar(dst, permute(v, bits, part, [index]));
  else if (type.bits < 32 && bits === 64) extract(v, dst, 32, { part, index: 2 * index }, false);
  else if (index > 0 && (bits === 16 || v.hasSse41))
    v.toScalar(dst, v.insert(`PEXTR${letter(bits)}_rxi`, part, index).reg(0));
  else if (index > 0 && bits === 8) {
    const word = b.copy(s32, (index < 4 ? v.insert('MOVD_rx', part) : v.insert('PEXTRW_rxi', part, index >> 1)).reg(0));
    const offset = 8 * (index < 4 ? index : index & 1);
    b.trunc(dst, offset === 0 ? word : b.lshr(s32, word, b.constant(s32, offset)));
  } else v.toScalar(dst, v.insert(bits === 64 ? 'MOVQ_rx' : 'MOVD_rx', permute(v, bits, part, [index])).reg(0));
}
