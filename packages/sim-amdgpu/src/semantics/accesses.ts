// What loads, stores and atomics do with memory. How they find it is a matter of their encoding.
import { type Place, type Row, mapOpcodes, offsetBy, placesIn } from '../decode/table.js';
import type { Lane, Type, Value } from '../machine/operand.js';
import { Gen } from '../processors.js';
import { pick } from './float-math.js';

export interface Transfer extends Row {
  readonly kind: 'load' | 'store';
  readonly size: number;
  readonly isSigned?: boolean;
  /** It uses only the half of its register that begins at this bit. */
  readonly half?: number;
  /** It moves two elements, whose offsets are in units of this many. */
  readonly pairStride?: number;
}

export interface Atomic extends Row {
  readonly kind: 'atomic';
  readonly type: Type;
  readonly update: (old: Value, data: Value, expected: Value, lane: Lane) => Value;
  readonly compares?: boolean;
  /** In DS the opcode says whether the old value is returned. */
  readonly returns?: boolean;
}

export type Access = Transfer | Atomic;

const [flat, ds] = [placesIn('flat'), placesIn('ds')];

type Shape = Omit<Transfer, keyof Row | 'kind'>;

// prettier-ignore
const TRANSFERS: readonly (readonly [Transfer['kind'], Shape, string, Place[], string, Place[]])[] = [
  ['load', { size: 1 }, 'ubyte', flat({ gfx8: 16, gfx10: 8, gfx11: 16 }), 'read_u8', ds(58)],
  ['load', { size: 1, isSigned: true }, 'sbyte', flat({ gfx8: 17, gfx10: 9, gfx11: 17 }), 'read_i8', ds(57)],
  ['load', { size: 2 }, 'ushort', flat({ gfx8: 18, gfx10: 10, gfx11: 18 }), 'read_u16', ds(60)],
  ['load', { size: 2, isSigned: true }, 'sshort', flat({ gfx8: 19, gfx10: 11, gfx11: 19 }), 'read_i16', ds(59)],
  ['load', { size: 4 }, 'dword', flat({ gfx8: 20, gfx10: 12, gfx11: 20 }), 'read_b32', ds(54)],
  ['load', { size: 8 }, 'dwordx2', flat({ gfx8: 21, gfx10: 13, gfx11: 21 }), 'read_b64', ds(118)],
  ['load', { size: 12 }, 'dwordx3', flat({ gfx8: 22, gfx10: 15, gfx11: 22 }), 'read_b96', ds(254)],
  ['load', { size: 16 }, 'dwordx4', flat({ gfx8: 23, gfx10: 14, gfx11: 23 }), 'read_b128', ds(255)],
  ['load', { size: 1, half: 0 }, 'ubyte_d16', flat({ gfx9: 32, gfx11: 30 }), 'read_u8_d16', ds({ gfx9: 86, gfx10: 162 })],
  ['load', { size: 1, half: 16 }, 'ubyte_d16_hi', flat({ gfx9: 33 }), 'read_u8_d16_hi', ds({ gfx9: 87, gfx10: 163 })],
  ['load', { size: 1, half: 0, isSigned: true }, 'sbyte_d16', flat({ gfx9: 34, gfx11: 31 }), 'read_i8_d16', ds({ gfx9: 88, gfx10: 164 })],
  ['load', { size: 1, half: 16, isSigned: true }, 'sbyte_d16_hi', flat({ gfx9: 35, gfx11: 34 }), 'read_i8_d16_hi', ds({ gfx9: 89, gfx10: 165 })],
  ['load', { size: 2, half: 0 }, 'short_d16', flat({ gfx9: 36, gfx11: 32 }), 'read_u16_d16', ds({ gfx9: 90, gfx10: 166 })],
  ['load', { size: 2, half: 16 }, 'short_d16_hi', flat({ gfx9: 37, gfx11: 35 }), 'read_u16_d16_hi', ds({ gfx9: 91, gfx10: 167 })],
  ['load', { size: 4, pairStride: 1 }, '', [], 'read2_b32', ds(55)],
  ['load', { size: 4, pairStride: 64 }, '', [], 'read2st64_b32', ds(56)],
  ['load', { size: 8, pairStride: 1 }, '', [], 'read2_b64', ds(119)],
  ['load', { size: 8, pairStride: 64 }, '', [], 'read2st64_b64', ds(120)],
  ['store', { size: 1, half: 0 }, 'byte', flat(24), 'write_b8', ds(30)],
  ['store', { size: 2, half: 0 }, 'short', flat({ gfx8: 26, gfx11: 25 }), 'write_b16', ds(31)],
  ['store', { size: 4 }, 'dword', flat({ gfx8: 28, gfx11: 26 }), 'write_b32', ds(13)],
  ['store', { size: 8 }, 'dwordx2', flat({ gfx8: 29, gfx11: 27 }), 'write_b64', ds(77)],
  ['store', { size: 12 }, 'dwordx3', flat({ gfx8: 30, gfx10: 31, gfx11: 28 }), 'write_b96', ds(222)],
  ['store', { size: 16 }, 'dwordx4', flat({ gfx8: 31, gfx10: 30, gfx11: 29 }), 'write_b128', ds(223)],
  ['store', { size: 1, half: 16 }, 'byte_d16_hi', flat({ gfx9: 25, gfx11: 36 }), 'write_b8_d16_hi', ds({ gfx9: 84, gfx10: 160 })],
  ['store', { size: 2, half: 16 }, 'short_d16_hi', flat({ gfx9: 27, gfx11: 37 }), 'write_b16_d16_hi', ds({ gfx9: 85, gfx10: 161 })],
  ['store', { size: 4, pairStride: 1 }, '', [], 'write2_b32', ds(14)],
  ['store', { size: 4, pairStride: 64 }, '', [], 'write2st64_b32', ds(15)],
  ['store', { size: 8, pairStride: 1 }, '', [], 'write2_b64', ds(78)],
  ['store', { size: 8, pairStride: 64 }, '', [], 'write2st64_b64', ds(79)],
];

type Update = Atomic['update'];

const exact =
  (apply: (old: bigint, data: bigint) => bigint): Update =>
  (old, data) =>
    apply(BigInt(old), BigInt(data));
const min: Update = (old, data) => (data < old ? data : old);
const max: Update = (old, data) => (data > old ? data : old);
const exchangeIf: Update = (old, data, expected) => (old === expected ? data : old);
const floatAdd: Update = (old, data) => Number(old) + Number(data);
const floatMin: Update = (old, data, _expected, lane) => pick(Math.min, Number(old), Number(data), 0, lane);
const floatMax: Update = (old, data, _expected, lane) => pick(Math.max, Number(old), Number(data), 0, lane);

/** Each is for 32 bits, and for 64 at a distance that depends on the encoding; DS's returning forms are 32 on. */
// prettier-ignore
const ATOMICS: readonly (readonly [kind: 'u' | 'i' | 'b' | 'f', Update, string, Place[], string, Place[]])[] = [
  ['b', (_old, data) => data, 'swap', flat({ gfx8: 64, gfx10: 48, gfx11: 51 }), 'wrxchg', ds(13)],
  ['b', exchangeIf, 'cmpswap', flat({ gfx8: 65, gfx10: 49, gfx11: 52 }), 'cmpst', ds(16)],
  ['u', exact((old, data) => old + data), 'add', flat({ gfx8: 66, gfx10: 50, gfx11: 53 }), 'add', ds(0)],
  ['u', exact((old, data) => old - data), 'sub', flat({ gfx8: 67, gfx10: 51, gfx11: 54 }), 'sub', ds(1)],
  ['u', exact((old, data) => data - old), '', [], 'rsub', ds(2)],
  ['i', min, 'smin', flat({ gfx8: 68, gfx10: 53, gfx11: 56 }), 'min', ds(5)],
  ['u', min, 'umin', flat({ gfx8: 69, gfx10: 54, gfx11: 57 }), 'min', ds(7)],
  ['i', max, 'smax', flat({ gfx8: 70, gfx10: 55, gfx11: 58 }), 'max', ds(6)],
  ['u', max, 'umax', flat({ gfx8: 71, gfx10: 56, gfx11: 59 }), 'max', ds(8)],
  ['b', exact((old, data) => old & data), 'and', flat({ gfx8: 72, gfx10: 57, gfx11: 60 }), 'and', ds(9)],
  ['b', exact((old, data) => old | data), 'or', flat({ gfx8: 73, gfx10: 58, gfx11: 61 }), 'or', ds(10)],
  ['b', exact((old, data) => old ^ data), 'xor', flat({ gfx8: 74, gfx10: 59, gfx11: 62 }), 'xor', ds(11)],
  ['u', exact((old, data) => (old >= data ? 0n : old + 1n)), 'inc', flat({ gfx8: 75, gfx10: 60, gfx11: 63 }), 'inc', ds(3)],
  ['u', exact((old, data) => (old === 0n || old > data ? data : old - 1n)), 'dec', flat({ gfx8: 76, gfx10: 61, gfx11: 64 }), 'dec', ds(4)],
  ['f', floatMin, '', [], 'min', ds(18)],
  ['f', floatMax, '', [], 'max', ds(19)],
];

/** GFX11 has no gap for the subtraction that only 32 bits have. */
const widened = (place: Place): Place[] =>
  mapOpcodes([place], (opcode, gen) => opcode + (gen < Gen.GFX11 ? 32 : opcode < 55 ? 14 : 13));

function atomic(name: string, places: Place[], type: Type, update: Update, returns?: boolean): Atomic {
  return { kind: 'atomic', name, places, type, update, compares: update === exchangeIf, returns };
}

const typeOf = (kind: string, width: number): Type => `${kind === 'b' ? 'u' : kind}${width}` as Type;

/** FLAT, GLOBAL, SCRATCH and MUBUF share these opcodes. The names lack the prefix that tells them apart. */
export const vectorAccesses = (): Access[] => [
  ...TRANSFERS.map(([kind, shape, name, places]) => ({ ...shape, kind, name: `${kind}_${name}`, places })),
  ...ATOMICS.flatMap(([kind, update, name, places]) => [
    atomic(`atomic_${name}`, places, typeOf(kind, 32), update),
    atomic(`atomic_${name}_x2`, places.flatMap(widened), typeOf(kind, 64), update),
  ]),
  atomic('atomic_fmin', flat({ gfx10: 63, gfx11: 81 }), 'f32', floatMin),
  atomic('atomic_fmax', flat({ gfx10: 64, gfx11: 82 }), 'f32', floatMax),
  atomic('atomic_fmin_x2', flat({ gfx10: 95, gfx11: null }), 'f64', floatMin),
  atomic('atomic_fmax_x2', flat({ gfx10: 96, gfx11: null }), 'f64', floatMax),
  atomic('atomic_add_f32', flat({ gfx90a: 77, gfx11: 86 }), 'f32', floatAdd),
  atomic('atomic_add_f64', flat({ gfx90a: 79 }), 'f64', floatAdd),
  atomic('atomic_min_f64', flat({ gfx90a: 80 }), 'f64', floatMin),
  atomic('atomic_max_f64', flat({ gfx90a: 81 }), 'f64', floatMax),
];

export const localAccesses = (): Access[] => [
  ...ATOMICS.flatMap(([kind, update, , , name, narrow]) =>
    [32, 64].flatMap((width) => {
      const [places, type] = [offsetBy(narrow, 2 * (width - 32)), typeOf(kind, width)];
      return [
        // An exchange that returns nothing is a store, and has its opcode.
        atomic(`ds_${name}_${kind}${width}`, name === 'wrxchg' ? [] : places, type, update),
        atomic(`ds_${name}_rtn_${kind}${width}`, offsetBy(places, 32), type, update, true),
      ];
    }),
  ),
  atomic('ds_add_f64', ds({ gfx90a: 92 }), 'f64', floatAdd),
  atomic('ds_add_rtn_f64', ds({ gfx90a: 124 }), 'f64', floatAdd, true),
  atomic('ds_add_f32', ds(21), 'f32', floatAdd),
  atomic('ds_add_rtn_f32', ds({ gfx8: 53, gfx10: 85, gfx11: 121 }), 'f32', floatAdd, true),
  ...TRANSFERS.map(([kind, shape, , , name, places]) => ({ ...shape, kind, name: `ds_${name}`, places })),
];
