// Gives a spill slot to each subrange that needs one. Two of one class share it if one ends before the other begins.
import type { MachineFunction } from '../../ir/function.js';
import type { RegClass } from '../../ir/register-file.js';
import { SpillSlot } from '../../transform/spill-slot.js';
import type { Subrange } from './live-range.js';

const startOf = ({ segments }: Subrange): number => segments[0];
const endOf = ({ segments }: Subrange): number => segments[segments.length - 2];

export function assignSlots(fn: MachineFunction, spilled: ReadonlyMap<Subrange, RegClass>): void {
  const byStart = [...spilled].sort((a, b) => startOf(a[0]) - startOf(b[0]));
  // A second return restores registers but not the frame.
  const byEnd = fn.properties.exposesReturnsTwice ? [] : [...spilled.keys()].sort((a, b) => endOf(a) - endOf(b));
  const vacant: (SpillSlot[] | undefined)[] = [];
  let ended = 0;
  for (const [subrange, regClass] of byStart) {
    for (; ended < byEnd.length && endOf(byEnd[ended]) <= startOf(subrange); ended++) {
      const slot = byEnd[ended].slot as SpillSlot;
      (vacant[slot.regClass.id] ??= []).push(slot);
    }
    subrange.slot = vacant[regClass.id]?.pop() ?? new SpillSlot(fn, regClass);
  }
}
