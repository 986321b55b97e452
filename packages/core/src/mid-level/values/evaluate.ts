// What an instruction gives, when some of its sources are known.
import type { Block } from '../../ir/block.js';
import { FloatConstant, type FloatFormat, FloatFormats, floatFormatOfSize } from '../../ir/float.js';
import { FLOAT_FOLDS, foldInteger } from '../../ir/fold.js';
import type { MachineFunction } from '../../ir/function.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import type { LLT } from '../../ir/llt.js';
import type { Opcode } from '../../ir/opcode.js';
import { SymbolRef } from '../../ir/operand.js';
import type { Predicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import { isGlobal } from '../../ir/symbols.js';
import { allOnes, popCount } from '../../support/math.js';
import { readConstant } from './constant-data.js';
import { holdsFloat, leafBuilder } from './leaves.js';

/** The bits of a scalar or a pointer, sign-extended, or an address that the linker will settle. */
export type Constant = bigint | SymbolRef;

export type Valuation = (reg: Reg) => Constant | undefined;

/** `result` is the index of the one that is asked for. */
type Evaluator = (mi: Instr, valueOf: Valuation, result: number) => Constant | undefined;
/** For instructions whose sources must all be integers. */
type OnIntegers = (a: bigint, b: bigint, mi: Instr, result: number) => bigint | undefined;

export const IS_CONSTANT = 'llvm.is.constant';

export const fromTruth = (truth: boolean | undefined): bigint | undefined =>
  truth === undefined ? truth : truth ? -1n : 0n;

export const isSameConstant = (a: Constant, b: Constant): boolean =>
  typeof a === 'bigint' || typeof b === 'bigint' ? a === b : a.symbol === b.symbol && a.offset === b.offset;

const sourceBits = (mi: Instr): number => mi.type(mi.numOperands - 1).bits;
const unsignedSource = (value: bigint, mi: Instr): bigint => BigInt.asUintN(sourceBits(mi), value);

const onIntegers =
  (compute: OnIntegers): Evaluator =>
  (mi, valueOf, result) => {
    const { numDefs } = mi.opcode;
    const a = valueOf(mi.reg(numDefs));
    const b = a === undefined || mi.numOperands === numDefs + 1 ? a : valueOf(mi.reg(numDefs + 1));
    return typeof a === 'bigint' && typeof b === 'bigint' ? compute(a, b, mi, result) : undefined;
  };

const arithmetic = onIntegers((a, b, mi) => foldInteger(mi.opcode, a, b, mi.type(1).bits));
const shift = onIntegers((a, b, mi) => foldInteger(mi.opcode, a, unsignedSource(b, mi), mi.type(1).bits));

/** One source of this value settles the result. */
const absorbing =
  (value: bigint): Evaluator =>
  (mi, valueOf, result) =>
    valueOf(mi.reg(1)) === value || valueOf(mi.reg(2)) === value ? value : arithmetic(mi, valueOf, result);

const withOverflow = (opcode: Opcode, isSigned: boolean): Evaluator =>
  onIntegers((a, b, mi, result) => {
    const { bits } = mi.type(0);
    const read = (value: bigint): bigint => (isSigned ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value));
    const exact = foldInteger(opcode, read(a), read(b), bits) as bigint;
    return result === 0 ? exact : fromTruth(read(exact) !== exact);
  });

const offsetPointer: Evaluator = (mi, valueOf) => {
  const [base, offset] = [valueOf(mi.reg(1)), valueOf(mi.reg(2))];
  if (base === undefined || typeof offset !== 'bigint') return undefined;
  if (typeof base === 'bigint') return sourceBits(mi) === mi.type(0).bits ? base + offset : undefined;
  const sum = base.offset + Number(offset);
  return Math.abs(sum) < 2 ** 30 ? new SymbolRef(base.symbol, sum) : undefined;
};

/** An address within a variable, or that of a function, is neither null nor another such. */
function isDistinct({ symbol, offset }: SymbolRef): boolean {
  if (!isGlobal(symbol) || symbol.kind === 'alias' || symbol.linkage === 'extern_weak' || symbol.addressSpace !== 0)
    return false;
  return offset === 0 || (symbol.kind === 'variable' && offset > 0 && offset < symbol.size);
}

function compare(predicate: Predicate, a: Constant, b: Constant, bits: number): boolean | undefined {
  if (typeof a === 'bigint' && typeof b === 'bigint') {
    return predicate.domain === 'signed'
      ? predicate.holds(a, b)
      : predicate.holds(BigInt.asUintN(bits, a), BigInt.asUintN(bits, b));
  }
  if (typeof a === 'bigint') return compare(predicate.swapped, b, a, bits);
  if (!predicate.isEquality) return undefined;
  if (typeof b === 'bigint') return b === 0n && isDistinct(a) ? predicate.holds(1, 0) : undefined;
  return a.symbol === b.symbol ? predicate.holds(a.offset, b.offset) : undefined;
}

const integerComparison: Evaluator = (mi, valueOf) => {
  const predicate = mi.object(1, 'predicate');
  if (mi.reg(2) === mi.reg(3)) return fromTruth(predicate.holds(0, 0));
  const [a, b] = [valueOf(mi.reg(2)), valueOf(mi.reg(3))];
  if (a === undefined || b === undefined) return undefined;
  const mayBeAtZero = typeof a !== typeof b && mi.fn.symbol.attributes.has('null_pointer_is_valid');
  return mayBeAtZero ? undefined : fromTruth(compare(predicate, a, b, sourceBits(mi)));
};

const choice: Evaluator = (mi, valueOf) => {
  const condition = valueOf(mi.reg(1));
  if (condition !== undefined) return valueOf(mi.reg(condition === 0n ? 3 : 2));
  const [a, b] = [valueOf(mi.reg(2)), valueOf(mi.reg(3))];
  return a !== undefined && b !== undefined && isSameConstant(a, b) ? a : undefined;
};

const load: Evaluator = (mi, valueOf) => {
  const [address, type, { mem }] = [valueOf(mi.reg(1)), mi.type(0), mi];
  if (typeof address !== 'object' || !mem.isSimple || mem.bits !== type.bits || type.bits > 64 || type.bits % 8 !== 0)
    return undefined;
  const value = readConstant(mi.fn.module, address, mem.bytes);
  return typeof value !== 'object' || (isGlobal(value.symbol) && value.symbol.addressSpace === type.addressSpace)
    ? value
    : undefined;
};

const FORMATS: Readonly<Partial<Record<number, FloatFormat>>> = { 32: FloatFormats.float, 64: FloatFormats.double };

/** What becomes of NaNs and denormals is the processor's affair. */
const isOrdinary = (value: FloatConstant): boolean => !value.isNaN && !value.isDenormal;

function floatOf(bits: Constant | undefined, type: LLT): FloatConstant | undefined {
  const format = FORMATS[type.bits];
  return format && typeof bits === 'bigint' ? new FloatConstant(format, BigInt.asUintN(type.bits, bits)) : undefined;
}

const onFloats = (compute: (a: number, b: number) => number): Evaluator =>
  onIntegers((a, b, mi) => {
    const [x, y, format] = [floatOf(a, mi.type(1)), floatOf(b, mi.type(mi.numOperands - 1)), FORMATS[mi.type(0).bits]];
    if (!x || !y || !format || !isOrdinary(x) || !isOrdinary(y)) return undefined;
    const result = FloatConstant.of(format, compute(x.value, y.value));
    return isOrdinary(result) ? result.bits : undefined;
  });

const floatComparison: Evaluator = (mi, valueOf) => {
  const [a, b] = [2, 3].map((i) => floatOf(valueOf(mi.reg(i)), mi.type(i)));
  return a && b && !a.isDenormal && !b.isDenormal
    ? fromTruth(mi.object(1, 'predicate').holds(a.value, b.value))
    : undefined;
};

const toFloat = (isSigned: boolean): Evaluator =>
  onIntegers((a, _, mi) => {
    const [value, format] = [isSigned ? a : unsignedSource(a, mi), FORMATS[mi.type(0).bits]];
    return format && FloatConstant.round(format, value < 0n, value < 0n ? -value : value, 0).bits;
  });

/** A value out of range gives poison, so any will do. Programs that convert such a constant expect the nearest. */
const toInteger = (isSigned: boolean): Evaluator =>
  onIntegers((a, _, mi) => {
    const value = floatOf(a, mi.type(1))?.value ?? NaN;
    const most = allOnes(mi.type(0).bits - Number(isSigned));
    const least = isSigned ? ~most : 0n;
    return Number.isNaN(value) ? undefined : value > most ? most : value < least ? least : BigInt(Math.trunc(value));
  });

const swapBytes: OnIntegers = (a, _, mi) => {
  let swapped = 0n;
  for (let at = 0; at < sourceBits(mi); at += 8) swapped = (swapped << 8n) | ((a >> BigInt(at)) & 0xffn);
  return swapped;
};

const rows = (opcodes: readonly Opcode[], evaluator: Evaluator): [Opcode, Evaluator][] =>
  opcodes.map((opcode) => [opcode, evaluator]);

const EVALUATORS = new Map<Opcode, Evaluator>([
  [G.CONSTANT, (mi) => mi.bigImm(1)],
  [G.FCONSTANT, (mi) => mi.object(1, 'float').bits],
  [G.GLOBAL_VALUE, (mi) => mi.object(1, 'symbol')],
  ...rows([G.COPY, G.FREEZE, G.ASSERT_ALIGN], (mi, valueOf) => valueOf(mi.reg(1))),
  ...rows(
    [G.SEXT, G.TRUNC, G.BITCAST],
    onIntegers((a) => a),
  ),
  ...rows(
    [G.ZEXT, G.PTRTOINT, G.INTTOPTR],
    onIntegers((a, _, mi) => unsignedSource(a, mi)),
  ),
  ...rows(
    [G.ADD, G.SUB, G.XOR, G.SDIV, G.UDIV, G.SREM, G.UREM, G.SMIN, G.SMAX, G.UMIN, G.UMAX, G.CTLZ, G.CTTZ],
    arithmetic,
  ),
  ...rows([G.SHL, G.LSHR, G.ASHR], shift),
  ...rows([G.AND, G.MUL], absorbing(0n)),
  [G.OR, absorbing(-1n)],
  [G.ABS, onIntegers((a) => (a < 0n ? -a : a))],
  [G.CTPOP, onIntegers((a, _, mi) => BigInt(popCount(unsignedSource(a, mi))))],
  [G.CTLZ_ZERO_UNDEF, onIntegers((a, _, mi) => foldInteger(G.CTLZ, a, a, sourceBits(mi)))],
  [G.CTTZ_ZERO_UNDEF, onIntegers((a, _, mi) => foldInteger(G.CTTZ, a, a, sourceBits(mi)))],
  [G.BSWAP, onIntegers(swapBytes)],
  [G.SADDO, withOverflow(G.ADD, true)],
  [G.UADDO, withOverflow(G.ADD, false)],
  [G.SSUBO, withOverflow(G.SUB, true)],
  [G.USUBO, withOverflow(G.SUB, false)],
  [G.SMULO, withOverflow(G.MUL, true)],
  [G.UMULO, withOverflow(G.MUL, false)],
  [G.PTR_ADD, offsetPointer],
  [G.ICMP, integerComparison],
  [G.SELECT, choice],
  [G.LOAD, load],
  ...[...FLOAT_FOLDS].map(([opcode, compute]): [Opcode, Evaluator] => [opcode, onFloats(compute)]),
  ...rows(
    [G.FPEXT, G.FPTRUNC],
    onFloats((a) => a),
  ),
  [G.FNEG, onFloats((a) => -a)],
  [G.FABS, onFloats(Math.abs)],
  [G.FFLOOR, onFloats(Math.floor)],
  [G.FCEIL, onFloats(Math.ceil)],
  [G.INTRINSIC_TRUNC, onFloats(Math.trunc)],
  [G.FSQRT, onFloats(Math.sqrt)],
  [G.FCMP, floatComparison],
  [G.SITOFP, toFloat(true)],
  [G.UITOFP, toFloat(false)],
  [G.FPTOSI, toInteger(true)],
  [G.FPTOUI, toInteger(false)],
  [G.INTRINSIC, (mi, valueOf) => (mi.intrinsic === IS_CONSTANT && isManifest(valueOf(mi.reg(2))) ? -1n : undefined)],
]);

/** C counts the address of a string literal as a constant, and no other. */
const isManifest = (value: Constant | undefined): boolean =>
  typeof value === 'object'
    ? value.symbol.kind === 'variable' && value.symbol.constant && value.symbol.unnamedAddress
    : value !== undefined;

/** None unless the result is the same whatever the sources that `valueOf` does not know. */
export function evaluate(mi: Instr, valueOf: Valuation, result = 0): Constant | undefined {
  const evaluator = EVALUATORS.get(mi.opcode);
  const type = evaluator && mi.fn.regs.typeIf(mi.reg(result));
  if (!type || type.isVector) return undefined;
  const value = evaluator(mi, valueOf, result);
  return typeof value === 'bigint' ? BigInt.asIntN(type.bits, value) : value;
}

/** What a register holds, as far as its own definition says. */
export function constantIn(fn: MachineFunction, reg: Reg): Constant | undefined {
  const def = fn.regs.def(reg);
  if (def?.opcode === G.CONSTANT) return def.bigImm(1);
  const isKnown = def?.opcode === G.FCONSTANT || def?.opcode === G.GLOBAL_VALUE;
  if (!isKnown && (def?.opcode !== G.PTR_ADD || fn.regs.def(def.reg(1))?.opcode !== G.GLOBAL_VALUE)) return undefined;
  return evaluate(def, (source) => constantIn(fn, source));
}

/** Gives the readers of `reg` its value as a constant. An address with an offset is as simple as it gets already. */
export function substitute(fn: MachineFunction, reg: Reg, value: Constant): boolean {
  if (fn.regs.useCount(reg) === 0 || constantIn(fn, reg) !== undefined) return false;
  const [b, type] = [leafBuilder(fn), fn.regs.type(reg)];
  const format = type.isScalar && holdsFloat(fn, reg) ? floatFormatOfSize(type.bits) : undefined;
  let constant: Reg;
  if (typeof value === 'object')
    constant = b.offsetPointer(b.insert(G.GLOBAL_VALUE, [type, new SymbolRef(value.symbol)]).reg(0), value.offset);
  else
    constant = format
      ? b.fconstant(type, new FloatConstant(format, BigInt.asUintN(type.bits, value)))
      : b.constant(type, value);
  fn.regs.replaceUses(reg, constant);
  return true;
}

/** Where a block goes that has `branch` as its first terminator, if that is known. */
export function targetFor(branch: Instr, valueOf: Valuation): Block | undefined {
  const { opcode } = branch;
  if (opcode === G.BR) return branch.object(0, 'block');
  const value = opcode === G.BRCOND ? valueOf(branch.reg(0)) : opcode === G.BRJT ? valueOf(branch.reg(2)) : undefined;
  if (typeof value !== 'bigint') return undefined;
  if (opcode === G.BRCOND) return value & 1n ? branch.object(1, 'block') : branch.next?.object(0, 'block');
  const { symbol } = branch.object(1, 'symbol');
  return symbol.kind === 'jump-table' && value >= 0n ? symbol.targets.at(Number(value)) : undefined;
}
