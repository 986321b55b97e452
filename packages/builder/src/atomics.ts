// Atomic updates and fences. An atomic load or store is a plain one with an `ordering`.
import { G, MemFlag, type Opcode } from '@gisel/core';
import { buildAtomic } from '@gisel/core/target';
import { type ByKind, integers } from './arithmetic.js';
import { Memory } from './memory.js';
import { ORDERINGS, type Ordering, orderingFault } from './orderings.js';
import { shown } from './type-faults.js';
import { type ScalarType, bool } from './types.js';
import type { Operand, Value } from './value.js';

export type AtomicOperation = 'exchange' | 'add' | 'sub' | 'and' | 'or' | 'xor' | 'min' | 'max';

const UPDATES: Record<AtomicOperation, ByKind<Opcode>> = {
  exchange: { ...integers(G.ATOMICRMW_XCHG), pointer: G.ATOMICRMW_XCHG },
  add: integers(G.ATOMICRMW_ADD),
  sub: integers(G.ATOMICRMW_SUB),
  and: integers(G.ATOMICRMW_AND),
  or: integers(G.ATOMICRMW_OR),
  xor: integers(G.ATOMICRMW_XOR),
  min: integers(G.ATOMICRMW_MIN, G.ATOMICRMW_UMIN),
  max: integers(G.ATOMICRMW_MAX, G.ATOMICRMW_UMAX),
};

const BOTH = MemFlag.Load | MemFlag.Store;

/** A comparison that fails writes nothing, and so releases nothing. */
const ON_FAILURE: Partial<Record<Ordering, Ordering>> = { release: 'relaxed', acq_rel: 'acquire' };

export class Atomics extends Memory {
  /** Combines what is at `address` with `value`, and gives what was there before. */
  atomic<T extends ScalarType>(
    operation: AtomicOperation,
    address: Value,
    value: Value<T>,
    ordering: Ordering = 'seq_cst',
  ): Value<T> {
    const { type } = this.scalar(value);
    if (!Object.hasOwn(UPDATES, operation))
      throw this.recording.error(
        `the operation must be one of ${Object.keys(UPDATES).join(', ')}, not ${shown(operation)}`,
      );
    const opcode = UPDATES[operation][type.kind];
    if (!opcode) throw this.recording.error(`an atomic '${operation}' does not take ${type.name}`);
    const describe = this.access(BOTH, type, address, { ordering });
    return this.compute(type, (t) =>
      buildAtomic(t.b, opcode, [t.b.regOf(t.type(type)), ...t.build([address, value])], describe(t)).reg(0),
    );
  }

  /** Stores `desired` if `expected` is at `address`. It never fails without cause. */
  compareExchange<T extends ScalarType>(
    address: Value,
    expected: Value<T>,
    desired: Operand<NoInfer<T>>,
    ordering: Ordering = 'seq_cst',
  ): [found: Value<T>, stored: Value<typeof bool>] {
    const { type } = this.scalar(expected);
    if (type.kind === 'float') throw this.recording.error(`'compareExchange' does not take ${type.name}`);
    const sources = [address, expected, this.operand(desired, type)];
    const describe = this.access(BOTH, type, address, { ordering });
    return this.computeAll([type, bool], (t) => {
      const results = [type, bool].map((each) => t.b.regOf(t.type(each)));
      const access = describe(t).with({ failureOrdering: ORDERINGS[ON_FAILURE[ordering] ?? ordering] });
      buildAtomic(t.b, G.ATOMIC_CMPXCHG_WITH_SUCCESS, [...results, ...t.build(sources)], access);
      return results;
    });
  }

  fence(ordering: Ordering = 'seq_cst'): void {
    this.recording.check(orderingFault(ordering, BOTH));
    if (ordering === 'relaxed') return;
    this.recording.add(({ b }) => b.insert(G.FENCE, [ORDERINGS[ordering], b.fn.module.syncScopes.indexOf('')]));
  }
}
