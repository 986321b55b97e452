// The constraints of inline assembly: `s` for SGPRs, `v` for VGPRs, and kinds of constant.
import { NO_REG, type Reg } from '@gisel/core';
import { type InlineAssemblyRules, type RegClass, fitsSigned, fitsUnsigned } from '@gisel/core/target';
import { isInlineInteger } from './inline-constants.js';
import { RC, sgprClass, vgprClass } from './register-classes.js';
import { R, SGPRS, VGPRS, registers } from './registers.js';

const SPECIAL = new Map<string, Reg>([
  ...(['vcc', 'vcc_lo', 'vcc_hi', 'exec', 'exec_lo', 'exec_hi', 'm0', 'scc'] as const).map(
    (name) => [name, R[name]] as const,
  ),
  ['flat_scratch', R.flat_scr],
]);

/** A boolean could mean a lane mask or a word, so it is refused. */
function scalarClass(bits: number): RegClass | undefined {
  if (bits === 1) return undefined;
  return bits <= 32 ? RC.sreg_32_xm0_xexec : bits <= 64 ? RC.sreg_64_xexec_xnull : sgprClass(bits);
}

/** `v3`, `s[4:7]` or `vcc`. */
function named(name: string, bits: number): Reg[] | undefined {
  const words = Math.ceil(bits / 32);
  const match = /^([sv])(?:(\d+)|\[(\d+)(?::(\d+))?\])$/.exec(name);
  let reg = SPECIAL.get(name) ?? NO_REG;
  if (match) {
    const { base, count } = match[1] === 's' ? SGPRS : VGPRS;
    const first = Number(match.at(2) ?? match[3]);
    const length = match.at(4) === undefined ? Math.max(1, words) : Number(match[4]) - first + 1;
    if (length < 1 || first + length > count) return undefined;
    if (bits === 0) return Array.from({ length }, (_, i) => base + first + i);
    reg = registers.tuple(base + first, length);
  }
  return reg !== NO_REG && (bits === 0 || (bits > 1 && registers.info(reg).bits === 32 * words)) ? [reg] : undefined;
}

export const inlineAssembly: InlineAssemblyRules = {
  // Only a VGPR can hold whatever portable code gives to `r`.
  classes: { s: scalarClass, v: vgprClass, r: vgprClass },
  immediates: {
    I: isInlineInteger,
    A: isInlineInteger,
    J: (value) => fitsSigned(value, 16),
    B: (value) => fitsSigned(value, 32),
    C: (value) => fitsUnsigned(value, 32) || isInlineInteger(value),
  },
  address: (base) => base,
  named,
  // An image instruction that lists its addresses.
  longestStatement: 20,
};
