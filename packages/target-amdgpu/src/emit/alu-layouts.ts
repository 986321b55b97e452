// The bits of the scalar and vector ALU's formats. `op` is the row's opcode number.
import { Gen } from '../gpu.js';
import { isMfma } from '../instructions/matrix.js';
import type { Encoding } from '../instructions/row.js';
import { FIRST_LONG_NUMBER, Modifier } from '../instructions/vector-formats.js';
import { isWmma } from '../instructions/wmma.js';
import { operandsOf } from '../operand-legality.js';
import { bankOfPhysical } from '../register-classes.js';
import { Bank } from '../registers.js';
import type { Layout } from './layout.js';

const scalarSources = (l: Layout): Layout => l.value('src0', 0).value('src1', 8);

export const sop1 = (l: Layout, op: number): Layout =>
  scalarSources(l).fixed(23, 0x17d).fixed(8, op).value('sdst', 16, 7).number('message', 0, 8).value('barrier', 0);
export const sop2 = (l: Layout, op: number): Layout => scalarSources(l).fixed(30, 2).fixed(23, op).value('sdst', 16, 7);
export const sopc = (l: Layout, op: number): Layout =>
  scalarSources(l).fixed(23, 0x17e).fixed(16, op).number('mode', 8, 4);

export const sopk = (l: Layout, op: number): Layout =>
  l
    .fixed(28, 0xb)
    .fixed(23, op)
    .value(l.has('sdst') ? 'sdst' : 'src0', 16, 7)
    .number('imm', 0, 16, -0x8000)
    .literal('value', 'i32');

export const sopp = (l: Layout, op: number): Layout =>
  l
    .fixed(23, 0x17f)
    .fixed(16, op)
    .number(l.has('target') ? 'target' : 'imm', 0, 16, -0x8000);

/** Which of the three short encodings a row has, if any. */
function shortEncoding({ form: { row } }: Layout): Encoding | undefined {
  return '_e32' in row.format ? row.format._e32(row).encoding : undefined;
}

/** All of a short encoding's word but its first source. */
function shortWord(l: Layout, op: number, encoding: Encoding | undefined): Layout {
  if (encoding === 'vop1') return l.fixed(25, 0x3f).fixed(9, op).value('vdst', 17);
  l.value('src1', 9);
  return encoding === 'vopc' ? l.fixed(25, 0x3e).fixed(17, op) : l.fixed(25, op).value('vdst', 17);
}

export const short = (l: Layout, op: number): Layout =>
  shortWord(l, op, l.form.encoding)
    .value('src0', 0, 9)
    .literal('literal', l.form.row.types === 'f16' ? 'f16' : 'i32');

/** The long encoding has a range of numbers for each short one. */
function longNumber(l: Layout, op: number): number {
  const encoding = op < FIRST_LONG_NUMBER ? shortEncoding(l) : undefined;
  return op + (encoding === 'vop2' ? 0x100 : encoding === 'vop1' ? l.pick({ gfx8: 0x140, gfx10: 0x180 }) : 0);
}

/** Calls `more` for each source. An accumulator is named only as the result. */
function longSources(l: Layout, more: (modifiers: string, i: number) => void): Layout {
  for (const { name, tiedTo } of operandsOf(l.opcode)) {
    if (!name.startsWith('src') || (tiedTo !== undefined && l.form.row.accumulates)) continue;
    const i = Number(name.slice(3));
    l.value(name, 32 + 9 * i, 9).flag(`mods${i}`, 61 + i, Modifier.Neg);
    more(`mods${i}`, i);
  }
  return l.long().flag('clamp', 15);
}

const EXEC = 126;

export function vop3(l: Layout, op: number): Layout {
  const carries = l.has('vdst') && l.has('sdst');
  longSources(l, (modifiers, i) => {
    if (!carries) l.flag(modifiers, 8 + i, Modifier.Abs);
    if (l.has('opSel')) l.flag(modifiers, 11 + i, Modifier.OpSel);
  });
  if (l.form.base.endsWith('_nosdst')) l.fixed(0, EXEC);
  if (l.has('opSel')) l.flag('mods0', 14, Modifier.OpSelHigh);
  return l
    .fixed(26, l.pick({ gfx8: 0x34, gfx10: 0x35 }))
    .fixed(16, longNumber(l, op))
    .value('vdst', 0)
    .value('sdst', carries ? 8 : 0, 7)
    .number('omod', 59, 2);
}

const OP_SEL_HIGH = [59, 60, 14];

/** Sets a bit unless the source, if there is one, is a VGPR. */
function markOtherBank(l: Layout, name: string, position: number): void {
  const i = l.opcode.operandIndex(name);
  if (i >= 0) l.computed(position, 1, (inst) => Number(!inst.isReg(i) || bankOfPhysical(inst.reg(i)) !== Bank.vgpr));
}

export function vop3p(l: Layout, op: number): Layout {
  longSources(l, (modifiers, i) => {
    l.flag(modifiers, 8 + i, Modifier.Abs)
      .flag(modifiers, 11 + i, Modifier.OpSel)
      .flag(modifiers, OP_SEL_HIGH[i], Modifier.OpSelHigh);
  });
  l.number('indexKey', 11, 2);
  if (isMfma(l.opcode)) {
    if (l.gpu.cdna >= 2) markOtherBank(l, 'vdst', 15);
    l.number('broadcastSize', 8, 3).number('broadcastBlock', 11, 4).number('laneSwizzle', 61, 3);
    markOtherBank(l, 'src0', 59);
    markOtherBank(l, 'src1', 60);
  } else OP_SEL_HIGH.forEach((position, i) => l.fixed(position, Number(!l.has(`mods${i}`) || isWmma(l.opcode))));
  return l
    .fixed(23, l.pick({ gfx8: 0x1a7, gfx10: 0x198 }))
    .fixed(16, op)
    .value('vdst', 0);
}

/** The code of a first source that says that a word of that kind follows. */
const [SDWA, DPP] = [0xf9, 0xfa];

export function sdwa(l: Layout, op: number): Layout {
  shortWord(l, op, shortEncoding(l)).long().fixed(0, SDWA).value('src0', 32);
  for (const i of [0, 1]) {
    const [modifiers, start] = [`mods${i}`, 48 + 8 * i];
    l.number(`sel${i}`, start, 3).flag(modifiers, start + 3, Modifier.SignExtend);
    l.flag(modifiers, start + 4, Modifier.Neg).flag(modifiers, start + 5, Modifier.Abs);
    markOtherBank(l, `src${i}`, start + 7);
  }
  if (!l.has('sdst') || l.gpu.gen === Gen.GFX8)
    return l.number('dstSel', 40, 3).number('dstUnused', 43, 2).flag('clamp', 45).number('omod', 46, 2);
  return l.computed(40, 8, (inst) => (inst.reg(0) === l.gpu.vcc ? 0 : 0x80 | l.register(inst, 0)));
}

export function dpp(l: Layout, op: number): Layout {
  shortWord(l, op, shortEncoding(l)).long().fixed(0, DPP).value('src0', 32);
  for (const i of [0, 1]) l.flag(`mods${i}`, 52 + 2 * i, Modifier.Neg).flag(`mods${i}`, 53 + 2 * i, Modifier.Abs);
  return l.number('control', 40, 9).flag('boundControl', 51).number('bankMask', 56, 4).number('rowMask', 60, 4);
}

export const vintrp = (l: Layout, op: number): Layout =>
  l
    .fixed(26, l.pick({ gfx8: 0x35, gfx10: 0x32 }))
    .value('vdst', 18)
    .fixed(16, op)
    .number('attribute', 10, 6)
    .number('channel', 8, 2)
    .value('src0', 0)
    .number('parameter', 0, 2);
