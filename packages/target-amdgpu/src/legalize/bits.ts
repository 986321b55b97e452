// Logic, shifts, bit fields, bit counts and reversals.
import { G, type Opcode, s1, s16, s32, s64 } from '@gisel/core';
import { type Expansion, type NewType, type RuleBook, ValueTracker } from '@gisel/core/target';
import type { Gpu } from '../gpu.js';
import { AG } from '../instructions/generic.js';
import { halves, inPairs, smallest } from './packed.js';
import { isSmallOddVector, oneMoreLane, v2s16, v2s32, v4s16 } from './types.js';

const WORDS = [s32, s64];

/** As many lanes as spread a vector evenly over pairs of registers. */
const pairOfRegisters: NewType<'value'> = ({ value }) =>
  value.withLanes(Math.floor((value.lanes + 1) / Math.ceil(value.bits / 64)));

export function bitRules(rules: RuleBook, gpu: Gpu): void {
  const { on } = rules;
  on(G.AND, G.OR, G.XOR)
    .legal({ value: [s1, s16, s32, s64, v2s16, v4s16, v2s32] })
    .clamp('value', s32, s64)
    .pad('value', oneMoreLane('value'), { value: isSmallOddVector })
    .split('value', pairOfRegisters, ({ value }) => value.isVector && value.bits > 64 && value.elementBits < 64)
    .roundToPowerOf2('value')
    .scalarize('value');

  on(G.BITREVERSE).legal({ value: WORDS }).atLeast('value', s32).roundToPowerOf2('value').atMost('value', s64);
  on(G.BITREVERSE).scalarize('value');

  // V_PERM_B32, which came with the 16-bit instructions, swaps bytes of either size.
  const swaps = on(G.BSWAP).legal({ value: gpu.has16BitInsts ? [s16, s32, v2s16] : s32 });
  inPairs(swaps, gpu.has16BitInsts)
    .lower(!gpu.has16BitInsts && { value: ({ bits }) => bits < 32 })
    .roundToPowerOf2('value');
  rules.byDefault(G.BSWAP).clamp('value', s16, s32);

  shiftRules(rules, gpu);
  countRules(rules);
}

/** The start and the width count modulo the size of the value, but the scalar unit reads more bits of them. */
const wrapField: Expansion = (b, mi) => {
  const { bits } = mi.type(0);
  for (const i of [3, 4]) {
    const isInRange = ValueTracker.of(b.fn).knownBits(mi.reg(i)).leadingZeros >= 32 - Math.log2(bits);
    if (!isInRange) mi.setReg(i, b.withConstant(G.AND, mi.reg(i), bits - 1));
  }
  b.keep();
};

function shiftRules({ on, intrinsic }: RuleBook, gpu: Gpu): void {
  const packed = gpu.hasPackedInsts;
  const shifts = on(G.SHL, G.LSHR, G.ASHR).legal({ value: WORDS, amount: s32 });
  for (const type of halves(gpu)) shifts.legal({ value: type, amount: type });
  if (packed) shifts.noLongerThan('value', v2s16);
  if (gpu.has16BitInsts) {
    shifts.atLeast('amount', s16, { value: ({ bits }) => bits <= 16 }).atMost('amount', s16, { value: s16 });
  }
  shifts
    .clamp('amount', s32)
    .roundToPowerOf2('value', smallest(gpu).bits)
    .clamp('value', smallest(gpu), s64)
    .scalarize('value');

  const extensions = on(G.SEXT_INREG)
    .legal({ value: WORDS })
    .lower(packed && { value: v2s16 });
  inPairs(extensions, packed).clamp('value', s32, s64).lower();

  on(G.FSHR).legal({ value: s32, amount: s32 });
  on(G.FSHL, G.FSHR).lower(packed && { value: v2s16, amount: v2s16 });
  inPairs(on(G.FSHR)).lower();
  inPairs(on(G.FSHL), packed).lower();
  on(G.ROTL, G.ROTR).scalarize('value').lower();

  for (const name of ['sbfe', 'ubfe']) intrinsic(`llvm.amdgcn.${name}`, wrapField);
  on(G.SBFX, G.UBFX)
    .legal({ value: WORDS, amount: s32 })
    .clamp('amount', s32)
    .atLeast('value', s32)
    .roundToPowerOf2('value')
    .scalarize('value')
    .lower();
}

/** The hardware's searches give -1 for zero, which as an unsigned number is more than any count. */
function countZeros(search: Opcode): Expansion {
  return (b, mi) => b.withConstant(G.UMIN, b.unary(search, s32, mi.reg(1)), mi.type(1).bits, mi.reg(0));
}

const countLeadingZerosAtTop: Expansion = (b, mi) => {
  const room = b.constant(s32, 32 - mi.type(1).bits);
  b.resize(G.ZEXT, mi.reg(0), b.unary(AG.FFBH_U32, s32, b.shl(s32, b.anyext(s32, mi.reg(1)), room)));
};

function countRules({ on }: RuleBook): void {
  on(G.CTPOP, G.CTLZ_ZERO_UNDEF, G.CTTZ_ZERO_UNDEF).legal({ result: s32, source: WORDS });
  on(G.CTLZ_ZERO_UNDEF).custom(countLeadingZerosAtTop, { source: (type) => type.isScalar && type.bits < 32 });
  on(G.CTPOP).clamp('result', s32).roundToPowerOf2('source', 32);
  on(G.CTPOP, G.CTLZ, G.CTTZ, G.CTLZ_ZERO_UNDEF, G.CTTZ_ZERO_UNDEF)
    .scalarize('result')
    .clamp('result', s32)
    .atLeast('source', s32)
    .roundToPowerOf2('source')
    .atMost('source', s64);
  on(G.CTLZ).custom(countZeros(AG.FFBH_U32));
  on(G.CTTZ).custom(countZeros(AG.FFBL_B32));
}
