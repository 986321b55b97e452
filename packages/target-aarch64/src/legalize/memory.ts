// Pointers, loads and stores.
import { G, type Subtarget, s32, s64 } from '@gisel/core';
import { type Access, type LegalityRules, isPowerOf2 } from '@gisel/core/target';
import { isAddress, isWord } from './types.js';

export const isAlignedEnough = ({ isAtomic, isAligned }: Access, subtarget: Subtarget): boolean =>
  isAligned || !(isAtomic || subtarget.has('strict-align'));

export const fitsRegister = ({ bits }: Access): boolean => bits >= 8 && bits <= 64 && isPowerOf2(bits);

export const memoryLegality: LegalityRules = ({ on }, subtarget) => {
  const isOneAccess = (access: Access): boolean => fitsRegister(access) && isAlignedEnough(access, subtarget);
  on(G.LOAD, G.STORE, G.SEXTLOAD, G.ZEXTLOAD)
    .legal({ value: isWord, address: isAddress, memory: isOneAccess })
    .atLeast('value', s32)
    .lower({ value: s32, memory: ({ isAtomic }) => !isAtomic });
  on(G.FRAME_INDEX, G.GLOBAL_VALUE, G.CONSTANT_POOL, G.BLOCK_ADDR, G.JUMP_TABLE).legal({ value: isAddress });
  on(G.PTR_ADD).legal({ value: isAddress, offset: s64 });
  on(G.INTTOPTR).legal({ result: isAddress, source: s64 });
  on(G.PTRTOINT).legal({ result: s64, source: isAddress });
  on(G.ADDRSPACE_CAST).custom((b, mi) => b.cast(mi.reg(0), b.cast(s64, mi.reg(1))), {
    result: isAddress,
    source: isAddress,
  });
  on(G.PREFETCH).legal({ address: isAddress });
};
