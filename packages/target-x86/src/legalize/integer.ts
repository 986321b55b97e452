// Integer arithmetic and branches, beyond what every processor has.
import { G, s32, s64 } from '@gisel/core';
import type { LegalityRules, RuleBook } from '@gisel/core/target';
import { INTEGERS, isAddress } from './types.js';

export const integerLegality: LegalityRules = (rules, subtarget) => {
  const { on } = rules;

  on(G.ABS, G.BSWAP, G.SDIV, G.UDIV, G.SREM, G.UREM).legal({ value: INTEGERS }).atLeast('value', s32);
  on(G.SMULH, G.UMULH, G.SDIVREM, G.UDIVREM).legal({ value: s64 });
  on(G.SDIVREM, G.UDIVREM).legal({ value: s32 });
  on(G.BITREVERSE, G.UADDSAT, G.SADDSAT, G.USUBSAT, G.SSUBSAT, G.USHLSAT, G.SSHLSAT)
    .lower({ value: INTEGERS })
    .atLeast('value', s32);
  on(G.UADDO, G.SADDO, G.USUBO, G.SSUBO, G.UMULO, G.SMULO, G.UADDE, G.SADDE, G.USUBE, G.SSUBE)
    .legal({ value: INTEGERS, carry: INTEGERS })
    .atLeast('value', s32)
    .atLeast('carry', s32, { value: INTEGERS });

  on(G.SEXT_INREG).legal({ value: INTEGERS }).atLeast('value', s32);
  shifts(rules);
  bitCounts(rules, subtarget.has('popcnt'), subtarget.has('lzcnt'), subtarget.has('bmi'));
  on(G.DEBUGTRAP, G.UBSANTRAP).legal();
  on(G.BRJT).legal({ address: isAddress, index: s64 });
  on(G.READCYCLECOUNTER).legal({ value: s64 });
};

function shifts({ on }: RuleBook): void {
  on(G.SHL, G.LSHR, G.ASHR, G.ROTL, G.ROTR, G.FSHL, G.FSHR)
    .legal({ value: INTEGERS, amount: INTEGERS })
    .atLeast('amount', s32, { value: INTEGERS });
  on(G.SHL, G.LSHR, G.ASHR).atLeast('value', s32);
}

function bitCounts({ on }: RuleBook, popcnt: boolean, lzcnt: boolean, tzcnt: boolean): void {
  const counts = [
    [G.CTLZ_ZERO_UNDEF, true],
    [G.CTTZ_ZERO_UNDEF, true],
    [G.CTLZ, lzcnt],
    [G.CTTZ, tzcnt],
    [G.CTPOP, popcnt],
  ] as const;
  for (const [opcode, isInstruction] of counts) {
    on(opcode).atLeast('source', s32);
    for (const type of INTEGERS) {
      const source = { source: type };
      on(opcode)
        .atLeast('result', type, source)
        .atMost('result', type, source)
        .legal(isInstruction && source)
        .lower(!isInstruction && source);
    }
  }
}
