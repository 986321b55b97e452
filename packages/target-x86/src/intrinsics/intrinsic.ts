import type { Expansion, IntrinsicInfo } from '@gisel/core/target';

export interface Intrinsic extends IntrinsicInfo {
  /** Without which its instruction is not selected. */
  readonly feature?: string;
  /** Without one, it is selected as it is. */
  readonly expand?: Expansion;
}

/** By name, without `llvm.`. */
export type Intrinsics = Readonly<Record<string, Intrinsic | undefined>>;
