import type { Subtarget } from '@gisel/core';
import { type ElfFormat, type RelocationEntry, type Section, SectionFlag } from '@gisel/core/target';
import { Flag } from '../operand-flags.js';
import { fileAbi } from './file-abi.js';
import { WORD_FROM_GP, WORD_IN_MODULE } from './machine-code.js';

const R_MIPS_HI16 = 5;
const R_MIPS_LO16 = 6;
const R_MIPS_GOT16 = 9;

const HeaderFlag = { noReorder: 0x1, pic: 0x2, callsPic: 0x4, nan2008: 0x400, o32: 0x1000 };

function flags(subtargets: readonly Subtarget[]): number {
  const { revision, nan2008, abiCalls, pic } = fileAbi(subtargets);
  return (
    (revision === 6 ? 0x90000000 : revision > 1 ? 0x70000000 : 0x50000000) |
    HeaderFlag.noReorder |
    HeaderFlag.o32 |
    (pic ? HeaderFlag.pic : 0) |
    (abiCalls ? HeaderFlag.callsPic : 0) |
    (nan2008 ? HeaderFlag.nan2008 : 0)
  );
}

const ABI_FLAGS: Section = { name: '.MIPS.abiflags', type: 0x7000002a, flags: SectionFlag.Alloc, entrySize: 24 };
const RegisterSize = { none: 0, bits32: 1, bits64: 2, bits128: 3 };
const FloatAbi = { fp32: 1, soft: 3, fpxx: 5, fp64: 6, fp64WithoutOddSingles: 7 };
const MSA_EXTENSION = 0x200;

function abiFlags(subtargets: readonly Subtarget[]): Uint8Array {
  const { revision, fpu, softFloat, oddSingles, msa } = fileAbi(subtargets);
  const fpuSize = msa ? RegisterSize.bits128 : fpu === 'fp64' ? RegisterSize.bits64 : RegisterSize.bits32;
  const floatAbi = fpu === 'fp64' && !oddSingles ? FloatAbi.fp64WithoutOddSingles : FloatAbi[fpu];
  const bytes = new Uint8Array(24);
  bytes.set(
    [
      32,
      revision,
      RegisterSize.bits32,
      softFloat ? RegisterSize.none : fpuSize,
      0,
      softFloat ? FloatAbi.soft : floatAbi,
    ],
    2,
  );
  const view = new DataView(bytes.buffer);
  const littleEndian = !subtargets[0].machine.dataLayout.isBigEndian;
  view.setUint32(12, msa ? MSA_EXTENSION : 0, littleEndian);
  view.setUint32(16, Number(oddSingles), littleEndian);
  return bytes;
}

/** A linker takes the rest of a high half's addend from the next low half, so each goes right before one that matches. */
function orderRelocations<Entry extends RelocationEntry>(entries: Entry[]): Entry[] {
  const isHigh = ({ type, symbol }: Entry): boolean =>
    type === R_MIPS_HI16 || (type === R_MIPS_GOT16 && symbol.isLocal);
  const completes = (low: Entry | undefined, high: Entry): boolean =>
    low?.type === R_MIPS_LO16 && low.symbol === high.symbol && low.addend === high.addend;
  // Most are followed by theirs already.
  const unpaired = new Set(entries.filter((entry, i) => isHigh(entry) && !completes(entries.at(i + 1), entry)));
  const bySymbol = new Map<Entry['symbol'], Map<number, Entry[]>>();
  for (const high of unpaired) {
    const byAddend = bySymbol.get(high.symbol) ?? new Map<number, Entry[]>();
    const waiting = byAddend.get(high.addend) ?? [];
    waiting.push(high);
    bySymbol.set(high.symbol, byAddend.set(high.addend, waiting));
  }
  const ordered: Entry[] = [];
  for (const entry of entries) {
    const waiting = entry.type === R_MIPS_LO16 ? bySymbol.get(entry.symbol)?.get(entry.addend) : undefined;
    if (waiting) for (const high of waiting.splice(0)) ordered.push(high);
    if (!unpaired.has(entry)) ordered.push(entry);
  }
  return ordered.concat([...bySymbol.values()].flatMap((byAddend) => [...byAddend.values()].flat()));
}

export const elf: ElfFormat = {
  machine: 8,
  flags,
  implicitAddends: () => true,
  relocations: {
    jump: { plain: 4 },
    pc16: { plain: 10 },
    pc21: { plain: 60 },
    pc26: { plain: 61 },
    half: {
      [Flag.high]: R_MIPS_HI16,
      [Flag.low]: R_MIPS_LO16,
      [Flag.gpRelative]: 7,
      [Flag.got]: R_MIPS_GOT16,
      [Flag.call]: 11,
      [Flag.tlsGeneralDynamic]: 42,
      [Flag.tlsLocalDynamic]: 43,
      [Flag.dtpHigh]: 44,
      [Flag.dtpLow]: 45,
      [Flag.gotThreadOffset]: 46,
      [Flag.threadHigh]: 49,
      [Flag.threadLow]: 50,
    },
    data2: { plain: 1 },
    data4: { plain: 2, [WORD_FROM_GP]: 12, [WORD_IN_MODULE]: 39 },
    data8: { plain: 18 },
    relative4: { plain: 248 },
  },
  debugSectionType: 0x7000001e,
  // The ABI counts from 32 KiB into the module's block, and debuggers from its start.
  threadLocalOffset: { modifier: WORD_IN_MODULE, bias: 0x8000 },
  orderRelocations,
  extraSections: (subtargets) => [{ section: ABI_FLAGS, align: 8, bytes: abiFlags(subtargets) }],
};
