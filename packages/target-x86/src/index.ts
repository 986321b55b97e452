import type { Target } from '@gisel/core';
import { assembly } from './emit/assembly.js';
import { elf, machineCode } from './emit/elf.js';
import { instructions } from './instructions/index.js';
import { registers } from './registers.js';

/** x86-64 with the System V ABI. */
export const x86: Target = {
  name: 'x86',
  architectures: ['x86_64'],
  defaultTriple: 'x86_64-linux-gnu',
  dataLayout: () => 'e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128',
  codeAlign: 1,
  registers,
  instructions,

  assembly,
  machineCode,
  elf,
};

export default x86;
