import type { Reg, Subtarget } from '@gisel/core';
import { RegisterFile } from '@gisel/core/target';

export const registers = new RegisterFile();

export const gprBank = registers.addBank('gprb');
export const fprBank = registers.addBank('fprb');

const numbers = (from: number, to: number): number[] => Array.from({ length: to - from + 1 }, (_, i) => from + i);
const named = (prefix: string, from: number, to: number): string[] => numbers(from, to).map((n) => `${prefix}${n}`);

const ARGUMENTS = numbers(10, 17);
const SAVED = [8, 9, ...numbers(18, 27)];
const ALLOCATION_ORDER = [...new Set([...ARGUMENTS, ...numbers(0, 31)])];
const pick = (file: readonly Reg[], which: readonly number[]): Reg[] => which.map((n) => file[n]);

const MIDDLE = [...named('s', 0, 1), ...named('a', 0, 7), ...named('s', 2, 11)];
const X_NAMES = ['zero', 'ra', 'sp', 'gp', 'tp', ...named('t', 0, 2), ...MIDDLE, ...named('t', 3, 6)];
const F_NAMES = [...named('t', 0, 7), ...MIDDLE, ...named('t', 8, 11)].map((name) => `f${name}`);

export const X = X_NAMES.map((name, n) => registers.add(name, { bits: 64, encoding: n, dwarf: n }));
const F = F_NAMES.map((name, n) =>
  registers.add(`${name}_f`, { bits: 32, encoding: n, dwarf: 32 + n, assembly: name }),
);
const D = F_NAMES.map((name, n) => registers.add(name, { bits: 64, encoding: n, dwarf: 32 + n, parts: [F[n]] }));

/** `x10` is `a0`, and `fp` is `s0`. */
export function registerAlias(name: string): string | undefined {
  const [, file, number] = /^([xf])(\d+)$/.exec(name === 'fp' ? 'x8' : name) ?? [];
  return (file === 'x' ? X_NAMES : F_NAMES)[Number(number)];
}

export const [ZERO, RA, SP, GP, TP, , T1, , FP, S1] = X;
/** Never allocated: far branches and atomic loops use it. */
export const T6 = X[31];

/** A 32-bit value is always held sign-extended, which is how the instructions that end in `w` leave it. */
export const gpr = registers.addClass('gpr', {
  bits: 64,
  holds: [32, 64],
  members: pick(X, ALLOCATION_ORDER),
  bank: gprBank,
});
export const fpr32 = registers.addClass('fpr32', { bits: 32, members: pick(F, ALLOCATION_ORDER), bank: fprBank });
export const fpr64 = registers.addClass('fpr64', { bits: 64, members: pick(D, ALLOCATION_ORDER), bank: fprBank });

export const calleeSaved = registers.addMask('csr_lp64d', [RA, ...pick(X, SAVED), ...pick(D, SAVED)]);
export const most = registers.addMask('csr_rt_most', pick(X, [1, 5, ...numbers(8, 27), 29, 30, 31]), calleeSaved);

function sequences(xs: number[], fs: number[]): { integers: Reg[]; floats: Record<number, Reg[]> } {
  return { integers: pick(X, xs), floats: { 32: pick(F, fs), 64: pick(D, fs) } };
}

export const ARGUMENT_REGISTERS = sequences(ARGUMENTS, ARGUMENTS);

export function fastccRegisters(subtarget: Subtarget): typeof ARGUMENT_REGISTERS {
  const free = numbers(28, 31).filter((n) => !subtarget.has(`reserve-x${n}`));
  return sequences([...ARGUMENTS, ...free], [...ARGUMENTS, ...numbers(0, 7), ...numbers(28, 31)]);
}
