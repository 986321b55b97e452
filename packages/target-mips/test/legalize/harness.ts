// Compiles LLVM IR with gisel, links it against glibc and runs it under QEMU.
import { join } from 'node:path';
import { giselCommand, mustRun } from '../../../../test/support/tools.js';

export const TOOLS = ['mipsel-linux-gnu-gcc', 'mips-linux-gnu-gcc', 'qemu-mipsel', 'qemu-mips'];

export const BUILDS = [
  { arch: 'mipsel', flags: '-O0' },
  { arch: 'mips', flags: '-O2 -mcpu=mips32r2' },
];

export function execute(folder: string, { arch, flags }: (typeof BUILDS)[number], ir: string) {
  const [object, program] = [join(folder, 'program.o'), join(folder, 'program')];
  const options = [`-mtriple=${arch}-linux-gnu`, ...flags.split(' '), '-verify-machineinstrs', '-filetype=obj'];
  mustRun([...giselCommand, 'llc', ...options, '-o', object], { input: ir });
  mustRun([`${arch}-linux-gnu-gcc`, '-static', object, '-lm', '-latomic', '-o', program]);
  return mustRun([`qemu-${arch}`, program]);
}

export { SHOW } from '../../../../test/support/operations.js';
