// Compiles mandelbrot.ll for the processor named on the command line, runs it on the simulator, and draws the result.
import { readFileSync } from 'node:fs';
import { GiselError, createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { SimulatorError, loadCodeObject } from '@gisel/sim-amdgpu';
import { amdgpu } from '@gisel/target-amdgpu';

const [WIDTH, HEIGHT, LIMIT] = [80, 33, 40];
const SHADES = ' .:-=+*#%@';

function draw(cpu) {
  const source = parseIR(readFileSync(new URL('mandelbrot.ll', import.meta.url), 'utf8'), { file: 'mandelbrot.ll' });
  const object = createPipeline({ target: amdgpu, cpu }).emitObject(source);

  const steps = new Uint32Array(WIDTH * HEIGHT);
  const [left, top, scale] = [-2, 1, 1 / 32].map((number) => ({ value: Float32Array.of(number) }));
  const { instructions } = loadCodeObject(object).run({
    kernel: 'mandelbrot',
    groups: [HEIGHT],
    groupSize: [WIDTH],
    args: [{ buffer: steps }, { value: Uint32Array.of(WIDTH) }, left, top, scale, { value: Uint32Array.of(LIMIT) }],
  });

  const shades = Array.from(steps, (count) => SHADES[Math.floor((count * SHADES.length) / LIMIT)]);
  for (let row = 0; row < HEIGHT; row++) console.log(shades.slice(row * WIDTH, (row + 1) * WIDTH).join(''));
  console.log(`${cpu}: ${instructions} wave instructions`);
}

try {
  draw(process.argv[2] ?? 'gfx1100');
} catch (error) {
  if (!(error instanceof GiselError || error instanceof SimulatorError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
