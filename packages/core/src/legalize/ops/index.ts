// Finds the recipe for a decision, among those of all families.
import type { Decision } from '../../contracts/legalizer.js';
import type { Expansion } from '../../contracts/rewriter.js';
import type { Opcode } from '../../ir/opcode.js';
import { lazy } from '../../support/memo.js';
import type { Recipes } from '../recipe.js';
import { arithmetic } from './arithmetic.js';
import { atomics } from './atomic.js';
import { bitCounts } from './bit-count.js';
import { bitOrder } from './bit-order.js';
import { blockMemory } from './block-memory.js';
import { casts } from './cast.js';
import { comparisons } from './compare.js';
import { division } from './divide.js';
import { fixedPoint } from './fixed-point.js';
import { floatClasses } from './float-class.js';
import { floatConversions } from './float-convert.js';
import { floatLibrary } from './float-library.js';
import { floatResizes } from './float-resize.js';
import { floatRoundings } from './float-round.js';
import { floats } from './float.js';
import { funnelShifts } from './funnel-shift.js';
import { lanes } from './lane.js';
import { loadsAndStores } from './load-store.js';
import { merges } from './merge.js';
import { multiplication } from './multiply.js';
import { overflow } from './overflow.js';
import { reductions } from './reduce.js';
import { saturation } from './saturate.js';
import { shifts } from './shift.js';
import { slices } from './slice.js';
import { stack } from './stack.js';
import { padLanewise, splitLanewise } from './uniform.js';
import { values } from './value.js';

// prettier-ignore
const FAMILIES = [
  values, arithmetic, multiplication, division, overflow, saturation, comparisons, shifts, funnelShifts, bitCounts, bitOrder,
  casts, merges, slices, lanes, reductions, floats, floatClasses, floatConversions, floatResizes, floatRoundings, floatLibrary,
  loadsAndStores, blockMemory, atomics, stack, fixedPoint,
];

/** What holds for an opcode unless its family says otherwise. */
const LANEWISE: Recipes = { split: splitLanewise, pad: padLanewise };

const recipesByOpcode = lazy(() => {
  const all = new Map<Opcode, Recipes>();
  for (const [opcodes, row] of FAMILIES.flat()) {
    for (const opcode of opcodes) all.set(opcode, { ...(all.get(opcode) ?? LANEWISE), ...row });
  }
  return all;
});

export const splitsLanewise = (opcode: Opcode): boolean =>
  (recipesByOpcode().get(opcode) ?? LANEWISE).split === splitLanewise;

export function expansionFor(opcode: Opcode, { action, role, type }: Decision): Expansion | undefined {
  if (action === 'legal' || action === 'custom' || action === 'unsupported') return undefined;
  const row = recipesByOpcode().get(opcode) ?? LANEWISE;
  if (action === 'lower' || action === 'libcall') return row[action];
  if (role === undefined || !type) return undefined;
  const byRole = row[action];
  const retyping = typeof byRole === 'function' ? byRole : byRole?.[role];
  return retyping && ((b, mi) => retyping(b, mi, type, role));
}
