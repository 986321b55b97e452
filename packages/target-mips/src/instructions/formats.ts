// The operands and word layouts that the instruction tables share.
import type { Opcode } from '@gisel/core';
import {
  type Field,
  type FixupSpec,
  type InstructionRow,
  InstructionSet,
  type MachineOperandSpec,
  P,
  type RegClass,
  type RowPattern,
  baseAndOffset,
} from '@gisel/core/target';
import { gpr32 } from '../registers.js';

export interface MipsRow extends InstructionRow {
  /** The instruction after it runs before control moves. */
  readonly delaySlot?: boolean;
  /** The instruction after it must not move control. */
  readonly forbiddenSlot?: boolean;
}

/** The columns that a row adds to its format. */
export type Extra = Partial<MipsRow>;

export const instructions = new InstructionSet<MipsRow>();

export const def = (name: string, regClass: RegClass = gpr32): MachineOperandSpec => ({ name, kind: 'def', regClass });
export const use = (name: string, regClass: RegClass = gpr32): MachineOperandSpec => ({ name, kind: 'use', regClass });

/** The value that `result` keeps where the instruction does not write it. */
export function previous(result: string, regClass: RegClass = gpr32): MachineOperandSpec {
  return { name: 'previous', kind: 'use', regClass, tiedTo: result };
}

const HALF: FixupSpec = { name: 'half' };
const fixupOf = (bits: number): FixupSpec | undefined => (bits === 16 ? HALF : undefined);

export function signed(name: string, bits: number, step = 1): MachineOperandSpec {
  const limit = 2 ** (bits - 1) * step;
  return { name, kind: 'imm', range: { min: -limit, max: limit - step, step }, fixup: fixupOf(bits) };
}

export function unsigned(name: string, bits: number): MachineOperandSpec {
  return { name, kind: 'imm', range: { min: 0, max: 2 ** bits - 1 }, fixup: fixupOf(bits) };
}

/** In words: within the 256 MiB that the instruction is in, or from the next instruction. */
export function target(name: 'jump' | 'pc16' | 'pc21' | 'pc26'): MachineOperandSpec {
  const fixup = name === 'jump' ? { name, step: 4 } : { name, step: 4, pcRelative: true, bias: -4 };
  return { name: 'target', kind: 'imm', fixup };
}

export const SPECIAL = 0x00;
export const REGIMM = 0x01;
export const COP1 = 0x11;
export const SPECIAL2 = 0x1c;
export const SPECIAL3 = 0x1f;

type Value = Field[1];

// prettier-ignore
export const rWord = (major: number, rs: Value, rt: Value, rd: Value, shift: Value, funct: Value): Field[] =>
  [[6, major], [5, rs], [5, rt], [5, rd], [5, shift], [6, funct]];

// prettier-ignore
export const iWord = (major: number, rs: Value, rt: Value, immediate: Value): Field[] =>
  [[6, major], [5, rs], [5, rt], [16, immediate]];

// prettier-ignore
export const jWord = (major: number): Field[] => [[6, major], [26, 'target']];

const ADDRESS = [use('base'), signed('offset', 16)];

export function load(mnemonic: string, major: number, regClass: RegClass, extra?: Extra): MipsRow {
  return {
    operands: [def('rt', regClass), ...ADDRESS],
    traits: ['load'],
    syntax: `${mnemonic} {rt}, {offset}({base})`,
    encoding: iWord(major, 'base', 'rt', 'offset'),
    ...extra,
  };
}

export function store(mnemonic: string, major: number, regClass: RegClass, extra?: Extra): MipsRow {
  return load(mnemonic, major, regClass, { operands: [use('rt', regClass), ...ADDRESS], traits: ['store'], ...extra });
}

export function loads(bits: number, ...opcodes: Opcode[]): RowPattern {
  return (o) => opcodes.map((opcode) => P.op(opcode, [baseAndOffset(o.base, o.offset)], { memory: { bits } }));
}

export function stores(bits: number): RowPattern {
  return (o) => P.store(o.rt, baseAndOffset(o.base, o.offset), { memory: { bits } });
}
