// The scalar float arithmetic of GFX11.5 and later. Each row computes what one of the vector unit does.
import { type Place, offsetBy, placesIn } from '../decode/table.js';
import { halfFromBits } from '../machine/floats.js';
import { type Operation, predicate, typed } from './operation.js';
import { ORDERED_RELATIONS, UNORDERED_RELATIONS, outcomeOf } from './vector-compare.js';
import { floatOperations } from './vector-float.js';

const [sop1, sop2, sopc] = [placesIn('sop1'), placesIn('sop2'), placesIn('sopc')];

/** The names of vector rows, in the order of the scalar opcodes from the first on. */
const RUNS: readonly (readonly [Place[], string])[] = [
  [
    sop1({ gfx115: 96 }),
    'ceil_f32 floor_f32 trunc_f32 rndne_f32 cvt_f32_i32 cvt_f32_u32 cvt_i32_f32 cvt_u32_f32 cvt_f16_f32 cvt_f32_f16',
  ],
  [sop1({ gfx115: 107 }), 'ceil_f16 floor_f16 trunc_f16 rndne_f16'],
  [sop2({ gfx115: 64 }), 'add_f32 sub_f32 min_f32 max_f32 mul_f32 fmaak_f32 fmamk_f32 fmac_f32 cvt_pkrtz_f16_f32'],
  [sop2({ gfx115: 73 }), 'add_f16 sub_f16 min_f16 max_f16 mul_f16 fmac_f16'],
  [sop2({ gfx12: 79 }), 'minimum_f32 maximum_f32 minimum_f16 maximum_f16'],
];

export function scalarFloatOperations(): Operation[] {
  const vectors = new Map(floatOperations().map((row) => [row.name, row]));
  const relations = [...ORDERED_RELATIONS, ...UNORDERED_RELATIONS];
  return [
    ...RUNS.flatMap(([first, names]) =>
      names.split(' ').map((name, i) => ({
        ...(vectors.get(`v_${name}`) as Operation),
        name: `s_${name}`,
        places: offsetBy(first, i),
      })),
    ),
    typed('f32', 'u32')('s_cvt_hi_f32_f16', sop1({ gfx115: 106 }), (a) => halfFromBits(a >>> 16)),
    ...(['f32', 'f16'] as const).flatMap((type, i) =>
      relations.flatMap((name, outcomes) =>
        outcomes % 15 === 0
          ? []
          : predicate(type, type)(
              `s_cmp_${name}_${type}`,
              sopc({ gfx115: 64 + 16 * i + outcomes }),
              (a, b) => (outcomeOf(a, b) & outcomes) !== 0,
            ),
      ),
    ),
  ];
}
