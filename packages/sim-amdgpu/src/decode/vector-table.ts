import { FIRST_VGPR } from '../machine/registers.js';
import { runVector } from '../machine/vector-unit.js';
import { bit, field } from '../numbers.js';
import { type Special, special } from '../semantics/control.js';
import { crossLaneInstructions } from '../semantics/cross-lane.js';
import { matrixInstructions } from '../semantics/matrix.js';
import { type Operation, same, typed } from '../semantics/operation.js';
import { compareOperations } from '../semantics/vector-compare.js';
import { floatOperations } from '../semantics/vector-float.js';
import { integerOperations, multiply, sumOfParts } from '../semantics/vector-integer.js';
import { Table, placesIn } from './table.js';

const [vop1, vop3p] = [placesIn('vop1'), placesIn('vop3p')];

/** Two moves, each of which reads what the other writes. */
function swap(type: 'u16' | 'u32'): Special['build'] {
  return (d, word) => {
    const row = typed(type, type)(d.name, [], same);
    const fields = [field(word, 24, 17), field(word, 7, 0)];
    const [there, back] = fields.map((to, i) => {
      const [source, result] = [d.shortSource(FIRST_VGPR + fields[1 - i], type), d.shortResult(to, type)];
      result.rest = 'kept';
      return { row, sources: [source], result };
    });
    return runVector(d.gen, there, back);
  };
}

/** A dot product whose `neg` bits say which sources are signed. */
function mixedSignDot(width: number): Special['build'] {
  return (d, word) => {
    const second = d.word(1);
    const row = typed(
      'i32',
      'i32',
      'i32',
      'i32',
    )(d.name, [], sumOfParts(width, multiply, bit(second, 29), bit(second, 30)));
    const sources = [0, 9, 18].map((at) => d.source(field(second, at + 8, at), 'i32'));
    return runVector(d.gen, { row, sources, result: d.vectorResult(field(word, 7, 0), 'i32'), clamps: bit(word, 15) });
  };
}

export const VECTOR_TABLE = new Table<Operation | Special>(() => [
  ...integerOperations(),
  ...floatOperations(),
  ...compareOperations(),
  ...crossLaneInstructions(),
  ...matrixInstructions(),
  special('v_swap_b32', vop1({ gfx9: 81, gfx10: 101 }), swap('u32')),
  special('v_swap_b16', vop1({ gfx11: 102 }), swap('u16')),
  special('v_dot4_i32_iu8', vop3p({ gfx11: 22 }), mixedSignDot(8)),
  special('v_dot8_i32_iu4', vop3p({ gfx11: 24 }), mixedSignDot(4)),
]);
