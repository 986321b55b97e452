// The constants that a function loads from memory.
import type { MachineFunction } from './function.js';
import type { LLT } from './llt.js';
import { MemFlag, MemOperand } from './memory.js';
import type { PoolConstant } from './symbols.js';

export const poolEntries = (fn: MachineFunction): Map<string, PoolConstant> =>
  new Map(fn.constantPool.map((constant) => [constant.text, constant]));

/** The function's one entry for an integer of `size` bytes, aligned to that. `text` is the constant as LLVM IR. */
export function poolConstant(
  fn: MachineFunction,
  size: number,
  bits: bigint,
  text = `i${8 * size} ${BigInt.asIntN(8 * size, bits)}`,
): PoolConstant {
  const known = fn.get(poolEntries).get(text);
  if (known) return known;
  const bytes = Uint8Array.from({ length: size }, (_, i) => Number((bits >> BigInt(8 * i)) & 0xffn));
  if (fn.machine.dataLayout.isBigEndian) bytes.reverse();
  return adoptConstant(fn, { data: [{ kind: 'bytes', bytes }], align: size, text });
}

/** The function's one entry with these contents. */
export function adoptConstant(
  fn: MachineFunction,
  { data, align, text }: Omit<PoolConstant, 'kind' | 'index'>,
): PoolConstant {
  const entries = fn.get(poolEntries);
  const entry = entries.get(text) ?? { kind: 'pool-constant', index: fn.constantPool.length, data, align, text };
  entries.set(text, entry);
  return (fn.constantPool[entry.index] = entry);
}

/** A load of a whole entry. */
export const poolAccess = (type: LLT): MemOperand =>
  new MemOperand({
    flags: MemFlag.Load | MemFlag.Invariant | MemFlag.Dereferenceable,
    type,
    baseAlign: type.bytes,
    base: { kind: 'other', text: 'constant-pool' },
  });
