// Loads and stores. One that is too large for its address space is split, an odd one is widened if its alignment makes
// that safe, and a misaligned one is put together from smaller ones.
import { G, type Instr, LLT, s32 } from '@gisel/core';
import {
  alignUp,
  ATOMIC_UPDATES,
  ceilPowerOf2,
  dropLanes,
  inlineBlockMemory,
  isPowerOf2,
  log2,
  type Query,
  type Rewriter,
  type RuleBook,
} from '@gisel/core/target';
import { Pointer } from '../address-spaces.js';
import type { Gpu } from '../gpu.js';
import { allowsMisaligned, widestAccess } from './access.js';
import { isResource, resourceFromWords, resourceToWords } from './resources.js';
import { asWords, isCastForMemory, isRegisterType, travelsAsWords } from './types.js';

type Access = Query<'value' | 'address'>;

export function accessRules({ on }: RuleBook, gpu: Gpu): void {
  const widest = ({ opcode, address, memory }: Access): number =>
    widestAccess(gpu, address.addressSpace, opcode !== G.STORE, memory.isAtomic);

  const exists = (bits: number): boolean => (bits === 96 ? gpu.hasDwordx3 : bits >= 8 && isPowerOf2(bits));

  const isLegal = (access: Access): boolean => {
    const { value, address, memory } = access;
    if (!isRegisterType(value) || isResource(value) || travelsAsWords(value) || address === Pointer.constant32Bit)
      return false;
    if (memory.bits !== value.bits && (value.isVector || value.bits !== 32)) return false;
    if (!exists(memory.bits) || memory.bits > widest(access)) return false;
    return memory.isAligned || allowsMisaligned(gpu, address.addressSpace, memory.bits, memory.align);
  };

  /** Even where one instruction cannot do it, selection makes two. */
  const isWordPairInLds = ({ value, address, memory }: Access): boolean =>
    address === Pointer.local &&
    memory.type === value &&
    memory.align >= 4 &&
    value.bits === 64 &&
    value.elementBits >= 32 &&
    !value.element.isPointer;

  /** What lies up to the alignment can be read without a fault. */
  const canReadMore = (access: Access): boolean => {
    const { bits, align, isAtomic } = access.memory;
    if (isAtomic || isPowerOf2(bits) || exists(bits) || bits >= widest(access)) return false;
    if (access.value.isVector && !isPowerOf2(access.value.elementBits)) return false;
    return access.opcode === G.LOAD && align >= 4 && align * 8 >= ceilPowerOf2(bits);
  };

  const isTooLarge = (access: Access): boolean => {
    const { value, memory } = access;
    if (value.isVector && value.bits > memory.bits) return true;
    return memory.bits > widest(access) || !exists(alignUp(memory.bits, 32));
  };

  const scalarPart = (access: Access): LLT => {
    const { value, memory } = access;
    if (value.bits > memory.bits) return LLT.scalar(memory.bits);
    return LLT.scalar(
      memory.bits > widest(access) ? widest(access) : Math.min(8 * memory.align, 2 ** log2(memory.bits)),
    );
  };

  const vectorPart = (access: Access): LLT => {
    const { value, memory } = access;
    const most = widest(access);
    if (memory.bits <= most) {
      if (value.bits > memory.bits || isPowerOf2(value.bits)) return value.element;
      return value.withLanes(Math.floor(2 ** log2(value.bits) / value.elementBits));
    }
    if (most % value.elementBits === 0) return value.withLanes(most / value.elementBits);
    const count = Math.floor(memory.bits / most);
    return count > 1 && value.lanes % count === 0 ? value.withLanes(value.lanes / count) : value.element;
  };

  on(G.LOAD, G.STORE).legal(isWordPairInLds);
  on(G.LOAD, G.STORE, G.SEXTLOAD, G.ZEXTLOAD).legal(isLegal).custom(widenAddress, { address: Pointer.constant32Bit });
  on(G.ATOMIC_CMPXCHG, ...ATOMIC_UPDATES).custom(widenAddress, { address: Pointer.constant32Bit });
  on(G.SEXTLOAD, G.ZEXTLOAD).clamp('value', s32).lower();
  on(G.LOAD, G.STORE)
    .custom(accessResourceAsWords, { value: isResource })
    .bitcast('value', asWords('value'), ({ value, memory }) => value.bits === memory.bits && isCastForMemory(value))
    .custom(readMore, canReadMore)
    .lower({ value: hasSplitBytes })
    .narrow('value', scalarPart, (access) => !access.value.isVector && isTooLarge(access))
    .split('value', vectorPart, (access) => access.value.isVector && isTooLarge(access))
    .atLeast('value', s32)
    .narrow(
      'value',
      ({ memory }) => LLT.scalar(memory.bits),
      ({ value, memory }) => !value.isVector && value.bits > Math.max(memory.bits, 32) && isPowerOf2(memory.bits),
    )
    .roundToPowerOf2('value')
    .lower();
  on(G.MEMCPY, G.MEMCPY_INLINE, G.MEMMOVE, G.MEMSET, G.MEMSET_INLINE).custom(
    inlineBlockMemory({ widest: 16, mostUnrolled: 64 }),
  );
}

/** Such lanes have no addresses of their own, so the vector is moved as one integer. */
const hasSplitBytes = ({ isVector, elementBits }: LLT): boolean => isVector && elementBits > 1 && elementBits % 8 !== 0;

function widenAddress(b: Rewriter, mi: Instr): void {
  b.convertSource(mi, 1, Pointer.constant, G.ADDRSPACE_CAST);
}

function accessResourceAsWords(b: Rewriter, mi: Instr): void {
  if (mi.opcode === G.STORE) mi.setReg(0, resourceToWords(b, mi.reg(0)));
  else resourceFromWords(b, mi, 0);
}

function readMore(b: Rewriter, mi: Instr): void {
  const type = mi.type(0);
  const bits = ceilPowerOf2(mi.mem.bits);
  if (type.bits >= bits) {
    mi.setMemory(mi.mem.slice(0, LLT.scalar(bits)));
    return;
  }
  const wide = type.isVector ? type.withLanes(ceilPowerOf2(type.lanes)) : LLT.scalar(bits);
  const loaded = b.load(wide, mi.reg(1), mi.mem.slice(0, wide));
  if (!type.isVector) b.trunc(mi.reg(0), loaded);
  else if (isRegisterType(type)) b.build(G.EXTRACT, [mi.reg(0), loaded, 0]);
  else dropLanes(b, mi.reg(0), loaded);
}
