// Comparisons, which fill each lane with their answer, and the selections that read those.
import { type Builder, G, type Instr, IntPredicate, Outcome, type Predicate, type Reg } from '@gisel/core';
import type { Emitter, SelectionRule } from '@gisel/core/target';
import { BIT_SELECT, VECTOR_CONSTANT } from '../opcodes.js';
import { type Result, at, complementIn, emit, foldable, onBytes, onVectors, splatIn } from './operands.js';

/** By the outcomes for which they hold. Those that ask for less exist only against zero. */
const SIGNED = ['', 'EQ', 'GT', 'GE', 'LT', 'LE'];
const UNSIGNED = ['', 'EQ', 'HI', 'HS'];
const [UNEQUAL, ORDERED] = [Outcome.Less | Outcome.Greater, Outcome.Less | Outcome.Greater | Outcome.Equal];

const isComparison = (def: Instr | undefined): def is Instr => def?.opcode === G.ICMP || def?.opcode === G.FCMP;

/** Whether instructions compute it without an inversion. An integer is not zero if it shares a bit with itself. */
function isDirect(mi: Instr, predicate: Predicate): boolean {
  const testsBits = splatIn(mi, mi.reg(3)) === 0 && foldable(mi, mi.reg(2))?.opcode === G.AND;
  if (predicate === IntPredicate.ne) return splatIn(mi, mi.reg(3)) === 0;
  return predicate === IntPredicate.eq ? !testsBits : !(predicate.outcomes & Outcome.Unordered);
}

function emitDirect(b: Builder, result: Result, mi: Instr, { domain, outcomes }: Predicate): Reg {
  const [type, x, y] = [mi.type(0), mi.reg(2), mi.reg(3)];
  const [stem, words] = [domain === 'float' ? 'FCM' : 'CM', domain === 'unsigned' ? UNSIGNED : SIGNED];
  const simple = (dst: Result, wanted: number): Reg => {
    if (splatIn(mi, y) === 0 && (words === SIGNED || wanted === Outcome.Equal.valueOf()))
      return emit(b, at(stem + SIGNED[wanted], type, 'z'), dst, x);
    const swaps = wanted >= Outcome.Less.valueOf();
    return emit(b, at(stem + words[swaps ? wanted - 2 : wanted], type), dst, ...(swaps ? [y, x] : [x, y]));
  };
  if (outcomes === 0) return emit(b, type.bits === 64 ? 'MOVIdi' : 'MOVIv2di', result, 0);
  if (outcomes !== UNEQUAL && outcomes !== ORDERED) return simple(result, outcomes);
  if (domain === 'float')
    return emit(
      b,
      onBytes('ORR', type),
      result,
      simple(undefined, Outcome.Less),
      simple(undefined, outcomes ^ Outcome.Less),
    );
  const both = foldable(mi, x);
  return emit(b, at('CMTST', type), result, ...(both?.opcode === G.AND ? both.regs(1) : [x, x]));
}

function emitComparison(b: Builder, result: Reg, mi: Instr, predicate: Predicate): void {
  if (isDirect(mi, predicate)) emitDirect(b, result, mi, predicate);
  else emit(b, onBytes('NOT', mi.type(0)), result, emitDirect(b, undefined, mi, predicate.inverse));
}

/** Defines `result` as the opposite of `def`, if that is a comparison. */
export function selectInverse(b: Builder, result: Reg, def: Instr | undefined): boolean {
  if (isComparison(def)) emitComparison(b, result, def, def.object(1, 'predicate').inverse);
  return isComparison(def);
}

/** Of the three instructions, it takes the one that overwrites a source that nothing else reads. */
const bitSelect: Emitter = (b, { root, fn }) => {
  const [result, written, ...arms] = root.regs(0);
  const def = foldable(root, written);
  const inverse =
    isComparison(def) && !isDirect(def, def.object(1, 'predicate'))
      ? emitDirect(b, undefined, def, def.object(1, 'predicate').inverse)
      : complementIn(root, written);
  const [mask, [ifSet, ifClear]] = [inverse ?? written, inverse ? arms.reverse() : arms];
  const isSpare = (reg: Reg): boolean =>
    foldable(root, reg) !== undefined && fn.regs.def(reg)?.opcode !== VECTOR_CONSTANT;
  const isCarried = (reg: Reg): boolean =>
    isSpare(reg) && (fn.regs.def(reg)?.opcode.isPhi === true || !isSpare(written));
  if (isCarried(ifClear)) emit(b, onBytes('BIT', root.type(0)), result, ifClear, ifSet, mask);
  else if (isCarried(ifSet)) emit(b, onBytes('BIF', root.type(0)), result, ifSet, ifClear, mask);
  else emit(b, onBytes('BSL', root.type(0)), result, mask, ifSet, ifClear);
};

export const comparisonRules = (): SelectionRule[] => [
  ...onVectors((b, { root }) => emitComparison(b, root.reg(0), root, root.object(1, 'predicate')), G.ICMP, G.FCMP),
  ...onVectors(bitSelect, BIT_SELECT),
];
