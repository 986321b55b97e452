// Runs a random kernel twice: compiled, on the simulator, and as it was translated, on the interpreter a lane at a time.
import { createPipeline } from '@gisel/core';
import { Interpreter, abstractCalls } from '@gisel/core/check';
import { parseIR } from '@gisel/llvm-ir';
import { loadCodeObject } from '@gisel/sim-amdgpu';
import { amdgpu } from '@gisel/target-amdgpu';
import { LANES, WORDS_PER_LANE } from './random-kernel.mjs';

export const PROCESSORS = [
  { cpu: 'gfx803' },
  { cpu: 'gfx900' },
  { cpu: 'gfx1030' },
  { cpu: 'gfx1100' },
  { cpu: 'gfx1030', features: '+wavefrontsize64' },
  { cpu: 'gfx90a' },
  { cpu: 'gfx942' },
  { cpu: 'gfx1151' },
  { cpu: 'gfx1201' },
];

const OUTPUT_WORDS = LANES * WORDS_PER_LANE;

const translator = createPipeline({ target: amdgpu, cpu: 'gfx900', optLevel: 0, plugins: [abstractCalls] });

/** The words that the kernel must leave in its output, and then in its area if it has one. A lane takes itself for one of 64 that all agree. */
export function interpret({ text, input, n, area }) {
  let lane = 0n;
  const interpreter = new Interpreter(translator.runPasses(parseIR(text), ['irtranslator']), {
    operations: [
      ['llvm.amdgcn.workitem.id.x', () => [[lane]]],
      ['llvm.amdgcn.wavefrontsize', () => [[64n]]],
      ['llvm.amdgcn.ballot', ([[vote]]) => [[BigInt.asUintN(64, -vote)]]],
    ],
  });
  const [source, ...results] = [input, new Uint32Array(OUTPUT_WORDS), ...(area ? [area] : [])].map(({ buffer }) => {
    const object = interpreter.memory.allocate(buffer.byteLength, 64, 1);
    object.write(0, new Uint8Array(buffer));
    return object;
  });
  const [output, ...areas] = results.map(({ address }) => address);
  const args = [source.address, output, n, ...areas, ...areas].map((arg) => [BigInt(arg)]);
  for (; lane < LANES; lane++) interpreter.call('k', args);
  const bytes = results.flatMap((result) => Array.from({ length: result.size }, (_, i) => Number(result.byte(i))));
  return new Uint32Array(Uint8Array.from(bytes).buffer);
}

export const compiler = (processor, optLevel, plugins = []) =>
  createPipeline({ target: amdgpu, ...processor, optLevel, plugins, verify: true });

/** The words that it leaves when `pipeline` has compiled it. */
export function simulate({ text, input, n, area }, pipeline) {
  const output = new Uint32Array(OUTPUT_WORDS);
  const areas = area ? [{ buffer: area.slice() }] : [];
  const args = [{ buffer: input.slice() }, { buffer: output }, { value: Uint32Array.of(n) }, ...areas, ...areas];
  loadCodeObject(pipeline.emitObject(parseIR(text))).run({ kernel: 'k', groups: [1], groupSize: [LANES], args });
  return Uint32Array.of(...output, ...(areas[0]?.buffer ?? []));
}
