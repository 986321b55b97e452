// Lanes that are known where they are read.
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { NO_REG, type Reg } from '../../ir/register.js';
import * as E from '../../pattern/expression.js';
import { type Guard, combine, combineGroup } from '../../contracts/combine-rules.js';
import type { Site } from '../../contracts/combine-site.js';
import type { Node, Term } from '../../pattern/term.js';
import { bitcast, lshr, op, trunc, undef, where } from '../../pattern/terms.js';
import { c, inner, isScalar, r, v2s32, x, xAgain, y, z } from './slots.js';

const isLittleEndian: Guard = ({ fn }) => !fn.machine.dataLayout.isBigEndian;

/** Insertions at constant places into a vector whose other lanes are known, or all overwritten. */
function gatherInsertions(site: Site): boolean {
  const { root, b, resultType } = site;
  const { regs } = site.fn;
  const isContinued = regs.hasOneUse(site.result) && regs.users(site.result)[0].opcode === G.INSERT_VECTOR_ELT;
  if (isContinued || !site.mayBuild(G.BUILD_VECTOR, [resultType, resultType.element])) return false;
  const lanes = new Array<Reg>(resultType.lanes).fill(NO_REG);
  let base: Instr | undefined = root;
  for (let steps = 0; base?.opcode === G.INSERT_VECTOR_ELT; base = regs.def(base.reg(1))) {
    const index = Number(regs.constant(base.reg(3)) ?? -1);
    if (index < 0 || index >= lanes.length || steps++ > 2 * lanes.length) return false;
    lanes[index] ||= base.reg(2);
  }
  const known = base?.opcode === G.BUILD_VECTOR ? base : undefined;
  if (!known && base?.opcode !== G.IMPLICIT_DEF && lanes.includes(NO_REG)) return false;
  let filler: Reg | undefined;
  b.merge(
    site.result,
    lanes.map((lane, i) => lane || (known?.reg(1 + i) ?? (filler ??= b.undef(resultType.element)))),
  );
  return site.done();
}

function spellOutShuffle(site: Site): boolean {
  const { root, b } = site;
  const { element, isVector } = root.type(1);
  const lanes = [1, 2].flatMap((i) => (isVector ? b.unmerge(element, root.reg(i)) : root.reg(i)));
  const chosen = root.object(3, 'shuffle-mask').lanes.map((lane) => (lane < 0 ? b.undef(element) : lanes[lane]));
  if (chosen.length === 1) b.copy(site.result, chosen[0]);
  else b.merge(site.result, chosen);
  return site.done();
}

export const vectors = combineGroup('vector_combines', () => {
  const pair = (a: Term, b: Term): Node => op(G.BUILD_VECTOR, [a, b]);
  const insert = (vector: Term, lane: Term, index: number): Node =>
    op(G.INSERT_VECTOR_ELT, [vector, lane, index], { type: v2s32 });
  const whole = bitcast(where(x, { like: r }), { type: isScalar });
  const high = lshr(bitcast(xAgain, { type: isScalar }), c);
  const isLaneWidth = E.unsigned(c).eq(E.bits(r));
  const packed = bitcast(pair(where(x, { like: r }), y), { type: isScalar });
  return [
    combine('extract_of_build_vector', {
      match: op(G.EXTRACT_VECTOR_ELT, [op(G.BUILD_VECTOR, [], { as: inner }), c]),
      when: [(site) => site.int(c) >= 0 && site.int(c) < site.type(inner).lanes],
      apply: (site) => site.replaceWith(site.instr(inner).reg(1 + site.int(c))),
      examples: [op(G.EXTRACT_VECTOR_ELT, [where(pair(x, y), { type: v2s32 }), 1])],
    }),
    combine('extract_past_the_end', {
      match: op(G.EXTRACT_VECTOR_ELT, [x, c]),
      when: [(site) => site.int(c) < 0 || site.int(c) >= site.type(x).lanes],
      apply(site) {
        site.b.undef(site.result);
        return site.done();
      },
      examples: [op(G.EXTRACT_VECTOR_ELT, [where(x, { type: v2s32 }), 2])],
    }),
    combine('extract_of_insert', {
      match: op(G.EXTRACT_VECTOR_ELT, [op(G.INSERT_VECTOR_ELT, [x, y, c]), c]),
      build: y,
    }),
    combine('insertions_to_build_vector', {
      match: op(G.INSERT_VECTOR_ELT),
      apply: gatherInsertions,
      examples: [insert(insert(undef(), x, 1), y, 0), insert(pair(x, y), z, 1), insert(undef(), x, 0)],
    }),
    /** Both lanes of a vector, cut out of its bits and joined again. */
    combine(
      'rebuilt_vector',
      {
        match: op(G.BUILD_VECTOR, [trunc(whole), trunc(high)], { as: r }),
        when: [isLaneWidth, isLittleEndian],
        build: x,
      },
      { match: op(G.BUILD_VECTOR_TRUNC, [whole, high], { as: r }), when: [isLaneWidth, isLittleEndian], build: x },
    ),
    combine(
      'lane_of_packed_bits',
      { match: trunc(packed, { as: r }), when: [isLittleEndian], build: x },
      { match: trunc(lshr(packed, c), { as: r }), when: [isLaneWidth, isLittleEndian], build: y },
    ),
  ];
});

/** For processors that keep each lane in a register of its own. It is not among the generic groups. */
export const scalarShuffles = combineGroup('scalar_shuffles', () => {
  const mask: Term = { kind: 'object-literal', value: { kind: 'shuffle-mask', lanes: [3, 0] } };
  return [
    combine('shuffle_to_build_vector', {
      match: op(G.SHUFFLE_VECTOR),
      when: [(site) => site.stage === 'beforeLegalize'],
      apply: spellOutShuffle,
      examples: [op(G.SHUFFLE_VECTOR, [where(x, { type: v2s32 }), y, mask], { type: v2s32 })],
    }),
  ];
});
