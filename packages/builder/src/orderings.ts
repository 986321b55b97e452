import { Ordering as Core, MemFlag } from '@gisel/core';
import { shown } from './type-faults.js';

/** C's memory orders. */
export type Ordering = 'relaxed' | 'acquire' | 'release' | 'acq_rel' | 'seq_cst';

export const ORDERINGS: Readonly<Record<Ordering, Core>> = {
  relaxed: Core.Monotonic,
  acquire: Core.Acquire,
  release: Core.Release,
  acq_rel: Core.AcquireRelease,
  seq_cst: Core.SequentiallyConsistent,
};

/** Only what reads can acquire, and only what writes can release. `kind` is of `MemFlag`s. */
export function orderingFault(ordering: Ordering, kind: number): string | undefined {
  const [reads, writes] = [(kind & MemFlag.Load) !== 0, (kind & MemFlag.Store) !== 0];
  const allowed = Object.entries({
    relaxed: true,
    acquire: reads,
    release: writes,
    acq_rel: reads && writes,
    seq_cst: true,
  });
  const names = allowed.flatMap(([name, isAllowed]) => (isAllowed ? name : []));
  return names.includes(ordering)
    ? undefined
    : `the ordering must be one of ${names.join(', ')}, not ${shown(ordering)}`;
}
