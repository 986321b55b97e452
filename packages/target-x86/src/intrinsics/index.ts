// The intrinsics that are not about vectors.
import { type Expansion, type LegalityRules, lazy, requireFeature } from '@gisel/core/target';
import { integerIntrinsics } from './integer.js';
import type { Intrinsic } from './intrinsic.js';
import { systemIntrinsics } from './system.js';

const table = lazy(() => new Map(Object.entries({ ...integerIntrinsics(), ...systemIntrinsics() })));

export const scalarIntrinsic = (name: string): Intrinsic | undefined => table().get(name.slice('llvm.'.length));

function expansionOf(name: string): Expansion | undefined {
  const intrinsic = scalarIntrinsic(name);
  if (!intrinsic) return undefined;
  const { feature, expand } = intrinsic;
  return (b, mi) => {
    requireFeature(mi, feature);
    if (expand) expand(b, mi);
    else b.keep();
  };
}

export const intrinsicLegality: LegalityRules = ({ intrinsics }) => intrinsics(expansionOf);
