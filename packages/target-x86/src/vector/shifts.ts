// Shifts and rotations. SSE shifts all lanes by one count, so different counts take several shifts and a blend.
import { G, type Instr, type Reg, s32 } from '@gisel/core';
import { log2, times } from '@gisel/core/target';
import { type Shift, add, multiply, shiftBy, signs } from './integers.js';
import { shuffle } from './lanes.js';
import type { Packed } from './resize.js';
import { REGISTER_BITS, type Sse, letter } from './sse.js';
import type { Lowering, Lowerings, Vectors } from './values.js';

/** By the count in the low 64 bits of a register. Lanes have more than 8 bits. */
function shiftByRegister(v: Sse, kind: Shift, bits: number, x: Reg, count: Reg): Reg {
  if (kind !== 'PSRA' || bits < 64) return v.op(kind + letter(bits), x, count);
  const negative = signs(v, bits, x);
  return v.xor(v.op('PSRLQ', v.xor(x, negative), count), negative);
}

function shiftByConstants(v: Sse, kind: Shift, bits: number, x: Reg, counts: readonly number[]): Reg | undefined {
  const distinct = [...new Set(counts)];
  if (kind === 'PSLL' && bits <= 32 && distinct.length > (bits === 16 ? 1 : 2))
    return multiply(
      v,
      bits,
      x,
      v.constantOfLanes(
        bits,
        counts.map((count) => 1n << BigInt(count)),
      ),
    );
  if (distinct.length > 4) return undefined;
  const shifted = distinct.map((count) => shiftBy(v, kind, bits, x, count));
  return shuffle(
    v,
    bits,
    counts.map((count, index) => ({ part: shifted[distinct.indexOf(count)], index })),
  );
}

function shiftEach(v: Sse, kind: Shift, bits: number, x: Reg, counts: Reg): Reg {
  const [lanes, known] = [REGISTER_BITS / bits, v.constants.get(counts)];
  const constants =
    known === undefined ? undefined : times(lanes, (i) => Number((known >> BigInt(i * bits)) & BigInt(bits - 1)));
  const result = constants && shiftByConstants(v, kind, bits, x, constants);
  if (result !== undefined) return result;
  if (kind === 'PSLL' && bits === 32 && !v.b.fn.isStrictFloat) {
    // The count becomes the exponent of a float.
    const powers = v.op('CVTTPS2DQ', add(v, bits, v.shift('PSLLD', counts, 23), v.splat(bits, 0x3f800000n)));
    return multiply(v, bits, x, powers);
  }
  if (bits >= 32) {
    const countOf = (index: number): Reg => shuffle(v, bits, [{ part: counts, index }, ...(bits === 32 ? [0n] : [])]);
    return shuffle(
      v,
      bits,
      times(lanes, (index) => ({ part: shiftByRegister(v, kind, bits, x, countOf(index)), index })),
    );
  }
  // Each bit of the count in turn, from the highest, is at the top of its lane.
  let raised = v.shift('PSLLW', counts, bits - log2(bits));
  for (let count = bits / 2; count >= 1; count /= 2) {
    x = v.select(signs(v, bits, raised), shiftBy(v, kind, bits, x, count), x);
    raised = add(v, bits, raised, raised);
  }
  return x;
}

/** A register with the count that all lanes have, if they plainly have the same. */
function commonCount(v: Vectors, amount: Reg): Reg | undefined {
  const def = v.defOf(amount);
  const { bits, parts } = v.packed(amount);
  const isSplat =
    def?.opcode === G.SHUFFLE_VECTOR
      ? def.object(3, 'shuffle-mask').lanes.every((lane, _, [first]) => lane === first)
      : def?.opcode === G.BUILD_VECTOR && def.regs(1).every((lane) => lane === def.reg(1));
  if (!isSplat) return undefined;
  if (def?.opcode !== G.BUILD_VECTOR)
    return shuffle(
      v,
      bits,
      times(64 / bits, (index) => (index === 0 ? { part: parts[0], index } : 0n)),
    );
  return v.insert('MOVD_xr', v.fromInteger(v.b.resize(G.ZEXT, s32, def.reg(1)))).reg(0);
}

const shift =
  (kind: Shift): Lowering =>
  (v, mi) => {
    const [[, value, amount], { elementBits }] = [mi.regs(0), mi.type(0)];
    const known = v.splatConstant(amount);
    if (known !== undefined) return v.map([value], (bits, x) => shiftBy(v, kind, bits, x, Number(known) & (bits - 1)));
    const count = elementBits > 8 && mi.type(2).elementBits > 1 ? commonCount(v, amount) : undefined;
    if (count !== undefined) return v.map([value], (bits, x) => shiftByRegister(v, kind, bits, x, count));
    if (mi.type(2).elementBits !== elementBits) return undefined;
    return v.map([value, amount], (bits, x, counts) => shiftEach(v, kind, bits, x, counts));
  };

function funnel(v: Vectors, mi: Instr, high: Reg, low: Reg, isLeft: boolean): Packed | undefined {
  const amount = mi.reg(mi.numOperands - 1);
  const known = v.splatConstant(amount);
  if (known === undefined && v.b.typeOf(amount) !== mi.type(0)) return undefined;
  return v.map([high, low, known === undefined ? amount : low], (bits, x, y, counts) => {
    if (known === undefined) {
      const limit = v.splat(bits, BigInt(bits - 1));
      const count = v.and(counts, limit);
      // The other count is one short, so that it stays below the width.
      const rest = v.xor(count, limit);
      const up = isLeft ? shiftEach(v, 'PSLL', bits, x, count) : shiftEach(v, 'PSLL', bits, add(v, bits, x, x), rest);
      return v.or(up, shiftEach(v, 'PSRL', bits, isLeft ? shiftBy(v, 'PSRL', bits, y, 1) : y, isLeft ? rest : count));
    }
    const left = Number((isLeft ? known : -known) & BigInt(bits - 1));
    if (left === 0) return isLeft ? x : y;
    if (high === low && (left % 16 === 0 || (left % 8 === 0 && v.has('PSHUFB')))) {
      const size = bits / 8;
      return shuffle(
        v,
        8,
        times(16, (i) => ({ part: x, index: i - (i % size) + ((i + size - left / 8) % size) })),
      );
    }
    return v.or(shiftBy(v, 'PSLL', bits, x, left), shiftBy(v, 'PSRL', bits, y, bits - left));
  });
}

export const shiftLowerings: Lowerings = [
  [G.SHL, shift('PSLL')],
  [G.LSHR, shift('PSRL')],
  [G.ASHR, shift('PSRA')],
  [G.ROTL, (v, mi) => funnel(v, mi, mi.reg(1), mi.reg(1), true)],
  [G.ROTR, (v, mi) => funnel(v, mi, mi.reg(1), mi.reg(1), false)],
  [G.FSHL, (v, mi) => funnel(v, mi, mi.reg(1), mi.reg(2), true)],
  [G.FSHR, (v, mi) => funnel(v, mi, mi.reg(1), mi.reg(2), false)],
  [
    G.SEXT_INREG,
    (v, mi) =>
      v.map([mi.reg(1)], (bits, x) =>
        shiftBy(v, 'PSRA', bits, shiftBy(v, 'PSLL', bits, x, bits - mi.imm(2)), bits - mi.imm(2)),
      ),
  ],
];
