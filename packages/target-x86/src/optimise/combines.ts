// Rewrites that suit x86-64, where any mask of 32 bits is an immediate and a short shift may be free in an address.
import { G, InstrFlag, IntPredicate, type Reg, s1, s32, s64 } from '@gisel/core';
import { type CombineGroup, E, P, type Site, combine, combineGroup, narrowMaskedOperation } from '@gisel/core/target';

const isLoneComparison = ({ fn: { regs } }: Site, reg: Reg): boolean =>
  regs.def(reg)?.opcode === G.ICMP && regs.hasOneUse(reg);

export const earlyCombines: CombineGroup = combineGroup('x86_early_combines', () => {
  const [first, second] = ['first', 'second'].map((name) => P.reg(name, { type: s1 }));
  const [x, y] = ['x', 'y'].map((name) => P.reg(name, { type: (type) => !type.isVector && type.bits <= 64 }));
  return [
    /** A sum goes into an address or into `lea`, and later rules need not keep the flag that says it is one. */
    combine('disjoint_or_to_add', {
      match: P.or(x, P.int('c'), { flags: InstrFlag.Disjoint }),
      build: P.add(x, P.int('c'), { flags: InstrFlag.NoSignedWrap | InstrFlag.NoUnsignedWrap }),
    }),
    /** Two conditional moves take less than making both conditions into numbers. */
    combine(
      'select_on_two_comparisons',
      [G.OR, G.AND].map((logic) => ({
        match: P.select(P.op(logic, [first, second], { oneUse: true }), x, y),
        when: [(site) => [first, second].every((slot) => isLoneComparison(site, site.reg(slot)))],
        apply(site) {
          const [outer, inner, ifTrue, ifFalse] = [first, second, x, y].map((slot) => site.reg(slot));
          const rest = site.b.select(site.resultType, inner, ifTrue, ifFalse);
          site.b.select(site.result, outer, logic === G.OR ? ifTrue : rest, logic === G.OR ? rest : ifFalse);
          return site.done();
        },
        examples: [P.select(P.op(logic, [P.icmp(IntPredicate.ult, x, y), P.icmp(IntPredicate.slt, x, 9)]), x, y)],
      })),
    ),
  ];
});

export const lateCombines: CombineGroup = combineGroup('x86_late_combines', () => {
  const x = P.reg('x', { type: [s32, s64] });
  const wide = P.reg('x', { type: s64 });
  const [down, up, mask] = [P.int('c'), P.int('d'), P.int('mask')];
  const [by, back, bits] = [down, up, mask].map((slot) => E.unsigned(slot));
  const once = { oneUse: true };
  return [
    /** A field that is moved up again is shifted only once. */
    combine('shift_field_once', {
      match: P.shl(P.and(P.lshr(x, down, once), mask, once), up),
      when: [back.gt(3), back.le(by), by.lt(E.bits(x)), E.bitLength(bits).plus(back).lt(32)],
      build: P.and(P.lshr(x, P.computed(by.minus(back), { like: down })), P.computed(bits.shl(back), { like: x })),
    }),
    /** As after the high half of a product. */
    combine('merge_shifts_across_trunc', {
      match: P.lshr(P.trunc(P.lshr(wide, down, once), { ...once, type: s32 }), up),
      when: [by.ge(32), by.lt(64), back.lt(32), by.plus(back).lt(64)],
      build: P.trunc(P.lshr(wide, P.computed(by.plus(back), { like: down }))),
    }),
    narrowMaskedOperation(),
  ];
});

export const x86Combines: readonly CombineGroup[] = [earlyCombines, lateCombines];
