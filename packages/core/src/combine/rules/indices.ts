// The constant in an index, as in `a[i + 1]`, moves out to where the access adds it for free. Neighbouring elements
// then share one address.
import { usesAsAddress, foldsOffset } from '../../contracts/optimize-hints.js';
import { G } from '../../ir/generic-opcodes.js';
import { InstrFlag } from '../../ir/instr.js';
import type { Opcode } from '../../ir/opcode.js';
import * as E from '../../pattern/expression.js';
import { type Guard, type RewriteSpec, combine, combineGroup } from '../../contracts/combine-rules.js';
import type { NodeConstraints, Term } from '../../pattern/term.js';
import { computed, op, ptrAdd } from '../../pattern/terms.js';
import { evaluate } from '../evaluate.js';
import { address, inner, scalarC, scalarD, x, y } from './slots.js';

/** An address with more readers is not worth going through. */
const MOST_READERS = 8;

/** An extension, with the flag that lets it pass over a sum. */
const WIDENINGS: readonly [extension: Opcode | undefined, noWrap: number][] = [
  [undefined, 0],
  [G.SEXT, InstrFlag.NoSignedWrap],
  [G.ZEXT, InstrFlag.NoUnsignedWrap],
];

function splitIndex(sum: Opcode, [extension, noWrap]: (typeof WIDENINGS)[number], scale?: Opcode): RewriteSpec {
  const scaled = (index: Term, constraints: NodeConstraints): Term => {
    const widened = extension ? op(extension, [index], constraints) : index;
    return scale ? op(scale, [widened, scalarD]) : widened;
  };
  const addend = extension === G.ZEXT ? E.unsigned(scalarC) : E.signed(scalarC);
  const offset = scale === G.SHL ? addend.shl(E.unsigned(scalarD)) : scale ? addend.times(E.signed(scalarD)) : addend;
  const isFolded: Guard = (site) => {
    const { fn, result } = site;
    if (site.stage !== 'beforeLegalize' || fn.regs.useCount(result) > MOST_READERS) return false;
    const bytes = Number(evaluate(offset, site));
    // An address that is handed on has to add the offset, but then the sum is no longer needed.
    const isTraded = fn.regs.hasOneUse(site.reg(inner));
    return fn.regs
      .users(result)
      .every((user) => (user.opcode.isGeneric ? usesAsAddress(user, result) && foldsOffset(user, bytes) : isTraded));
  };
  const flags = sum === G.OR ? InstrFlag.Disjoint : noWrap;
  const index = extension ? y : inner;
  const width = E.bits(index);
  return {
    match: ptrAdd(address, scaled(op(sum, [x, scalarC], { flags, as: inner }), { as: y })),
    when: [width.eq(E.bits(address)), ...(scale === G.SHL ? [E.unsigned(scalarD).lt(width)] : []), isFolded],
    build: ptrAdd(ptrAdd(address, scaled(x, { like: y })), computed(offset, { like: index })),
  };
}

export const indices = combineGroup('index_combines', () => [
  combine(
    'split_index',
    [G.ADD, G.OR].flatMap((sum) =>
      WIDENINGS.flatMap((widening) => [undefined, G.SHL, G.MUL].map((scale) => splitIndex(sum, widening, scale))),
    ),
  ),
]);
