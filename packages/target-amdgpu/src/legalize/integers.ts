// Integer arithmetic and comparisons. The hardware computes on 32 bits and, from GFX8, on 16; it compares 64.
import { G, LLT, s1, s8, s16, s32, s64 } from '@gisel/core';
import { type RuleBook, divideInLoop } from '@gisel/core/target';
import type { Gpu } from '../gpu.js';
import { divide } from './divide.js';
import { multiplyByMads } from './multiply.js';
import { halves, inPairs, smallest } from './packed.js';
import { isPointer, v2s16 } from './types.js';
import { CONDITIONS } from './values.js';

const v2s8 = LLT.vector(2, s8);

export function integerRules(rules: RuleBook, gpu: Gpu): void {
  const { on } = rules;
  const native = [s32, ...halves(gpu)];
  const packed = gpu.hasPackedInsts;

  inPairs(on(G.ADD, G.SUB, G.MUL).legal({ value: native }), packed)
    .atLeast('value', smallest(gpu))
    .roundToMultiple('value', s32);
  if (gpu.hasMad64) on(G.MUL).custom(multiplyByMads);
  on(G.ADD, G.SUB, G.MUL).atMost('value', s32);

  on(G.UMULH).atMost('value', s32, { value: ({ bits }) => bits % 32 === 0 });
  const highHalves = on(G.UMULH, G.SMULH).legal({ value: s32 });
  if (packed) highHalves.noLongerThan('value', v2s8).lower({ value: v2s8 });
  highHalves.scalarize('value').lower();

  on(G.SDIV, G.UDIV, G.SREM, G.UREM, G.SDIVREM, G.UDIVREM)
    .custom(divide, { value: [s32, s64] })
    .scalarize('value')
    .atLeast('value', s32)
    .roundToPowerOf2('value');
  on(G.SDIV, G.UDIV, G.SREM, G.UREM).custom(divideInLoop);
  on(G.SDIVREM, G.UDIVREM).lower();

  const extremes = on(G.SMIN, G.SMAX, G.UMIN, G.UMAX, G.ABS).legal({ value: native });
  if (packed) extremes.noLongerThan('value', v2s16);
  extremes.atLeast('value', smallest(gpu)).roundToPowerOf2('value').scalarize('value').lower();
  on(G.ABDS, G.ABDU).scalarize('value').lower();

  on(G.ICMP)
    .legal({ result: CONDITIONS, source: [s32, s64] }, { result: CONDITIONS, source: isPointer })
    .legal(gpu.has16BitInsts && { result: s1, source: s16 })
    .roundToPowerOf2('source')
    .clamp('source', s32, s64)
    .scalarize('result');
  on(G.SCMP, G.UCMP).scalarize('result').lower();

  overflowRules(rules, gpu);
}

function overflowRules({ on, byDefault }: RuleBook, gpu: Gpu): void {
  on(G.UADDO, G.USUBO, G.UADDE, G.USUBE, G.SADDE, G.SSUBE)
    .legal({ value: s32, carry: CONDITIONS })
    .clamp('value', s32)
    .scalarize('value');
  on(G.SADDO, G.SSUBO).lower();
  on(G.UMULO, G.SMULO).scalarize('value').atLeast('value', s32).lower();

  // The clamp bit saturates unsigned sums from GFX8, and signed ones from GFX9.
  const sums = on(G.UADDSAT, G.USUBSAT, G.SADDSAT, G.SSUBSAT);
  if (gpu.hasPackedInsts) {
    inPairs(sums.legal({ value: [s32, s16, v2s16] }).lanesAtLeast('value', s16)).roundToPowerOf2('value', 32);
  } else if (gpu.hasIntClamp) {
    on(G.UADDSAT, G.USUBSAT)
      .legal({ value: [s32, s16] })
      .atLeast('value', s16)
      .roundToPowerOf2('value');
  }
  for (const chain of [byDefault(G.UADDSAT, G.USUBSAT, G.SADDSAT, G.SSUBSAT), on(G.USHLSAT, G.SSHLSAT)])
    chain.atLeast('value', smallest(gpu)).scalarize('value').lower();
  on(G.TRUNC_SSAT_S, G.TRUNC_SSAT_U, G.TRUNC_USAT_U).lower();
  on(G.SMULFIX, G.UMULFIX, G.SMULFIXSAT, G.UMULFIXSAT).scalarize('value').lower();
  on(G.SDIVFIX, G.UDIVFIX, G.SDIVFIXSAT, G.UDIVFIXSAT).scalarize('value').lower();
}
