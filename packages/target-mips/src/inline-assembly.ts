// The constraints and modifiers of gcc's manual for MIPS.
import type { Reg, Subtarget } from '@gisel/core';
import {
  type InlineAssemblyRules,
  type RegClass,
  type TemplateOperand,
  fitsSigned,
  fitsUnsigned,
} from '@gisel/core/target';
import { D, D64, F, W, afgr64, fgr32, fgr64, gpr32, msa128, registers } from './registers.js';
import { hasFpu, hasMsa, isFp64 } from './subtarget.js';

const textOf = (reg: Reg): string => registers.info(reg).assembly ?? '';
const address = (base: string, offset: number): string => `${offset}(${base})`;

function floatClass(bits: number, subtarget: Subtarget): RegClass | undefined {
  if (!hasFpu(subtarget)) return undefined;
  if (bits === 64) return isFp64(subtarget) ? fgr64 : afgr64;
  return bits === 32 ? fgr32 : bits === 128 && hasMsa(subtarget) ? msa128.W : undefined;
}

function namedFloat(number: number, bits: number, subtarget: Subtarget): Reg | undefined {
  if (bits > 0 && !hasFpu(subtarget)) return undefined;
  if (bits === 128) return hasMsa(subtarget) ? W.at(number) : undefined;
  if (bits === 32) return F.at(number);
  if (isFp64(subtarget)) return bits === 64 || bits === 0 ? D64.at(number) : undefined;
  return bits === 0 ? F.at(number) : bits === 64 && number % 2 === 0 ? D.at(number / 2) : undefined;
}

function named(text: string, bits: number, subtarget: Subtarget): Reg[] | undefined {
  const name = text.replace(/^\$/, '');
  const float = /^[fw](\d+)$/.exec(name);
  const reg = float
    ? namedFloat(Number(float[1]), bits, subtarget)
    : registers.named(/^(hi|lo)$/.test(name) ? `${name}0` : name);
  if (reg && (float || bits === 0)) return [reg];
  const first = /^\d+$/.test(name) ? Number(name) : gpr32.members.indexOf(reg ?? -1);
  const end = first + Math.max(1, Math.ceil(bits / 32));
  return first >= 0 && end <= gpr32.members.length ? gpr32.members.slice(first, end) : undefined;
}

/** The first or second word of a 64-bit operand. */
function word({ regs, isMemory }: TemplateOperand, isSecond: boolean): string | undefined {
  if (isMemory) return address(textOf(regs[0]), isSecond ? 4 : 0);
  return regs.length === 2 ? textOf(regs[Number(isSecond)]) : undefined;
}

const ofConstant =
  (write: (value: bigint) => string) =>
  ({ value }: TemplateOperand): string | undefined =>
    value === undefined ? undefined : write(value);

export const inlineAssembly: InlineAssemblyRules = {
  classes: { r: () => gpr32, d: () => gpr32, y: () => gpr32, f: floatClass },
  immediates: {
    I: (value) => fitsSigned(value, 16),
    J: (value) => value === 0,
    K: (value) => fitsUnsigned(value, 16),
    L: (value) => fitsSigned(value, 32) && value % 0x10000 === 0,
    N: (value) => value >= -0xffff && value < 0,
    O: (value) => fitsSigned(value, 15),
    P: (value) => value > 0 && value <= 0xffff,
  },
  memory: ['R', 'ZC'],
  address,
  named,
  modifiers: {
    z: ({ text, value }) => (value === 0n ? '$0' : text),
    d: ofConstant(String),
    m: ofConstant((value) => String(value - 1n)),
    x: ofConstant((value) => `0x${BigInt.asUintN(16, value).toString(16)}`),
    X: ofConstant((value) => `0x${BigInt.asUintN(64, value).toString(16)}`),
    D: (operand) => word(operand, true),
    L: (operand, { machine }) => word(operand, machine.dataLayout.isBigEndian),
    M: (operand, { machine }) => word(operand, !machine.dataLayout.isBigEndian),
    w: ({ text }) => text.replace(/^\$f(?=\d)/, () => '$w'),
  },
  // The assembler fills the template's delay slots, and may use $at: clang lists that as a clobber.
  before: ['.set\tpush', '.set\tat', '.set\tmacro', '.set\treorder'],
  after: ['.set\tpop'],
  // A division with its checks.
  longestStatement: 48,
};
