// Gives an entry point's own variables their places in LDS early, those of the roundest sizes first. Most then lie at
// a multiple of 16 with no padding, and their accesses can be merged into wide ones.
import { G, type GlobalVariable, type Pass } from '@gisel/core';
import { alignmentAt } from '@gisel/core/target';
import { AddressSpace } from '../address-spaces.js';
import { reserveSharedMemory } from '../calls/shared-memory.js';
import { infoOf } from '../function-info.js';

const WIDEST_ACCESS = 16;

const roundness = ({ size, align }: GlobalVariable): number => Math.max(align, alignmentAt(WIDEST_ACCESS, size));

export const placeLds: Pass = {
  name: 'amdgpu-place-lds',
  run(fn) {
    const info = infoOf(fn);
    if (!info.isEntry || !fn.mayContain(G.GLOBAL_VALUE)) return;
    const variables = new Set<GlobalVariable>();
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        const { symbol, flag } = mi.opcode === G.GLOBAL_VALUE ? mi.object(1, 'symbol') : {};
        if (symbol?.kind !== 'variable' || symbol.addressSpace !== AddressSpace.Local) continue;
        if (symbol.linkage !== 'external' && flag === undefined && fn.regs.useCount(mi.reg(0)) > 0)
          variables.add(symbol);
      }
    }
    // MIR of the first release has no offsets.
    if (variables.size > 0 && info.sharedOffsets.size === 0) reserveSharedMemory(fn);
    for (const variable of [...variables].sort((a, b) => roundness(b) - roundness(a))) info.placeShared(variable);
  },
};
