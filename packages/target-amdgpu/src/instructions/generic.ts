// The target's own generic instructions. `AG.CLAMP` is MIR's G_AMDGPU_CLAMP.
import type { Opcode } from '@gisel/core';
import { type OpcodeRow, generic } from '@gisel/core/target';
import { instructions } from './set.js';

const unary = generic('value = value');
const binary = generic('value = value value');
const ternary = generic('value = value value value');
const conversion = generic('result = source');
const multiplyAdd = generic('value carry = factor factor value');

const bufferLoad = generic('value = resource offset offset offset #offset #policy #indexed', 'load');
const bufferStore = generic('value resource offset offset offset #offset #policy #indexed', 'store');
const typedLoad = generic('value = resource offset offset offset #offset #format #policy #indexed', 'load');
const typedStore = generic('value resource offset offset offset #offset #format #policy #indexed', 'store');
const bufferAtomic = generic('value = value resource offset offset offset #offset #policy #indexed', 'load', 'store');
const scalarBufferLoad = generic('value = resource offset #policy', 'load');
const imageLoad = generic('value = #intrinsic', 'variadic', 'load', 'store');
const imageStore = generic('#intrinsic', 'variadic', 'store');

const ROWS = {
  /** Leading and trailing zeros, but -1 for 0. */
  FFBH_U32: conversion,
  FFBL_B32: conversion,
  RCP_IFLAG: conversion,
  /** `a < b ? a : b` and its twin: with a NaN, the second source. */
  FMIN_LEGACY: binary,
  FMAX_LEGACY: binary,
  SMED3: ternary,
  UMED3: ternary,
  FMED3: ternary,
  /** To the range from 0.0 to 1.0. */
  CLAMP: unary,
  CVT_F32_UBYTE0: unary,
  CVT_F32_UBYTE1: unary,
  CVT_F32_UBYTE2: unary,
  CVT_F32_UBYTE3: unary,
  CVT_PK_I16_I32: binary,
  MAD_U64_U32: multiplyAdd,
  MAD_I64_I32: multiplyAdd,
  /** A 64-bit product of sources that are known to be extended from 32 bits. */
  S_MUL_U64_U32: binary,
  S_MUL_I64_I32: binary,
  /** One lane's view of a stack address that counts the bytes of the whole wave. */
  WAVE_ADDRESS: unary,
  /** The last source is a vector of the new value and the expected one. */
  ATOMIC_CMPXCHG: generic('value = address value', 'load', 'store'),

  BUFFER_LOAD: bufferLoad,
  BUFFER_LOAD_UBYTE: bufferLoad,
  BUFFER_LOAD_SBYTE: bufferLoad,
  BUFFER_LOAD_USHORT: bufferLoad,
  BUFFER_LOAD_SSHORT: bufferLoad,
  BUFFER_LOAD_FORMAT: bufferLoad,
  BUFFER_LOAD_FORMAT_D16: bufferLoad,
  BUFFER_STORE: bufferStore,
  BUFFER_STORE_BYTE: bufferStore,
  BUFFER_STORE_SHORT: bufferStore,
  BUFFER_STORE_FORMAT: bufferStore,
  BUFFER_STORE_FORMAT_D16: bufferStore,
  TBUFFER_LOAD_FORMAT: typedLoad,
  TBUFFER_LOAD_FORMAT_D16: typedLoad,
  TBUFFER_STORE_FORMAT: typedStore,
  TBUFFER_STORE_FORMAT_D16: typedStore,
  BUFFER_ATOMIC_SWAP: bufferAtomic,
  BUFFER_ATOMIC_ADD: bufferAtomic,
  BUFFER_ATOMIC_SUB: bufferAtomic,
  BUFFER_ATOMIC_SMIN: bufferAtomic,
  BUFFER_ATOMIC_UMIN: bufferAtomic,
  BUFFER_ATOMIC_SMAX: bufferAtomic,
  BUFFER_ATOMIC_UMAX: bufferAtomic,
  BUFFER_ATOMIC_AND: bufferAtomic,
  BUFFER_ATOMIC_OR: bufferAtomic,
  BUFFER_ATOMIC_XOR: bufferAtomic,
  BUFFER_ATOMIC_INC: bufferAtomic,
  BUFFER_ATOMIC_DEC: bufferAtomic,
  BUFFER_ATOMIC_FADD: bufferAtomic,
  BUFFER_ATOMIC_FMIN: bufferAtomic,
  BUFFER_ATOMIC_FMAX: bufferAtomic,
  BUFFER_ATOMIC_CMPSWAP: generic(
    'value = value value resource offset offset offset #offset #policy #indexed',
    'load',
    'store',
  ),
  S_BUFFER_LOAD: scalarBufferLoad,

  INTRIN_IMAGE_LOAD: imageLoad,
  INTRIN_IMAGE_LOAD_D16: imageLoad,
  INTRIN_IMAGE_LOAD_NORET: generic('#intrinsic', 'variadic', 'load', 'store'),
  INTRIN_IMAGE_STORE: imageStore,
  INTRIN_IMAGE_STORE_D16: imageStore,
} satisfies Record<string, OpcodeRow>;

type Rows = typeof ROWS;

export const AG = Object.fromEntries(
  Object.entries(ROWS).map(([name, row]) => [name, instructions.addRow(`G_AMDGPU_${name}`, row)]),
) as { readonly [Name in keyof Rows]: Opcode<NonNullable<Rows[Name]['operands'][number]['role']>> };

// prettier-ignore
export const BUFFER_ATOMICS = [
  'SWAP', 'CMPSWAP', 'ADD', 'SUB', 'SMIN', 'UMIN', 'SMAX', 'UMAX', 'AND', 'OR', 'XOR', 'INC', 'DEC', 'FADD', 'FMIN', 'FMAX',
] as const;

/** The conversions of a byte to a float, from the lowest byte up. */
export const FROM_BYTE: readonly Opcode[] = [
  AG.CVT_F32_UBYTE0,
  AG.CVT_F32_UBYTE1,
  AG.CVT_F32_UBYTE2,
  AG.CVT_F32_UBYTE3,
];

/** A call whose target is yet to be made uniform. */
export const G_SI_CALL = instructions.addRow(
  'G_SI_CALL',
  generic('*link = target #callee', 'call', 'convergent', 'variadic'),
);
