// Reads the MessagePack note that lists a code object's kernels and their arguments (code object versions 3 to 6).
import { decode } from '@msgpack/msgpack';
import { fail } from '../errors.js';
import { findNotes, malformed, type Elf } from './elf.js';

export interface Parameter {
  /** The metadata's `.value_kind`, such as `global_buffer`, `by_value` or `hidden_block_count_x`. */
  readonly kind: string;
  readonly offset: number;
  readonly size: number;
  /** Of the local memory that a `dynamic_shared_pointer` points to. */
  readonly alignment: number;
}

export interface KernelMetadata {
  readonly name: string;
  readonly symbol: string;
  /** `init` runs when the code object is loaded, and `fini` when it is unloaded. */
  readonly kind: string;
  readonly parameters: readonly Parameter[];
  readonly argumentSize: number;
  readonly maxGroupSize: number;
  readonly requiredGroupSize: readonly number[] | undefined;
}

const METADATA_NOTE = 32;
const MAX_ARGUMENT_SIZE = 1 << 20;

const isText = (value: unknown): value is string => typeof value === 'string';
const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0;
const isList = (value: unknown): value is unknown[] => Array.isArray(value);
const isCounts = (value: unknown): value is number[] => isList(value) && value.every(isCount);

function get<T>(map: unknown, key: string, isValid: (value: unknown) => value is T, fallback?: T): T {
  const value = (map as Record<string, unknown> | null)?.[key] ?? fallback;
  return isValid(value) ? value : malformed(`the metadata has no valid ${key}`);
}

function readKernel(map: unknown): KernelMetadata {
  const name = get(map, '.name', isText);
  const argumentSize = get(map, '.kernarg_segment_size', isCount);
  if (argumentSize > MAX_ARGUMENT_SIZE) fail(`the arguments of '${name}' take over ${MAX_ARGUMENT_SIZE} bytes`);
  const parameters = get(map, '.args', isList, []).map((entry) => ({
    kind: get(entry, '.value_kind', isText),
    offset: get(entry, '.offset', isCount),
    size: get(entry, '.size', isCount),
    alignment: get(entry, '.pointee_align', isCount, 1) || 1,
  }));
  if (parameters.some(({ offset, size }) => offset + size > argumentSize)) {
    malformed(`an argument of '${name}' is outside its segment`);
  }
  const required = get(map, '.reqd_workgroup_size', isCounts, []);
  return {
    name,
    symbol: get(map, '.symbol', isText),
    kind: get(map, '.kind', isText, 'normal'),
    parameters,
    argumentSize,
    maxGroupSize: get(map, '.max_flat_workgroup_size', isCount),
    requiredGroupSize: required.some(Boolean) ? required : undefined,
  };
}

function unpack(note: Uint8Array): unknown {
  try {
    return decode(note, { maxArrayLength: note.length, maxMapLength: note.length });
  } catch {
    return malformed('the metadata is not MessagePack');
  }
}

export function readMetadata(elf: Elf): KernelMetadata[] {
  const notes = findNotes(elf, 'AMDGPU', METADATA_NOTE);
  if (notes.length === 0) malformed('it has no metadata note');
  return notes.flatMap((note) => get(unpack(note), 'amdhsa.kernels', isList).map(readKernel));
}
