import { LLT, type Reg } from '@gisel/core';
import { type RegClass, RegisterFile, log2 } from '@gisel/core/target';

export const registers = new RegisterFile();

export const p0 = LLT.pointer(0, 64);

/** The address spaces whose pointers count from a segment's base. */
export const SEGMENT_SPACES = { gs: 256, fs: 257 } as const;

export const gprBank = registers.addBank('gpr');
export const vectorBank = registers.addBank('vecr');

const NUMBERED = [8, 9, 10, 11, 12, 13, 14, 15].map((n) => `r${n}`);
const WORDS = ['ax', 'cx', 'dx', 'bx', 'sp', 'bp', 'si', 'di'];
const DWARF = [0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15];

/** Each list of registers is in the order of their encodings. */
export const R64: readonly Reg[] = [...WORDS.map((name) => `r${name}`), ...NUMBERED].map((name, encoding) =>
  registers.add(name, { bits: 64, encoding, dwarf: DWARF[encoding], assembly: `%${name}` }),
);

const lowParts = (bits: number, names: readonly string[], suffix: string): readonly Reg[] =>
  [...names, ...NUMBERED.map((name) => name + suffix)].map((name, encoding) =>
    registers.add(name, {
      bits,
      encoding,
      dwarf: DWARF[encoding],
      assembly: `%${name}`,
      within: { reg: R64[encoding], offset: 0 },
    }),
  );

export const R32: readonly Reg[] = lowParts(
  32,
  WORDS.map((name) => `e${name}`),
  'd',
);
export const R16: readonly Reg[] = lowParts(16, WORDS, 'w');
export const R8: readonly Reg[] = lowParts(8, ['al', 'cl', 'dl', 'bl', 'spl', 'bpl', 'sil', 'dil'], 'b');
/** No instruction with a REX prefix can name these, so only inline assembly does. */
export const HIGH_BYTES: readonly Reg[] = ['ah', 'ch', 'dh', 'bh'].map((name, n) =>
  registers.add(name, { bits: 8, encoding: 4 + n, assembly: `%${name}`, within: { reg: R64[n], offset: 8 } }),
);

export const [RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI] = R64;
/** No call passes anything in it, and no epilogue restores it. */
export const R11 = R64[11];

export const XMM: readonly Reg[] = Array.from({ length: 16 }, (_, n) =>
  registers.add(`xmm${n}`, { bits: 128, encoding: n, dwarf: 17 + n, assembly: `%xmm${n}` }),
);
/** The x87's stack, from its top. */
const ST: readonly Reg[] = Array.from({ length: 8 }, (_, n) =>
  registers.add(`st${n}`, { bits: 80, encoding: n, dwarf: 33 + n, assembly: `%st(${n})` }),
);
export const RIP: Reg = registers.add('rip', { bits: 64, dwarf: 16, assembly: '%rip' });
export const EFLAGS: Reg = registers.add('eflags', { bits: 32, dwarf: 49 });

export const sub8 = registers.addSubRegIndex('sub_8bit', 0, 8);
export const sub16 = registers.addSubRegIndex('sub_16bit', 0, 16);
export const sub32 = registers.addSubRegIndex('sub_32bit', 0, 32);

/** Those that a call destroys come first, and of each kind those that need no REX prefix. */
const ALLOCATION_ORDER = [0, 1, 2, 6, 7, 8, 9, 10, 11, 3, 5, 14, 15, 12, 13, 4];

const integerClass = (bits: number, file: readonly Reg[], ...more: Reg[]): RegClass =>
  registers.addClass(`gr${bits}`, { bits, members: [...ALLOCATION_ORDER.map((n) => file[n]), ...more], bank: gprBank });

export const gr8 = integerClass(8, R8);
export const gr16 = integerClass(16, R16);
export const gr32 = integerClass(32, R32);
/** It has the instruction pointer, which is reserved, so that this can be the base of an address. */
export const gr64 = integerClass(64, R64, RIP);
/** A scalar is in the low bits, and the rest may be anything. */
export const vr128 = registers.addClass('vr128', {
  bits: 128,
  holds: [16, 32, 64, 80, 128],
  members: XMM,
  bank: vectorBank,
});
export const highBytes = registers.addClass('gr8_high', { bits: 8, members: HIGH_BYTES, allocatable: false });
export const x87 = registers.addClass('x87', { bits: 80, members: ST, allocatable: false });
export const x87Top = registers.addClass('x87_top', { bits: 80, members: [ST[0]], allocatable: false });

const BY_SIZE = [R8, R16, R32, R64];
const CLASSES_BY_SIZE = [gr8, gr16, gr32, gr64];

export const integerClassOf = (bits: number): RegClass => CLASSES_BY_SIZE[log2(bits) - 3];

/** The low `bits` of the general register that `reg` is, or is a part of. */
export const partOf = (reg: Reg, bits: number): Reg => BY_SIZE[log2(bits) - 3][registers.info(reg).encoding ?? 0];

/** The register that `reg` lies within, or else itself. */
export const wholeOf = (reg: Reg): Reg => registers.info(reg).within?.reg ?? reg;
