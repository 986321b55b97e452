// Builds and recognises generic code on native vectors.
import {
  type Builder,
  type Dst,
  G,
  type Instr,
  type LLT,
  type Operand,
  type Reg,
  type VirtualRegisters,
  s64,
} from '@gisel/core';
import { times } from '@gisel/core/target';
import { MAX_DEPTH } from '../select/operands.js';
import { VECTOR_CONSTANT } from './opcodes.js';

export const NEON = 'llvm.aarch64.neon.';

export const neon = (b: Builder, name: string, dst: Dst, ...args: Operand[]): Reg =>
  b.intrinsic(NEON + name, [dst], args).reg(0);

/** What defines `reg`, past copies and hints. */
export function defOf(regs: VirtualRegisters, reg: Reg): Instr | undefined {
  const def = regs.def(reg);
  const passesOn =
    def?.opcode === G.ASSERT_ZEXT || (def?.opcode === G.COPY && regs.typeIf(def.reg(1)) === regs.typeIf(reg));
  return passesOn ? defOf(regs, def.reg(1)) : def;
}

export function isUndefined(regs: VirtualRegisters, reg: Reg): boolean {
  const def = defOf(regs, reg);
  if (def?.opcode === G.TRUNC || def?.opcode === G.ANYEXT) return isUndefined(regs, def.reg(1));
  return def?.opcode === G.IMPLICIT_DEF;
}

/** The low or the high half of a Q register. */
export function half(b: Builder, vector: Reg, isHigh = false): Reg {
  const type = b.typeOf(vector);
  const def = defOf(b.fn.regs, vector);
  if (def?.opcode === G.CONCAT_VECTORS && def.numOperands === 3) return def.reg(isHigh ? 2 : 1);
  return b.build(G.EXTRACT_SUBVECTOR, [type.withLanes(type.lanes / 2), vector, isHigh ? type.lanes / 2 : 0]).reg(0);
}

/** Which half of which vector `reg` is. */
export function halfIn(regs: VirtualRegisters, reg: Reg): { whole: Reg; isHigh: boolean } | undefined {
  const def = defOf(regs, reg);
  return def?.opcode === G.EXTRACT_SUBVECTOR && def.type(1).bits === 128 && def.type(0).bits === 64
    ? { whole: def.reg(1), isHigh: def.imm(2) > 0 }
    : undefined;
}

/** Without `high`, the top half is undefined. */
export function concat(b: Builder, low: Reg, high?: Reg): Reg {
  const type = b.typeOf(low);
  const [first, second] = [low, high].map((reg) => (reg === undefined ? undefined : halfIn(b.fn.regs, reg)));
  const isWhole = first?.isHigh === false && (high === undefined || (second?.isHigh && second.whole === first.whole));
  return isWhole ? first.whole : b.merge(type.withLanes(2 * type.lanes), [low, high ?? b.undef(type)]);
}

export const asType = (b: Builder, type: LLT, reg: Reg): Reg => (b.typeOf(reg) === type ? reg : b.cast(type, reg));

/** A lane of the mask is -1 where any will do. */
export function shuffle(b: Builder, mask: readonly number[], first: Reg, second?: Reg): Reg {
  const type = b.typeOf(first);
  return b
    .insert(G.SHUFFLE_VECTOR, [type, first, second ?? b.undef(type), { kind: 'shuffle-mask', lanes: mask }])
    .reg(0);
}

export const extractLane = (b: Builder, dst: Dst, vector: Reg, lane: number): Reg =>
  b.binary(G.EXTRACT_VECTOR_ELT, dst, vector, b.constant(s64, lane));

export const insertLane = (b: Builder, vector: Reg, scalar: Reg, lane: number): Reg =>
  b.ternary(G.INSERT_VECTOR_ELT, b.typeOf(vector), vector, scalar, b.constant(s64, lane));

/** The bits of a constant scalar. Those above its type may be anything. */
export function scalarConstant(regs: VirtualRegisters, reg: Reg): bigint | undefined {
  const def = defOf(regs, reg);
  if (def?.opcode === G.TRUNC || def?.opcode === G.ANYEXT) return scalarConstant(regs, def.reg(1));
  if (def?.opcode === G.FCONSTANT) return def.object(1, 'float').bits;
  return def?.opcode === G.CONSTANT ? def.bigImm(1) : undefined;
}

export const packLanes = (lanes: readonly bigint[], laneBits: number): bigint =>
  lanes.reduceRight((sum, lane) => (sum << BigInt(laneBits)) | BigInt.asUintN(laneBits, lane), 0n);

export const unpackLanes = (bits: bigint, { lanes, elementBits }: LLT): bigint[] =>
  times(lanes, (i) => BigInt.asUintN(elementBits, bits >> BigInt(i * elementBits)));

export const constantOfLanes = (b: Builder, dst: Dst, lanes: readonly bigint[]): Reg =>
  b.build(VECTOR_CONSTANT, [dst, ...halves(packLanes(lanes, b.typeOf(dst).elementBits))]).reg(0);

/** The lanes of a constant vector, unsigned. Undefined ones are as the first that is not, so that a splat stays one. */
export function constantLanes(regs: VirtualRegisters, reg: Reg, depth = MAX_DEPTH): bigint[] | undefined {
  const [def, type] = [defOf(regs, reg), regs.type(reg)];
  if (def?.opcode === VECTOR_CONSTANT) return unpackLanes(bitsOf(def), type);
  if (def?.opcode === G.BITCAST && def.type(1).isVector && depth > 0) {
    const lanes = constantLanes(regs, def.reg(1), depth - 1);
    return lanes && unpackLanes(packLanes(lanes, def.type(1).elementBits), type);
  }
  if (def?.opcode !== G.BUILD_VECTOR) return undefined;
  const lanes = def.regs(1).map((lane) => scalarConstant(regs, lane));
  if (lanes.some((lane, i) => lane === undefined && !isUndefined(regs, def.reg(1 + i)))) return undefined;
  const filler = lanes.find((lane) => lane !== undefined) ?? 0n;
  return lanes.map((lane) => BigInt.asUintN(type.elementBits, lane ?? filler));
}

/** The constant in every lane, sign-extended and then rounded. NaN if there is none. */
export function splatConstant(regs: VirtualRegisters, reg: Reg): number {
  const lanes = constantLanes(regs, reg);
  return lanes?.every((lane) => lane === lanes[0]) ? Number(BigInt.asIntN(regs.type(reg).elementBits, lanes[0])) : NaN;
}

/** An immediate has at most 64 bits. */
const halves = (bits: bigint): bigint[] => [bits, bits >> 64n].map((half) => BigInt.asIntN(64, half));

/** Of a VECTOR_CONSTANT. */
export const bitsOf = (mi: Instr): bigint =>
  (BigInt.asUintN(64, mi.bigImm(2)) << 64n) | BigInt.asUintN(64, mi.bigImm(1));
