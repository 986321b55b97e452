// Floating point that one row cannot say: the sign bit, canonical values, and conversions in two steps.
import {
  FloatConstant,
  FloatFormats,
  G,
  type LLT,
  type Opcode,
  floatFormatOfSize,
  s1,
  s16,
  s32,
  s64,
} from '@gisel/core';
import {
  type Emitter,
  type Match,
  type Node,
  type Output,
  type OutputOperand,
  P,
  type SelectionRule,
  type Term,
  out,
  rule,
} from '@gisel/core/target';
import { infoOf } from '../function-info.js';
import type { Gpu } from '../gpu.js';
import { AG } from '../instructions/generic.js';
import { Op, opcodeNamed } from '../instructions/index.js';
import { Modifier } from '../instructions/vector-formats.js';
import { v2s16 } from '../legalize/types.js';
import { RC } from '../register-classes.js';
import { sub } from '../registers.js';
import {
  copyPart,
  definesMask,
  emit,
  emitIgnoringScc,
  HIGH_HALF,
  inSgpr,
  inVgpr,
  join,
  LOW_HALF,
  type On,
  same,
  scalarConstant,
  scalarFloatTypes,
  x,
} from './common.js';
import { type ModifiedSource, floatSource, mixedSource, packedSource } from './modifiers.js';

/** The sign bits of each type, in its highest word. */
const SIGNS = new Map([
  [s16, 0x8000],
  [v2s16, 0x80008000],
  [s32, 0x80000000],
  [s64, 0x80000000],
]);

const scalarDoubleSign =
  (opcode: Opcode, mask: number): Emitter =>
  (b, m) => {
    const constant = scalarConstant(b, mask);
    const high = emitIgnoringScc(b, opcode, RC.sreg_32, copyPart(b, HIGH_HALF, m.reg(x), sub(1)), constant);
    const changed = b.copy(HIGH_HALF, high);
    join(b, m.root.reg(0), [copyPart(b, LOW_HALF, m.reg(x), sub(0)), changed]);
  };

const vectorDoubleSign =
  (opcode: Opcode, mask: number): Emitter =>
  (b, m) => {
    const high = copyPart(b, RC.vgpr_32, m.reg(x), sub(1));
    const changed = emit(b, opcode, RC.vgpr_32, scalarConstant(b, mask), high);
    join(b, m.root.reg(0), [copyPart(b, RC.vgpr_32, m.reg(x), sub(0)), changed]);
  };

/** `operation` is what `term` does to the sign bits. */
function signRules(term: Node, operation: 'AND' | 'OR' | 'XOR'): SelectionRule[] {
  const [scalar, vector] = [Op[`S_${operation}_B32`], Op[`V_${operation}_B32_e64`]];
  return [...SIGNS].flatMap(([type, sign]) => {
    const mask = operation === 'AND' ? 2 ** Math.min(type.bits, 32) - 1 - sign : sign;
    const constant = out(Op.S_MOV_B32, BigInt(mask));
    return [
      rule(P.where(term, inSgpr(type)), type === s64 ? scalarDoubleSign(scalar, mask) : out(scalar, x, constant)),
      rule(P.where(term, inVgpr(type)), type === s64 ? vectorDoubleSign(vector, mask) : out(vector, constant, x)),
    ];
  });
}

const bitsOfFloat = ({ elementBits }: LLT, value: number): bigint =>
  FloatConstant.of(floatFormatOfSize(elementBits) ?? FloatFormats.float, value).bits;

const sourceOf = (type: LLT): ModifiedSource =>
  type.isVector ? packedSource('x', type, true) : floatSource('x', type);

/** A binary operation of that type, whose second source is `source`. */
function binary(
  name: 'MAX' | 'MUL',
  type: LLT,
  first: readonly OutputOperand[],
  source: readonly OutputOperand[],
  clamp = 0,
): Output {
  if (type.isVector) return out(Op[`V_PK_${name}_F16`], ...first, ...source, clamp, 0, 0, 0, 0);
  return out(opcodeNamed(`V_${name}_F${type.bits}_e64`), ...first, ...source, clamp, 0);
}

function maximumWithItself(root: Opcode, type: LLT, clamp: number, when?: (m: Match) => boolean): SelectionRule {
  const { term, modifiers, value } = sourceOf(type);
  return same(
    P.op(root, [term], inVgpr(type)),
    binary('MAX', type, [modifiers, value], [modifiers, value], clamp),
    when,
  );
}

const floatTypes = (gpu: Gpu): LLT[] => [
  s32,
  s64,
  ...(gpu.has16BitInsts ? [s16] : []),
  ...(gpu.hasPackedInsts ? [v2s16] : []),
];

/** A maximum quiets NaNs as cheaply as anything, but before GFX9 it flushes no denormal: then multiply by 1. */
function canonicalizations(gpu: Gpu, root: Opcode): SelectionRule[] {
  return floatTypes(gpu).flatMap((type) => {
    if (gpu.minMaxFlushesDenormals) return maximumWithItself(root, type, 0);
    const keepsDenormals = ({ fn }: Match): boolean => infoOf(fn).keepsDenormals(type.bits);
    const { term, modifiers, value } = sourceOf(type);
    const product = (source: Term, factor: number): SelectionRule =>
      same(P.op(root, [source], inVgpr(type)), binary('MUL', type, [0, bitsOfFloat(type, factor)], [modifiers, value]));
    const products = type === s64 ? [product(term, 1)] : [product(P.fneg(term), -1), product(term, 1)];
    return type === s32 ? products : [maximumWithItself(root, type, 0, keepsDenormals), ...products];
  });
}

/** A double that is not inline takes two literals, but a power of two can be one small exponent. */
function scalings(root: Opcode): SelectionRule[] {
  const factor = P.float('factor');
  const exponent = (m: Match): number => Math.round(Math.log2(Math.abs(m.float(factor).value)));
  const hasSign =
    (sign: number) =>
    (m: Match): boolean =>
      m.float(factor).value === sign * 2 ** exponent(m) &&
      Number.isFinite(exponent(m)) &&
      (exponent(m) < -1 || exponent(m) > 2);
  const scale = (source: Term, sign: number, ...operands: OutputOperand[]): SelectionRule => {
    const result = out(
      Op.V_LDEXP_F64_e64,
      ...operands,
      0,
      out(Op.S_MOV_B32, (m) => BigInt(exponent(m))),
      0,
      0,
    );
    return same(P.op(root, [source, factor], inVgpr(s64)), result, hasSign(sign));
  };
  const { term, modifiers, value } = floatSource('x', s64);
  return [
    scale(term, 1, modifiers, value),
    scale(P.fabs(x), -1, Modifier.Neg | Modifier.Abs, x),
    scale(x, -1, Modifier.Neg, x),
  ];
}

/** A multiply-add that extends its own sources. The unfused one flushes denormals whatever the mode. */
function mixedPrecision(gpu: Gpu, root: Opcode): SelectionRule[] {
  if (!(root === G.FMA ? gpu.hasFmaMix : gpu.hasMadMix)) return [];
  const sources = ['x', 'y', 'z'].map(mixedSource);
  const isWorthIt = (m: Match): boolean =>
    sources.some(({ modifiers }) => m.int(modifiers) & Modifier.OpSelHigh) &&
    (root === G.FMA || infoOf(m.fn).flushesDenormals(32));
  const opcode = root === G.FMA ? Op.V_FMA_MIX_F32 : Op.V_MAD_MIX_F32;
  const terms = sources.map(({ term }) => ({ ...term, size: 2 }));
  return [
    same(
      P.op(root, terms, inVgpr(s32)),
      out(opcode, ...sources.flatMap(({ modifiers, value }) => [modifiers, value]), 0, 0, 0),
      isWorthIt,
    ),
  ];
}

/** The signed and the unsigned conversion of a word. */
const TO_INTEGER = [
  [G.FPTOSI, 'V_CVT_I32_F32_e32'],
  [G.FPTOUI, 'V_CVT_U32_F32_e32'],
] as const;
const TO_FLOAT = [
  [G.SITOFP, 'V_CVT_F32_I32_e32'],
  [G.UITOFP, 'V_CVT_F32_U32_e32'],
] as const;

/** A float that converts to a boolean is 0, or else the one value that is true. */
function toBoolean(gpu: Gpu, root: Opcode): SelectionRule[] {
  const types = scalarFloatTypes(gpu);
  return types.map((type) => {
    const { term, modifiers, value } = floatSource('x', type);
    const truth = BigInt.asIntN(64, bitsOfFloat(type, root === G.FPTOSI ? -1 : 1));
    const comparison = out(opcodeNamed(`V_CMP_EQ_F${type.bits}_e64`), 0, truth, modifiers, value, 0);
    return same(P.op(root, [term], { type: s1 }), comparison, definesMask);
  });
}

export function floatRules(on: On): void {
  on([G.FPTOSI, G.FPTOUI], toBoolean);
  on(G.FNEG, () => [...signRules(P.fneg(P.fabs(x)), 'OR'), ...signRules(P.fneg(x), 'XOR')]);
  on(G.FABS, () => signRules(P.fabs(x), 'AND'));
  on([G.FMUL, G.STRICT_FMUL], (_, root) => scalings(root));
  on([G.FMA, G.FMAD], mixedPrecision);
  on(G.FPEXT, (gpu, root) =>
    gpu.hasScalarFloats
      ? [
          rule(
            P.op(root, [P.trunc(P.lshr(x, 16, { type: s32 }), { type: s16 })], inSgpr(s32)),
            out(Op.S_CVT_HI_F32_F16, x),
          ),
        ]
      : [],
  );
  on(G.FCANONICALIZE, canonicalizations);
  on(AG.CLAMP, (gpu, root) => floatTypes(gpu).map((type) => maximumWithItself(root, type, 1)));

  for (const [root, name] of TO_INTEGER) {
    on(root, () => [
      rule(P.op(root, [P.where(x, { type: s16 })], inVgpr(s32)), out(Op[name], out(Op.V_CVT_F32_F16_e64, 0, x, 0, 0))),
    ]);
  }
  for (const [root, name] of TO_FLOAT) {
    on(root, () => [
      rule(P.op(root, [P.where(x, { type: s32 })], inVgpr(s16)), out(Op.V_CVT_F16_F32_e64, 0, out(Op[name], x), 0, 0)),
    ]);
  }
}
