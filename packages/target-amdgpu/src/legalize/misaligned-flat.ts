// Where a work-group spans two compute units, GFX10.1 gets an access of several words to LDS wrong unless it is aligned
// to its size. A flat address may be in LDS, so such accesses go word by word. Requires legal code, and keeps it legal.
import { Builder, G, type Instr, type LLT, type Pass, type Reg, s32, s64 } from '@gisel/core';
import { AddressSpace, Pointer } from '../address-spaces.js';
import { gpuOf } from '../gpu.js';

function isMisaligned(mi: Instr): boolean {
  if (mi.opcode !== G.LOAD && mi.opcode !== G.STORE) return false;
  const { bytes, align } = mi.mem;
  return mi.type(1).addressSpace === AddressSpace.Flat && bytes > 4 && align < bytes;
}

function splitIntoWords(b: Builder, mi: Instr): void {
  const { mem } = mi;
  const [value, base] = mi.regs(0);
  const offsets = Array.from({ length: mem.bytes / 4 }, (_, i) => 4 * i);
  const address = (offset: number): Reg => (offset ? b.ptrAdd(Pointer.flat, base, b.constant(s64, offset)) : base);
  const words: LLT = mi.type(0).isVector ? s32.withLanes(offsets.length) : mi.type(0);
  const isCast = words !== mi.type(0);
  b.before(mi);
  if (mi.opcode === G.STORE) {
    const parts = b.unmerge(s32, isCast ? b.cast(words, value) : value);
    offsets.forEach((offset, i) => b.store(parts[i], address(offset), mem.slice(offset, s32)));
  } else {
    const parts = offsets.map((offset) => b.load(s32, address(offset), mem.slice(offset, s32)));
    if (isCast) b.cast(value, b.merge(words, parts));
    else b.merge(value, parts);
  }
  mi.erase();
}

export const splitMisalignedFlat: Pass = {
  name: 'amdgpu-split-misaligned-flat',
  run(fn) {
    if (!gpuOf(fn.subtarget).hasLdsMisalignedBug) return;
    const b = new Builder(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      for (const mi of block.instructions()) if (isMisaligned(mi)) splitIntoWords(b, mi);
    }
  },
};
