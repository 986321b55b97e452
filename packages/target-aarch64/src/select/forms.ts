// Chooses among the forms that additions, subtractions and comparisons share.
import type { Builder, Instr, Reg } from '@gisel/core';
import { fitsArithmetic } from '../instructions/immediates.js';
import { type Sized, sized } from '../instructions/index.js';
import { bitsIn, constantIn, extendedIn, orZero, resized, shiftedIn } from './operands.js';

export interface Forms {
  readonly immediate: Sized;
  readonly high: Sized;
  readonly shifted: Sized;
  readonly extended: Sized;
  /** For any constant but 0, it gives the same result and flags with that negated. */
  readonly opposite: () => Forms;
}

const formsOf = (stem: string, opposite: () => Forms): Forms => ({
  immediate: sized(`${stem}?ri`),
  high: sized(`${stem}?ri12`),
  shifted: sized(`${stem}?rs`),
  extended: sized(`${stem}?rx`),
  opposite,
});

function opposites(first: string, second: string): [Forms, Forms] {
  const pair: [Forms, Forms] = [formsOf(first, () => pair[1]), formsOf(second, () => pair[0])];
  return pair;
}

export const [ADD, SUB] = opposites('ADD', 'SUB');
export const [ADDS, SUBS] = opposites('ADDS', 'SUBS');
export const [CMN, CMP] = opposites('CMN', 'CMP');

/** Whether it is better as the last source. */
export const isModified = (user: Instr, reg: Reg): boolean =>
  (extendedIn(user, reg) ?? shiftedIn(user, reg)) !== undefined;

/** Returns false if no form holds the constant. */
export function insertWithConstant(
  b: Builder,
  forms: Forms,
  results: readonly Reg[],
  x: Reg,
  constant: number,
): boolean {
  const size = Math.abs(constant);
  if (!fitsArithmetic(size)) return false;
  const { immediate, high } = constant < 0 ? forms.opposite() : forms;
  b.insert((size < 0x1000 ? immediate : high)(bitsIn(b, x)), [...results, x, size]);
  return true;
}

export function insertArithmetic(b: Builder, user: Instr, forms: Forms, results: readonly Reg[], x: Reg, y: Reg): void {
  if (insertWithConstant(b, forms, results, x, constantIn(user, y))) return;
  const bits = bitsIn(b, x);
  const extended = extendedIn(user, y);
  const shifted = extended ? undefined : shiftedIn(user, y);
  if (extended) b.insert(forms.extended(bits), [...results, x, resized(b, extended.reg, 32), extended.by]);
  else b.insert(forms.shifted(bits), [...results, orZero(user, x), shifted?.reg ?? y, shifted?.by ?? 0]);
}
