// Constants, and arithmetic beyond what the table's lines say that they select.
import { type Builder, G, type Opcode, type Reg, type Subtarget } from '@gisel/core';
import { type Emitter, type Match, P, type SelectionRule, isPowerOf2, log2, out, rule } from '@gisel/core/target';
import { bySize, op } from '../instructions/index.js';
import { ZERO32, ZERO64 } from '../instructions/pseudos.js';
import { Condition, Segment, at } from '../instructions/row.js';
import { gprBank, integerClassOf } from '../registers.js';
import { AddressMode, isSum } from './addresses.js';
import { lowPart } from './operands.js';
import { byRoot, inGpr } from './rule-sources.js';

const [x, y, k] = [P.reg('x'), P.reg('y'), P.int('k')];
const SIZES = [32, 64];
const [NEG, NOT, SHL, ADD, SUB, CMOV] = ['NEG_r', 'NOT_r', 'SHL_ri', 'ADD_rr', 'SUB_rr', 'CMOV_rr'].map(bySize);

export const leaOf = (bits: number): Opcode => op(bits === 64 ? 'LEAQ_rm' : 'LEA32_rm');

function constantRules(): SelectionRule[] {
  const within = (min: number, max: number): typeof k => P.int('k', { min, max });
  return [
    rule(P.op(G.CONSTANT, [0], inGpr(32)), out(ZERO32)),
    rule(P.op(G.CONSTANT, [0], inGpr(64)), out(ZERO64)),
    rule(P.op(G.CONSTANT, [k], inGpr(32)), out(op('MOVL_ri'), k)),
    rule(P.op(G.CONSTANT, [within(0, 2 ** 32 - 1)], inGpr(64)), out(op('MOVL_ri_64'), k)),
    rule(P.op(G.CONSTANT, [within(-(2 ** 31), 0)], inGpr(64)), out(op('MOVQ_ri'), k)),
    rule(P.op(G.CONSTANT, [k], inGpr(64)), out(op('MOVABSQ_ri'), k)),
  ];
}

/** A plain sum is left to `add`, which becomes `lea` where that spares a copy. */
function leaRule(root: Opcode): SelectionRule {
  let mode: AddressMode;
  const isWorthwhile = P.custom(
    'sum',
    [],
    (_, m) => isSum(m.root) && (mode = AddressMode.computedBy(m.root)).saved >= 2,
    { size: 6 },
  );
  return rule(P.op(root, [isWorthwhile, y], { bank: gprBank, commutes: false }), (b, m) => {
    b.insert(leaOf(m.root.type(0).bits), [m.root.reg(0), ...mode.operands]);
  });
}

/** A step of a product: it works on the last result, and may add the `original` factor. */
type Step = (b: Builder, dst: Reg | undefined, source: Reg, original: Reg, bits: number) => Reg;

const lea =
  (scale: number, addsOriginal = false): Step =>
  (b, dst, source, original, bits) =>
    b
      .insert(leaOf(bits), [
        dst ?? integerClassOf(bits),
        addsOriginal ? original : source,
        scale,
        source,
        0,
        Segment.None,
      ])
      .reg(0);

const shift =
  (by: number): Step =>
  (b, dst, source, _, bits) =>
    b.insert(SHL(bits), [dst ?? integerClassOf(bits), source, by]).reg(0);

const withOriginal =
  (opcode: typeof ADD): Step =>
  (b, dst, source, original, bits) =>
    b.insert(opcode(bits), [dst ?? integerClassOf(bits), source, original]).reg(0);

/** At most two instructions of one cycle each, where `imul` takes three. */
function stepsFor(factor: number): Step[] | undefined {
  const one = (by: number): Step | undefined =>
    by === 3 || by === 5 || by === 9
      ? lea(by - 1)
      : by > 1 && Number.isInteger(by) && isPowerOf2(by)
        ? shift(log2(by))
        : undefined;
  if (!(factor > 1 && factor < 2 ** 31)) return undefined;
  const only = one(factor);
  if (only) return [only];
  for (const first of [9, 5, 3]) {
    const second = one(factor / first);
    if (second) return [lea(first - 1), second];
    const scale = (factor - 1) / first;
    if (scale === 2 || scale === 4 || scale === 8) return [lea(first - 1), lea(scale, true)];
  }
  if (isPowerOf2(factor - 1)) return [shift(log2(factor - 1)), withOriginal(ADD)];
  return isPowerOf2(factor + 1) ? [shift(log2(factor + 1)), withOriginal(SUB)] : undefined;
}

function productRule(): SelectionRule {
  const factor = P.int('k', { min: 2, max: 2 ** 31 - 1 });
  const isQuicker = (m: Match): boolean =>
    (stepsFor(m.int(k))?.length ?? Infinity) <= (m.fn.symbol.attributes.has('optsize') ? 1 : 2);
  const emit: Emitter = (b, m) => {
    const steps = stepsFor(m.int(k)) ?? [];
    const original = m.reg(x);
    steps.reduce(
      (source, step, n) =>
        step(b, n === steps.length - 1 ? m.root.reg(0) : undefined, source, original, m.root.type(0).bits),
      original,
    );
  };
  return rule(P.mul(x, factor, { bank: gprBank }), emit, isQuicker);
}

function bitManipulationRules(root: Opcode, subtarget: Subtarget): SelectionRule[] {
  const once = { oneUse: true };
  return SIZES.flatMap((bits) => {
    const sized = (name: string): Opcode => bySize(name)(bits);
    const [size, less] = [inGpr(bits), P.add(x, -1, once)];
    if (root === G.XOR) {
      const bmi = subtarget.has('bmi') ? [rule(P.xor(less, x, size), out(sized('BLSMSK_rr'), x))] : [];
      return [rule(P.not(x, size), out(NOT(bits), x)), ...bmi];
    }
    const below = P.add(P.shl(1, P.reg('y', size), once), -1, once);
    const bmi2 = subtarget.has('bmi2') ? [rule(P.and(x, below, size), out(sized('BZHI_rrr'), x, y))] : [];
    if (!subtarget.has('bmi')) return bmi2;
    return [
      ...bmi2,
      rule(P.and(less, x, size), out(sized('BLSR_rr'), x)),
      rule(P.and(P.neg(x, once), x, size), out(sized('BLSI_rr'), x)),
      rule(P.and(P.not(x), y, size), out(sized('ANDN_rrr'), x, y)),
    ];
  });
}

/** The highest bit's number is what is left of the width. */
function leadingZeroRules(_: Opcode, subtarget: Subtarget): SelectionRule[] {
  if (subtarget.has('lzcnt')) return [];
  return SIZES.map((bits) =>
    rule(
      P.op(G.CTLZ_ZERO_UNDEF, [x], inGpr(bits)),
      out(bySize('XOR_ri')(bits), out(bySize('BSR_rr')(bits), x), bits - 1),
    ),
  );
}

/** The legalizer has widened their sources. */
function narrowChecksumRules(): SelectionRule[] {
  return [8, 16].map((bits) =>
    rule(P.intrinsic(`llvm.x86.sse42.crc32.32.${bits}`, [x, y]), (b, m) => {
      b.insert(bySize('CRC32_rr')(bits), [m.root.reg(0), m.reg(x), lowPart(b, m.reg(y), bits)]);
    }),
  );
}

const frameAddress: Emitter = (b, { root }) => {
  b.insert(leaOf(64), [root.reg(0), ...at(root.object(1, 'frame-object'))]);
};

export const arithmeticRules = byRoot(
  [G.CONSTANT, constantRules],
  [G.FRAME_INDEX, (root) => [rule(P.op(root), frameAddress)]],
  [[G.ADD, G.PTR_ADD, G.OR], (root) => [leaRule(root)]],
  [G.SUB, () => SIZES.map((bits) => rule(P.neg(x, inGpr(bits)), out(NEG(bits), x)))],
  [G.MUL, () => [productRule()]],
  [[G.AND, G.XOR], bitManipulationRules],
  [G.CTLZ_ZERO_UNDEF, leadingZeroRules],
  [G.INTRINSIC, narrowChecksumRules],
  [G.ABS, (root) => [rule(P.op(root, [x], { bank: gprBank }), absolute)]],
);

function absolute(b: Builder, { root }: Match): void {
  const { bits } = root.type(0);
  const negated = b.insert(NEG(bits), [integerClassOf(bits), root.reg(1)]).reg(0);
  b.insert(CMOV(bits), [root.reg(0), negated, root.reg(1), Condition.S]);
}
