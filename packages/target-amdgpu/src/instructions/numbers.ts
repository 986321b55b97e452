// Every opcode number that a processor has, for `gisel target check` to look for clashes among.
import type { Subtarget } from '@gisel/core';
import type { FixedBits } from '@gisel/core/target';
import { gpuOf } from '../gpu.js';
import { IMAGE_NUMBERS } from './images.js';
import { allRows, formOf, isAvailable, opcodeNamed } from './index.js';
import { type Form, numberOf } from './row.js';
import { isOnlyLong } from './vector-formats.js';
import { mnemonicOf } from '../emit/mnemonics.js';

/** These forms repeat the number of the short one. */
const EXTENDED = ['sdwa', 'dpp'];

export function opcodeNumbers(subtarget: Subtarget): FixedBits[] {
  const gpu = gpuOf(subtarget);
  const entry = (name: string, format: string, bits: number | undefined): FixedBits[] =>
    bits === undefined ? [] : [{ name, format, mask: -1, bits }];
  const forms = allRows()
    .flatMap(([base, row]) => Object.keys(row.format).map((suffix) => opcodeNamed(base + suffix)))
    .flatMap((opcode) => (isAvailable(opcode, gpu) ? (formOf(opcode) as Form) : []))
    .filter(({ encoding }) => !EXTENDED.includes(encoding));
  return [
    ...forms.flatMap((form) => {
      const { row, encoding } = form;
      // The long form of a short instruction is numbered within the short one's format.
      const short = encoding === 'vop3' && '_e32' in row.format && !isOnlyLong(row, gpu);
      const name = mnemonicOf(form, gpu).replace(/_e(32|64)$/, '');
      return entry(name, short ? row.format._e32(row).encoding : encoding, numberOf(row, gpu));
    }),
    ...Object.entries(IMAGE_NUMBERS).flatMap(([name, numbers]) =>
      entry(`image_${name.toLowerCase()}`, 'mimg', numberOf(numbers, gpu)),
    ),
  ];
}
