// Compiles one file several times in this process, and prints what each pass cost as JSON.
// usage: probe.js time|memory FILE OPT-LEVEL
import { readFileSync } from 'node:fs';
import { getHeapStatistics } from 'node:v8';
import { type OptLevel, createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { mips } from '@gisel/target-mips';

/** For each compilation, by pass: milliseconds in all, or the most megabytes of heap in use as it ended. */
export type Costs = Record<string, number | undefined>[];

const TIMED_RUNS = 5;
const [quantity, file, level] = process.argv.slice(2);
const text = readFileSync(file, 'utf8');

function compile(): Costs[number] {
  const costs: Costs[number] = {};
  let started = 0;
  const before = (): void => void (started = performance.now());
  const after = (pass: string): void => {
    const sofar = costs[pass] ?? 0;
    if (quantity === 'time') costs[pass] = sofar + performance.now() - started;
    else costs[pass] = Math.max(sofar, getHeapStatistics().used_heap_size / 2 ** 20);
  };
  before();
  const source = parseIR(text, { file, lazy: true });
  after('read');
  createPipeline({ target: mips, optLevel: Number(level) as OptLevel, listener: { before, after } }).emitObject(source);
  return costs;
}

console.log(JSON.stringify(Array.from({ length: quantity === 'time' ? TIMED_RUNS : 1 }, compile)));
