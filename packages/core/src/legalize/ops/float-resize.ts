// Conversions between floating-point formats, from the arithmetic of the wider one.
import { callLibrary, floatValue } from '../../calls/library.js';
import { G } from '../../ir/generic-opcodes.js';
import { IntPredicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import type { Expansion } from '../../contracts/rewriter.js';
import { type Family, needs, recipes } from '../recipe.js';
import { layoutOf } from './float-layout.js';
import { modeOf } from './runtime-names.js';
import { floatExtended } from './uniform.js';

/** Moves the fields into place, and corrects the bias by a multiplication, which also normalises subnormals. */
const lowerExtension: Expansion = (b, mi) => {
  const type = mi.type(0);
  const [to, from] = [layoutOf(type), layoutOf(mi.type(1))];
  needs(!to.leadingBit && !from.leadingBit, 'formats with a hidden leading bit');
  const bits = b.zext(type, mi.reg(1));
  const magnitude = b.withConstant(G.AND, bits, from.signBit - 1n);
  const moved = b.withConstant(G.SHL, magnitude, to.fractionBits - from.fractionBits);
  const finite = b.fmul(type, moved, b.constant(type, to.power(to.bias - from.bias)));
  const isFinite = b.test(IntPredicate.ult, magnitude, from.infinity);
  const unsigned = b.select(type, isFinite, finite, b.withConstant(G.OR, moved, to.infinity));
  const sign = b.withConstant(G.SHL, b.xor(type, bits, magnitude), type.elementBits - mi.type(1).elementBits);
  b.or(mi.reg(0), unsigned, sign);
};

/** Rounds to nearest, ties to even: normal results as integers, and subnormal ones by adding a number with their ulp. */
const lowerTruncation: Expansion = (b, mi) => {
  const [narrow, type] = [mi.type(0), mi.type(1)];
  const [to, from] = [layoutOf(narrow), layoutOf(type)];
  needs(!to.leadingBit && !from.leadingBit, 'formats with a hidden leading bit');
  const dropped = from.fractionBits - to.fractionBits;
  const magnitude = b.withConstant(G.AND, mi.reg(1), from.signBit - 1n);
  const isOdd = b.withConstant(G.AND, b.withConstant(G.LSHR, magnitude, dropped), 1);
  const rebiased = b.withConstant(G.ADD, magnitude, (1n << BigInt(dropped - 1)) - 1n - from.power(-to.bias));
  const normal = b.trunc(narrow, b.withConstant(G.LSHR, b.add(type, rebiased, isOdd), dropped));
  const anchor = b.constant(type, from.power(1 - to.bias + dropped));
  const subnormal = b.trunc(narrow, b.fadd(type, magnitude, anchor));
  const below = (bound: bigint, ifSo: Reg, ifNot: Reg): Reg =>
    b.select(narrow, b.test(IntPredicate.ult, magnitude, bound), ifSo, ifNot);
  const huge = below(
    from.infinity + 1n,
    b.constant(narrow, to.infinity),
    b.constant(narrow, to.infinity | to.quietBit),
  );
  const unsigned = below(from.power(1 - to.bias), subnormal, below(from.power(to.bias + 1), normal, huge));
  const top = b.trunc(narrow, b.withConstant(G.LSHR, mi.reg(1), type.elementBits - narrow.elementBits));
  b.or(mi.reg(0), unsigned, b.withConstant(G.AND, top, to.signBit));
};

function resizeCall(verb: string): Expansion {
  return (b, mi) => {
    const name = `__${verb}${modeOf(mi.type(1), 'f')}${modeOf(mi.type(0), 'f')}2`;
    callLibrary(b, name, floatValue(mi.reg(0)), [floatValue(mi.reg(1))]);
  };
}

export const floatResizes: Family = [
  recipes([G.FPEXT], {
    widen: { source: floatExtended },
    lower: lowerExtension,
    libcall: resizeCall('extend'),
  }),
  recipes([G.FPTRUNC], {
    // Only the library follows the rounding mode, and raises the right exceptions.
    lower: (b, mi) => (b.fn.isStrictFloat ? resizeCall('trunc') : lowerTruncation)(b, mi),
    libcall: resizeCall('trunc'),
  }),
];
