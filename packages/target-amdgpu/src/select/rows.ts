// Turns the `selects` column of the instruction tables into rules. A row's format gives the bank of the result, its
// types give those of the sources, and its operands say which of them take modifiers.
import { G, LLT, type Opcode, type Reg, s16, s32, s64 } from '@gisel/core';
import {
  type Match,
  type Node,
  type OutputOperand,
  P,
  type SelectionRule,
  type Slot,
  type Term,
  type TypeTest,
  ValueTracker,
  lazy,
  out,
} from '@gisel/core/target';
import type { Gpu } from '../gpu.js';
import { TABLES, formOf, isAvailable, opcodeNamed } from '../instructions/index.js';
import { type GpuOperand, type Meaning, type Row, type ValueType, isFloat } from '../instructions/row.js';
import { intrinsicOpcode } from '../intrinsics.js';
import { v2s16 } from '../legalize/types.js';
import { constantBusLimit, isVectorAlu, operandsOf } from '../operand-legality.js';
import { Bank } from '../registers.js';
import { type OutputRule, isSgpr, ofBits, same, x, y, z } from './common.js';
import { floatSource, packedSource, unmodifiedSource } from './modifiers.js';

const TYPES: Readonly<Record<ValueType, TypeTest | undefined>> = {
  i16: s16,
  f16: s16,
  v2i16: v2s16,
  v2f16: v2s16,
  i32: (type) => type.bits === 32 && !type.isVector,
  f32: s32,
  i64: (type) => type.bits === 64 && !type.isVector,
  f64: s64,
  v2f32: LLT.vector(2, s32),
  i128: ofBits(128),
  mask: undefined,
};

/** Operations on bits, which care for the size of a type and not for its lanes. */
const BITWISE: readonly Opcode[] = [G.AND, G.OR, G.XOR];

function typeFor({ value }: GpuOperand, meaning: Meaning): TypeTest | undefined {
  if (BITWISE.some((opcode) => opcode === meaning))
    return value === 'i64' ? ofBits(64) : (type) => type.bits === 32 || type === s16;
  return value && TYPES[value];
}

/** A call of `llvm.amdgcn.NAME`. */
export function intrinsicTerm(
  name: string,
  operands: readonly P.TermLike[],
  constraints?: Parameters<typeof P.op>[2],
): Node {
  const full = `llvm.amdgcn.${name}`;
  return P.intrinsic(full, operands, { ...constraints, opcode: intrinsicOpcode(full) });
}

function termOf(meaning: Meaning, sources: readonly Term[], results: number): Node {
  if (typeof meaning === 'function') return meaning(sources[0], sources[1], sources[2]);
  return typeof meaning === 'string' ? intrinsicTerm(meaning, sources, { results }) : P.op(meaning, sources);
}

/** The opcodes that select each root, by name, so that those which a program never needs are never made. */
const byRoot = lazy(() => {
  const index = new Map<Opcode, [string, Meaning][]>();
  for (const table of TABLES) {
    for (const [base, { selects, format }] of Object.entries<Row>(table)) {
      if (selects === undefined) continue;
      for (const meaning of [selects].flat()) {
        const { opcode } = termOf(meaning, [x, y, z], 1);
        if (!index.has(opcode)) index.set(opcode, []);
        index.get(opcode)?.push([Object.hasOwn(format, '_e64') ? `${base}_e64` : base, meaning]);
      }
    }
  }
  return index;
});

/** Joining instructions must not put more SGPRs on the constant bus than it carries. */
export const withinBus =
  (slots: readonly Slot[], limit: number) =>
  (m: Match): boolean =>
    slots.reduce((count, slot) => count + Number(isSgpr(m.fn, m.reg(slot))), 0) <= limit;

/** The rule by which `opcode` computes `meaning`. The fields of a vector instruction are 0, unless `settings` has them. */
export function ruleFor(
  opcode: Opcode,
  meaning: Meaning,
  gpu: Gpu,
  settings?: Readonly<Record<string, OutputOperand | undefined>>,
): OutputRule {
  const { row, encoding } = formOf(opcode) ?? {};
  const specs = operandsOf(opcode);
  const isVector = isVectorAlu(opcode);
  const terms: Term[] = [];
  const slots: Slot[] = [];
  const operands: OutputOperand[] = [];
  specs.forEach((spec, i) => {
    if (spec.kind === 'def') return;
    if (spec.kind === 'imm') {
      const field = spec.name === 'target' ? P.object(spec.name) : P.int(spec.name);
      if (!isVector) terms.push(field);
      operands.push(isVector ? (settings?.[spec.name] ?? 0) : field);
      return;
    }
    const type = typeFor(spec, meaning);
    const floats = spec.value !== undefined && isFloat(spec.value);
    if (encoding === 'vop3p' || (floats && isVector && specs[i - 1].name.startsWith('mods') && !row?.accumulates)) {
      const source =
        encoding === 'vop3p' && type ? packedSource(spec.name, type, floats) : floatSource(spec.name, type);
      terms.push(source.term);
      operands.splice(-1, 1, source.modifiers, source.value);
      return;
    }
    const slot = P.reg(spec.name, { type, bank: isVector ? undefined : Bank.sgpr });
    terms.push(row?.accumulates && isVector ? unmodifiedSource(slot, type) : slot);
    slots.push(slot);
    operands.push(slot);
  });
  const term = termOf(meaning, terms, Math.min(opcode.numDefs, 1));
  const [result] = specs;
  const bank = isVector ? Bank.vgpr : Bank.sgpr;
  const match =
    opcode.numDefs === 0 || result.value === 'mask' ? term : { ...term, bank, type: typeFor(result, meaning) };
  const joins = isVector && slots.length > 2 && term.operands.some(({ kind }) => kind === 'node');
  return same(match, out(opcode, ...operands), joins ? withinBus(slots, constantBusLimit(opcode, gpu)) : undefined);
}

const SHIFTS: readonly Opcode[] = [G.SHL, G.LSHR, G.ASHR];

/** A shift reads only the low bits of its amount, so a mask that keeps all of those need not be applied. */
function ignoringMask(shift: OutputRule, bits: number): OutputRule {
  const [value, amount] = shift.match.operands;
  if (amount.kind !== 'reg') return shift;
  const needed = BigInt(bits - 1);
  const unmask = (reg: Reg, m: Match): boolean => {
    const and = m.fn.regs.def(reg);
    const mask = and?.opcode === G.AND ? m.fn.regs.constant(and.reg(2)) : undefined;
    const isIdle =
      and && mask !== undefined && ((mask | ValueTracker.of(m.fn).knownBits(and.reg(1)).zeros) & needed) === needed;
    m.bindReg(amount, isIdle ? and.reg(1) : reg);
    return true;
  };
  const masked = P.custom(amount.name, [amount], unmask, { type: amount.type, bank: amount.bank, size: 0 });
  return { ...shift, match: { ...shift.match, operands: [value, masked] } };
}

export function rowRules(root: Opcode, gpu: Gpu): SelectionRule[] {
  return (byRoot().get(root) ?? []).flatMap(([name, meaning]) => {
    const opcode = opcodeNamed(name);
    if (!isAvailable(opcode, gpu)) return [];
    const plain = ruleFor(opcode, meaning, gpu);
    return SHIFTS.includes(root)
      ? ignoringMask(plain, Number(/\d+$/.exec(operandsOf(opcode)[0].value ?? '')?.[0]))
      : plain;
  });
}
