// The formats of the vector ALU. A row's types decide which modifiers its long form has, and whether it reads the mode.
import type { Reg } from '@gisel/core';
import type { RegClass } from '@gisel/core/target';
import { Gen, Gpu } from '../gpu.js';
import { RC, vgprClass } from '../register-classes.js';
import { R } from '../registers.js';
import {
  type Availability,
  bitsOf,
  def,
  type Encoding,
  family,
  fields,
  type GpuOperand,
  isFloat,
  maskDef,
  maskUse,
  numberOf,
  type Row,
  type Shape,
  since8,
  typesOf,
  unimplemented,
  use,
  type ValueType,
} from './row.js';

/** The bits of a source's modifiers operand. */
export enum Modifier {
  Neg = 1,
  /** In a packed instruction, `Neg` is for the low half, and this negates the high one. */
  Abs = 2,
  /** The low half of the result comes from the high half of the source. */
  OpSel = 4,
  /** And its high half does. In a mixed instruction: the source is a half, not a float. */
  OpSelHigh = 8,
  /** Of a part of an integer. */
  SignExtend = 16,
}

/** Numbers from here on exist only in the long encoding. A row with short forms has one where it has lost them. */
export const FIRST_LONG_NUMBER = 0x100;

export const isOnlyLong = (row: Row, gpu: Gpu): boolean => (numberOf(row, gpu) ?? 0) >= FIRST_LONG_NUMBER;

/** What a family adds to the result and the sources that a row's types list. */
interface Layout {
  readonly sources: number;
  /** It also writes a lane mask: in its short forms, VCC. */
  readonly carryOut?: boolean;
  /** It writes a lane mask and nothing else. */
  readonly compares?: boolean;
}

interface Signature {
  readonly result: ValueType;
  readonly sources: readonly ValueType[];
  readonly reads: Reg[];
  readonly hasModifiers: boolean;
}

function signatureOf(row: Row, layout: Layout): Signature {
  const types = typesOf(row, layout.sources);
  const [result, ...sources] = types;
  const readsMode = types.some(isFloat) && row.float !== 'modeless';
  const hasModifiers = row.modifiers ?? (row.opSel === true || sources.some(isFloat));
  return { result, sources, hasModifiers, reads: readsMode ? [R.mode, R.exec] : [R.exec] };
}

const vgprs = (type: ValueType): RegClass | undefined => vgprClass(bitsOf(type));
const eitherBank = (type: ValueType): RegClass | undefined =>
  type === 'i128' ? RC.vreg_128 : bitsOf(type) === 64 ? RC.vs_64 : RC.vs_32;

const resultOf = (value: ValueType, { earlyClobber }: Row): GpuOperand =>
  def('vdst', vgprs(value), { value, earlyClobber });
const anySource = (value: ValueType, i: number): GpuOperand =>
  use(`src${i}`, eitherBank(value), { value, constants: 'literal' });
const vgprSource = (value: ValueType, i: number): GpuOperand => use(`src${i}`, vgprs(value), { value });
const accumulator = (value: ValueType): GpuOperand => use('src2', vgprs(value), { value, tiedTo: 'vdst' });

/** Puts each source but a lane mask after its modifiers. */
const withModifiers = (sources: readonly GpuOperand[]): GpuOperand[] =>
  sources.flatMap((source, i) => (source.value === 'mask' ? source : [...fields(`mods${i}`), source]));

/** On GFX11 a short form reads the top bit of a 16-bit operand's register as the choice of a half. */
const hasShortForms =
  (row: Row): Availability =>
  (gpu) =>
    !isOnlyLong(row, gpu) && (gpu.gen < Gen.GFX11 || !/\b[if]16/.test(row.types));

/** 32 bits: no modifiers, only the first source is free, and lane masks are in VCC. */
function short(encoding: Encoding, layout: Layout): (row: Row) => Shape {
  return (row) => {
    const { result, sources, reads } = signatureOf(row, layout);
    const operands = layout.compares ? [] : [resultOf(result, row)];
    sources.forEach((type, i) => {
      if (type === 'mask') reads.unshift(R.vcc);
      else operands.push(i === 0 ? anySource(type, i) : vgprSource(type, i));
    });
    if (row.accumulates) operands.push(accumulator(result));
    const writes = (layout.compares ?? layout.carryOut) ? [R.vcc] : [];
    return { encoding, operands, reads, writes, on: hasShortForms(row) };
  };
}

function long(layout: Layout): (row: Row) => Shape {
  return (row) => {
    const { result, sources, reads, hasModifiers } = signatureOf(row, layout);
    const operands = layout.compares ? [maskDef('sdst')] : [resultOf(result, row)];
    if (layout.carryOut) operands.push(maskDef('sdst'));
    const inputs = sources.map((type, i) => (type === 'mask' ? maskUse(`src${i}`) : anySource(type, i)));
    if (row.accumulates) inputs.push(accumulator(result));
    const plain = hasModifiers ? (row.plainSources ?? 0) : inputs.length;
    operands.push(...withModifiers(inputs.slice(0, inputs.length - plain)), ...inputs.slice(inputs.length - plain));
    if (row.clamp ?? (hasModifiers || isFloat(result))) operands.push(...fields('clamp'));
    if (row.omod ?? (isFloat(result) && !layout.compares)) operands.push(...fields('omod'));
    if (row.opSel) operands.push(...fields('opSel'));
    return { encoding: 'vop3', operands, reads };
  };
}

/** Only operations on single registers have forms that pick bytes, or that read other lanes. */
const ifNarrow = (row: Row, on: Availability): Availability =>
  /64|128/.test(row.types) || row.operands || row.accumulates
    ? unimplemented
    : (gpu) => on(gpu) && hasShortForms(row)(gpu);

/** Picks a byte or a half of each operand. */
function sdwa(layout: Layout): (row: Row) => Shape {
  return (row) => {
    const { result, sources } = signatureOf(row, layout);
    const inputs = sources.filter((type) => type !== 'mask');
    const operands = [
      layout.compares ? maskDef('sdst') : resultOf(result, row),
      ...withModifiers(inputs.map((value, i) => use(`src${i}`, RC.vs_32, { value, constants: 'inline' }))),
      ...fields(isFloat(result) && !layout.compares ? 'clamp omod' : 'clamp'),
      ...(layout.compares ? [] : fields('dstSel dstUnused')),
      ...fields(inputs.length > 1 ? 'sel0 sel1' : 'sel0'),
    ];
    const { reads, writes } = short('sdwa', layout)(row);
    return {
      encoding: 'sdwa',
      operands,
      reads,
      writes: layout.compares && row.plainSources === undefined ? [] : writes,
      on: ifNarrow(row, (gpu) => gpu.hasSdwa),
    };
  };
}

/** Reads its first source from another lane. */
function dpp(layout: Layout): (row: Row) => Shape {
  return (row) => {
    const { result, sources, hasModifiers } = signatureOf(row, layout);
    const inputs = sources.filter((type) => type !== 'mask').map(vgprSource);
    const operands = [
      resultOf(result, row),
      use('old', vgprs(result), { tiedTo: 'vdst' }),
      ...(hasModifiers ? withModifiers(inputs) : inputs),
      ...fields('control rowMask bankMask boundControl'),
    ];
    return { ...short('dpp', layout)(row), operands, traits: ['convergent'], on: ifNarrow(row, since8) };
  };
}

type Forms = Record<'_e32' | '_e64' | '_sdwa' | '_dpp', (row: Row) => Shape>;

const allForms = (encoding: Encoding, layout: Layout): Forms => ({
  _e32: short(encoding, layout),
  _e64: long(layout),
  _sdwa: sdwa(layout),
  _dpp: dpp(layout),
});

export const vop1 = family(allForms('vop1', { sources: 1 }));
export const vop2 = family(allForms('vop2', { sources: 2 }));
export const vop2Carry = family(allForms('vop2', { sources: 2, carryOut: true }), { clamp: true });
export const shortOnly = family({ _e32: short('vop2', { sources: 2 }) });
export const vop3 = family({ _e64: long({ sources: 3 }) });
export const vop3Carry = family({ _e64: long({ sources: 3, carryOut: true }) });

const comparison: Layout = { sources: 2, compares: true };
export const vopc = family({ _e32: short('vopc', comparison), _e64: long(comparison), _sdwa: sdwa(comparison) });

/** From GFX10 on, a comparison that writes EXEC writes nothing else. */
const withoutResult =
  (form: (row: Row) => Shape) =>
  (row: Row): Shape => {
    const shape = form(row);
    return { ...shape, operands: shape.operands.filter(({ kind }) => kind !== 'def'), writes: [R.exec] };
  };
export const vopcx = family({ _e32: withoutResult(short('vopc', comparison)), _e64: withoutResult(long(comparison)) });

/** A multiply-add that has a literal as one source. */
export const withLiteral = (place: 1 | 2): ReturnType<typeof family<''>> =>
  family({
    '': (row) => {
      const { reads, result } = signatureOf(row, { sources: 2 });
      const operands = [resultOf(result, row), use('src0', RC.vs_32, { value: result, constants: 'inline' })];
      operands.push(vgprSource(result, 1));
      return { encoding: 'vop2', operands: operands.toSpliced(place + 1, 0, ...fields('literal')), reads };
    },
  });

function packedShape(row: Row, controls: string): Shape {
  const { result, sources, reads } = signatureOf(row, { sources: 2 });
  const operands = [resultOf(result, row), ...withModifiers(sources.map(anySource)), ...fields('clamp')];
  if (row.accumulates) operands.push(use('old', RC.vgpr_32, { tiedTo: 'vdst' }));
  return { encoding: 'vop3p', operands: [...operands, ...fields(controls)], reads };
}

/** Works on both halves of its registers. */
export const vop3p = family({ '': (row) => packedShape(row, 'opSel opSelHigh negLow negHigh') });
/** Its sources are not pairs of halves, so it has no negation for each half. */
export const mixed = family({ '': (row) => packedShape(row, 'opSel opSelHigh') });

/** One form, whose operands the row lists. */
export const irregular = (encoding: Encoding): ReturnType<typeof family<''>> =>
  family({ '': () => ({ encoding, operands: [] }) });
