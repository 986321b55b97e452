// How processor time and peak memory grow when the input grows tenfold.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GISEL, measureProcess, row, scratchFolder } from './measure.js';
import { SHAPES, type Shape } from './shapes.js';

const GROWTH = 10;
const MOST_GROWTH = 12;

interface Setting {
  readonly flags: readonly string[];
  /** How much larger than a shape's own size its inputs are. */
  readonly scale: number;
}

const TARGETS: Readonly<Record<string, Setting>> = {
  MIPS: { flags: ['-mtriple=mipsel-linux-gnu'], scale: 2.5 },
  AMDGPU: { flags: ['-mtriple=amdgcn-amd-amdhsa', '-mcpu=gfx900'], scale: 1 },
};

/** Prints one row. Returns whether time and memory both stay within the limit. */
function compare(label: string, shape: Shape, { flags, scale }: Setting, level: string, file: string): boolean {
  const size = scale * shape.size;
  const command = [process.execPath, GISEL, 'llc', `-O${level}`, ...flags, '-j1', '-filetype=obj'];
  const [small, large] = [size, GROWTH * size].map((each) => {
    writeFileSync(file, shape.write(each));
    return measureProcess([...command, file, '-o', `${file}.o`]);
  });
  const time = large.processorMs / small.processorMs;
  const memory = large.megabytes / small.megabytes;
  console.log(
    row(label, GROWTH * size, large.processorMs, `${time.toFixed(1)}x`, large.megabytes, `${memory.toFixed(1)}x`),
  );
  return Math.max(time, memory) <= MOST_GROWTH;
}

/** With no `chosen` shapes, it measures all. It throws if any grows too much. */
export function benchmarkScaling(chosen: readonly string[], levels: readonly string[]): void {
  const names = Object.keys(SHAPES);
  const unknown = chosen.find((shape) => !names.includes(shape));
  if (unknown !== undefined) throw new Error(`no shape is called ${unknown}: choose from ${names.join(', ')}`);
  const failures: string[] = [];
  const scratch = scratchFolder();
  console.log('Each size against a tenth of it; one run each of the whole process with -j1, start-up included');
  console.log(row('', 'size', 'CPU, ms', 'growth', 'peak, MB', 'growth'));
  for (const shape of chosen.length > 0 ? chosen : names) {
    for (const [target, setting] of Object.entries(TARGETS)) {
      for (const level of SHAPES[shape].usesStack && target === 'AMDGPU' ? [] : levels) {
        const label = `${shape}, ${target} -O${level}`;
        if (!compare(label, SHAPES[shape], setting, level, join(scratch, 'input.ll'))) failures.push(label);
      }
    }
  }
  if (failures.length > 0) throw new Error(`more than ${MOST_GROWTH} times the time or memory: ${failures.join('; ')}`);
}
