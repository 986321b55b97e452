// The FPU. A row comes in three forms: single, double in a register pair (D32) and double in one register (D64).
import { G, type Opcode, type Subtarget } from '@gisel/core';
import { P, type RegClass } from '@gisel/core/target';
import { FCC0, FCR31, afgr64, fcc, fgr32, fgr64 } from '../registers.js';
import { beforeR6, isFp64, isR2, isR6 } from '../subtarget.js';
import {
  COP1,
  type Extra,
  type MipsRow,
  SPECIAL,
  def,
  instructions,
  load,
  loads,
  previous,
  rWord,
  store,
  stores,
  unsigned,
  use,
} from './formats.js';

interface Form {
  readonly suffix: string;
  /** The `fmt` field. */
  readonly code: number;
  readonly regClass: RegClass;
  readonly requires: (subtarget: Subtarget) => boolean;
}

const S: Form = { suffix: 's', code: 16, regClass: fgr32, requires: () => true };
const D32: Form = { suffix: 'd', code: 17, regClass: afgr64, requires: (subtarget) => !isFp64(subtarget) };
const D64: Form = { suffix: 'd', code: 17, regClass: fgr64, requires: isFp64 };
/** An integer, held in the FPU. */
const WORD: Form = { ...S, suffix: 'w', code: 20 };

function both(...conditions: Form['requires'][]): Form['requires'] {
  return (subtarget) => conditions.every((holds) => holds(subtarget));
}

function inEachForm<Name extends string>(
  name: Name,
  row: (form: Form) => MipsRow,
): Record<`${Name}_${'S' | 'D32' | 'D64'}`, MipsRow> {
  const rows = { [`${name}_S`]: row(S), [`${name}_D32`]: row(D32), [`${name}_D64`]: row(D64) };
  return rows as Record<`${Name}_${'S' | 'D32' | 'D64'}`, MipsRow>;
}

const rounds: Extra = { reads: [FCR31], raisesFloatExceptions: true };

const unaryOf = (generic: Opcode): Extra => ({ pattern: (o) => P.op(generic, [o.fs]) });

const arithmetic = (generic: Opcode): Extra => ({
  ...rounds,
  traits: generic.isCommutative ? ['commutative'] : [],
  pattern: (o) => P.op(generic, [o.fs, o.ft]),
});

const binary = (mnemonic: string, funct: number, form: Form, extra?: Extra): MipsRow => ({
  operands: [def('fd', form.regClass), use('fs', form.regClass), use('ft', form.regClass)],
  syntax: `${mnemonic}.${form.suffix} {fd}, {fs}, {ft}`,
  encoding: rWord(COP1, form.code, 'ft', 'fs', 'fd', funct),
  requires: form.requires,
  ...extra,
});

const convert = (mnemonic: string, funct: number, to: Form, from: Form, extra?: Extra): MipsRow => ({
  operands: [def('fd', to.regClass), use('fs', from.regClass)],
  syntax: `${mnemonic}.${from.suffix} {fd}, {fs}`,
  encoding: rWord(COP1, from.code, 0, 'fs', 'fd', funct),
  requires: both(to.requires, from.requires),
  ...extra,
});

/** These are exact, but MIR lists the control register on their double forms. */
const exactUnary = (mnemonic: string, funct: number, form: Form, extra?: Extra): MipsRow =>
  convert(mnemonic, funct, form, form, { ...(form === S ? {} : { reads: [FCR31] }), ...extra });

const CONDITIONS = 'f un eq ueq olt ult ole ule sf ngle seq ngl lt nge le ngt'.split(' ');

const compare = (form: Form): MipsRow => ({
  operands: [use('fs', form.regClass), use('ft', form.regClass), { ...unsigned('condition', 4), keywords: CONDITIONS }],
  writes: [FCC0],
  syntax: `c.{condition}.${form.suffix} {fs}, {ft}`,
  // prettier-ignore
  encoding: [[6, COP1], [5, form.code], [5, 'ft'], [5, 'fs'], [7, 3], [4, 'condition']],
  requires: both(form.requires, beforeR6),
});

/** Fills its result with ones or with zeros. */
const compareR6 = (condition: number, form: Form): MipsRow =>
  binary(
    `cmp.${CONDITIONS[condition].replace(/^o/, '')}`,
    condition,
    { ...form, code: form.code + 4 },
    { requires: isR6 },
  );

const moveOnRegister = (mnemonic: string, funct: number, form: Form): MipsRow =>
  binary(mnemonic, funct, form, {
    operands: [def('fd', form.regClass), use('fs', form.regClass), use('ft'), previous('fd', form.regClass)],
    requires: both(form.requires, beforeR6),
  });

const moveOnCondition = (mnemonic: string, wanted: 0 | 1): MipsRow => ({
  operands: [def('rd'), use('rs'), use('cc', fcc), previous('rd')],
  syntax: `${mnemonic} {rd}, {rs}, {cc}`,
  // prettier-ignore
  encoding: [[6, SPECIAL], [5, 'rs'], [3, 'cc'], [2, wanted], [5, 'rd'], [11, 0x01]],
  requires: beforeR6,
});

const moveFloatOnCondition = (
  mnemonic: string,
  wanted: 0 | 1,
  { regClass, suffix, code, requires }: Form,
): MipsRow => ({
  operands: [def('fd', regClass), use('fs', regClass), use('cc', fcc), previous('fd', regClass)],
  syntax: `${mnemonic}.${suffix} {fd}, {fs}, {cc}`,
  // prettier-ignore
  encoding: [[6, COP1], [5, code], [3, 'cc'], [2, wanted], [5, 'fs'], [5, 'fd'], [6, 0x11]],
  requires: both(requires, beforeR6),
});

/** Picks `ft` if bit 0 of the result's previous value is set, and else `fs`. */
const selectR6 = (form: Form): MipsRow =>
  binary('sel', 0x10, form, {
    operands: [
      def('fd', form.regClass),
      previous('fd', form.regClass),
      use('fs', form.regClass),
      use('ft', form.regClass),
    ],
    requires: isR6,
  });

const transfer = (mnemonic: string, code: number, operands: MipsRow['operands'], extra?: Extra): MipsRow => ({
  operands,
  syntax: `${mnemonic} {rt}, {fs}`,
  encoding: rWord(COP1, code, 'rt', 'fs', 0, 0),
  ...extra,
});

const toHighHalf = ({ regClass, requires }: Form): MipsRow =>
  transfer('mthc1', 7, [def('fs', regClass), previous('fs', regClass), use('rt')], { requires: both(requires, isR2) });

const fromHighHalf = ({ regClass, requires }: Form): MipsRow =>
  transfer('mfhc1', 3, [def('rt'), use('fs', regClass)], { requires: both(requires, isR2) });

const buildPair = ({ regClass, requires }: Form): MipsRow => ({
  operands: [def('fd', regClass), use('low'), use('high')],
  pattern: (o) => P.op(G.MERGE_VALUES, [o.low, o.high]),
  requires,
});
const extractHalf = ({ regClass, requires }: Form): MipsRow => ({
  operands: [def('rt'), use('fs', regClass), unsigned('half', 1)],
  requires,
});
const fromInteger = ({ regClass, requires }: Form): MipsRow => ({
  operands: [def('fd', regClass), use('rs')],
  pattern: (o) => P.op(G.SITOFP, [o.rs]),
  requires,
});

const COP1X = 0x13;

function indexed(mnemonic: string, funct: number, { regClass, requires }: Form): MipsRow {
  const isStore = funct >= 8;
  return {
    operands: [(isStore ? use : def)('rt', regClass), use('base'), use('index')],
    traits: [isStore ? 'store' : 'load'],
    syntax: `${mnemonic} {rt}, {index}({base})`,
    encoding: rWord(COP1X, 'base', 'index', isStore ? 'rt' : 0, isStore ? 0 : 'rt', funct),
    requires: both(requires, isR2, beforeR6),
  };
}

export const float = instructions.add({
  ...inEachForm('FADD', (form) => binary('add', 0x00, form, arithmetic(G.FADD))),
  ...inEachForm('FSUB', (form) => binary('sub', 0x01, form, arithmetic(G.FSUB))),
  ...inEachForm('FMUL', (form) => binary('mul', 0x02, form, arithmetic(G.FMUL))),
  ...inEachForm('FDIV', (form) => binary('div', 0x03, form, arithmetic(G.FDIV))),
  ...inEachForm('FSQRT', (form) => convert('sqrt', 0x04, form, form, { ...rounds, ...unaryOf(G.FSQRT) })),
  ...inEachForm('FABS', (form) => exactUnary('abs', 0x05, form, unaryOf(G.FABS))),
  ...inEachForm('FMOV', (form) => exactUnary('mov', 0x06, form)),
  ...inEachForm('FNEG', (form) => exactUnary('neg', 0x07, form, unaryOf(G.FNEG))),
  ...inEachForm('TRUNC_W', (form) => convert('trunc.w', 0x0d, WORD, form)),
  ...inEachForm('MOVZ_I', (form) => moveOnRegister('movz', 0x12, form)),
  ...inEachForm('MOVN_I', (form) => ({
    ...moveOnRegister('movn', 0x13, form),
    pattern: (o) => P.select(o.ft, o.fs, o.previous),
  })),

  CVT_S_W: convert('cvt.s', 0x20, S, WORD, rounds),
  CVT_S_D32: convert('cvt.s', 0x20, S, D32, { ...rounds, ...unaryOf(G.FPTRUNC) }),
  CVT_S_D64: convert('cvt.s', 0x20, S, D64, { ...rounds, ...unaryOf(G.FPTRUNC) }),
  CVT_D32_W: convert('cvt.d', 0x21, D32, WORD, rounds),
  CVT_D64_W: convert('cvt.d', 0x21, D64, WORD, rounds),
  CVT_D32_S: convert('cvt.d', 0x21, D32, S, { ...rounds, ...unaryOf(G.FPEXT) }),
  CVT_D64_S: convert('cvt.d', 0x21, D64, S, { ...rounds, ...unaryOf(G.FPEXT) }),
  PseudoCVT_S_W: fromInteger(S),
  PseudoCVT_D32_W: fromInteger(D32),
  PseudoCVT_D64_W: fromInteger(D64),

  FCMP_S32: compare(S),
  FCMP_D32: compare(D32),
  FCMP_D64: compare(D64),
  MOVF_I: moveOnCondition('movf', 0),
  MOVT_I: moveOnCondition('movt', 1),
  ...inEachForm('MOVF', (form) => moveFloatOnCondition('movf', 0, form)),
  ...inEachForm('MOVT', (form) => moveFloatOnCondition('movt', 1, form)),
  CMP_UN_S: compareR6(1, S),
  CMP_EQ_S: compareR6(2, S),
  CMP_UEQ_S: compareR6(3, S),
  CMP_LT_S: compareR6(4, S),
  CMP_ULT_S: compareR6(5, S),
  CMP_LE_S: compareR6(6, S),
  CMP_ULE_S: compareR6(7, S),
  CMP_UN_D: compareR6(1, D64),
  CMP_EQ_D: compareR6(2, D64),
  CMP_UEQ_D: compareR6(3, D64),
  CMP_LT_D: compareR6(4, D64),
  CMP_ULT_D: compareR6(5, D64),
  CMP_LE_D: compareR6(6, D64),
  CMP_ULE_D: compareR6(7, D64),
  SEL_S: selectR6(S),
  SEL_D: selectR6(D64),

  MFC1: transfer('mfc1', 0, [def('rt'), use('fs', fgr32)]),
  MTC1: transfer('mtc1', 4, [def('fs', fgr32), use('rt')]),
  MFC1_D64: transfer('mfc1', 0, [def('rt'), use('fs', fgr64)], { requires: isFp64 }),
  MTC1_D64: transfer('mtc1', 4, [def('fs', fgr64), use('rt')], { requires: isFp64 }),
  MFHC1_D32: fromHighHalf(D32),
  MFHC1_D64: fromHighHalf(D64),
  MTHC1_D32: toHighHalf(D32),
  MTHC1_D64: toHighHalf(D64),
  BuildPairF64: buildPair(D32),
  BuildPairF64_64: buildPair(D64),
  ExtractElementF64: extractHalf(D32),
  ExtractElementF64_64: extractHalf(D64),

  LWC1: load('lwc1', 0x31, fgr32, { pattern: loads(32, G.LOAD) }),
  LDC1: load('ldc1', 0x35, afgr64, { requires: D32.requires, pattern: loads(64, G.LOAD) }),
  LDC164: load('ldc1', 0x35, fgr64, { requires: isFp64, pattern: loads(64, G.LOAD) }),
  SWC1: store('swc1', 0x39, fgr32, { pattern: stores(32) }),
  SDC1: store('sdc1', 0x3d, afgr64, { requires: D32.requires, pattern: stores(64) }),
  SDC164: store('sdc1', 0x3d, fgr64, { requires: isFp64, pattern: stores(64) }),
  LWXC1: indexed('lwxc1', 0x00, S),
  LDXC1: indexed('ldxc1', 0x01, D32),
  LDXC164: indexed('ldxc1', 0x01, D64),
  SWXC1: indexed('swxc1', 0x08, S),
  SDXC1: indexed('sdxc1', 0x09, D32),
  SDXC164: indexed('sdxc1', 0x09, D64),
});
