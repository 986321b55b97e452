// The x87. Rows do not say what an instruction does to its stack: they have side effects, and so keep their order.
import type { Columns, Line, Table } from './row.js';

const EFFECTS: Columns = { traits: ['side-effects'] };
const COMPARES: Columns = { ...EFFECTS, flags: 'writes' };

/** Without operands, what takes two numbers takes the top two. */
// prettier-ignore
const PLAIN = {
  fchs: 'd9 e0', fabs: 'd9 e1', ftst: 'd9 e4', fxam: 'd9 e5', fld1: 'd9 e8', fldl2t: 'd9 e9', fldl2e: 'd9 ea', fldpi: 'd9 eb',
  fldlg2: 'd9 ec', fldln2: 'd9 ed', fldz: 'd9 ee', f2xm1: 'd9 f0', fyl2x: 'd9 f1', fptan: 'd9 f2', fpatan: 'd9 f3',
  fxtract: 'd9 f4', fprem1: 'd9 f5', fdecstp: 'd9 f6', fincstp: 'd9 f7', fprem: 'd9 f8', fyl2xp1: 'd9 f9', fsqrt: 'd9 fa',
  fsincos: 'd9 fb', frndint: 'd9 fc', fscale: 'd9 fd', fsin: 'd9 fe', fcos: 'd9 ff', fnop: 'd9 d0', fxch: 'd9 c9',
  fcom: 'd8 d1', fcomp: 'd8 d9', fcompp: 'de d9', fucom: 'dd e1', fucomp: 'dd e9', fucompp: 'da e9',
  fnclex: 'db e2', fclex: '9b db e2', fninit: 'db e3', finit: '9b db e3', fwait: '9b', wait: '9b', emms: '0f 77',
};
// prettier-ignore
const ON_REGISTER = {
  fld: 'd9 c0', fxch: 'd9 c8', ffree: 'dd c0', fst: 'dd d0', fstp: 'dd d8', fcom: 'd8 d0', fcomp: 'd8 d8', fucom: 'dd e0', fucomp: 'dd e8',
};
const INTO_FLAGS = { fucomi: 'db e8', fcomi: 'db f0', fucomip: 'df e8', fcomip: 'df f0' };
// prettier-ignore
const ON_MEMORY = {
  flds: 'm32 d9 /0', fldl: 'm64 dd /0', fldt: 'm80 db /5', filds: 'm16 df /0', fildl: 'm32 db /0', fildll: 'm64 df /5', fildq: 'm64 df /5',
  fsts: '=m32 d9 /2', fstl: '=m64 dd /2', fstps: '=m32 d9 /3', fstpl: '=m64 dd /3', fstpt: '=m80 db /7',
  fists: '=m16 df /2', fistl: '=m32 db /2', fistps: '=m16 df /3', fistpl: '=m32 db /3', fistpll: '=m64 df /7', fistpq: '=m64 df /7',
  fldcw: 'm16 d9 /5', fnstcw: '=m16 d9 /7', fstcw: '=m16 wait d9 /7', fnstsw: '=m16 dd /7', fstsw: '=m16 wait dd /7',
  fldenv: 'm224 d9 /4', fnstenv: '=m224 d9 /6', fstenv: '=m224 wait d9 /6', frstor: 'm864 dd /4', fnsave: '=m864 dd /6',
};
const TRUNCATING = { fisttps: '=m16 df /1', fisttpl: '=m32 db /1', fisttpll: '=m64 dd /1' };
/** What ends a mnemonic, by the size of the float in memory. */
export const X87_SUFFIXES: Readonly<Record<number, string | undefined>> = { 32: 's', 64: 'l', 80: 't' };

/** In AT&T syntax, `fsub` takes the other number from the top of the stack wherever the result goes, and `fdiv` likewise. */
const ARITHMETIC = { add: 0, mul: 1, sub: 4, subr: 5, div: 6, divr: 7 };

export function x87Table(): Table {
  const table: Record<string, Line[] | undefined> = {};
  const add = (stem: string, operands: string, encoding: string, columns = EFFECTS): void => {
    (table[stem] ??= []).push([operands, encoding, columns]);
  };
  const onMemory = (lines: Record<string, string>, columns?: Columns): void => {
    for (const [stem, line] of Object.entries(lines))
      add(stem, line.slice(0, line.indexOf(' ')), line.slice(line.indexOf(' ')), columns);
  };
  for (const [stem, encoding] of Object.entries(PLAIN)) add(stem, '', encoding);
  for (const [stem, encoding] of Object.entries(ON_REGISTER)) add(stem, 'st', `${encoding} +r`);
  for (const [stem, encoding] of Object.entries(INTO_FLAGS)) {
    add(stem, 'top st', `${encoding} +r`, COMPARES);
    add(stem, 'st', `${encoding} +r`, COMPARES);
  }
  onMemory(ON_MEMORY);
  onMemory(TRUNCATING, { ...EFFECTS, feature: 'sse3' });
  add('fnstsw', '%ax', 'df e0');
  add('fstsw', '%ax', '9b df e0');
  for (const [name, digit] of Object.entries(ARITHMETIC)) {
    const code = (register: number): string => (0xc0 + 8 * digit + register).toString(16);
    add(`f${name}`, 'top st', `d8 ${code(0)} +r`);
    add(`f${name}`, 'st', `d8 ${code(0)} +r`);
    add(`f${name}`, 'st top', `A d8 ${code(0)} +r | dc ${code(0)} +r`);
    add(`f${name}p`, 'st top', `de ${code(0)} +r`);
    add(`f${name}p`, 'st', `de ${code(0)} +r`);
    add(`f${name}p`, '', `de ${code(1)}`);
    add(`f${name}s`, 'm32', `d8 /${digit}`);
    add(`f${name}l`, 'm64', `dc /${digit}`);
    add(`fi${name}s`, 'm16', `de /${digit}`);
    add(`fi${name}l`, 'm32', `da /${digit}`);
  }
  return table as Table;
}
