// SSE on one float or double, and the moves and logic on whole registers that vectors share.
import { FloatPredicate, G, type Opcode, type Predicate } from '@gisel/core';
import type { Columns, Line, Table } from './row.js';

const RAISES: Columns = { raisesFloatExceptions: true };
const COMMUTES: Columns = { traits: ['commutative'] };

/** The letter that ends a mnemonic, the size, and the prefixes of the scalar and of the packed instructions. */
const FORMATS = [
  ['s', 32, 'f3 ', ''],
  ['d', 64, 'f2 ', '66 '],
] as const;

const ARITHMETIC = { add: '58', mul: '59', sub: '5c', min: '5d', div: '5e', max: '5f', sqrt: '51' };
const LOGIC = { and: '54', andn: '55', or: '56', xor: '57' };
const FUSED = { vfmadd: 0x9, vfmsub: 0xb, vfnmadd: 0xd, vfnmsub: 0xf };
const FUSED_ORDERS = { 132: 0x90, 213: 0xa0, 231: 0xb0 };

/** The predicates of `cmpss` and its kin, by their immediates. */
export const COMPARE_PREDICATES: readonly Predicate[] = (
  ['oeq', 'olt', 'ole', 'uno', 'une', 'uge', 'ugt', 'ord'] as const
).map((name) => FloatPredicate[name]);

/** The immediates of `roundss` and its kin. The bit of 8 keeps them from raising "inexact". */
// prettier-ignore
export const ROUNDINGS: readonly (readonly [Opcode, mode: number])[] = [
  [G.INTRINSIC_ROUNDEVEN, 8], [G.FFLOOR, 9], [G.FCEIL, 10], [G.INTRINSIC_TRUNC, 11], [G.FNEARBYINT, 12], [G.FRINT, 4],
];

export function floatTable(): Table {
  const table: Record<string, Line[]> = {
    movd: [
      ['=x rm32', '66 0f 6e /r'],
      ['=rm32 x', '66 0f 7e /mr'],
    ],
    movq: [
      ['=x r64', '66 W 0f 6e /r'],
      ['=r64 x', '66 W 0f 7e /mr'],
      ['=x xm64', 'f3 0f 7e /r'],
      ['=m64 x', '66 0f d6 /mr'],
    ],
    movlhps: [['+x x', '0f 16 /r']],
    movhlps: [['+x x', '0f 12 /r']],
    cvtss2sd: [['+x xm32', 'f3 0f 5a /r', RAISES]],
    cvtsd2ss: [['+x xm64', 'f2 0f 5a /r', RAISES]],
  };
  for (const [letter, bits, scalar, packed] of FORMATS) {
    const [s, p, source] = [`s${letter}`, `p${letter}`, `xm${bits}`];
    const move = (opcode: number): Line[] => [
      ['=x xm128', `${packed}0f ${opcode} /r`],
      ['=m128 x', `${packed}0f ${opcode + 1} /mr`],
    ];
    table[`mova${p}`] = move(28);
    table[`movu${p}`] = move(10);
    table[`mov${s}`] = [
      ['+x x', `${scalar}0f 10 /r`],
      [`=x m${bits}`, `${scalar}0f 10 /r`],
      [`=m${bits} x`, `${scalar}0f 11 /mr`],
    ];
    for (const [stem, code] of Object.entries(LOGIC))
      table[stem + p] = [['+x xm128', `${packed}0f ${code} /r`, stem === 'andn' ? {} : COMMUTES]];
    // The rest of a register is the first source's, so only an instruction on a scalar may be commuted.
    for (const [stem, code] of Object.entries(ARITHMETIC)) {
      const columns = stem === 'add' || stem === 'mul' ? { ...RAISES, ...COMMUTES } : RAISES;
      table[stem + s] = [[`+x ${source}`, `${scalar}0f ${code} /r`, columns]];
    }
    table[`cmp${s}`] = [[`+x ${source} i8`, `${scalar}0f c2 /r iu`, RAISES]];
    table[`ucomi${s}`] = [[`x ${source}`, `${packed}0f 2e /r`, { ...RAISES, flags: 'writes' }]];
    table[`comi${s}`] = [[`x ${source}`, `${packed}0f 2f /r`, { ...RAISES, flags: 'writes' }]];
    table[`round${s}`] = [
      [`+x ${source} i8`, `66 0f 3a ${bits === 32 ? '0a' : '0b'} /r iu`, { ...RAISES, feature: 'sse4.1' }],
    ];
    for (const [suffix, width, wide] of [['l', 32, ''] as const, ['q', 64, 'W '] as const]) {
      table[`cvtsi2${s}${suffix}`] = [[`+x rm${width}`, `${scalar}${wide}0f 2a /r`, RAISES]];
      table[`cvtt${s}2si${suffix}`] = [[`=r${width} ${source}`, `${scalar}${wide}0f 2c /r`, RAISES]];
      table[`cvt${s}2si${suffix}`] = [[`=r${width} ${source}`, `${scalar}${wide}0f 2d /r`, RAISES]];
    }
    for (const [stem, low] of Object.entries(FUSED)) {
      for (const [order, high] of Object.entries(FUSED_ORDERS)) {
        const encoding = `vex 66 ${bits === 64 ? 'W ' : ''}0f38 ${(high + low).toString(16)} /rvm`;
        const columns = { ...RAISES, ...(order === '213' && COMMUTES), feature: 'fma' };
        table[stem + order + s] = [[`+x x ${source}`, encoding, columns]];
      }
    }
  }
  return table;
}
