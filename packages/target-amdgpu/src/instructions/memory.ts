// Memory instructions. The flat, global, scratch and buffer families share one list of accesses.
import type { Reg } from '@gisel/core';
import { type RegClass, type Trait, lazy } from '@gisel/core/target';
import { Gen } from '../gpu.js';
import { RC, sgprClass, vgprClass } from '../register-classes.js';
import { R } from '../registers.js';
import {
  type Availability,
  type Columns,
  type Encoding,
  type Form,
  type GpuOperand,
  type Row,
  type Shape,
  between,
  def,
  family,
  fields,
  rowsFor,
  since10,
  since7,
  since8,
  since9,
  until7,
  use,
} from './row.js';

/** The bits of a `policy` operand. */
export enum CachePolicy {
  Glc = 1,
  Slc = 2,
  Dlc = 4,
}

// Here a row's types are sizes in bits: that of its result, then those of its data. 0 is no result.
const sizesOf = ({ types }: Row): number[] => types.split(' ').map(Number);

const LOAD: readonly Trait[] = ['load'];
const STORE: readonly Trait[] = ['store'];
const UPDATE: readonly Trait[] = ['load', 'store'];

const result = (bits: number): GpuOperand => def('vdst', vgprClass(bits));
const data = (bits: number, name = 'data'): GpuOperand => use(name, vgprClass(bits));
/** What a load into one half of a register leaves in the other. */
const oldValue = (row: Row): GpuOperand[] => (row.accumulates ? [use('old', RC.vgpr_32, { tiedTo: 'vdst' })] : []);

type Entry = readonly [types: string, columns?: Columns];

const intoHalf: Entry = ['32', { on: since9, accumulates: true }];

const LOADS = {
  UBYTE: ['32'],
  SBYTE: ['32'],
  USHORT: ['32'],
  SSHORT: ['32'],
  DWORD: ['32'],
  DWORDX2: ['64'],
  DWORDX3: ['96', { on: since7 }],
  DWORDX4: ['128'],
  UBYTE_D16: intoHalf,
  UBYTE_D16_HI: intoHalf,
  SBYTE_D16: intoHalf,
  SBYTE_D16_HI: intoHalf,
  SHORT_D16: intoHalf,
  SHORT_D16_HI: intoHalf,
} satisfies Record<string, Entry>;

const STORES = {
  BYTE: ['0 32'],
  SHORT: ['0 32'],
  DWORD: ['0 32'],
  DWORDX2: ['0 64'],
  DWORDX3: ['0 96', { on: since7 }],
  DWORDX4: ['0 128'],
  BYTE_D16_HI: ['0 32', { on: since9 }],
  SHORT_D16_HI: ['0 32', { on: since9 }],
} satisfies Record<string, Entry>;

const floatAtomic: Columns = { on: (gpu) => gpu.gen <= Gen.GFX7 || gpu.gen === Gen.GFX10 };

/** How many values each takes. */
// prettier-ignore
const ATOMICS = { SWAP: 1, CMPSWAP: 2, ADD: 1, SUB: 1, SMIN: 1, UMIN: 1, SMAX: 1, UMAX: 1, AND: 1, OR: 1, XOR: 1, INC: 1, DEC: 1 };

type Family<Suffix extends string> = (types: string, columns?: Columns) => Row<Suffix>;
type Accesses<Prefix extends string, Suffix extends string> = Record<
  `${Prefix}_LOAD_${keyof typeof LOADS}` | `${Prefix}_STORE_${keyof typeof STORES}`,
  Row<Suffix>
>;
type Atomics<Prefix extends string, Suffix extends string> = Record<
  `${Prefix}_ATOMIC_${`${keyof typeof ATOMICS}${'' | '_X2'}` | 'FMIN' | 'FMAX' | 'MIN_F64' | 'MAX_F64'}`,
  Row<Suffix>
>;

function accesses<Prefix extends string, Suffix extends string>(
  prefix: Prefix,
  make: Family<Suffix>,
): Accesses<Prefix, Suffix> {
  const row = ([types, columns]: Entry): Row<Suffix> => make(types, columns);
  return { ...rowsFor(`${prefix}_LOAD_`, LOADS, '', row), ...rowsFor(`${prefix}_STORE_`, STORES, '', row) } as Accesses<
    Prefix,
    Suffix
  >;
}

function atomics<Prefix extends string, Suffix extends string>(
  prefix: Prefix,
  make: Family<Suffix>,
): Atomics<Prefix, Suffix> {
  return {
    ...rowsFor(`${prefix}_ATOMIC_`, ATOMICS, '', (values) => make(`32 ${32 * values}`)),
    ...rowsFor(`${prefix}_ATOMIC_`, ATOMICS, '_X2', (values) => make(`64 ${64 * values}`)),
    ...rowsFor(`${prefix}_ATOMIC_`, { FMIN: 1, FMAX: 1 }, '', () => make('32 32', floatAtomic)),
    ...rowsFor(`${prefix}_ATOMIC_`, { MIN: 1, MAX: 1 }, '_F64', () => make('64 64', floatAtomic)),
  } as Atomics<Prefix, Suffix>;
}

// Flat, global and scratch

interface Segment {
  readonly encoding: Encoding;
  readonly reads: readonly Reg[];
  readonly on: Availability;
}

const FLAT: Segment = { encoding: 'flat', reads: [R.exec, R.flat_scr], on: (gpu) => gpu.hasFlat };
const GLOBAL: Segment = { encoding: 'global', reads: [R.exec], on: since9 };
const SCRATCH: Segment = { encoding: 'scratch', reads: [R.exec, R.flat_scr], on: since9 };

const vaddr = (regClass: RegClass): GpuOperand => use('vaddr', regClass);

/** `order` places the data among the parts of the address. `returns` is for atomics. */
function flat(segment: Segment, order: (stored: GpuOperand[]) => GpuOperand[], returns?: boolean): (row: Row) => Shape {
  return (row) => {
    const [loaded, stored = 0] = sizesOf(row);
    const results = loaded && returns !== false ? [result(loaded)] : [];
    const operands = [...results, ...order(stored ? [data(stored)] : []), ...fields('offset policy'), ...oldValue(row)];
    return { ...segment, operands, traits: !stored ? LOAD : loaded ? UPDATE : STORE };
  };
}

const byPointer = (stored: GpuOperand[]): GpuOperand[] => [vaddr(RC.vreg_64), ...stored];
const byBase = (stored: GpuOperand[]): GpuOperand[] => {
  const base = use('saddr', RC.sreg_64_xexec_xnull);
  return stored.length > 0 ? [vaddr(RC.vgpr_32), ...stored, base] : [base, vaddr(RC.vgpr_32)];
};

const flatAccess = family({ '': flat(FLAT, byPointer) });
const flatAtomic = family({ '': flat(FLAT, byPointer, false), _RTN: flat(FLAT, byPointer, true) });
const globalAccess = family({ '': flat(GLOBAL, byPointer), _SADDR: flat(GLOBAL, byBase) });
const globalAtomic = family({
  '': flat(GLOBAL, byPointer, false),
  _RTN: flat(GLOBAL, byPointer, true),
  _SADDR: flat(GLOBAL, byBase, false),
  _SADDR_RTN: flat(GLOBAL, byBase, true),
});
const scratchAccess = family({
  '': flat(SCRATCH, (stored) => [...stored, vaddr(RC.vgpr_32)]),
  _SADDR: flat(SCRATCH, (stored) => [...stored, use('saddr', RC.sreg_32_xexec_hi)]),
  _ST: flat({ ...SCRATCH, on: (gpu) => gpu.isGfx10_3 }, (stored) => stored),
});

// Buffers

/** What the vector part of the address holds in each mode. */
const BUFFER_MODES = {
  _OFFSET: undefined,
  _OFFEN: RC.vgpr_32,
  _IDXEN: RC.vgpr_32,
  _BOTHEN: RC.vreg_64,
  _ADDR64: RC.vreg_64,
};
type BufferMode = keyof typeof BUFFER_MODES;

/** What the vector part of a buffer instruction's address holds. */
export const addressModeOf = ({ suffix }: Form): Record<'idxen' | 'offen' | 'addr64', boolean> => ({
  idxen: /IDXEN|BOTHEN/.test(suffix),
  offen: /OFFEN|BOTHEN/.test(suffix),
  addr64: suffix.includes('ADDR64'),
});

function buffer(mode: BufferMode, encoding: Encoding, controls: string, returns?: boolean): (row: Row) => Shape {
  const index = BUFFER_MODES[mode];
  return (row) => {
    const [loaded, stored = 0] = sizesOf(row);
    const value = !stored
      ? [result(loaded)]
      : returns
        ? [result(stored), { ...data(stored), tiedTo: 'vdst' }]
        : [data(stored)];
    const operands = [
      ...value,
      ...(index ? [vaddr(index)] : []),
      use('resource', RC.sgpr_128),
      use('soffset', RC.sreg_32, { value: 'i32', constants: 'inline' }),
      ...fields(controls),
      ...oldValue(row),
    ];
    const traits = !stored ? LOAD : loaded ? UPDATE : STORE;
    return { encoding, operands, traits, reads: [R.exec], on: mode === '_ADDR64' ? until7 : undefined };
  };
}

function inEveryMode<Extra extends string>(
  extra: Extra,
  make: (mode: BufferMode) => (row: Row) => Shape,
): Record<`${BufferMode}${Extra}`, (row: Row) => Shape> {
  const forms: Record<string, (row: Row) => Shape> = {};
  for (const mode in BUFFER_MODES) forms[mode + extra] = make(mode as BufferMode);
  return forms;
}

const untyped = (mode: BufferMode): ((row: Row) => Shape) => buffer(mode, 'mubuf', 'offset policy swizzled');
/** An exact access is made by no helper lane of a pixel shader. */
const bufferAccess = family({
  ...inEveryMode('', untyped),
  _OFFSET_exact: untyped('_OFFSET'),
  _OFFEN_exact: untyped('_OFFEN'),
  _IDXEN_exact: untyped('_IDXEN'),
  _BOTHEN_exact: untyped('_BOTHEN'),
});
const typedAccess = family(inEveryMode('', (mode) => buffer(mode, 'mtbuf', 'offset format policy swizzled')));
const bufferAtomic = family({
  ...inEveryMode('', (mode) => buffer(mode, 'mubuf', 'offset policy', false)),
  ...inEveryMode('_RTN', (mode) => buffer(mode, 'mubuf', 'offset policy', true)),
});

const CHANNELS = { X: 32, XY: 64, XYZ: 96, XYZW: 128 };

const withoutOperands = (encoding: Encoding, on?: Availability): Row<''> =>
  family({ '': () => ({ encoding, operands: [] }) })('', {
    on,
    traits: ['side-effects'],
    reads: encoding === 'mubuf' ? [R.exec] : [],
  });

// Scalar memory

function scalarLoad(offsets: string, on?: Availability, earlyClobber?: boolean): (row: Row) => Shape {
  return (row) => {
    const [loaded, base] = sizesOf(row);
    const regClass = loaded === 32 ? RC.sreg_32_xm0_xexec : loaded === 64 ? RC.sreg_64_xexec : sgprClass(loaded);
    const operands = [
      def('sdst', regClass, { earlyClobber }),
      use('saddr', sgprClass(base)),
      ...fields(`${offsets} policy`).map((each) => (each.name === 'soffset' ? use('soffset', RC.sreg_32) : each)),
    ];
    return { encoding: 'smem', operands, traits: LOAD, on };
  };
}

const SCALAR_MODES = {
  _IMM: scalarLoad('offset'),
  _IMM_ci: scalarLoad('offset', between(Gen.GFX7, Gen.GFX7)),
  _SGPR: scalarLoad('soffset'),
  _SGPR_IMM: scalarLoad('soffset offset', since9),
};
const scalarWord = family(SCALAR_MODES);
/** The `_ec` forms keep their address intact, so that they can be replayed. */
const scalarWords = family({
  ...SCALAR_MODES,
  _IMM_ec: scalarLoad('offset', since8, true),
  _SGPR_ec: scalarLoad('soffset', since8, true),
  _SGPR_IMM_ec: scalarLoad('soffset offset', since9, true),
});
const SCALAR_SIZES = { X2: 64, X4: 128, X8: 256, X16: 512 };
const clock = family({
  '': () => ({ encoding: 'smem', operands: [def('sdst', RC.sreg_64_xexec)], traits: ['side-effects'] }),
});

// The data shares

function dataShare(offsets: string, reads: Reg[], on?: Availability): (row: Row) => Shape {
  return (row) => {
    const [loaded, ...stored] = sizesOf(row);
    const operands = [
      ...(loaded ? [result(loaded)] : []),
      vaddr(RC.vgpr_32),
      ...stored.map((bits, i) => data(bits, `data${i}`)),
      ...fields(offsets),
      ...oldValue(row),
    ];
    return { encoding: 'ds', operands, reads, on };
  };
}

/** The plain form is bounded by M0, which GFX9 needs only for the global data share. */
const dsFamily = (offsets: string, traits: readonly Trait[]): Family<'' | '_gfx9'> =>
  family({ '': dataShare(offsets, [R.m0, R.exec]), _gfx9: dataShare(offsets, [R.exec], since9) }, { traits });

const dsRead = dsFamily('offset gds', LOAD);
const dsWrite = dsFamily('offset gds', STORE);
const dsReadTwo = dsFamily('offset0 offset1 gds', LOAD);
const dsWriteTwo = dsFamily('offset0 offset1 gds', STORE);
const dsAtomic = dsFamily('offset gds', UPDATE);
const dsIntoHalf = family({ '': dataShare('offset gds', [R.exec], since9) }, { traits: LOAD, accumulates: true });
const dsFromHalf = family({ '': dataShare('offset gds', [R.exec], since9) }, { traits: STORE });
const dsLanes = (offsets: string): Family<''> =>
  family({ '': dataShare(offsets, [R.exec]) }, { traits: ['convergent'] });
const dsCounter = family({
  '': () => ({
    encoding: 'ds',
    operands: [result(32), ...fields('offset gds')],
    traits: UPDATE,
    reads: [R.m0, R.exec],
  }),
});

/** Each operation with the letters of its types and the number of its values. */
const DS_ATOMICS = {
  ADD: ['U', 1],
  SUB: ['U', 1],
  RSUB: ['U', 1],
  INC: ['U', 1],
  DEC: ['U', 1],
  MIN: ['IUF', 1],
  MAX: ['IUF', 1],
  AND: ['B', 1],
  OR: ['B', 1],
  XOR: ['B', 1],
  MSKOR: ['B', 2],
  CMPST: ['BF', 2],
} as const;

export const sharedAtomicRows = lazy(() => {
  const rows: Record<string, Row<'' | '_gfx9'>> = {};
  for (const [operation, [letters, values]] of Object.entries(DS_ATOMICS)) {
    for (const letter of letters) {
      for (const bits of [32, 64]) {
        const stored = ` ${bits}`.repeat(values);
        rows[`DS_${operation}_${letter}${bits}`] = dsAtomic(`0${stored}`);
        rows[`DS_${operation}_RTN_${letter}${bits}`] = dsAtomic(`${bits}${stored}`);
      }
    }
  }
  return rows;
});

const exportTo = family({
  '': () => ({
    encoding: 'exp',
    operands: [
      ...fields('target'),
      ...[0, 1, 2, 3].map((i) => use(`src${i}`, RC.vgpr_32)),
      ...fields('validMask compressed enabled'),
    ],
    traits: ['store', 'side-effects'],
    reads: [R.exec],
  }),
});

export const atomicRows = lazy(() => ({
  ...atomics('FLAT', flatAtomic),
  ...atomics('GLOBAL', globalAtomic),
  ...atomics('BUFFER', bufferAtomic),
}));

export const MEMORY = {
  ...accesses('FLAT', flatAccess),
  ...accesses('GLOBAL', globalAccess),
  ...accesses('SCRATCH', scratchAccess),
  ...accesses('BUFFER', bufferAccess),
  ...rowsFor('BUFFER_LOAD_FORMAT_', CHANNELS, '', (bits) => bufferAccess(`${bits}`)),
  ...rowsFor('BUFFER_STORE_FORMAT_', CHANNELS, '', (bits) => bufferAccess(`0 ${bits}`)),
  ...rowsFor('TBUFFER_LOAD_FORMAT_', CHANNELS, '', (bits) => typedAccess(`${bits}`)),
  ...rowsFor('TBUFFER_STORE_FORMAT_', CHANNELS, '', (bits) => typedAccess(`0 ${bits}`)),
  BUFFER_WBINVL1: withoutOperands('mubuf', between(Gen.GFX6, Gen.GFX9)),
  BUFFER_WBINVL1_VOL: withoutOperands('mubuf', between(Gen.GFX7, Gen.GFX9)),
  BUFFER_GL0_INV: withoutOperands('mubuf', since10),
  BUFFER_GL1_INV: withoutOperands('mubuf', since10),

  S_LOAD_DWORD: scalarWord('32 64'),
  S_BUFFER_LOAD_DWORD: scalarWord('32 128'),
  ...rowsFor('S_LOAD_DWORD', SCALAR_SIZES, '', (bits) => scalarWords(`${bits} 64`)),
  ...rowsFor('S_BUFFER_LOAD_DWORD', SCALAR_SIZES, '', (bits) => scalarWords(`${bits} 128`)),
  S_MEMTIME: clock('', { selects: 's.memtime' }),
  S_MEMREALTIME: clock('', { on: since8, selects: 's.memrealtime' }),
  S_DCACHE_INV: withoutOperands('smem'),
  S_DCACHE_WB: withoutOperands('smem', since8),

  ...rowsFor('DS_READ_', { U8: 32, I8: 32, U16: 32, I16: 32, B32: 32, B64: 64 }, '', (bits) => dsRead(`${bits}`)),
  ...rowsFor('DS_WRITE_', { B8: 32, B16: 32, B32: 32, B64: 64 }, '', (bits) => dsWrite(`0 ${bits}`)),
  ...rowsFor('DS_READ_', { B96: 96, B128: 128 }, '', (bits) => dsRead(`${bits}`, { on: since7 })),
  ...rowsFor('DS_WRITE_', { B96: 96, B128: 128 }, '', (bits) => dsWrite(`0 ${bits}`, { on: since7 })),
  ...rowsFor('DS_READ2', { _B32: 32, ST64_B32: 32, _B64: 64, ST64_B64: 64 }, '', (bits) => dsReadTwo(`${2 * bits}`)),
  ...rowsFor('DS_WRITE2', { _B32: 32, ST64_B32: 32, _B64: 64, ST64_B64: 64 }, '', (bits) =>
    dsWriteTwo(`0 ${bits} ${bits}`),
  ),
  ...rowsFor('DS_READ_', { U8: 32, I8: 32, U16: 32 }, '_D16', (bits) => dsIntoHalf(`${bits}`)),
  ...rowsFor('DS_READ_', { U8: 32, I8: 32, U16: 32 }, '_D16_HI', (bits) => dsIntoHalf(`${bits}`)),
  DS_WRITE_B8_D16_HI: dsFromHalf('0 32'),
  DS_WRITE_B16_D16_HI: dsFromHalf('0 32'),
  DS_WRXCHG_RTN_B32: dsAtomic('32 32'),
  DS_WRXCHG_RTN_B64: dsAtomic('64 64'),
  DS_ADD_F32: dsAtomic('0 32', { on: since8 }),
  DS_ADD_RTN_F32: dsAtomic('32 32', { on: since8 }),
  DS_APPEND: dsCounter(''),
  DS_CONSUME: dsCounter(''),
  DS_SWIZZLE_B32: dsLanes('offset gds')('32'),
  DS_PERMUTE_B32: dsLanes('offset')('32 32', { on: since8 }),
  DS_BPERMUTE_B32: dsLanes('offset')('32 32', { on: since8 }),

  EXP: exportTo(''),
  EXP_DONE: exportTo(''),
};
