import { control } from './control.js';
import { float } from './float.js';
import { accumulating } from './generic.js';
import { integer } from './integer.js';
import { msa } from './msa.js';

export { instructions } from './formats.js';

/** Every MIPS opcode, under its name in MIR. */
export const MIPS = { ...integer, ...control, ...float, ...msa, ...accumulating };
