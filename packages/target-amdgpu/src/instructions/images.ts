// Image instructions. There is an opcode for each size of data and of address, so their rows are made from their names:
// IMAGE_SAMPLE_L_V4_V3 has four words of data and three of address.
import { RC, vgprClass } from '../register-classes.js';
import { R } from '../registers.js';
import {
  type Availability,
  type Columns,
  type Format,
  type GpuOperand,
  type Row,
  type Shape,
  def,
  family,
  fields,
  only10And11,
  only8And9,
  since12,
  until10,
  until7,
  until9,
  use,
} from './row.js';

export const IMAGE_NUMBERS: Readonly<Record<string, Columns>> = {
  LOAD: { gfx8: 0x00 },
  LOAD_MIP: { gfx8: 0x01 },
  STORE: { gfx8: 0x08, gfx11: 0x06 },
  STORE_MIP: { gfx8: 0x09, gfx11: 0x07 },
  GET_RESINFO: { gfx8: 0x0e, gfx11: 0x17 },
  GET_LOD: { gfx8: 0x60, gfx11: 0x38 },
  ATOMIC_SWAP: { gfx8: 0x10, gfx10: 0x0f, gfx11: 0x0a },
  ATOMIC_CMPSWAP: { gfx8: 0x11, gfx10: 0x10, gfx11: 0x0b },
  ATOMIC_ADD: { gfx8: 0x12, gfx10: 0x11, gfx11: 0x0c },
  ATOMIC_SUB: { gfx8: 0x13, gfx10: 0x12, gfx11: 0x0d },
  ATOMIC_SMIN: { gfx8: 0x14, gfx11: 0x0e },
  ATOMIC_UMIN: { gfx8: 0x15, gfx11: 0x0f },
  ATOMIC_SMAX: { gfx8: 0x16, gfx11: 0x10 },
  ATOMIC_UMAX: { gfx8: 0x17, gfx11: 0x11 },
  ATOMIC_AND: { gfx8: 0x18, gfx11: 0x12 },
  ATOMIC_OR: { gfx8: 0x19, gfx11: 0x13 },
  ATOMIC_XOR: { gfx8: 0x1a, gfx11: 0x14 },
  ATOMIC_INC: { gfx8: 0x1b, gfx11: 0x15 },
  ATOMIC_DEC: { gfx8: 0x1c, gfx11: 0x16 },
  SAMPLE: { gfx8: 0x20, gfx11: 0x1b },
  SAMPLE_CL: { gfx8: 0x21, gfx11: 0x40 },
  SAMPLE_D: { gfx8: 0x22, gfx11: 0x1c },
  SAMPLE_D_CL: { gfx8: 0x23, gfx11: 0x41 },
  SAMPLE_L: { gfx8: 0x24, gfx11: 0x1d },
  SAMPLE_B: { gfx8: 0x25, gfx11: 0x1e },
  SAMPLE_B_CL: { gfx8: 0x26, gfx11: 0x42 },
  SAMPLE_LZ: { gfx8: 0x27, gfx11: 0x1f },
  SAMPLE_C: { gfx8: 0x28, gfx11: 0x20 },
  SAMPLE_C_CL: { gfx8: 0x29, gfx11: 0x43 },
  SAMPLE_C_D: { gfx8: 0x2a, gfx11: 0x21 },
  SAMPLE_C_D_CL: { gfx8: 0x2b, gfx11: 0x44 },
  SAMPLE_C_L: { gfx8: 0x2c, gfx11: 0x22 },
  SAMPLE_C_B: { gfx8: 0x2d, gfx11: 0x23 },
  SAMPLE_C_B_CL: { gfx8: 0x2e, gfx11: 0x45 },
  SAMPLE_C_LZ: { gfx8: 0x2f, gfx11: 0x24 },
  SAMPLE_O: { gfx8: 0x30, gfx11: 0x25 },
  SAMPLE_CL_O: { gfx8: 0x31, gfx11: 0x46 },
  SAMPLE_D_O: { gfx8: 0x32, gfx11: 0x26 },
  SAMPLE_D_CL_O: { gfx8: 0x33, gfx11: 0x47 },
  SAMPLE_L_O: { gfx8: 0x34, gfx11: 0x27 },
  SAMPLE_B_O: { gfx8: 0x35, gfx11: 0x28 },
  SAMPLE_B_CL_O: { gfx8: 0x36, gfx11: 0x48 },
  SAMPLE_LZ_O: { gfx8: 0x37, gfx11: 0x29 },
  SAMPLE_C_O: { gfx8: 0x38, gfx11: 0x2a },
  SAMPLE_C_CL_O: { gfx8: 0x39, gfx11: 0x49 },
  SAMPLE_C_D_O: { gfx8: 0x3a, gfx11: 0x2b },
  SAMPLE_C_D_CL_O: { gfx8: 0x3b, gfx11: 0x4a },
  SAMPLE_C_L_O: { gfx8: 0x3c, gfx11: 0x2c },
  SAMPLE_C_B_O: { gfx8: 0x3d, gfx11: 0x2d },
  SAMPLE_C_B_CL_O: { gfx8: 0x3e, gfx11: 0x4b },
  SAMPLE_C_LZ_O: { gfx8: 0x3f, gfx11: 0x2e },
  GATHER4: { gfx8: 0x40, gfx11: 0x2f },
  GATHER4_CL: { gfx8: 0x41, gfx11: 0x60 },
  GATHER4_L: { gfx8: 0x44, gfx11: 0x30 },
  GATHER4_B: { gfx8: 0x45, gfx11: 0x31 },
  GATHER4_B_CL: { gfx8: 0x46, gfx11: 0x61 },
  GATHER4_LZ: { gfx8: 0x47, gfx11: 0x32 },
  GATHER4_C: { gfx8: 0x48, gfx11: 0x33 },
  GATHER4_C_CL: { gfx8: 0x49, gfx11: 0x62 },
  GATHER4_C_L: { gfx8: 0x4c, gfx11: 0x63 },
  GATHER4_C_B: { gfx8: 0x4d, gfx11: 0x64 },
  GATHER4_C_B_CL: { gfx8: 0x4e, gfx11: 0x65 },
  GATHER4_C_LZ: { gfx8: 0x4f, gfx11: 0x34 },
  GATHER4_O: { gfx8: 0x50, gfx11: 0x35 },
  GATHER4_CL_O: { gfx8: 0x51, on: until10 },
  GATHER4_L_O: { gfx8: 0x54, on: until10 },
  GATHER4_B_O: { gfx8: 0x55, on: until10 },
  GATHER4_B_CL_O: { gfx8: 0x56, on: until10 },
  GATHER4_LZ_O: { gfx8: 0x57, gfx11: 0x36 },
  GATHER4_C_O: { gfx8: 0x58, on: until10 },
  GATHER4_C_CL_O: { gfx8: 0x59, on: until10 },
  GATHER4_C_L_O: { gfx8: 0x5c, on: until10 },
  GATHER4_C_B_O: { gfx8: 0x5d, on: until10 },
  GATHER4_C_B_CL_O: { gfx8: 0x5e, on: until10 },
  GATHER4_C_LZ_O: { gfx8: 0x5f, gfx11: 0x37 },
  SAMPLE_CD: { gfx8: 0x68, on: until10 },
  SAMPLE_CD_CL: { gfx8: 0x69, on: until10 },
  SAMPLE_C_CD: { gfx8: 0x6a, on: until10 },
  SAMPLE_C_CD_CL: { gfx8: 0x6b, on: until10 },
  SAMPLE_CD_O: { gfx8: 0x6c, on: until10 },
  SAMPLE_CD_CL_O: { gfx8: 0x6d, on: until10 },
  SAMPLE_C_CD_O: { gfx8: 0x6e, on: until10 },
  SAMPLE_C_CD_CL_O: { gfx8: 0x6f, on: until10 },
};

const NAME = /^IMAGE_((\w+?)(?:_NORTN)?)_V([1-5])_V([1-9]|1[0-2]|16)$/;

/** On GFX12 each word of an address is an operand, until the last, which has all that are left. */
function addressOperands(words: number, most: number): GpuOperand[] {
  const count = Math.min(words, most);
  return Array.from({ length: count }, (_, i) =>
    use(most === 1 ? 'vaddr' : `vaddr${i}`, vgprClass(32 * (i === count - 1 ? words - i : 1))),
  );
}

const takesSampler = (operation: string): boolean => /^(SAMPLE|GATHER4|GET_LOD)/.test(operation);

function shape(controls: string, on: Availability, mostAddresses = 1): (row: Row) => Shape {
  return ({ types }) => {
    const [operation, dataWords, addressWords] = types.split(' ');
    const dataClass = vgprClass(32 * Number(dataWords));
    const isAtomic = operation.startsWith('ATOMIC');
    const isStore = operation.startsWith('STORE');
    const returns = !isStore && !operation.endsWith('NORTN');
    const operands = [
      ...(returns ? [def('vdst', dataClass)] : []),
      ...(isAtomic || isStore ? [use('data', dataClass, { tiedTo: returns ? 'vdst' : undefined })] : []),
      ...addressOperands(Number(addressWords), mostAddresses),
      use('resource', RC.sgpr_256),
      ...(takesSampler(operation) ? [use('sampler', RC.sgpr_128)] : []),
      ...fields(isAtomic || operation.startsWith('GET') ? controls : `${controls} d16`),
    ];
    const traits = isAtomic ? (['load', 'store'] as const) : isStore ? (['store'] as const) : (['load'] as const);
    return { encoding: 'mimg', operands, traits: operation.startsWith('GET') ? [] : traits, reads: [R.exec], on };
  };
}

const BEFORE_GFX10 = 'dmask unnormalised policy r128 tfe lwe array';
const untilGfx90a =
  (on: Availability): Availability =>
  (gpu) =>
    on(gpu) && gpu.cdna < 2;
const LATER_FORMS: Format<string> = {
  // It has kept one way to sample, and no report of failures.
  _gfx90a: (row) =>
    shape(
      'dmask unnormalised policy r128 lwe array',
      ({ cdna }) => cdna === 2 && !/^(SAMPLE_|GATHER4|GET_LOD)/.test(row.types),
    )(row),
  _gfx10: shape('dmask dimension unnormalised policy r128 a16 tfe lwe', only10And11),
  _gfx12: (row) =>
    takesSampler(row.types)
      ? shape('dmask dimension unnormalised policy r128 a16 tfe lwe', since12, 4)(row)
      : shape('dmask dimension policy r128 a16 tfe', since12, 5)(row),
};
const image = family<string>({ '': shape(BEFORE_GFX10, untilGfx90a(until9)), ...LATER_FORMS });
const imageAtomic = family<string>({
  _si: shape(BEFORE_GFX10, until7),
  _vi: shape(BEFORE_GFX10, untilGfx90a(only8And9)),
  ...LATER_FORMS,
});

export function imageRow(name: string): Row | undefined {
  const [, operation, key = '', ...sizes] = NAME.exec(name) ?? [];
  if (!Object.hasOwn(IMAGE_NUMBERS, key)) return undefined;
  return (key.startsWith('ATOMIC') ? imageAtomic : image)([operation, ...sizes].join(' '), IMAGE_NUMBERS[key]);
}
