// Mach-O's relocations and compact unwind encodings for arm64.
import type { Reg, Triple } from '@gisel/core';
import type { MachODescription, UnwindState } from '@gisel/core/macho';
import { Flag } from '../operand-flags.js';
import { D, FP, LR, SP, X } from '../registers.js';
import { DarwinFlag } from './assembly.js';
import { macOSVersion } from './system.js';

const BRANCH26 = { type: 2, pcRelative: true };
const PAGE21 = { type: 3, pcRelative: true };
const IN_PAGE = { [Flag.low]: { type: 4 } };

const RELOCATIONS: MachODescription['relocations'] = {
  jump: { plain: BRANCH26 },
  call: { plain: BRANCH26 },
  page: {
    plain: PAGE21,
    [DarwinFlag.page]: PAGE21,
    [Flag.gotPage]: { type: 5, pcRelative: true, isIndirect: true },
    [DarwinFlag.descriptorPage]: { type: 8, pcRelative: true, isIndirect: true },
  },
  add: IN_PAGE,
  access1: IN_PAGE,
  access2: IN_PAGE,
  access4: IN_PAGE,
  access8: {
    ...IN_PAGE,
    [Flag.gotLow]: { type: 6, isIndirect: true },
    [DarwinFlag.descriptorLow]: { type: 9, isIndirect: true },
  },
  access16: IN_PAGE,
};

const Mode = { frameless: 0x0200_0000, dwarf: 0x0300_0000, frame: 0x0400_0000 };
/** A frameless function has its size in units of 16 bytes, in twelve bits from the twelfth. */
const LARGEST_FRAMELESS = 0xfff0;

/** Each with its bit, in the order in which they lie from the top of the frame. */
const PAIRS: readonly (readonly [Reg, Reg, number])[] = [
  [LR, FP, Mode.frame],
  ...[0, 1, 2, 3, 4].map((n) => [X[19 + 2 * n], X[20 + 2 * n], 0x1 << n] as const),
  ...[0, 1, 2, 3].map((n) => [D[8 + 2 * n], D[9 + 2 * n], 0x100 << n] as const),
];

/** The frameless form can list saved registers too, but libunwind looks for them a word too high. */
function compactEncoding({ register, offset, saved, isSigned }: UnwindState): number | undefined {
  if (isSigned) return undefined;
  if (register === SP && saved.size === 0 && offset % 16 === 0 && offset <= LARGEST_FRAMELESS)
    return Mode.frameless | ((offset / 16) << 12);
  if (register !== FP || offset !== 16 || !saved.has(LR)) return undefined;
  const pairs = PAIRS.filter(([first]) => saved.has(first));
  const areInPlace = pairs.every(([a, b], n) => saved.get(a) === -16 * n - 8 && saved.get(b) === -16 * n - 16);
  return areInPlace && saved.size === 2 * pairs.length ? pairs.reduce((bits, [, , bit]) => bits | bit, 0) : undefined;
}

export const machO = (triple: Triple): MachODescription => ({
  cpuType: 0x0100_000c,
  platform: { name: 'macos', number: 1, version: macOSVersion(triple) },
  relocations: RELOCATIONS,
  types: { unsigned: 0, subtractor: 1, addend: 10, slot: 7 },
  trap: 0xd420_0020,
  compactEncoding,
  dwarfEncoding: Mode.dwarf,
});
