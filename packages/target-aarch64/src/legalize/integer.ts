// Integer arithmetic and branches, beyond what every processor has.
import { G, s32, s64 } from '@gisel/core';
import type { Expansion, LegalityRules } from '@gisel/core/target';
import { SCALARS, isAddress } from './types.js';

const words = { value: SCALARS };

const remainder: Expansion = (b, mi) => {
  const [[result, dividend, divisor], type] = [mi.regs(0), mi.type(0)];
  const quotient = b.binary(mi.opcode === G.SREM ? G.SDIV : G.UDIV, type, dividend, divisor);
  b.sub(result, dividend, b.mul(type, quotient, divisor));
};

const rotateLeft: Expansion = (b, mi) => {
  const type = mi.type(2);
  b.binary(G.ROTR, mi.reg(0), mi.reg(1), b.sub(type, b.constant(type, 0), mi.reg(2)));
};

/** `extr` takes a constant. */
const funnelShift: Expansion = (b, mi) => {
  const [[result, high, low, amount], type] = [mi.regs(0), mi.type(0)];
  const known = b.unsignedConstant(amount);
  const isLeft = mi.opcode === G.FSHL;
  if (high === low) b.binary(isLeft ? G.ROTL : G.ROTR, result, high, amount);
  else if (known === undefined) {
    const [by, rest] = [amount, b.not(mi.type(3), amount)].map((reg) => b.withConstant(G.AND, reg, type.bits - 1));
    const upper = isLeft ? b.shl(type, high, by) : b.shl(type, b.withConstant(G.SHL, high, 1), rest);
    b.or(result, upper, isLeft ? b.lshr(type, b.withConstant(G.LSHR, low, 1), rest) : b.lshr(type, low, by));
  } else {
    const by = Number(known % BigInt(type.bits));
    const down = isLeft ? type.bits - by : by;
    if (by === 0) b.copy(result, isLeft ? high : low);
    else b.or(result, b.withConstant(G.SHL, high, type.bits - down), b.withConstant(G.LSHR, low, down));
  }
};

export const integerLegality: LegalityRules = (rules) => {
  const { on } = rules;

  on(G.ABS, G.BSWAP, G.BITREVERSE, G.SDIV, G.UDIV, G.SEXT_INREG).legal(words).atLeast('value', s32);
  on(G.SREM, G.UREM).custom(remainder, words).atLeast('value', s32);
  on(G.SMULH, G.UMULH).legal({ value: s64 });
  on(G.UADDSAT, G.SADDSAT, G.USUBSAT, G.SSUBSAT, G.USHLSAT, G.SSHLSAT).lower(words).atLeast('value', s32);
  on(G.UADDO, G.SADDO, G.USUBO, G.SSUBO, G.UADDE, G.SADDE, G.USUBE, G.SSUBE)
    .legal({ ...words, carry: SCALARS })
    .atLeast('value', s32)
    .atLeast('carry', s32, words);

  on(G.SHL, G.LSHR, G.ASHR, G.ROTR, G.ROTL, G.FSHL, G.FSHR).atLeast('amount', s32, words).atMost('amount', s64, words);
  on(G.SHL, G.LSHR, G.ASHR, G.ROTR).legal({ ...words, amount: SCALARS });
  on(G.SHL, G.LSHR, G.ASHR).atLeast('value', s32);
  on(G.ROTL).custom(rotateLeft, words);
  on(G.FSHL, G.FSHR).custom(funnelShift, words);
  const counts = on(G.CTLZ, G.CTLZ_ZERO_UNDEF, G.CTTZ, G.CTTZ_ZERO_UNDEF, G.CTPOP).atLeast('source', s32);
  for (const source of SCALARS)
    counts.atLeast('result', source, { source }).atMost('result', source, { source }).legal({ source });
  on(G.DEBUGTRAP, G.UBSANTRAP).legal();
  on(G.BRJT).legal({ address: isAddress, index: s64 });
};
