// Integer arithmetic that one row cannot say: carries, 64 bits in halves, and operands that must be built.
import { type Builder, G, type Instr, type Opcode, Pseudo, type Reg, RegFlag, s16, s32, s64 } from '@gisel/core';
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
  ValueTracker,
} from '@gisel/core/target';
import { Gen, type Gpu } from '../gpu.js';
import { AG } from '../instructions/generic.js';
import { Op, isAvailable, opcodeNamed } from '../instructions/index.js';
import { v2s16 } from '../legalize/types.js';
import { RC } from '../register-classes.js';
import { R, sub } from '../registers.js';
import {
  type On,
  classBeside,
  constrain,
  copyPart,
  emit,
  emitIgnoringScc,
  gpuFor,
  inSgpr,
  inVgpr,
  isLaneMask,
  isSgpr,
  join,
  ofBits,
  same,
  x,
  y,
  z,
} from './common.js';
import { ruleFor, withinBus } from './rows.js';

const ADDITIONS: readonly Opcode[] = [G.ADD, G.PTR_ADD, G.UADDO, G.UADDE];

/** For the low word, and for a word with a carry in. */
function carryChain(root: Opcode, isScalar: boolean): [Opcode, Opcode] {
  if (isScalar) return ADDITIONS.includes(root) ? [Op.S_ADD_U32, Op.S_ADDC_U32] : [Op.S_SUB_U32, Op.S_SUBB_U32];
  return ADDITIONS.includes(root) ? [Op.V_ADD_CO_U32_e64, Op.V_ADDC_U32_e64] : [Op.V_SUB_CO_U32_e64, Op.V_SUBB_U32_e64];
}

const addInHalves: Emitter = (b, { fn, root }) => {
  const result = root.reg(0);
  const isScalar = isSgpr(fn, result);
  const half = classBeside(root, result, 32);
  const [first, second] = carryChain(root.opcode, isScalar);
  const [low0, low1, high0, high1] = [0, 1, 2, 3].map((i) => copyPart(b, half, root.reg(1 + (i & 1)), sub(i >> 1)));
  if (isScalar) {
    const parts = [emit(b, first, half, low0, low1), emitIgnoringScc(b, second, half, high0, high1)];
    join(b, constrain(b, result, RC.sreg_64_xexec), parts);
    return;
  }
  const { laneMaskClass } = gpuFor(b);
  const low = b.insert(first, [half, laneMaskClass, low0, low1, 0]);
  const high = b.insert(second, [half, laneMaskClass, high0, high1, low.reg(1), 0]);
  high.setRegFlag(1, RegFlag.Dead).setRegFlag(4, RegFlag.Kill);
  join(b, result, [low.reg(0), high.reg(0)]);
};

/** One instruction adds 64 bits, and may first shift one side by a little. */
function wideAdditions(gpu: Gpu, root: Opcode): SelectionRule[] {
  if (!isAvailable(Op.V_LSHL_ADD_U64_e64, gpu)) return [];
  const amount = P.int('amount', { min: 0, max: 4 });
  const sum = (offset: Term): Node =>
    P.op(
      root,
      [x, offset],
      inVgpr((type) => type.bits === 64 && !type.isVector),
    );
  const fits = withinBus([x, y], gpu.constantBusLimit);
  return [
    same(sum(P.op(G.SHL, [y, amount], { oneUse: true })), out(Op.V_LSHL_ADD_U64_e64, y, amount, x), fits),
    same(sum(y), out(Op.V_LSHL_ADD_U64_e64, y, 0n, x), (m) => !m.fn.machine.options.matchLLVM && fits(m)),
  ];
}

const addIgnoringCarry: Emitter = (b, { root }) => {
  const operands = [root.reg(0), gpuFor(b).laneMaskClass, root.reg(1), root.reg(2), 0];
  b.insert(Op.V_ADD_CO_U32_e64, operands).setRegFlag(1, RegFlag.Dead);
};

const withCarryOut: Emitter = (b, { fn, root }) => {
  const [result, carry, left, right] = root.regs(0, 4);
  const hasCarryIn = root.numOperands > 4;
  const isScalar = !isLaneMask(fn, carry);
  const opcode = carryChain(root.opcode, isScalar)[Number(hasCarryIn)];
  if (!isScalar) {
    b.insert(opcode, [...root.regs(0), 0], root.flags);
    return;
  }
  if (hasCarryIn) b.copy(R.scc, root.reg(4));
  const isCarryRead = fn.regs.useCount(carry) > 0;
  (isCarryRead ? emit : emitIgnoringScc)(b, opcode, result, left, right);
  if (isCarryRead) b.copy(carry, R.scc);
};

/** A half of a pointer whose mask is all ones there is only copied. */
const maskPointer: Emitter = (b, { fn, root }) => {
  const [result, pointer, mask] = root.regs(0);
  const { ones } = ValueTracker.of(fn).knownBits(mask);
  const isKept = [0n, 32n].map((shift) => BigInt.asIntN(32, ones >> shift) === -1n);
  const isScalar = isSgpr(fn, result);
  if (isScalar && !isKept.includes(true)) {
    emitIgnoringScc(b, Op.S_AND_B64, result, pointer, mask);
    return;
  }
  const half = classBeside(root, result, 32);
  const masked = [0, 1]
    .map((i) => copyPart(b, half, pointer, sub(i)))
    .map((word, i) =>
      isKept[i]
        ? word
        : emit(b, isScalar ? Op.S_AND_B32 : Op.V_AND_B32_e64, half, word, copyPart(b, half, mask, sub(i))),
    );
  join(b, result, masked);
};

const reverseInHalves: Emitter = (b, { root }) => {
  const half = classBeside(root, root.reg(1), 32);
  const words = [0, 1].map((i) => copyPart(b, half, root.reg(1), sub(i)));
  join(
    b,
    root.reg(0),
    words.toReversed().map((word) => emit(b, Op.V_BFREV_B32_e64, RC.vgpr_32, word)),
  );
};

const bitwiseInHalves =
  (opcode: Opcode): Emitter =>
  (b, { root }) => {
    const half = (i: number): Reg => emit(b, opcode, RC.vgpr_32, wordOf(b, root, 1, i), wordOf(b, root, 2, i));
    join(b, root.reg(0), [half(0), half(1)]);
  };

const wordOf = (b: Builder, mi: Instr, operand: number, i: number): Reg =>
  copyPart(b, RC.vgpr_32, mi.reg(operand), sub(i));

/** `-c` is inline where `c` is not, so adding `c` is better done as a subtraction. */
const negatedInline = P.int('addend', { min: -64, max: -17 });
const negation = (m: Match): bigint => -m.big(negatedInline);

function subtractionsForAdditions(gpu: Gpu): SelectionRule[] {
  const sum = (constraints: Parameters<typeof P.add>[2]): Node => P.add(x, negatedInline, constraints);
  const rules = [
    rule(sum(inSgpr(s32)), out(Op.S_SUB_I32, x, negation)),
    rule(sum(inVgpr(s32)), out(gpu.hasAddNoCarry ? Op.V_SUB_U32_e64 : Op.V_SUB_CO_U32_e64, x, negation, 0)),
  ];
  if (gpu.has16BitInsts) rules.push(rule(sum(inVgpr(s16)), shortSubtraction(gpu)));
  return rules;
}

const shortSubtraction = ({ gen }: Gpu): Output =>
  gen >= Gen.GFX10 ? out(Op.V_SUB_NC_U16_e64, 0, x, 0, negation, 0, 0) : out(Op.V_SUB_U16_e64, x, negation, 0);

/** Each row: a generic opcode, and the 16-bit instruction that does it and zeroes the high half. */
const SHORT_OPERATIONS = [
  [G.ADD, 'ADD_U16'],
  [G.SUB, 'SUB_U16'],
  [G.MUL, 'MUL_LO_U16'],
  [G.SMIN, 'MIN_I16'],
  [G.SMAX, 'MAX_I16'],
  [G.UMIN, 'MIN_U16'],
  [G.UMAX, 'MAX_U16'],
  [G.SHL, 'LSHLREV_B16'],
  [G.LSHR, 'LSHRREV_B16'],
  [G.ASHR, 'ASHRREV_I16'],
] as const;

function freeZeroExtensions(gpu: Gpu): SelectionRule[] {
  if (!isAvailable(Op.V_ADD_U16_e64, gpu)) return [];
  const subtraction = same(P.add(x, negatedInline, { type: s16 }), shortSubtraction(gpu));
  const operations = SHORT_OPERATIONS.map(([generic, name]) =>
    ruleFor(opcodeNamed(`V_${name}_e64`), name.includes('REV') ? (a, b) => P.op(generic, [b, a]) : generic, gpu),
  );
  const withZero = (low: Output): Output => out(Pseudo.REG_SEQUENCE, low, sub(0), out(Op.V_MOV_B32_e32, 0n), sub(1));
  return [subtraction, ...operations].flatMap(({ match, result }) => {
    const narrow = { ...match, bank: undefined };
    return [rule(P.zext(narrow, inVgpr(s32)), result), rule(P.zext(narrow, inVgpr(s64)), withZero(result))];
  });
}

/** Each row: a generic opcode, and what does it with its clamp bit set on 32 bits, on 16, and on a pair. */
const SATURATING = [
  [G.UADDSAT, 'V_ADD_U32_e64 V_ADD_CO_U32_e64', 'V_ADD_NC_U16_e64 V_ADD_U16_e64', 'V_PK_ADD_U16'],
  [G.USUBSAT, 'V_SUB_U32_e64 V_SUB_CO_U32_e64', 'V_SUB_NC_U16_e64 V_SUB_U16_e64', 'V_PK_SUB_U16'],
  [G.SADDSAT, 'V_ADD_I32_e64', 'V_ADD_I16_e64', 'V_PK_ADD_I16'],
  [G.SSUBSAT, 'V_SUB_I32_e64', 'V_SUB_I16_e64', 'V_PK_SUB_I16'],
] as const;

const literal = (value: number): Output => out(Op.S_MOV_B32, BigInt(value));

/** Each byte of the selector names a byte of the source, and 0x0c is zero. */
const permutation = (selector: number): Output => out(Op.V_PERM_B32_e64, 0n, x, literal(selector));
const SWAPPED_HALF = 0x0c0c0001;

const inverted = (source: Term): Node => P.not(source, { oneUse: true, throughCopies: true });

/** Takes each bit from one of two sources, as a mask says. */
const bitSelection = (match: Node, gpu: Gpu, ...operands: OutputOperand[]): SelectionRule =>
  same(match, out(Op.V_BFI_B32_e64, ...operands), withinBus([x, y], gpu.constantBusLimit));

/** The low word of the 64 bits `high:low`, shifted right. */
const alignBits = ({ gen }: Gpu, high: OutputOperand, low: OutputOperand, amount: OutputOperand): Output =>
  gen >= Gen.GFX9
    ? out(Op.V_ALIGNBIT_B32_opsel_e64, 0, high, 0, low, 0, amount, 0, 0)
    : out(Op.V_ALIGNBIT_B32_e64, high, low, amount);

export function integerRules(on: On): void {
  on([G.ADD, G.PTR_ADD], wideAdditions);
  on([G.ADD, G.SUB, G.PTR_ADD], (_, root) => [
    rule(P.op(root, [], { type: (type) => type.bits === 64 && !type.isVector }), addInHalves),
  ]);
  on(G.ADD, subtractionsForAdditions);
  on(G.PTR_ADD, (gpu, root) => [
    rule(P.op(root, [x, y], inSgpr(ofBits(32))), out(Op.S_ADD_U32, x, y)),
    gpu.hasAddNoCarry
      ? ruleFor(Op.V_ADD_U32_e64, root, gpu)
      : rule(P.op(root, [], inVgpr(ofBits(32))), addIgnoringCarry),
  ]);
  on([G.ADD, G.SUB], (gpu, root) => (gpu.hasAddNoCarry ? [] : [ruleFor(carryChain(root, false)[0], root, gpu)]));
  on([G.UADDO, G.USUBO, G.UADDE, G.USUBE], (_, root) => [rule(P.op(root, [], { type: s32 }), withCarryOut)]);
  on(G.ZEXT, freeZeroExtensions);

  for (const [root, ...sizes] of SATURATING) {
    on(root, (gpu) =>
      sizes.flatMap((names) => {
        const opcode = names
          .split(' ')
          .map(opcodeNamed)
          .find((each) => gpu.hasIntClamp && isAvailable(each, gpu));
        return opcode ? ruleFor(opcode, root, gpu, { clamp: 1 }) : [];
      }),
    );
  }

  on(AG.MAD_U64_U32, (_, root) => [same(P.op(root, [x, y, z]), out(Op.V_MAD_U64_U32_e64, x, y, z, 0))]);
  on(AG.MAD_I64_I32, (_, root) => [same(P.op(root, [x, y, z]), out(Op.V_MAD_I64_I32_e64, x, y, z, 0))]);

  on(G.PTRMASK, (_, root) => [
    rule(P.op(root, [x, y], inSgpr(ofBits(32))), out(Op.S_AND_B32, x, y)),
    rule(P.op(root, [x, y], inVgpr(ofBits(32))), out(Op.V_AND_B32_e64, x, y)),
    rule(P.op(root, [x, y], { type: ofBits(64) }), maskPointer),
  ]);
  for (const [root, name] of [
    [G.AND, 'AND'],
    [G.OR, 'OR'],
    [G.XOR, 'XOR'],
  ] as const) {
    on(root, () => [rule(P.op(root, [], inVgpr(ofBits(64))), bitwiseInHalves(opcodeNamed(`V_${name}_B32_e64`)))]);
  }

  on(G.AND, (gpu) => [bitSelection(P.and(x, inverted(y), inVgpr(s32)), gpu, y, 0n, x)]);
  on(G.OR, (gpu) => [bitSelection(P.or(x, inverted(y), inVgpr(s32)), gpu, y, x, -1n)]);
  on(G.ZEXT, (gpu) =>
    gpu.gen < Gen.GFX8 ? [] : [rule(P.zext(P.op(G.BSWAP, [x], { type: s16 }), inVgpr(s32)), permutation(SWAPPED_HALF))],
  );

  on(G.XOR, () => [same(P.not(x, inVgpr(s32)), out(Op.V_NOT_B32_e32, x))]);
  on(G.AND, () => [same(P.and(x, P.not(y), inSgpr(s16)), out(Op.S_ANDN2_B32, x, y))]);
  on(G.OR, () => [same(P.or(x, P.not(y), inSgpr(s16)), out(Op.S_ORN2_B32, x, y))]);

  on(G.CTPOP, (_, root) => [
    rule(P.op(root, [P.where(x, { type: s32 })], inVgpr(s32)), out(Op.V_BCNT_U32_B32_e64, x, 0n)),
  ]);
  on(G.BITREVERSE, (_, root) => [rule(P.op(root, [], inVgpr(s64)), reverseInHalves)]);
  on(G.FSHR, (gpu, root) => [rule(P.op(root, [x, y, z], inVgpr(s32)), alignBits(gpu, x, y, z))]);
  on(G.ROTR, (gpu, root) => [rule(P.op(root, [x, y], inVgpr(s32)), alignBits(gpu, x, x, y))]);
  on(G.BSWAP, (gpu, root) => {
    if (gpu.gen < Gen.GFX8) {
      const swapped = out(Op.V_BFI_B32_e64, literal(0x00ff00ff), alignBits(gpu, x, x, 24n), alignBits(gpu, x, x, 8n));
      return [rule(P.op(root, [x], inVgpr(s32)), swapped)];
    }
    const selectors = [
      [s32, 0x00010203],
      [s16, SWAPPED_HALF],
      [v2s16, 0x02030001],
    ] as const;
    return selectors.map(([type, bytes]) => rule(P.op(root, [x], inVgpr(type)), permutation(bytes)));
  });
}
