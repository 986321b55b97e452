// How each family of processors reaches past its caches: the bits of a policy, and the instructions that write back
// and invalidate. memory-model.ts decides where they are needed.
import { Builder } from '@gisel/core';
import { Gen, Gpu } from '../gpu.js';
import { Op } from '../instructions/index.js';
import { CachePolicy, SCOPE_SHIFT } from '../instructions/memory.js';

/** How far apart the threads that must agree may be. One wave sees its own accesses in order. */
export enum Scope {
  Wave,
  Group,
  Device,
  System,
}

export type Access = 'load' | 'store' | 'update';

export interface CacheControl {
  /** The policies of an atomic access, and of a load or a store that is volatile or not temporal. */
  atomic(access: Access, scope: Scope, gpu: Gpu): number;
  volatile(access: Access, gpu: Gpu): number;
  nonTemporal(access: Access, gpu: Gpu): number;
  /** For a release. The caches that it leaves out write through. */
  writeBack?(b: Builder, scope: Scope): void;
  /** For an acquire between threads that may have different caches. */
  invalidate(b: Builder, scope: Scope, gpu: Gpu): void;
}

export const crossesCaches = (scope: Scope, gpu: Gpu): boolean =>
  scope >= Scope.Device || (scope === Scope.Group && gpu.groupSpansUnits);

const { Glc, Slc, Dlc, Sc1 } = CachePolicy;

const GCN: CacheControl = {
  atomic: (access, scope) => (access === 'load' && scope >= Scope.Device ? Glc : 0),
  volatile: (access) => (access === 'load' ? Glc : 0),
  nonTemporal: () => Glc | Slc,
  invalidate(b, _, { gen }) {
    const isWhole = gen === Gen.GFX6 || ['amdpal', 'mesa3d'].includes(b.fn.machine.triple.system);
    b.insert(isWhole ? Op.BUFFER_WBINVL1 : Op.BUFFER_WBINVL1_VOL, []);
  },
};

/** Its L2 cache may hold what other devices share. */
const GFX90A: CacheControl = {
  ...GCN,
  writeBack(b, scope) {
    if (scope === Scope.System) b.insert(Op.BUFFER_WBL2, [Sc1]);
  },
  invalidate(b, scope, gpu) {
    if (scope === Scope.System) b.insert(Op.BUFFER_INVL2, []);
    GCN.invalidate(b, scope, gpu);
  },
};

const SCOPE_BITS = [0, Glc, Sc1, Glc | Sc1];

/** One device may have several L2 caches. In an update, the low bit of the scope asks for the old value instead. */
const GFX940: CacheControl = {
  atomic: (access, scope) => (access !== 'update' ? SCOPE_BITS[scope] : scope === Scope.System ? Sc1 : 0),
  volatile: () => SCOPE_BITS[Scope.System],
  nonTemporal: () => Slc,
  writeBack(b, scope) {
    if (scope >= Scope.Device) b.insert(Op.BUFFER_WBL2, [SCOPE_BITS[scope]]);
  },
  invalidate: (b, scope) => b.insert(Op.BUFFER_INV, [SCOPE_BITS[scope]]),
};

const noAllocation = ({ gen }: Gpu): number => (gen >= Gen.GFX11 ? Dlc : 0);

const RDNA: CacheControl = {
  atomic(access, scope, gpu) {
    if (access !== 'load' || !crossesCaches(scope, gpu)) return 0;
    return Glc | (gpu.gen === Gen.GFX10 && scope >= Scope.Device ? Dlc : 0);
  },
  volatile: (access, gpu) => (access === 'load' ? Glc | Dlc : noAllocation(gpu)),
  nonTemporal: (access, gpu) => Slc | (access === 'store' ? Glc : 0) | noAllocation(gpu),
  invalidate(b, scope) {
    // From the outside in, or the inner cache could be filled from the stale outer one.
    if (scope >= Scope.Device) b.insert(Op.BUFFER_GL1_INV, []);
    b.insert(Op.BUFFER_GL0_INV, []);
  },
};

const NON_TEMPORAL_HINT = 1;

/** Its four scopes are numbered as ours. A group that spans two compute units needs that of their shader engine. */
const GFX12: CacheControl = {
  atomic: (_, scope, gpu) => (crossesCaches(scope, gpu) ? scope << SCOPE_SHIFT : 0),
  volatile: () => Scope.System << SCOPE_SHIFT,
  nonTemporal: () => NON_TEMPORAL_HINT,
  writeBack(b, scope) {
    if (scope === Scope.System) b.insert(Op.GLOBAL_WB, [scope << SCOPE_SHIFT]);
  },
  invalidate: (b, scope) => b.insert(Op.GLOBAL_INV, [scope << SCOPE_SHIFT]),
};

export function cacheControlOf({ gen, cdna }: Gpu): CacheControl {
  if (gen >= Gen.GFX10) return gen >= Gen.GFX12 ? GFX12 : RDNA;
  return cdna >= 3 ? GFX940 : cdna === 2 ? GFX90A : GCN;
}
