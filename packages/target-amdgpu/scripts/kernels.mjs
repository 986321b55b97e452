// Compiles kernels with gisel and with llc, and compares the estimates of what each costs.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { amdgpu } from '@gisel/target-amdgpu';
import { readArguments, runMain } from './command.mjs';
import { darktable } from './darktable.mjs';
import { runTool } from './functions/reference.mjs';
import { kernelCosts } from './kernel-costs.mjs';

const USAGE = `usage: npm run compare-kernels -- [OPTIONS] [FILE.ll...]
With no files, it takes darktable's kernels, which it downloads from Debian.
  --cpu NAME   gfx1030 by default
  --worst N    list the N kernels with the most cycles against llc's (0)`;

const TRIPLE = 'amdgcn-amd-amdhsa';
const AVERAGED = ['instructions', 'round trips', 'cycles', 'VGPRs'];

function compare({ file, read }, cpu, pipeline) {
  const text = read();
  const theirs = kernelCosts(runTool('llc-22', ['-O2', `-mtriple=${TRIPLE}`, `-mcpu=${cpu}`], text).toString(), cpu);
  const ours = kernelCosts(pipeline.emitAssembly(parseIR(text, { file })), cpu);
  return Array.from(theirs, ([name, peer]) => ({ name: `${basename(file)} ${name}`, peer, own: ours.get(name) }));
}

const ratio = ({ own, peer }, figure) => own[figure] / peer[figure];

/** The geometric mean, over the kernels in which both sides have some. */
function describeMean(kernels, figure) {
  const logarithms = kernels.map((kernel) => Math.log(ratio(kernel, figure))).filter(Number.isFinite);
  if (logarithms.length === 0) return `no ${figure}`;
  return `${figure} ${Math.exp(logarithms.reduce((sum, each) => sum + each, 0) / logarithms.length).toFixed(2)}x`;
}

function main() {
  const { values, positionals: files } = readArguments({ cpu: 'gfx1030', worst: '0' });
  const { cpu, worst } = values;
  if (!/^\d+$/.test(worst)) throw new Error(USAGE);
  const pipeline = createPipeline({ target: amdgpu, triple: TRIPLE, cpu, optLevel: 2 });
  const given = {
    title: 'these files',
    inputs: files.map((file) => ({ file, read: () => readFileSync(file, 'utf8') })),
  };
  const { title, inputs } = files.length > 0 ? given : darktable(cpu);
  const kernels = inputs.flatMap((input) => compare(input, cpu, pipeline));
  if (kernels.length === 0) throw new Error('these files define no kernel');
  kernels.sort((a, b) => ratio(b, 'cycles') - ratio(a, 'cycles'));
  for (const { name, own, peer } of kernels.slice(0, Number(worst))) {
    console.log(
      `${name}: ${Object.keys(own)
        .map((figure) => `${figure} ${own[figure]}/${peer[figure]}`)
        .join(', ')}`,
    );
  }
  const means = AVERAGED.map((figure) => describeMean(kernels, figure));
  const spilling = kernels.filter(({ own, peer }) => own.scratch > 0 && peer.scratch === 0);
  console.log(`${cpu}, ${kernels.length} kernels of ${title}, estimated against llc -O2: ${means.join(', ')}`);
  console.log(`Most cycles: ${ratio(kernels[0], 'cycles').toFixed(2)}x`);
  console.log(`With scratch where llc has none: ${spilling.map(({ name }) => name).join(', ') || 'none'}`);
  return 0;
}

runMain(main);
