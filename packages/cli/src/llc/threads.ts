// `-j`: other threads read the same input and compile some of its functions. This one emits all of them in order, so the
// output is the same on any number. Whatever is unusual, such as a function with an error or a warning, it compiles itself.
import { join } from 'node:path';
import type { MessagePort } from 'node:worker_threads';
import type { FunctionBody, MachineFunction, ModuleSource } from '@gisel/core';
import type * as Threads from '@gisel/core/threads';
import { OutOfOrderCompiler } from './out-of-order.js';
import type { Choices } from './pipeline-options.js';

export interface Assignment {
  readonly input: Uint8Array;
  readonly choices: Choices;
  readonly counters: Int32Array;
  readonly port: MessagePort;
}

/** If it was not serialized, the function is the emitting thread's to compile. */
export type Delivery = readonly [index: number, serialized: Threads.SerializedFunction | undefined];

export enum Counter {
  /** The first function that no thread has taken. */
  Next,
  Deliveries,
}

/** Each thread warms up anew, which takes about as long as compiling this much IR at -O0. */
const BYTES_PER_THREAD = 6 * 2 ** 20;
const MOST_THREADS = 8;
/** A thread that has run out of memory cannot say so. After this long without news, its function is compiled here. */
const DELIVERY_TIMEOUT_MS = 10_000;

export function threadsFor(inputBytes: number, { optLevel }: Choices): number {
  const worthwhile = Math.floor((inputBytes * (optLevel === 0 ? 1 : 2)) / BYTES_PER_THREAD);
  if (worthwhile < 2) return 1;
  const cores = process.getBuiltinModule('node:os').availableParallelism();
  // While threads warm up, V8's optimiser needs a core for each of them too.
  return Math.min(MOST_THREADS, worthwhile, worthwhile >= 4 * cores ? cores : Math.max(1, cores >> 1));
}

export class Helpers {
  private readonly counters = new Int32Array(new SharedArrayBuffer(8));
  private readonly ports: MessagePort[] = [];
  private readonly workers: { terminate(): Promise<number> }[] = [];
  private readonly results = new Map<number, Threads.SerializedFunction | undefined>();

  constructor(
    count: number,
    bytes: Uint8Array,
    private readonly choices: Choices,
  ) {
    const { MessageChannel, Worker } = process.getBuiltinModule('node:worker_threads');
    const input = new Uint8Array(new SharedArrayBuffer(bytes.length));
    input.set(bytes);
    while (this.workers.length < count) {
      const { port1, port2: port } = new MessageChannel();
      const workerData: Assignment = { input, choices, counters: this.counters, port };
      const worker = new Worker(join(import.meta.dirname, 'llc-worker.js'), { workerData, transferList: [port] });
      // What a thread fails to do is done here, and any fault then shows again.
      this.workers.push(worker.on('error', () => undefined));
      this.ports.push(port1);
    }
  }

  /** The same module, whose functions may come finished. */
  share(source: ModuleSource, threads: typeof Threads): ModuleSource {
    const open: ModuleSource['open'] = (machine) => {
      const { module, bodies } = source.open(machine);
      let ahead: OutOfOrderCompiler | undefined;
      const compile = (index: number): Threads.SerializedFunction | undefined =>
        (ahead ??= new OutOfOrderCompiler(source, machine.target, this.choices, threads)).compile(index);
      const finish = (body: FunctionBody, index: number): MachineFunction | undefined => {
        const serialized = this.waitFor(index, bodies.length, compile);
        return serialized && threads.deserializeFunction(module, body.symbol, serialized);
      };
      return { module, bodies: bodies.map((body, index) => ({ ...body, compiled: () => finish(body, index) })) };
    };
    return { triple: source.triple, open };
  }

  stop(): void {
    for (const worker of this.workers) void worker.terminate();
    for (const port of this.ports) port.close();
  }

  private waitFor(
    index: number,
    count: number,
    compile: (index: number) => Threads.SerializedFunction | undefined,
  ): Threads.SerializedFunction | undefined {
    const { counters, results } = this;
    const { receiveMessageOnPort } = process.getBuiltinModule('node:worker_threads');
    for (;;) {
      const deliveries = Atomics.load(counters, Counter.Deliveries);
      for (const port of this.ports) {
        for (let got; (got = receiveMessageOnPort(port));) results.set(...(got.message as Delivery));
      }
      if (results.has(index)) break;
      const taken = Atomics.add(counters, Counter.Next, 1);
      if (taken === index) break;
      if (taken < count) results.set(taken, compile(taken));
      else if (Atomics.wait(counters, Counter.Deliveries, deliveries, DELIVERY_TIMEOUT_MS) === 'timed-out') break;
    }
    const serialized = results.get(index);
    results.delete(index);
    return serialized;
  }
}
