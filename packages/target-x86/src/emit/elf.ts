import type { ElfFormat, MachineCode } from '@gisel/core/target';
import { Flag } from '../operand-flags.js';
import { RIP, RSP, registers } from '../registers.js';

const threadLocal = { threadLocal: true };

/** One instruction of each length, from ten bytes down. */
const NOPS = [
  '66 2e 0f 1f 84 00 00 00 00 00',
  '66 0f 1f 84 00 00 00 00 00',
  '0f 1f 84 00 00 00 00 00',
  '0f 1f 80 00 00 00 00',
  '66 0f 1f 44 00 00',
  '0f 1f 44 00 00',
  '0f 1f 40 00',
  '0f 1f 00',
  '66 90',
  '90',
];

export const machineCode: MachineCode = {
  modifiers: {
    [Flag.tlsGeneralDynamic]: threadLocal,
    [Flag.tlsLocalDynamic]: threadLocal,
    [Flag.moduleOffset]: threadLocal,
    [Flag.gotThreadOffset]: threadLocal,
    [Flag.threadOffset]: threadLocal,
  },
  nops: NOPS.map((bytes) => bytes.split(' ').map((byte) => parseInt(byte, 16))),
  entryState: { stackPointer: RSP, returnAddress: { dwarf: registers.info(RIP).dwarf ?? 0, pushedBytes: 8 } },
};

const [PC32, PLT32, GOTPCREL, GOTPCREL_RELAXABLE] = [2, 4, 9, 42];
const FROM_RIP = {
  plain: PC32,
  [Flag.plt]: PLT32,
  [Flag.got]: GOTPCREL,
  [Flag.tlsGeneralDynamic]: 19,
  [Flag.tlsLocalDynamic]: 20,
  [Flag.gotThreadOffset]: 22,
};
const THREAD_OFFSETS = { [Flag.moduleOffset]: 21, [Flag.threadOffset]: 23 };

export const elf: ElfFormat = {
  machine: 62,
  relocations: {
    branch: { plain: PLT32, [Flag.plt]: PLT32 },
    rip: FROM_RIP,
    ripLoad: { ...FROM_RIP, [Flag.got]: GOTPCREL_RELAXABLE },
    signed32: { plain: 11, ...THREAD_OFFSETS },
    data1: { plain: 14 },
    data2: { plain: 12 },
    data4: { plain: 10, ...THREAD_OFFSETS },
    data8: { plain: 1, [Flag.moduleOffset]: 17, [Flag.threadOffset]: 18 },
    relative1: { plain: 15 },
    relative2: { plain: 13 },
    relative4: { plain: PC32, [Flag.plt]: PLT32 },
    relative8: { plain: 24 },
  },
  threadLocalOffset: { modifier: Flag.moduleOffset },
  // An entry of the global offset table has no offset.
  namingLabels: [GOTPCREL, GOTPCREL_RELAXABLE],
};
