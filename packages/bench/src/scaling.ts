// How processor time and peak memory grow when the input grows tenfold.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { GISEL, measureProcess, row } from './measure.js';
import { SHAPES } from './shapes.js';

const SIZE = 1000;
const GROWTH = 10;
const TARGETS = {
  MIPS: ['-mtriple=mipsel-linux-gnu'],
  AMDGPU: ['-mtriple=amdgcn-amd-amdhsa', '-mcpu=gfx900'],
};

function compare(shape: string, flags: readonly string[], file: string): (number | string)[] {
  const [small, large] = [SIZE, GROWTH * SIZE].map((size) => {
    writeFileSync(file, SHAPES[shape](size));
    return measureProcess([process.execPath, GISEL, 'llc', ...flags, '-filetype=obj', file, '-o', `${file}.o`]);
  });
  return (['processorMs', 'megabytes'] as const).flatMap((quantity) => [
    large[quantity],
    `${(large[quantity] / small[quantity]).toFixed(1)}x`,
  ]);
}

/** With no `chosen` shapes, it measures all. */
export function benchmarkScaling(chosen: readonly string[], levels: readonly string[]): void {
  const names = Object.keys(SHAPES);
  const unknown = chosen.find((shape) => !names.includes(shape));
  if (unknown !== undefined) throw new Error(`no shape is called ${unknown}: choose from ${names.join(', ')}`);
  const scratch = mkdtempSync(join(tmpdir(), 'gisel-bench-'));
  try {
    console.log(`Size ${GROWTH * SIZE} against size ${SIZE}; one run each of the whole process, start-up included`);
    console.log(row('', 'CPU, ms', 'growth', 'peak, MB', 'growth'));
    for (const shape of chosen.length > 0 ? chosen : names) {
      for (const [target, flags] of Object.entries(TARGETS)) {
        for (const level of levels) {
          const cells = compare(shape, [`-O${level}`, ...flags], join(scratch, 'input.ll'));
          console.log(row(`${shape}, ${target} -O${level}`, ...cells));
        }
      }
    }
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
