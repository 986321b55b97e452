// How a constant source reaches the hardware: as one of the inline codes, or as a literal word after the instruction.
import type { Opcode } from '@gisel/core';
import type { McInst } from '@gisel/core/target';
import { Gen, type Gpu } from '../gpu.js';
import {
  INLINE_DOUBLES,
  INLINE_FLOATS,
  INLINE_HALVES,
  isInlineFloat,
  isInlineInteger,
  isWide,
} from '../inline-constants.js';
import type { ValueType } from '../instructions/row.js';
import { operandsOf } from '../operand-legality.js';

export const SourceCode = {
  Zero: 128,
  /** The negative integers count up from here. */
  BelowZero: 192,
  FirstFloat: 240,
  Literal: 255,
} as const;

const HALF_WORDS_OF_GFX11 = /^(V_ALIGNB\w+ src2|V_CMP_CLASS_F16\w+ src1)$/;

/** How operand `i` is read. GFX11 takes only half a word of a few that were whole. */
export function typeAsRead(opcode: Opcode, i: number, { gen }: Gpu): ValueType {
  const { name, value = 'i32' } = operandsOf(opcode)[i];
  return gen >= Gen.GFX11 && HALF_WORDS_OF_GFX11.test(`${opcode.name} ${name}`) ? 'i16' : value;
}

/** The code of the constant in operand `i`. */
export function constantCode(inst: Pick<McInst, 'imm' | 'bigImm'>, i: number, type: ValueType, gpu: Gpu): number {
  const wide = isWide(type, gpu);
  const given = inst.imm(i);
  const value = wide ? given : type === 'f16' ? (given << 16) >> 16 : given | 0;
  if (isInlineInteger(value)) return value < 0 ? SourceCode.BelowZero - value : SourceCode.Zero + value;
  let float: number;
  if (wide) float = INLINE_DOUBLES.indexOf(BigInt.asUintN(64, inst.bigImm(i)));
  else if (type === 'f16') float = gpu.has16BitInsts ? INLINE_HALVES.indexOf(value & 0xffff) : -1;
  else float = type === 'v2f16' ? INLINE_HALVES.indexOf(value) : INLINE_FLOATS.indexOf(value >>> 0);
  return isInlineFloat(float, gpu) ? SourceCode.FirstFloat + float : SourceCode.Literal;
}

/** The word that holds a constant with no inline code: the high half of a double, and the low bits of all else. */
export function literalWord(inst: McInst, i: number, type: ValueType): number {
  const value = inst.imm(i);
  if (type === 'f16' || type === 'i16') return value & 0xffff;
  if (type !== 'f64' && value >= -(2 ** 31) && value < 2 ** 32) return value >>> 0;
  const bits = BigInt.asUintN(64, inst.bigImm(i));
  if (type === 'f64' && BigInt.asUintN(32, bits) === 0n) return Number(bits >> 32n);
  throw inst.error(`0x${bits.toString(16)} does not fit a literal of ${inst.opcode.name}`);
}
