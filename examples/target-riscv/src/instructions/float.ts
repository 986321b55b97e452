// The F and D extensions.
import { FloatPredicate, G, type LLT, type Opcode, s32, s64 } from '@gisel/core';
import { P, type RegClass, type RowPattern, computes, result, source } from '@gisel/core/target';
import { fpr32, fpr64 } from '../registers.js';
import { OPERANDS, defineWith, loads, stores } from './operands.js';

interface Precision {
  readonly regClass: RegClass;
  readonly load: Opcode;
  readonly store: Opcode;
  readonly move: Opcode;
  /** These two keep the bits as they are. */
  readonly fromInteger: Opcode;
  readonly toInteger: Opcode;
}

// prettier-ignore
const CONVERSIONS: readonly (readonly [suffix: string, integer: LLT, toInteger: Opcode, toFloat: Opcode])[] = [
  ['w', s32, G.FPTOSI, G.SITOFP], ['wu', s32, G.FPTOUI, G.UITOFP],
  ['l', s64, G.FPTOSI, G.SITOFP], ['lu', s64, G.FPTOUI, G.UITOFP],
];

/** `f` names the format in mnemonics, and `size` a value of that size. */
function precision(f: string, size: string, regClass: RegClass, other: RegClass): Precision {
  const [float, { bits }] = [source(regClass), regClass];
  const shapes = { fd: result(regClass), ...OPERANDS, value: float, fs1: float, fs2: float, fs3: float };
  const define = defineWith({ ...shapes, other: source(other) });
  const binary = (mnemonic: string, pattern: RowPattern): Opcode =>
    define(`${mnemonic}.${f} {fd}, {fs1}, {fs2}`, pattern);

  binary('fadd', computes(G.FADD));
  binary('fsub', computes(G.FSUB));
  binary('fmul', computes(G.FMUL));
  binary('fdiv', computes(G.FDIV));
  binary('fmin', computes([G.FMINNUM, G.FMINIMUMNUM]));
  binary('fmax', computes([G.FMAXNUM, G.FMAXIMUMNUM]));
  binary('fsgnj', computes(G.FCOPYSIGN));
  define(`fmadd.${f} {fd}, {fs1}, {fs2}, {fs3}`, computes(G.FMA));
  define(`fsqrt.${f} {fd}, {fs1}`, computes(G.FSQRT));
  define(`fneg.${f} {fd}, {fs1}`, computes(G.FNEG));
  define(`fabs.${f} {fd}, {fs1}`, computes(G.FABS));

  for (const test of ['eq', 'lt', 'le'] as const) {
    define(`f${test}.${f} {rd}, {fs1}, {fs2}`, (o) => P.fcmp(FloatPredicate[`o${test}`], o.fs1, o.fs2));
  }
  for (const [i, type, toInteger, toFloat] of CONVERSIONS) {
    define(`fcvt.${i}.${f} {rd}, {fs1}, rtz`, computes(toInteger, { type }));
    define(`fcvt.${f}.${i} {fd}, {rs1}`, (o) => P.op(toFloat, [P.where(o.rs1, { type })]));
  }
  define(`fcvt.${f}.${f === 's' ? 'd' : 's'} {fd}, {other}`, computes(f === 's' ? G.FPTRUNC : G.FPEXT));

  return {
    regClass,
    load: define(`fl${size} {fd}, {imm}({rs1})`, loads(bits, G.LOAD), { traits: ['load'] }),
    store: define(`fs${size} {value}, {offset}({rs1})`, stores(bits), { traits: ['store'] }),
    move: define(`fmv.${f} {fd}, {fs1}`),
    fromInteger: define(`fmv.${size}.x {fd}, {rs1}`),
    toInteger: define(`fmv.x.${size} {rd}, {fs1}`),
  };
}

export const SINGLE = precision('s', 'w', fpr32, fpr64);
export const DOUBLE = precision('d', 'd', fpr64, fpr32);
