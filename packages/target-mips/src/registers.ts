import { LLT, type Reg } from '@gisel/core';
import { type RegClass, RegisterFile } from '@gisel/core/target';

export const registers = new RegisterFile();

export const p0 = LLT.pointer(0, 32);

export const gprBank = registers.addBank('gprb');
export const fprBank = registers.addBank('fprb');

const numbered = (count: number, make: (n: number) => Reg): Reg[] => Array.from({ length: count }, (_, n) => make(n));

const GPR_NAMES = 'zero at v0 v1 a0 a1 a2 a3 t0 t1 t2 t3 t4 t5 t6 t7 s0 s1 s2 s3 s4 s5 s6 s7 t8 t9 k0 k1 gp sp fp ra';

const GPRS = GPR_NAMES.split(' ').map((name, n) =>
  registers.add(name, { bits: 32, encoding: n, dwarf: n, assembly: `$${n === 0 || n >= 28 ? name : n}` }),
);
export const [ZERO, AT, V0, V1, A0, A1, A2, A3] = GPRS;
/** $t0 to $t8. */
export const TEMPORARIES = [...GPRS.slice(8, 16), GPRS[24]];
export const S = GPRS.slice(16, 24);
export const [T9, K0, K1, GP, SP, FP, RA] = GPRS.slice(25);

const fpu = (name: string, n: number, bits: number, parts?: Reg[]): Reg =>
  registers.add(name, { bits, parts, encoding: n, dwarf: 32 + n, assembly: `$f${n}` });

export const F = numbered(32, (n) => fpu(`f${n}`, n, 32));
const F_HIGH = numbered(32, (n) => fpu(`f_hi${n}`, n, 32));
/** With a 32-bit FPU, a double is an even register and the next. */
export const D = numbered(16, (n) => fpu(`d${n}`, 2 * n, 64, [F[2 * n], F[2 * n + 1]]));
/** With a 64-bit FPU, each register holds one. */
export const D64 = numbered(32, (n) => fpu(`d${n}_64`, n, 64, [F[n], F_HIGH[n]]));
export const W = numbered(32, (n) =>
  registers.add(`w${n}`, { bits: 128, parts: [D64[n]], encoding: n, dwarf: 32 + n, assembly: `$w${n}` }),
);

export const HI0 = registers.add('hi0', { bits: 32, dwarf: 64 });
export const LO0 = registers.add('lo0', { bits: 32, dwarf: 65 });
export const AC0 = registers.add('ac0', { bits: 64, parts: [LO0, HI0] });
const FCC = numbered(8, (n) => registers.add(`fcc${n}`, { bits: 32, encoding: n, assembly: `$fcc${n}` }));
export const [FCC0] = FCC;
export const FCR31 = registers.add('fcr31', { bits: 32, encoding: 31, assembly: '$31' });
/** The hardware register that holds the thread pointer. */
export const HWR29 = registers.add('hwr29', { bits: 32, encoding: 29, assembly: '$29' });

registers.addSubRegIndex('sub_lo', 0, 32);
registers.addSubRegIndex('sub_hi', 32, 32);
registers.addSubRegIndex('sub_64', 0, 64);

export const gpr32 = registers.addClass('gpr32', { bits: 32, members: GPRS, bank: gprBank });
export const fgr32 = registers.addClass('fgr32', { bits: 32, members: F, bank: fprBank });
export const afgr64 = registers.addClass('afgr64', { bits: 64, members: D, bank: fprBank });
export const fgr64 = registers.addClass('fgr64', { bits: 64, members: D64, bank: fprBank });
export const acc64 = registers.addClass('acc64', { bits: 64, members: [AC0] });
export const hi32 = registers.addClass('hi32', { bits: 32, members: [HI0] });
export const lo32 = registers.addClass('lo32', { bits: 32, members: [LO0] });
export const fcc = registers.addClass('fcc', { bits: 32, members: FCC, allocatable: false });
registers.addClass('ccr', { bits: 32, members: [FCR31], allocatable: false });
export const hwregs = registers.addClass('hwregs', { bits: 32, members: [HWR29], allocatable: false });

const vectorClass = (lane: string): RegClass =>
  registers.addClass(`msa128${lane}`, { bits: 128, members: W, bank: fprBank });
/** By the size of a lane, as MSA's mnemonics name it. */
export const msa128 = { B: vectorClass('b'), H: vectorClass('h'), W: vectorClass('w'), D: vectorClass('d') };

const SAVED_GPRS = [RA, FP, ...S.toReversed()];
const SAVED_PAIRS = D.slice(10).reverse();
const SAVED_DOUBLES = D64.filter((_, n) => n >= 20 && n % 2 === 0).reverse();

/** What a callee preserves, by FPU mode, in the order of its save slots. */
export const calleeSaved = {
  fp32: registers.addMask('csr_o32', [...SAVED_PAIRS, ...SAVED_GPRS]),
  fpxx: registers.addMask('csr_o32_fpxx', [...SAVED_PAIRS, ...SAVED_GPRS]),
  fp64: registers.addMask('csr_o32_fp64', [...SAVED_DOUBLES, ...SAVED_GPRS]),
};
