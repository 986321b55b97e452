// The names that libgcc and compiler-rt give their routines.
import { callLibrary, unsignedValue } from '../../calls/library.js';
import type { Expansion } from '../../contracts/rewriter.js';
import type { LLT } from '../../ir/llt.js';
import { needs } from '../recipe.js';

const MODES: Readonly<Record<'i' | 'f', Partial<Record<number, string>>>> = {
  i: { 8: 'qi', 16: 'hi', 32: 'si', 64: 'di', 128: 'ti' },
  f: { 16: 'hf', 32: 'sf', 64: 'df', 80: 'xf', 128: 'tf' },
};

/** What the runtime's names call a type: `si` is a 32-bit integer and `df` a double. */
export function modeOf(type: LLT, kind: 'i' | 'f'): string {
  const mode = MODES[kind][type.bits];
  needs(type.isScalar && mode, 'a scalar of 16, 32, 64 or 128 bits');
  return mode;
}

/** A binary operation on integers, as in `__divdi3`. */
export function runtimeCall(stem: string): Expansion {
  return (b, mi) => {
    const args = stem.startsWith('u') ? mi.regs(1).map(unsignedValue) : mi.regs(1);
    callLibrary(b, `__${stem}${modeOf(mi.type(0), 'i')}3`, mi.reg(0), args);
  };
}
