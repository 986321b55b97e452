// Extensions, truncations and casts that follow one another.
import { G } from '../../ir/generic-opcodes.js';
import * as E from '../../pattern/expression.js';
import { combine, combineGroup } from '../../contracts/combine-rules.js';
import { anyext, bitcast, op, sext, sextInReg, trunc, where, zext } from '../../pattern/terms.js';
import { EXTENSIONS, c, d, inner, r, scalarC, x } from './slots.js';

export const casts = combineGroup('cast_combines', () => {
  const result = { as: r };
  const likeResult = where(x, { like: r });
  return [
    combine(
      'cast_round_trip',
      { match: anyext(trunc(likeResult), result), build: x },
      EXTENSIONS.map((extension) => ({ match: trunc(op(extension, [likeResult]), result), build: x })),
      { match: bitcast(bitcast(likeResult), result), build: x },
      { match: op(G.FPTRUNC, [op(G.FPEXT, [likeResult])], result), build: x },
    ),
    combine(
      'merge_extensions',
      EXTENSIONS.map((extension) => ({
        match: anyext(op(extension, [x], { oneUse: true })),
        build: op(extension, [x]),
      })),
      { match: zext(zext(x, { oneUse: true })), build: zext(x) },
      { match: sext(sext(x, { oneUse: true })), build: sext(x) },
    ),
    combine(
      'trunc_of_extension',
      EXTENSIONS.flatMap((extension) => {
        const match = trunc(op(extension, [x], { oneUse: true }), result);
        return [
          { match, when: [E.bits(x).lt(E.bits(r))], build: op(extension, [x]) },
          { match, when: [E.bits(x).gt(E.bits(r))], build: trunc(x) },
        ];
      }),
    ),
    combine('merge_truncations', { match: trunc(trunc(x)), build: trunc(x) }),
    combine('sext_of_trunc', {
      match: sext(trunc(likeResult, { as: inner }), result),
      build: sextInReg(x, E.bits(inner)),
    }),
    combine(
      'merge_sext_inreg',
      { match: sextInReg(sextInReg(x, c, { as: inner }), d), when: [E.unsigned(c).le(E.unsigned(d))], build: inner },
      { match: sextInReg(sextInReg(x, c), d), when: [E.unsigned(c).gt(E.unsigned(d))], build: sextInReg(x, d) },
    ),
    /** The low bits of these depend only on the low bits of their sources. */
    combine(
      'narrow_binop',
      [G.ADD, G.SUB, G.MUL, G.AND, G.OR, G.XOR].map((opcode) => ({
        match: trunc(op(opcode, [x, scalarC], { oneUse: true }), result),
        build: op(opcode, [trunc(x, { like: r }), E.unsigned(scalarC)]),
      })),
    ),
  ];
});
