// Casts between address spaces. Local and private memory each appear in the flat space through an aperture, which
// supplies the high half of the address. Their null pointer is -1, since 0 is a place in them.
import { type Dst, G, type Instr, IntPredicate, type LLT, type Reg, s32, s64 } from '@gisel/core';
import { type Expansion, type Query, type Rewriter, type RuleBook } from '@gisel/core/target';
import { AddressSpace, Pointer } from '../address-spaces.js';
import { infoOf } from '../function-info.js';
import { gpuOf } from '../gpu.js';
import { RC } from '../register-classes.js';
import { R } from '../registers.js';
import { isGlobal } from './access.js';
import { HiddenArgument, loadHiddenArgument } from './hidden-arguments.js';

const SEGMENTS = [Pointer.local, Pointer.private];

/** These all number global memory alike. */
const isWide = ({ addressSpace, bits }: LLT): boolean =>
  bits === 64 && (addressSpace === AddressSpace.Flat || isGlobal(addressSpace));

export function addressCastRules({ on, intrinsic }: RuleBook): void {
  on(G.ADDRSPACE_CAST)
    .scalarize('result')
    .custom((_, mi) => mi.setOpcode(G.BITCAST), { result: isWide, source: isWide })
    .custom(flatToSegment, { result: SEGMENTS, source: Pointer.flat })
    .custom(segmentToFlat, { result: Pointer.flat, source: SEGMENTS })
    .custom((b, mi) => lowHalf(b, mi.reg(0), mi.reg(1)), { result: Pointer.constant32Bit, source: isWide })
    .custom(addHighBits, { result: isWide, source: Pointer.constant32Bit })
    // No object is in both spaces, so the result is poison.
    .custom((b, mi) => b.undef(mi.reg(0)), areDisjoint);
  intrinsic('llvm.amdgcn.addrspacecast.nonnull', (b, mi) =>
    (mi.type(0) === Pointer.flat ? inAperture : lowHalf)(b, mi.reg(0), mi.reg(2)),
  );
  intrinsic('llvm.amdgcn.is.shared', pointsInto(Pointer.local));
  intrinsic('llvm.amdgcn.is.private', pointsInto(Pointer.private));
}

const areDisjoint = ({ result, source }: Query<'result' | 'source'>): boolean => result.bits <= 64 && source.bits <= 64;

function aperture(b: Rewriter, segment: LLT): Reg {
  const isLocal = segment === Pointer.local;
  if (!gpuOf(b.fn.subtarget).hasApertureRegs)
    return loadHiddenArgument(b, s32, isLocal ? HiddenArgument.SharedBase : HiddenArgument.PrivateBase);
  // Only a 64-bit read of the register gives the base.
  const base = b.copy(s64, isLocal ? R.src_shared_base : R.src_private_base);
  b.fn.regs.setClass(base, RC.sreg_64);
  return b.unmerge(s32, base)[1];
}

const nullOf = (b: Rewriter, type: LLT): Reg => b.constant(type, type === Pointer.flat ? 0 : -1);

function isNeverNull(b: Rewriter, pointer: Reg): boolean {
  const { regs } = b.fn;
  const opcode = regs.def(pointer)?.opcode;
  if (opcode === G.CONSTANT) return regs.constant(pointer) !== (regs.type(pointer) === Pointer.flat ? 0n : -1n);
  return opcode === G.FRAME_INDEX || opcode === G.GLOBAL_VALUE || opcode === G.BLOCK_ADDR;
}

const lowHalf = (b: Rewriter, dst: Dst, pointer: Reg): Reg => b.build(G.EXTRACT, [dst, pointer, 0]).reg(0);

const inAperture = (b: Rewriter, dst: Dst, pointer: Reg): Reg =>
  b.merge(dst, [b.cast(s32, pointer), aperture(b, b.typeOf(pointer))]);

function flatToSegment(b: Rewriter, mi: Instr): Reg {
  const [result, source] = mi.regs(0);
  if (isNeverNull(b, source)) return lowHalf(b, result, source);
  const [segmentNull, flatNull] = [nullOf(b, mi.type(0)), nullOf(b, Pointer.flat)];
  const offset = lowHalf(b, mi.type(0), source);
  return b.select(result, b.test(IntPredicate.ne, source, flatNull), offset, segmentNull);
}

function segmentToFlat(b: Rewriter, mi: Instr): Reg {
  const [result, source] = mi.regs(0);
  if (isNeverNull(b, source)) return inAperture(b, result, source);
  const address = inAperture(b, Pointer.flat, source);
  const [segmentNull, flatNull] = [nullOf(b, mi.type(1)), nullOf(b, Pointer.flat)];
  return b.select(result, b.test(IntPredicate.ne, source, segmentNull), address, flatNull);
}

function addHighBits(b: Rewriter, mi: Instr): void {
  const { highAddressBits } = infoOf(b.fn);
  const low = b.cast(s32, mi.reg(1));
  if (highAddressBits === 0) b.cast(mi.reg(0), b.zext(s64, low));
  else b.merge(mi.reg(0), [low, b.constant(s32, highAddressBits)]);
}

function pointsInto(segment: LLT): Expansion {
  return (b, mi) => {
    const high = b.unmerge(s32, mi.reg(2))[1];
    b.compare(IntPredicate.eq, mi.reg(0), high, aperture(b, segment));
  };
}
