// Finds the values that can be made again where they are wanted, in place of being spilled.
import { isConstant } from '../../transform/rematerialize.js';
import { Access, type LiveRange, Strand, addMention, indexOf } from './live-range.js';
import type { Liveness } from './liveness.js';
import { STRIDE } from './segments.js';
import type { Timeline } from './timeline.js';

/** Marks each strand that one constant defines. A tuple that one constant defines becomes a single strand. */
export function findConstants(range: LiveRange, timeline: Timeline, liveness: Liveness): void {
  const { strands } = range;
  for (let k = 0; k < strands.length; k++) {
    const def = onlyDefinition(strands[k]);
    if (def < 0 || !isConstant(timeline.instr(def))) continue;
    const mi = timeline.instr(def);
    const bits = liveness.bitsOf(mi, 0);
    if (bits === range.strandBits) strands[k].constant = mi;
    else if (k === 0 && bits === range.regClass.bits && definesAll(def, strands)) {
      range.strands = [twist(strands)];
      range.strands[0].constant = mi;
      return;
    }
  }
}

function definesAll(def: number, strands: readonly Strand[]): boolean {
  return strands.every((strand) => onlyDefinition(strand) === def);
}

function onlyDefinition({ mentions }: Strand): number {
  let def = -1;
  for (let i = 0; i < mentions.length; i++) {
    if (!(mentions[i] & Access.Write)) continue;
    if (def >= 0) return -1;
    def = indexOf(mentions[i]);
  }
  return def;
}

/** One strand that is live wherever one of `strands` is. */
function twist(strands: readonly Strand[]): Strand {
  const all = new Strand();
  const stretches: (readonly [start: number, end: number])[] = [];
  for (const { segments, isRough } of strands) {
    all.isRough ||= isRough;
    for (let i = 0; i < segments.length; i += STRIDE) stretches.push([segments[i], segments[i + 1]]);
  }
  const { segments } = all;
  for (const [start, end] of stretches.sort((a, b) => a[0] - b[0])) {
    const last = segments.length - 2;
    if (last > 0 && start <= segments[last]) segments[last] = Math.max(segments[last], end);
    else segments.push(start, end, 0);
  }
  for (const mention of strands.flatMap((each) => each.mentions).sort((a, b) => a - b))
    addMention(all.mentions, mention);
  return all;
}
