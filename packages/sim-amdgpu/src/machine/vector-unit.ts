// Runs a row of vector arithmetic in every active lane. All lanes are evaluated before any is written, which is what
// lets one lane read another's register, and two operations (the halves of VOP3P or VOPD) read each other's.
import { fail } from '../errors.js';
import { clamp } from '../numbers.js';
import { Gen } from '../processors.js';
import type { Operation } from '../semantics/operation.js';
import { displace } from './indexing.js';
import { isFloat, Lane, pack, widthOf, type Operand, type Type, type Value } from './operand.js';
import { M0, MAX_LANES } from './registers.js';
import { Mode, type Wave } from './wave.js';

/** DPP: the first source comes from another lane. */
export interface Shuffle {
  /** For each lane, the one it reads, or -1. */
  readonly sourceLanes: readonly number[];
  readonly isEnabled: (lane: number) => boolean;
  /** Without a source, a lane reads zero; otherwise it is left alone. */
  readonly readsZero: boolean;
  readonly readsInactive: boolean;
}

export interface VectorOp {
  readonly row: Operation;
  readonly sources: readonly Operand[];
  readonly result?: Operand;
  readonly maskIn?: Operand;
  readonly masksOut?: readonly Operand[];
  readonly clamps?: boolean;
  /** The output modifier. */
  readonly scale?: number;
  readonly shuffle?: Shuffle;
}

class Results {
  readonly lanes = new Uint8Array(MAX_LANES);
  readonly low = new Uint32Array(MAX_LANES);
  readonly high = new Uint32Array(MAX_LANES);
  readonly flags = new Uint32Array(2);
  count = 0;
}

// Working space, which holds nothing between instructions.
const staged = [new Results(), new Results()];
const lane = new Lane();
const ZERO = new Uint32Array(2);

function saturate(type: Type, value: Value, mode: number): Value {
  const signBits = type.startsWith('i') ? 1 : 0;
  if (typeof value === 'bigint') {
    const end = 1n << BigInt(64 - signBits);
    const least = signBits ? -end : 0n;
    return value < least ? least : value >= end ? end - 1n : value;
  }
  if (isFloat(type)) return Number.isNaN(value) && mode & Mode.clampsNaN ? 0 : clamp(value, 0, 1);
  const end = 2 ** (widthOf(type) - signBits);
  return clamp(value, -signBits * end, end - 1);
}

function modeFor({ denormals }: Operation, gen: Gen, mode: number): number {
  if (denormals === 'flushedInSingles') return mode & ~Mode.singleDenormals;
  return denormals === 'kept' || (denormals === 'keptOnGfx8' && gen === Gen.GFX8) ? mode | Mode.allDenormals : mode;
}

/** An output modifier counts only outside IEEE mode, and where the result's denormals are flushed. */
function scaleOf({ row, scale = 1 }: VectorOp, mode: number): number {
  const { result } = row;
  if (result === 'none' || !isFloat(result)) return 1;
  const isSingle = result === 'f32';
  if (mode & (isSingle ? Mode.singleRounding : Mode.doubleRounding)) fail('only rounding to nearest is simulated');
  return mode & (Mode.ieee | (isSingle ? Mode.singleDenormalsOut : Mode.doubleDenormalsOut)) ? 1 : scale;
}

function evaluate(wave: Wave, gen: Gen, op: VectorOp, out: Results): void {
  const { registers } = wave;
  const { row, sources, result, maskIn, shuffle, clamps } = op;
  const [first, second, third] = [sources[0], sources.at(1), sources.at(2)];
  const scale = scaleOf(op, wave.mode);
  lane.mode = modeFor(row, gen, wave.mode);
  out.count = out.flags[0] = out.flags[1] = 0;
  for (let index = 0; index < wave.size; index++) {
    if (!wave.isActive(index)) continue;
    let from = index;
    if (shuffle) {
      from = shuffle.sourceLanes[index];
      if (from >= 0 && !shuffle.readsInactive && !wave.isActive(from)) from = -1;
      if (!shuffle.isEnabled(index) || (from < 0 && !shuffle.readsZero)) continue;
    }
    lane.index = index;
    lane.flag = maskIn?.hasLane(registers, index) ? 1 : 0;
    lane.signalling = 0;
    const c = third ? third.read(registers, index, lane) : 0;
    lane.signalling <<= 1;
    const b = second ? second.read(registers, index, lane) : 0;
    lane.signalling <<= 1;
    // The lane index cancels the operand's offset, so that it reads a zero and still applies its modifiers.
    const a = from < 0 ? first.read(ZERO, -first.offset, lane) : first.read(registers, from, lane);
    let value = row.compute(a, b, c, lane);
    out.flags[index >> 5] |= lane.flag << index;
    if (!result) continue;
    if (scale !== 1) value = Number(value) * scale;
    pack(result.type, clamps ? saturate(result.type, value, lane.mode) : value, lane);
    out.low[index] = lane.low;
    out.high[index] = lane.high;
    out.lanes[out.count++] = index;
  }
}

function commit(
  { registers }: Wave,
  { result, masksOut }: VectorOp,
  { lanes, low, high, flags, count }: Results,
): void {
  for (let i = 0; i < count; i++) result?.write(registers, lanes[i], low[lanes[i]], high[lanes[i]]);
  if (masksOut) for (const mask of masksOut) mask.write(registers, 0, flags[0], flags[1]);
}

function withIndex(wave: Wave, op: VectorOp): VectorOp {
  const operands = op.row.indexed ?? wave.indexedOperands;
  if (operands === 0) return op;
  const distance = op.row.indexed ? wave.registers[M0] : wave.registers[M0] & 0xff;
  const move = (operand: Operand, position: number): Operand =>
    (operands >> position) & 1 && operand.isVector ? displace(wave, operand, distance, position === 3) : operand;
  return { ...op, sources: op.sources.map(move), result: op.result && move(op.result, 3) };
}

/** For an operation on scalar registers, which runs whatever lanes are active. */
export function runOnce(gen: Gen, { row, sources: [source], result, clamps }: VectorOp): (wave: Wave) => void {
  return ({ registers, mode }) => {
    if (!result) return;
    lane.mode = modeFor(row, gen, mode);
    const value = row.compute(source.read(registers, 0, lane), 0, 0, lane);
    pack(result.type, clamps ? saturate(result.type, value, lane.mode) : value, lane);
    result.write(registers, 0, lane.low, lane.high);
  };
}

export function runVector(gen: Gen, op: VectorOp, companion?: VectorOp): (wave: Wave) => void {
  return (wave) => {
    const indexed = withIndex(wave, op);
    evaluate(wave, gen, indexed, staged[0]);
    if (companion) {
      evaluate(wave, gen, companion, staged[1]);
      commit(wave, companion, staged[1]);
    }
    commit(wave, indexed, staged[0]);
  };
}
