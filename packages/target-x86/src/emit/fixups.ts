// The ways in which an instruction holds an address.
import type { FixupKind } from '@gisel/core/target';

const signed = (size: number): FixupKind['range'] => ({ min: -(2 ** (8 * size - 1)), max: 2 ** (8 * size - 1) - 1 });

/** The processor counts from the end of the field. */
const distance = (size: number, name?: string): FixupKind => ({
  name,
  size,
  pcRelative: true,
  bias: -size,
  range: signed(size),
});

export const BRANCH8 = distance(1);
export const BRANCH = distance(4, 'branch');
export const FROM_RIP = distance(4, 'rip');
/** A linker may turn such a load from the global offset table into an address. */
export const FROM_RIP_IN_LOAD = distance(4, 'ripLoad');
/** It is extended by its sign to 64 bits. */
export const SIGNED32: FixupKind = { name: 'signed32', size: 4, range: signed(4) };

/** As in data. */
export const unsignedFixup = (size: number): FixupKind => ({
  name: `data${size}`,
  size,
  range: { min: signed(size).min, max: 2 ** (8 * size) - 1 },
});
