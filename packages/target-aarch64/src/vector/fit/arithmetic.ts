// What computes on each lane, and what reduces all of them.
import {
  FloatConstant,
  type FloatFormat,
  G,
  type Instr,
  IntPredicate,
  LLT,
  type Opcode,
  type Reg,
  Service,
  floatFormatOfSize,
} from '@gisel/core';
import { isMask, times } from '@gisel/core/target';
import { constantLanes } from '../build.js';
import { LANEWISE_FLOAT, LANEWISE_INTEGER } from '../legalize.js';
import { BIT_SELECT } from '../opcodes.js';
import { extend, resize } from './resize.js';
import { type Fitting, type Fittings, type Parts, type Values, partType, placesIn } from './values.js';

/** Whether the legalizer keeps it in vectors. Otherwise spare lanes would be computed too, one by one. */
function hasOperation({ b: { fn } }: Values, opcode: Opcode, type: LLT): boolean {
  const legality = fn.machine.services.get(Service.Legalizer).legality(fn.subtarget);
  const { action } = legality.decide(
    opcode,
    opcode.roles.map(() => type),
  );
  return action === 'legal' || action === 'custom';
}

function onParts(v: Values, mi: Instr, sources: readonly Parts[]): Parts {
  // A flag may not hold of the spare lanes, which then are poison. Bitcasts would spread that.
  const flags = sources[0].lanes % partType(sources[0].lanes, sources[0].bits).lanes === 0 ? mi.flags : 0;
  return v.zip(sources, (type, ...parts) => v.b.insert(mi.opcode, [type, ...parts], flags).reg(0));
}

const sourcesOf = (v: Values, vectors: readonly Reg[]): Parts[] => {
  const bits = v.commonBits(...vectors);
  return vectors.map((reg) => v.parts(reg, bits));
};

/** What integer operations are on masks. The others see -1 for true, which orders as it should. */
// prettier-ignore
const ON_MASKS = new Map<Opcode, Opcode>([
  [G.ADD, G.XOR], [G.SUB, G.XOR], [G.XOR, G.XOR], [G.MUL, G.AND], [G.AND, G.AND], [G.OR, G.OR],
  [G.UMIN, G.AND], [G.SMAX, G.AND], [G.UMAX, G.OR], [G.SMIN, G.OR],
]);

const integer: Fitting = (v, mi) => {
  const { lanes, elementBits } = mi.type(0);
  const sources = mi.regs(1);
  if (sources.some((reg) => v.regs.type(reg) !== mi.type(0))) return undefined;
  if (isMask(mi.type(0))) {
    const opcode = ON_MASKS.get(mi.opcode);
    return opcode && v.map(sources, (type, x, y) => v.b.binary(opcode, type, x, y));
  }
  if (!hasOperation(v, mi.opcode, partType(lanes, elementBits))) return undefined;
  return onExtensions(v, mi) ?? onParts(v, mi, sourcesOf(v, sources));
};

/** A vector as lanes of `bits` that `opcode` extends to it, if it is such an extension or a constant that fits. */
function narrowed(v: Values, reg: Reg, opcode: Opcode, bits: number): (() => Parts) | undefined {
  const [{ lanes, elementBits }, { extension, regs }] = [v.regs.type(reg), v.parts(reg)];
  const isPositive = extension?.opcode === G.ZEXT && extension.source.bits < bits;
  if (extension && extension.source.bits <= bits && (extension.opcode === opcode || isPositive))
    return () => extend(v.b, extension.source, bits, extension.opcode);
  const known = regs.flatMap((part) => constantLanes(v.regs, part) ?? []);
  const cut = (lane: bigint): bigint => (opcode === G.SEXT ? BigInt.asIntN(bits, lane) : BigInt.asUintN(bits, lane));
  const fits =
    known.length === regs.length * partType(lanes, elementBits).lanes &&
    known.every((lane) => BigInt.asUintN(elementBits, cut(lane)) === lane);
  const picks = (): Reg[] => times(lanes, (i) => v.b.constant(LLT.scalar(bits), known[i]));
  return fits ? () => v.gather({ bits, picks: picks() }) : undefined;
}

/** The narrowest lanes, of up to `most` bits, of which all the vectors are extensions. */
function commonSource(
  v: Values,
  vectors: readonly Reg[],
  most: number,
): { opcode: Opcode; sources: Parts[] } | undefined {
  if (!vectors.some((reg) => v.parts(reg).extension)) return undefined;
  for (let bits = 8; bits <= most; bits *= 2) {
    for (const opcode of [G.ZEXT, G.SEXT]) {
      const makers = vectors.flatMap((reg) => narrowed(v, reg, opcode, bits) ?? []);
      if (makers.length === vectors.length) return { opcode, sources: makers.map((make) => make()) };
    }
  }
  return undefined;
}

/** Sums, differences and products need only twice the bits of their sources, and so fewer registers. */
function onExtensions(v: Values, mi: Instr): Parts | undefined {
  const [{ b }, { opcode }, { elementBits }] = [v, mi, mi.type(0)];
  const isAbs = opcode === G.ABS;
  if (!isAbs && opcode !== G.ADD && opcode !== G.SUB && opcode !== G.MUL) return undefined;
  const common = commonSource(v, mi.regs(1), elementBits / (isAbs ? 2 : 4));
  if (!common || (isAbs && common.opcode === G.ZEXT)) return undefined;
  const sources = common.sources.map((each) => (isAbs ? each : resize(b, each, 2 * each.bits, common.opcode)));
  const result = v.zip(sources, (type, ...parts) => b.insert(opcode, [type, ...parts]).reg(0));
  return extend(b, result, elementBits, isAbs ? G.ZEXT : opcode === G.SUB ? G.SEXT : common.opcode);
}

/** Halves are computed as floats, which have enough bits to spare that rounding twice does no harm. */
const asFloats = ({ b }: Values, parts: Parts): Parts => resize(b, parts, Math.max(32, parts.bits), G.FPEXT);

const float: Fitting = (v, mi) => {
  const { lanes, elementBits } = mi.type(0);
  if (mi.regs(1).some((reg) => v.regs.type(reg) !== mi.type(0))) return undefined;
  if (hasOperation(v, mi.opcode, partType(lanes, elementBits))) return onParts(v, mi, sourcesOf(v, mi.regs(1)));
  if (elementBits !== 16 || mi.opcode === G.FMA) return undefined;
  const sources = sourcesOf(v, mi.regs(1)).map((each) => asFloats(v, each));
  return resize(v.b, onParts(v, mi, sources), 16, G.FPEXT, G.FPTRUNC);
};

const compare: Fitting = (v, mi) => {
  const [vectors, { elementBits }] = [mi.regs(2), mi.type(2)];
  if (!isMask(mi.type(0))) return undefined;
  const common = mi.opcode === G.ICMP && elementBits > 8 ? commonSource(v, vectors, elementBits / 2) : undefined;
  const written = mi.object(1, 'predicate');
  const predicate = common?.opcode === G.ZEXT ? written.unsigned : written;
  const sources =
    common?.sources ?? sourcesOf(v, vectors).map((each) => (mi.opcode === G.FCMP ? asFloats(v, each) : each));
  return v.zip(sources, (type, x, y) => v.b.insert(mi.opcode, [type, predicate, x, y], mi.flags).reg(0));
};

const select: Fitting = (v, mi) => {
  const [{ b }, [, condition, ...arms]] = [v, mi.regs(0)];
  if (!mi.type(1).isVector) return v.map(arms, (type, x, y) => b.select(type, condition, x, y));
  if (!isMask(mi.type(1))) return undefined;
  const bits = isMask(mi.type(0)) ? v.commonBits(condition, ...arms) : mi.type(0).elementBits;
  const sources = [condition, ...arms].map((reg) => v.parts(reg, bits));
  return v.zip(sources, (type, ...parts) => b.insert(BIT_SELECT, [type, ...parts]).reg(0));
};

/** A lane of a mask that was poison must come to be true or false. */
const freeze: Fitting = (v, mi) =>
  v.map([mi.reg(1)], (type, part) => {
    const frozen = v.b.unary(G.FREEZE, type, part);
    return isMask(mi.type(0))
      ? v.b.insert(G.ICMP, [type, IntPredicate.slt, frozen, v.b.constant(type, 0)]).reg(0)
      : frozen;
  });

const offsetting =
  (opcode: Opcode): Fitting =>
  (v, mi) =>
    mi.type(2).elementBits === mi.type(0).elementBits && mi.type(2).isVector
      ? v.map(mi.regs(1), (type, x, y) => v.b.binary(opcode, type, x, y))
      : undefined;

/** A reduction, what combines two vectors for it, and for a width the lane that changes nothing, if a repeat would. */
type Reduction = readonly [Opcode, Opcode, ((bits: number) => bigint)?];

const floatBits = (value: number) => (bits: number) =>
  FloatConstant.of(floatFormatOfSize(bits) as FloatFormat, value).bits;

// prettier-ignore
const REDUCTIONS: readonly Reduction[] = [
  [G.VECREDUCE_ADD, G.ADD, () => 0n], [G.VECREDUCE_XOR, G.XOR, () => 0n], [G.VECREDUCE_MUL, G.MUL, () => 1n],
  [G.VECREDUCE_AND, G.AND], [G.VECREDUCE_OR, G.OR], [G.VECREDUCE_SMAX, G.SMAX], [G.VECREDUCE_SMIN, G.SMIN],
  [G.VECREDUCE_UMAX, G.UMAX], [G.VECREDUCE_UMIN, G.UMIN], [G.VECREDUCE_FADD, G.FADD, floatBits(-0)],
  [G.VECREDUCE_FMUL, G.FMUL, floatBits(1)], [G.VECREDUCE_FMAX, G.FMAXNUM], [G.VECREDUCE_FMIN, G.FMINNUM],
  [G.VECREDUCE_FMAXIMUM, G.FMAXIMUM], [G.VECREDUCE_FMINIMUM, G.FMINIMUM],
];

/** Those that an instruction does across the lanes of a mask. */
// prettier-ignore
const ACROSS_MASKS = new Map<Opcode, Opcode>([[G.XOR, G.VECREDUCE_ADD], [G.AND, G.VECREDUCE_UMIN], [G.OR, G.VECREDUCE_UMAX]]);

const reducing =
  ([reduction, own, identity]: Reduction): Fitting =>
  (v, mi) => {
    const { b } = v;
    const onMask = isMask(mi.type(1)) ? ON_MASKS.get(own) : undefined;
    const [step, across] = onMask ? [onMask, ACROSS_MASKS.get(onMask) as Opcode] : [own, reduction];
    const parts = v.parts(mi.reg(1), onMask && Math.min(32, v.commonBits(mi.reg(1))));
    const [{ lanes, bits }, type] = [parts, partType(parts.lanes, parts.bits)];
    if (!hasOperation(v, step, type)) return undefined;
    const picks = placesIn(parts);
    const filler = identity && b.constant(type.element, onMask === G.AND ? -1 : identity(bits));
    const filled = v.gather({
      bits,
      picks: times(parts.regs.length * type.lanes, (i) => (i < lanes ? picks[i] : (filler ?? picks[0]))),
    });
    const whole = filled.regs.reduce((sofar, part) => b.binary(step, type, sofar, part));
    b.resize(G.ANYEXT, mi.reg(0), b.unary(across, type.element, whole, mi.flags));
    return true;
  };

export const arithmeticFittings = (): Fittings => [
  ...LANEWISE_INTEGER.map((opcode) => [opcode, integer] as const),
  ...LANEWISE_FLOAT.map((opcode) => [opcode, float] as const),
  ...REDUCTIONS.map((row) => [row[0], reducing(row)] as const),
  [G.ICMP, compare],
  [G.FCMP, compare],
  [G.SELECT, select],
  [G.FREEZE, freeze],
  [G.PTR_ADD, offsetting(G.ADD)],
  [G.PTRMASK, offsetting(G.AND)],
  [
    G.SEXT_INREG,
    (v, mi) => (isMask(mi.type(0)) ? undefined : v.map([mi.reg(1)], (type, x) => v.b.sextInReg(type, x, mi.imm(2)))),
  ],
];
