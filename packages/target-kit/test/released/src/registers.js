// The registers, the class from which they are allocated, and their bank.
import { RegisterFile } from '@gisel/core/target';

export const registers = new RegisterFile();

/** A bank is a kind of register. This processor keeps everything in one. */
export const bank = registers.addBank('gprb');

const NAMES = 'zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6';
const ALL = NAMES.split(' ').map((name, dwarf) => registers.add(name, { bits: 32, dwarf }));

export const [ZERO, RA, SP, GP, TP, , , , S0, S1] = ALL;
export const ARGUMENTS = ALL.slice(10, 18);

/** The allocator takes them in this order. */
const members = [...new Set([...ARGUMENTS, ...ALL])];
export const gpr = registers.addClass('gpr', { bits: 32, members, bank });

export const calleeSaved = registers.addMask('callee_saved', [RA, S0, S1, ...ALL.slice(18, 28)]);
