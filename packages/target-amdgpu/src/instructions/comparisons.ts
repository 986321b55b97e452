// Vector comparisons, which write a lane mask. The X forms also write it to EXEC.
import type { Predicate } from '@gisel/core';
import { lazy } from '@gisel/core/target';
import { R } from '../registers.js';
import { only8And9, since8, until9 } from './row.js';
import { vopc } from './vector-formats.js';

// A comparison's name is the set of outcomes for which it holds: less 1, equal 2, greater 4, unordered 8.
// prettier-ignore
const FLOAT_CONDITIONS = {
  F: 0, LT: 1, EQ: 2, LE: 3, GT: 4, LG: 5, GE: 6, O: 7, U: 8, NGE: 9, NLG: 10, NGT: 11, NLE: 12, NEQ: 13, NLT: 14, TRU: 15,
};
const INTEGER_CONDITIONS = { F: 0, LT: 1, EQ: 2, LE: 3, GT: 4, NE: 5, GE: 6, T: 7 };

const mirrored = (outcomes: number): number => (outcomes & 10) | ((outcomes & 1) << 2) | ((outcomes & 4) >> 2);
const outcomesOf = ({ outcomes }: Predicate): number => (outcomes & 8) | ((outcomes & 3) << 1) | ((outcomes & 4) >> 2);

/** The name of the vector comparison for a predicate and a size. */
export function comparisonName(predicate: Predicate, bits: number): string {
  const { domain } = predicate;
  const condition = Object.keys(domain === 'float' ? FLOAT_CONDITIONS : INTEGER_CONDITIONS)[outcomesOf(predicate)];
  return `V_CMP_${condition}_${domain === 'float' ? 'F' : domain === 'signed' ? 'I' : 'U'}${bits}_e64`;
}

function comparisons<Condition extends string, Type extends string>(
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
      rows[`V_CMP_${name}_${type}`] = vopc(value, { on, swapped: `V_CMP_${other}` });
      rows[`V_CMPX_${name}_${type}`] = vopc(value, {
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
