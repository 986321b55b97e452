// Vector comparisons, which write a lane mask. The X forms also write it to EXEC.
import type { Predicate } from '@gisel/core';
import { lazy } from '@gisel/core/target';
import { Gen } from '../gpu.js';
import { R } from '../registers.js';
import { type Numbers, type Row, numberOf, numberedAfter, only8And9, since10, since8, until11, until9 } from './row.js';
import { vopc, vopcx } from './vector-formats.js';

// A comparison's name is the set of outcomes for which it holds: less 1, equal 2, greater 4, unordered 8.
// prettier-ignore
export const FLOAT_CONDITIONS = {
  F: 0, LT: 1, EQ: 2, LE: 3, GT: 4, LG: 5, GE: 6, O: 7, U: 8, NGE: 9, NLG: 10, NGT: 11, NLE: 12, NEQ: 13, NLT: 14, TRU: 15,
};
const INTEGER_CONDITIONS = { F: 0, LT: 1, EQ: 2, LE: 3, GT: 4, NE: 5, GE: 6, T: 7 };

/** The numbers of the comparison that never holds. The others follow it in the order of their outcomes. */
const FIRST_NUMBERS = {
  F16: { gfx8: 0x20, gfx10: 0xc8, gfx11: 0x00 },
  F32: { gfx8: 0x40, gfx10: 0x00, gfx11: 0x10 },
  F64: { gfx8: 0x60, gfx10: 0x20 },
  I16: { gfx8: 0xa0, gfx10: 0x88, gfx11: 0x30 },
  U16: { gfx8: 0xa8, gfx11: 0x38 },
  I32: { gfx8: 0xc0, gfx10: 0x80, gfx11: 0x40 },
  U32: { gfx8: 0xc8, gfx10: 0xc0, gfx11: 0x48 },
  I64: { gfx8: 0xe0, gfx10: 0xa0, gfx11: 0x50 },
  U64: { gfx8: 0xe8, gfx10: 0xe0, gfx11: 0x58 },
} satisfies Record<string, Numbers>;

/** GFX10 has the unordered comparisons of halves apart from the others. */
const UNORDERED_F16: Numbers = { ...FIRST_NUMBERS.F16, gfx10: 0xe0 };
const TO_EXEC = 0x10;
const TO_EXEC_ON_GFX11 = 0x80;

const mirrored = (outcomes: number): number => (outcomes & 10) | ((outcomes & 1) << 2) | ((outcomes & 4) >> 2);
const outcomesOf = ({ outcomes }: Predicate): number => (outcomes & 8) | ((outcomes & 3) << 1) | ((outcomes & 4) >> 2);

/** The name of the vector comparison for a predicate and a size. */
export function comparisonName(predicate: Predicate, bits: number): string {
  const { domain } = predicate;
  const condition = Object.keys(domain === 'float' ? FLOAT_CONDITIONS : INTEGER_CONDITIONS)[outcomesOf(predicate)];
  return `V_CMP_${condition}_${domain === 'float' ? 'F' : domain === 'signed' ? 'I' : 'U'}${bits}_e64`;
}

function comparisons<Condition extends string, Type extends keyof typeof FIRST_NUMBERS>(
  conditions: Record<Condition, number>,
  ...types: Type[]
): Record<`V_CMP${'' | 'X'}_${Condition}_${Type}`, ReturnType<typeof vopc>> {
  const rows: Record<string, ReturnType<typeof vopc>> = {};
  const names = Object.keys(conditions);
  for (const type of types) {
    const value = type.toLowerCase().replace('u', 'i');
    const on = type.endsWith('16') ? since8 : undefined;
    names.forEach((name, outcomes) => {
      const other = `${names[mirrored(outcomes)]}_${type}`;
      const first = type === 'F16' && outcomes >= 8 ? UNORDERED_F16 : FIRST_NUMBERS[type];
      const isConstant = outcomes === 0 || outcomes === names.length - 1;
      const isRetired = value === 'i16' && isConstant;
      rows[`V_CMP_${name}_${type}`] = vopc(value, {
        ...numberedAfter(first, outcomes),
        on: isRetired ? only8And9 : isConstant ? (gpu) => until11(gpu) && on?.(gpu) !== false : on,
        swapped: `V_CMP_${other}`,
      });
      rows[`V_CMPX_${name}_${type}`] = vopc(value, {
        gfx8: FIRST_NUMBERS[type].gfx8 + TO_EXEC + outcomes,
        on: on ? only8And9 : until9,
        swapped: `V_CMPX_${other}`,
        writes: [R.exec],
      });
    });
  }
  return rows;
}

export const comparisonRows = lazy(() => ({
  ...comparisons(FLOAT_CONDITIONS, 'F16', 'F32', 'F64'),
  ...comparisons(INTEGER_CONDITIONS, 'I16', 'U16', 'I32', 'U32', 'I64', 'U64'),
}));

/** The X forms of GFX10 and later, which only templates use. */
export const execComparisonRows = lazy(() => {
  const rows: Record<string, Row> = {};
  for (const [name, row] of Object.entries(comparisonRows())) {
    if (name.startsWith('V_CMPX') || row.on === only8And9) continue;
    const [gfx10 = 0, gfx11 = 0] = [Gen.GFX10, Gen.GFX11].map((gen) => numberOf(row, { gen, cdna: 0 }));
    const numbers = { gfx10: gfx10 + TO_EXEC, gfx11: gfx11 + TO_EXEC_ON_GFX11 };
    rows[`${name.replace('CMP', 'CMPX')}_nosdst`] = vopcx(row.types, {
      ...numbers,
      on: (gpu) => since10(gpu) && row.on?.(gpu) !== false,
    });
  }
  return rows;
});
