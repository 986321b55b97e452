// The addresses of globals. A kernel lays out its own LDS, so those are constants; the others are the linker's.
import { G, type GlobalVariable, type Instr, MemOperand, type Reg, SymbolRef, isGlobal, s32 } from '@gisel/core';
import { type Rewriter, type RuleBook, needs } from '@gisel/core/target';
import { AddressSpace, INVARIANT_LOAD, Pointer } from '../address-spaces.js';
import { isDynamic, moduleWideOffset, reserveSharedMemory } from '../calls/shared-memory.js';
import { infoOf } from '../function-info.js';
import { isHsaOrPal } from '../gpu.js';
import { Op } from '../instructions/index.js';
import { RC } from '../register-classes.js';

export function globalRules({ on }: RuleBook): void {
  on(G.GLOBAL_VALUE)
    .unsupported({ value: Pointer.private })
    .custom(sharedAddress, { value: [Pointer.local, Pointer.region] })
    .custom(linkedAddress);
}

function sharedAddress(b: Rewriter, mi: Instr): void {
  const { fn } = b;
  const reference = mi.object(1, 'symbol');
  const { symbol, offset } = reference;
  needs(symbol.kind === 'variable', 'a variable');
  const info = infoOf(fn);
  const isExternal = symbol.linkage === 'external';
  // MIR of the first release has no offsets.
  if (info.isEntry && info.sharedOffsets.size === 0) reserveSharedMemory(fn);
  const fixed = info.sharedOffsets.get(symbol) ?? (info.isEntry ? undefined : moduleWideOffset(fn.module, symbol));
  if (reference.flag !== undefined) b.keep();
  else if (fixed !== undefined) b.constant(mi.reg(0), fixed + offset);
  else if (!info.isEntry) trapOutsideKernel(b, mi, symbol);
  else if (isExternal && !isHsaOrPal(fn.machine)) mi.setObject(1, reference.withFlag('amdgpu-abs32-lo'));
  else if (isDynamic(symbol)) {
    // An array whose size the launch gives lies after all the others.
    info.alignDynamicLds(symbol.align);
    const start = b.intrinsic('llvm.amdgcn.groupstaticsize', [s32], []).reg(0);
    b.cast(mi.reg(0), offset === 0 ? start : b.withConstant(G.ADD, start, offset));
  } else b.constant(mi.reg(0), info.placeShared(symbol) + offset);
}

function trapOutsideKernel(b: Rewriter, mi: Instr, { name }: GlobalVariable): void {
  b.fn.warn(mi, `no kernel has given '${name}' a place in local memory, so this function traps`);
  b.insert(G.TRAP, []);
  b.undef(mi.reg(0));
}

function linkedAddress(b: Rewriter, mi: Instr): void {
  const reference = mi.object(1, 'symbol');
  const { symbol, offset } = reference;
  const [result, type] = [mi.reg(0), mi.type(0)];
  if (['amdpal', 'mesa3d'].includes(b.fn.machine.triple.system)) {
    const low = absoluteHalf(b, reference.withFlag('amdgpu-abs32-lo'));
    if (type.bits === 32) b.cast(result, low);
    else b.merge(result, [low, absoluteHalf(b, reference.withFlag('amdgpu-abs32-hi'))]);
    return;
  }
  const isNear = !isGlobal(symbol) || symbol.bindsLocally;
  const wide = type.bits === 64 ? type : Pointer.constant;
  const address = isNear
    ? relativeToPc(b, b.regOf(wide), reference, 'rel32')
    : b.offsetPointer(
        b.load(wide, relativeToPc(b, b.regOf(Pointer.constant), new SymbolRef(symbol), 'gotprel32'), tableEntry(wide)),
        offset,
      );
  if (wide === type) b.copy(result, address);
  else b.build(G.EXTRACT, [result, address, 0]);
}

const tableEntry = (type: MemOperand['type']): MemOperand =>
  new MemOperand({
    flags: INVARIANT_LOAD,
    type,
    base: { kind: 'other', text: 'got' },
    baseAlign: 8,
    addressSpace: AddressSpace.Constant,
  });

function absoluteHalf(b: Rewriter, reference: SymbolRef): Reg {
  const half = b.insert(Op.S_MOV_B32, [s32, reference]).reg(0);
  b.fn.regs.setClass(half, RC.sreg_32);
  return half;
}

function relativeToPc(b: Rewriter, result: Reg, reference: SymbolRef, relocation: string): Reg {
  const halves = ['lo', 'hi'].map((half) => reference.withFlag(`amdgpu-${relocation}-${half}`));
  b.insert(Op.SI_PC_ADD_REL_OFFSET, [result, ...halves]);
  b.fn.regs.setClass(result, RC.sreg_64);
  return result;
}
