// Erases the stores that nothing can read: to a local that is never read, before a return, or before another store to
// the same bytes in their block.
import type { Block } from '../../ir/block.js';
import type { MachineFunction } from '../../ir/function.js';
import { G, Pseudo } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { accessesThrough, frameAddresses, isBlockOperation, isWrite } from '../../alias/addresses.js';
import { Aliasing, type Location, covers, touchesMemory } from './aliasing.js';

/** How many later stores one is compared with. */
const MOST_PENDING = 16;

const isSimpleWrite = (mi: Instr): boolean => (mi.opcode === G.STORE || isBlockOperation(mi)) && mi.hasSimpleAccesses;

export function removeDeadStores(fn: MachineFunction): void {
  for (const pointers of frameAddresses(fn).values()) {
    const accesses = accessesThrough(fn, pointers);
    if (accesses?.every((access) => isWrite(access) && isSimpleWrite(access.mi)))
      for (const { mi } of accesses) mi.erase();
  }
  const aliasing = new Aliasing(fn);
  for (let block = fn.firstBlock; block; block = block.next) sweep(block, aliasing);
}

function sweep(block: Block, aliasing: Aliasing): void {
  let overwritten: Location[] = [];
  let isFrameDead = block.last?.opcode === Pseudo.ABSTRACT_RETURN;
  for (let mi = block.last; mi; mi = mi.prev) {
    if (!touchesMemory(mi)) continue;
    const current = mi;
    const location = isSimpleWrite(mi) ? aliasing.locationOf(mi) : undefined;
    if (location) {
      const isLocal = typeof location.object === 'object' && location.object.kind === 'frame-object';
      if ((isLocal && isFrameDead) || overwritten.some((later) => covers(later, location))) {
        mi.erase();
        continue;
      }
      if (overwritten.push(location) > MOST_PENDING) overwritten.shift();
    }
    if (location && !mi.opcode.mayLoad) continue;
    isFrameDead = false;
    overwritten = overwritten.filter((later) => !aliasing.mayRead(current, later));
  }
}
