// Exceptions, under a personality for which a catch takes only the very type that it names.
import { GiselError, type Instr } from '../../index.js';
import { type Catch, type TypeInfo, handlerOf } from '../../target.js';
import type { Run } from './run.js';
import type { Value } from './value.js';

/** What a function without a body throws to unwind: the address of an exception, and that of its type. */
export class Thrown extends GiselError {
  constructor(
    readonly exception: bigint,
    readonly type: bigint,
  ) {
    super('the program has thrown an exception that nothing catches');
  }
}

const FILTERED = 0xffff_ffffn;

export const selectorOf = (run: Run, type: TypeInfo): bigint => (type ? BigInt.asUintN(31, run.addressOf(type)) : 1n);

/** The results of an ABSTRACT_LANDING. None if the exception passes it by. */
export function land(run: Run, landing: Instr, { exception, type }: Thrown): Value[] | undefined {
  const takes = (clause: Catch): boolean => !clause.type || run.addressOf(clause.type) === type;
  const { clauses } = handlerOf(landing);
  const found =
    clauses.find((each) =>
      each.kind === 'catch' ? takes(each) : each.kind === 'filter' && !each.allowed.some(takes),
    ) ?? clauses.find(({ kind }) => kind === 'cleanup');
  const selector = found?.kind === 'catch' ? selectorOf(run, found.type) : found?.kind === 'filter' ? FILTERED : 0n;
  return found && [[1n], [exception], [selector]];
}
