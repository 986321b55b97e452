// G_DYN_STACKALLOC moves the stack pointer by its size and gives what the pointer was. This pass keeps the pointer
// aligned for calls, and turns the result into the address of one lane.
import { Builder, G, type Instr, type Pass, s32 } from '@gisel/core';
import { AG } from '../instructions/generic.js';
import { STACK_ALIGN } from './layout.js';

function adjust(b: Builder, mi: Instr): void {
  const result = mi.reg(0);
  const padded = b.before(mi).add(s32, mi.reg(1), b.constant(s32, STACK_ALIGN - 1));
  mi.setReg(1, b.and(s32, padded, b.constant(s32, -STACK_ALIGN)));
  mi.setReg(0, b.regOf(mi.type(0)));
  b.after(mi).insert(AG.WAVE_ADDRESS, [result, mi.reg(0)]);
}

export const adjustAllocations: Pass = {
  name: 'amdgpu-adjust-allocations',
  run(fn) {
    if (!fn.frame.hasVariableSizedObjects) return;
    const b = new Builder(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) if (mi.opcode === G.DYN_STACKALLOC) adjust(b, mi);
    }
  },
};
