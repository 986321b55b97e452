// A multi-way branch in the walk: one jump table, or a chain of comparisons.
import type { Block } from '../ir/block.js';
import { IntPredicate, type Predicate } from '../ir/predicate.js';
import { entriesOf, joinRuns, wholeTable } from '../switch/clusters.js';
import { type SwitchCase, tablePolicy } from '../switch/lower-switch.js';
import type { Leaf } from './operation.js';
import { Value } from './value.js';
import type { Walk } from './walk.js';

const SMALL = 2n ** 28n;

export function walkSwitch(
  walk: Walk,
  subject: Value,
  leaf: Leaf,
  cases: readonly SwitchCase[],
  fallback: Block,
): void {
  const { b, basics, fn } = walk;
  const constant = (value: bigint): Value => {
    const signed = BigInt.asIntN(leaf.type.bits, value);
    return signed > -SMALL && signed < SMALL
      ? Value.integer(Number(signed))
      : Value.constant(basics.exactInteger(leaf, signed));
  };
  const test = (predicate: Predicate, left: Value, right: bigint, target: Block): void => {
    const next = Object.assign(fn.createBlock(b.block), { name: b.block.name });
    walk.branch(basics.branchOnComparison(predicate, leaf), [left, constant(right)], target, next);
    walk.enter(next, true);
  };
  const runs = joinRuns(cases, leaf.type.bits);
  const policy = tablePolicy(fn);
  const clusters = policy ? wholeTable(runs, policy) : runs;
  if (clusters.length === 0) walk.ignore(subject);
  const value = clusters.length > 0 ? walk.offset(walk.compute(subject, [leaf]), 0, clusters.length, false) : subject;
  const distanceFrom = (low: bigint, uses: number): Value =>
    low === 0n
      ? walk.offset(value, 0, uses, false)
      : walk.apply(basics.subtract(leaf), [value, constant(low)], uses, false);

  for (const cluster of clusters) {
    const { low, high } = cluster;
    if ('runs' in cluster) {
      const index = distanceFrom(low, 2);
      test(IntPredicate.ugt, index, high - low, fallback);
      const targets = entriesOf(cluster, fallback);
      walk.apply(basics.dispatch(leaf), [index, walk.symbol(fn.createJumpTable(targets))], 0, false);
      for (const target of new Set(targets)) b.block.addSuccessor(target);
      return;
    }
    if (low === high) test(IntPredicate.eq, value, low, cluster.target);
    else test(IntPredicate.ule, distanceFrom(low, 1), high - low, cluster.target);
  }
  walk.jump(fallback);
}
