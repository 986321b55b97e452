// Image instructions. There is an opcode for each size of data and of address, so their rows are made from their names:
// IMAGE_SAMPLE_L_V4_V3 has four words of data and three of address.
import { Gen } from '../gpu.js';
import { RC, vgprClass } from '../register-classes.js';
import { R } from '../registers.js';
import {
  type Availability,
  type Row,
  type Shape,
  between,
  def,
  family,
  fields,
  only8And9,
  until7,
  until9,
  use,
} from './row.js';

const NAME =
  /^IMAGE_(LOAD(?:_MIP)?|STORE(?:_MIP)?|GET_RESINFO|GET_LOD|(?:SAMPLE|GATHER4)(?:_(?:C|B|L|LZ|D|CD|CL|O))*|ATOMIC_(?:SWAP|CMPSWAP|ADD|SUB|[SU]MIN|[SU]MAX|AND|OR|XOR|INC|DEC)(?:_NORTN)?)_V([1-5])_V([1-9]|1[0-2]|16)$/;

function shape(controls: string, on: Availability): (row: Row) => Shape {
  return ({ types }) => {
    const [operation, dataWords, addressWords] = types.split(' ');
    const dataClass = vgprClass(32 * Number(dataWords));
    const isAtomic = operation.startsWith('ATOMIC');
    const isStore = operation.startsWith('STORE');
    const returns = !isStore && !operation.endsWith('NORTN');
    const operands = [
      ...(returns ? [def('vdst', dataClass)] : []),
      ...(isAtomic || isStore ? [use('data', dataClass, { tiedTo: returns ? 'vdst' : undefined })] : []),
      use('vaddr', vgprClass(32 * Number(addressWords))),
      use('resource', RC.sgpr_256),
      ...(/^(SAMPLE|GATHER4|GET_LOD)/.test(operation) ? [use('sampler', RC.sgpr_128)] : []),
      ...fields(isAtomic || operation.startsWith('GET') ? controls : `${controls} d16`),
    ];
    const traits = isAtomic ? (['load', 'store'] as const) : isStore ? (['store'] as const) : (['load'] as const);
    return { encoding: 'mimg', operands, traits: operation.startsWith('GET') ? [] : traits, reads: [R.exec], on };
  };
}

const BEFORE_GFX10 = 'dmask unnormalised policy r128 tfe lwe array';
const _gfx10 = shape('dmask dimension unnormalised policy r128 a16 tfe lwe', between(Gen.GFX10, Gen.GFX10));
const image = family({ '': shape(BEFORE_GFX10, until9), _gfx10 });
const imageAtomic = family({ _si: shape(BEFORE_GFX10, until7), _vi: shape(BEFORE_GFX10, only8And9), _gfx10 });

export function imageRow(name: string): Row | undefined {
  const parts = NAME.exec(name)?.slice(1);
  return parts && (parts[0].startsWith('ATOMIC') ? imageAtomic : image)(parts.join(' '));
}
