// The intrinsics that arm_neon.h leaves in IR.
import type { IntrinsicInfo, LegalityRules } from '@gisel/core/target';

const UMULL = 'llvm.aarch64.neon.umull';

export const vectorIntrinsic = (name: string): IntrinsicInfo | undefined =>
  name === UMULL ? { signature: 'q=dd' } : undefined;

export const vectorIntrinsicLegality: LegalityRules = ({ intrinsic }) =>
  intrinsic(UMULL, (b, mi) => b.mul(mi.reg(0), b.zext(mi.type(0), mi.reg(2)), b.zext(mi.type(0), mi.reg(3))));
