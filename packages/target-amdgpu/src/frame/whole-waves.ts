// Turns on every lane around the instructions that `amdgpu-whole-wave` has marked.
import type { Instr } from '@gisel/core';
import { R } from '../registers.js';
import { Stack } from './stack.js';

const markOf = (mi: Instr | undefined): number => mi?.regs(0).indexOf(R.whole_wave) ?? -1;

export function runInWholeWaves(stack: Stack): void {
  const { b } = stack;
  for (let block = b.fn.firstBlock; block; block = block.next) {
    for (let first = block.first; first; first = first.next) {
      if (markOf(first) < 0) continue;
      let last = first.removeOperand(markOf(first));
      while (last.next && markOf(last.next) >= 0) last = last.next.removeOperand(markOf(last.next));
      b.before(first);
      stack.inWholeWave(() => b.after(last));
    }
  }
}
