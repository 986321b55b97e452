// Compiles one file again and again in this process, and prints the milliseconds that it takes once warm.
// usage: warm.js FILE TRIPLE OPT-LEVEL
import { readFileSync } from 'node:fs';
import { type OptLevel, type Target, createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { median } from './measure.js';

const WARM_UPS = 4;
const TIMED_RUNS = 3;

const [file, triple, level] = process.argv.slice(2);
const folder = `target-${/^(mips|x86|aarch64)/.exec(triple)?.[0] ?? ''}`;
const { default: target } = (await import(new URL(`../../${folder}/dist/index.js`, import.meta.url).href)) as {
  default: Target;
};
const pipeline = createPipeline({ target, triple, optLevel: Number(level) as OptLevel });
const text = readFileSync(file, 'utf8');

const times = Array.from({ length: WARM_UPS + TIMED_RUNS }, () => {
  const started = performance.now();
  pipeline.emitObject(parseIR(text, { lazy: true }));
  return performance.now() - started;
});
console.log(median(times.slice(WARM_UPS), (ms) => ms));
