// A wave can skip a definition and come to a use, on behalf of lanes that need neither. Left at that, the value would
// be live from the start of the function. An IMPLICIT_DEF at a stop that dominates all its operands bounds its range.
// That stop is outside any loop that the value leaves, so what one iteration has written outlasts those that skip it.
import { type Block, Builder, FIRST_VIRTUAL, Pseudo } from '../index.js';
import { ControlFlow } from '../target.js';
import type { Reconvergence } from './reconvergence.js';
import type { Stop } from './wave-order.js';

/** `blocks` has the block of each stop. Only the first `count` virtual registers are looked at. */
export function boundLiveRanges(waits: Reconvergence, blocks: readonly Block[], count: number): void {
  const { fn, stops } = waits.order;
  const { dominators } = ControlFlow.of(fn);
  const firsts = new Array<Stop | undefined>(count).fill(undefined);
  const lasts = new Int32Array(count);
  const definitions = new Int32Array(count);
  const isExposed = new Uint8Array(count);
  for (const stop of stops) {
    for (let mi = stop.block?.first; mi; mi = mi.next) {
      if (mi.opcode.isDebug) continue;
      // Sources come before results in time, and after them in the list.
      for (let i = mi.numOperands - 1; i >= 0; i--) {
        const index = mi.reg(i) - FIRST_VIRTUAL;
        if (index < 0 || index >= count) continue;
        const first = (firsts[index] ??= stop);
        lasts[index] = stop.place;
        if (mi.isDef(i)) definitions[index]++;
        else if (definitions[index] === 0) isExposed[index] = 1;
        else if (first !== stop && !dominators.dominates(blocks[first.place], mi.block)) {
          // What was a phi is written on every edge that leads straight to its reader.
          const isPhi = definitions[index] > 1 && mi.opcode === Pseudo.COPY && !waits.hasDivergentPhis(stop);
          if (!isPhi) isExposed[index] = 1;
        }
      }
    }
  }

  const b = new Builder(fn);
  firsts.forEach((first, index) => {
    if (!first || !isExposed[index] || definitions[index] === 0) return;
    let home = first;
    while (home.parent && (home === first || home.end < lasts[index])) home = home.parent;
    const block = blocks[home.place];
    b.at(block, home === first ? block.first : block.firstTerminator).insert(Pseudo.IMPLICIT_DEF, [
      FIRST_VIRTUAL + index,
    ]);
  });
}
