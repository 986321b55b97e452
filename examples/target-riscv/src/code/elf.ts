import type { Subtarget } from '@gisel/core';
import type { ElfFormat, MachineCode } from '@gisel/core/target';
import { RA, SP } from '../registers.js';

const threadLocal = { threadLocal: true };
const compresses = (subtargets: readonly Subtarget[]): boolean => subtargets.some((subtarget) => subtarget.has('c'));

export const machineCode: MachineCode = {
  modifiers: {
    // The low part is added with its sign, so the high part rounds to nearest.
    hi: { value: (address) => (address + 0x800) >>> 12 },
    lo: { value: (address) => (address << 20) >> 20 },
    ...{ tprel_hi: threadLocal, tls_ie_pcrel_hi: threadLocal, tls_gd_pcrel_hi: threadLocal },
  },
  nops: [
    [0x13, 0, 0, 0],
    [0x01, 0],
  ],
  entryState: { stackPointer: SP, returnAddress: RA },
};

/** Tells linkers and disassemblers the extensions: a vendor's part, in it the file's, and in that one attribute. */
function attributes(subtargets: readonly Subtarget[]): Uint8Array {
  const arch = `\x05rv64i2p1_m2p0_a2p1_f2p2_d2p2${compresses(subtargets) ? '_c2p0' : ''}_zicsr2p0_zifencei2p0\0`;
  const size = (bytes: number): string => `${String.fromCharCode(bytes + arch.length)}\0\0\0`;
  return Uint8Array.from(`A${size(15)}riscv\0\x01${size(5)}${arch}`, (char) => char.charCodeAt(0));
}

const [PCREL_LO12_I, PCREL_LO12_S] = [24, 25];
const [COMPRESSED, DOUBLE_ABI] = [0x1, 0x4];

export const elf: ElfFormat = {
  machine: 243,
  flags: (subtargets) => DOUBLE_ABI | (compresses(subtargets) ? COMPRESSED : 0),
  relocations: {
    branch: { plain: 16 },
    jump: { plain: 17 },
    call: { plain: 19, plt: 19 },
    upper: { got_pcrel_hi: 20, tls_ie_pcrel_hi: 21, tls_gd_pcrel_hi: 22, pcrel_hi: 23, hi: 26, tprel_hi: 29 },
    low: { pcrel_lo: PCREL_LO12_I, lo: 27, tprel_lo: 30 },
    store: { pcrel_lo: PCREL_LO12_S, lo: 28, tprel_lo: 31 },
    data4: { plain: 1 },
    data8: { plain: 2 },
    relative4: { plain: 57 },
  },
  // A low part names the instruction with its high part, and an entry of the global offset table has no offset.
  namingLabels: [PCREL_LO12_I, PCREL_LO12_S, 20],
  extraSections: (subtargets) => [
    { section: { name: '.riscv.attributes', type: 0x70000003, flags: 0 }, align: 1, bytes: attributes(subtargets) },
  ],
};
