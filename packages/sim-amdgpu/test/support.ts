import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { mustRun, scratchFolder } from '../../../test/support/tools.js';

/** One of each `Gen`, in its order. */
export const CPUS = ['gfx803', 'gfx900', 'gfx90a', 'gfx942', 'gfx950', 'gfx1030', 'gfx1100', 'gfx1151', 'gfx1201'];
export const TRIPLE = 'amdgcn-amd-amdhsa';

const WAVE64 = '-mattr=+wavefrontsize64';

const everyBuild = CPUS.flatMap((cpu) =>
  ['-O0', '-O2'].flatMap((level) =>
    ['', '-global-isel'].flatMap((selector) =>
      (!cpu.startsWith('gfx1') ? [''] : ['', WAVE64]).map((wave) =>
        [`-mcpu=${cpu}`, level, selector, wave].filter(Boolean).join(' '),
      ),
    ),
  ),
);

/** llc's flags. GISEL_THOROUGH=1 takes every combination. */
export const BUILDS = process.env.GISEL_THOROUGH
  ? everyBuild
  : [
      '-mcpu=gfx803 -O2',
      '-mcpu=gfx900 -O2',
      '-mcpu=gfx900 -O0 -global-isel',
      `-mcpu=gfx1030 -O2 -global-isel ${WAVE64}`,
      '-mcpu=gfx1100 -O2',
      '-mcpu=gfx950 -O2',
      '-mcpu=gfx1201 -O2',
    ];

export const kernelFile = (name: string) => join(import.meta.dirname, 'kernels', name);

/** LLVM's tools, working in a folder that lives as long as the enclosing suite. */
export function toolchain() {
  const folder = scratchFolder();
  const [object, linked] = [join(folder, 'a.o'), join(folder, 'a.hsaco')];
  const llc = (ir: string, flags: string, ...more: string[]) =>
    mustRun(['llc-22', `-mtriple=${TRIPLE}`, '-global-isel-abort=0', ...flags.split(' '), ...more], { input: ir });
  return {
    folder,
    assemblyOf: (ir: string, flags: string) => llc(ir, flags),
    compile(ir: string, flags: string) {
      llc(ir, flags, '-filetype=obj', '-o', object);
      return readFileSync(object);
    },
    assemble(assembly: string, cpu: string) {
      mustRun(['llvm-mc-22', `-triple=${TRIPLE}`, `-mcpu=${cpu}`, '-filetype=obj', '-o', object], { input: assembly });
      return readFileSync(object);
    },
    /** Links the last object. */
    link() {
      mustRun(['ld.lld-22', '-shared', object, '-o', linked]);
      return readFileSync(linked);
    },
    disassemble: (cpu: string, ...flags: string[]) =>
      mustRun(['llvm-objdump-22', '-d', `--mcpu=${cpu}`, ...flags, object]),
  };
}

export function seeded(seed: number) {
  return () => {
    seed ^= seed << 13;
    seed ^= seed >>> 17;
    seed ^= seed << 5;
    return seed >>> 0;
  };
}
