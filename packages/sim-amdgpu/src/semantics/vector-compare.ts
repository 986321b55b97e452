// Vector comparisons. The opcodes of one type are consecutive, and the low bits of each say for which of the outcomes
// less, equal, greater and unordered it is true.
import { type Place, mapOpcodes, offsetBy, placesIn } from '../decode/table.js';
import { DOUBLE, type Format, HALF, SINGLE, isNegative } from '../machine/floats.js';
import type { Lane, Type, Value } from '../machine/operand.js';
import { Gen } from '../processors.js';
import { type Operation, predicate } from './operation.js';

const vopc = placesIn('vopc');

const INTEGER_RELATIONS = ['f', 'lt', 'eq', 'le', 'gt', 'ne', 'ge', 't'];
export const ORDERED_RELATIONS = ['f', 'lt', 'eq', 'le', 'gt', 'lg', 'ge', 'o'];
export const UNORDERED_RELATIONS = ['u', 'nge', 'nlg', 'ngt', 'nle', 'neq', 'nlt', 'tru'];

export const outcomeOf = (a: Value, b: Value): number => (a < b ? 1 : a === b ? 2 : a > b ? 4 : 8);

const INTEGERS: readonly (readonly [Type, Place[]])[] = [
  ['i16', vopc({ gfx8: 160, gfx10: 136, gfx11: 48 })],
  ['u16', vopc({ gfx8: 168, gfx11: 56 })],
  ['i32', vopc({ gfx8: 192, gfx10: 128, gfx11: 64 })],
  ['u32', vopc({ gfx8: 200, gfx10: 192, gfx11: 72 })],
  ['i64', vopc({ gfx8: 224, gfx10: 160, gfx11: 80 })],
  ['u64', vopc({ gfx8: 232, gfx10: 224, gfx11: 88 })],
];

const FLOATS: readonly (readonly [Type, Format, ordered: Place[], unordered: Place[], classify: Place[]])[] = [
  [
    'f16',
    HALF,
    vopc({ gfx8: 32, gfx10: 200, gfx11: 0 }),
    vopc({ gfx8: 40, gfx10: 232, gfx11: 8 }),
    vopc({ gfx8: 20, gfx10: 143, gfx11: 125 }),
  ],
  [
    'f32',
    SINGLE,
    vopc({ gfx8: 64, gfx10: 0, gfx11: 16 }),
    vopc({ gfx8: 72, gfx10: 8, gfx11: 24 }),
    vopc({ gfx8: 16, gfx10: 136, gfx11: 126 }),
  ],
  [
    'f64',
    DOUBLE,
    vopc({ gfx8: 96, gfx10: 32 }),
    vopc({ gfx8: 104, gfx10: 40 }),
    vopc({ gfx8: 18, gfx10: 168, gfx11: 127 }),
  ],
];

/** The classes run from signalling and quiet NaN, then from minus to plus infinity. */
function classOf(value: number, { leastNormal }: Format, lane: Lane): number {
  if (Number.isNaN(value)) return lane.signalling & 1 ? 0 : 1;
  const size = Math.abs(value);
  const rank = size === 0 ? 0 : size < leastNormal ? 1 : size < Infinity ? 2 : 3;
  return isNegative(value) ? 5 - rank : 6 + rank;
}

/** The row, and its twin that writes EXEC, which is `earlyDistance` further on until GFX9. */
function withExecForm(row: Operation, earlyDistance = 16): Operation[] {
  const places = mapOpcodes(
    row.places,
    (opcode, gen) => opcode + (gen < Gen.GFX10 ? earlyDistance : gen === Gen.GFX10 ? 16 : 128),
  );
  return [row, { ...row, name: row.name.replace('cmp', 'cmpx'), places, flagOut: 'exec' }];
}

function relationRows(type: Type, names: readonly string[], first: Place[], always: number): Operation[] {
  return names.flatMap((name, outcomes) => {
    const holds = (a: Value, b: Value): boolean => (outcomeOf(a, b) & (outcomes | always)) !== 0;
    const row = predicate(type, type)(`v_cmp_${name}_${type}`, offsetBy(first, outcomes), holds);
    // GFX10 gave away the opcodes of the constant 16-bit comparisons, and GFX12 those of all.
    const end = /_[ft]_[iu]16/.test(row.name) ? Gen.GFX10 : /_(f|t|tru)_/.test(row.name) ? Gen.GFX12 : undefined;

    return withExecForm({
      ...row,
      places: mapOpcodes(row.places, (op, gen) => (end !== undefined && gen >= end ? NaN : op)),
    });
  });
}

export const compareOperations = (): Operation[] => [
  ...INTEGERS.flatMap(([type, first]) => relationRows(type, INTEGER_RELATIONS, first, 0)),
  ...FLOATS.flatMap(([type, format, ordered, unordered, classify]) => {
    const isOfClass = (a: Value, mask: number, lane: Lane): boolean =>
      (mask & (1 << classOf(Number(a), format, lane))) > 0;
    const row = predicate(type, type === 'f16' ? 'u16' : 'u32')(`v_cmp_class_${type}`, classify, isOfClass);
    return [
      ...relationRows(type, ORDERED_RELATIONS, ordered, 0),
      ...relationRows(type, UNORDERED_RELATIONS, unordered, 8),
      ...withExecForm({ ...row, denormals: 'kept' }, 1),
    ];
  }),
];
