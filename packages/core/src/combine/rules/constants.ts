// Operations on constants are done now, and a lone constant goes on the right, where other rules look for it.
import { FloatConstant, floatFormatOfSize } from '../../ir/float.js';
import { FLOAT_FOLDS, foldInteger } from '../../ir/fold.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import type { Opcode } from '../../ir/opcode.js';
import { IntPredicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import * as E from '../../pattern/expression.js';
import { type RewriteSpec, combine, combineGroup } from '../../contracts/combine-rules.js';
import type { Site } from '../../contracts/combine-site.js';
import { anyext, floatLiteral, icmp, op, sext, trunc, zext } from '../../pattern/terms.js';
import { splatSource } from '../../pattern/values.js';
import { k, l, scalarC, scalarD, x } from './slots.js';

function foldIntegers(site: Site): boolean {
  const { opcode } = site.root;
  const right =
    opcode.roles[1] === 'amount' ? BigInt.asUintN(site.type(scalarD).bits, site.big(scalarD)) : site.big(scalarD);
  const value = foldInteger(opcode, site.big(scalarC), right, site.resultType.bits);
  if (value === undefined) return false;
  site.b.constant(site.result, value);
  return site.done();
}

function floatFold(opcode: Opcode, compute: (a: number, b: number) => number): RewriteSpec {
  const arity = opcode.operands.length - 1;
  const sources = [k, l].slice(0, arity);
  // What becomes of NaNs and denormals is the processor's affair.
  const isOrdinary = (value: FloatConstant): boolean => value.format.bits <= 64 && !value.isNaN && !value.isDenormal;
  return {
    match: op(opcode, sources, { commutes: false }),
    apply(site) {
      const values = sources.map((source) => site.float(source));
      const format = floatFormatOfSize(site.resultType.bits);
      if (
        !format ||
        !values.every((value) => isOrdinary(value) && value.format === floatFormatOfSize(value.format.bits))
      )
        return false;
      const result = FloatConstant.of(format, compute(values[0].value, values[arity - 1].value));
      if (!isOrdinary(result)) return false;
      site.b.fconstant(site.result, result);
      return site.done();
    },
    examples: [op(opcode, [floatLiteral(7.5), floatLiteral(-0.375)].slice(0, arity))],
  };
}

/** A constant, or a vector of them in which lanes may be undefined. */
export function isConstant(site: Site, reg: Reg, opcodes: readonly Opcode[]): boolean {
  const def = site.fn.regs.def(site.fn.regs.skipCopies(reg));
  if (def?.opcode !== G.BUILD_VECTOR) return opcodes.some((opcode) => def?.opcode === opcode);
  return def.regs(1).every((lane) => [G.IMPLICIT_DEF, ...opcodes].some((opcode) => site.defOf(lane, opcode)));
}

function exchange(mi: Instr, first: number): true {
  const reg = mi.reg(first);
  mi.setReg(first, mi.reg(first + 1)).setReg(first + 1, reg);
  return true;
}

function constantGoesRight(opcode: Opcode, kind: Opcode): RewriteSpec {
  const first = opcode.operands.length - 2;
  const holdsConstant = ({ fn: { regs }, root }: Site, i: number): boolean =>
    (kind === G.FCONSTANT || !root.type(i).isVector) &&
    splatSource(regs, regs.skipCopies(root.reg(i)), kind, 'defined') !== undefined;
  const operands = [kind === G.CONSTANT ? 5 : floatLiteral(2.5), x];
  return {
    match: op(opcode),
    when: [(site) => holdsConstant(site, first) && !holdsConstant(site, first + 1)],
    apply({ root }) {
      if (opcode === G.ICMP) root.setObject(1, root.object(1, 'predicate').swapped);
      return exchange(root, first);
    },
    keepsFlags: true,
    examples: [opcode === G.ICMP ? icmp(IntPredicate.slt, 5, x) : op(opcode, operands)],
  };
}

export const constants = combineGroup('constant_combines', () => [
  combine(
    'constant_fold_binop',
    // prettier-ignore
    [
      G.ADD, G.SUB, G.MUL, G.AND, G.OR, G.XOR, G.SHL, G.LSHR, G.ASHR,
      G.SDIV, G.UDIV, G.SREM, G.UREM, G.SMIN, G.SMAX, G.UMIN, G.UMAX,
    ].map((opcode): RewriteSpec => ({
      match: op(opcode, [scalarC, scalarD], { commutes: false }),
      apply: foldIntegers,
      examples: [op(opcode, [-77, 5]), op(opcode, [1000, 7])],
    })),
  ),
  combine(
    'constant_fold_cast',
    { match: zext(scalarC), build: E.unsigned(scalarC) },
    { match: anyext(scalarC), build: E.unsigned(scalarC) },
    { match: sext(scalarC), build: E.signed(scalarC) },
    { match: trunc(scalarC), build: E.signed(scalarC) },
  ),
  combine(
    'constant_fold_float',
    floatFold(G.FNEG, (a) => -a),
    floatFold(G.FABS, Math.abs),
    floatFold(G.FSQRT, Math.sqrt),
    [...FLOAT_FOLDS].map(([opcode, compute]) => floatFold(opcode, compute)),
  ),
]);

export const operandOrder = combineGroup('operand_order', () => [
  combine(
    'constant_to_right',
    // prettier-ignore
    [
      G.ADD, G.MUL, G.AND, G.OR, G.XOR, G.SMIN, G.SMAX, G.UMIN, G.UMAX, G.UMULH, G.SMULH, G.UADDSAT, G.SADDSAT, G.ICMP,
    ].map((opcode) => constantGoesRight(opcode, G.CONSTANT)),
    [G.FADD, G.FMUL, G.FMINNUM, G.FMAXNUM, G.FMINNUM_IEEE, G.FMAXNUM_IEEE, G.FMINIMUM, G.FMAXIMUM].map((opcode) =>
      constantGoesRight(opcode, G.FCONSTANT),
    ),
  ),
]);
