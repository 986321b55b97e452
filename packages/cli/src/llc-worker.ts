// The entry of the threads that `gisel llc -j` starts.
import { workerData } from 'node:worker_threads';
import * as threads from '@gisel/core/threads';
import { parseIR } from '@gisel/llvm-ir';
import { OutOfOrderCompiler } from './llc/out-of-order.js';
import { findTarget } from './llc/extensions.js';
import { type Assignment, Counter, type Delivery } from './llc/threads.js';

const { input, choices, counters, port } = workerData as Assignment;
const source = parseIR(input, { lazy: true });
const compiler = new OutOfOrderCompiler(source, await findTarget(choices.triple, []), choices, threads);
for (let index; (index = Atomics.add(counters, Counter.Next, 1)) < compiler.count;) {
  port.postMessage([index, compiler.compile(index)] satisfies Delivery);
  Atomics.add(counters, Counter.Deliveries, 1);
  Atomics.notify(counters, Counter.Deliveries);
}
