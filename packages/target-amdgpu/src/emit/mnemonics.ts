// An opcode's name in assembly. Rows keep one name through the generations, while the manuals do not.
import { Gen, type Gpu } from '../gpu.js';
import { withBlockCount } from '../instructions/matrix.js';
import { type Form, type Row, numberOf } from '../instructions/row.js';
import { isOnlyLong } from '../instructions/vector-formats.js';

type Rename = readonly [first: Gen, last: Gen, from: RegExp, to: string];

const { GFX6, GFX7, GFX8, GFX9, GFX10, GFX11, GFX12 } = Gen;
const inGfx11 = (from: RegExp, to: string): Rename => [GFX11, GFX12, from, to];
const inGfx12 = (from: RegExp, to: string): Rename => [GFX12, GFX12, from, to];

/** Each applies to the result of those before it. */
const RENAMES: readonly Rename[] = [
  [GFX9, GFX9, /^v_mad_f16$/, 'v_mad_legacy_f16'],
  [GFX6, GFX12, /_(gfx9|gfx80|opsel|nosdst|return)$|(_nortn)?_v\d+_v\d+$/, ''],
  [GFX6, GFX12, /^exp_done$/, 'exp'],
  [GFX10, GFX12, /^v_(add|sub|subrev)_(u32|i32|i16)$/, 'v_$1_nc_$2'],
  [GFX6, GFX7, /^v_(add|sub|subrev)_co_u32$/, 'v_$1_i32'],
  [GFX8, GFX8, /^v_(add|sub|subrev)_co_u32$/, 'v_$1_u32'],
  [GFX9, GFX9, /^v_(addc|subb|subbrev)_u32$/, 'v_$1_co_u32'],
  [GFX10, GFX12, /^v_(add|sub)[cb](rev)?_u32$/, 'v_$1$2_co_ci_u32'],
  ...[GFX6, GFX7, GFX10].map((gen): Rename => [
    gen,
    gen,
    /^(flat|global|buffer)_atomic_(min|max)_f64$/,
    '$1_atomic_f$2_x2',
  ]),

  inGfx11(/^s_(and|or)n2_/, 's_$1_not1_'),
  inGfx11(/^s_ff1_/, 's_ctz_'),
  inGfx11(/^s_flbit_i32_b/, 's_clz_i32_u'),
  inGfx11(/^s_flbit_i32/, 's_cls_i32'),
  inGfx11(/^s_inst_prefetch$/, 's_set_inst_prefetch_distance'),
  inGfx11(/^v_ffbh_u32$/, 'v_clz_i32_u32'),
  inGfx11(/^v_ffbl_b32$/, 'v_ctz_i32_b32'),
  inGfx11(/^v_ffbh_i32$/, 'v_cls_i32'),
  inGfx11(/^v_cvt_rpi_/, 'v_cvt_nearest_'),
  inGfx11(/^v_cvt_flr_/, 'v_cvt_floor_'),
  inGfx11(/^v_cvt_pk(rtz|norm)/, 'v_cvt_pk_$1'),
  inGfx11(/_legacy_f32$/, '_dx9_zero_f32'),
  inGfx11(/_format_d16_/, '_d16_format_'),
  inGfx11(/^v_dot2c_/, 'v_dot2acc_'),
  inGfx11(/_tru_/, '_t_'),
  inGfx11(/^ds_read2(st64)?/, 'ds_load_2addr$1'),
  inGfx11(/^ds_write2(st64)?/, 'ds_store_2addr$1'),
  inGfx11(/2addrst64/, '2addr_stride64'),
  inGfx11(/^ds_read/, 'ds_load'),
  inGfx11(/^ds_write/, 'ds_store'),
  inGfx11(/^ds_wrxchg/, 'ds_storexchg'),
  inGfx11(/^ds_cmpst/, 'ds_cmpstore'),
  inGfx11(/_([us]?byte|short)(_d16(_hi)?)$/, '$2_$1'),
  ...Object.entries({ ubyte: 'u8', sbyte: 'i8', byte: 'b8', ushort: 'u16', sshort: 'i16', short: 'b16' }).map(
    ([size, type]) => inGfx11(new RegExp(`_${size}$`), `_${type}`),
  ),
  ...[1, 2, 3, 4, 8, 16].map((words) =>
    inGfx11(new RegExp(`_dword${words > 1 ? `x${words}` : ''}$`), `_b${32 * words}`),
  ),
  inGfx11(/^(?!image)(\w+_atomic)_(swap|cmpswap|and|or|xor)(_x2)?$/, '$1_$2_b32$3'),
  inGfx11(/^(?!image)(\w+_atomic)_(add|sub|inc|dec)(_x2)?$/, '$1_$2_u32$3'),
  inGfx11(/^(?!image)(\w+_atomic)_(?<type>[suf])(min|max)(_x2)?$/, '$1_$3_$<type>32$4'),
  inGfx11(/_s32/, '_i32'),
  inGfx11(/32_x2$/, '64'),

  inGfx12(/^s_(add|sub|addk)_([iu]32)$/, 's_$1_co_$2'),
  inGfx12(/^s_(add|sub)[cb]_u32$/, 's_$1_co_ci_u32'),
  inGfx12(/^v_mad_([iu]64)/, 'v_mad_co_$1'),
  inGfx12(/_(min3?|max3?|med3)(_rtn)?_f(\d+)$/, '_$1_num$2_f$3'),
  inGfx12(/^s_waitcnt_depctr$/, 's_wait_alu'),
  inGfx12(/^(s_barrier_signal)_imm$/, '$1'),
  inGfx12(/^exp$/, 'export'),
  inGfx12(/^(image_atomic)_s(min|max)$/, '$1_$2_int'),
  inGfx12(/^(image_atomic)_u?(min|max|add|sub|inc|dec)$/, '$1_$2_uint'),
];

/** The forms that an assembler cannot tell from the operands. */
const PRINTED_SUFFIXES = ['_e32', '_e64', '_sdwa', '_dpp'];

function nameOf(base: string, gen: Gen): string {
  let name = base.toLowerCase();
  for (const [first, last, from, to] of RENAMES) if (gen >= first && gen <= last) name = name.replace(from, to);
  return name;
}

/** Those that a row is read by. The names of GFX10 and later stay, except where GFX11 also exchanged two operands. */
export function namesOf(base: string, { gen, cdna }: Gpu, row?: Row): Set<string> {
  if (cdna >= 3 && row) return new Set([nameOf(base, gen), withBlockCount(nameOf(base, gen), row)]);
  const earlier = [GFX11, ...(base.startsWith('DS_CMPST') ? [] : [GFX10])].filter((each) => each < gen);
  return new Set([gen, ...earlier].map((each) => nameOf(base, each)));
}

/** The long forms of the short encodings' rows end here. GFX12 gave a few rows short forms that we do not make. */
const END_OF_VOP2 = 0x140;

export function mnemonicOf({ base, suffix, encoding, row }: Form, gpu: Gpu): string {
  const name = gpu.cdna >= 3 ? withBlockCount(nameOf(base, gpu.gen), row) : nameOf(base, gpu.gen);
  const hasShortForm =
    '_e32' in row.format
      ? !isOnlyLong(row, gpu)
      : encoding === 'vop3' && (numberOf(row, gpu) ?? END_OF_VOP2) < END_OF_VOP2;
  return PRINTED_SUFFIXES.includes(suffix) && (suffix !== '_e64' || hasShortForm) ? name + suffix : name;
}
