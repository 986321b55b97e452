/**
 * Finds the variables of a finished function. The translator keeps nothing for this but the `origin` of each frame object:
 * the debug records are read again, so they cannot change the code.
 */
import type { LocalVariable, MachineFunction, SourceLocation, VariablePiece } from '@gisel/core';
import { type DebugRecord, type IRFunction, type Metadata, asNode } from '../model/module.js';
import type { Entries, Entry } from './entries.js';
import { operationsOf } from './fields.js';
import type { Locations } from './locations.js';
import { pieceOf } from './pieces.js';
import { Places, type Translation } from './places.js';

interface Sources extends Translation {
  readonly entries: Entries;
  readonly locations: Locations;
}

export function findLocals(sources: Sources, owner: IRFunction, fn: MachineFunction): LocalVariable[] {
  const { context, entries, locations } = sources;
  const records = context.ir.records(owner);
  const byCall = new Map<SourceLocation | undefined, Map<Entry, DebugRecord[]>>();
  for (const position of records.debugRecords) {
    const record = context.ir.debugRecord(position);
    const variable = asNode(record.operands.at(1));
    const entry = variable?.tag === 'DILocalVariable' && entries.of(variable);
    if (!entry) continue;
    const call = locations.of(asNode(record.operands.at(-1)))?.inlinedAt;
    const variables = byCall.get(call) ?? new Map<Entry, DebugRecord[]>();
    byCall.set(call, variables);
    if (!variables.get(entry)?.push(record)) variables.set(entry, [record]);
  }
  // Optimisation keeps no promise about where a variable is, or whether its place is up to date.
  const hasPlaces = fn.machine.options.optLevel === 0 && fn.machine.target.frame && byCall.size > 0;
  const places = hasPlaces ? new Places(sources, owner, fn, records) : undefined;
  return [...byCall].flatMap(([inlinedAt, variables]) =>
    Array.from(variables, ([entry, own]) => ({ entry, inlinedAt, pieces: places ? piecesOf(places, own) : [] })),
  );
}

const keyOf = (value: Metadata | undefined): unknown =>
  typeof value === 'object' && value?.kind === 'local' ? value.name : value;

const isSame = (a: DebugRecord, b: DebugRecord): boolean =>
  a.name === b.name &&
  keyOf(a.operands[0]) === keyOf(b.operands[0]) &&
  String(operationsOf(asNode(a.operands[2]))) === String(operationsOf(asNode(b.operands[2])));

function fragmentOf({ operands }: DebugRecord): string {
  const last = operationsOf(asNode(operands[2])).at(-1);
  return last?.[0] === 'LLVM_fragment' ? String(last) : '';
}

/** Records take effect where they stand. That is not followed, so a part of a variable must have one place only. */
function piecesOf(places: Places, records: readonly DebugRecord[]): VariablePiece[] {
  const parts = new Map<string, DebugRecord | undefined>();
  for (const record of records) {
    const key = fragmentOf(record);
    const earlier = parts.has(key) ? parts.get(key) : record;
    parts.set(key, earlier && isSame(earlier, record) ? record : undefined);
  }
  if (parts.has('') && parts.size > 1) return [];
  return [...parts.values()].flatMap((record) => {
    const start = (record?.name === 'declare' || record?.name === 'value') && places.startOf(record.operands[0]);
    return (start && pieceOf(start, asNode(record.operands[2]), record.name === 'value')) || [];
  });
}
