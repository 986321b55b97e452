// Time of compiling a sample of libclc for AMDGPU, beside llc-22.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GISEL, measureProcess, median, ratioRow, row, run, scratchFolder } from './measure.js';
import { installed } from './sources.js';

const TRIPLE = 'amdgcn-amd-amdhsa';
const LIBCLC = `/usr/lib/clc/${TRIPLE}.bc`;
const EVERY = 10;
/** Fewer than elsewhere, since llc takes so long. */
const ROUNDS = 3;

const QUANTITIES = [
  ['wall time, ms', 'ms'],
  ['processor time, ms', 'processorMs'],
  ['peak memory, MB', 'megabytes'],
] as const;

/** Writes every tenth function to `file`, with what it calls, and says how many were chosen. */
function extractSample(file: string): number {
  const defined = run(['llvm-nm-22', '--defined-only', installed(LIBCLC)]).stdout.matchAll(/ [TW] (\S+)/g);
  const chosen = Array.from(defined, ([, name]) => `--func=${name}`).filter((_, i) => i % EVERY === 0);
  writeFileSync(`${file}.names`, chosen.join('\n'));
  run(['llvm-extract-22', '-S', '--recursive', '--rglob=.*', `@${file}.names`, LIBCLC, '-o', file]);
  return chosen.length;
}

export function benchmarkLibrary(level: string): void {
  const scratch = scratchFolder();
  const file = join(scratch, 'libclc.ll');
  console.log(`${extractSample(file)} functions of libclc, compiled at -O${level} for gfx900; median of ${ROUNDS}`);
  const flags = [`-O${level}`, `-mtriple=${TRIPLE}`, '-mcpu=gfx900', '-filetype=obj', file, '-o', `${file}.o`];
  const rounds = Array.from({ length: ROUNDS }, () => ({
    ours: measureProcess([process.execPath, GISEL, 'llc', ...flags]),
    llc: measureProcess(['llc-22', ...flags]),
  }));
  console.log(row('', 'gisel', 'llc-22', 'ratio'));
  for (const [name, quantity] of QUANTITIES) {
    const [ours, peer] = (['ours', 'llc'] as const).map((side) => median(rounds, (round) => round[side][quantity]));
    console.log(ratioRow(name, ours, peer));
  }
}
