// Where differences between lanes come from, and where they end.
import { G, type Instr, isPhysical, s1 } from '@gisel/core';
import { Variance } from '@gisel/core/divergence';
import { lazy } from '@gisel/core/target';
import { AddressSpace } from '../address-spaces.js';
import { AG } from '../instructions/generic.js';
import { Op } from '../instructions/index.js';
import { bankOfPhysical } from '../register-classes.js';
import { Bank } from '../registers.js';

const INTRINSICS: readonly (readonly [Variance, string])[] = [
  [
    Variance.Never,
    `readfirstlane readlane ballot icmp fcmp if.break wave.reduce.umin wave.reduce.umax
     s.getreg s.memtime s.memrealtime s.get.waveid.in.workgroup`,
  ],
  [
    Variance.Always,
    `workitem.id.x workitem.id.y workitem.id.z mbcnt.lo mbcnt.hi ps.live
     interp.mov interp.p1 interp.p2 interp.p1.f16 interp.p2.f16`,
  ],
];

const byIntrinsic = lazy(
  () =>
    new Map(
      INTRINSICS.flatMap(([variance, names]) => names.split(/\s+/).map((name) => [`llvm.amdgcn.${name}`, variance])),
    ),
);

export const isPlainLoad = ({ opcode }: Instr): boolean =>
  opcode === G.LOAD || opcode === G.ZEXTLOAD || opcode === G.SEXTLOAD;

export function varianceOf(mi: Instr): Variance {
  const { opcode } = mi;
  if (opcode === G.COPY) return isPhysical(mi.reg(1)) && receivesLanes(mi) ? Variance.Always : Variance.WithSources;
  if (opcode === Op.SI_BRANCH_LANES) return Variance.Always;
  if (isPlainLoad(mi)) {
    // Each lane has its own stack, which a flat address may point into.
    const space = mi.type(1).addressSpace;
    return space === AddressSpace.Private || space === AddressSpace.Flat ? Variance.Always : Variance.WithSources;
  }
  const { intrinsic } = mi;
  const listed = intrinsic === undefined ? undefined : byIntrinsic().get(intrinsic);
  if (listed !== undefined) return listed;
  if (opcode.isBranch || opcode.isPhi || opcode === AG.S_BUFFER_LOAD) return Variance.WithSources;
  if (!opcode.isGeneric) return writesVgprs(mi) ? Variance.Always : Variance.Never;
  return opcode.mayLoad || opcode.hasSideEffects || opcode.isConvergent ? Variance.Always : Variance.WithSources;
}

/** A boolean that comes in an SGPR is a lane mask. */
const receivesLanes = (copy: Instr): boolean =>
  bankOfPhysical(copy.reg(1)) !== Bank.sgpr || copy.fn.regs.typeIf(copy.reg(0)) === s1;

function writesVgprs(mi: Instr): boolean {
  for (let i = 0; i < mi.numOperands; i++) {
    if (mi.isDef(i) && !isPhysical(mi.reg(i)) && mi.fn.regs.regClass(mi.reg(i))?.bank !== Bank.sgpr) return true;
  }
  return false;
}
