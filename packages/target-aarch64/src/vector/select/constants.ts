// A constant vector is one instruction if it repeats a simple lane, and otherwise comes from the constant pool.
import { type Builder, FloatConstant, FloatFormats, type LLT, type Reg, SymbolRef } from '@gisel/core';
import { poolAccess, poolConstant } from '@gisel/core/target';
import { floatImmediate } from '../../instructions/immediates.js';
import { LOAD_CONSTANT } from '../../instructions/pseudos.js';
import { byteMaskOf } from '../../instructions/vector-shapes.js';
import { floatClassOf } from '../../registers.js';
import { unpackLanes } from '../build.js';
import { filling } from '../types.js';
import { type Result, at, emit } from './operands.js';

type Move = readonly [name: string, ...operands: number[]];

/** A byte at some place in the lane, with zeros around it or with ones below it. */
function shiftedByte(mnemonic: string, type: LLT, lane: number): Move | undefined {
  for (let shift = 0; shift < type.elementBits; shift += 8) {
    const [byte, below] = [Math.floor(lane / 2 ** shift), lane % 2 ** shift];
    if (byte > 0xff) continue;
    if (below === 0) return shift === 0 ? [at(mnemonic, type, 'i'), byte] : [at(mnemonic, type, 's'), byte, shift];
    if (below === 2 ** shift - 1 && type.elementBits === 32 && shift <= 16)
      return [at(mnemonic, type, 'm'), byte, shift];
  }
  return undefined;
}

function moveFor(bits: number, value: bigint, laneBits: number): Move | undefined {
  const type = filling(bits, laneBits);
  const lanes = unpackLanes(value, type);
  const [lane] = lanes;
  if (lanes.some((each) => each !== lane)) return undefined;
  const mask = laneBits === 64 ? byteMaskOf(lane) : undefined;
  if (mask !== undefined) return [at('MOVI', type, 'i'), mask];
  const format = laneBits === 64 ? FloatFormats.double : FloatFormats.float;
  const float = laneBits >= 32 ? floatImmediate(new FloatConstant(format, lane)) : undefined;
  if (float !== undefined) return [type.isVector ? at('FMOV', type, 'i') : 'FMOVDi', float];
  if (laneBits === 64) return undefined;
  return shiftedByte('MOVI', type, Number(lane)) ?? shiftedByte('MVNI', type, Number(BigInt.asUintN(laneBits, ~lane)));
}

export function emitConstant(b: Builder, result: Result, bits: number, value: bigint): Reg {
  for (const laneBits of [64, 8, 32, 16]) {
    const move = moveFor(bits, value, laneBits);
    if (move) return emit(b, move[0], result, ...(move.slice(1) as number[]));
  }
  const entry = new SymbolRef(poolConstant(b.fn, bits / 8, BigInt.asUintN(bits, value)));
  return b
    .insert(LOAD_CONSTANT[bits >> 7], [result ?? floatClassOf(bits), entry])
    .setMemory(poolAccess(filling(bits, 8)))
    .reg(0);
}
