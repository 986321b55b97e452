// Processors and their features, under the names that -mcpu, -mattr and clang's function attributes use.
import type { Triple } from '@gisel/core';

export const words = (text: string): string[] => text.trim().split(/\s+/);

const ALL = words('fp64 cube-insts cvt-pknorm-vop2-insts lerp-inst sad-insts');
const FLOAT_MIN_MAX = words('atomic-fmin-fmax-global-f32 atomic-fmin-fmax-global-f64');
const FROM_GFX7 = [...ALL, ...words('ci-insts flat-address-space qsad-insts unaligned-buffer-access')];
const FROM_GFX8 = [...FROM_GFX7, ...words('gfx8-insts 16-bit-insts dpp s-memrealtime flat-for-global')];
const FROM_GFX9 = [...FROM_GFX8, ...words('gfx9-insts fast-fmaf unaligned-ds-access unaligned-scratch-access')];
const FROM_GFX10 = [...FROM_GFX9, ...words('gfx10-insts dl-insts fma-mix-insts nsa-encoding g16')];
const BEFORE_GFX10_3 = words('mad-mac-f32-insts s-memtime-inst');

const GFX6 = [...ALL, ...BEFORE_GFX10_3, ...FLOAT_MIN_MAX];
const GFX7 = [...FROM_GFX7, ...BEFORE_GFX10_3, ...FLOAT_MIN_MAX];
const GFX8 = [...FROM_GFX8, ...BEFORE_GFX10_3];
const GFX9 = [...FROM_GFX9, ...BEFORE_GFX10_3, 'xnack'];
const GFX10_1 = [...FROM_GFX10, ...BEFORE_GFX10_3, ...FLOAT_MIN_MAX, 'xnack', 'lds-misaligned-bug'];

const DOT_GFX906 = words('dot1-insts dot2-insts dot7-insts dot10-insts');
const DOT_GFX1011 = [...DOT_GFX906, 'dot5-insts', 'dot6-insts'];
const GFX10_3 = [...FROM_GFX10, ...FLOAT_MIN_MAX, ...DOT_GFX1011, 'gfx10-3-insts', 's-memtime-inst'];
const GFX11 = [
  ...FROM_GFX10.filter((feature) => feature !== 's-memrealtime'),
  ...words('gfx10-3-insts gfx11-insts atomic-fmin-fmax-global-f32 atomic-fadd-rtn-insts architected-flat-scratch'),
  ...words('packed-tid dot5-insts dot7-insts dot8-insts dot9-insts dot10-insts dot12-insts'),
];
const GFX906 = [...GFX9, ...DOT_GFX906, ...words('dl-insts fma-mix-insts sramecc')];
const GFX908 = [...GFX906, ...DOT_GFX1011, ...words('dot3-insts dot4-insts mai-insts half-rate-64-ops')];
const GFX90A = [
  ...GFX908,
  ...words(
    'gfx90a-insts packed-tid atomic-fadd-rtn-insts atomic-fmin-fmax-global-f64 atomic-buffer-global-pk-add-f16-insts',
  ),
];
const PACKED_ATOMICS = words('atomic-ds-pk-add-16-insts atomic-flat-pk-add-16-insts atomic-global-pk-add-bf16-inst');
const GFX940 = [
  ...GFX90A.filter((feature) => feature !== 'mad-mac-f32-insts'),
  ...PACKED_ATOMICS,
  ...words('gfx940-insts architected-flat-scratch fp8-insts'),
];
const GFX11_5 = [...GFX11, 'required-export-priority', 'salu-float'];
const GFX12 = [
  ...GFX11.filter((feature) => feature !== 'dot5-insts'),
  ...PACKED_ATOMICS,
  ...words('gfx12-insts salu-float allocate1_5xvgprs atomic-buffer-global-pk-add-f16-insts'),
];
const FAST_DOUBLES = words('fast-fmaf half-rate-64-ops');

/** Each row: a processor's name and its older ones, its number in the ELF header, and its features. */
export const PROCESSORS: readonly (readonly [names: string, machine: number, features: readonly string[]])[] = [
  ['gfx600 tahiti', 0x20, [...GFX6, ...FAST_DOUBLES]],
  ['gfx601 pitcairn verde', 0x21, GFX6],
  ['gfx602 hainan oland', 0x3a, GFX6],
  ['gfx700 kaveri', 0x22, GFX7],
  ['gfx704 bonaire', 0x26, GFX7],
  ['gfx701 hawaii', 0x23, [...GFX7, ...FAST_DOUBLES]],
  ['gfx702', 0x24, [...GFX7, 'fast-fmaf', 'ldsbankcount16']],
  ['gfx703 kabini mullins', 0x25, [...GFX7, 'ldsbankcount16']],
  ['gfx705', 0x3b, [...GFX7, 'ldsbankcount16']],
  ['gfx801 carrizo', 0x28, [...GFX8, ...FAST_DOUBLES, 'xnack', 'unpacked-d16-vmem']],
  ['gfx802 iceland tonga', 0x29, [...GFX8, 'sgpr-init-bug', 'unpacked-d16-vmem']],
  ['gfx805 tongapro', 0x3c, [...GFX8, 'sgpr-init-bug', 'unpacked-d16-vmem']],
  ['gfx803 fiji polaris10 polaris11', 0x2a, [...GFX8, 'unpacked-d16-vmem']],
  ['gfx810 stoney', 0x2b, [...GFX8, 'xnack', 'ldsbankcount16']],
  ['gfx900', 0x2c, [...GFX9, 'mad-mix-insts']],
  ['gfx902', 0x2d, [...GFX9, 'mad-mix-insts']],
  ['gfx909', 0x31, [...GFX9, 'mad-mix-insts']],
  ['gfx90c', 0x32, [...GFX9, 'mad-mix-insts']],
  ['gfx9-generic', 0x51, GFX9],
  ['gfx904', 0x2e, [...GFX9, 'fma-mix-insts']],
  ['gfx906', 0x2f, [...GFX906, 'half-rate-64-ops']],
  ['gfx908', 0x30, GFX908],
  ['gfx90a', 0x3f, GFX90A],
  ['gfx942', 0x4c, [...GFX940, 'xf32-insts']],
  ['gfx950', 0x4f, [...GFX940, 'gfx950-insts', 'dot12-insts']],
  ['gfx1010', 0x33, GFX10_1],
  ['gfx1013', 0x42, GFX10_1],
  ['gfx10-1-generic', 0x52, GFX10_1],
  ['gfx1011', 0x34, [...GFX10_1, ...DOT_GFX1011]],
  ['gfx1012', 0x35, [...GFX10_1, ...DOT_GFX1011]],
  ['gfx1030', 0x36, GFX10_3],
  ['gfx1031', 0x37, GFX10_3],
  ['gfx1032', 0x38, GFX10_3],
  ['gfx1033', 0x39, GFX10_3],
  ['gfx1034', 0x3e, GFX10_3],
  ['gfx1035', 0x3d, GFX10_3],
  ['gfx1036', 0x45, GFX10_3],
  ['gfx10-3-generic', 0x53, GFX10_3],
  ['gfx1100', 0x41, [...GFX11, 'user-sgpr-init16-bug', 'allocate1_5xvgprs']],
  ['gfx1101', 0x46, [...GFX11, 'allocate1_5xvgprs']],
  ['gfx1102', 0x47, [...GFX11, 'user-sgpr-init16-bug']],
  ['gfx11-generic', 0x54, [...GFX11, 'user-sgpr-init16-bug', 'required-export-priority']],
  ['gfx1103', 0x44, GFX11],
  ['gfx1150', 0x43, GFX11_5],
  ['gfx1151', 0x4a, [...GFX11_5, 'allocate1_5xvgprs']],
  ['gfx1200', 0x48, GFX12],
  ['gfx1201', 0x4e, GFX12],
];

export const cpus: Record<string, readonly string[]> = { generic: [], 'generic-hsa': ['flat-address-space'] };
for (const [names, , features] of PROCESSORS) for (const name of words(names)) cpus[name] = features;

/** Modes of operation and of compilation, which no processor has of itself. */
const SWITCHES = words(
  'wavefrontsize32 wavefrontsize64 cumode enable-ds128 enable-flat-scratch enable-prt-strict-null promote-alloca ' +
    'load-store-opt unaligned-access-mode unsafe-ds-offset-folding trap-handler real-true16 precise-memory ' +
    'max-private-element-size-4 max-private-element-size-8 max-private-element-size-16',
);

export const features: Record<string, readonly string[]> = {};
for (const name of SWITCHES) features[name] = [];
for (const [, , names] of PROCESSORS) for (const name of names) features[name] ??= [];

export const defaultCpu = (triple: Triple): string => (triple.system === 'amdhsa' ? 'generic-hsa' : 'generic');

export function defaultFeatures(triple: Triple): string[] {
  const hsa = triple.system === 'amdhsa' ? words('flat-for-global unaligned-access-mode trap-handler') : [];
  return [...words('promote-alloca load-store-opt enable-ds128 enable-prt-strict-null'), ...hsa];
}
