// The 128-bit vector extension. A row comes in a form for each size of lane.
import { G, LLT, type Opcode } from '@gisel/core';
import { P, baseAndOffset, computes } from '@gisel/core/target';
import { msa128 } from '../registers.js';
import { hasMsa } from '../subtarget.js';
import { type Extra, type MipsRow, def, instructions, signed, unsigned, use } from './formats.js';

const MSA = 0x1e;
const LANES = ['B', 'H', 'W', 'D'] as const;
const FLOAT_LANES = ['W', 'D'] as const;

type Lane = (typeof LANES)[number];

const vectorOf = (lane: Lane): LLT => LLT.vector(16 >> LANES.indexOf(lane), LLT.scalar(8 << LANES.indexOf(lane)));

/** The columns of a row that does `generic` in each lane, on its sources in their order. */
const lanewise = (generic: Opcode | undefined, lane: Lane): Extra => ({
  traits: generic?.isCommutative ? ['commutative'] : [],
  pattern: generic && computes(generic, { type: vectorOf(lane) }),
});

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
const threeVectors = (operation: number, minor: number, formatBits: number, generic?: Opcode) =>
  (mnemonic: string, lane: Lane, format: number): MipsRow => ({
    operands: [def('wd', msa128[lane]), use('ws', msa128[lane]), use('wt', msa128[lane])],
    syntax: `${mnemonic} {wd}, {ws}, {wt}`,
    encoding: [[6, MSA], [5 - formatBits, operation], [formatBits, format], [5, 'wt'], [5, 'ws'], [5, 'wd'], [6, minor]],
    ...lanewise(generic, lane),
  });

// prettier-ignore
const withImmediate = (operation: number, minor: number) =>
  (mnemonic: string, lane: Lane, format: number): MipsRow => ({
    operands: [def('wd', msa128[lane]), use('ws', msa128[lane]), unsigned('imm', 5)],
    syntax: `${mnemonic} {wd}, {ws}, {imm}`,
    encoding: [[6, MSA], [3, operation], [2, format], [5, 'imm'], [5, 'ws'], [5, 'wd'], [6, minor]],
  });

// prettier-ignore
const withBitNumber = (operation: number, minor: number) =>
  (mnemonic: string, lane: Lane): MipsRow => {
    // The wider the lane, the longer the number, and the shorter the prefix that tells the lane.
    const bits = 3 + LANES.indexOf(lane);
    return {
      operands: [def('wd', msa128[lane]), use('ws', msa128[lane]), unsigned('bit', bits)],
      syntax: `${mnemonic} {wd}, {ws}, {bit}`,
      encoding: [[6, MSA], [3, operation], [7 - bits, 2 ** (7 - bits) - 2], [bits, 'bit'], [5, 'ws'], [5, 'wd'], [6, minor]],
    };
  };

// prettier-ignore
const twoVectors = (operation: number, generic: Opcode) =>
  (mnemonic: string, lane: Lane, format: number): MipsRow => ({
    operands: [def('wd', msa128[lane]), use('ws', msa128[lane])],
    syntax: `${mnemonic} {wd}, {ws}`,
    encoding: [[6, MSA], [9, operation], [1, format], [5, 'ws'], [5, 'wd'], [6, 0x1e]],
    ...lanewise(generic, lane),
  });

// prettier-ignore
const memory = (trait: 'load' | 'store') =>
  (mnemonic: string, lane: Lane, format: number): MipsRow => ({
    operands: [(trait === 'load' ? def : use)('wd', msa128[lane]), use('base'), signed('offset', 10, 2 ** format)],
    traits: [trait],
    pattern: (o) => {
      const [address, type] = [baseAndOffset(o.base, o.offset), vectorOf(lane)];
      return trait === 'load' ? P.load(address, { type }) : P.store(o.wd, address, { type });
    },
    syntax: `${mnemonic} {wd}, {offset}({base})`,
    encoding: [[6, MSA], [10, 'offset'], [5, 'base'], [5, 'wd'], [4, trait === 'load' ? 8 : 9], [2, format]],
  });

export const msa = instructions.add({
  ...family('LD', LANES, memory('load')),
  ...family('ST', LANES, memory('store')),
  ...family('ADDV', LANES, threeVectors(0, 0x0e, 2, G.ADD)),
  ...family('SUBV', LANES, threeVectors(1, 0x0e, 2, G.SUB)),
  ...family('ADDVI', LANES, withImmediate(0, 0x06)),
  ...family('SUBVI', LANES, withImmediate(1, 0x06)),
  ...family('MULV', LANES, threeVectors(0, 0x12, 2, G.MUL)),
  ...family('DIV_S', LANES, threeVectors(4, 0x12, 2, G.SDIV)),
  ...family('DIV_U', LANES, threeVectors(5, 0x12, 2, G.UDIV)),
  ...family('MOD_S', LANES, threeVectors(6, 0x12, 2, G.SREM)),
  ...family('MOD_U', LANES, threeVectors(7, 0x12, 2, G.UREM)),
  ...family('FADD', FLOAT_LANES, threeVectors(0, 0x1b, 1, G.FADD)),
  ...family('FSUB', FLOAT_LANES, threeVectors(1, 0x1b, 1, G.FSUB)),
  ...family('FMUL', FLOAT_LANES, threeVectors(2, 0x1b, 1, G.FMUL)),
  ...family('FDIV', FLOAT_LANES, threeVectors(3, 0x1b, 1, G.FDIV)),
  ...family('FMAX_A', FLOAT_LANES, threeVectors(15, 0x1b, 1)),
  ...family('FSQRT', FLOAT_LANES, twoVectors(0x193, G.FSQRT)),
  ...family('BCLRI', FLOAT_LANES, withBitNumber(3, 0x09)),
  // Becomes BCLRI.
  ...family('FABS', FLOAT_LANES, (_, lane) => ({
    operands: [def('wd', msa128[lane]), use('ws', msa128[lane])],
    ...lanewise(G.FABS, lane),
  })),
  MOVE_V: {
    operands: [def('wd', msa128.B), use('ws', msa128.B)],
    syntax: 'move.v {wd}, {ws}',
    // prettier-ignore
    encoding: [[6, MSA], [10, 0x0be], [5, 'ws'], [5, 'wd'], [6, 0x19]],
    requires: hasMsa,
  },
});
