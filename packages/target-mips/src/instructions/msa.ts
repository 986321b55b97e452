// The 128-bit vector extension. A row comes in a form for each size of lane.
import { msa128 } from '../registers.js';
import { hasMsa } from '../subtarget.js';
import { type Extra, type MipsRow, def, instructions, signed, unsigned, use } from './formats.js';

const MSA = 0x1e;
const LANES = ['B', 'H', 'W', 'D'] as const;
const FLOAT_LANES = ['W', 'D'] as const;

type Lane = (typeof LANES)[number];

function family<Name extends string, Lanes extends Lane>(
  name: Name,
  lanes: readonly Lanes[],
  /** `format` is the lane's place in `lanes`, which is also its encoding. */
  row: (mnemonic: string, lane: Lane, format: number) => MipsRow,
): Record<`${Name}_${Lanes}`, MipsRow> {
  const rows = lanes.map((lane, format) => [
    `${name}_${lane}`,
    { requires: hasMsa, ...row(`${name}.${lane}`.toLowerCase(), lane, format) },
  ]);
  return Object.fromEntries(rows) as Record<`${Name}_${Lanes}`, MipsRow>;
}

// prettier-ignore
const threeVectors = (operation: number, minor: number, formatBits: number, extra?: Extra) =>
  (mnemonic: string, lane: Lane, format: number): MipsRow => ({
    operands: [def('wd', msa128[lane]), use('ws', msa128[lane]), use('wt', msa128[lane])],
    syntax: `${mnemonic} {wd}, {ws}, {wt}`,
    encoding: [[6, MSA], [5 - formatBits, operation], [formatBits, format], [5, 'wt'], [5, 'ws'], [5, 'wd'], [6, minor]],
    ...extra,
  });

// prettier-ignore
const withImmediate = (operation: number, minor: number) =>
  (mnemonic: string, lane: Lane, format: number): MipsRow => ({
    operands: [def('wd', msa128[lane]), use('ws', msa128[lane]), unsigned('imm', 5)],
    syntax: `${mnemonic} {wd}, {ws}, {imm}`,
    encoding: [[6, MSA], [3, operation], [2, format], [5, 'imm'], [5, 'ws'], [5, 'wd'], [6, minor]],
  });

// prettier-ignore
const twoVectors = (operation: number) =>
  (mnemonic: string, lane: Lane, format: number): MipsRow => ({
    operands: [def('wd', msa128[lane]), use('ws', msa128[lane])],
    syntax: `${mnemonic} {wd}, {ws}`,
    encoding: [[6, MSA], [9, operation], [1, format], [5, 'ws'], [5, 'wd'], [6, 0x1e]],
  });

// prettier-ignore
const memory = (trait: 'load' | 'store') =>
  (mnemonic: string, lane: Lane, format: number): MipsRow => ({
    operands: [(trait === 'load' ? def : use)('wd', msa128[lane]), use('base'), signed('offset', 10, 2 ** format)],
    traits: [trait],
    syntax: `${mnemonic} {wd}, {offset}({base})`,
    encoding: [[6, MSA], [10, 'offset'], [5, 'base'], [5, 'wd'], [4, trait === 'load' ? 8 : 9], [2, format]],
  });

const commutative: Extra = { traits: ['commutative'] };

export const msa = instructions.add({
  ...family('LD', LANES, memory('load')),
  ...family('ST', LANES, memory('store')),
  ...family('ADDV', LANES, threeVectors(0, 0x0e, 2, commutative)),
  ...family('SUBV', LANES, threeVectors(1, 0x0e, 2)),
  ...family('ADDVI', LANES, withImmediate(0, 0x06)),
  ...family('SUBVI', LANES, withImmediate(1, 0x06)),
  ...family('MULV', LANES, threeVectors(0, 0x12, 2)),
  ...family('DIV_S', LANES, threeVectors(4, 0x12, 2)),
  ...family('DIV_U', LANES, threeVectors(5, 0x12, 2)),
  ...family('MOD_S', LANES, threeVectors(6, 0x12, 2)),
  ...family('MOD_U', LANES, threeVectors(7, 0x12, 2)),
  ...family('FADD', FLOAT_LANES, threeVectors(0, 0x1b, 1, commutative)),
  ...family('FSUB', FLOAT_LANES, threeVectors(1, 0x1b, 1)),
  ...family('FMUL', FLOAT_LANES, threeVectors(2, 0x1b, 1)),
  ...family('FDIV', FLOAT_LANES, threeVectors(3, 0x1b, 1)),
  ...family('FMAX_A', FLOAT_LANES, threeVectors(15, 0x1b, 1)),
  ...family('FSQRT', FLOAT_LANES, twoVectors(0x193)),
  // The absolute value is the operand of greater magnitude, of itself and itself.
  ...family('FABS', FLOAT_LANES, (_, lane) => ({ operands: [def('wd', msa128[lane]), use('ws', msa128[lane])] })),
  MOVE_V: {
    operands: [def('wd', msa128.B), use('ws', msa128.B)],
    syntax: 'move.v {wd}, {ws}',
    // prettier-ignore
    encoding: [[6, MSA], [10, 0x0be], [5, 'ws'], [5, 'wd'], [6, 0x19]],
    requires: hasMsa,
  },
});
