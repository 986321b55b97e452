import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { parseMIR } from '@gisel/mir-io';
import { expect, test } from 'vitest';
import { SAMPLES } from '../src/samples.js';
import { TARGETS } from '../src/targets.js';
import { LOADERS } from '../src/worker/load-target.js';

test.each(TARGETS)('the samples for $label compile on every processor of the menu', async (entry) => {
  const { default: target } = await LOADERS[entry.family]();
  const samples = SAMPLES.filter(({ targets }) => targets.includes(entry));
  for (const cpu of ['', ...Object.keys(target.cpus ?? {})]) {
    const pipelines = {};
    for (const { label, text, level = '2' } of samples) {
      const pipeline = (pipelines[level] ??= createPipeline({ target, triple: entry.triple, cpu, optLevel: +level }));
      const source = /^---/m.test(text) ? parseMIR(text, pipeline) : parseIR(text);
      expect(() => pipeline.emitAssembly(source), `${label} on ${cpu}`).not.toThrow();
    }
  }
});
