// Memory instructions. The flat, global, scratch and buffer families share one list of accesses.
import type { Opcode, Reg } from '@gisel/core';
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
  numberedAfter,
  only10And11,
  rowsFor,
  since11,
  since12,
  since7,
  since8,
  since9,
  sinceCdna,
  until10,
  until11,
  until7,
  until9,
  use,
  withFeature,
} from './row.js';

/** The bits of a `policy` operand. */
export enum CachePolicy {
  Glc = 1,
  Slc = 2,
  Dlc = 4,
  /** From gfx940 on, `Glc` and this are the two bits of a scope, and `Slc` marks what is not temporal. */
  Sc1 = 16,
  /** GFX12 has two fields instead. The lowest bit of the hint still makes an atomic return. */
  TemporalHint = 7,
  Scope = 24,
}

export const SCOPE_SHIFT = 3;

// Here a row's types are sizes in bits: that of its result, then those of its data. 0 is no result.
const sizesOf = ({ types }: Row): number[] => types.split(' ').map(Number);

const LOAD: readonly Trait[] = ['load'];
const STORE: readonly Trait[] = ['store'];
const UPDATE: readonly Trait[] = ['load', 'store'];

const result = (bits: number): GpuOperand => def('vdst', vgprClass(bits));
const data = (bits: number, name = 'data'): GpuOperand => use(name, vgprClass(bits));
/** What a load into one half of a register leaves in the other. */
const oldValue = (row: Row): GpuOperand[] => (row.accumulates ? [use('old', RC.vgpr_32, { tiedTo: 'vdst' })] : []);

type Entry = readonly [types: string, columns: Columns];

const intoHalf: Columns = { on: since9, accumulates: true };

const LOADS = {
  UBYTE: ['32', { gfx8: 0x10, gfx10: 0x08, gfx11: 0x10 }],
  SBYTE: ['32', { gfx8: 0x11, gfx10: 0x09, gfx11: 0x11 }],
  USHORT: ['32', { gfx8: 0x12, gfx10: 0x0a, gfx11: 0x12 }],
  SSHORT: ['32', { gfx8: 0x13, gfx10: 0x0b, gfx11: 0x13 }],
  DWORD: ['32', { gfx8: 0x14, gfx10: 0x0c, gfx11: 0x14 }],
  DWORDX2: ['64', { gfx8: 0x15, gfx10: 0x0d, gfx11: 0x15 }],
  DWORDX3: ['96', { gfx8: 0x16, gfx10: 0x0f, gfx11: 0x16, on: since7 }],
  DWORDX4: ['128', { gfx8: 0x17, gfx10: 0x0e, gfx11: 0x17 }],
  UBYTE_D16: ['32', { gfx8: 0x20, gfx11: 0x1e, ...intoHalf }],
  UBYTE_D16_HI: ['32', { gfx8: 0x21, ...intoHalf }],
  SBYTE_D16: ['32', { gfx8: 0x22, gfx11: 0x1f, ...intoHalf }],
  SBYTE_D16_HI: ['32', { gfx8: 0x23, gfx11: 0x22, ...intoHalf }],
  SHORT_D16: ['32', { gfx8: 0x24, gfx11: 0x20, ...intoHalf }],
  SHORT_D16_HI: ['32', { gfx8: 0x25, gfx11: 0x23, ...intoHalf }],
} satisfies Record<string, Entry>;

const STORES = {
  BYTE: ['0 32', { gfx8: 0x18 }],
  SHORT: ['0 32', { gfx8: 0x1a, gfx11: 0x19 }],
  DWORD: ['0 32', { gfx8: 0x1c, gfx11: 0x1a }],
  DWORDX2: ['0 64', { gfx8: 0x1d, gfx11: 0x1b }],
  DWORDX3: ['0 96', { gfx8: 0x1e, gfx10: 0x1f, gfx11: 0x1c, on: since7 }],
  DWORDX4: ['0 128', { gfx8: 0x1f, gfx10: 0x1e, gfx11: 0x1d }],
  BYTE_D16_HI: ['0 32', { gfx8: 0x19, gfx11: 0x24, on: since9 }],
  SHORT_D16_HI: ['0 32', { gfx8: 0x1b, gfx11: 0x25, on: since9 }],
} satisfies Record<string, Entry>;

const floatAtomic: Columns = { on: withFeature('atomic-fmin-fmax-global-f32') };
const doubleAtomic: Columns = { on: withFeature('atomic-fmin-fmax-global-f64') };

const ATOMICS = {
  SWAP: ['32 32', { gfx8: 0x40, gfx10: 0x30, gfx11: 0x33 }],
  CMPSWAP: ['32 64', { gfx8: 0x41, gfx10: 0x31, gfx11: 0x34 }],
  ADD: ['32 32', { gfx8: 0x42, gfx10: 0x32, gfx11: 0x35 }],
  SUB: ['32 32', { gfx8: 0x43, gfx10: 0x33, gfx11: 0x36 }],
  SMIN: ['32 32', { gfx8: 0x44, gfx10: 0x35, gfx11: 0x38 }],
  UMIN: ['32 32', { gfx8: 0x45, gfx10: 0x36, gfx11: 0x39 }],
  SMAX: ['32 32', { gfx8: 0x46, gfx10: 0x37, gfx11: 0x3a }],
  UMAX: ['32 32', { gfx8: 0x47, gfx10: 0x38, gfx11: 0x3b }],
  AND: ['32 32', { gfx8: 0x48, gfx10: 0x39, gfx11: 0x3c }],
  OR: ['32 32', { gfx8: 0x49, gfx10: 0x3a, gfx11: 0x3d }],
  XOR: ['32 32', { gfx8: 0x4a, gfx10: 0x3b, gfx11: 0x3e }],
  INC: ['32 32', { gfx8: 0x4b, gfx10: 0x3c, gfx11: 0x3f }],
  DEC: ['32 32', { gfx8: 0x4c, gfx10: 0x3d, gfx11: 0x40 }],
  SWAP_X2: ['64 64', { gfx8: 0x60, gfx10: 0x50, gfx11: 0x41 }],
  CMPSWAP_X2: ['64 128', { gfx8: 0x61, gfx10: 0x51, gfx11: 0x42 }],
  ADD_X2: ['64 64', { gfx8: 0x62, gfx10: 0x52, gfx11: 0x43 }],
  SUB_X2: ['64 64', { gfx8: 0x63, gfx10: 0x53, gfx11: 0x44 }],
  SMIN_X2: ['64 64', { gfx8: 0x64, gfx10: 0x55, gfx11: 0x45 }],
  UMIN_X2: ['64 64', { gfx8: 0x65, gfx10: 0x56, gfx11: 0x46 }],
  SMAX_X2: ['64 64', { gfx8: 0x66, gfx10: 0x57, gfx11: 0x47 }],
  UMAX_X2: ['64 64', { gfx8: 0x67, gfx10: 0x58, gfx11: 0x48 }],
  AND_X2: ['64 64', { gfx8: 0x68, gfx10: 0x59, gfx11: 0x49 }],
  OR_X2: ['64 64', { gfx8: 0x69, gfx10: 0x5a, gfx11: 0x4a }],
  XOR_X2: ['64 64', { gfx8: 0x6a, gfx10: 0x5b, gfx11: 0x4b }],
  INC_X2: ['64 64', { gfx8: 0x6b, gfx10: 0x5c, gfx11: 0x4c }],
  DEC_X2: ['64 64', { gfx8: 0x6c, gfx10: 0x5d, gfx11: 0x4d }],
  FMIN: ['32 32', { gfx10: 0x3f, gfx11: 0x51, ...floatAtomic }],
  FMAX: ['32 32', { gfx10: 0x40, gfx11: 0x52, ...floatAtomic }],
  ADD_F32: ['32 32', { gfx90a: 0x4d, gfx11: 0x56, on: withFeature('atomic-fadd-rtn-insts') }],
  PK_ADD_F16: ['32 32', { gfx90a: 0x4e, gfx12: 0x59, on: withFeature('atomic-buffer-global-pk-add-f16-insts') }],
  ADD_F64: ['64 64', { gfx90a: 0x4f, on: sinceCdna(2) }],
  MIN_F64: ['64 64', { gfx90a: 0x50, gfx10: 0x5f, ...doubleAtomic }],
  MAX_F64: ['64 64', { gfx90a: 0x51, gfx10: 0x60, ...doubleAtomic }],
} satisfies Record<string, Entry>;

type Family<Suffix extends string> = (types: string, columns?: Columns) => Row<Suffix>;
type Accesses<Prefix extends string, Suffix extends string> = Record<
  `${Prefix}_LOAD_${keyof typeof LOADS}` | `${Prefix}_STORE_${keyof typeof STORES}`,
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

const atomics = (prefix: string, make: Family<string>): Record<string, Row> =>
  rowsFor(`${prefix}_ATOMIC_`, ATOMICS, '', ([types, columns]) => make(types, columns));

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
  _ST: flat({ ...SCRATCH, on: (gpu) => gpu.isGfx10_3 || gpu.cdna >= 3 }, (stored) => stored),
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

const CHANNELS = { X: 1, XY: 2, XYZ: 3, XYZW: 4 };

/** Typed and untyped accesses with a format number alike: four loads, then four stores. */
const formatted = (prefix: string, make: Family<string>): Record<string, Row> => ({
  ...rowsFor(`${prefix}_LOAD_FORMAT_`, CHANNELS, '', (count) => make(`${32 * count}`, { gfx8: count - 1 })),
  ...rowsFor(`${prefix}_STORE_FORMAT_`, CHANNELS, '', (count) => make(`0 ${32 * count}`, { gfx8: count + 3 })),
});

const isUnpacked = withFeature('unpacked-d16-vmem');

/** The same with channels of 16 bits: two in a register, but one on the first chips of GFX8. */
function formattedHalves(prefix: string, make: Family<string>, gfx10: number): Record<string, Row> {
  const rows: Record<string, Row> = {};
  for (const [channels, count] of Object.entries(CHANNELS)) {
    for (const [access, result, first] of [
      ['LOAD', '', 0],
      ['STORE', '0 ', 4],
    ] as const) {
      const name = `${prefix}_${access}_FORMAT_D16_${channels}`;
      const numbers = numberedAfter({ gfx8: 8, gfx10, gfx11: 8 }, first + count - 1);
      rows[name] = make(result + String(32 * Math.ceil(count / 2)), {
        ...numbers,
        on: (gpu) => since8(gpu) && !isUnpacked(gpu),
      });
      rows[`${name}_gfx80`] = make(result + String(32 * count), { gfx8: numbers.gfx8, on: isUnpacked });
    }
  }
  return rows;
}

/** Writes back or invalidates the caches up to the scope in its policy. */
const cacheControl = (encoding: Encoding, columns: Columns): Row<''> =>
  family({ '': () => ({ encoding, operands: fields('policy') }) })('', {
    ...columns,
    traits: ['side-effects'],
    reads: [R.exec],
  });

const hasL1Invalidate: Availability = (gpu) => until9(gpu) && gpu.cdna < 3;

const withoutOperands = (columns: Columns, encoding: Encoding, on?: Availability): Row<''> =>
  family({ '': () => ({ encoding, operands: [] }) })('', {
    ...columns,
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
/** It came after GFX9, but MIR has it only in the plain form. */
const dsLateAtomic = family({ '': dataShare('offset gds', [R.m0, R.exec]) }, { traits: UPDATE });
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

/** Global wave sync, on the resource that M0 names. Before GFX9 it would need a loop, to try again after a preemption. */
const dsWaveSync = family({
  '': () => ({
    encoding: 'ds',
    operands: [vaddr(RC.vgpr_32), ...fields('offset')],
    traits: ['side-effects', 'convergent'],
    reads: [R.m0, R.exec],
    on: between(Gen.GFX9, Gen.GFX11),
  }),
});

export const isWaveSync = ({ name }: Opcode): boolean => name.startsWith('DS_GWS');

/** The number of each operation on 32 bits.
 It is 32 more where the old value is returned, and 64 more on 64 bits. */
// prettier-ignore
const DS_ATOMICS = {
  ADD_U: 0x00, SUB_U: 0x01, RSUB_U: 0x02, INC_U: 0x03, DEC_U: 0x04, MIN_I: 0x05, MAX_I: 0x06, MIN_U: 0x07, MAX_U: 0x08,
  AND_B: 0x09, OR_B: 0x0a, XOR_B: 0x0b, MSKOR_B: 0x0c, CMPST_B: 0x10, CMPST_F: 0x11, MIN_F: 0x12, MAX_F: 0x13,
};

export const sharedAtomicRows = lazy(() => {
  const rows: Record<string, Row<'' | '_gfx9'>> = {};
  for (const [name, number] of Object.entries(DS_ATOMICS)) {
    const [operation, letter] = name.split('_');
    for (const bits of [32, 64]) {
      const stored = ` ${bits}`.repeat(operation === 'MSKOR' || operation === 'CMPST' ? 2 : 1);
      const gfx8 = number + (bits === 64 ? 64 : 0);
      const on = name === 'CMPST_F' ? until11 : undefined;
      rows[`DS_${name}${bits}`] = dsAtomic(`0${stored}`, { gfx8, on });
      rows[`DS_${operation}_RTN_${letter}${bits}`] = dsAtomic(`${bits}${stored}`, { gfx8: gfx8 + 32, on });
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
    on: ({ cdna }) => cdna < 2,
  }),
});

export const formattedRows = lazy(() => ({
  ...formatted('BUFFER', bufferAccess),
  ...formatted('TBUFFER', typedAccess),
  ...formattedHalves('BUFFER', bufferAccess, 0x80),
  ...formattedHalves('TBUFFER', typedAccess, 8),
}));

export const atomicRows = lazy(() => ({
  ...atomics('FLAT', flatAtomic),
  // gfx90a adds floats and halves only through its other families.
  FLAT_ATOMIC_ADD_F32: flatAtomic('32 32', { ...ATOMICS.ADD_F32[1], on: (gpu) => since11(gpu) || gpu.cdna >= 3 }),
  FLAT_ATOMIC_PK_ADD_F16: flatAtomic('32 32', {
    ...ATOMICS.PK_ADD_F16[1],
    on: withFeature('atomic-flat-pk-add-16-insts'),
  }),
  ...atomics('GLOBAL', globalAtomic),
  ...atomics('BUFFER', bufferAtomic),
}));

export const MEMORY = {
  ...accesses('FLAT', flatAccess),
  ...accesses('GLOBAL', globalAccess),
  ...accesses('SCRATCH', scratchAccess),
  ...accesses('BUFFER', bufferAccess),
  BUFFER_WBINVL1: withoutOperands({ gfx8: 0x3e, selects: 'buffer.wbinvl1' }, 'mubuf', hasL1Invalidate),
  BUFFER_WBINVL1_VOL: withoutOperands(
    { gfx8: 0x3f, selects: 'buffer.wbinvl1.vol' },
    'mubuf',
    (gpu) => since7(gpu) && hasL1Invalidate(gpu),
  ),
  BUFFER_INVL2: withoutOperands({ gfx90a: 0x29 }, 'mubuf', ({ cdna }) => cdna === 2),
  BUFFER_WBL2: cacheControl('mubuf', { gfx90a: 0x28, on: sinceCdna(2) }),
  BUFFER_INV: cacheControl('mubuf', { gfx940: 0x29, on: sinceCdna(3) }),
  GLOBAL_INV: cacheControl('global', { gfx12: 0x2b, on: since12 }),
  GLOBAL_WB: cacheControl('global', { gfx12: 0x2c, on: since12 }),
  BUFFER_GL0_INV: withoutOperands({ gfx10: 0x71, gfx11: 0x2b }, 'mubuf', only10And11),
  BUFFER_GL1_INV: withoutOperands({ gfx10: 0x72, gfx11: 0x2c }, 'mubuf', only10And11),

  S_LOAD_DWORD: scalarWord('32 64', { gfx8: 0x00 }),
  S_BUFFER_LOAD_DWORD: scalarWord('32 128', { gfx8: 0x08, gfx12: 0x10 }),
  S_LOAD_DWORDX2: scalarWords('64 64', { gfx8: 0x01 }),
  S_LOAD_DWORDX4: scalarWords('128 64', { gfx8: 0x02 }),
  S_LOAD_DWORDX8: scalarWords('256 64', { gfx8: 0x03 }),
  S_LOAD_DWORDX16: scalarWords('512 64', { gfx8: 0x04 }),
  S_BUFFER_LOAD_DWORDX2: scalarWords('64 128', { gfx8: 0x09, gfx12: 0x11 }),
  S_BUFFER_LOAD_DWORDX4: scalarWords('128 128', { gfx8: 0x0a, gfx12: 0x12 }),
  S_BUFFER_LOAD_DWORDX8: scalarWords('256 128', { gfx8: 0x0b, gfx12: 0x13 }),
  S_BUFFER_LOAD_DWORDX16: scalarWords('512 128', { gfx8: 0x0c, gfx12: 0x14 }),
  S_MEMTIME: clock('', { gfx8: 0x24, on: until10, selects: 's.memtime' }),
  S_MEMREALTIME: clock('', { gfx8: 0x25, on: withFeature('s-memrealtime'), selects: 's.memrealtime' }),
  S_DCACHE_INV: withoutOperands({ gfx8: 0x20, gfx11: 0x21, selects: 's.dcache.inv' }, 'smem'),
  S_GL1_INV: withoutOperands({ gfx10: 0x1f, gfx11: 0x20 }, 'smem', only10And11),
  S_DCACHE_WB: withoutOperands(
    { gfx8: 0x21, selects: 's.dcache.wb' },
    'smem',
    (gpu) => gpu.gen >= Gen.GFX8 && !gpu.isGfx10_3,
  ),

  DS_READ_U8: dsRead('32', { gfx8: 0x3a }),
  DS_READ_I8: dsRead('32', { gfx8: 0x39 }),
  DS_READ_U16: dsRead('32', { gfx8: 0x3c }),
  DS_READ_I16: dsRead('32', { gfx8: 0x3b }),
  DS_READ_B32: dsRead('32', { gfx8: 0x36 }),
  DS_READ_B64: dsRead('64', { gfx8: 0x76 }),
  DS_READ_B96: dsRead('96', { gfx8: 0xfe, on: since7 }),
  DS_READ_B128: dsRead('128', { gfx8: 0xff, on: since7 }),
  DS_WRITE_B8: dsWrite('0 32', { gfx8: 0x1e }),
  DS_WRITE_B16: dsWrite('0 32', { gfx8: 0x1f }),
  DS_WRITE_B32: dsWrite('0 32', { gfx8: 0x0d }),
  DS_WRITE_B64: dsWrite('0 64', { gfx8: 0x4d }),
  DS_WRITE_B96: dsWrite('0 96', { gfx8: 0xde, on: since7 }),
  DS_WRITE_B128: dsWrite('0 128', { gfx8: 0xdf, on: since7 }),
  DS_READ2_B32: dsReadTwo('64', { gfx8: 0x37 }),
  DS_READ2ST64_B32: dsReadTwo('64', { gfx8: 0x38 }),
  DS_READ2_B64: dsReadTwo('128', { gfx8: 0x77 }),
  DS_READ2ST64_B64: dsReadTwo('128', { gfx8: 0x78 }),
  DS_WRITE2_B32: dsWriteTwo('0 32 32', { gfx8: 0x0e }),
  DS_WRITE2ST64_B32: dsWriteTwo('0 32 32', { gfx8: 0x0f }),
  DS_WRITE2_B64: dsWriteTwo('0 64 64', { gfx8: 0x4e }),
  DS_WRITE2ST64_B64: dsWriteTwo('0 64 64', { gfx8: 0x4f }),
  DS_READ_U8_D16: dsIntoHalf('32', { gfx8: 0x56, gfx10: 0xa2 }),
  DS_READ_U8_D16_HI: dsIntoHalf('32', { gfx8: 0x57, gfx10: 0xa3 }),
  DS_READ_I8_D16: dsIntoHalf('32', { gfx8: 0x58, gfx10: 0xa4 }),
  DS_READ_I8_D16_HI: dsIntoHalf('32', { gfx8: 0x59, gfx10: 0xa5 }),
  DS_READ_U16_D16: dsIntoHalf('32', { gfx8: 0x5a, gfx10: 0xa6 }),
  DS_READ_U16_D16_HI: dsIntoHalf('32', { gfx8: 0x5b, gfx10: 0xa7 }),
  DS_WRITE_B8_D16_HI: dsFromHalf('0 32', { gfx8: 0x54, gfx10: 0xa0 }),
  DS_WRITE_B16_D16_HI: dsFromHalf('0 32', { gfx8: 0x55, gfx10: 0xa1 }),
  DS_WRXCHG_RTN_B32: dsAtomic('32 32', { gfx8: 0x2d }),
  DS_WRXCHG_RTN_B64: dsAtomic('64 64', { gfx8: 0x6d }),
  DS_ADD_F32: dsAtomic('0 32', { gfx8: 0x15, on: since8 }),
  DS_ADD_RTN_F32: dsAtomic('32 32', { gfx8: 0x35, gfx10: 0x55, gfx11: 0x79, on: since8 }),
  DS_ADD_F64: dsLateAtomic('0 64', { gfx90a: 0x5c, on: sinceCdna(2) }),
  DS_ADD_RTN_F64: dsLateAtomic('64 64', { gfx90a: 0x7c, on: sinceCdna(2) }),
  DS_APPEND: dsCounter('', { gfx8: 0xbe, gfx10: 0x3e }),
  DS_CONSUME: dsCounter('', { gfx8: 0xbd, gfx10: 0x3d }),
  DS_GWS_INIT: dsWaveSync('', { gfx8: 0x99, gfx10: 0x19 }),
  DS_GWS_BARRIER: dsWaveSync('', { gfx8: 0x9d, gfx10: 0x1d }),
  DS_SWIZZLE_B32: dsLanes('offset gds')('32', { gfx8: 0x3d, gfx10: 0x35 }),
  DS_PERMUTE_B32: dsLanes('offset')('32 32', { gfx8: 0x3e, gfx10: 0xb2, on: since8 }),
  DS_BPERMUTE_B32: dsLanes('offset')('32 32', { gfx8: 0x3f, gfx10: 0xb3, on: since8 }),

  EXP: exportTo('', { gfx8: 0 }),
  EXP_DONE: exportTo('', { gfx8: 0 }),
};
