// Values made of parts. Parts of whole words are sub-registers; a pair of halves has to be packed.
import {
  type Builder,
  G,
  type Instr,
  type MachineFunction,
  type Opcode,
  Pseudo,
  type Reg,
  RegFlag,
  s16,
  s32,
} from '@gisel/core';
import {
  type Constraints,
  type Emitter,
  type Match,
  type Node,
  type Output,
  P,
  type SelectionRule,
  type SubRegIndex,
  type Term,
  bankOf,
  out,
  rule,
} from '@gisel/core/target';
import type { Gpu } from '../gpu.js';
import { Op } from '../instructions/index.js';
import { v2s16 } from '../legalize/types.js';
import { sub, subRegIf } from '../registers.js';
import {
  type On,
  constantIn,
  copyPart,
  definedBy,
  emit,
  emitIgnoringScc,
  inSgpr,
  inVgpr,
  isSgpr,
  join,
  moveTo,
  x,
  y,
} from './common.js';
import { copyByWords, isMisaligned } from './misaligned.js';

const wordsOf = (mi: Instr, i: number): number => mi.type(i).bits / 32;
const isInWords =
  (operand: number) =>
  ({ root }: Match): boolean =>
    subRegIf(0, wordsOf(root, operand)) !== undefined && Number.isInteger(wordsOf(root, operand));

const merge: Emitter = (b, { root }) => {
  const sequence = join(b, root.reg(0), root.regs(1), wordsOf(root, 1));
  for (let i = 1; i < root.numOperands; i++)
    sequence.setRegFlag(2 * i - 1, RegFlag.Undef, root.hasRegFlag(i, RegFlag.Undef));
};

const unmerge: Emitter = (b, { root }) => {
  const last = root.numOperands - 1;
  const words = wordsOf(root, 0);
  for (let i = 0; i < last; i++) {
    const part = sub(i * words, words);
    if (isMisaligned(b, root.reg(last), part)) {
      copyByWords(b, root.reg(i), root.reg(last), part);
      continue;
    }
    const copy = b.insert(Pseudo.COPY, [root.reg(i), root.reg(last)]).setSubReg(1, part);
    copy.setRegFlag(1, RegFlag.Undef, root.hasRegFlag(last, RegFlag.Undef));
  }
};

const unmergeHalves: Emitter = (b, { fn, root }) => {
  const [low, high, whole] = root.regs(0);
  b.copy(low, whole);
  if (isSgpr(fn, high)) emitIgnoringScc(b, Op.S_LSHR_B32, high, whole, 16n);
  else emit(b, Op.V_LSHRREV_B32_e64, high, 16n, whole);
};

/** The sub-register of the part in operand `part`, at the offset in the last operand. */
function placeOf(mi: Instr, part: number): SubRegIndex | undefined {
  const [start, words] = [mi.imm(mi.numOperands - 1) / 32, wordsOf(mi, part)];
  const length = mi.opcode === G.EXTRACT && words === 0.5 ? 1 : words;
  return Number.isInteger(start) && Number.isInteger(length) ? subRegIf(start, length) : undefined;
}

const atPlace = (
  part: number,
  build: (b: Builder, mi: Instr, index: SubRegIndex) => void,
): [Emitter, (m: Match) => boolean] => [
  (b, { root }) => build(b, root, placeOf(root, part) as SubRegIndex),
  ({ root }) => placeOf(root, part) !== undefined,
];

/** The bits of a half that is an integer or a floating-point constant. */
function halfConstant(fn: MachineFunction, reg: Reg): bigint | undefined {
  const source = definedBy(fn, reg, G.ANYEXT)?.reg(1) ?? reg;
  const bits = constantIn(fn, source) ?? definedBy(fn, source, G.FCONSTANT)?.object(1, 'float').bits;
  return bits === undefined ? undefined : BigInt.asUintN(16, bits);
}

function pairConstant({ fn, root }: Match): bigint {
  return ((halfConstant(fn, root.reg(2)) ?? 0n) << 16n) | (halfConstant(fn, root.reg(1)) ?? 0n);
}

/** With a zero or a high half among the two, one instruction can do what would take two. */
function shortcuts(
  gpu: Gpu,
  pair: (low: P.TermLike, high: P.TermLike, constraints: Constraints) => Node,
): SelectionRule[] {
  const upper = (word: Term): Term => P.trunc(P.lshr(word, 16, { oneUse: true, type: s32 }));
  const [scalar, vector] = [inSgpr(v2s16), inVgpr(v2s16)];
  const lowMask = (move: Opcode): Output => out(move, 0xffffn);
  const withZero = [
    rule(pair(0, y, scalar), out(Op.S_LSHL_B32, y, 16n)),
    rule(pair(0, y, vector), out(Op.V_LSHLREV_B32_e64, 16n, y)),
    rule(pair(x, 0, scalar), out(Op.S_AND_B32, lowMask(Op.S_MOV_B32), x)),
    rule(pair(x, 0, vector), out(Op.V_AND_B32_e64, lowMask(Op.V_MOV_B32_e32), x)),
  ];
  if (!gpu.hasPackedInsts) return withZero;
  return [
    ...withZero,
    rule(pair(upper(x), upper(y), scalar), out(Op.S_PACK_HH_B32_B16, x, y)),
    rule(pair(x, upper(y), scalar), out(Op.S_PACK_LH_B32_B16, x, y)),
    rule(pair(upper(x), upper(y), vector), out(Op.V_PERM_B32_e64, y, x, out(Op.S_MOV_B32, 0x07060302n))),
    rule(pair(x, upper(y), vector), out(Op.V_BFI_B32_e64, lowMask(Op.S_MOV_B32), x, y)),
    rule(pair(upper(x), y, vector), out(Op.V_ALIGNBIT_B32_opsel_e64, 0, y, 0, x, 0, 16n, 0, 0)),
    rule(pair(x, y, vector), out(Op.V_LSHL_OR_B32_e64, y, 16n, out(Op.V_AND_B32_e64, lowMask(Op.V_MOV_B32_e32), x))),
  ];
}

/** The same from words, whose high halves do not count. */
function truncatingPacks(): SelectionRule[] {
  const upper = (word: Term): Term => P.lshr(word, 16, { oneUse: true, type: s32 });
  const pair = (low: P.TermLike, high: P.TermLike, constraints = inSgpr(v2s16)): Node =>
    P.op(G.BUILD_VECTOR_TRUNC, [low, high], constraints);
  return [
    rule(pair(upper(x), upper(y)), out(Op.S_PACK_HH_B32_B16, x, y)),
    rule(pair(x, upper(y)), out(Op.S_PACK_LH_B32_B16, x, y)),
    rule(pair(upper(x), 0), out(Op.S_LSHR_B32, x, 16n)),
    rule(pair(x, y, inVgpr(v2s16)), out(Op.V_LSHL_OR_B32_e64, y, 16n, out(Op.V_AND_B32_e32, 0xffffn, x))),
  ];
}

function packs(gpu: Gpu, root: Opcode): SelectionRule[] {
  const pair = (low: P.TermLike, high: P.TermLike, constraints: Constraints): Node =>
    P.op(root, [low, high], constraints);
  const constant: Emitter = (b, m) => emit(b, moveTo(bankOf(m.fn, m.root.reg(0))), m.root.reg(0), pairConstant(m));
  const anyConstant = (name: string): Term =>
    P.custom(name, [], (reg, m) => halfConstant(m.fn, reg) !== undefined, { size: 8 });
  return [
    rule(pair(anyConstant('low'), anyConstant('high'), { type: v2s16 }), constant),
    rule(pair(x, P.undef({ throughCopies: true }), { type: v2s16 }), out(Pseudo.COPY, x)),
    ...(root === G.BUILD_VECTOR ? shortcuts(gpu, pair) : gpu.hasPackedInsts ? truncatingPacks() : []),
    ...(gpu.hasPackedInsts ? [rule(pair(x, y, inSgpr(v2s16)), out(Op.S_PACK_LL_B32_B16, x, y))] : []),
  ];
}

export function partRules(on: On): void {
  on([G.MERGE_VALUES, G.CONCAT_VECTORS, G.BUILD_VECTOR], (_, root) => [rule(P.op(root), merge, isInWords(1))]);
  on([G.BUILD_VECTOR, G.BUILD_VECTOR_TRUNC], packs);
  on(G.UNMERGE_VALUES, (_, root) => [
    rule(P.op(root), unmerge, isInWords(0)),
    rule(P.op(root, [], { type: s16 }), unmergeHalves, (m) => m.root.numOperands === 3),
  ]);
  on(G.EXTRACT, (_, root) => [
    rule(P.op(root), ...atPlace(0, (b, mi, index) => copyPart(b, mi.reg(0), mi.reg(1), index))),
  ]);
  on(G.INSERT, (_, root) => [
    rule(P.op(root), ...atPlace(2, (b, mi, index) => emit(b, Pseudo.INSERT_SUBREG, ...mi.regs(0, 3), index))),
  ]);
}
