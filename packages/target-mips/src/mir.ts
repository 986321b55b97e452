import type { MirDialect } from '@gisel/core/target';
import { registers } from './registers.js';

const FIRST_FLOAT_NUMBER = 32;
const FIRST_SPECIAL_NUMBER = 64;

export const mir: MirDialect = {
  relativeJumpTables: 'gp-rel32-block-address',
  // MIR calls each register of call frame information by the name of its 64-bit form.
  cfiRegisterName(reg) {
    const { name, dwarf = FIRST_SPECIAL_NUMBER } = registers.info(reg);
    if (dwarf >= FIRST_SPECIAL_NUMBER) return undefined;
    return `${dwarf < FIRST_FLOAT_NUMBER ? name : `d${dwarf - FIRST_FLOAT_NUMBER}`}_64`;
  },
  writeFunctionInfo: () => ({}),
};
