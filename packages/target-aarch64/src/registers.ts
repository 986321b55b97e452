import { LLT, type Reg } from '@gisel/core';
import { type RegClass, RegisterFile, log2 } from '@gisel/core/target';

export const registers = new RegisterFile();

export const p0 = LLT.pointer(0, 64);

export const gprBank = registers.addBank('gpr');
export const fprBank = registers.addBank('fpr');

export const numbers = (from: number, to: number): number[] =>
  Array.from({ length: to - from + 1 }, (_, i) => from + i);

const lowPart = (name: string, bits: number, reg: Reg): Reg => {
  const { encoding, dwarf } = registers.info(reg);
  return registers.add(name, { bits, encoding, dwarf, within: { reg, offset: 0 } });
};

export const X: readonly Reg[] = numbers(0, 30).map((n) => registers.add(`x${n}`, { bits: 64, encoding: n, dwarf: n }));
/** Both have the number 31. Each operand of an instruction reads that as one of the two. */
export const SP: Reg = registers.add('sp', { bits: 64, encoding: 31, dwarf: 31 });
export const XZR: Reg = registers.add('xzr', { bits: 64, encoding: 31 });
export const W: readonly Reg[] = X.map((reg, n) => lowPart(`w${n}`, 32, reg));
export const WSP: Reg = lowPart('wsp', 32, SP);
export const WZR: Reg = lowPart('wzr', 32, XZR);

export const [FP, LR] = [X[29], X[30]];
/** Never allocated: far offsets and atomic loops use it, as the linker's stubs do. */
export const IP0 = X[16];

export const D: readonly Reg[] = numbers(0, 31).map((n) =>
  registers.add(`d${n}`, { bits: 64, encoding: n, dwarf: 64 + n }),
);
/** The top half is a unit of its own, since a call preserves only the other. */
export const Q: readonly Reg[] = D.map((reg, n) =>
  registers.add(`q${n}`, { bits: 128, encoding: n, dwarf: 64 + n, parts: [reg] }),
);
export const S: readonly Reg[] = D.map((reg, n) => lowPart(`s${n}`, 32, reg));
const H: readonly Reg[] = D.map((reg, n) => lowPart(`h${n}`, 16, reg));
const B: readonly Reg[] = D.map((reg, n) => lowPart(`b${n}`, 8, reg));

export const NZCV: Reg = registers.add('nzcv', { bits: 32 });

registers.addSubRegIndex('sub_8', 0, 8);
export const sub16 = registers.addSubRegIndex('sub_16', 0, 16);
export const sub32 = registers.addSubRegIndex('sub_32', 0, 32);
export const sub64 = registers.addSubRegIndex('sub_64', 0, 64);

/** Those that carry no argument come first, and those that a call preserves last. */
const GENERAL_ORDER = [...numbers(8, 18), ...numbers(0, 7), ...numbers(19, 30)];
const FLOAT_ORDER = [...numbers(0, 7), ...numbers(16, 31), ...numbers(8, 15)];

/** With a register 31, it only describes operands. */
const generalClass = (name: string, bits: number, ...thirtyFirst: Reg[]): RegClass =>
  registers.addClass(name, {
    bits,
    members: [...GENERAL_ORDER.map((n) => (bits === 64 ? X : W)[n]), ...thirtyFirst],
    bank: gprBank,
    allocatable: thirtyFirst.length === 0,
  });

export const gpr32 = generalClass('gpr32', 32);
export const gpr64 = generalClass('gpr64', 64);
export const gpr32z = generalClass('gpr32z', 32, WZR);
export const gpr64z = generalClass('gpr64z', 64, XZR);
export const gpr32sp = generalClass('gpr32sp', 32, WSP);
export const gpr64sp = generalClass('gpr64sp', 64, SP);

const FLOAT_FILES = [B, H, S, D, Q];
const FLOAT_CLASSES = FLOAT_FILES.map((file, i) =>
  registers.addClass(`fpr${8 << i}`, { bits: 8 << i, members: FLOAT_ORDER.map((n) => file[n]), bank: fprBank }),
);
export const [fpr8, fpr16, fpr32, fpr64, fpr128] = FLOAT_CLASSES;
/** A multiplication by a 16-bit lane can name only these. */
export const fpr128Low = registers.addClass('fpr128_lo', { bits: 128, members: Q.slice(0, 16), bank: fprBank });

export const generalClassOf = (bits: number): RegClass => (bits > 32 ? gpr64 : gpr32);
/** As the names of instructions have it. */
export const generalLetter = (bits: number): string => (bits > 32 ? 'X' : 'W');
export const floatClassOf = (bits: number): RegClass => FLOAT_CLASSES[log2(bits) - 3];
export const zeroOf = (bits: number): Reg => (bits > 32 ? XZR : WZR);

export const numberOf = (reg: Reg): number => registers.info(reg).encoding ?? 0;
export const isGeneral = (reg: Reg): boolean => reg >= X[0] && reg <= WZR;

/** The register of so many bits that lies in the same place as a physical one. */
export function resize(reg: Reg, bits: number): Reg {
  if (!isGeneral(reg)) return FLOAT_FILES[log2(bits) - 3][numberOf(reg)];
  const n = reg - (reg < W[0] ? X[0] : W[0]);
  return (bits > 32 ? X[0] : W[0]) + n;
}
