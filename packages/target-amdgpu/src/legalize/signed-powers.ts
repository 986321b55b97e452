// The legalizer computes a power through a logarithm, which a negative base does not have and a half holds too roughly.
// Unless the power may be approximate, this pass asks it for that of the magnitude, as a single, and adds the sign.
import {
  Builder,
  FloatPredicate,
  G,
  type Instr,
  InstrFlag,
  type Opcode,
  type Pass,
  type Reg,
  s1,
  s32,
} from '@gisel/core';

const { oeq, ogt, olt, une } = FloatPredicate;

const POWERS: readonly Opcode[] = [G.FPOW, G.FPOWI];

function giveSign(b: Builder, mi: Instr): void {
  const type = mi.type(0).withElement(s32);
  const truth = type.withElement(s1);
  const single = (reg: Reg): Reg => (b.typeOf(reg) === type ? reg : b.unary(G.FPEXT, type, reg));
  const x = single(mi.reg(1));
  const y = mi.opcode === G.FPOW ? single(mi.reg(2)) : mi.reg(2);
  // The logarithm of 0 is infinite, whatever the flags say of the sources and the result.
  const magnitude = b.binary(mi.opcode, type, b.unary(G.FABS, type, x), y);
  const signed = b.binary(G.FCOPYSIGN, type, magnitude, x);
  let result: Reg;
  if (mi.opcode === G.FPOWI) result = b.select(type, b.trunc(s1, y), signed, magnitude);
  else {
    const testWhole = (predicate: typeof oeq, value: Reg): Reg =>
      b.compare(predicate, truth, b.unary(G.INTRINSIC_TRUNC, type, value), value);
    const isOdd = b.and(truth, testWhole(oeq, y), testWhole(une, b.fmul(type, y, b.fconstant(type, 0.5))));
    const isFiniteBelowZero = b.and(
      truth,
      b.compare(olt, truth, x, b.fconstant(type, 0)),
      b.compare(ogt, truth, x, b.fconstant(type, -Infinity)),
    );
    const isComplex = b.and(truth, isFiniteBelowZero, testWhole(une, y));
    result = b.select(type, isComplex, b.fconstant(type, NaN), b.select(type, isOdd, signed, magnitude));
  }
  b.replace(mi, type === mi.type(0) ? G.COPY : G.FPTRUNC, [mi.reg(0), result]);
}

export const signPowers: Pass = {
  name: 'amdgpu-sign-powers',
  run(fn) {
    if (!fn.mayContainAny(POWERS)) return;
    const b = new Builder(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        if (!POWERS.includes(mi.opcode) || mi.has(InstrFlag.ApproximateFunctions) || mi.type(0).elementBits > 32)
          continue;
        // A known integer exponent becomes multiplications.
        if (mi.opcode === G.FPOW || fn.regs.constant(mi.reg(2)) === undefined) giveSign(b.before(mi), mi);
      }
    }
  },
};
