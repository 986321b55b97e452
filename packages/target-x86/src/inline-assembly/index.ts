// The constraints and modifiers of inline assembly, as GCC's manual has them for x86.
import type { Reg } from '@gisel/core';
import {
  type InlineAssemblyRules,
  type RegClass,
  type TemplateOperand,
  fitsSigned,
  fitsUnsigned,
} from '@gisel/core/target';
import {
  EFLAGS,
  HIGH_BYTES,
  R16,
  R32,
  R64,
  R8,
  RAX,
  RDX,
  XMM,
  gprBank,
  integerClassOf,
  partOf,
  registers,
  vr128,
  wholeOf,
} from '../registers.js';
import { isStatic } from '../select/reach.js';
import { rewrite } from './rewrite.js';

/** A narrower value is in a 32-bit register, of which the template names a part. */
const widthFor = (bits: number): number => (bits > 32 ? 64 : 32);
const general = (bits: number): RegClass => integerClassOf(widthFor(bits));
const sse = (bits: number): RegClass | undefined => (bits <= 128 ? vr128 : undefined);

/** Compiled code keeps nothing in these from one operation to the next. */
const UNUSED =
  /^(dirflag|df|fpsr|fpsw|fpcr|fpcw|mxcsr|st(\(\d\))?|t?mm\d|k\d|[xyz]mm(1[6-9]|[23]\d)|r(1[6-9]|[23]\d))$/;

/** Any part of a general register names all of it: the value's size chooses the part. */
function named(spelling: string, bits: number): readonly Reg[] | undefined {
  const name = spelling.toLowerCase();
  if (bits === 0 && UNUSED.test(name)) return [];
  if (bits === 0 && /^[er]?flags$/.test(name)) return [EFLAGS];
  const vector = /^[xyz]mm(\d+)$/.exec(name);
  if (vector) return Number(vector[1]) < XMM.length && bits <= 128 ? [XMM[Number(vector[1])]] : undefined;
  const part = [R64, R32, R16, R8, HIGH_BYTES].flat().find((reg) => registers.info(reg).name === name);
  if (part === undefined || (bits > 0 && HIGH_BYTES.includes(part))) return undefined;
  const whole = wholeOf(part);
  if (bits > 64) return whole === RAX && bits <= 128 ? [RAX, RDX] : undefined;
  return [bits === 0 ? whole : partOf(whole, widthFor(bits))];
}

const textOf = (reg: Reg | undefined): string | undefined => (reg ? registers.info(reg).assembly : undefined);

function generalIn({ regs, isMemory }: TemplateOperand): Reg | undefined {
  return !isMemory && regs.length > 0 && registers.smallestClassOf(regs[0])?.bank === gprBank ? regs[0] : undefined;
}

/** It changes how a general register is written, and leaves other operands as they are. */
const resizing =
  (part: (reg: Reg) => Reg | undefined) =>
  (operand: TemplateOperand): string | undefined => {
    const reg = generalIn(operand);
    return reg ? textOf(part(reg)) : operand.regs.length === 0 ? `$${operand.text}` : operand.text;
  };

const sized = (bits: number): ReturnType<typeof resizing> => resizing((reg) => partOf(reg, bits));

export const inlineAssembly: InlineAssemblyRules = {
  rewrite,
  classes: { r: general, q: general, l: general, x: sse, v: sse, Yi: sse, Yt: sse, Y2: sse },
  immediates: {
    I: (value) => fitsUnsigned(value, 5),
    J: (value) => fitsUnsigned(value, 6),
    K: (value) => fitsSigned(value, 8),
    L: (value) => value === 0xff || value === 0xffff || value === 0xffffffff,
    M: (value) => fitsUnsigned(value, 2),
    N: (value) => fitsUnsigned(value, 8),
    O: (value) => fitsUnsigned(value, 7),
    e: (value) => fitsSigned(value, 32),
    Z: (value) => fitsUnsigned(value, 32),
  },
  immediatePrefix: '$',
  memory: ['V'],
  address: (base, offset) => `${offset === 0 ? '' : offset}(${base})`,
  named,
  modifiers: {
    b: sized(8),
    w: sized(16),
    k: sized(32),
    q: sized(64),
    h: resizing((reg) => HIGH_BYTES.at(R64.indexOf(wholeOf(reg)))),
    x: ({ text, regs }) => (XMM.includes(regs[0]) ? text : undefined),
    a({ text, regs, value, isMemory }, { machine }) {
      if (regs.length > 0) return isMemory ? text : `(${textOf(partOf(regs[0], 64)) ?? ''})`;
      return value === undefined && !isStatic(machine) ? `${text}(%rip)` : text;
    },
    P: ({ text }) => text,
    p: ({ text }) => text,
    A: ({ text, regs }) => (regs.length > 0 ? `*${text}` : undefined),
    H: ({ text, isMemory }) => (isMemory ? `8${text}` : undefined),
    V: (operand) => textOf(generalIn(operand))?.slice(1),
  },
  longestStatement: 15,
};
