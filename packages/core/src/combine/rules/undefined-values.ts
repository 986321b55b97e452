// An undefined source may be taken to be whatever is most convenient.
import { G } from '../../ir/generic-opcodes.js';
import { s64 } from '../../ir/llt.js';
import * as E from '../../pattern/expression.js';
import { combine, combineGroup } from '../../contracts/combine-rules.js';
import type { Site } from '../../contracts/combine-site.js';
import { op, or, select, store, undef } from '../../pattern/terms.js';
import { SHIFTS, address, inner, v2s32, x, y } from './slots.js';

function undefineResults(site: Site): true {
  for (const result of site.root.regs(0, site.root.numDefs)) site.b.undef(result);
  return site.done();
}

const hasUndefinedSources = (site: Site): boolean =>
  site.root.regs(site.root.numDefs).every((source) => site.defOf(source, G.IMPLICIT_DEF));

export const undefinedValues = combineGroup('undef_combines', () => [
  combine(
    'propagate_undef',
    [G.ADD, G.SUB, G.XOR].map((opcode) => ({ match: op(opcode, [x, undef()]), build: undef() })),
    // The amount may be taken to be too large, if its type can hold such a one.
    SHIFTS.map((opcode) => ({
      match: op(opcode, [x, undef({ as: inner })]),
      when: [E.mask(E.bits(inner)).ge(E.bits(x))],
      build: undef(),
    })),
    { match: op(G.SUB, [undef(), x]), build: undef() },
    [G.TRUNC, G.ANYEXT, G.BITCAST].map((opcode) => ({ match: op(opcode, [undef()]), build: undef() })),
  ),
  combine(
    'undef_to_constant',
    [G.AND, G.MUL, G.SHL, G.UDIV, G.UREM].map((opcode) => ({ match: op(opcode, [undef(), x]), build: 0 })),
    { match: or(x, undef()), build: -1 },
  ),
  combine('select_by_undef', { match: select(undef(), x, y), build: x }),
  combine(
    'undef_parts',
    {
      match: op(G.BUILD_VECTOR),
      when: [hasUndefinedSources],
      apply: undefineResults,
      examples: [op(G.BUILD_VECTOR, [undef(), undef()], { type: v2s32 })],
    },
    {
      match: op(G.UNMERGE_VALUES),
      when: [hasUndefinedSources],
      apply: undefineResults,
      examples: [op(G.UNMERGE_VALUES, [undef({ type: s64 })], { results: 2, result: 1 })],
    },
  ),
  combine('store_of_undef', {
    match: store(undef(), address),
    // A later load may rely on the zeros that fill up the last byte.
    when: [({ root }) => root.mem.isSimple && root.mem.bits % 8 === 0],
    apply: (site) => site.done(),
    examples: [store(undef(), address)],
  }),
]);
