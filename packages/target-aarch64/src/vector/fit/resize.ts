// Changes the width of lanes. An instruction doubles them, from a D register to a Q register, or does the reverse.
import { type Builder, G, type Opcode, type Reg } from '@gisel/core';
import { times } from '@gisel/core/target';
import { concat, half } from '../build.js';
import { filling } from '../types.js';
import type { Parts } from './values.js';

/** Each 64 bits that have lanes. */
export function halvesOf(b: Builder, { lanes, bits, regs }: Parts): Reg[] {
  const count = Math.ceil((lanes * bits) / 64);
  return count === 1 ? [...regs] : times(count, (i) => half(b, regs[i >> 1], i % 2 === 1));
}

function widen(b: Builder, source: Parts, opcode: Opcode): Parts {
  const [{ lanes }, bits] = [source, 2 * source.bits];
  const wide = halvesOf(b, source).map((each) => b.unary(opcode, filling(128, bits), each));
  return { lanes, bits, regs: lanes * bits > 64 ? wide : [half(b, wide[0])] };
}

function narrow(b: Builder, source: Parts, opcode: Opcode): Parts {
  const [{ lanes }, bits] = [source, source.bits / 2];
  const wholes = lanes * source.bits > 64 ? source.regs : [concat(b, source.regs[0])];
  const halves = wholes.map((each) => b.unary(opcode, filling(64, bits), each));
  const pair = (i: number): Reg => concat(b, halves[2 * i], halves.at(2 * i + 1));
  return { lanes, bits, regs: halves.length === 1 ? halves : times(Math.ceil(halves.length / 2), pair) };
}

export function resize(
  b: Builder,
  source: Parts,
  bits: number,
  extension: Opcode,
  truncation: Opcode = G.TRUNC,
): Parts {
  if (bits === source.bits) return source;
  if (bits > source.bits) return resize(b, widen(b, source, extension), bits, extension);
  // What has been clamped to unsigned numbers is unsigned from then on.
  const next = truncation === G.TRUNC_SSAT_U ? G.TRUNC_USAT_U : truncation;
  return resize(b, narrow(b, source, truncation), bits, extension, next);
}

/** Like `resize`, but the result remembers its source. */
export const extend = (b: Builder, source: Parts, bits: number, opcode: Opcode): Parts =>
  bits === source.bits ? source : { ...resize(b, source, bits, opcode), extension: { opcode, source } };
