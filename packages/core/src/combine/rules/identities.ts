// Operations that change nothing, and those whose result does not depend on their sources.
import { combine, combineGroup } from '../../contracts/combine-rules.js';
import type { Site } from '../../contracts/combine-site.js';
import { G } from '../../ir/generic-opcodes.js';
import { InstrFlag } from '../../ir/instr.js';
import { isVirtual } from '../../ir/register.js';
import { fadd, floatLiteral, fmul, mul, op, select, sub, xor, add } from '../../pattern/terms.js';
import { inner, x, xAgain, y, zero } from './slots.js';

function propagateCopy(site: Site): boolean {
  const { root, result } = site;
  const source = root.reg(1);
  if (!isVirtual(result) || !site.fn.regs.typeIf(result) || root.subReg(0) || root.subReg(1)) return false;
  return site.isInterchangeable(result, source) && site.replaceWith(source);
}

export const copies = combineGroup('copies', () => [
  combine('copy_prop', { match: op(G.COPY), apply: propagateCopy, examples: [add(op(G.COPY, [x]), y)] }),
]);

export const identities = combineGroup('identity_combines', () => [
  combine(
    'right_identity_zero',
    [G.ADD, G.SUB, G.OR, G.XOR, G.SHL, G.LSHR, G.ASHR, G.ROTL, G.ROTR, G.PTR_ADD].map((opcode) => ({
      match: op(opcode, [x, 0]),
      build: x,
    })),
  ),
  combine('right_identity_one', { match: mul(x, 1), build: x }),
  combine(
    'float_identity',
    { match: fmul(x, floatLiteral(1)), build: x },
    { match: fadd(x, floatLiteral(-0)), build: x },
    { match: fadd(x, floatLiteral(0), { flags: InstrFlag.NoSignedZeros }), build: x },
  ),
  combine(
    'left_zero',
    [G.MUL, G.SHL, G.LSHR, G.ASHR, G.SDIV, G.UDIV, G.SREM, G.UREM].map((opcode) => ({
      match: op(opcode, [zero, x]),
      build: zero,
    })),
  ),
  combine(
    'same_operands',
    [G.AND, G.OR].map((opcode) => ({ match: op(opcode, [x, xAgain], { commutes: false }), build: x })),
    { match: sub(x, xAgain), build: 0 },
    { match: xor(x, xAgain, { commutes: false }), build: 0 },
    { match: select(y, x, xAgain), build: x },
  ),
  combine(
    'idempotent',
    [G.FREEZE, G.FABS, G.FCANONICALIZE].map((opcode) => ({
      match: op(opcode, [op(opcode, [x], { as: inner })]),
      build: inner,
    })),
  ),
]);
