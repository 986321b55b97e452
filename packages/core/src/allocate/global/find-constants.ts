// Finds the values that can be rematerialized where they are wanted, in place of being spilled.
import { isRematerializable } from '../../transform/rematerialize.js';
import { Access, type LiveRange, Subrange, addUse, indexOf } from './live-range.js';
import type { Liveness } from './liveness.js';
import { STRIDE } from './segments.js';
import type { SlotIndexes } from './slot-indexes.js';

/** Marks each subrange that one constant defines. A tuple that one constant defines becomes a single subrange. */
export function findConstants(range: LiveRange, indexes: SlotIndexes, liveness: Liveness): void {
  const { subranges } = range;
  for (let k = 0; k < subranges.length; k++) {
    const def = onlyDefinition(subranges[k]);
    if (def < 0 || !isRematerializable(indexes.instr(def))) continue;
    const mi = indexes.instr(def);
    const bits = liveness.bitsOf(mi, 0);
    if (bits === range.subrangeBits) subranges[k].constant = mi;
    else if (k === 0 && bits === range.regClass.bits && definesAll(def, subranges)) {
      range.subranges = [mergeSubranges(subranges)];
      range.subranges[0].constant = mi;
      return;
    }
  }
}

function definesAll(def: number, subranges: readonly Subrange[]): boolean {
  return subranges.every((subrange) => onlyDefinition(subrange) === def);
}

function onlyDefinition({ uses }: Subrange): number {
  let def = -1;
  for (let i = 0; i < uses.length; i++) {
    if (!(uses[i] & Access.Write)) continue;
    if (def >= 0) return -1;
    def = indexOf(uses[i]);
  }
  return def;
}

/** One subrange that is live wherever one of `subranges` is. */
function mergeSubranges(subranges: readonly Subrange[]): Subrange {
  const all = new Subrange();
  const stretches: (readonly [start: number, end: number])[] = [];
  for (const { segments, isApproximate } of subranges) {
    all.isApproximate ||= isApproximate;
    for (let i = 0; i < segments.length; i += STRIDE) stretches.push([segments[i], segments[i + 1]]);
  }
  const { segments } = all;
  for (const [start, end] of stretches.sort((a, b) => a[0] - b[0])) {
    const last = segments.length - 2;
    if (last > 0 && start <= segments[last]) segments[last] = Math.max(segments[last], end);
    else segments.push(start, end, 0);
  }
  for (const use of subranges.flatMap((each) => each.uses).sort((a, b) => a - b)) addUse(all.uses, use);
  return all;
}
