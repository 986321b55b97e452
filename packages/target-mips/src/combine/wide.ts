// Shorter ways to do 64-bit arithmetic in words than the legalizer's, which must work for any operands on any processor.
import { G, InstrFlag, IntPredicate, type Opcode, type Reg, s1, s8, s32, s64 } from '@gisel/core';
import { type CodeRewrite, P, type Site, combine, combineGroup } from '@gisel/core/target';
import { MIPS } from '../instructions/index.js';
import { isR6 } from '../subtarget.js';

export const wideArithmetic = combineGroup('mips_wide_combines', () => [
  combine('accumulate_product', [G.ADD, G.SUB].map(accumulation)),
  combine('whole_product', wholeProduct()),
  combine('shift_in_words', [G.SHL, G.LSHR, G.ASHR].map(shiftInWords)),
  combine('convert_as_signed', conversion()),
]);

/** How two factors can be read as words, if they can. */
function widening({ known }: Site, x: Reg, y: Reg): 'signed' | 'unsigned' | undefined {
  if (known.knownBits(x).leadingZeros >= 32 && known.knownBits(y).leadingZeros >= 32) return 'unsigned';
  return known.signBits(x) > 32 && known.signBits(y) > 32 ? 'signed' : undefined;
}

const products = (): ReturnType<typeof P.mul>[] =>
  [P.sext, P.zext].map((extend) => P.mul(extend(P.reg('x'), { type: s64 }), extend(P.reg('y'), { type: s64 })));

function accumulate(site: Site, opcode: Opcode, factors: readonly Reg[], sum: readonly Reg[]): true {
  const { b } = site;
  const words = factors.map((factor) => b.trunc(s32, factor));
  b.merge(site.result, b.insert(opcode, [s32, s32, ...words, ...sum]).regs(0, 2));
  return site.done();
}

function accumulation(operation: Opcode): CodeRewrite {
  const [x, y, sum] = [P.reg('x'), P.reg('y'), P.reg('sum', { type: s64 })];
  const [signed, unsigned] = products();
  const opcodes =
    operation === G.ADD
      ? { signed: MIPS.G_MIPS_MADD, unsigned: MIPS.G_MIPS_MADDU }
      : { signed: MIPS.G_MIPS_MSUB, unsigned: MIPS.G_MIPS_MSUBU };
  return {
    match: P.op(operation, [sum, P.mul(x, y, { oneUse: true })], { type: s64 }),
    apply(site) {
      const kind = isR6(site.fn.subtarget) ? undefined : widening(site, site.reg(x), site.reg(y));
      if (!kind) return false;
      return accumulate(site, opcodes[kind], [site.reg(x), site.reg(y)], site.b.unmerge(s32, site.reg(sum)));
    },
    examples: [P.op(operation, [sum, signed]), P.op(operation, [sum, unsigned])],
  };
}

function wholeProduct(): CodeRewrite {
  const [x, y] = [P.reg('x'), P.reg('y')];
  const [signed, unsigned] = products();
  const isAccumulated = ({ fn, result }: Site): boolean => {
    const user = fn.regs.hasOneUse(result) ? fn.regs.users(result)[0] : undefined;
    return user?.opcode === G.ADD || (user?.opcode === G.SUB && user.reg(2) === result);
  };
  return {
    match: P.mul(x, y, { type: s64 }),
    apply(site) {
      const { b } = site;
      const factors = [site.reg(x), site.reg(y)];
      const kind = widening(site, factors[0], factors[1]);
      if (!kind) return false;
      if (isR6(site.fn.subtarget)) {
        const [left, right] = factors.map((factor) => b.trunc(s32, factor));
        const high = b.binary(kind === 'signed' ? G.SMULH : G.UMULH, s32, left, right);
        b.merge(site.result, [b.mul(s32, left, right), high]);
        return site.done();
      }
      if (isAccumulated(site)) return false;
      const zero = b.constant(s32, 0);
      return accumulate(site, kind === 'signed' ? MIPS.G_MIPS_MADD : MIPS.G_MIPS_MADDU, factors, [zero, zero]);
    },
    examples: [signed, unsigned],
  };
}

/** Shifts both words by the low five bits of the amount, and lets the sixth say whether they then change places. */
function shiftInWords(opcode: Opcode): CodeRewrite {
  const [x, y] = [P.reg('x', { type: s64 }), P.reg('y')];
  const isLeft = opcode === G.SHL;
  const [forwards, backwards] = isLeft ? [G.SHL, G.LSHR] : [G.LSHR, G.SHL];
  return {
    match: P.op(opcode, [x, y]),
    when: [(site) => site.fn.regs.constant(site.reg(y)) === undefined],
    apply(site) {
      const { b } = site;
      const by = (operation: Opcode, value: Reg, constant: number): Reg =>
        b.binary(operation, s32, value, b.constant(s32, constant));
      const amount = b.resize(G.ZEXT, s32, site.reg(y));
      const within = by(G.AND, amount, 31);
      const halves = b.unmerge(s32, site.reg(x));
      const [outgoing, incoming] = isLeft ? halves : halves.reverse();
      const crossing = b.binary(backwards, s32, by(backwards, outgoing, 1), by(G.AND, b.not(s32, amount), 31));
      const funnelled = b.or(s32, b.binary(forwards, s32, incoming, within), crossing);
      const shifted = b.binary(opcode, s32, outgoing, within);
      const isLong = b.compare(IntPredicate.ne, s1, by(G.AND, amount, 32), b.constant(s32, 0));
      const fill = opcode === G.ASHR ? by(G.ASHR, outgoing, 31) : b.constant(s32, 0);
      const newIncoming = b.select(s32, isLong, shifted, funnelled);
      const newOutgoing = b.select(s32, isLong, fill, shifted);
      b.merge(site.result, isLeft ? [newOutgoing, newIncoming] : [newIncoming, newOutgoing]);
      return site.done();
    },
    examples: [P.op(opcode, [x, P.and(P.where(y, { type: s64 }), 63)])],
  };
}

/** The FPU converts only signed words. An unsigned one takes a detour through a 64-bit number. */
function conversion(): CodeRewrite {
  const x = P.reg('x', { type: (type) => type.isScalar && type.bits <= 32 });
  return {
    match: P.op(G.UITOFP, [x]),
    apply(site) {
      const { b, known } = site;
      const mayHaveTopBit = site.type(x) === s32 && known.knownBits(site.reg(x)).leadingZeros === 0;
      if (mayHaveTopBit && !site.root.has(InstrFlag.NonNegative)) return false;
      b.unary(G.SITOFP, site.result, b.resize(G.ZEXT, s32, site.reg(x)));
      return site.done();
    },
    examples: [
      P.op(G.UITOFP, [P.reg('x', { type: s8 })]),
      P.op(G.UITOFP, [P.lshr(P.reg('x'), 1)]),
      P.op(G.UITOFP, [P.reg('x')], { flags: InstrFlag.NonNegative }),
    ],
  };
}
