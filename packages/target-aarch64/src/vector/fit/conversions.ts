// Casts between integers, pointers, masks and floats.
import { G, IntPredicate, type Opcode, type Reg } from '@gisel/core';
import { isMask } from '@gisel/core/target';
import { extend, resize } from './resize.js';
import type { Fitting, Fittings, Parts, Values } from './values.js';

/** With lanes of `bits`. */
function integersIn(v: Values, reg: Reg, bits: number, extension: Opcode, truncation?: Opcode): Parts {
  const { b } = v;
  if (!isMask(v.regs.type(reg))) {
    const source = v.parts(reg);
    return bits > source.bits ? extend(b, source, bits, extension) : resize(b, source, bits, extension, truncation);
  }
  const mask = v.parts(reg, bits);
  return extension === G.SEXT ? mask : v.zip([mask], (type, part) => b.lshr(type, part, b.constant(type, bits - 1)));
}

function lowestBits(v: Values, source: Parts): Parts {
  const { b } = v;
  return v.zip([source], (type, part) =>
    b.insert(G.ICMP, [type, IntPredicate.ne, b.and(type, part, b.constant(type, 1)), b.constant(type, 0)]).reg(0),
  );
}

const resizing =
  (extension: Opcode, truncation: Opcode = G.TRUNC): Fitting =>
  (v, mi) => {
    if (!isMask(mi.type(0))) return integersIn(v, mi.reg(1), mi.type(0).elementBits, extension, truncation);
    return truncation === G.TRUNC ? lowestBits(v, v.parts(mi.reg(1))) : undefined;
  };

/** Two steps down would round twice. */
const resizeFloats: Fitting = (v, mi) =>
  mi.type(1).elementBits > 2 * mi.type(0).elementBits
    ? undefined
    : resize(v.b, v.parts(mi.reg(1)), mi.type(0).elementBits, G.FPEXT, G.FPTRUNC);

/** An integer that a float cannot hold exactly is too large for a half, so there only one rounding matters. */
const toFloats =
  (extension: Opcode): Fitting =>
  (v, mi) => {
    const { elementBits } = mi.type(0);
    const bits = Math.max(32, elementBits);
    if (mi.type(1).elementBits > bits) return undefined;
    const floats = v.zip([integersIn(v, mi.reg(1), bits, extension)], (type, part) => v.b.unary(mi.opcode, type, part));
    return resize(v.b, floats, elementBits, G.FPEXT, G.FPTRUNC);
  };

const toIntegers =
  (truncation: Opcode): Fitting =>
  (v, mi) => {
    const [{ b }, { elementBits }] = [v, mi.type(0)];
    if (elementBits === 1) return undefined;
    const floats = resize(b, v.parts(mi.reg(1)), Math.max(32, elementBits, mi.type(1).elementBits), G.FPEXT);
    const integers = v.zip([floats], (type, part) => b.unary(mi.opcode, type, part));
    return resize(b, integers, elementBits, G.SEXT, truncation);
  };

export const conversionFittings: Fittings = [
  ...[G.ZEXT, G.TRUNC, G.PTRTOINT, G.INTTOPTR].map((opcode) => [opcode, resizing(G.ZEXT)] as const),
  ...[G.SEXT, G.ANYEXT].map((opcode) => [opcode, resizing(G.SEXT)] as const),
  ...[G.TRUNC_SSAT_S, G.TRUNC_SSAT_U, G.TRUNC_USAT_U].map((opcode) => [opcode, resizing(G.SEXT, opcode)] as const),
  [G.FPEXT, resizeFloats],
  [G.FPTRUNC, resizeFloats],
  [G.SITOFP, toFloats(G.SEXT)],
  [G.UITOFP, toFloats(G.ZEXT)],
  [G.FPTOSI, toIntegers(G.TRUNC)],
  [G.FPTOUI, toIntegers(G.TRUNC)],
  [G.FPTOSI_SAT, toIntegers(G.TRUNC_SSAT_S)],
  [G.FPTOUI_SAT, toIntegers(G.TRUNC_USAT_U)],
];
