// Values that are put together only to be taken apart, and the other way round.
import { type RewriteSpec, combine, combineGroup } from '../../contracts/combine-rules.js';
import type { Site } from '../../contracts/combine-site.js';
import { isMerge, lastReg, resultsOf } from '../../ir/artifacts.js';
import { G } from '../../ir/generic-opcodes.js';
import { s16, s32, s64 } from '../../ir/llt.js';
import type { Opcode } from '../../ir/opcode.js';
import type { Node, Term } from '../../pattern/term.js';
import { anyext, intLiteral, op, undef, where, zext } from '../../pattern/terms.js';
import { v2s32, x, y } from './slots.js';

const cutsScalar = ({ root }: Site): boolean => root.type(0).isScalar && root.type(root.numOperands - 1).isScalar;

function forwardParts(site: Site): boolean {
  const { root, fn } = site;
  const join = fn.regs.def(lastReg(root));
  if (!join || !isMerge(join.opcode) || join.type(1) !== root.type(0)) return false;
  resultsOf(root).forEach((result, i) => site.forward(result, join.reg(1 + i)));
  return site.done();
}

function cutConstant(site: Site): boolean {
  const source = lastReg(site.root);
  const value = site.fn.regs.constant(source) ?? site.defOf(source, G.FCONSTANT)?.object(1, 'float').bits;
  if (value === undefined || !site.mayBuild(G.CONSTANT, [site.resultType])) return false;
  resultsOf(site.root).forEach((result, i) => site.b.constant(result, value >> BigInt(i * site.resultType.bits)));
  return site.done();
}

function keepLowPart(site: Site): boolean {
  const { root, fn, b } = site;
  if (resultsOf(root).some((result, i) => i > 0 && fn.regs.users(result, true).length > 0)) return false;
  if (!site.mayBuild(G.TRUNC, [site.resultType, b.typeOf(lastReg(root))])) return false;
  b.trunc(site.result, lastReg(root));
  return site.done();
}

function cutExtension(site: Site): boolean {
  const { root, b, resultType } = site;
  const narrow = site.defOf(lastReg(root), G.ZEXT)?.reg(1);
  if (narrow === undefined || b.typeOf(narrow).bits > resultType.bits) return false;
  if (b.typeOf(narrow) === resultType) site.forward(site.result, narrow);
  else if (site.mayBuild(G.ZEXT, [resultType, b.typeOf(narrow)])) b.zext(site.result, narrow);
  else return false;
  const zero = b.constant(resultType, 0);
  for (const result of resultsOf(root).slice(1)) site.forward(result, zero);
  return site.done();
}

function rejoin(site: Site): boolean {
  const { root } = site;
  const unmerge = site.defOf(root.reg(1), G.UNMERGE_VALUES);
  if (unmerge?.numOperands !== root.numOperands) return false;
  return resultsOf(unmerge).every((part, i) => part === root.reg(1 + i)) && site.replaceWith(lastReg(unmerge));
}

export const parts = combineGroup('merge_combines', () => {
  const part = (source: Term, result: number): Node =>
    op(G.UNMERGE_VALUES, [source], { results: 2, result, type: s32 });
  const unmerge = op(G.UNMERGE_VALUES);
  const wide = where(x, { type: s64 });
  const vector = where(x, { type: v2s32 });
  const rejoined = (opcode: Opcode, whole: Term): RewriteSpec => ({
    match: op(opcode),
    apply: rejoin,
    examples: [op(opcode, [part(whole, 0), part(whole, 1)], { type: whole.type })],
  });
  return [
    combine('unmerge_of_merge', {
      match: unmerge,
      apply: forwardParts,
      examples: [
        part(op(G.MERGE_VALUES, [x, y], { type: s64 }), 1),
        part(op(G.BUILD_VECTOR, [x, y], { type: v2s32 }), 0),
      ],
    }),
    combine('unmerge_of_constant', {
      match: unmerge,
      when: [cutsScalar],
      apply: cutConstant,
      examples: [part(intLiteral(-0x123456789n, { type: s64 }), 1)],
    }),
    combine('unmerge_to_trunc', { match: unmerge, when: [cutsScalar], apply: keepLowPart, examples: [part(wide, 0)] }),
    combine('unmerge_of_zext', {
      match: unmerge,
      when: [cutsScalar],
      apply: cutExtension,
      examples: [part(zext(x, { type: s64 }), 1), part(zext(where(x, { type: s16 }), { type: s64 }), 0)],
    }),
    combine('merge_of_unmerge', rejoined(G.MERGE_VALUES, wide), rejoined(G.BUILD_VECTOR, vector)),
    combine(
      'merge_to_extension',
      { match: op(G.MERGE_VALUES, [x, 0]), build: zext(x) },
      { match: op(G.MERGE_VALUES, [x, undef()]), build: anyext(x) },
    ),
  ];
});
