import { type Build, toolsFor } from '../../../../test/support/programs.js';

export const TOOLS = toolsFor('mipsel', 'mips');

export const BUILDS: Build[] = [
  { arch: 'mipsel', llc: '-O0' },
  { arch: 'mips', llc: '-O2 -mcpu=mips32r2' },
];
