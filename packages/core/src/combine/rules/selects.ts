// Choices whose condition or arms are constants.
import { G } from '../../ir/generic-opcodes.js';
import { type LLT, s1 } from '../../ir/llt.js';
import type { Opcode } from '../../ir/opcode.js';
import type { Reg } from '../../ir/register.js';
import * as E from '../../pattern/expression.js';
import { FAST_MATH, type RewriteSpec, combine, combineGroup } from '../../contracts/combine-rules.js';
import type { Site } from '../../contracts/combine-site.js';
import type { Term } from '../../pattern/term.js';
import {
  type TermLike,
  add,
  and,
  computed,
  floatLiteral,
  not,
  op,
  or,
  reg,
  select,
  sext,
  shl,
  zext,
} from '../../pattern/terms.js';
import { isConstant } from './constants.js';
import { DIVISIONS, isScalar, r, scalarC, scalarD, x, y, z } from './slots.js';

const condition = reg('condition', { type: s1 });

const CONSTANTS = [G.CONSTANT, G.FCONSTANT];

function isAllOrNothing(site: Site, arm: Reg): boolean {
  const value = site.fn.regs.constant(arm) ?? site.defOf(arm, G.FCONSTANT)?.object(1, 'float').bits;
  return value === 0n || value === -1n;
}

/** Whether the operation is safe on both arms, and will fold or simplify on each. */
function foldsOnArms(site: Site, side: number, other: Reg): boolean {
  const { opcode } = site.root;
  const arms = [site.reg(x), site.reg(y)];
  if (!arms.every((arm) => isConstant(site, arm, CONSTANTS))) return false;
  if (DIVISIONS.includes(opcode)) {
    const mayTrap = (divisor: Reg): boolean => [undefined, 0n, -1n].includes(site.fn.regs.constant(divisor));
    if ((side === 0 ? [other] : arms).some(mayTrap)) return false;
  }
  if (isConstant(site, other, CONSTANTS)) return true;
  return (opcode === G.AND || opcode === G.OR) && arms.every((arm) => isAllOrNothing(site, arm));
}

function intoArms(opcode: Opcode, example: (value: number) => TermLike): RewriteSpec[] {
  return [0, 1].map((side) => {
    const around = <T>(choice: T, other: T): T[] => (side === 0 ? [choice, other] : [other, choice]);
    const choice = select(reg('condition'), x, y, { oneUse: true });
    return {
      match: op(opcode, around<TermLike>(choice, z), { commutes: false }),
      when: [
        (site) => foldsOnArms(site, side, site.reg(z)),
        (site) => site.mayBuild(G.SELECT, [site.resultType, site.type(condition)]),
      ],
      apply(site) {
        const { b, resultType } = site;
        const [ifTrue, ifFalse] = [x, y].map((arm) => {
          const [left, right] = around(site.reg(arm), site.reg(z));
          return b.binary(opcode, resultType, left, right);
        });
        b.select(site.result, site.reg(condition), ifTrue, ifFalse, site.root.flags & FAST_MATH);
        return site.done();
      },
      examples: [op(opcode, around<TermLike>(select(condition, example(9), example(20)), example(3)))],
    };
  });
}

export const selects = combineGroup('select_combines', () => {
  const ifTrue = E.unsigned(scalarC);
  const ifFalse = E.unsigned(scalarD);
  const wraps = (value: E.Expr): E.Expr => value.and(E.mask(E.bits(r))).eq(0);
  const wide = { as: r, type: (type: LLT): boolean => isScalar(type) && type !== s1 };
  const spread = { like: r };
  const opposite = not(condition);
  const frozen = op(G.FREEZE, [x]);
  const log = (value: E.Expr): Term => computed(E.trailingZeros(value), spread);
  return [
    combine('select_by_constant', { match: select(0, x, y), build: y }, { match: select(1, x, y), build: x }),
    /** Arithmetic on the condition, which needs no choice. */
    combine(
      'select_of_constants',
      { match: select(condition, 1, 0, wide), build: zext(condition) },
      { match: select(condition, -1, 0, wide), build: sext(condition) },
      { match: select(condition, 0, 1, wide), build: zext(opposite) },
      { match: select(condition, 0, -1, wide), build: sext(opposite) },
      {
        match: select(condition, scalarC, scalarD, wide),
        when: [wraps(ifTrue.minus(ifFalse).minus(1))],
        build: add(zext(condition, spread), scalarD),
      },
      {
        match: select(condition, scalarC, scalarD, wide),
        when: [wraps(ifTrue.minus(ifFalse).plus(1))],
        build: add(sext(condition, spread), scalarD),
      },
      {
        match: select(condition, scalarC, 0, wide),
        when: [E.popCount(ifTrue).eq(1)],
        build: shl(zext(condition, spread), log(ifTrue)),
      },
      {
        match: select(condition, 0, scalarD, wide),
        when: [E.popCount(ifFalse).eq(1)],
        build: shl(zext(opposite, spread), log(ifFalse)),
      },
      { match: select(condition, -1, scalarD, wide), build: or(sext(condition, spread), scalarD) },
      { match: select(condition, scalarC, -1, wide), build: or(sext(opposite, spread), scalarC) },
    ),
    /** A select hides poison in the arm that it does not take, and logic does not: hence the freeze. */
    combine(
      'select_to_logic',
      { match: select(condition, 1, x, { type: s1 }), build: or(condition, frozen) },
      { match: select(condition, x, 0, { type: s1 }), build: and(condition, frozen) },
      { match: select(condition, x, 1, { type: s1 }), build: or(opposite, frozen) },
      { match: select(condition, 0, x, { type: s1 }), build: and(opposite, frozen) },
    ),
    combine(
      'binop_into_select',
      // prettier-ignore
      [
        G.ADD, G.PTR_ADD, G.SUB, G.AND, G.OR, G.XOR, G.SHL, G.LSHR, G.ASHR,
        G.SMIN, G.SMAX, G.UMIN, G.UMAX, ...DIVISIONS,
      ].flatMap((opcode) => intoArms(opcode, (value) => value)),
      [G.FADD, G.FSUB, G.FMUL, G.FDIV, G.FREM, G.FMINNUM, G.FMAXNUM, G.FMINIMUM, G.FMAXIMUM].flatMap((opcode) =>
        intoArms(opcode, floatLiteral),
      ),
    ),
  ];
});
