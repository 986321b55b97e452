// Time of compiling one small function, beside that of a Node that does nothing.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GISEL, median, ratioRow, row, run, scratchFolder } from './measure.js';

/** More than elsewhere, since each is so short. */
const ROUNDS = 21;

const FUNCTION = `define i32 @add(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  ret i32 %sum
}`;

const TARGETS = {
  MIPS: ['-mtriple=mipsel-linux-gnu'],
  AMDGPU: ['-mtriple=amdgcn-amd-amdhsa', '-mcpu=gfx900'],
};

export function benchmarkStartUp(level: string): void {
  const scratch = scratchFolder();
  const file = join(scratch, 'add.ll');
  writeFileSync(file, FUNCTION);
  console.log(`One function, compiled at -O${level}; median of ${ROUNDS}`);
  console.log(row('', 'gisel ms', 'node ms', 'ratio'));
  for (const [name, flags] of Object.entries(TARGETS)) {
    const rounds = Array.from({ length: ROUNDS }, () => ({
      ours: run([process.execPath, GISEL, 'llc', `-O${level}`, ...flags, file]).ms,
      idle: run([process.execPath, '-e', '0']).ms,
    }));
    const [ours, idle] = (['ours', 'idle'] as const).map((side) => median(rounds, (round) => round[side]));
    console.log(ratioRow(name, ours, idle));
  }
}
