// The intrinsics that are not about vectors.
import { type Expansion, type LegalityRules, lazy } from '@gisel/core/target';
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
    if (feature !== undefined && !b.fn.subtarget.has(feature))
      throw b.fn.error(mi, `@${name} needs the feature '${feature}'`);
    if (expand) expand(b, mi);
    else b.keep();
  };
}

export const intrinsicLegality: LegalityRules = ({ intrinsics }) => intrinsics(expansionOf);
