// Places in a section that wait for an address.
import type { ElfFormat } from '../contracts/elf.js';
import type { FixupKind } from '../contracts/encoding.js';
import type { Origin } from '../contracts/mc-inst.js';
import type { Expr, McSymbol, Section } from '../contracts/mc-symbols.js';
import type { Bytes } from './bytes.js';

export interface Fixup {
  offset: number;
  readonly fragmentsBefore: number;
  readonly kind: FixupKind;
  readonly target: Expr;
  readonly origin: Origin;
  readonly atom?: McSymbol;
}

/** Bytes, and the fixups in them. */
export interface Code {
  readonly bytes: Bytes;
  addFixup(kind: FixupKind, target: Expr, origin: Origin): void;
}

function dataKinds(name: string, pcRelative: boolean): FixupKind[] {
  return Array.from({ length: 17 }, (_, size) => {
    const half = 2 ** (8 * size - 1);
    return {
      name: name + String(size),
      pcRelative,
      size,
      range: { min: -half, max: (pcRelative ? half : 2 * half) - 1 },
    };
  });
}

/** By size: for data that holds an address, and for data that holds a distance from itself. */
export const DATA_FIXUPS: readonly FixupKind[] = dataKinds('data', false);
export const RELATIVE_FIXUPS: readonly FixupKind[] = dataKinds('relative', true);

export function fits({ range }: FixupKind, value: number, margin = 0): boolean {
  return value - margin >= range.min && value + margin <= range.max;
}

export const INEXACT = 'an offset from an address, or a name that is used before it has its value, has at most 53 bits';

/** An addend is a double. This gives nothing where that would round it. */
export function exactSum(addend: number, term: bigint): number | undefined {
  const sum = BigInt.asIntN(64, BigInt(addend) + term);
  return BigInt(Number(sum)) === sum && term === BigInt.asIntN(65, term) ? Number(sum) : undefined;
}

export function applyFixup(bytes: Bytes, offset: number, { size, bits }: FixupKind, value: number): void {
  bytes.set(offset, size, bits ? bits(value) : value);
}

/** ELF and COFF number their relocations by the same kind of table. */
export const relocationType = (
  { relocations }: Pick<ElfFormat, 'relocations'>,
  { name }: FixupKind,
  modifier = 'plain',
): number | undefined => (name === undefined ? undefined : relocations[name]?.[modifier]);

/** Whether it holds the distance to a place in its own section that no other file can take over. */
export function isLocalDistance({ kind, target }: Fixup, section: Section): boolean {
  const { symbol, modifier, base } = target;
  return kind.pcRelative === true && symbol.section === section && isFinal(symbol) && !modifier && !base;
}

/** No linker or loader will put another address in its place. */
export const isFinal = (symbol: McSymbol): boolean => symbol.isLocal && symbol.type !== 'indirect-function';
