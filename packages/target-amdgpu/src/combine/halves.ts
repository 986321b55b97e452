// A 64-bit value is two registers, and some operations on it touch only one.
import { G, s32, s64 } from '@gisel/core';
import { E, type Node, P, combine, combineGroup } from '@gisel/core/target';
import { c, x } from './slots.js';

const LOW = 0xffff_ffffn;
const HIGH = LOW << 32n;

const half = (result: number): Node => P.op(G.UNMERGE_VALUES, [x], { results: 2, result, type: s32 });
const join = (low: P.TermLike, high: P.TermLike): Node => P.op(G.MERGE_VALUES, [low, high]);
const wide = { type: s64 };

export const halfMasks = combineGroup('amdgpu_half_masks', () => {
  const [low, high] = [half(0), half(1)];
  return [
    combine(
      'mask_one_half',
      { match: P.and(x, LOW, wide), build: join(low, 0) },
      { match: P.and(x, HIGH, wide), first: [high], build: join(0, high) },
      { match: P.or(x, LOW, wide), first: [high], build: join(-1, high) },
      { match: P.or(x, HIGH, wide), build: join(low, -1) },
    ),
  ];
});

/** A 64-bit shift takes four times as long as a 32-bit one. */
export const halfShifts = combineGroup('amdgpu_half_shifts', () => {
  const [low, high] = [half(0), half(1)];
  const rest = E.unsigned(c).minus(32);
  const when = [rest.ge(0), rest.lt(32)];
  const raised = P.shl(low, rest);
  const sign = P.ashr(high, 31);
  return [
    combine(
      'shift_one_half',
      { match: P.shl(x, c, wide), when, first: [raised], build: join(0, raised) },
      { match: P.lshr(x, c, wide), when, build: P.zext(P.lshr(high, rest)) },
      { match: P.ashr(x, 63, wide), build: join(sign, sign) },
      { match: P.ashr(x, c, wide), when, first: [sign], build: join(P.ashr(high, rest), sign) },
    ),
  ];
});
